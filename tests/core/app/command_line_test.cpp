#include "core/base/json.h"
#include "core/session/table.h"
#include "tests/core/testing.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

class CommandLine : public ::testing::Test {
protected:
    CommandLine() { writeFile(folder / "in.fbx", asciiStrip()); }

    Finished edit(const std::string& output, std::vector<std::string> steps) const {
        steps.insert(steps.begin(), {"edit", input, "-o", utf8Of(folder / output)});
        return runSinew(steps);
    }

    TemporaryFolder folder;
    std::string input = utf8Of(folder / "in.fbx");
};

TEST_F(CommandLine, InfoListsMeshesBonesClipsAndInfluences) {
    const Json info = Json::parse(runSinew({"info", input, "--json"}).out);
    EXPECT_EQ(info["meshes"][0],
              Json::parse(R"({"name":"Strip","character":"Strip","lod":null,"group":null,"outfit":null,"locked":false,
"vertices":9,"polygons":3,"skinned":true,"max_influences":2})"));
    EXPECT_EQ(info["bones"][2]["parent"], "Lower");
    EXPECT_EQ(info["clips"][0], Json::parse(R"({"name":"Bend","start":0,"end":1,"fps":24})"));
    EXPECT_THAT(runSinew({"info", input}).out, HasSubstr("Lower: 6 vertices"));
}

TEST_F(CommandLine, WithNoStepsOrOnlyPosesTheOutputIsTheInput) {
    ASSERT_EQ(edit("out.fbx", {"pose clip=0 time=1", "pose bone=Tip rotate=0,0,30", "select all"}).status, 0);
    EXPECT_EQ(readFile(folder / "out.fbx"), asciiStrip());
    EXPECT_THAT(folder.files(), ElementsAre("in.fbx", "out.fbx"));
}

TEST_F(CommandLine, JsonSaysWhatEachStepChangedAndHeldBack) {
    const Json report = Json::parse(
        edit("out.fbx", {"--json", "lock bone=Upper", "select vertices=0-1", "set bone=Lower weight=1"}).out);
    EXPECT_EQ(report["steps"][2]["step"], "set bone=Lower weight=1");
    EXPECT_EQ(report["steps"][2]["changed"], 0);
    EXPECT_EQ(report["steps"][2]["held_back"], Json({{"rest-is-locked", 2}}));

    const Finished failed =
        edit("out.fbx", {"--json", "select vertices=0-1", "set bone=Tip weight=1", "lock bone=Leg"});
    EXPECT_EQ(failed.status, 2);
    EXPECT_EQ(Json::parse(failed.out)["steps"][1]["changed_by_mesh"], Json({{"Strip", 2}}));
    EXPECT_THAT(textOf(Json::parse(failed.out), "failure"), HasSubstr("there is no bone \"Leg\""));
}

TEST_F(CommandLine, ADryRunReportsAsTheRealOneDoesAndWritesNothing) {
    const std::string exported = withFile("export-weights", "file", folder / "weights.json");
    const Json dry = Json::parse(runSinew({"edit", input, "--dry-run", "--json", "smooth", exported}).out);
    EXPECT_EQ(edit("out.glb.x", {"--dry-run", "smooth"}).status, 2);
    EXPECT_THAT(folder.files(), ElementsAre("in.fbx"));
    EXPECT_EQ(readFile(folder / "in.fbx"), asciiStrip());
    const Json real = Json::parse(edit("out.fbx", {"--json", "smooth", exported}).out);
    EXPECT_EQ(dry["steps"], real["steps"]);
    EXPECT_GT(dry["saved"][0]["changed"], 0);
    EXPECT_EQ(dry["saved"][0]["changed"], real["saved"][0]["changed"]);
    EXPECT_THAT(runSinew({"edit", input, "smooth"}).err, HasSubstr("needs -o"));
}

