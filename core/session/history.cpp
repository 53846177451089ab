#include "core/session/history.h"

namespace sinew {
namespace {

/// Gives `state` each part of `to` that differs from `from`.
void carryOver(State& state, const State& from, const State& to) {
    const auto part = [](auto& current, const auto& old, const auto& wanted) {
        if (!(old == wanted)) current = wanted;
    };
    const Pose pose = state.pose;
    state = to;
    state.pose = pose;
    part(state.pose.base, from.pose.base, to.pose.base);
    part(state.pose.offsets, from.pose.offsets, to.pose.offsets);
    part(state.pose.morphs, from.pose.morphs, to.pose.morphs);
    part(state.pose.skinning, from.pose.skinning, to.pose.skinning);
    if (state.pose.base.clip >= state.clips->size()) state.pose.base = to.pose.base;
}

size_t bytesKept(const State& before, const State& after) {
    size_t bytes = before.weights.pages.bytesBeyond(after.weights.pages) +
                   before.selection.pages.bytesBeyond(after.selection.pages);
    bytes += before.stack.bytesBeyond(after.stack);
    for (const Mask& mask : before.masks) {
        const auto later = std::ranges::find(after.masks, mask.name, &Mask::name);
        bytes += mask.values.pages.bytesBeyond(later == after.masks.end() ? VertexValues(before.weights.size()).pages
                                                                          : later->values.pages);
    }
    if (before.topology != after.topology) {
        const Topology& topology = *before.topology;
        bytes += sizeof(VertexId) *
                 (4 * topology.pointOf.size() + topology.neighbours.items.size() + topology.trianglesAt.items.size());
    }
    // The second state has page tables of its own.
    return bytes + 2 * after.weights.pages.size() * sizeof(std::shared_ptr<WeightPage>);
}

}  // namespace

void History::record(std::string label, const State& before, const State& after) {
    entries_.erase(entries_.begin() + ptrdiff_t(position_), entries_.end());
    entries_.push_back({std::move(label), before, after, bytesKept(before, after)});
    while (entries_.size() > 1 && bytes() > budgetBytes_) entries_.pop_front();
    position_ = entries_.size();
}

bool History::undo(State& state) {
    if (position_ == 0) return false;
    const Entry& entry = entries_[--position_];
    carryOver(state, entry.after, entry.before);
    return true;
}

bool History::redo(State& state) {
    if (position_ == entries_.size()) return false;
    const Entry& entry = entries_[position_++];
    carryOver(state, entry.before, entry.after);
    return true;
}

size_t History::bytes() const {
    size_t total = 0;
    for (const Entry& entry : entries_) total += entry.bytes;
    return total;
}

bool sameSavedParts(const State& a, const State& b) {
    return a.skeleton == b.skeleton && a.rules == b.rules && a.masks == b.masks && a.topology == b.topology &&
           a.assembly == b.assembly && a.lockedMeshes == b.lockedMeshes && a.unwelded == b.unwelded &&
           a.welded == b.welded && a.unmended == b.unmended && a.namedSelections == b.namedSelections &&
           a.namedPoses == b.namedPoses && a.dismissed == b.dismissed && a.stack.active == b.stack.active &&
           a.stack.layers == b.stack.layers && (!a.stack.isFlat() || a.weights.sameValuesAs(b.weights));
}

bool sameState(const State& a, const State& b) {
    return a.pose == b.pose && a.stack.solo == b.stack.solo && a.clips == b.clips && a.clipboard == b.clipboard &&
           a.selection.sameAs(b.selection) && sameSavedParts(a, b);
}

}  // namespace sinew
