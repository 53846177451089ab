#include <glm/gtc/quaternion.hpp>

#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

TEST(Mirror, RestoresASideInAnyPoseAndFromASelectionOnEitherSide) {
    for (const char* selection :
         {"select none", "select bone=forearm.L", "select bone=head bone=forearm.L bone=forearm.R"}) {
        State state = humanoid();
        run(state, {"select bone=forearm.R", "set bone=head weight=0.7", "pose clip=0 time=1", selection, "mirror"});
        EXPECT_LT(largestShareDifference(state, humanoid()), 1e-3f) << selection;
    }
}

TEST(Mirror, FlipSwapsTheSidesAndTheCentreLineEndsSymmetric) {
    State state = humanoid();
    run(state, {"set bone=hand.L weight=0.5", "mirror from=flip"});
    EXPECT_NEAR(shareOf(state, 0, "hand.R"), 0.5f, 1e-5f);
    run(state, {"mirror"});
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        if (std::abs(state.rig->bindPositions[vertex].x) > 1e-6f) continue;
        ASSERT_NEAR(shareOf(state, vertex, "hand.L"), shareOf(state, vertex, "hand.R"), 1e-6f);
    }
}

TEST(Mirror, CrossesMeshesAndPairsBonesByPositionOrAsTold) {
    RigBuilder builder;
    const BoneId root = builder.bone("root", kNone, {});
    builder.bone("this", root, {0.2f, 0, 0});
    builder.bone("that", root, {-0.2f, 0, 0});
    builder.bone("another", root, {0, 0.5f, 0});
    builder.tube("One", {0.2f, 0, 0}, {1, 0, 0}, 0.1f, 8, [](glm::vec3) { return Row{{1, 1}}; });
    builder.tube("Other", {-1, 0, 0}, {-0.2f, 0, 0}, 0.1f, 5, [](glm::vec3) { return Row{{0, 1}}; }, 9);
    State state = builder.state();
    run(state, {"mirror"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 20), "that"), 1);
    run(state, {"pair-bones bone=this with=another", "mirror"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 20), "another"), 1);
}

TEST(Mirror, ReadsTheCharactersOwnLeftWhereverItStandsAndFaces) {
    for (const float degrees : {0.0f, 90.0f, 180.0f, 37.0f}) {
        const Transform stance{{3, 0, -1}, glm::angleAxis(glm::radians(degrees), glm::vec3(0, 1, 0))};
        const State sound = scarecrow(stance.matrix()).state();
        for (const auto& [spoiled, step] : {std::pair("hand.R", "mirror"), std::pair("hand.L", "mirror from=right")}) {
            State state = sound;
            run(state, {std::string("select bone=") + spoiled, "set bone=hips", "select none", step});
            EXPECT_LT(largestShareDifference(state, sound), 1e-3f) << step << " at " << degrees;
        }
    }
}

TEST(Mirror, EachCharacterHasItsOwnPlane) {
    RigBuilder builder;
    Scarecrow ann(builder, "ann.", Transform{{-1, 0, 0}}.matrix());
    Scarecrow bob(builder, "bob.", Transform{{1, 0, 0}}.matrix());
    ann.arms("Ann");
    bob.arms("Bob");
    const State sound = builder.state();
    State state = sound;
    run(state, {"select bone=bob.hand.R", "set bone=bob.hips", "select mesh=Bob", "mirror"});
    EXPECT_EQ(changedOn(sound, state, "Ann"), 0U);
    EXPECT_EQ(changedOn(sound, state, "Bob", 1e-3f), 0U);
}

TEST(Mirror, IsRefusedWhereThereIsNoPlane) {
    RigBuilder builder;
    const auto helix = [](float along) { return glm::vec3(std::cos(7 * along), 2 * along, std::sin(7 * along)); };
    BoneId last = kNone;
    for (int i = 0; i < 6; ++i) last = builder.bone("coil" + std::to_string(i), last, helix(float(i) / 6));
    builder.sheet(
        "Spring", 4, 60, [&](float u, float v) { return helix(v) * (1 + 0.2f * u); },
        [](glm::vec3 at) { return Row{{uint32_t(at.y * 2.4f), 1}}; });
    EXPECT_THAT(refusalOf(builder.state(), {"mirror"}), HasSubstr("plane of symmetry"));
}

TEST(Mirror, NeverGivesABoneOfTheWrongSide) {
    for (const bool hasRightBones : {true, false}) {
        RigBuilder builder;
        const BoneId chest = builder.bone("chest", kNone, {});
        const BoneId left = builder.bone("arm.L", chest, {0.2f, 0, 0});
        if (hasRightBones) builder.bone("arm.R", chest, {-0.2f, 0, 0});
        builder.tube("Arms", {-1, 0, 0}, {1, 0, 0}, 0.1f, 20,
                     [&](glm::vec3 at) { return Row{{at.x > 0.25f ? left : chest, 1}}; });
        // The right bone is in no skin.
        State state = modelOf(editedGlb(builder.glb(), [](Json& json, gltf::Builder&) {
                          json["skins"][0]["joints"] = {0, 1};
                      })).state;
        run(state, {"mirror"});
        const VertexId right = vertexNear(state, {-0.8f, 0.1f, 0});
        EXPECT_EQ(shareOf(state, right, "arm.L"), 0);
        EXPECT_EQ(shareOf(state, vertexNear(state, {0.8f, 0.1f, 0}), "arm.L"), 1);
    }
}

TEST(Mirror, TellsTheUpperLipFromTheLower) {
    State state = withLips().state();
    run(state, {"mirror from=flip"});
    EXPECT_EQ(largestShareDifference(state, withLips().state()), 0);
}

}  // namespace
}  // namespace sinew::testing
