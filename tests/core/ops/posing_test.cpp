#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Posing, AMirroredPoseIsTheMirrorImage) {
    State state = humanoid();
    run(state, {"pose bone=upper_arm.L rotate=20,30,40", "pose bone=forearm.L rotate=0,10,70 move=0.01,0.02,0",
                "mirror-pose"});
    const auto evaluated = state.evaluate(state.pose);
    EXPECT_LT(glm::distance(evaluated->head(boneNamed(state, "hand.L")) * glm::vec3(-1, 1, 1),
                            evaluated->head(boneNamed(state, "hand.R"))),
              1e-4f);
}

TEST(Posing, BorrowedAndGeneratedClipsPlayButAreNotSaved) {
    const TemporaryFolder folder;
    OpenedModel model = open(projectPath("assets/sample.glb"));
    State& state = model.state;
    const auto wristIn = [&](const char* pose) {
        run(state, {pose});
        return state.evaluate(state.pose)->head(boneNamed(state, "hand.L"));
    };
    run(state, {withFile("borrow-clips", "from", projectPath("tests/data/humanoid.fbx")),
                "add-range-of-motion bone=forearm.L angle=90"});
    EXPECT_LT(glm::distance(wristIn("pose clip=0 time=1"), wristIn("pose clip=1 time=1")), 1e-3f);
    EXPECT_GT(glm::distance(wristIn("pose clip=2 time=0"), wristIn("pose clip=2 time=0.25")), 0.2f);
    save(model, folder / "out.glb");
    EXPECT_EQ(readFile(folder / "out.glb"), readFile(projectPath("assets/sample.glb")));

    // A pose that was saved from such a clip outlives it.
    const glm::vec3 wrist = wristIn("save-pose name=Bent");
    save(model, folder / "out.glb");
    state = open(folder / "out.glb").state;
    EXPECT_LT(glm::distance(wristIn("pose saved=Bent"), wrist), 1e-5f);
}

}  // namespace
}  // namespace sinew::testing
