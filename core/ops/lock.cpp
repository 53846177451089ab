#include "core/base/phrase.h"
#include "core/ops/catalogue.h"

namespace sinew {
namespace {

Report lockMeshes(State& state, const Arguments& arguments, bool locked) {
    if (arguments.has("") || arguments.has("bone")) throw Error(phrase("lock meshes and bones in separate steps"));
    std::vector<MeshId> meshes = arguments.meshes("mesh", state);
    for (const uint32_t file : arguments.ids("file", state)) {
        for (MeshId mesh = 0; mesh < state.rig->fileOfMesh.size(); ++mesh) {
            if (state.rig->fileOfMesh[mesh] == file) meshes.push_back(mesh);
        }
    }
    for (const MeshId mesh : meshes)
        locked ? void(state.lockedMeshes.insert(mesh)) : void(state.lockedMeshes.erase(mesh));
    return {phrase("%1 locked", counted(state.lockedMeshes.size(), "mesh", "meshes"))};
}

auto locking(bool locked) {
    return [locked](State& state, const Arguments& arguments, Progress&) {
        if (arguments.has("mesh") || arguments.has("file")) return lockMeshes(state, arguments, locked);
        const std::string word = arguments.word();
        const Channels named = arguments.channels("bone", state);
        if (named.empty() != (word == "all" || word == "invert")) {
            throw Error(named.empty() ? phrase("it needs bone=NAME, or all")
                                      : phrase("%1 takes no bone", inQuotes(word)));
        }
        const auto isNamed = [&](Channel channel) {
            const auto* bone = std::get_if<BoneId>(&channel);
            return std::ranges::any_of(named, [&](Channel other) {
                const auto* above = std::get_if<BoneId>(&other);
                return other == channel ||
                       (word == "branch" && bone && above && state.skeleton->isAncestor(*above, *bone));
            });
        };
        size_t count = 0;
        const auto apply = [&](Channel channel, bool& lock) {
            if (word == "invert") {
                lock = !lock;
            } else if (word == "others") {
                lock = !isNamed(channel);
            } else if (word == "all" || isNamed(channel)) {
                lock = locked;
            }
            count += lock ? 1 : 0;
        };
        for (BoneId bone = 0; bone < state.rules.bones.size(); ++bone) apply(bone, state.rules.bones[bone].locked);
        for (MaskId mask = 0; mask < state.masks.size(); ++mask) apply(mask, state.masks[mask].locked);
        return Report{phrase("%1 locked", counted(count, "bone", "bones")), {}};
    };
}

}  // namespace

Operations lockOperations() {
    const Parameter bones = Parameter::channel("bone", "A bone or mask").repeated();
    const Parameter meshes = Parameter::of(Parameter::Type::Mesh, "mesh", "A mesh").repeated();
    const Parameter files =
        Parameter::of(Parameter::Type::SceneFile, "file", "A file of the scene: all its meshes, as a reference")
            .repeated();
    return {
        {"lock",
         "Lock bones or meshes. No brush or operation changes a locked bone's share, or a locked mesh.",
         {Parameter::word({"all", "invert", "others", "branch"},
                          "others locks all but the named bones and unlocks those; branch takes in their descendants"),
          bones, meshes, files},
         locking(true)},
        {"unlock",
         "Unlock bones or meshes.",
         {Parameter::word({"all", "branch"}, "branch takes in the named bones' descendants"), bones, meshes, files},
         locking(false)},
    };
}

}  // namespace sinew
