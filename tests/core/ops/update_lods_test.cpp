#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

float shareAt(const State& state, const std::string& mesh, float x, const std::string& bone) {
    const MeshId id = meshNamed(state, mesh);
    const auto positions = state.rig->bindPositionsOf(id);
    const auto nearest = std::ranges::min_element(positions, {}, [&](glm::vec3 at) { return std::abs(at.x - x); });
    return shareOf(state, state.surface().meshes[id].vertices.begin + uint32_t(nearest - positions.begin()), bone);
}

TEST(UpdateLods, CarriesTheEditedLevelToTheOthersWithinTheirOwnBonesAndLimit) {
    State state = withLods().state();
    run(state, {"show lod=1", "set bone=hand.R weight=0.6"});
    const State edited = state;
    EXPECT_THAT(run(state, {"update-lods"}).summary, HasSubstr("from LOD 1"));
    EXPECT_EQ(changedOn(edited, state, "Body_LOD1"), 0U);
    EXPECT_NEAR(shareAt(state, "Body_LOD0", 0.4f, "hand.R"), 0.6f, 1e-4f);
    // It has no hands, and one bone on a vertex.
    EXPECT_EQ(shareAt(state, "Body_LOD2", 0.4f, "arm.R"), 1);
    EXPECT_EQ(state.shownMeshes(), edited.shownMeshes());
}

TEST(UpdateLods, LeavesALockedLevelAndKeepsToASelection) {
    const State opened = withLods().state();
    State state = opened;
    run(state, {"show lod=0", "set bone=chest", "select bone=chest", "lock mesh=Body_LOD2",
                "select mesh=Body_LOD0 vertices=0-399", "update-lods"});
    EXPECT_EQ(changedOn(opened, state, "Body_LOD2"), 0U);
    EXPECT_EQ(shareAt(state, "Body_LOD1", -0.7f, "chest"), 1);
    EXPECT_EQ(shareAt(state, "Body_LOD1", 0.7f, "chest"), 0);
}

TEST(UpdateLods, IsRefusedWithoutLevels) {
    EXPECT_THAT(refusalOf(scarecrow().state(), {"update-lods"}), HasSubstr("no character has several LODs"));
}

TEST(UpdateLods, KeepsPlatesThatOverlapOnTheirOwnBones) {
    RigBuilder builder = armBones();
    // Two plates that overlap around the elbow, the second just outside the first. Coarser, it sinks into the first.
    for (const auto& [name, around] : {std::pair("Arm_LOD0", 24), std::pair("Arm_LOD1", 12)}) {
        int made = 0;
        const auto place = [&](float u, float v) {
            const float row = std::round(5 * v);
            const float radius = row < 3 || around == 12 ? 0.08f : 0.082f;
            const float angle = glm::radians(360 * (u < 1 ? u : 0));
            return glm::vec3(row < 3 ? 0.3f * row : 0.3f * row - 0.5f, radius * std::cos(angle),
                             radius * std::sin(angle));
        };
        builder.sheet(name, around, 5, place, [&](glm::vec3) { return Row{{made++ < 3 * (around + 1) ? 1U : 2U, 1}}; });
        builder.slit(2, around);
    }
    State state = builder.state();
    run(state, {"update-lods"});
    EXPECT_EQ(changedOn(builder.state(), state, "Arm_LOD1"), 0U);
}

}  // namespace
}  // namespace sinew::testing
