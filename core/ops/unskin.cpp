#include "core/ops/catalogue.h"

namespace sinew {
namespace {

void requireNoLock(const State& state, MeshId mesh) {
    const Range range = state.surface().meshes[mesh].vertices;
    for (VertexId vertex = range.begin; vertex < range.end; ++vertex) {
        Channels painted;
        for (const Influence& influence : state.weights[vertex]) painted.emplace_back(influence.bone);
        for (MaskId mask = 0; mask < state.masks.size(); ++mask) {
            if (state.masks[mask].values[vertex] > 0) painted.emplace_back(mask);
        }
        for (const Channel channel : painted) {
            if (state.isLocked(channel))
                throw Error(
                    phrase("%1 is locked, and has weight there. Unlock it first.", inQuotes(state.nameOf(channel))));
        }
    }
}

Report unskin(State& state, const Arguments& arguments, Progress& /*progress*/) {
    std::vector<MeshId> meshes = arguments.meshes("mesh", state);
    for (const VertexId vertex : arguments.has("mesh") ? std::vector<VertexId>() : state.selection.selected()) {
        if (!std::ranges::contains(meshes, state.surface().meshOf(vertex)))
            meshes.push_back(state.surface().meshOf(vertex));
    }
    if (meshes.empty()) throw Error(phrase("select the mesh first, or name it"));
    for (const MeshId mesh : meshes) {
        const Instance instance = state.skeleton->instances[mesh];
        if (!instance.skinned()) throw Error(phrase("%1 has no skin", inQuotes(instance.name)));
        if (!state.skeleton->hasAddedSkin(mesh))
            throw Error(phrase("%1 had its skin when the file was opened", inQuotes(instance.name)));
        if (state.lockedMeshes.contains(mesh)) throw Error(phrase("%1 is locked", inQuotes(instance.name)));
        requireNoLock(state, mesh);
        state.unskin(mesh);
    }
    return {phrase("Took the skin off %1", counted(meshes.size(), "mesh", "meshes"))};
}

}  // namespace

Operations unskinOperations() {
    return {{"unskin",
             "Take the skin off a mesh that was given one since opening, so that it follows its node again.",
             {Parameter::of(Parameter::Type::Mesh, "mesh", "The mesh; each that has a selected vertex if left out")
                  .repeated()},
             unskin}};
}

}  // namespace sinew
