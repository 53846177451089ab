#include "core/rig/skeleton_match.h"

#include <ranges>

#include "core/rig/anatomy.h"
#include "core/rig/bone_pairs.h"

namespace sinew {
namespace {

/// What is compared of each bone.
struct Outline {
    explicit Outline(const Skeleton& skeleton)
        : children(childrenOfBones(skeleton)),
          kinds(kindsOfBones(skeleton)),
          parts(bodyPartsOf(skeleton)),
          reach(kinds.size()) {
        for (BoneId bone = 0; bone < kinds.size(); ++bone) {
            heads.push_back(skeleton.bindHead(bone));
            sides.push_back(sideInName(skeleton.bones[bone].name));
            const BoneId parent = skeleton.bones[bone].parent;
            ranks.push_back(parent != kNone && parts[parent] == parts[bone] ? ranks[parent] + 1 : 0);
            if (parent == kNone) roots.push_back(bone);
            if (isOfTheBody(kinds[bone])) bounds.add(heads.back());
        }
        if (bounds.empty()) bounds = boundsOf(heads);
        for (auto bone = BoneId(kinds.size()); bone-- > 0;) {
            for (const BoneId child : children[bone])
                reach[bone] = std::max(reach[bone], reach[child] + glm::distance(heads[bone], heads[child]));
        }
    }

    /// The height, unless the creature is much longer than it is high. Arms do not count, as their pose changes.
    float size() const { return std::max({bounds.high.y - bounds.low.y, 0.5f * bounds.diagonal(), 1e-9f}); }

    Grouped<BoneId> children;
    std::vector<BoneKind> kinds;
    std::vector<BodyPart> parts;
    std::vector<float> reach;  // The longest way to a tip.
    std::vector<glm::vec3> heads;
    std::vector<int> sides;
    std::vector<int> ranks;  // Among the bones of one part, such as a finger's.
    std::vector<BoneId> roots;
    Box bounds;
};

/// The pairing of two trees that keeps who is above whom, and has the most likeness (after Zhang, 1996).
class TreeAlignment {
public:
    /// `toOurs` puts the first skeleton on the second.
    TreeAlignment(const Outline& theirs, const Outline& ours, std::span<const BoneId> known, const Transform& toOurs)
        : theirs_(theirs),
          ours_(ours),
          known_(known),
          scale_(toOurs.scale.x),
          isTaken_(ours.heads.size()),
          best_(theirs.heads.size() * ours.heads.size()) {
        for (const glm::vec3& head : theirs.heads) moved_.push_back(transformPoint(toOurs.matrix(), head));
        size_t named = 0;
        for (const BoneId bone : known) {
            if (bone != kNone) isTaken_[bone] = true;
            named += bone != kNone ? 1 : 0;
        }
        sharesNames_ = 2 * named > std::min(known.size(), isTaken_.size());
        for (auto a = BoneId(moved_.size()); a-- > 0;) {
            for (auto b = BoneId(isTaken_.size()); b-- > 0;) {
                float score = likeness(a, b) + sumOver(theirs.children[a], ours.children[b]);
                for (const BoneId child : theirs.children[a]) score = std::max(score, bestAt(child, b));
                for (const BoneId child : ours.children[b]) score = std::max(score, bestAt(a, child));
                best_[a * isTaken_.size() + b] = score;
            }
        }
    }

    float score() const { return sumOver(theirs_.roots, ours_.roots); }

    std::vector<BoneId> partners() const {
        std::vector<BoneId> found(std::from_range, known_);
        for (auto open = pairsOf(theirs_.roots, ours_.roots); !open.empty();) {
            const auto [a, b] = open.back();
            open.pop_back();
            const auto theirs =
                std::ranges::find(theirs_.children[a], bestAt(a, b), [&](BoneId child) { return bestAt(child, b); });
            const auto ours =
                std::ranges::find(ours_.children[b], bestAt(a, b), [&](BoneId child) { return bestAt(a, child); });
            if (theirs != theirs_.children[a].end()) {
                open.emplace_back(*theirs, b);
            } else if (ours != ours_.children[b].end()) {
                open.emplace_back(a, *ours);
            } else {
                if (likeness(a, b) > 0) found[a] = b;
                open.append_range(pairsOf(theirs_.children[a], ours_.children[b]));
            }
        }
        addBranchesThatHangElsewhere(found);
        return found;
    }

private:
    static constexpr float kSurelyAlike = 1.5f;

    float bestAt(BoneId a, BoneId b) const { return best_[a * isTaken_.size() + b]; }

