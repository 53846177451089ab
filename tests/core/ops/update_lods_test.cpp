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

}  // namespace
}  // namespace sinew::testing
