#include "tests/core/testing.h"
#include "tests/support/examples.h"

namespace sinew::testing {
namespace {

State squareWith(std::vector<float> weights) { return WorkedExample{.before = std::move(weights)}.rig().state(); }

auto weightsNear(const std::vector<float>& weights) { return Pointwise(FloatNear(5e-5f), weights); }

TEST(WorkedExamples, HoldThroughSinewEdit) {
    const TemporaryFolder folder;
    for (const WorkedExample& example : workedExamples()) {
        for (const bool normalizes : {false, true}) {
            SCOPED_TRACE("row " + std::to_string(&example - workedExamples().data() + 1) +
                         (normalizes ? ", on" : ", off"));
            writeFile(folder / "in.glb", example.rig().glb());
            std::vector<std::string> arguments{"edit", utf8Of(folder / "in.glb"), "-o", utf8Of(folder / "out.glb")};
            arguments.append_range(example.stepsBefore(normalizes));
            if (!example.step().empty()) arguments.push_back(example.step());
            ASSERT_EQ(runSinew(arguments).status, 0);

            const OpenedModel saved = open(folder / "out.glb");
            EXPECT_THAT(storedAt(saved.state, 0), weightsNear(normalizes ? example.on : example.off));
            // What an engine reads from the model alone is the shares.
            Row inFile(saved.origin.weights[0].begin(), saved.origin.weights[0].end());
            EXPECT_LT(largestDifference(inFile, saved.state.rules.sharesOf(saved.state.weights[0])), 1e-6f);
        }
    }
}

TEST(Locks, PaintingALockedBoneIsRefusedWithTheReason) {
    EXPECT_THAT(refusalOf(arm().state(), {"lock bone=lower", "set bone=lower weight=1"}),
                HasSubstr("\"lower\" is locked"));
}

TEST(Locks, AnEditThatTheyHoldBackSaysWhatWouldFreeIt) {
    State state = squareWith({0.6f, 0.3f, 0.1f});
    EXPECT_THAT(run(state, {"lock bone=A", "set bone=B weight=1"}).warnings, ElementsAre(HasSubstr("Unlock a bone")));
}

TEST(Locks, BranchOthersAndInvertLockTheRightBones) {
    const auto locksAfter = [](const std::vector<std::string>& steps) {
        State state = arm().state();
        run(state, steps);
        std::string locks;
        for (const BoneSwitches& bone : state.rules.bones) locks += bone.locked ? 'L' : '-';
        return locks;
    };
    EXPECT_EQ(locksAfter({"lock branch bone=lower"}), "--LL");
    EXPECT_EQ(locksAfter({"lock all", "lock others bone=upper"}), "L-LL");
    EXPECT_EQ(locksAfter({"lock bone=hand", "lock invert"}), "LLL-");
    EXPECT_EQ(locksAfter({"lock all", "unlock branch bone=upper"}), "L---");
}

TEST(Sink, TheTopBoneDrainsIntoItsChildAndNotIntoAnUnweightedRoot) {
    State state = arm().state();
    run(state, {"select vertices=0", "set bone=upper weight=0.25"});
    EXPECT_THAT(storedAt(state, state.surface().vertexOf(0, 0)), weightsNear({0, 0.25f, 0.75f, 0}));
}

TEST(Sink, ALeafDrainsIntoItsNearestWeightedAncestor) {
    State state = arm().state();
    run(state, {"set bone=lower weight=0", "select vertices=532", "set bone=hand weight=0.25"});
    EXPECT_THAT(storedAt(state, state.surface().vertexOf(0, 532)), weightsNear({0, 0.75f, 0, 0.25f}));
}

TEST(Sink, FillingRescuesAFalloffOnALoneBone) {
    State state = squareWith({0, 0.3f, 0});
    run(state, {"options sink=C", "fill-with-sink"});
    EXPECT_THAT(storedAt(state, 0), weightsNear({0, 0.3f, 0.7f}));
}

TEST(Sink, AnAddedBoneStaysStillOnItsParent) {
    State state = arm().state();
    run(state, {"pose bone=upper rotate=0,0,40", "pose bone=lower rotate=0,50,0", "select vertices=0"});
    const glm::vec3 before = posedAt(state, 0);
    run(state, {"add-sink-bone parent=upper", "set bone=upper weight=0.2"});
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, 0), "Sink"), 0.8f, 1e-6f);
    EXPECT_LT(glm::distance(posedAt(state, 0), before), 1e-6f);
}

