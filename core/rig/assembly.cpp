#include "core/rig/assembly.h"

#include <cassert>

namespace sinew {

Assembly::Assembly(std::shared_ptr<const Rig> rig, std::shared_ptr<const Skeleton> skeleton,
                   std::vector<MeshPlace> places)
    : rig_(std::move(rig)), skeleton_(std::move(skeleton)), places_(std::move(places)) {
    assert(places_.size() == rig_->surface.meshes.size());
    listCharacters();
    listLooks();
}

void Assembly::listCharacters() {
    std::map<std::string, CharacterId> characterNamed;
    std::map<std::pair<CharacterId, std::string>, uint32_t> groupNamed;
    std::map<std::pair<uint32_t, std::string>, uint32_t> outfitNamed;
    for (MeshId mesh = 0; mesh < places_.size(); ++mesh) {
        const MeshPlace& place = places_[mesh];
        const auto [named, isNew] = characterNamed.try_emplace(place.character, characters_.size());
        if (isNew) characters_.push_back({place.character});
        Key& key = keys_.emplace_back(named->second, place.lod);
        Character& character = characters_[key.character];
        character.meshes.push_back(mesh);
        if (place.lod != kNone && !std::ranges::contains(character.lods, place.lod))
            character.lods.insert(std::ranges::lower_bound(character.lods, place.lod), place.lod);
        hasAlternatives_ = hasAlternatives_ || character.lods.size() > 1;
        if (place.group.empty()) continue;

        key.group = groupNamed.try_emplace({key.character, place.group}, groupNamed.size()).first->second;
        std::vector<std::string>& outfits = character.groups[place.group];
        const auto [outfit, isFirst] = outfitNamed.try_emplace({key.group, place.outfit}, outfits.size());
        if (isFirst) outfits.push_back(place.outfit);
        key.outfit = outfit->second;
        hasAlternatives_ = hasAlternatives_ || key.outfit > 0;
    }
}

void Assembly::listLooks() {
    std::map<Key, uint32_t> numbers;
    const auto numberOf = [&](Key key) {
        const std::vector<uint32_t>& lods = characters_[key.character].lods;
        if (key.lod == kNone && !lods.empty()) key.lod = lods.front();
        if (key.outfit == 0) key.group = kNone;
        const auto [entry, isNew] = numbers.try_emplace(key, looks_.size());
        if (isNew) looks_.push_back(key);
        return entry->second;
    };
    for (CharacterId character = 0; character < characters_.size(); ++character) numberOf({character});
    for (const Key& key : keys_) lookOf_.push_back(numberOf(key));
    trees_ = std::vector<Lazy<TriangleTree>>(looks_.size());
}

CharacterId Assembly::characterOf(const Skeleton& skeleton, BoneId bone) const {
    while (bone != kNone && bone >= rig_->meshOfBone.size()) bone = skeleton.bones[bone].parent;
    return characterOf(bone == kNone ? MeshId(0) : rig_->meshOfBone[bone]);
}

bool Assembly::areAlternatives(MeshId a, MeshId b) const {
    const auto& [one, other] = std::tie(keys_[a], keys_[b]);
    const bool otherLevel = one.lod != other.lod && one.lod != kNone && other.lod != kNone;
    return one.character == other.character && (otherLevel || (one.group == other.group && one.outfit != other.outfit));
}

bool Assembly::isIn(MeshId mesh, const Key& look) const {
    const Key& key = keys_[mesh];
    return (key.lod == kNone || key.lod == look.lod) && key.outfit == (key.group == look.group ? look.outfit : 0);
}

std::vector<MeshId> Assembly::partsOf(uint32_t look) const {
    std::vector<MeshId> parts;
    std::vector<MeshId> others;
    for (const MeshId mesh : characters_[looks_[look].character].meshes) {
        if (isIn(mesh, looks_[look])) (rig_->roles[mesh] == MeshRole::Part ? parts : others).push_back(mesh);
    }
    return parts.empty() ? others : parts;
}

Box Assembly::boundsOfLook(uint32_t look) const {
    Box bounds;
    for (const MeshId mesh : partsOf(look)) bounds.add(rig_->meshBounds[mesh]);
    return bounds;
}

const TriangleTree& Assembly::treeOf(uint32_t look) const {
    return trees_[look].get([&] { return rig_->treeOfMeshes(partsOf(look)); });
}

std::vector<bool> Assembly::firstLooks() const {
    std::vector<bool> shown(places_.size());
    for (MeshId mesh = 0; mesh < shown.size(); ++mesh) shown[mesh] = lookOf_[mesh] == characterOf(mesh);
    return shown;
}

void Assembly::switchToLod(std::vector<bool>& shown, CharacterId character, uint32_t lod) const {
    if (!std::ranges::contains(characters_[character].lods, lod)) return;
    std::map<uint32_t, uint32_t> worn;
    for (const MeshId mesh : characters_[character].meshes) {
        if (shown[mesh]) worn.try_emplace(keys_[mesh].group, keys_[mesh].outfit);
    }
    for (const MeshId mesh : characters_[character].meshes) {
        const Key& key = keys_[mesh];
        if (key.lod != kNone) shown[mesh] = key.lod == lod && key.outfit == worn[key.group];
    }
}

void Assembly::switchToMesh(std::vector<bool>& shown, MeshId mesh) const {
    const Key& wanted = keys_[mesh];
    const std::vector<MeshId>& meshes = characters_[wanted.character].meshes;
    const auto levelled =
        std::ranges::find_if(meshes, [&](MeshId other) { return shown[other] && keys_[other].lod != kNone; });
    const uint32_t present = levelled == meshes.end() ? looks_[wanted.character].lod : keys_[*levelled].lod;
    if (wanted.lod != kNone && wanted.lod != present) switchToLod(shown, wanted.character, wanted.lod);
    for (const MeshId other : meshes) {
        if (wanted.group != kNone && keys_[other].group == wanted.group)
            shown[other] = isIn(
                other, {wanted.character, wanted.lod == kNone ? present : wanted.lod, wanted.group, wanted.outfit});
        if (areAlternatives(mesh, other)) shown[other] = false;
    }
    shown[mesh] = true;
}

const std::vector<SeamPair>& Assembly::seams() const {
    return seams_.get([&] { return findSeamPairs(*this); });
}

const Mirror& Assembly::mirror(MirrorAxis axis) const {
    return mirrors_[size_t(axis)].get([&] { return Mirror(*this, axis); });
}

}  // namespace sinew
