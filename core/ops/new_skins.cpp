#include "core/ops/new_skins.h"

namespace sinew {

std::vector<MeshId> meshesToSkin(const State& state, Report& report) {
    std::vector<MeshId> meshes;
    std::vector<std::string> passedOver;
    for (MeshId mesh = 0; mesh < state.surface().meshes.size(); ++mesh) {
        const Instance& instance = state.skeleton->instances[mesh];
        if (instance.skinned() || state.lockedMeshes.contains(mesh)) continue;
        const Range range = state.surface().meshes[mesh].vertices;
        const MeshRole role = state.rig->roles[mesh];
        const bool unselected = state.selection.count() == 0;
        if (unselected && (role == MeshRole::Scenery || role == MeshRole::Animated))
            passedOver.push_back(instance.name);
        const bool byDefault = unselected && role == MeshRole::Part &&
                               std::ranges::count(state.skeleton->instances, mesh, &Instance::mesh) == 1;
        size_t reached = 0;
        for (VertexId vertex = range.begin; vertex < range.end; ++vertex)
            reached += state.selection.isSelected(vertex) || (byDefault && !state.selection.isHidden(vertex)) ? 1 : 0;
        // The rest would have no weight, which glTF does not allow.
        const bool whole = reached == range.size() && state.rules.mask == kNone;
        if (whole) meshes.push_back(mesh);
        if (reached > 0 && !whole && !byDefault)
            throw Error(phrase("%1 has no skin yet, so all of it must be selected, with no mask in use",
                               inQuotes(instance.name)));
    }
    if (!passedOver.empty())
        report.warnings.push_back(
            phrase("Left as scenery, or as props that a clip moves: %1. Select one to give it a skin.",
                   someNames(passedOver)));
    return meshes;
}

void addSkins(State& state, std::span<const MeshId> meshes) {
    if (meshes.empty()) return;
    state.editSkeleton([&](Skeleton& skeleton) {
        for (const MeshId mesh : meshes) skeleton.addSkin(mesh);
    });
    // The borders between them are seams now.
    if (meshes.size() > 1) state.weldAlike();
}

}  // namespace sinew
