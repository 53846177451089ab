#include <random>

#include "core/session/session.h"
#include "core/storage/recovery_file.h"
#include "core/storage/side_file.h"
#include "core/storage/side_file_codec.h"
#include "tests/core/testing.h"
#include "tests/support/exports.h"

namespace sinew::testing {
namespace {

/// A rigger and a modeller at one character. The rigger's work is a number, painted both as the hand's share on
/// the upper arm and as a mask. Sinew's part is played as the window plays it.
class Day {
public:
    explicit Day(uint32_t seed) : random_(seed) {
        writeWithBin(ArmExport().glb(), folder_ / "");
        start();
    }

    void passTime() {
        switch (random_() % 10) {
            case 0:
            case 1:
            case 2: return edit();
            case 3:
            case 4: return save();
            case 5:
            case 6: return exportAgain();
            case 7: return touchCompanion();
            case 8: return kill();
            default: return close();
        }
    }

    /// On the disk alone, as after a power cut.
    void expectTheLastWork() const {
        if (work_ == 0 || !isPresent(folder_ / "model.bin")) return;
        Session reopened(open(path_));
        for (const std::string& name : recoveryFolder_.files()) {
            if (name.ends_with(".sinew") && !name.starts_with("kept-"))
                orThrow(reopened.restore("Recover", decodeWork(readFile(recoveryFolder_ / name)), scratch_ / ""));
        }
        const State& state = reopened.state();
        const VertexId vertex = vertexNear(state, {0.1f, 0, 0.08f});
        if (!weightsOverwritten_) EXPECT_NEAR(shareOf(state, vertex, "hand"), work_, 1e-4f) << log_;
        if (!maskDeleted_) EXPECT_NEAR(state.masks.empty() ? 0 : state.masks[0].values[vertex], work_, 1e-4f) << log_;
    }

private:
    void note(const std::string& event) { log_ += event + "; "; }

    void keep() const {
        session_->document().isModified() ? recovery_->write(session_->unsavedWork({utf8Of(path_)})())
                                          : recovery_->remove();
    }

    void load(const std::optional<Work>& work) {
        session_ = std::make_unique<Session>(open(path_));
        if (work) orThrow(session_->restore("Edits", *work, recoveryFolder_ / ""));
        keep();
    }

    void start() {
        if (!isPresent(folder_ / "model.bin")) std::filesystem::rename(folder_ / "moved.bin", folder_ / "model.bin");
        recovery_ = std::make_unique<RecoveryFile>(recoveryFolder_ / "");
        std::vector<KeptWork> left = keptWorkIn(recoveryFolder_ / "");
        std::erase_if(left, [](const KeptWork& kept) { return kept.isSetAside; });
        load(left.empty() ? std::nullopt : std::optional(decodeWork(readFile(left.front().file))));
        for (const KeptWork& kept : left) std::filesystem::remove(kept.file);
    }

    void edit() {
        work_ = float(1 + ++edits_ % 60) / 64;
        note("edit " + numberText(work_));
        std::vector<Step> steps;
        if (session_->state().masks.empty()) steps.push_back(parseStep("add-mask name=M"));
        for (const char* bone : {"hand", "M"})
            steps.push_back(
                parseStep("gradient from=0,0,0 to=0.3,0,0 falloff=constant").with("bone", bone).with("weight", work_));
        orThrow(session_->run("Edit", steps));
        keep();
        weightsOverwritten_ = maskDeleted_ = false;
    }

    void save() {
        note("save");
        if (!session_->save(path_)) {
            ASSERT_TRUE(session_->disk().isSuperseded());
            if (!isPresent(folder_ / "model.bin")) return;
            load(session_->unsavedWork({utf8Of(path_)})());
            orThrow(session_->save(path_));
        }
        keep();
    }

    /// Saved weights are in the model, so a program that replaces the model has overwritten them.
    void exportAgain() {
        note("export");
        std::filesystem::remove(folder_ / "moved.bin");
        writeWithBin(changedArms()[random_() % changedArms().size()].glb(), folder_ / "");
        weightsOverwritten_ = weightsOverwritten_ || !session_->document().isModified();
    }

    void touchCompanion() {
        if (random_() % 2 == 0 && isPresent(folder_ / "model.bin")) {
            note("move the bin");
            std::filesystem::rename(folder_ / "model.bin", folder_ / "moved.bin");
            return;
        }
        note("delete the side file");
        std::filesystem::remove(sideFilePath(path_));
        maskDeleted_ = maskDeleted_ || !session_->document().isModified();
    }

    void kill() {
        note("kill");
        recovery_.reset();
        start();
    }

    void close() {
        note("close");
        if (!isPresent(folder_ / "model.bin")) std::filesystem::rename(folder_ / "moved.bin", folder_ / "model.bin");
        if (session_->document().isModified() || session_->hasLostSavedEdits()) save();
        recovery_->remove();
        kill();
    }

    std::mt19937 random_;
    TemporaryFolder folder_;
    TemporaryFolder recoveryFolder_;
    TemporaryFolder scratch_;
    Path path_ = folder_ / "model.gltf";
    std::unique_ptr<Session> session_;
    std::unique_ptr<RecoveryFile> recovery_;
    float work_ = 0;
    int edits_ = 0;
    bool weightsOverwritten_ = false;
    bool maskDeleted_ = false;
    std::string log_;
};

TEST(AnOrdinaryDay, TheLastWorkIsAlwaysInTheModelTheSideFileOrRecovery) {
    for (uint32_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
        Day day(seed);
        for (int event = 0; event < 30 && !HasFailure(); ++event) {
            day.passTime();
            day.expectTheLastWork();
        }
    }
}

}  // namespace
}  // namespace sinew::testing
