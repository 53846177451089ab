#include <QProcess>
#include <QThread>

#include "core/storage/side_file.h"
#include "tests/core/fixtures.h"
#include "tests/core/testing.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

// Windows has neither these permissions nor a limit on the size of a file.
#ifndef _WIN32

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

#endif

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

}  // namespace
}  // namespace sinew::testing
