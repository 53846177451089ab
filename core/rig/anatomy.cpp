#include "core/rig/anatomy.h"

#include <QRegularExpression>
#include <map>

#include "core/rig/bone_pairs.h"

namespace sinew {
namespace {

BoneKind kindByName(const std::string& name) {
    using enum BoneKind;
    // The first that fits.
    constexpr std::array<std::pair<BoneKind, const char*>, 11> kWords{{
        {Helper,
         "ik|pole|target|ctrl|control|mch|nub|end|leaf|socket|\\w*slot|helper|aux|container|global|(heel|toe) "
         "roll|attach(ment)?|footsteps|camera|dummy"},
        {Twist, R"(\w*twist\w*|roll|tw)"},
        {Strand,
         R"(\w*hair\w*|skirt\w*|bust|breast|boob|cape|cloak|coat|dress|ribbon|pony\w*|braid|bangs?|bun|scarf|rope|sec|cloth|belt|bag\w*|backpack|sleeve|weapon|sword|shield|prop|hat|hood)"},
        {Face, R"(\w*lids?|\w*brows?|blink|lash(es)?|\w*lips?|cheeks?|nose|nostril|chin|face|forehead|under eye)"},
        {Eye, "[lr]?eye(ball)?s?"},
        {InMouth, "tongue|teeth|tooth"},
        {Jaw, "jaw|mandible"},
        {Face, "mouth"},
        {Head, "head|skull|t.te|kopf|cabeza"},
        {Neck, "neck"},
        {Clavicle, "clav(icle)?|collar(bone)?"},
    }};
    const auto* found = std::ranges::find_if(kWords, [&](const auto& entry) { return hasWord(name, entry.second); });
    return found == kWords.end() ? Limb : found->first;
}

}  // namespace

bool hasWord(const std::string& name, const char* words) {
    static const QRegularExpression kBetweenWords(
        R"(^.*:|[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}))");
    thread_local std::map<const char*, QRegularExpression> compiled;
    const auto [entry, isNew] = compiled.try_emplace(words);
    if (isNew) entry->second.setPattern(QString("(^| )(%1)( |$)").arg(words));
    return entry->second.match(QString::fromStdString(name).replace(kBetweenWords, " ").toLower()).hasMatch();
}

std::vector<BodyPart> bodyPartsOf(const Skeleton& skeleton) {
    // In the order of BodyPart. The first that fits counts.
    constexpr std::array kWords{"thumb",
                                "index|fore ?finger",
                                "middle|mid",
                                "ring",
                                "pinky|little",
                                R"(\w*toes?|ball)",
                                "foot|ankle",
                                "thigh|up(per)? ?leg|leg ?upper",
                                "calf|shin|knee|(lo(wer)?)?leg",
                                "hand|wrist",
                                "fore ?arm|elbow|lo(wer)? ?arm|arm ?lower",
                                "clav(icle)?|collar(bone)?",
                                "(upper)?arm|shldr|shoulder",
                                "head",
                                "neck",
                                "spine|chest|torso|abdomen|waist",
                                "hips?|pelvis"};
    const std::vector<BoneKind> kinds = kindsOfBones(skeleton);
    std::vector<BodyPart> parts;
    for (BoneId bone = 0; bone < kinds.size(); ++bone) {
        const std::string& name = skeleton.bones[bone].name;
        const auto* found = std::ranges::find_if(kWords, [&](const char* words) { return hasWord(name, words); });
        BodyPart part = found == kWords.end() || !isOfTheBody(kinds[bone]) ? BodyPart::Unknown
                                                                           : BodyPart(1 + (found - kWords.begin()));
        const BoneId parent = skeleton.bones[bone].parent;
        const BodyPart above = parent == kNone ? BodyPart::Unknown : parts[parent];
        if (kinds[bone] == BoneKind::Clavicle) part = BodyPart::Clavicle;
        // A "leg" on the hips is a thigh, and so is the "hip" of one side.
        const bool isOnTrunk = above == BodyPart::Hips || above == BodyPart::Spine;
        if (isOnTrunk && part == BodyPart::Shin) part = BodyPart::Thigh;
        if (part == BodyPart::Hips && sideInName(name) != 0) part = BodyPart::Unknown;
        if ((part == BodyPart::Hand && hasWord(name, "finger")) || hasWord(name, R"(\w*carpal|palm)"))
            part = BodyPart::Unknown;
        if (isFinger(part) && (above == BodyPart::Foot || above == BodyPart::Toe)) part = BodyPart::Toe;
        parts.push_back(part);
    }
    return parts;
}

Grouped<BoneId> childrenOfBones(const Skeleton& skeleton) {
    return Grouped<BoneId>::collect(skeleton.bones.size(), [&](auto emit) {
        for (BoneId bone = 0; bone < skeleton.bones.size(); ++bone) {
            if (skeleton.bones[bone].parent != kNone) emit(skeleton.bones[bone].parent, bone);
        }
    });
}

size_t jointsBetween(const Skeleton& skeleton, BoneId a, BoneId b) {
    size_t joints = 0;
    for (; a != b && a != kNone && b != kNone; ++joints) {
        BoneId& later = a > b ? a : b;
        later = skeleton.bones[later].parent;
    }
    return a == b ? joints : skeleton.bones.size();
}

std::vector<BoneKind> kindsOfBones(const Skeleton& skeleton) {
    using enum BoneKind;
    const std::vector<Bone>& bones = skeleton.bones;
    const Grouped<BoneId> children = childrenOfBones(skeleton);
    std::vector<BoneKind> kinds;
    kinds.reserve(bones.size());
    for (const Bone& bone : bones) kinds.push_back(kindByName(bone.name));

    std::vector<bool> onHead(bones.size());
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        const BoneId parent = bones[bone].parent;
        const std::string& name = bones[bone].name;
        const auto hasChild = [&](auto test) { return std::ranges::any_of(children[bone], test); };
        BoneKind& kind = kinds[bone];
        onHead[bone] = parent != kNone && (onHead[parent] || kinds[parent] == Head);
        if (!onHead[bone]) {
            const auto isEyeOrJaw = [&](BoneId child) { return kinds[child] == Eye || kinds[child] == Jaw; };
            if (kind <= Neck && hasChild(isEyeOrJaw)) kind = Head;
            // Some call the upper arm so.
            const auto isArm = [&](BoneId child) {
                return hasWord(bones[child].name, "(upper)?arm") && !hasWord(bones[child].name, "fore|lower|twist");
            };
            if (kind == Limb && hasWord(name, "shoulder") && hasChild(isArm)) kind = Clavicle;
            if (kind == Limb && parent != kNone && kinds[parent] == Strand && !hasChild([](BoneId) { return true; }))
                kind = Strand;
        } else if (kind <= Twist) {
            kind = kinds[parent] == Strand ||
                           hasWord(name, "ears?|horns?|antlers?|antennae?|trunk|m[ou]+stache|whiskers?|beard")
                       ? Strand
                       : Face;
        }
        // An animal's lower jaw is often called its mouth.
        const auto isJaw = [&](BoneId other) { return kinds[other] == Jaw; };
        if (kind == Face && parent != kNone && kinds[parent] == Head && hasWord(name, "mouth") &&
            !children[bone].empty() && std::ranges::none_of(children[parent], isJaw) && !hasChild(isJaw))
            kind = Jaw;
    }
    return kinds;
}

}  // namespace sinew
