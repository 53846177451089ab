#include "core/base/json.h"
#include "core/check/problem.h"
#include "core/formats/fbx/objects.h"
#include "core/ops/whole_rows.h"
#include "core/session/session.h"
#include "core/solve/dress/finishing.h"
#include "core/storage/side_file_codec.h"
#include "core/storage/staged_file.h"
#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

std::string transferFrom(const Path& path, const std::string& rest = "") {
    return withFile("transfer", "from", path) + " " + rest;
}

std::vector<Problem> problemsOfKind(const State& state, ProblemKind kind) {
    Progress unwatched;
    std::vector<Problem> found = findProblems(state, {}, unwatched);
    std::erase_if(found, [&](const Problem& problem) { return problem.kind != kind; });
    return found;
}

/// The furthest that a mesh lies from another's surface, in the pose of `state`.
float largestGap(const State& garment, MeshId mesh, const State& body) {
    const PosedSurface posedBody = body.posedSurface();
    const PosedSurface posed = garment.posedSurface();
    const Range skin = body.surface().meshes[0].vertices;
    float largest = 0;
    for (VertexId vertex = garment.surface().meshes[mesh].vertices.begin;
         vertex < garment.surface().meshes[mesh].vertices.end; ++vertex) {
        float least = kInfinity;
        for (VertexId other = skin.begin; other < skin.end; ++other)
            least = std::min(least, glm::distance(posed.position(vertex), posedBody.position(other)));
        largest = std::max(largest, least);
    }
    return largest;
}

/// The sample, and its jacket: a file with no skeleton, modelled larger, aside, and with its sleeves down.
class Dressing : public ::testing::Test {
protected:
    Dressing() {
        writeFile(body, readFile(projectPath("assets/sample.glb")));
        writeFile(jacket, readFile(projectPath("assets/jacket.fbx")));
    }

    static void perform(Session& session, const std::string& step) { orThrow(session.run("Step", {parseStep(step)})); }
    Session scene() const { return Session({open(body), open(jacket)}); }

    /// In a pose that moves the arms and the spine, the jacket stays on the body.
    void expectWorn(State garment, MeshId mesh = 0) const {
        State wearer = open(body).state;
        for (State* state : {&garment, &wearer})
            run(*state, {"pose file", "pose bone=upper_arm.L rotate=20,0,50", "pose bone=forearm.R rotate=60,0,0",
                         "pose bone=spine1 rotate=20,30,0"});
        EXPECT_LT(largestGap(garment, mesh, wearer), 0.035f);
    }

    TemporaryFolder folder;
    Path body = folder / "body.glb";
    Path jacket = folder / "jacket.fbx";
};

TEST_F(Dressing, AFileWithNoSkeletonOpensAndSaysWhatItNeeds) {
    const State state = open(jacket).state;
    EXPECT_THAT(state.skeleton->bones, IsEmpty());
    EXPECT_THAT(refusalOf(state, {"bind"}), HasSubstr("no skeleton yet"));
    EXPECT_EQ(problemsOfKind(state, ProblemKind::NoSkin).size(), 1U);
    EXPECT_THAT(refusalOf(state, {transferFrom(body)}), HasSubstr("align=auto"));
}

TEST_F(Dressing, TransferFitsTheBodyAndTheSavedGarmentKeepsItsVertices) {
    OpenedModel model = open(jacket);
    const std::vector<glm::vec3> modelled = model.state.surface().positions;
    EXPECT_THAT(run(model.state, {transferFrom(body, "align=auto")}).summary, HasSubstr("limbs turned by up to 35°"));
    expectWorn(model.state);
    EXPECT_THAT(save(model, jacket).notes, ElementsAre(HasSubstr("A skeleton of"), HasSubstr("was given a skin")));
    const State saved = open(jacket).state;
    EXPECT_EQ(saved.surface().positions, modelled);
    EXPECT_EQ(namesOf(saved.skeleton->bones), namesOf(open(body).state.skeleton->bones));
    expectWorn(saved);
}

