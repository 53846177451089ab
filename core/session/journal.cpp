#include "core/session/journal.h"

#include "core/base/text.h"

namespace sinew {
namespace {

std::string rangesText(std::vector<uint32_t> numbers) {
    std::ranges::sort(numbers);
    std::vector<std::string> ranges;
    for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] <= numbers[last] + 1) ++last;
        ranges.push_back(std::to_string(numbers[first]) + (last > first ? "-" + std::to_string(numbers[last]) : ""));
    }
    return joined(ranges, ",");
}

}  // namespace

std::vector<Step> selectionSteps(const Surface& surface, const Skeleton& skeleton, std::span<const VertexId> vertices) {
    std::map<uint32_t, std::vector<uint32_t>> numbers;
    for (const VertexId vertex : vertices) numbers[surface.meshOf(vertex)].push_back(surface.fileIndex[vertex]);
    std::vector<Step> steps;
    for (auto& [mesh, ofMesh] : numbers) {
        steps.push_back(Step{"select", {}}
                            .with("mesh", skeleton.instances[mesh].name)
                            .with("vertices", rangesText(std::move(ofMesh)))
                            .with("numbering", std::to_string(surface.numberingChecksum(mesh))));
        if (steps.size() > 1) steps.back().with("mode", "add");
    }
    if (steps.empty()) steps.push_back(parseStep("select none"));
    return steps;
}

std::vector<Step> stepsOn(const State& state, std::span<const VertexId> vertices, Step step) {
    std::vector<Step> steps = selectionSteps(state.surface(), *state.skeleton, vertices);
    steps.push_back(std::move(step));
    steps.append_range(selectionSteps(state.surface(), *state.skeleton, state.selection.selected()));
    if (state.selection.softWidth > 0) {
        steps.insert(steps.begin(), parseStep("soft-edge width=0"));
        steps.push_back(Step{"soft-edge", {}}.with("width", state.selection.softWidth / kMillimetre));
    }
    return steps;
}

Step showStep(const State& state, const std::vector<bool>& shown) {
    Step step{"show", {}};
    if (!std::ranges::contains(shown, false)) return step.with("", "all");
    const bool any = std::ranges::contains(shown, true);
    for (MeshId mesh = 0; mesh < shown.size(); ++mesh) {
        if (shown[mesh] || !any) step.with("mesh", state.skeleton->instances[mesh].name);
    }
    return any ? step : step.with("mode", "not");
}

std::vector<Step> poseSteps(const State& state, const Pose& pose) {
    constexpr std::array kMethods{"file", "linear", "dual-quaternion"};
    const Step blank{"pose", {}};
    std::vector<Step> steps{Step(blank)
                                .with("", pose.base.kind == PoseBase::Kind::Bind ? "bind" : "file")
                                .with("skinning", kMethods[size_t(pose.skinning)])};
    if (pose.base.kind == PoseBase::Kind::Clip) {
        steps.push_back(
            Step(blank).with("clip", (*state.clips)[pose.base.clip].name).with("time", numberText(pose.base.seconds)));
    }
    for (const Bone& bone : state.skeleton->bones) {
        if (!pose.offsets.contains(bone.node)) continue;
        const auto [move, rotation, scale] = pose.offsetOf(bone.node);
        steps.push_back(Step(blank)
                            .with("bone", bone.name)
                            .with("rotate", degreesOf(rotation))
                            .with("move", move)
                            .with("scale", scale));
    }
    for (const auto& [morph, weight] : pose.morphs) {
        steps.push_back(Step(blank).with("morph", state.surface().morphs[morph].name).with("amount", weight));
    }
    return steps;
}

Journal::Steps Journal::just(Step step) {
    return [step = std::move(step)] { return std::vector{step}; };
}

Journal::Steps Journal::selecting(const State& state) {
    return [rig = state.rig, skeleton = state.skeleton, selection = state.selection] {
        return selectionSteps(rig->surface, *skeleton, selection.selected());
    };
}

void Journal::record(const State& before, Steps steps, const State& after) {
    entries_.resize(position_++);
    entries_.push_back({{before.pose, before.shownMeshes()}, std::move(steps), {after.pose, after.shownMeshes()}});
}

std::string Journal::text(const State& state) const {
    std::string text;
    const auto write = [&](const std::vector<Step>& steps) {
        for (const Step& step : steps) text += step.text() + "\n";
    };
    View replayed{.shown = std::vector(state.surface().meshes.size(), true)};
    for (const Entry& entry : std::span(entries_).first(position_)) {
        if (!entry.steps) continue;
        if (entry.before.shown != replayed.shown) write({showStep(state, entry.before.shown)});
        if (entry.before.pose != replayed.pose) write(poseSteps(state, entry.before.pose));
        write(entry.steps());
        replayed = entry.after;
    }
    if (state.pose != replayed.pose) write(poseSteps(state, state.pose));
    return text;
}

}  // namespace sinew
