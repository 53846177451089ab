#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#include <QFile>
#include <future>

#include "core/base/paths.h"
#include "core/session/session.h"
#include "tests/core/testing.h"
#include "tests/support/exports.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

namespace fs = std::filesystem;

class InPlace : public ::testing::Test {
protected:
    InPlace() { writeFile(path, original); }
    Finished edit(std::vector<std::string> steps) const {
        steps.insert(steps.begin(), {"edit", utf8Of(path), "-o", utf8Of(path)});
        return runSinew(steps);
    }

    TemporaryFolder folder;
    Path path = folder / "hero.glb";
    std::string original = arm().glb();
};

TEST_F(InPlace, ASaveThatChangesNothingWritesNothing) {
    ASSERT_EQ(edit({"smooth", "lock bone=hand"}).status, 0);
    const auto stamps = [&] {
        std::map<std::string, fs::file_time_type> found;
        for (const std::string& name : folder.files()) found[name] = fs::last_write_time(folder / name);
        return found;
    };
    const auto before = stamps();
    EXPECT_THAT(edit({}).out, HasSubstr("was not written"));
    EXPECT_THAT(edit({"add-mask", "remove-mask name=Mask", "deform bone=lower enabled=off", "deform bone=lower"}).out,
                HasSubstr("was not written"));
    EXPECT_EQ(stamps(), before);
}

TEST_F(InPlace, TheBackupIsTheLastVersionThatSinewDidNotWrite) {
    for (const std::string& foreign : {original, arm(41).glb(), original}) {
        writeFile(path, foreign);
        for (int run = 0; run < 3; ++run) ASSERT_EQ(edit({"smooth"}).status, 0);
        EXPECT_TRUE(readFile(folder / "hero.glb.bak") == foreign);
    }
}

TEST_F(InPlace, RunsAtOnceAllGetTheirEditsIn) {
    std::vector<std::future<Finished>> runs;
    for (int vertex = 1; vertex <= 8; ++vertex)
        runs.push_back(std::async(std::launch::async, [&, vertex] {
            return edit({"select vertices=" + std::to_string(vertex), "set bone=hand weight=0.5"});
        }));
    for (std::future<Finished>& run : runs) EXPECT_EQ(run.get().status, 0);
    const State saved = open(path).state;
    for (uint32_t vertex = 1; vertex <= 8; ++vertex)
        EXPECT_EQ(shareOf(saved, saved.surface().vertexOf(0, vertex), "hand"), 0.5f);
}

TEST_F(InPlace, ASessionRefusesToHideWhatAnotherWroteEvenAtTheSameSizeAndTime) {
    for (const char* theirs : {"set bone=hand weight=0.5", "lock bone=hand"}) {
        Session session(open(path));
        const fs::file_time_type written = fs::last_write_time(path);
        ASSERT_EQ(edit({theirs}).status, 0);
        fs::last_write_time(path, written);
        orThrow(session.run("Edit", {parseStep("smooth")}));
        EXPECT_THAT(session.save(path).error_or(""), HasSubstr("changed by another program"));
    }
}

TEST_F(InPlace, ASaveOutwaitsAProgramThatIsReadingTheFile) {
    Session session(open(path));
    orThrow(session.run("Edit", {parseStep("smooth")}));
    QFile reader(path);
    ASSERT_TRUE(reader.open(QIODevice::ReadOnly));
    auto saving = std::async(std::launch::async, [&] { return session.save(path); });
    saving.wait_for(std::chrono::milliseconds(700));
    EXPECT_TRUE(reader.readAll().toStdString() == original);
    reader.close();
    EXPECT_EQ(saving.get().error_or(""), "");
    EXPECT_LT(largestShareDifference(open(path).state, session.state()), 1e-6f);
}

TEST_F(InPlace, LongPathsInAnyScriptWork) {
    Path deep = folder / "héros 角色";
    for (int level = 0; level < 6; ++level) deep /= std::string(50, 'a');
    makeFolders(deep);
    path = deep / pathFromUtf8("héros 角色.glb");
    writeFile(path, original);
    const Finished result = edit({"smooth", "add-mask"});
    ASSERT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.out, HasSubstr("héros 角色.glb"));
    EXPECT_EQ(open(path).state.masks.size(), 1U);
    EXPECT_TRUE(readFile(Path(path) += ".bak") == original);
}

