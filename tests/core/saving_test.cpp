#include <QProcess>
#include <QThread>

#include "core/storage/side_file.h"
#include "tests/core/testing.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

std::vector<std::string> keepsakes() {
    return {"add-mask name=Edge",
            "select vertices=4-7",
            "set bone=Edge weight=0.5",
            "save-selection name=End",
            "options auto-normalize=off sink=Upper limit=3",
            "set bone=Lower weight=0.25",
            "select vertices=0,1",
            "set bone=Tip weight=0.5",
            "deform bone=Tip enabled=off",
            "lock bone=Lower",
            "options mask=Edge",
            "pose clip=Bend time=0.5",
            "pose bone=Tip move=0,7,0",
            "save-pose name=Half",
            "pair-bones bone=Upper with=Lower"};
}

void expectKeepsakes(State state) {
    const auto stored = [&](uint32_t number, const char* bone) {
        return weightIn(state.weights[state.surface().vertexOf(0, number)], boneNamed(state, bone));
    };
    EXPECT_EQ(stored(5, "Lower"), 0.25f);
    EXPECT_EQ(state.masks[0].values[state.surface().vertexOf(0, 5)], 0.5f);
    EXPECT_EQ(stored(1, "Tip"), 0.5f);
    const Rules expected{{{.opposite = 1}, {.locked = true, .opposite = 0}, {.deforms = false}}, false, 0, 3, 0};
    EXPECT_TRUE(state.rules == expected);
    run(state, {"select saved=End", "pose saved=Half"});
    EXPECT_EQ(state.selection.count(), 4U);
    EXPECT_EQ(state.pose.base.seconds, 0.5);
    EXPECT_EQ(state.pose.offsetOf(state.skeleton->bones[2].node).translation.y, 7);
}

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

TEST(Saving, KeepsOneBackupTheFilesPermissionsAndItsLinks) {
    namespace fs = std::filesystem;
    const TemporaryFolder folder;
    const Path real = folder / "héros de l'été.FBX";
    writeFile(real, asciiStrip());
    fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(real, folder / "link.fbx");
    OpenedModel model = open(folder / "link.fbx");
    run(model.state, {"smooth"});
    save(model, folder / "link.fbx");
    EXPECT_TRUE(fs::is_symlink(folder / "link.fbx"));
    EXPECT_NE(readFile(real), asciiStrip());
    EXPECT_EQ(readFile(Path(real) += ".bak"), asciiStrip());
    EXPECT_EQ(fs::status(real).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(folder.files().size(), 4U);
}

TEST(Saving, AWriteThatIsCutShortLeavesTheOldFileWhole) {
    const TemporaryFolder folder;
    const std::string path = utf8Of(folder / "hero.glb");
    // The small file fits Qt's write buffer, so its failure comes only at the flush.
    for (const std::string& bytes : {arm(4).glb(), arm(400).glb()}) {
        writeFile(folder / "hero.glb", bytes);
        const Finished result = runProgram(
            "/bin/sh", {"-c", R"(ulimit -f 2; exec "$0" edit "$1" -o "$1" smooth)", utf8Of(programPath()), path});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr("Cannot save " + path));
        EXPECT_EQ(readFile(folder / "hero.glb"), bytes);
        EXPECT_THAT(folder.files(), ElementsAre("hero.glb"));
    }
}

TEST(Saving, AKillBetweenTheModelAndItsSideFileLosesNeither) {
    const TemporaryFolder folder;
    Model model = modelOf(asciiStrip());
    run(model.state, keepsakes());
    save(model, folder / "hero.fbx");
    std::filesystem::rename(folder / "hero.fbx.sinew", StagedFile::stagingPath(folder / "hero.fbx.sinew"));
    expectKeepsakes(open(folder / "hero.fbx").state);
    // Killed before either rename, the staged one belongs to a model that never arrived.
    writeFile(folder / "hero.fbx", asciiStrip() + "\n");
    EXPECT_TRUE(open(folder / "hero.fbx").state.rules.autoNormalize);
}

TEST(Saving, TwoHundredKillsAtRandomMomentsLoseNothing) {
    const TemporaryFolder folder;
    const Path path = folder / "hero.glb";
    writeFile(path, arm(600).glb());
    std::mt19937 random(1);
    int killedMidway = 0;
    for (int round = 0; killedMidway < 200; ++round) {
        ASSERT_LT(round, 3000) << "the kills keep missing the saves";
        // The shares are in the model, and the mask in the side file; the two must stay a pair.
        const float before = shareOf(open(path).state, 0, "hand");
        const float wanted = float(1 + round % 97) / 128;
        const QString file = QString::fromStdString(utf8Of(path));
        QStringList steps{QString("set bone=hand weight=%1").arg(wanted, 0, 'f', 7),
                          QString("set bone=M weight=%1").arg(wanted, 0, 'f', 7)};
        if (before == 0) steps.prepend("add-mask name=M");
        std::filesystem::remove(StagedFile::stagingPath(path));
        QProcess process;
        process.start(QString::fromStdString(utf8Of(programPath())), QStringList{"edit", file, "-o", file} + steps);
        while (!std::filesystem::exists(StagedFile::stagingPath(path)) && !process.waitForFinished(0))
            QThread::usleep(100);
        QThread::usleep(random() % 5000);
        process.kill();
        process.waitForFinished(-1);
        killedMidway += process.exitStatus() == QProcess::CrashExit ? 1 : 0;

        const State state = open(path).state;
        const float now = shareOf(state, 0, "hand");
        ASSERT_THAT(now, ::testing::AnyOf(FloatNear(before, 1e-6f), FloatNear(wanted, 1e-6f)));
        if (now > 0) ASSERT_NEAR(state.masks.at(0).values[0], now, 1e-6f);
    }
}

TEST(BadInput, SeededMutationsAreRefusedOrOpenAndSave) {
    const TemporaryFolder folder;
    std::mt19937 random(1);
    int opened = 0;
    for (const auto& [name, original] : {std::pair("a.fbx", asciiStrip()),
                                         {"b.fbx", readFile(projectPath("tests/data/humanoid.fbx"))},
                                         {"c.glb", arm(3).glb()}}) {
        for (int round = 0; round < (original.size() > 100000 ? 100 : 1000); ++round) {
            std::string bytes = original;
            for (uint32_t count = 1 + random() % 3; count > 0; --count)
                bytes[random() % bytes.size()] = random() % 2 == 0 ? char(random()) : "0123456789-"[random() % 11];
            Result<Model> model = readModel(bytes, name);
            if (!model) {
                EXPECT_THAT(model.error(), ::testing::StartsWith(std::string("Cannot open ") + name + ": "));
                continue;
            }
            run(model->state, {"smooth"});
            const Patched patched = model->origin.source->patch(
                Changes(model->state, model->origin.weights, model->origin.sceneMeshes), folder / name);
            ASSERT_LT(largestShareDifference(modelOf(patched.bytes, name).state, model->state), 1e-5f)
                << name << " " << round;
            ++opened;
        }
    }
    EXPECT_GT(opened, 200);
}

}  // namespace
}  // namespace sinew::testing
