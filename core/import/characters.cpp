#include "core/import/characters.h"

#include <map>
#include <ranges>

#include "core/base/disjoint_sets.h"
#include "core/base/text.h"
#include "core/rig/bone_pairs.h"

namespace sinew {
namespace {

/// Bones that have weight, joined by the hierarchy or by a mesh, with their meshes.
struct Puppet {
    std::vector<BoneId> bones;
    std::vector<MeshId> meshes;
    Box bounds;
    bool isWhole = false;  // It has several pairs of limbs of its own.
};

class CharacterFinder {
public:
    CharacterFinder(Rig& rig, const Skeleton& skeleton)
        : rig_(rig),
          skeleton_(skeleton),
          sets_(skeleton.bones.size()),
          boneOfMesh_(rig.surface.meshes.size(), kNone),
          carries_(skeleton.bones.size()) {}

    void find(const Weights& weights) {
        joinByWeights(weights);
        joinParts(puppets());
        const std::vector<Puppet> found = puppets();
        if (found.size() < 2) {
            rig_.meshOfBone.assign(skeleton_.bones.size(), 0);
            for (MeshPlace& place : rig_.places)
                place.character = nameOf(found.empty() ? Puppet{.meshes = {0}} : found.front());
            return;
        }
        rig_.meshOfBone.assign(skeleton_.bones.size(), kNone);
        for (const Puppet& puppet : found) {
            for (const BoneId bone : puppet.bones) rig_.meshOfBone[bone] = puppet.meshes.front();
            const std::string name = nameOf(puppet);
            for (const MeshId mesh : puppet.meshes) rig_.places[mesh].character = name;
        }
        adoptTheRest(found);
    }

private:
    BoneId parentOf(BoneId bone) const { return skeleton_.bones[bone].parent; }
    BoneId rootOf(BoneId bone) const {
        while (parentOf(bone) != kNone) bone = parentOf(bone);
        return bone;
    }

    /// That of its largest mesh.
    std::string nameOf(const Puppet& puppet) const {
        const auto sizeOf = [&](MeshId mesh) { return rig_.meshBounds[mesh].diagonal(); };
        return skeleton_.instances[std::ranges::max(puppet.meshes, {}, sizeOf)].name;
    }

    void joinByWeights(const Weights& weights) {
        std::vector<MeshId> lastUser(skeleton_.bones.size(), kNone);
        Grouped<BoneId> used;
        for (MeshId mesh = 0; mesh < boneOfMesh_.size(); ++mesh) {
            const Range range = rig_.surface.meshes[mesh].vertices;
            for (VertexId vertex = range.begin; vertex < range.end; vertex += 1 + range.size() / 20000) {
                for (const Influence& at : weights[vertex]) {
                    if (std::exchange(lastUser[at.bone], mesh) != mesh) used.items.push_back(at.bone);
                }
            }
            used.closeGroup();
        }
        for (InstanceId instance = 0; instance < skeleton_.instances.size(); ++instance) {
            const MeshId mesh = skeleton_.instances[instance].mesh;
            for (const BoneId stored :
                 skeleton_.instances[instance].skinned() ? used[mesh] : std::span<const BoneId>()) {
                const BoneId bone = std::min<BoneId>(skeleton_.movingBone(instance, stored), carries_.size() - 1);
                if (boneOfMesh_[mesh] == kNone) boneOfMesh_[mesh] = bone;
                sets_.join(boneOfMesh_[mesh], bone);
                carries_[bone] = true;
            }
        }
        // A root with no weight joins nothing, as two characters may hang from one.
        for (BoneId bone = 0; bone < carries_.size(); ++bone) {
            if (parentOf(bone) == kNone || !carries_[parentOf(bone)]) continue;
            carries_[bone] = true;
            sets_.join(bone, parentOf(bone));
        }
    }

    std::vector<Puppet> puppets() {
        std::map<uint32_t, Puppet> bySet;
        for (BoneId bone = 0; bone < carries_.size(); ++bone) {
            if (carries_[bone]) bySet[sets_.find(bone)].bones.push_back(bone);
        }
        for (MeshId mesh = 0; mesh < boneOfMesh_.size(); ++mesh) {
            if (boneOfMesh_[mesh] == kNone) continue;
            Puppet& puppet = bySet[sets_.find(boneOfMesh_[mesh])];
            puppet.meshes.push_back(mesh);
            puppet.bounds.add(rig_.meshBounds[mesh]);
        }
        return {std::from_range, bySet | std::views::values};
    }