#ifdef _WIN32

TEST(Paths, OfANetworkShareStayOnIt) {
    const Path model = pathFromUtf8("//server/share/hero.fbx");
    EXPECT_EQ(systemPathOf(absoluteOf(model)).native(), LR"(\\?\UNC\server\share\hero.fbx)");
    EXPECT_EQ(systemPathOf(StagedFile::stagingPath(model)).native(), LR"(\\?\UNC\server\share\.hero.fbx.saving)");
}

TEST_F(InPlace, AFileThatStaysOpenElsewhereIsLeftWhole) {
    QFile reader(path);
    ASSERT_TRUE(reader.open(QIODevice::ReadOnly));
    EXPECT_THAT(edit({"smooth"}).err, HasSubstr("another program has hero.glb open"));
    EXPECT_TRUE(readFile(path) == original);
}

#else

TEST_F(InPlace, ASaveKeepsTheOwnerAndGivesItsOtherFilesTheModelsAccess) {
    const uid_t owner = geteuid() == 0 ? 4321 : geteuid();
    ASSERT_EQ(chown(path.c_str(), owner, geteuid() == 0 ? 1234 : getegid()), 0);
    fs::permissions(path, fs::perms(0640));
    ASSERT_EQ(edit({"smooth", "add-mask"}).status, 0);
    ASSERT_EQ(folder.files().size(), 4U);
    for (const std::string& name : folder.files()) {
        struct stat status{};
        ASSERT_EQ(stat((folder / name).c_str(), &status), 0);
        EXPECT_EQ(std::pair(status.st_uid, status.st_mode & 0777), std::pair(owner, 0640U)) << name;
    }
}

TEST_F(InPlace, ALinkIsFollowedToTheModelAndItsSideFileEvenBeforeThatExists) {
    fs::create_symlink("real.glb", folder / "link.glb");
    ASSERT_EQ(runSinew({"edit", utf8Of(path), "-o", utf8Of(folder / "link.glb"), "add-mask"}).status, 0);
    EXPECT_TRUE(fs::is_symlink(folder / "link.glb"));
    EXPECT_EQ(open(folder / "real.glb").state.masks.size(), 1U);
}

#endif

TEST(SeparateBin, ThatHasChangedOrMovedIsSavedFromMemory) {
    for (const bool moves : {false, true}) {
        const TemporaryFolder folder;
        const TemporaryFolder elsewhere;
        writeWithBin(arm().glb(), folder / "");
        Session session(open(folder / "model.gltf"));
        orThrow(session.run("Edit", {parseStep("smooth")}));
        moves ? fs::rename(folder / "model.bin", folder / "old.bin") : writeFile(folder / "model.bin", "theirs");
        EXPECT_EQ(session.disk().isSuperseded(), !moves);
        for (const Path& target : {folder / "model.gltf", elsewhere / "copy.gltf"}) {
            orThrow(session.save(target, IfSuperseded::Overwrite));
            EXPECT_LT(largestShareDifference(open(target).state, session.state()), 1e-6f);
        }
        if (!moves) EXPECT_EQ(readFile(folder / "model.bin"), "theirs");
    }
}

TEST(SharedSkin, IsSaidOnOpening) {
    const std::string strip = asciiStrip();
    const size_t from = strip.find("\tGeometry: 10");
    const std::string twin =
        replaced(replaced(strip.substr(from, strip.find("\tModel: 2") - from), "Geometry: 10", "Geometry: 11"),
                 "Model: 1, \"Model::Strip", "Model: 9, \"Model::Twin");
    const std::string shared = replaced(replaced(strip, "\tModel: 2", twin + "\tModel: 2"), "\tC: \"OO\",20,10",
                                        "\tC: \"OO\",20,10\n\tC: \"OO\",20,11\n\tC: \"OO\",11,9\n\tC: \"OO\",9,0");
    EXPECT_THAT(modelOf(shared).notes, Contains(HasSubstr("\"Twin\" shares its skin")));
}

}  // namespace
}  // namespace sinew::testing