TEST(Limit, ANewBonePushesOutTheWeakestOnceItReachesAHundredth) {
    State state = squareWith({0.4f, 0.3f, 0.2f, 0.1f, 0});
    EXPECT_THAT(run(state, {"set bone=E weight=0.005"}).warnings, ElementsAre(HasSubstr("influence limit")));
    EXPECT_THAT(storedAt(state, 0), weightsNear({0.4f, 0.3f, 0.2f, 0.1f, 0}));
    run(state, {"set bone=E weight=0.1"});
    EXPECT_THAT(storedAt(state, 0), weightsNear({0.4f, 0.3f, 0.2f, 0, 0.1f}));
}

TEST(Limit, StartsAsTheMostThatTheFileUses) {
    EXPECT_EQ(squareWith({1, 0}).rules.influenceLimit, 4U);
    EXPECT_EQ(squareWith(std::vector(10, 0.1f)).rules.influenceLimit, 10U);
}

TEST(MultiPaint, RatiosSurviveAHardSubtract) {
    State state = squareWith({0.1f, 0.2f, 0.3f, 0.4f});
    run(state, {"add bone=B bone=C weight=-5"});
    EXPECT_NEAR(storedAt(state, 0)[2], 0.0001f, 1e-8f);
    run(state, {"set bone=B bone=C weight=0.5"});
    EXPECT_THAT(storedAt(state, 0), weightsNear({0.1f, 0.2f, 0.3f, 0.4f}));
}

TEST(DeformSwitch, AVertexThatItWouldEmptyGoesToATakerOrTheSwitchIsRefused) {
    State state = squareWith({0, 1, 0});
    EXPECT_THAT(refusalOf(state, {"lock bone=A bone=C", "deform bone=B enabled=off"}),
                HasSubstr("no other can take them"));
    run(state, {"deform bone=B enabled=off"});
    EXPECT_THAT(storedAt(state, 0), weightsNear({1, 1, 0}));
    EXPECT_EQ(shareOf(state, 0, "A"), 1);
}

TEST(Masks, ScaleAnEditAndAreNeverNormalized) {
    State state = squareWith({1, 0});
    run(state, {"add-mask name=M", "set bone=M weight=0.25", "options mask=M", "set bone=B weight=1"});
    EXPECT_THAT(storedAt(state, 0), weightsNear({0.75f, 0.25f}));
    EXPECT_EQ(state.masks[0].values[0], 0.25f);
}

TEST(Reach, AStepThatReachesNothingNamesTheCause) {
    const auto warningsOf = [](std::vector<std::string> steps) {
        RigBuilder builder = arm();
        builder.tube("Sleeve", {0, 0, 0}, {0.4f, 0, 0}, 0.1f, 2, nullptr);
        State state = builder.state();
        steps.emplace_back("set bone=hand weight=1");
        return run(state, steps).warnings;
    };
    EXPECT_THAT(warningsOf({"add-mask name=M", "options mask=M"}), ElementsAre(HasSubstr("mask, \"M\"")));
    EXPECT_THAT(warningsOf({"select mesh=Sleeve"}), ElementsAre(HasSubstr("no skin")));
    EXPECT_THAT(warningsOf({"select mesh=Arm", "hide"}), ElementsAre(HasSubstr("hidden")));
    EXPECT_THAT(warningsOf({}), IsEmpty());
}

TEST(InfluenceLimit, AWeightTooFaintToJoinIsMentionedOnlyIfNothingChanged) {
    State state = arm().state();
    run(state, {"options limit=2"});
    EXPECT_THAT(run(state, {"add bone=hand weight=0.005"}).warnings, IsEmpty());
    state.select(std::array{vertexNear(state, {0.5f, 0, 0})}, SelectMode::Replace);
    EXPECT_THAT(run(state, {"add bone=hand weight=0.005"}).warnings, ElementsAre(HasSubstr("needs 0.01")));
}

TEST(Seams, ReachingOneCopyReachesAll) {
    State state = arm().state();
    run(state, {"select vertices=0", "set bone=hand weight=0.5"});
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(0, 12), "hand"), 0.5f);
    EXPECT_EQ(state.weights.differingFrom(arm().state().weights).size(), 2U);
}

TEST(Seams, PartsThatMerelyTouchAreNotGluedButMeshesThatAgreeAre) {
    for (const bool agree : {false, true}) {
        RigBuilder builder = arm();
        builder.tube("Glove", {1, 0, 0}, {1.2f, 0, 0}, 0.08f, 2, [&](glm::vec3) { return Row{{agree ? 3U : 2U, 1}}; });
        State state = builder.state();
        run(state, {"select mesh=Arm", "set bone=upper weight=0.5"});
        EXPECT_EQ(shareOf(state, state.surface().vertexOf(1, 3), "upper"), agree ? 0.5f : 0);
    }
}

}  // namespace
}  // namespace sinew::testing
