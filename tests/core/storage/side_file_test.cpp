#include "tests/core/fixtures.h"
#include "tests/core/testing.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

TEST(SideFile, KeepsWhatTheModelCannotHoldAndGoesWhenThereIsNothingToKeep) {
    const TemporaryFolder folder;
    Model model = modelOf(asciiStrip());
    const State plain = model.state;
    run(model.state, keepsakes());
    save(model, folder / "hero.fbx");
    expectKeepsakes(open(folder / "hero.fbx").state);

    const std::string saved = readFile(folder / "hero.fbx");
    save(open(folder / "hero.fbx"), folder / "hero.fbx");
    EXPECT_EQ(readFile(folder / "hero.fbx"), saved);
    model.state = plain;
    save(model, folder / "hero.fbx");
    EXPECT_THAT(folder.files(), ElementsAre("hero.fbx", "hero.fbx.sinew.bak"));
}

TEST(SideFile, TheSampleOfVersionOneOpensWhole) {
    const OpenedModel model = open(projectPath("tests/data/side-file-v1.fbx"));
    EXPECT_THAT(model.notes, IsEmpty());
    expectKeepsakes(model.state);
}

TEST(SideFile, VersionOneCarriesOverByOrderOnly) {
    const TemporaryFolder folder;
    writeFile(folder / "hero.fbx.sinew", readFile(projectPath("tests/data/side-file-v1.fbx.sinew")));
    const std::string model = readFile(projectPath("tests/data/side-file-v1.fbx"));
    writeFile(folder / "hero.fbx", replaced(model, "Model::Strip", "Model::Ribbon"));
    expectKeepsakes(open(folder / "hero.fbx").state);
    writeFile(folder / "hero.fbx", replaced(model, "a: 0,2,3,-2", "a: 0,2,8,-2"));
    EXPECT_THAT(open(folder / "hero.fbx").notes, Contains(HasSubstr("too old to have its shape")));
}

TEST(Recovery, TheSampleOfVersionOneOpensWhole) {
    State state = open(projectPath("tests/data/side-file-v1.fbx")).state;
    const Report report =
        run(state, {Step{"restore-work", {}}.with("from", utf8Of(projectPath("tests/data/recovery-v1.sinew"))).text()});
    EXPECT_THAT(report.warnings, IsEmpty());
    const auto vertex = [&](uint32_t number) { return state.surface().vertexOf(0, number); };
    EXPECT_EQ(shareOf(state, vertex(3), "Lower"), 0.75f);
    EXPECT_EQ(state.masks.at(0).values[vertex(3)], 1);
    EXPECT_EQ(state.masks.at(0).values[vertex(5)], 0.5f);
    EXPECT_EQ(weightIn(state.weights[vertex(1)], boneNamed(state, "Tip")), 0.5f);
    EXPECT_EQ(state.rules.sink, boneNamed(state, "Sink"));
    EXPECT_EQ(state.pose.offsets.size(), 1U);
    EXPECT_TRUE(state.namedSelections.contains("End") && state.namedPoses.contains("Half"));
}

TEST(SideFile, AfterAChangeElsewhereKeepsWhatFitsAndSaysWhatDoesNot) {
    const TemporaryFolder folder;
    Model model = modelOf(asciiStrip());
    run(model.state, keepsakes());
    save(model, folder / "hero.fbx");
    writeFile(folder / "hero.fbx",
              replaced(replaced(asciiStrip(), "Model::Tip", "Model::Toe"), "a: 0,1,2,3,8", "a: 0,1,2,3,7"));
    const OpenedModel changed = open(folder / "hero.fbx");
    EXPECT_THAT(changed.notes, ElementsAre(HasSubstr("6 by vertex order"), HasSubstr("were changed elsewhere"),
                                           HasSubstr("\"Tip\" is no longer in the model")));
    EXPECT_TRUE(changed.state.rules.bones[1].locked);
    const RowView rewritten = changed.state.weights[changed.state.surface().vertexOf(0, 7)];
    EXPECT_EQ(weightIn(rewritten, 1), 1);
    EXPECT_EQ(changed.state.masks[0].values[changed.state.surface().vertexOf(0, 7)], 0.5f);

    writeFile(folder / "hero.fbx", replaced(asciiStrip(), "a: 0,2,3,-2", "a: 0,2,8,-2"));
    EXPECT_THAT(open(folder / "hero.fbx").notes, Contains(HasSubstr("by Transfer from the old shape")));
}

TEST(SideFile, OneThatCannotBeReadStopsTheOpeningSoThatNoSaveReplacesIt) {
    const TemporaryFolder folder;
    writeFile(folder / "hero.fbx", asciiStrip());
    writeFile(folder / "hero.fbx.sinew", R"({"format": "sinew-work", "version": 3})");
    EXPECT_THAT(refusalOf([&] { open(folder / "hero.fbx"); }),
                HasSubstr("hero.fbx.sinew cannot be read: it was written by a later version"));
}

}  // namespace
}  // namespace sinew::testing