TEST_F(CommandLine, AProfileGatesABuildAndTheFixThatItNamesPassesIt) {
    ASSERT_EQ(edit("clean.fbx", {"repair"}).status, 0);
    writeFile(folder / "studio.json", R"({"maxInfluences": 1})");
    const std::string profile = utf8Of(folder / "studio.json");
    EXPECT_EQ(runSinew({"check", utf8Of(folder / "clean.fbx"), "--profile", "unity"}).status, 0);
    const Finished gate = runSinew({"check", utf8Of(folder / "clean.fbx"), "--profile", profile});
    EXPECT_EQ(gate.status, 1);
    EXPECT_THAT(gate.out, HasSubstr("Fix: repair problem=too-many-influences profile=" + profile));
    ASSERT_EQ(edit("out.fbx", {"repair profile=" + profile}).status, 0);
    EXPECT_EQ(runSinew({"check", utf8Of(folder / "out.fbx"), "--profile", profile}).status, 0);
    EXPECT_EQ(runSinew({"check", input, "--profile", "missing.json"}).status, 2);
}

TEST_F(CommandLine, AnObjHasThePosedMeshInTheFilesOwnUnits) {
    ASSERT_EQ(edit("out.obj", {"pose bone=Lower move=0,25,0"}).status, 0);
    const std::string text = readFile(folder / "out.obj");
    const std::vector<std::string_view> words = split(linesOf(text)[8], ' ');
    EXPECT_NEAR(parseNumber(words[1]).value(), 150, 1e-4);
    EXPECT_NEAR(parseNumber(words[2]).value(), 35, 1e-4);
    EXPECT_THAT(text, HasSubstr("\nf 5 7 8 6\n"));
}

TEST_F(CommandLine, AFailedEditNamesTheCauseAndWritesNothing) {
    for (const auto& [step, message] : {std::pair("smoth", R"(did you mean "smooth"?)"),
                                        {"set bone=lower weight=1", R"(did you mean "Lower"?)"},
                                        {"smooth iteration=2", R"(did you mean "iterations"?)"},
                                        {"set bone=Lower weight=0,5", "use a decimal point"},
                                        {"set bone=Lower weight=2", "from 0 to 1"},
                                        {"select vertices=9", "has 9 vertices"},
                                        {"set bone=\"Lower", "not closed"}}) {
        const Finished result = edit("out.fbx", {"export-weights file=" + inQuotes(utf8Of(folder / "w.csv")), step});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, ::testing::AllOf(HasSubstr("step 2"), HasSubstr(message)));
    }
    EXPECT_THAT(edit("out.gltf", {}).err, HasSubstr("must end in .fbx"));
    EXPECT_THAT(edit("missing/out.fbx", {}).err, HasSubstr("Cannot save"));
    EXPECT_EQ(runSinew({"edit", input}).status, 2);
    const std::string notFound = qt_error_string(ENOENT).toStdString();
    EXPECT_THAT(runSinew({"info", "nowhere.glb"}).err, HasSubstr("Cannot open nowhere.glb: " + notFound));
#ifdef Q_OS_LINUX
    EXPECT_THAT(runSinew({input}).err, HasSubstr("no display"));
#endif
    EXPECT_THAT(folder.files(), ElementsAre("in.fbx"));
}

TEST_F(CommandLine, StepFilesReadTheSameHoweverTheyWereSaved) {
    const std::string plain = "# A comment\r\n\r\n  select vertices=6,7  # the end\r\nset bone=\"Tip\" weight=0.25\r\n";
    std::string wide = "\xFF\xFE";
    for (const char letter : plain) wide += std::string{letter, '\0'};
    for (const std::string& text : {plain, "\xEF\xBB\xBF" + plain, wide}) {
        writeFile(folder / "steps.txt", text);
        ASSERT_EQ(edit("out.fbx", {"--steps", utf8Of(folder / "steps.txt")}).status, 0);
        const State saved = open(folder / "out.fbx").state;
        EXPECT_EQ(shareOf(saved, saved.surface().vertexOf(0, 7), "Tip"), 0.25f);
    }
    writeFile(folder / "steps.txt", plain + "lock bone=Tap\n");
    EXPECT_THAT(edit("out.fbx", {"--steps", utf8Of(folder / "steps.txt")}).err,
                HasSubstr(R"(steps.txt, line 5: there is no bone "Tap"; did you mean "Tip"?)"));
}

