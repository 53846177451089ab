#pragma once

#include "core/deform/posed_surface.h"
#include "core/session/history.h"
#include "core/session/journal.h"

namespace sinew {

/// An open rig with its history. A gesture changes draft() as it goes, and then commits or reverts.
class Document {
public:
    explicit Document(State opened, size_t historyBytes = History::kDefaultBudgetBytes);

    /// What is shown: with any gesture that is under way.
    const State& state() const { return state_; }
    State& draft() { return state_; }
    /// Without it.
    const State& committed() const { return committed_; }
    const State& opened() const { return opened_; }

    /// Makes the draft one undo step. Returns false, and records nothing, if nothing changed.
    /// `steps` would do the same again; a change of pose needs none.
    bool commit(const std::string& label, Journal::Steps steps = {});
    void revert() { state_ = committed_; }
    /// Moves along the timeline, which is not an undo step.
    void setPoseBase(const PoseBase& base) { state_.pose.base = committed_.pose.base = base; }
    /// Nor is this, unless it takes vertices out of the selection. Undoing an edit shows what it was made on.
    void show(const std::vector<bool>& shown);
    /// Both drop any draft first.
    bool undo();
    bool redo();
    const History& history() const { return history_; }
    /// Goes up with each commit, undo, redo and show().
    size_t revision() const { return revision_; }

    /// A step file that takes the opened file to the committed state.
    std::string stepFile() const { return journal_.text(committed_); }

    const State& saved() const { return saved_; }
    bool isModified() const { return !sameSavedParts(committed_, saved_); }
    void markSaved(const State& saved) { saved_ = saved; }

    const std::shared_ptr<const EvaluatedPose>& evaluatedPose();
    /// Brought up to date by this call alone: a stroke keeps the reference and does not ask again.
    const PosedSurface& surface();
    bool hasSurfaceForPose() { return surface_.isFor(*evaluatedPose()); }

private:
    State opened_;
    State saved_;
    State committed_;
    State state_;
    History history_;
    Journal journal_;
    size_t revision_ = 0;
    std::shared_ptr<const EvaluatedPose> evaluated_;
    PosedSurface surface_;
};

}  // namespace sinew