TEST_F(Dressing, ANewSkinsBindPoseListsEveryNodeAsItsClusterHasIt) {
    OpenedModel model = open(jacket);
    run(model.state, {transferFrom(body, "align=auto")});
    save(model, jacket);
    const std::string bytes = readFile(jacket);
    const fbx::Tree tree = fbx::parse(bytes);
    const fbx::Objects objects(tree);
    std::map<int64_t, std::vector<double>> listed;
    for (const fbx::Object& pose : objects.all()) {
        for (const fbx::Record& entry :
             pose.is("Pose", "BindPose") ? std::span(pose.record->children) : std::span<const fbx::Record>()) {
            if (entry.name == "PoseNode") listed[entry.find("Node")->at(0).integer()] = entry.array<double>("Matrix");
        }
    }
    for (const fbx::Object& object : objects.all()) {
        EXPECT_TRUE(!object.is("Model") || listed.contains(object.id)) << object.name();
        if (object.is("Deformer", "Cluster")) {
            EXPECT_EQ(listed[object.firstChild("Model")->id], object.record->array<double>("TransformLink"));
        }
    }
}

TEST_F(Dressing, AnObjIsSavedAsAGlbWithItsLayers) {
    State fitted = open(jacket).state;
    run(fitted, {transferFrom(body, "align=auto")});
    orThrow(exportModel(fitted, folder / "jacket.obj"));
    Session session(open(folder / "jacket.obj"));
    for (const std::string& step : {transferFrom(body, "align=auto"), std::string("smooth new-layer=on")})
        perform(session, step);
    EXPECT_FALSE(session.save(folder / "jacket.obj"));
    orThrow(session.save(folder / "jacket.glb"));
    EXPECT_THAT(open(folder / "jacket.glb").state.stack.names(), ElementsAre("Base", "smooth"));
    expectWorn(open(folder / "jacket.glb").state);
}

TEST_F(Dressing, RecoveryBringsBackTheSkeletonAndTheFit) {
    Session session(open(jacket));
    perform(session, transferFrom(body, "align=auto"));
    Session again(open(jacket));
    EXPECT_TRUE(
        orThrow(again.restore("Edits", decodeWork(encodeWork(session.unsavedWork({"jacket"})())), folder / "kept"))
            .whole);
    EXPECT_TRUE(again.state().weights.sameValuesAs(session.state().weights));
    expectWorn(again.state());
}

TEST_F(Dressing, ASceneSavesEachFileIntoItsOwnAndLeavesAReferenceAlone) {
    Session session = scene();
    for (const char* step : {"lock file=body.glb", "select mesh=Jacket", "transfer mesh=Body align=auto", "select none",
                             "smooth new-layer=on"})
        perform(session, step);
    expectWorn(session.state(), 1);
    ASSERT_TRUE(session.isModified(1));
    for (const size_t file : {0, 1})
        orThrow(session.save(session.origin(file).path, IfSuperseded::Refuse, Session::runHere, file));
    EXPECT_FALSE(session.document().isModified());
    EXPECT_EQ(readFile(body), readFile(projectPath("assets/sample.glb")));
    EXPECT_THAT(open(jacket).state.stack.names(), ElementsAre("Base", "smooth"));
    expectWorn(open(jacket).state);

    // Now that the jacket has a skeleton of its own, in other units and another bind pose, the body's still poses it.
    for (const Session& again : {scene(), Session({open(jacket), open(body)})}) {
        EXPECT_EQ(again.state().skeleton->bones.size(), session.state().skeleton->bones.size());
        EXPECT_FALSE(again.isModified(0) || again.isModified(1));
        EXPECT_LT(largestShareDifference(again.state(), session.state()), 1e-5f);
        expectWorn(again.state(), meshNamed(again.state(), "Jacket"));
    }
}

TEST_F(Dressing, AddingAFileKeepsUnsavedEditsAndRecoveryCoversBothFiles) {
    Session alone(open(body));
    for (const char* step : {"smooth new-layer=on", "add-mask name=Edge", "set bone=Edge weight=0.5", "add-sink-bone",
                             "save-pose name=Rest"})
        perform(alone, step);
    const std::unique_ptr<Session> session = alone.with(open(jacket), "Earlier");
    EXPECT_TRUE(session->isModified(0) && !session->isModified(1));
    perform(*session, "select mesh=Jacket");
    perform(*session, "transfer mesh=Body align=auto");
    const Work work = decodeWork(encodeWork(session->unsavedWork({"body", "jacket"})()));
    EXPECT_THAT(work.addedModels, ElementsAre("jacket"));
    Session recovered = scene();
    orThrow(recovered.restore("Edits", work, folder / "kept"));
    for (const size_t file : {0, 1})
        orThrow(recovered.save(recovered.origin(file).path, IfSuperseded::Refuse, Session::runHere, file));

    const State saved = open(body).state;
    EXPECT_LT(largestShareDifference(saved, alone.state()), 1e-5f);
    EXPECT_EQ(saved.stack.names(), alone.state().stack.names());
    EXPECT_TRUE(saved.masks == alone.state().masks && saved.namedPoses.contains("Rest"));
    EXPECT_EQ(saved.skeleton->bones.size(), alone.state().skeleton->bones.size());
    EXPECT_THAT(refusalOf([&] { session->with(open(jacket), ""); }), HasSubstr("in the scene already"));
}

