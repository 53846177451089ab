#include "core/import/lods.h"

#include <map>
#include <ranges>
#include <set>

#include "core/rig/lod_names.h"

namespace sinew {
namespace {

struct Claim {
    MeshId mesh;
    LodName name;
    bool declared = false;  // By the file, or by a group that holds the mesh.
};

Claim claimOf(const Skeleton& skeleton, MeshId mesh, std::map<NodeId, uint32_t>& levelsOfGroups) {
    const NodeId own = skeleton.instances[mesh].node;
    Claim claim{mesh, parseLodName(skeleton.nodes[own].name)};
    for (NodeId node = own; node != kNone && !claim.declared; node = skeleton.nodes[node].parent) {
        uint32_t level = skeleton.nodes[node].lod;
        if (level == kNone && node != own && claim.name.level == kNone) {
            const auto [known, isNew] = levelsOfGroups.try_emplace(node);
            if (isNew) known->second = parseLodName(skeleton.nodes[node].name).level;
            level = known->second;
        }
        if (level != kNone) claim = {mesh, {level, false, claim.name.stem}, true};
    }
    return claim;
}

}  // namespace

void findLods(Rig& rig, const Skeleton& skeleton, std::span<const MeshId> meshes) {
    std::vector<Claim> claims;
    std::map<NodeId, uint32_t> levelsOfGroups;
    std::map<std::string, std::set<uint32_t>> levelsOfStem;
    for (const MeshId mesh : meshes) {
        const LodName& name = claims.emplace_back(claimOf(skeleton, mesh, levelsOfGroups)).name;
        if (name.level != kNone) levelsOfStem[name.stem].insert(name.level);
    }
    // Body is the first level of Body_LOD1.
    for (auto& [mesh, name, declared] : claims) {
        const auto levels = levelsOfStem.find(name.stem);
        if (name.level == kNone && levels != levelsOfStem.end() && !levels->second.contains(0)) name.level = 0;
    }
    std::erase_if(claims, [](const Claim& claim) { return claim.name.level == kNone; });

    // A face at LOD1 on a body at LOD0 is one character, and no choice.
    const auto showsAChoice = [&](const auto& pair) {
        const auto& [a, b] = pair;
        return a.name.level != b.name.level && ((a.declared && b.declared) || a.name.stem == b.name.stem ||
                                                rig.meshBounds[a.mesh].likenessTo(rig.meshBounds[b.mesh]) > 0.8f);
    };
    if (std::ranges::none_of(std::views::cartesian_product(claims, claims), showsAChoice)) return;

    std::set<uint32_t> levels;
    for (const Claim& claim : claims) levels.insert(claim.name.level);
    for (const auto& [mesh, name, declared] : claims)
        rig.places[mesh].lod =
            name.inWords ? uint32_t(std::distance(levels.begin(), levels.find(name.level))) : name.level;
}

}  // namespace sinew
