#include "core/solve/bind/bones_for_skin.h"

#include "core/solve/bind/body.h"

namespace sinew {
namespace {

bool isNear(const Body& body, glm::vec3 position, float distance) {
    return body.tree.closest(position, {}, distance).found();
}

/// The last joint of a chain, with next to no skin beyond it.
bool marksATip(const Body& body, BoneId bone) {
    const BoneId parent = body.parentOf(bone);
    if (parent == kNone || !body.children[bone].empty()) return false;
    const glm::vec3 arrival = body.jointOf(bone) - body.jointOf(parent);
    if (body.kinds[parent] == BoneKind::Head) return body.kinds[bone] == BoneKind::Face && unitOr(arrival, {}).y > 0.9f;
    const glm::vec3 beyond = body.jointOf(bone) + 0.5f * arrival;
    return body.kinds[bone] == BoneKind::Limb && body.children[parent].size() == 1 && !body.encloses(beyond) &&
           !isNear(body, beyond, 0.3f * glm::length(arrival));
}

bool isHelper(const Body& body, BoneId bone) {
    const std::string& name = body.nameOf(bone);
    const glm::vec3 joint = body.jointOf(bone);
    const BoneKind kind = body.kinds[bone];
    if (kind == BoneKind::Helper) return true;
    if (kind == BoneKind::Head || kind == BoneKind::Strand) return false;
    const bool alwaysHasSkin = hasWord(name, "hips?|pelvis|hand|wrist|foot|ankle|ball|toes?") &&
                               !hasWord(name, "thumb|index|middle|ring|pinky");
    if (alwaysHasSkin && (body.enclosureOf(joint) >= 0.5f || isNear(body, joint, 0.05f * body.size))) return false;
    if (marksATip(body, bone)) return true;

    const bool isLeaf = body.children[bone].empty();
    const bool isOutside = body.enclosureOf(joint) < 0.5f && !isNear(body, joint, 0.015f * body.size);
    if (!isLeaf && hasWord(name, "root|armature|reference"))
        return !body.encloses(joint) ||
               glm::distance(joint, body.jointOf(body.children[bone].front())) < 1e-3f * body.size;
    const BoneId parent = body.parentOf(bone);
    return isOutside && (isLeaf || parent == kNone || body.parentOf(parent) == kNone);
}

}  // namespace

std::vector<BoneId> bonesForSkin(const SkinView& skin, CharacterId character, std::span<const BoneId> bones) {
    const Pieces pieces(skin);
    const Body body(skin, pieces, kindsOfBones(skin.skeleton), character, {});
    // Some rigs have a second set of bones for the skin, and name those so.
    const auto isNamedForSkin = [&](BoneId bone) { return hasWord(body.nameOf(bone), "def|bind"); };
    const bool namesSaySo = 5 * size_t(std::ranges::count_if(bones, isNamedForSkin)) > bones.size();
    std::vector chosen(std::from_range, bones);
    std::erase_if(chosen, [&](BoneId bone) { return (namesSaySo && !isNamedForSkin(bone)) || isHelper(body, bone); });
    return chosen.empty() ? std::vector(std::from_range, bones) : chosen;
}

}  // namespace sinew