TEST_F(Dressing, ABodyThatIsPosedIntoAGarmentGivesItThatPoseToBeBoundIn) {
    RigBuilder builder = arm();
    builder.tube("Sleeve", {0, 0.1f, 0}, {0, 0.8f, 0}, 0.09f, 14, {});
    State state = builder.state();
    run(state, {"select mesh=Sleeve", "pose bone=upper rotate=0,0,90", "transfer mesh=Arm align=pose"});
    const VertexId cuff = state.surface().vertexOf(1, 14 * 13);
    EXPECT_NEAR(shareOf(state, cuff, "lower"), 1, 0.02f);
    EXPECT_NEAR(state.posedSurface().position(cuff).y, 0.8f, 1e-4f);
    run(state, {"pose reset"});
    EXPECT_NEAR(state.posedSurface().position(cuff).x, 0.8f, 1e-4f);
    EXPECT_NEAR(state.rig->bindPositions[cuff].x, 0.8f, 1e-4f);
    run(state, {"unskin"});
    EXPECT_NEAR(state.rig->bindPositions[cuff].y, 0.8f, 1e-4f);
}

TEST_F(Dressing, BonesWithOtherNamesGoByPlaceAndTheMapCanBeUsedAgain) {
    const State original = open(body).state;
    writeFile(folder / "renamed.glb", editedGlb(readFile(body), [](Json& json, gltf::Builder&) {
                  for (const Json& joint : json["skins"][0]["joints"])
                      json["nodes"][joint.get<size_t>()]["name"] = "j" + joint.dump();
              }));
    State state = original;
    run(state, {"set bone=head weight=1"});
    const Report report =
        run(state, {transferFrom(folder / "renamed.glb", withFile("", "save-bone-map", folder / "map.json"))});
    EXPECT_LT(largestShareDifference(state, original), 1e-5f);

    Json map = Json::parse(report.files.at(0).second);
    for (Json& partner : map["bones"]) partner = partner == "head" ? Json("neck") : partner;
    writeFile(folder / "map.json", map.dump());
    run(state, {transferFrom(folder / "renamed.glb", withFile("", "bone-map", folder / "map.json"))});
    EXPECT_EQ(countVerticesByBone(state.weights, state.rules.bones.size())[boneNamed(state, "head")], 0U);
}

TEST_F(Dressing, AVariantWithTheSameLayoutTakesWeightsByUv) {
    // Twice as long and far away, with other vertices.
    RigBuilder builder = arm();
    builder.tube("Variant", {0, 3, 0}, {2, 3, 0}, 0.2f, 25, {}, 9);
    State state = builder.state();
    run(state, {"select mesh=Variant", "transfer mesh=Arm method=uv"});
    for (VertexId vertex = state.surface().meshes[1].vertices.begin; vertex < state.weights.size(); ++vertex)
        ASSERT_LT(largestDifference(state.weights[vertex], armWeights(state.rig->bindPositions[vertex] / 2.0f)), 0.06f);
}

TEST_F(Dressing, ABodyThatIsCutAwayUnderItsGarmentIsRefused) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.trunk("Trunk");
    builder.tube("Sleeve", {0.2f, 1.4f, 0}, {0.6f, 1.4f, 0}, 0.04f, 10, {});
    EXPECT_THAT(refusalOf(builder.state(), {"select mesh=Sleeve", "transfer mesh=Trunk"}), HasSubstr("cut away"));
}

