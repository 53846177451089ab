#pragma once

#include "core/import/joined_models.h"
#include "core/ops/operation.h"
#include "core/session/document.h"
#include "core/storage/carry_over.h"
#include "core/storage/model_file.h"

namespace sinew {

/// One open model, or a scene of several: it runs steps, records them and saves. The window and the command line both
/// work through it.
class Session {
public:
    explicit Session(OpenedModel model, size_t historyBytes = History::kDefaultBudgetBytes);
    /// Several models are posed by one skeleton. Throws Error.
    explicit Session(std::vector<OpenedModel> models, size_t historyBytes = History::kDefaultBudgetBytes);
    /// The scene with one more file, and with all the edits so far as one undo step. Throws Error.
    std::unique_ptr<Session> with(OpenedModel added, const std::string& label) const;

    /// Runs the long part of a call, and returns when it is done. That part touches nothing that the caller's
    /// thread may read, so the window can have it run elsewhere and go on drawing.
    using JobRunner = std::function<void(const std::function<void(Progress&)>&)>;
    static void runHere(const std::function<void(Progress&)>& job);

    Document& document() { return document_; }
    const Document& document() const { return document_; }
    const State& state() const { return document_.state(); }
    size_t fileCount() const { return files_.size(); }
    const Origin& origin(size_t file = 0) const { return files_[file].model.origin; }
    const DiskVersion& disk(size_t file = 0) const { return files_[file].model.disk; }
    /// As its own file has it.
    State stateOf(size_t file) const;
    bool isModified(size_t file) const;
    /// Also if another program has written over edits that were saved.
    bool needsSaving(size_t file) const;
    /// What opening had to say.
    const std::vector<std::string>& notes() const { return notes_; }

    /// Makes the steps one undo step, or changes nothing if one fails. The caller writes Report::files.
    /// The job owns all that it touches, as does amend()'s, so the runner may throw and leave it running.
    Result<Report> run(const std::string& label, const std::vector<Step>& steps, const JobRunner& runner = runHere);
    /// The same for an edit that no step can say, such as a script's own weights.
    Result<Report> apply(const std::string& label, const std::function<Report(State&)>& edit);
    /// Does the last run over with another step, while nothing else has been done since.
    Result<Report> amend(const Step& step, const JobRunner& runner = runHere);
    bool canAmend() const { return last_ && last_->revision == document_.revision(); }

    /// Patches the weights into a file of the model's own format, which then is the one that is open.
    Result<Saved> save(const Path& target, IfSuperseded ifSuperseded = IfSuperseded::Refuse,
                       const JobRunner& runner = runHere, size_t file = 0);
    /// True if edits were saved, and another program has replaced or removed the files since.
    bool hasLostSavedEdits() const;

    /// Makes all that was done since opening into Work. That takes a while, so any thread may do it later.
    std::function<Work()> unsavedWork(std::vector<std::string> modelPaths) const;
    /// Puts work on top, as one undo step. Unless it fits exactly, it is first set aside as it was, in `folder`.
    Result<Carried> restore(const std::string& label, Work work, const Path& folder);

private:
    struct LastRun {
        std::string label;
        State before;
        bool recorded;
        size_t revision;
    };

    struct File {
        OpenedModel model;
        /// These two are only for a scene.
        PlaceInScene place;
        State saved;
        bool wasWritten = false;
    };

    static State openedStateOf(std::vector<File>& files, std::vector<std::string>& notes);
    /// For a caller that has stateOf() already, which is a copy of all the file's work.
    bool isModified(size_t file, const State& own) const;
    /// Another program has changed or removed it, and a save is to put it back.
    bool wasReplaced(size_t file) const;
    void commit(std::string label, State before, State after, const std::vector<Step>& steps);
    void commitAsWork(const std::string& label, State edited);

    std::vector<std::string> notes_;
    std::vector<File> files_;
    Document document_;
    std::optional<LastRun> last_;
};

}  // namespace sinew
