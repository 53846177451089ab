#pragma once

#include "core/ops/step.h"
#include "core/state/state.h"

namespace sinew {

/// Every edit since the file was opened, as steps. Unlike the history, it never forgets the oldest.
class Journal {
public:
    /// Asked only when the steps are written out, so that recording costs nothing.
    using Steps = std::function<std::vector<Step>()>;

    static Steps just(Step step);
    /// The steps that make the selection of `state`.
    static Steps selecting(const State& state);

    void record(const State& before, Steps steps, const State& after);
    void undo() { --position_; }
    void redo() { ++position_; }
    std::string text(const State& state) const;

private:
    /// What can change between edits, with no step of its own.
    struct View {
        Pose pose;
        std::vector<bool> shown;
    };
    struct Entry {
        View before;
        Steps steps;
        View after;
    };

    std::vector<Entry> entries_;
    size_t position_ = 0;
};

/// The step that shows just these meshes.
Step showStep(const State& state, const std::vector<bool>& shown);
/// The steps that reach `pose` from any other.
std::vector<Step> poseSteps(const State& state, const Pose& pose);
/// The steps that run `step` on just these vertices, and then put the selection of `state` back.
std::vector<Step> stepsOn(const State& state, std::span<const VertexId> vertices, Step step);
/// The steps that select just these vertices.
std::vector<Step> selectionSteps(const Surface& surface, const Skeleton& skeleton, std::span<const VertexId> vertices);

}  // namespace sinew
