#include "core/weights/write_rule.h"

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/weights/fallback_bone.h"
#include "core/weights/row_editor.h"

namespace sinew {
namespace {

using Role = WriteRule::Role;

/// The least that a last weight, or the strongest of several painted ones, falls to.
constexpr float kLastWeight = 0.0001f;

/// What the painted sum may become. One bone stays within 0..1; several keep their ratios.
float allowedSum(const RowSums& sums, bool several, float wanted) {
    if (!several) return std::clamp(wanted, 0.0f, 1.0f);
    const float least = std::min(1.0f, kLastWeight / sums.largestPainted);
    return std::clamp(wanted, sums.painted * least, sums.painted / sums.largestPainted);
}

BlockReason paintUnweighted(RowEditor& editor, float wanted, BoneId fallback, const Rules& rules) {
    if (wanted <= 0) return BlockReason::None;
    const bool shared = fallback != kNone && rules.influenceLimit > 1;
    if (!rules.autoNormalize || shared || wanted == 1) {
        editor.setPainted(0, wanted);
        if (rules.autoNormalize && wanted < 1) editor.add(fallback, 1 - wanted);
        return BlockReason::None;
    }
    editor.setPainted(0, 1);
    return BlockReason::NoFallbackBone;
}

/// Keeps the vertex's unlocked sum while the painted weight moves.
BlockReason redistribute(RowEditor& editor, const RowSums& sums, float wanted, BoneId fallback) {
    const float noise = kRoundingNoise * sums.total();
    if (wanted > sums.painted) {
        const float rise = wanted - sums.painted;
        const bool empties = rise >= sums.free - noise;
        editor.scale(Role::Free, empties ? 0 : (sums.free - rise) / sums.free);
        editor.setPainted(sums.painted, empties ? sums.painted + sums.free : wanted);
        return rise > sums.free + noise && sums.locked > 0 ? BlockReason::RestIsLocked : BlockReason::None;
    }
    const float fall = sums.painted - wanted;
    const bool toOthers = sums.largestFree >= kNotableWeight;
    if (!toOthers && fallback == kNone) return BlockReason::NoFallbackBone;
    const float left = toOthers ? editor.spread(fall) : editor.add(fallback, fall);
    editor.setPainted(sums.painted, left > noise ? wanted + left : wanted);
    return left > noise ? BlockReason::OthersAreFull : BlockReason::None;
}

bool differByRounding(const Influence& a, const Influence& b) {
    return a.bone == b.bone && std::abs(a.weight - b.weight) <= 0.5f * kRoundingNoise * b.weight;
}

/// Puts back `original` if the edit came to nothing but rounding, so that such a vertex counts as untouched.
void settle(Row& row, const Row& original) {
    if (std::ranges::equal(row, original, differByRounding)) row = original;
}

const Row& keepCopyOf(const Row& row) {
    thread_local Row copy;
    copyRow(row, copy);
    return copy;
}

/// Blends two rows of the same bones, all of them free, which leaves the rules nothing to decide.
void blendInPlace(Row& row, RowView proposal, float keep, float take) {
    const auto blended = [&](size_t i) {
        return Influence{row[i].bone,
                         std::clamp(row[i].weight * keep + proposal[i].weight * take, kFaintestWeight, 1.0f)};
    };
    size_t alike = 0;
    while (alike < row.size() && differByRounding(blended(alike), row[alike])) ++alike;
    for (size_t i = 0; i < row.size() && alike < row.size(); ++i) row[i] = blended(i);
}

}  // namespace

WriteRule::WriteRule(const Surface& surface, const Topology& topology, const Skeleton& skeleton, const Rules& rules)
    : surface_(surface), topology_(topology), skeleton_(skeleton), rules_(rules), roles_(1), meshOfTable_{kNone} {
    for (const auto& [locked, deforms, opposite] : rules.bones) {
        const Role deforming = locked ? Role::Locked : Role::Free;
        roles_[0].push_back(deforms ? deforming : Role::Inert);
    }
    // Skins have no say where nothing deforms, as among masks.
    if (!std::ranges::contains(rules.bones, true, &BoneSwitches::deforms)) return;
    for (uint32_t index = 0; index < skeleton.instances.size(); ++index) {
        const Instance& instance = skeleton.instances[index];
        if (!instance.skinned()) continue;
        const std::vector<Joint>& joints = skeleton.skins[instance.skin].joints;
        skinsAreOpen_ = skinsAreOpen_ && std::ranges::all_of(joints, [](const Joint& joint) {
                            return joint.membership == Membership::Member;
                        });
        if (instance.skin == skeleton.instances[instance.mesh].skin) continue;

        const size_t table = std::ranges::find(meshOfTable_, instance.mesh) - meshOfTable_.begin();
        if (table == meshOfTable_.size()) {
            meshOfTable_.push_back(instance.mesh);
            roles_.push_back(roles_[0]);
        }
        for (BoneId stored = 0; stored < joints.size(); ++stored) {
            Role& role = roles_[table][stored];
            if (role == Role::Free && rules.bones[skeleton.movingBone(index, stored)].locked) role = Role::Locked;
        }
    }
}

size_t WriteRule::tableOf(VertexId point) const {
    if (roles_.size() == 1) return 0;
    const auto found = std::ranges::find(meshOfTable_, surface_.meshOf(point));
    return found == meshOfTable_.end() ? 0 : found - meshOfTable_.begin();
}

bool WriteRule::mayJoin(VertexId point, BoneId bone, bool named) const {
    if (skinsAreOpen_) return true;
    bool allowed = true;
    topology_.forEachCopy(point, [&](VertexId copy) {
        const Skin& skin = skeleton_.skins[skeleton_.instances[surface_.meshOf(copy)].skin];
        const Membership membership = skin.joints[bone].membership;
        allowed = allowed && (membership == Membership::Member || (named && membership == Membership::OnRequest));
    });
    return allowed;
}

WriteRule::Painted WriteRule::painted(std::span<const BoneId> bones, std::span<const uint32_t> verticesByBone) const {
    Painted group;
    group.deforms_ = rules_.bones[bones.front()].deforms;
    for (size_t index = 0; index < roles_.size(); ++index) {
        Painted::Table table{.roles = roles_[index]};
        const auto stored = [&](BoneId bone) {
            return index == 0 || bone == kNone ? bone : skeleton_.storedBone(meshOfTable_[index], bone);
        };
        for (const BoneId bone : bones) {
            Role& role = table.roles[stored(bone)];
            table.locked = table.locked || role == Role::Locked;
            if (role != Role::Painted) table.painted.push_back(stored(bone));
            role = Role::Painted;
        }
        if (group.deforms_) {
            table.fallback =
                findFallbackBone(skeleton_, table.roles, table.painted, stored(rules_.sink), verticesByBone);
        }
        group.tables_.push_back(std::move(table));
    }
    return group;
}

float WriteRule::valueOf(VertexId point, RowView row, const Painted& group) const {
    const RowSums sums = sumsOf(row, group.tables_[tableOf(point)].roles);
    const bool asShare = group.deforms_ && rules_.autoNormalize && sums.painted > 0;
    return asShare ? sums.painted / sums.total() : sums.painted;
}

BlockReason WriteRule::paint(VertexId point, Row& row, const Painted& group, Change change) const {
    const Painted::Table& table = group.tables_[tableOf(point)];
    if (table.locked) return BlockReason::RestIsLocked;
    RowEditor editor(row, table.roles, table.painted.front());
    RowSums sums = editor.sums();
    const bool several = table.painted.size() > 1;
    const bool newcomer = sums.painted == 0;
    if (newcomer && change.offset > 0) {
        if (several) return BlockReason::NothingToScale;
        if (group.deforms_ && !mayJoin(point, table.painted.front(), true)) return BlockReason::NotInSkin;
    }
    if (several && newcomer) return BlockReason::None;
    const auto asked = [&] { return allowedSum(sums, several, sums.painted * change.scale + change.offset); };
    if (!group.deforms_) {
        editor.setPainted(sums.painted, asked());
        editor.finish();
        return BlockReason::None;
    }

    const Row& original = keepCopyOf(row);
    const uint32_t countBefore = sums.count;
    const auto fallback = [&] {
        return table.fallback != kNone && mayJoin(point, table.fallback, rules_.sink == table.fallback) ? table.fallback
                                                                                                        : kNone;
    };
    if (rules_.autoNormalize) editor.normalize(sums);
    const bool keepsSum = rules_.autoNormalize || sums.locked > 0;
    const float wanted = asked();
    BlockReason blocked = BlockReason::None;
    if (sums.count == 0) {
        blocked = paintUnweighted(editor, wanted, fallback(), rules_);
    } else if (wanted == sums.painted) {
        editor.finish();
        return BlockReason::None;
    } else if (keepsSum) {
        blocked = redistribute(editor, sums, wanted, sums.largestFree < kNotableWeight ? fallback() : kNone);
    } else {
        const float least = sums.free > 0 ? 0 : std::min(sums.painted, kLastWeight);
        editor.setPainted(sums.painted, std::max(wanted, least));
        if (wanted < least) blocked = BlockReason::LastWeight;
    }
    editor.finish();

    if (row.size() > rules_.influenceLimit) {
        const bool mayEvict = !newcomer || wanted >= kNotableWeight;
        // A fall must not come back to the painted bone for want of room for its fallback bone.
        const bool rose = wanted > sums.painted;
        if (!editor.limit(rules_.influenceLimit, countBefore, {mayEvict, keepsSum, rose})) {
            row = original;
            return mayEvict ? BlockReason::InfluenceLimit : BlockReason::TooFaintToJoin;
        }
    }
    settle(row, original);
    return blocked;
}

BlockReason WriteRule::replace(VertexId point, Row& row, RowView proposal, float amount) const {
    const std::vector<Role>& roles = roles_[tableOf(point)];
    const RowSums sums = sumsOf(row, roles);
    const RowSums offered = sumsOf(proposal, roles);
    if (sums.locked > 0 && sums.free == 0) return offered.free > 0 ? BlockReason::RestIsLocked : BlockReason::None;

    const auto unitScale = [&](float total) { return rules_.autoNormalize && total > 0 ? 1 / total : 1; };
    const float ownScale = unitScale(sums.total());
    const float keep = ownScale * (1 - amount);
    const float take = unitScale(offered.total()) * amount;
    const bool allFree = sums.freeCount == row.size() && offered.freeCount == proposal.size();
    if (allFree && row.size() <= rules_.influenceLimit && (rules_.autoNormalize || offered.largestFree <= 1) &&
        std::ranges::equal(row, proposal, {}, &Influence::bone, &Influence::bone)) {
        blendInPlace(row, proposal, keep, take);
        return BlockReason::None;
    }

    thread_local Row blendStorage;
    Row& blend = blendStorage;
    blend.clear();
    bool refusedBone = false;
    const float faintest = kFaintestNewcomer * offered.total() * take / amount;
    forEachOfEither(row, proposal, [&](BoneId bone, float own, float proposed) {
        const float weight = own * keep + proposed * take;
        if (roles[bone] != Role::Free || !(weight > 0)) return;
        if (own == 0 && sums.free > 0 && weight < faintest) return;
        if (own == 0 && !mayJoin(point, bone, newJointsAllowed_)) {
            refusedBone = true;
            return;
        }
        blend.push_back({bone, weight});
    });
    if (offered.free == 0 || blend.empty()) {
        if (refusedBone) return BlockReason::NotInSkin;
        return offered.locked > 0 ? BlockReason::NothingProposed : BlockReason::None;
    }
    const uint32_t lockedCount = sums.count - sums.freeCount;
    keepStrongest(blend, std::max(rules_.influenceLimit, lockedCount + 1) - lockedCount);

    float room = sums.total() * keep + offered.total() * take;
    if (sums.locked > 0) {
        room = sums.free * ownScale;
    } else if (rules_.autoNormalize) {
        room = 1;
    }
    const Row& original = keepCopyOf(row);
    // Rounding must not wear away a locked weight, edit after edit.
    const bool normal = std::abs(ownScale - 1) <= kRoundingNoise;
    RowEditor(row, roles, kNone)
        .replaceFree(blend, normal && sums.locked > 0 ? sums.free : room, normal ? 1 : ownScale);
    settle(row, original);
    return BlockReason::None;
}

BlockReason WriteRule::fill(VertexId point, Row& row, const Painted& group, float amount) const {
    const Painted::Table& table = group.tables_[tableOf(point)];
    RowEditor editor(row, table.roles, table.painted.front());
    RowSums sums = editor.sums();
    const float lack = (1 - sums.total()) * amount;
    if (lack < kNoticeableLack) return BlockReason::None;
    if (sums.locked > 0 || table.locked) return BlockReason::RestIsLocked;
    if (sums.painted == 0 && !mayJoin(point, table.painted.front(), true)) return BlockReason::NotInSkin;

    const Row& original = keepCopyOf(row);
    editor.setPainted(sums.painted, sums.painted + lack);
    if (!editor.limit(rules_.influenceLimit, sums.count, {lack >= kNotableWeight, true, true})) {
        row = original;
        return lack >= kNotableWeight ? BlockReason::InfluenceLimit : BlockReason::TooFaintToJoin;
    }
    sums = editor.sums();
    if (rules_.autoNormalize) editor.normalize(sums);
    editor.finish();
    return BlockReason::None;
}

BlockReason WriteRule::normalize(VertexId point, Row& row) const {
    RowEditor editor(row, roles_[tableOf(point)], kNone);
    RowSums sums = editor.sums();
    editor.normalize(sums);
    editor.finish();
    return BlockReason::None;
}

BlockReason WriteRule::drop(VertexId point, Row& row, float below, uint32_t most) const {
    RowEditor editor(row, roles_[tableOf(point)], kNone);
    RowSums sums = editor.sums();
    const uint32_t left = editor.dropWeakest(sums, below * sums.total(), most);
    if (left < sums.count) {
        if (rules_.autoNormalize) editor.normalize(sums = editor.sums());
        editor.finish();
    }
    return left > most ? BlockReason::RestIsLocked : BlockReason::None;
}

BlockReason WriteRule::admit(VertexId point, Row& row, BoneId bone) const {
    RowEditor editor(row, roles_[tableOf(point)], bone);
    RowSums sums = editor.sums();
    // A row that is whole only with this bone is as it was before the switch, however many bones it has.
    if (sums.count <= rules_.influenceLimit || std::abs(sums.total() - 1) <= kSumTolerance) return BlockReason::None;
    if (rules_.autoNormalize) editor.normalize(sums);
    return editor.limit(rules_.influenceLimit, sums.count - 1, {true, true, false}) ? BlockReason::None
                                                                                    : BlockReason::InfluenceLimit;
}

BlockReason WriteRule::inherit(VertexId point, Row& row, const Painted& leaving) const {
    const Painted::Table& table = leaving.tables_[tableOf(point)];
    const RowSums sums = sumsOf(row, table.roles);
    if (sums.painted == 0 || sums.free + sums.locked > 0) return BlockReason::None;
    if (table.fallback == kNone || !mayJoin(point, table.fallback, rules_.sink == table.fallback))
        return BlockReason::NoFallbackBone;
    weightOf(row, table.fallback) = rules_.autoNormalize ? 1 : std::min(sums.painted, 1.0f);
    return BlockReason::None;
}

BlockReason WriteRule::adopt(Row& row, RowView other) const {
    bool agrees = true;
    forEachOfEither(row, other, [&](BoneId bone, float own, float theirs) {
        const BoneSwitches& switches = rules_.bones[bone];
        agrees = agrees && (std::abs(own - theirs) < 1e-6f || (!switches.deforms && !switches.locked));
    });
    if (agrees) copyRow(other, row);
    return agrees ? BlockReason::None : BlockReason::RestIsLocked;
}

}  // namespace sinew
