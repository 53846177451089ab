#include "core/storage/work.h"

#include <ranges>

#include "core/deform/bind_places.h"

namespace sinew {
namespace {

/// The same pose without a clip that the file will not have when it is next opened.
Pose withoutAddedClip(const State& state, Pose pose) {
    if (pose.base.kind != PoseBase::Kind::Clip || !(*state.clips)[pose.base.clip].added) return pose;
    std::vector<Transform> locals = savedLocals(*state.skeleton);
    std::vector<float> morphs(state.surface().morphs.size());
    (*state.clips)[pose.base.clip].motion(pose.base.seconds, locals, morphs);
    for (NodeId node = 0; node < locals.size(); ++node) {
        const Transform& saved = state.skeleton->nodes[node].saved;
        if (locals[node] == saved) continue;
        pose.setOffset(node, Transform::of(inverseOrIdentity(saved.matrix()) * locals[node].matrix() *
                                           pose.offsetOf(node).matrix()));
    }
    pose.base = {};
    return pose;
}

Work::Pose capturePose(const State& state, const Pose& given) {
    const Pose pose = withoutAddedClip(state, given);
    Work::Pose kept{.base = pose.base.kind, .seconds = pose.base.seconds};
    if (pose.base.kind == PoseBase::Kind::Clip) kept.clip = (*state.clips)[pose.base.clip].name;
    for (const Bone& bone : state.skeleton->bones) {
        if (pose.offsets.contains(bone.node)) kept.bones[bone.name] = pose.offsetOf(bone.node);
    }
    for (const auto& [morph, weight] : pose.morphs) kept.morphs[state.surface().morphs[morph].name] = weight;
    return kept;
}

/// From the rig's numbering to the file's.
struct Renumbering {
    const Surface& surface;

    VertexId operator()(VertexId vertex) const {
        return surface.meshes[surface.meshOf(vertex)].vertices.begin + surface.fileIndex[vertex];
    }

    std::vector<VertexId> operator()(std::span<const VertexId> vertices) const {
        std::vector<VertexId> numbers;
        for (const VertexId vertex : vertices) numbers.push_back((*this)(vertex));
        std::ranges::sort(numbers);
        return numbers;
    }

    Weights operator()(const Weights& weights, std::span<const VertexId> vertices) const {
        Weights rows(surface.vertexCount());
        for (const VertexId vertex : vertices) rows.set((*this)(vertex), weights[vertex]);
        return rows;
    }