TEST(Cloth, ALiningMovesWithItsShellAndAButtonIsRigid) {
    RigBuilder builder = arm();
    builder.tube("Shell", {0.2f, 0, 0}, {0.8f, 0, 0}, 0.125f, 30, {});
    builder.tube("Lining", {0.2f, 0, 0}, {0.8f, 0, 0}, 0.12f, 30, {});
    builder.tube("Button", {0.49f, 0.13f, 0}, {0.51f, 0.13f, 0}, 0.005f, 2, {}, 6);
    State state = builder.state();
    run(state, {"select mesh=Shell mesh=Lining mesh=Button", "transfer mesh=Arm"});
    const auto rowAt = [&](const char* mesh, uint32_t number) {
        return state.weights[state.surface().vertexOf(meshNamed(state, mesh), number)];
    };
    for (uint32_t number = 13; number < 30 * 13; ++number)
        ASSERT_LT(largestDifference(rowAt("Shell", number), rowAt("Lining", number)), 2e-3f);
    for (uint32_t number = 1; number < 21; ++number)
        EXPECT_EQ(largestDifference(rowAt("Button", 0), rowAt("Button", number)), 0);
    EXPECT_LT(largestDifference(rowAt("Button", 0), rowAt("Shell", 15 * 13)), 0.02f);
}

TEST(Cloth, TheInfluenceLimitMakesNoStepWhereTwoBonesChangePlaces) {
    Row one{{0, 0.6f}, {1, 0.201f}, {2, 0.199f}};
    Row other{{0, 0.6f}, {1, 0.199f}, {2, 0.201f}};
    for (Row* row : {&one, &other}) limitSmoothly(*row, 2);
    EXPECT_EQ(one.size(), 2U);
    EXPECT_LT(largestDifference(one, other), 0.01f);
}

State armWithCuffOnTheWrongBone() {
    RigBuilder builder = arm();
    builder.tube("Cuff", {0.1f, 0, 0}, {0.7f, 0, 0}, 0.085f, 30, [](glm::vec3) { return Row{{1, 1}}; });
    return builder.state();
}

TEST(Cloth, MatchBorderGivesAHemTheWeightsUnderItAndFadesOut) {
    State state = armWithCuffOnTheWrongBone();
    run(state, {"select mesh=Cuff", "match-border width=80"});
    const auto lowerAt = [&](uint32_t ring) { return shareOf(state, state.surface().vertexOf(1, 13 * ring), "lower"); };
    EXPECT_NEAR(lowerAt(30), 1, 1e-4f);
    EXPECT_NEAR(lowerAt(28), 0.5f, 0.02f);
    EXPECT_EQ(lowerAt(25), 0);
    EXPECT_THAT(refusalOf(state, {"match-border within=1"}), HasSubstr("no other mesh lies within 1 mm"));
}

TEST(Cloth, SmoothReachesAcrossShellsOnlyWhenAsked) {
    State state = armWithCuffOnTheWrongBone();
    const VertexId hem = state.surface().vertexOf(1, 13 * 30);
    run(state, {"select mesh=Cuff", "smooth iterations=10"});
    EXPECT_EQ(shareOf(state, hem, "lower"), 0);
    run(state, {"smooth iterations=10 across=15"});
    EXPECT_GT(shareOf(state, hem, "lower"), 0.9f);
}

/// The rows of cases/clothes.
class ClothesCases : public ::testing::Test {
protected:
    void SetUp() override {
        if (fileOf("body.fbx").empty()) GTEST_SKIP() << "the cases are not here";
    }
    static Path fileOf(const std::string& name) { return sharedCase("clothes/" + name); }
    static State after(const std::string& name, const std::vector<std::string>& steps) {
        State state = open(fileOf(name)).state;
        run(state, steps);
        return state;
    }
    static Row sharesOn(const State& state, const char* mesh, uint32_t number) {
        return state.rules.sharesOf(state.weights[state.surface().vertexOf(meshNamed(state, mesh), number)]);
    }
};

TEST_F(ClothesCases, AJacketInItsOwnFileIsSkinnedAsOneInTheBodys) {
    const State dressed = after("dressed.fbx", {"transfer mesh=Body"});
    const MeshId mesh = meshNamed(dressed, "Jacket");
    const TriangleTree tree = dressed.rig->treeOfMeshes({&mesh, 1});
    for (const char* name : {"jacket_only.fbx", "jacket_only.glb", "jacket_only.obj"}) {
        const State alone = after(name, {transferFrom(fileOf("body.fbx"))});
        float sum = 0;
        for (VertexId vertex = 0; vertex < alone.weights.size(); ++vertex) {
            const SurfacePoint at = tree.closest(alone.rig->bindPositions[vertex], {}, kInfinity);
            sum += totalDifference(alone.weights[vertex],
                                   blendAt(dressed.weights, dressed.surface().triangles[at.triangle], at.snapped()));
        }
        EXPECT_LT(sum / float(alone.weights.size()), 0.01f) << name;
    }
}