TEST_F(CommandLine, CheckExitsWithOneOnErrorsOnly) {
    const std::string sample = utf8Of(projectPath("assets/sample.glb"));
    const Finished warned = runSinew({"check", sample});
    EXPECT_EQ(warned.status, 0);
    EXPECT_THAT(warned.out, HasSubstr("warning: Spikes"));
    EXPECT_EQ(runSinew({"check", sample, "--max-influences", "3"}).status, 1);
    EXPECT_EQ(runSinew({"check", sample, "nowhere.fbx"}).status, 2);

    writeFile(folder / "in.fbx", replaced(asciiStrip(), "a: 0.5,0.5,1,1,1,1", "a: 0.5,0.25,1,1,1,1"));
    const Finished failed = runSinew({"check", "--json", sample, input});
    EXPECT_EQ(failed.status, 1);
    const Json problem = Json::parse(failed.out)[1]["problems"][0];
    EXPECT_EQ(problem["kind"], "unnormalized");
    EXPECT_EQ(problem["vertices"], Json::parse(R"({"Strip":[3]})"));
    ASSERT_EQ(edit("out.fbx", problem["fix_steps"].get<std::vector<std::string>>()).status, 0);
    EXPECT_EQ(runSinew({"check", utf8Of(folder / "out.fbx")}).status, 0);
}

TEST_F(CommandLine, RepairPassesOverAStoredMaskAndOtherStepsSayWhatHoldsThemBack) {
    ASSERT_EQ(edit("in.fbx", {"add-mask name=M", "options mask=M"}).status, 0);
    EXPECT_THAT(edit("out.fbx", {"smooth"}).err, HasSubstr("held back by the mask \"M\""));
    ASSERT_EQ(edit("out.fbx", {"repair max-influences=1"}).status, 0);
    EXPECT_EQ(runSinew({"check", utf8Of(folder / "out.fbx"), "--max-influences", "1"}).status, 0);
    EXPECT_EQ(open(folder / "out.fbx").state.rules.mask, 0U);

    ASSERT_EQ(edit("in.fbx", {"options mask=none limit=1"}).status, 0);
    EXPECT_THAT(edit("out.fbx", {"smooth"}).err, HasSubstr("held back by the influence limit of 1"));
}

TEST_F(CommandLine, RepairSavesAndExitsWithOneIfErrorsRemain) {
    EXPECT_EQ(edit("out.fbx", {"lock all", "repair max-influences=1"}).status, 1);
    EXPECT_TRUE(open(folder / "out.fbx").state.rules.bones[0].locked);
}

TEST_F(CommandLine, MalformedWeightsAreErrorsAndRepairWritesThemAfresh) {
    for (const Row& row : {Row{{1, 1}, {2, -0.25f}}, Row{{1, 0.5f}, {1, 0.5f}}, Row{{1, 2}}}) {
        RigBuilder builder = armBones();
        builder.tube("Arm", {0, 0, 0}, {1, 0, 0}, 0.08f, 2, [&](glm::vec3) { return row; });
        writeFile(input = utf8Of(folder / "in.glb"), builder.glb());
        EXPECT_THAT(runSinew({"check", input}).out, HasSubstr("error: Malformed weights, 39 vertices"));
        ASSERT_EQ(edit("out.glb", {"repair"}).status, 0);
        const OpenedModel repaired = open(folder / "out.glb");
        EXPECT_THAT(repaired.notes, IsEmpty());
        EXPECT_EQ(shareOf(repaired.state, 0, "upper"), 1);
    }
}

TEST_F(CommandLine, AFileThatCrashesAssimpIsRefused) {
    writeFile(folder / "loop.dae", R"(<COLLADA version="1.4.1"><library_visual_scenes><visual_scene id="s">
<node id="n"><instance_node url="#n"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
    const Finished result = runSinew({"info", utf8Of(folder / "loop.dae")});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("loop.dae: "));
}

TEST(Operations, TheManualsPageIsUpToDate) {
    EXPECT_EQ(runSinew({"ops", "--markdown"}).out, readFile(projectPath("docs/operations.md"))) << "Run ./dev docs";
    for (const Operation& operation : allOperations())
        EXPECT_THAT(runSinew({"ops"}).out, HasSubstr(operation.help)) << operation.name;
}

}  // namespace
}  // namespace sinew::testing