    VertexValues operator()(const VertexValues& values) const {
        VertexValues moved(surface.vertexCount());
        values.forEachNonZero([&](VertexId vertex, float value) { moved.set((*this)(vertex), value); });
        return moved;
    }
};

std::vector<Work::GraftedNode> captureGraft(const Skeleton& skeleton) {
    std::vector<Work::GraftedNode> graft;
    std::vector<NodeId> placeOf(skeleton.nodes.size(), kNone);
    const auto boneAt = [&](NodeId node) { return std::ranges::find(skeleton.bones, node, &Bone::node); };
    for (NodeId id = 0; id < skeleton.nodes.size(); ++id) {
        if (!skeleton.nodes[id].added) continue;
        const auto bone = boneAt(id);
        if (bone != skeleton.bones.end() && bone->isStill) continue;
        placeOf[id] = NodeId(graft.size());
        Work::GraftedNode& kept = graft.emplace_back(skeleton.nodes[id]);
        if (bone != skeleton.bones.end()) std::tie(kept.bone, kept.tail) = std::tie(bone->name, bone->tail);
        if (kept.node.parent == kNone) continue;
        if (placeOf[kept.node.parent] == kNone) kept.under = boneAt(kept.node.parent)->name;
        kept.node.parent = placeOf[kept.node.parent];
    }
    return graft;
}

void addShapes(Work& work, const State& state) {
    const Rig& rig = *state.rig;
    const std::vector<uint8_t> worked = work.workedVertices();
    const Surface& surface = rig.surface;
    for (MeshId mesh = 0; mesh < work.meshes.size(); ++mesh) {
        Work::Mesh& kept = work.meshes[mesh];
        if (!std::ranges::contains(std::span(worked).subspan(kept.vertices.begin, kept.vertices.size()), 1)) continue;
        kept.positions = surface.inFileOrder(mesh, kept.fit.empty() ? rig.bindPositions : surface.positions);
        // The file that it will be put on has the mesh as it was modelled, with no skin to move it.
        for (glm::vec3& position : kept.fit.empty() ? std::span<glm::vec3>() : kept.positions)
            position = transformPoint(state.skeleton->meshBind(mesh), position);
        const Range triangles = surface.trianglesOf(mesh);
        for (const auto& [a, b, c] : std::span(surface.triangles).subspan(triangles.begin, triangles.size()))
            kept.triangles.push_back({surface.fileIndex[a], surface.fileIndex[b], surface.fileIndex[c]});
    }
}

Work captureAllButShapes(const State& state, std::span<const VertexId> stored) {
    const Rules& rules = state.rules;
    const Renumbering renumbered{state.surface()};
    const auto nameOf = [&](auto id) { return id == kNone ? "" : state.nameOf(id); };
    Work work{.autoNormalize = rules.autoNormalize,
              .influenceLimit = rules.influenceLimit,
              .sink = nameOf(rules.sink),
              .activeMask = nameOf(rules.mask),
              .stored = renumbered(state.weights, stored),
              .edited = Weights(state.weights.size()),
              .standIns = renumbered(state.standIns, state.standIns.weighted()),
              .unwelded = renumbered(*state.unwelded),
              .welded = renumbered(*state.welded)};
    for (const auto& [bone, switches] : std::views::zip(state.skeleton->bones, rules.bones))
        work.bones.push_back({bone.name, switches.locked, switches.deforms, nameOf(switches.opposite)});
    const bool corrected = state.assembly->places() != state.rig->places;
    for (MeshId mesh = 0; mesh < state.surface().meshes.size(); ++mesh) {
        work.meshes.push_back({.name = state.skeleton->instances[mesh].name,
                               .vertices = state.surface().meshes[mesh].vertices,
                               .numbering = state.surface().numberingChecksum(mesh),
                               .locked = state.lockedMeshes.contains(mesh),
                               .place = corrected ? std::optional(state.assembly->places()[mesh]) : std::nullopt});
    }
    for (const auto& [name, locked, values] : state.masks) work.masks.push_back({name, locked, renumbered(values)});
    for (Layer layer : state.stack.layers) {
        layer.weights = renumbered(layer.weights, layer.weights.weighted());
        layer.coverage = renumbered(layer.coverage);
        work.layers.push_back(std::move(layer));
    }
    work.activeLayer = state.stack.active;
    for (const auto& [name, vertices] : state.namedSelections) work.selections[name] = renumbered(*vertices);
    for (const auto& [kind, vertices] : state.dismissed) work.dismissed[kind] = renumbered(*vertices);
    for (const auto& [name, pose] : state.namedPoses) work.poses[name] = capturePose(state, pose);
    return work;
}

}  // namespace

std::vector<uint8_t> Work::workedVertices() const {
    std::vector<uint8_t> worked(vertexCount());
    const auto mark = [&](std::span<const VertexId> vertices) {
        for (const VertexId vertex : vertices) worked[vertex] = 1;
    };
    mark(stored.weighted());
    mark(edited.weighted());
    mark(unwelded);
    mark(welded);
    for (const Layer& layer : layers) mark(layer.weights.weighted());
    for (const auto& [name, vertices] : selections) mark(vertices);
    for (const auto& [kind, vertices] : dismissed) mark(vertices);
    for (const Mask& mask : masks) mask.values.forEachNonZero([&](VertexId vertex, float) { worked[vertex] = 1; });
    return worked;
}

Work captureWork(const State& state, std::span<const VertexId> stored) {
    Work work = captureAllButShapes(state, stored);
    addShapes(work, state);
    return work;
}

Work captureUnsavedWork(const State& state, const State& opened, const State& saved, const Weights& inFile) {
    std::vector<VertexId> edited;
    std::vector<VertexId> stored;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const RowView row = state.weights[vertex];
        if (!std::ranges::equal(row, opened.weights[vertex]) || !std::ranges::equal(row, saved.weights[vertex])) {
            edited.push_back(vertex);
        } else if (!std::ranges::equal(row, inFile[vertex]) || state.rules.deformingCount(row) != row.size()) {
            stored.push_back(vertex);
        }
    }
    const Renumbering renumbered{state.surface()};
    Work work = captureAllButShapes(state, stored);
    work.edited = renumbered(state.weights, edited);
    if (!state.stack.isFlat()) work.stored = renumbered(saved.weights, edited);
    std::vector<VertexId> mended = state.rig->malformed;
    std::erase_if(mended, [&](VertexId vertex) { return state.unmended->contains(vertex); });
    work.mended = renumbered(mended);
    for (const auto& [bone, kept] : std::views::zip(state.skeleton->bones, work.bones)) {
        if (bone.isStill) kept.addedUnder = state.nameOf(bone.parent);
    }
    work.graft = captureGraft(*state.skeleton);
    for (MeshId mesh = 0; mesh < work.meshes.size(); ++mesh) {
        if (state.skeleton->hasAddedSkin(mesh)) work.meshes[mesh].fit = fitOf(*state.rig, *state.skeleton, mesh);
    }
    work.pose = capturePose(state, state.pose);
    addShapes(work, state);
    return work;
}

}  // namespace sinew