TEST_F(ClothesCases, AJacketThatDoesNotLineUpIsRefusedUntilItIsFitted) {
    const State right = after("dressed.fbx", {"select mesh=Jacket", "transfer mesh=Body"});
    for (const char* name : {"dressed_apose.fbx", "dressed_scaled.fbx", "dressed_offset.fbx"}) {
        EXPECT_THAT(refusalOf(open(fileOf(name)).state, {"select mesh=Jacket", "transfer mesh=Body"}),
                    HasSubstr("align=auto"))
            << name;
        const State fitted = after(name, {"select mesh=Jacket", "transfer mesh=Body align=auto"});
        constexpr uint32_t kVertices = 5088;
        uint32_t off = 0;
        for (uint32_t number = 0; number < kVertices; ++number)
            off +=
                largestDifference(sharesOn(fitted, "Jacket", number), sharesOn(right, "Jacket", number)) > 0.4f ? 1 : 0;
        EXPECT_LT(off, kVertices / 100) << name;
    }
}

TEST_F(ClothesCases, CheckFindsGarmentsWithNoSkinAndThenTheThighThroughTheSkirt) {
    EXPECT_EQ(problemsOfKind(after("dressed.fbx", {}), ProblemKind::NoSkin).size(), 3U);
    EXPECT_THAT(problemsOfKind(after("body.fbx", {}), ProblemKind::PokeThrough), IsEmpty());
    State state = after("dressed.fbx", {"repair problem=no-skin"});
    EXPECT_THAT(problemsOfKind(state, ProblemKind::NoSkin), IsEmpty());
    EXPECT_THAT(problemsOfKind(state, ProblemKind::Spike), IsEmpty());
    for (uint32_t number = 1; number < 8; ++number)
        EXPECT_EQ(sharesOn(state, "Buckle", number), sharesOn(state, "Buckle", 0));
    const State before = state;
    const Report report = run(state, {"repair problem=poke-through"});
    EXPECT_THAT(report.warnings,
                Contains(HasSubstr("through \"Skirt\", which is loose there, so weights cannot help")));
    EXPECT_EQ(changedOn(before, state, "Skirt"), 0U);
}

TEST_F(ClothesCases, TheRepairHalvesWhatComesThroughATightSuitAndLeavesBareSkin) {
    if (QSysInfo::kernelType() != "linux") GTEST_SKIP() << "The judge needs Debian's Python";
    const TemporaryFolder folder;
    OpenedModel model = open(fileOf("tight_suit.glb"));
    const State before = model.state;
    run(model.state, {"repair problem=poke-through"});
    save(model, folder / "mended.glb");
    const auto scoreOf = [&](const Path& judged) {
        return Json::parse(
            runProgram(realRigs() / "../tools/deform-score", {utf8Of(fileOf("tight_suit.glb")), utf8Of(judged),
                                                              "--bends", "--body", "Body", "--cloth", "Cloth"})
                .out);
    };
    const Json was = scoreOf(fileOf("tight_suit.glb"));
    const Json now = scoreOf(folder / "mended.glb");
    EXPECT_LT(now["poke_area_pct"], 0.5 * was["poke_area_pct"].get<double>());
    EXPECT_LT(now["cloth_stretch_pct"], 1.1 * was["cloth_stretch_pct"].get<double>());
    for (const VertexId vertex : model.state.weights.differingFrom(before.weights)) {
        const glm::vec3 out = before.rig->bindNormals()[vertex];
        ASSERT_TRUE(before.surface().meshOf(vertex) == meshNamed(before, "Cloth") ||
                    before.assembly->treeOf(0)
                        .firstHit({before.rig->bindPositions[vertex] + 1e-4f * out, out}, kInfinity)
                        .found() ||
                    !before.topology->isPoint(vertex));
    }
}

}  // namespace
}  // namespace sinew::testing
