#pragma once

#include <QThreadPool>
#include <future>

#include "ui/session/editor.h"

namespace sinew {

/// Makes the edits of one gesture, in order, on a state of its own, and shows each in the editor's draft. While they
/// are quick, add() makes them itself. Slower ones go on behind the gesture, which comes to the same in the end.
class GestureWork {
public:
    /// Begins the editor's gesture.
    explicit GestureWork(Editor& editor);
    GestureWork(const GestureWork&) = delete;
    GestureWork& operator=(const GestureWork&) = delete;
    /// Drops the edits that are left. What they refer to must outlive this.
    ~GestureWork();

    /// For the edits, and for anything else only before the first or after finish().
    State& state() { return state_; }
    /// `edit` may throw Error, which ends the work.
    void add(std::function<void()> edit);
    /// For edits that each start afresh: those that are still waiting are skipped.
    void replace(std::function<void()> edit);
    /// Waits for the rest, with progress. If an edit has failed or the wait is cancelled, it ends the editor's gesture,
    /// says why, and returns false.
    bool finish(const QString& title);
    /// An edit has failed.
    bool hasFailed() const { return progress_.cancelled(); }

private:
    void make(const std::function<void()>& edit);

    Editor& editor_;
    State state_;
    Progress progress_;
    Result<> outcome_;
    std::atomic<bool> isQuick_ = false;
    size_t added_ = 0;
    std::atomic<size_t> firstWanted_ = 0;
    std::atomic<size_t> done_ = 0;
    size_t shown_ = 0;
    QObject inbox_;
    QThreadPool behind_;
};

}  // namespace sinew