    void joinParts(std::vector<Puppet> parts) {
        if (parts.size() < 2) return;
        std::vector<BoneId> unpaired;
        for (Puppet& part : parts) {
            const auto pairs = pairsByName(skeleton_, part.bones);
            part.isWhole = pairs.size() >= 3;
            if (pairs.empty()) unpaired.append_range(part.bones);
        }
        for (const auto& [one, other] : pairsByName(skeleton_, unpaired)) sets_.join(one, other);

        std::ranges::stable_sort(parts, std::greater(), [](const Puppet& part) { return part.bounds.diagonal(); });
        std::multimap<BoneId, const Puppet*> leadsByRoot;
        std::vector<const Puppet*> leads;
        for (const Puppet& part : parts) {
            const BoneId root = rootOf(part.bones.front());
            const auto [first, last] = leadsByRoot.equal_range(root);
            const auto related = std::find_if(first, last, [&](const auto& lead) {
                return !part.isWhole || !lead.second->isWhole || part.bounds.likenessTo(lead.second->bounds) > 0;
            });
            const auto wearer = std::ranges::find_if(leads, [&](const Puppet* lead) {
                return !part.isWhole && part.bounds.diagonal() < 0.5f * lead->bounds.diagonal() &&
                       lead->bounds.distanceTo(part.bounds.centre()) == 0;
            });
            if (related != last || wearer != leads.end()) {
                sets_.join(part.bones.front(), (related != last ? related->second : *wearer)->bones.front());
            } else {
                leadsByRoot.emplace(root, &part);
                leads.push_back(&part);
            }
        }
    }

    /// Roots, IK targets, props and meshes with no weight go with their nearest relative in the hierarchy, or else
    /// with the character that stands nearest.
    void adoptTheRest(std::span<const Puppet> puppets) {
        constexpr uint32_t kSeveral = uint32_t(kNone) - 1;
        std::vector<MeshId> under(skeleton_.nodes.size(), kNone);
        for (BoneId bone = 0; bone < carries_.size(); ++bone) under[skeleton_.bones[bone].node] = rig_.meshOfBone[bone];
        for (auto node = NodeId(under.size()); node-- > 0;) {
            const NodeId parent = skeleton_.nodes[node].parent;
            if (parent != kNone && under[node] != kNone)
                under[parent] = under[parent] == kNone || under[parent] == under[node] ? under[node] : MeshId(kSeveral);
        }
        const auto adopterOf = [&](NodeId node, glm::vec3 position) {
            while (node != kNone && under[node] == kNone) node = skeleton_.nodes[node].parent;
            if (node != kNone && under[node] != kSeveral) return under[node];
            return std::ranges::min_element(puppets, {},
                                            [&](const Puppet& puppet) {
                                                return puppet.bounds.distanceTo(position) +
                                                       0.01f * glm::distance(puppet.bounds.centre(), position);
                                            })
                ->meshes.front();
        };
        for (BoneId bone = 0; bone < carries_.size(); ++bone) {
            if (!carries_[bone])
                rig_.meshOfBone[bone] = adopterOf(skeleton_.bones[bone].node, skeleton_.bindHead(bone));
        }
        for (MeshId mesh = 0; mesh < boneOfMesh_.size(); ++mesh) {
            if (boneOfMesh_[mesh] != kNone) continue;
            const MeshId adopter = adopterOf(skeleton_.instances[mesh].node, rig_.meshBounds[mesh].centre());
            rig_.places[mesh].character = rig_.places[adopter].character;
        }
    }

    Rig& rig_;
    const Skeleton& skeleton_;
    DisjointSets sets_;
    std::vector<BoneId> boneOfMesh_;  // One that has weight on it.
    std::vector<bool> carries_;       // It has weight, or is under a bone that has.
};

}  // namespace

void findCharacters(Rig& rig, const Skeleton& skeleton, const Weights& weights) {
    rig.places.resize(rig.surface.meshes.size());
    CharacterFinder(rig, skeleton).find(weights);
}

}  // namespace sinew