    float likeness(BoneId a, BoneId b) const {
        if (known_[a] != kNone || isTaken_[b]) return known_[a] == b ? 5 : 0;
        const glm::vec3 apart = (moved_[a] - ours_.heads[b]) / ours_.size();
        const auto within = [](float distance, float width) {
            return std::exp(-distance * distance / (width * width));
        };
        const float coincides = within(glm::length(apart), 0.015f);
        const bool bothSayPart = theirs_.parts[a] != BodyPart::Unknown && ours_.parts[b] != BodyPart::Unknown;
        const bool samePart = bothSayPart && theirs_.parts[a] == ours_.parts[b];
        const float middle = ours_.bounds.centre().x;
        const bool otherSide =
            theirs_.sides[a] != 0 && ours_.sides[b] != 0
                ? theirs_.sides[a] != ours_.sides[b]
                : (moved_[a].x - middle) * (ours_.heads[b].x - middle) < 0 && std::abs(apart.x) > 0.04f;
        const bool sameKind =
            theirs_.kinds[a] == ours_.kinds[b] || (isOfTheBody(theirs_.kinds[a]) && isOfTheBody(ours_.kinds[b]));
        if (otherSide || (coincides < 0.5f && !samePart && (bothSayPart || !sameKind || sharesNames_))) return 0;
        const bool sameRank = samePart && theirs_.ranks[a] == ours_.ranks[b] && ours_.parts[b] != BodyPart::Spine;
        const float slack = 0.03f * ours_.size();
        const auto [shorter, longer] = std::minmax({theirs_.reach[a] * scale_ + slack, ours_.reach[b] + slack});
        // Lowering an arm leaves its fingers as far forward as they were.
        const float lies = within(glm::length(apart), 0.4f) * (0.5f + 0.5f * within(apart.z, 0.02f));
        return std::max(0.0f, 1.5f * coincides + 0.7f * lies + 0.7f * float(std::pow(shorter / longer, 2)) +
                                  (samePart ? 2.0f : 0) + (sameRank ? 0.7f : 0) + (sameKind ? 0 : -0.5f) - 0.5f);
    }

    /// Greedily, the best first.
    std::vector<std::pair<BoneId, BoneId>> pairsOf(std::span<const BoneId> theirs, std::span<const BoneId> ours) const {
        std::vector<std::pair<BoneId, BoneId>> all;
        for (const auto& [a, b] : std::views::cartesian_product(theirs, ours)) {
            if (bestAt(a, b) > 0) all.emplace_back(a, b);
        }
        std::ranges::stable_sort(all, std::greater(),
                                 [&](const auto& pair) { return bestAt(pair.first, pair.second); });
        std::vector<std::pair<BoneId, BoneId>> chosen;
        for (const auto& [a, b] : all) {
            if (std::ranges::none_of(chosen, [&](const auto& pair) { return pair.first == a || pair.second == b; }))
                chosen.emplace_back(a, b);
        }
        return chosen;
    }

    float sumOver(std::span<const BoneId> theirs, std::span<const BoneId> ours) const {
        float sum = 0;
        for (const auto& [a, b] : pairsOf(theirs, ours)) sum += bestAt(a, b);
        return sum;
    }

    /// Biped hangs the legs on the spine and the arms on the neck, and others a foot on its IK control.
    void addBranchesThatHangElsewhere(std::vector<BoneId>& found) const {
        std::vector<bool> isUsed(isTaken_.size());
        for (const BoneId bone : found) {
            if (bone != kNone) isUsed[bone] = true;
        }
        for (BoneId a = 0; a < found.size(); ++a) {
            float best = kSurelyAlike;
            const bool isOpen = found[a] == kNone;
            for (BoneId b = 0; isOpen && b < isUsed.size(); ++b) {
                if (!isUsed[b] && likeness(a, b) > best) std::tie(best, found[a]) = std::pair(likeness(a, b), b);
            }
            if (found[a] != kNone) isUsed[found[a]] = true;
        }
    }

    const Outline& theirs_;
    const Outline& ours_;
    std::span<const BoneId> known_;
    float scale_;
    std::vector<glm::vec3> moved_;
    std::vector<bool> isTaken_;
    bool sharesNames_ = false;  // Then a bone with no namesake is most likely just missing.
    std::vector<float> best_;
};

}  // namespace

void matchByPlace(const Skeleton& from, const Skeleton& to, std::vector<BoneId>& partners) {
    constexpr size_t kMaxPairs = 2'000'000;
    if (!std::ranges::contains(partners, kNone) || to.bones.empty() || from.bones.size() * to.bones.size() > kMaxPairs)
        return;
    const Outline theirs(from);
    const Outline ours(to);
    const auto standingOn = [&](float degrees) {
        const auto footOf = [](const Box& box) { return glm::vec3(box.centre().x, box.low.y, box.centre().z); };
        Transform moved{.rotation = rotationFromDegrees({0, degrees, 0}),
                        .scale = glm::vec3(ours.size() / theirs.size())};
        moved.translation = footOf(ours.bounds) - transformPoint(moved.matrix(), footOf(theirs.bounds));
        return moved;
    };
    const std::vector<BoneId> known = partners;
    float best = 0;
    for (const Transform& toOurs : {Transform{}, standingOn(0), standingOn(180)}) {
        const TreeAlignment alignment(theirs, ours, known, toOurs);
        if (alignment.score() <= 1.02f * best) continue;
        best = alignment.score();
        partners = alignment.partners();
    }
}

}  // namespace sinew
