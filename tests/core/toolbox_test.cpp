#include "core/solve/fit/pose_set.h"
#include "tests/core/testing.h"
#include "tests/support/clothes.h"
#include "tests/support/examples.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

std::vector<float> squareAfter(std::vector<float> weights, const std::vector<std::string>& steps) {
    State state = WorkedExample{.before = std::move(weights)}.rig().state();
    run(state, steps);
    return storedAt(state, 0);
}

auto closeTo(const std::vector<float>& weights) { return Pointwise(FloatNear(1e-5f), weights); }
TEST(CleanUp, GivesTheNumbersThatItsNamesPromise) {
    EXPECT_THAT(squareAfter({0.2f, 0.6f}, {"options auto-normalize=off", "normalize"}), closeTo({0.25f, 0.75f}));
    EXPECT_THAT(squareAfter({0.76f, 0.19f, 0.05f}, {"prune below=0.1"}), closeTo({0.8f, 0.2f, 0}));
    EXPECT_THAT(squareAfter({0.76f, 0.19f, 0.05f}, {"lock bone=C", "prune below=1"}), closeTo({0.95f, 0, 0.05f}));
    EXPECT_THAT(squareAfter({0.1f, 0.45f, 0.15f, 0.3f}, {"limit max=2 method=drop"}), closeTo({0, 0.6f, 0, 0.4f}));
    EXPECT_THAT(squareAfter({0.34f, 0.33f, 0.33f}, {"quantize steps=10"}), closeTo({0.4f, 0.3f, 0.3f}));
    EXPECT_THAT(squareAfter({0.6f, 0.4f}, {"levels bone=B low=0.2 high=0.6"}), closeTo({0.5f, 0.5f}));
    EXPECT_THAT(squareAfter({0.6f, 0.3f, 0.1f}, {"invert bone=A"}), closeTo({0.4f, 0.45f, 0.15f}));
}

TEST(BetweenBones, WeightGoesWhereItIsSent) {
    EXPECT_THAT(squareAfter({0.5f, 0.4f, 0.1f}, {"move-weight from=B to=C amount=0.5"}), closeTo({0.5f, 0.2f, 0.3f}));
    EXPECT_THAT(squareAfter({0.6f, 0.4f, 0}, {"swap-weights bone=C with=A"}), closeTo({0, 0.4f, 0.6f}));
    EXPECT_THAT(squareAfter({0.3f, 0.6f, 0.1f}, {"remove-influence bone=B"}), closeTo({0.75f, 0, 0.25f}));
    EXPECT_THAT(squareAfter({0.3f, 0.6f, 0.1f}, {"remove-influence bone=B to=parent"}), closeTo({0.9f, 0, 0.1f}));
    EXPECT_THAT(squareAfter({0, 1, 0}, {"remove-influence bone=B"}), closeTo({1, 0, 0}));
}

TEST(BetweenBones, ATwistChainSharesALimbByDistance) {
    State state = arm().state();
    run(state, {"set bone=upper weight=1", "spread-twist bone=upper bone=lower"});
    EXPECT_NEAR(shareOf(state, vertexNear(state, {0.125f, 0, 0.08f}), "lower"), 0.25f, 1e-5f);
}

TEST(Refill, HealAndHammerRestoreAWipedBand) {
    for (const auto& [step, tolerance] : {std::pair("heal", 0.02f), std::pair("hammer", 0.11f)}) {
        State state = arm().state();
        run(state, {"select vertices=247-285", "set bone=hand weight=1", step});
        EXPECT_LT(largestShareDifference(state, arm().state()), tolerance) << step;
    }
}

TEST(Refill, MakeRigidCopyAndPasteGiveOneRowThroughout) {
    State state = arm().state();
    run(state, {"select vertices=247-285", "make-rigid", "copy-weights", "select vertices=3", "paste-weights"});
    for (const uint32_t number : {3, 250, 280})
        EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, number), "lower"), 0.5f, 1e-5f);
}

TEST(Seams, UnweldPartsCopiesAndWeldJoinsThemAtTheirMean) {
    State state = arm().state();
    const auto handAt = [&](uint32_t number) { return shareOf(state, state.surface().vertexOf(0, number), "hand"); };
    run(state, {"select vertices=13", "unweld", "set bone=hand weight=0.5"});
    EXPECT_EQ(handAt(25), 0);
    run(state, {"select none", "weld-seams"});
    EXPECT_EQ(handAt(25), 0.25f);
    run(state, {"select vertices=13", "set bone=hand weight=0.75"});
    EXPECT_EQ(handAt(25), 0.75f);
}

TEST(Seams, WeldClosesASeamWhoseOneSideHasAFaintBone) {
    State state = arm().state();
    run(state, {"select vertices=13", "unweld", "set bone=hand weight=0.00005", "select none"});
    EXPECT_THAT(run(state, {"weld-seams"}).warnings, IsEmpty());
    EXPECT_EQ(largestDifference(state.weights[state.surface().vertexOf(0, 13)],
                                state.weights[state.surface().vertexOf(0, 25)]),
              0);
}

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

TEST(Bind, WeightsEveryVertexWithoutLeakingBetweenFingersOrLegs) {
    State state = humanoid();
    state.weights = Weights(state.weights.size());
    run(state, {"bind"});
    EXPECT_LT(meanWeightDistance(state, humanoid()), 0.5);
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        ASSERT_FALSE(state.weights[vertex].empty());
        if (shareOf(humanoid(), vertex, "index2.L") > 0.5f) EXPECT_EQ(shareOf(state, vertex, "middle2.L"), 0);
        if (shareOf(humanoid(), vertex, "thigh_twist.L") > 0.5f) EXPECT_EQ(shareOf(state, vertex, "thigh_twist.R"), 0);
    }
}

