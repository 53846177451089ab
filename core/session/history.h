#pragma once

#include <deque>

#include "core/state/state.h"

namespace sinew {

/// Undo and redo. An entry is the state before and after, which share all that the edit did not touch.
class History {
public:
    static constexpr size_t kDefaultBudgetBytes = size_t(512) << 20;

    /// The oldest entries go when the budget is passed; the newest always stays.
    explicit History(size_t budgetBytes = kDefaultBudgetBytes) : budgetBytes_(budgetBytes) {}

    /// Drops whatever had been undone.
    void record(std::string label, const State& before, const State& after);
    /// Each puts back only the parts that its edit changed, so undoing a stroke does not move the timeline.
    bool undo(State& state);
    bool redo(State& state);

    size_t size() const { return entries_.size(); }
    /// How many entries are in effect.
    size_t position() const { return position_; }
    const std::string& label(size_t index) const { return entries_[index].label; }
    const State& before(size_t index) const { return entries_[index].before; }
    const State& after(size_t index) const { return entries_[index].after; }
    size_t bytes() const;

private:
    struct Entry {
        std::string label;
        State before;
        State after;
        size_t bytes;
    };

    std::deque<Entry> entries_;
    size_t position_ = 0;
    size_t budgetBytes_;
};

/// True if nothing differs by value.
bool sameState(const State& a, const State& b);
/// True if they differ in nothing that a save keeps.
bool sameSavedParts(const State& a, const State& b);

}  // namespace sinew
