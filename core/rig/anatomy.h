#pragma once

#include "core/base/grouped.h"
#include "core/rig/skeleton.h"

namespace sinew {

/// What a bone is for, as far as its name and its place in the hierarchy say.
enum class BoneKind : uint8_t {
    Limb,  ///< Also the spine, a finger, a tail, and any bone in doubt.
    Clavicle,
    Neck,
    Head,
    Twist,
    Strand,  ///< Of hair, a skirt, a bust or something that is worn.
    Helper,  ///< A control, an IK target, a socket or a tip marker.
    Eye,
    Jaw,
    InMouth,  ///< Of the tongue or the teeth.
    Face,
};

inline bool isOfTheBody(BoneKind kind) { return kind <= BoneKind::Head; }
inline bool isOfTheFace(BoneKind kind) { return kind >= BoneKind::Eye; }

std::vector<BoneKind> kindsOfBones(const Skeleton& skeleton);

/// The part of a person that a bone's name says it is, in the schemes of Mixamo, Unreal, Biped, VRM, Rigify and Daz.
enum class BodyPart : uint8_t {
    Unknown,
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
    Toe,
    Foot,
    Thigh,
    Shin,
    Hand,
    Forearm,
    Clavicle,
    UpperArm,
    Head,
    Neck,
    Spine,
    Hips
};

inline bool isFinger(BodyPart part) { return part >= BodyPart::Thumb && part <= BodyPart::Little; }

std::vector<BodyPart> bodyPartsOf(const Skeleton& skeleton);

/// Whether a name has one of these words, which are a regular expression in lower case. `LeftUpLeg_01` is read as
/// "left up leg".
bool hasWord(const std::string& name, const char* words);

Grouped<BoneId> childrenOfBones(const Skeleton& skeleton);
/// How many joints lie between two bones; the number of bones if they have no common root.
size_t jointsBetween(const Skeleton& skeleton, BoneId a, BoneId b);

}  // namespace sinew