TEST(Bind, KeepsASmallLoosePieceRigidAndSavingAddsItsSkin) {
    RigBuilder builder = arm();
    builder.tube("Button", {0.49f, 0.1f, 0}, {0.51f, 0.1f, 0}, 0.005f, 2, {});
    Model model = modelOf(builder.glb());
    run(model.state, {"select mesh=Button", "bind"});
    const TemporaryFolder folder;
    EXPECT_THAT(save(model, folder / "out.glb").notes, ElementsAre("\"Button\" was given a skin."));
    const State saved = open(folder / "out.glb").state;
    const Range button = saved.surface().meshes[1].vertices;
    EXPECT_GT(shareOf(saved, button.begin, "lower"), 0.1f);
    for (VertexId vertex = button.begin; vertex < button.end; ++vertex)
        EXPECT_EQ(largestDifference(saved.weights[vertex], saved.weights[button.begin]), 0);
}

TEST(Transfer, DressesLooseClothesWithoutTakingTheOtherLeg) {
    State state = dressedLegs();
    const Report report = run(state, {R"(transfer mesh=Trunk mesh="Leg L" mesh="Leg R" select-filled=on)"});
    EXPECT_EQ(wrongLegShare(state), 0);
    EXPECT_LT(largestStep(state, "Skirt"), 0.25f);
    EXPECT_GT(state.selection.count(), 0U);
    EXPECT_THAT(report.summary, HasSubstr(std::to_string(state.selection.count()) + " filled in"));
}

TEST(Transfer, GoesByOrderOrClosestPointAndMapsRenamedBones) {
    const TemporaryFolder folder;
    writeFile(folder / "old.glb", replaced(replaced(arm().glb(), "lower", "elbow"), "upper", "a:UPP"));
    const std::string step = withFile("transfer", "from", folder / "old.glb") + " rename=a:UPP to=upper";
    for (const int rings : {40, 57}) {
        State state = modelOf(arm(rings).glb()).state;
        const State right = state;
        EXPECT_THAT(run(state, {step}).warnings, ElementsAre(HasSubstr("No bone here matches \"elbow\"")));
        const Report report = run(state, {step + " rename=elbow to=lower"});
        EXPECT_THAT(report.summary, HasSubstr(rings == 40 ? "533 taken by vertex order" : "754 matched"));
        EXPECT_LT(largestShareDifference(state, right), rings == 40 ? 1e-6f : 0.02f);
    }
}

TEST(Limit, RefittingMovesTheMeshLessThanDropping) {
    State dropped = humanoid();
    State refitted = humanoid();
    run(dropped, {"limit max=2 method=drop"});
    EXPECT_THAT(run(refitted, {"limit max=2"}).summary, HasSubstr("the largest change is"));
    const std::vector<VertexId> cut = dropped.weights.differingFrom(humanoid().weights);
    std::vector<Pose> poses;
    for (uint32_t seed = 77; seed < 87; ++seed) poses.push_back(bendEveryJoint(*dropped.skeleton, seed, 45));
    EXPECT_LT(meanDistance(humanoid(), refitted, cut, poses), meanDistance(humanoid(), dropped, cut, poses));
    for (const VertexId vertex : cut) ASSERT_LE(refitted.weights[vertex].size(), 2U);
}

TEST(Limit, RefittingKeepsTheBoneThatNoOtherCanStandInFor) {
    // B and its still child move as one, so dropping the smallest, A, is the worst choice.
    EXPECT_THAT(
        squareAfter({0.2f, 0.8f}, {"add-sink-bone parent=B", "move-weight from=B to=Sink amount=0.4", "limit max=2"}),
        Pointwise(FloatNear(0.002f), {0.2f, 0.8f, 0.0f}));
}

TEST(WeightFiles, RoundTripInEachFormatWithAwkwardNames) {
    const TemporaryFolder folder;
    const State original = modelOf(replaced(asciiStrip(), "Model::Lower", "Model::=1+1, <b>&quot;é")).state;
    for (const char* name : {"w.json", "w.csv", "w.xml"}) {
        State state = original;
        const auto [path, content] = run(state, {withFile("export-weights", "file", folder / name)}).files.at(0);
        writeFile(path, content);
        run(state, {"set bone=Tip weight=0.6", withFile("import-weights", "file", path)});
        EXPECT_LT(largestShareDifference(state, original), 1e-6f) << name;
    }
    EXPECT_THAT(readFile(folder / "w.csv"), HasSubstr(R"(,"'=1+1, <b>""é",)"));
    EXPECT_THAT(readFile(folder / "w.xml"), HasSubstr(R"(source="=1+1, &lt;b&gt;&quot;é")"));
}

TEST(WeightFiles, ASpreadsheetsCsvReadsLikeACleanOneAndABadOneNamesItsLine) {
    const TemporaryFolder folder;
    const std::string step = withFile("import-weights", "file", folder / "w.csv");
    writeFile(folder / "w.csv",
              "\xEF\xBB\xBFMy weights;;;\r\n\r\nBone; Weight;Mesh;Vertex\r\nupper;0,25;Arm;3\r\n;;;\r\n\"hand\";0,75 "
              ";Arm;3\r\n");
    State state = arm().state();
    run(state, {step});
    EXPECT_THAT(storedAt(state, state.surface().vertexOf(0, 3)), closeTo({0, 0.25f, 0, 0.75f}));
    writeFile(folder / "w.csv", "mesh,vertex,bone,weight\nArm,3,upper,1\nArm,4,upper,lots\n");
    EXPECT_THAT(refusalOf(state, {step}), HasSubstr("line 3: a weight is not a number"));
}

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
