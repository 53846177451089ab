#pragma once

#include <map>

#include "core/rig/mirror.h"
#include "core/rig/rig.h"
#include "core/rig/seams.h"

namespace sinew {

/// The characters of a file, and which of their meshes are worn together. Two meshes are alternatives if they are
/// different levels of detail, or different outfits of one group. Nothing passes from one alternative to another.
///
/// It never changes: a correction makes a new one. What it works out on first use, any thread may ask for.
class Assembly {
public:
    struct Character {
        std::string name;
        std::vector<MeshId> meshes;
        std::vector<uint32_t> lods;  ///< Rising. Empty if it has no levels of detail.
        /// The outfits of each group, in the file's order.
        std::map<std::string, std::vector<std::string>> groups;
    };

    /// `places` has one for each mesh.
    Assembly(std::shared_ptr<const Rig> rig, std::shared_ptr<const Skeleton> skeleton, std::vector<MeshPlace> places);

    const Rig& rig() const { return *rig_; }
    /// As it was then: bones may have been added since.
    const Skeleton& skeleton() const { return *skeleton_; }
    const std::vector<MeshPlace>& places() const { return places_; }
    const std::vector<Character>& characters() const { return characters_; }
    CharacterId characterOf(MeshId mesh) const { return keys_[mesh].character; }
    CharacterId characterOf(const Skeleton& skeleton, BoneId bone) const;

    bool hasAlternatives() const { return hasAlternatives_; }
    bool areAlternatives(MeshId a, MeshId b) const;
    bool areWornTogether(MeshId a, MeshId b) const {
        return characterOf(a) == characterOf(b) && !areAlternatives(a, b);
    }

    /// A look is one way to dress one character: a level of detail, and an outfit of each group. A mesh's look has
    /// that mesh, and the first choice wherever the mesh leaves one open. A character's id is that of its first look.
    uint32_t lookOf(MeshId mesh) const { return lookOf_[mesh]; }
    size_t lookCount() const { return looks_.size(); }
    CharacterId characterOfLook(uint32_t look) const { return looks_[look].character; }
    /// Without scenery and props, unless it has nothing else.
    std::vector<MeshId> partsOf(uint32_t look) const;
    Box boundsOfLook(uint32_t look) const;
    const TriangleTree& treeOf(uint32_t look) const;
    /// By mesh: what a file opens with in the window.
    std::vector<bool> firstLooks() const;
    /// These change which meshes are `shown`. The first keeps the outfits, and the second all that it can.
    void switchToLod(std::vector<bool>& shown, CharacterId character, uint32_t lod) const;
    void switchToMesh(std::vector<bool>& shown, MeshId mesh) const;

    const std::vector<SeamPair>& seams() const;
    const Mirror& mirror(MirrorAxis axis = MirrorAxis::Own) const;

private:
    /// A place by numbers. The outfit counts within its group.
    struct Key {
        CharacterId character;
        uint32_t lod = kNone;
        uint32_t group = kNone;
        uint32_t outfit = 0;

        auto operator<=>(const Key&) const = default;
    };

    void listCharacters();
    void listLooks();
    bool isIn(MeshId mesh, const Key& look) const;

    std::shared_ptr<const Rig> rig_;
    std::shared_ptr<const Skeleton> skeleton_;
    std::vector<MeshPlace> places_;
    std::vector<Character> characters_;
    std::vector<Key> keys_;
    std::vector<Key> looks_;
    std::vector<uint32_t> lookOf_;
    bool hasAlternatives_ = false;
    std::vector<Lazy<TriangleTree>> trees_;
    Lazy<std::vector<SeamPair>> seams_;
    std::array<Lazy<Mirror>, 4> mirrors_;
};

}  // namespace sinew
