#include "core/solve/bind/limbs.h"

#include <glm/gtc/quaternion.hpp>
#include <ranges>

#include "core/base/parallel.h"
#include "core/rig/surface_samples.h"

namespace sinew {
namespace {

class LimbLayout {
public:
    explicit LimbLayout(const Body& body)
        : body_(body), count_(uint32_t(body.kinds.size())), carriers_(count_), leads_(count_) {}

    std::vector<Limb> limbs() {
        findCarriers();
        for (BoneId bone = count_; bone-- > 0;) {
            leads_[bone] = leads_[bone] || !carriers_[bone].empty();
            if (leads_[bone] && body_.parentOf(bone) != kNone) leads_[body_.parentOf(bone)] = true;
        }
        for (BoneId bone = 0; bone < count_; ++bone) {
            if (!carriers_[bone].empty()) addLimbs(bone);
        }
        pointLeaves();
        parallelFor(limbs_.size(), 4, [&](size_t i) { measure(body_, limbs_[i]); });
        return std::move(limbs_);
    }

private:
    bool isLimb(BoneId bone) const {
        // A helper that is to have skin is taken at its word.
        return isOfTheBody(body_.kinds[bone]) || (body_.kinds[bone] == BoneKind::Helper && body_.isBound[bone]);
    }
    float gap(BoneId a, BoneId b) const { return glm::distance(body_.jointOf(a), body_.jointOf(b)) / body_.size; }

    /// It moves the whole character from the floor, and would take the soles or the crotch along.
    bool isRootInTheOpen(BoneId bone) const {
        for (BoneId above = body_.parentOf(bone); above != kNone; above = body_.parentOf(above)) {
            if (!carriers_[above].empty()) return false;
        }
        const auto isFarOff = [&](BoneId child) { return gap(bone, child) > 0.1f; };
        return body_.jointOf(bone).y < body_.bounds.low.y + 0.02f * body_.size &&
               !body_.encloses(body_.jointOf(bone)) && std::ranges::any_of(body_.children[bone], isFarOff) &&
               hasWord(body_.nameOf(bone), "root|reference|armature|origin|master|main|bone");
    }

    void findCarriers() {
        for (BoneId bone = 0; bone < count_; ++bone) {
            if (!body_.isBound[bone] || !isLimb(bone) || isRootInTheOpen(bone)) continue;
            const BoneId parent = body_.parentOf(bone);
            const bool standsIn =
                parent != kNone && !body_.isBound[parent] && carriers_[parent].empty() && isLimb(parent) &&
                body_.children[bone].empty() &&
                gap(bone, parent) < (body_.nameOf(bone).contains(body_.nameOf(parent)) ? 0.01f : 0.002f);
            carriers_[standsIn ? parent : bone] = {bone};
        }
        addTwists();
        for (BoneId bone = 0; bone < count_; ++bone) {
            if (body_.kinds[bone] == BoneKind::Head) findSkullCarrier(bone);
        }
        if (std::ranges::any_of(carriers_, [](const auto& bones) { return !bones.empty(); })) return;
        for (BoneId bone = 0; bone < count_; ++bone) {
            if (body_.isBound[bone]) carriers_[bone] = {bone};
        }
    }

    void findSkullCarrier(BoneId head) {
        bool hasFace = false;
        for (BoneId bone = head + 1; bone < count_; ++bone) {
            if (!body_.isBound[bone] || !body_.skin.skeleton.isAncestor(head, bone)) continue;
            hasFace = true;
            if (!hasWord(body_.nameOf(bone), "face") || !carriers_[head].empty()) continue;
            carriers_[head] = {bone};
        }
        for (BoneId above = body_.parentOf(head); hasFace && above != kNone && carriers_[head].empty();
             above = body_.parentOf(above)) {
            if (!carriers_[above].empty()) carriers_[head] = {carriers_[above].back()};
        }
    }

    /// The joints that a bone leads to, past any twist bones on the way.
    void addEnds(BoneId bone, std::vector<BoneId>& ends) const {
        for (const BoneId child : body_.children[bone]) {
            if (body_.kinds[child] == BoneKind::Twist || (gap(bone, child) < 1e-3f && carriers_[child].empty())) {
                addEnds(child, ends);
            } else if (gap(bone, child) >= 1e-3f) {
                ends.push_back(child);
            }
        }
    }

    /// A twist bone belongs to the limb that it lies on, which need not be its parent. Gives how far along that is.
    std::pair<BoneId, float> hostOf(BoneId twist) const {
        BoneId above = body_.parentOf(twist);
        while (above != kNone && body_.kinds[above] == BoneKind::Twist) above = body_.parentOf(above);
        if (above == kNone) return {kNone, 0};
        std::vector<BoneId> hosts{above};
        addEnds(above, hosts);
        if (body_.parentOf(above) != kNone) hosts.push_back(body_.parentOf(above));
        std::tuple<float, BoneId, float> best(0.03f * body_.size, kNone, 0);
        for (const BoneId host : hosts) {
            std::vector<BoneId> ends;
            addEnds(host, ends);
            for (const BoneId end : ends) {
                if (!isLimb(host) || !isLimb(end)) continue;
                const glm::vec3 from = body_.jointOf(host);
                const glm::vec3 to = body_.jointOf(end);
                const float along = closestOnSegment(body_.jointOf(twist), from, to);
                // At a joint, it is of the limb that starts there, unless it is its parent's last.
                const bool isLast = host == above &&
                                    hasWord(body_.nameOf(twist), "wrist|ankle|fore ?arm|lower ?arm|calf|shin") &&
                                    !isUpperLimb(host);
                const float miss = distanceToSegment(body_.jointOf(twist), from, to) +
                                   (isLast ? -0.005f : 0.005f) * body_.size * along;
                best = std::min(best, {miss, host, along});
            }
        }
        return {std::get<1>(best), std::get<2>(best)};
    }

    bool isUpperLimb(BoneId bone) const {
        return hasWord(body_.nameOf(bone), "thigh|up(per)? ?(leg|arm)|arm|shoulder") &&
               !hasWord(body_.nameOf(bone), "fore|low(er)?");
    }

    void addTwists() {
        std::map<BoneId, std::vector<std::pair<float, BoneId>>> twistsOf;
        for (BoneId bone = 0; bone < count_; ++bone) {
            if (!body_.isBound[bone] || body_.kinds[bone] != BoneKind::Twist) continue;
            const auto [host, along] = hostOf(bone);
            if (host == kNone) {
                carriers_[bone] = {bone};
            } else {
                twistsOf[host].emplace_back(along, bone);
            }
        }
        for (auto& [host, twists] : twistsOf) {
            // Those of an upper arm or a thigh hold its top still, unless the elbow hangs from them.
            const auto bearsALimb = [&](BoneId twist) {
                return std::ranges::any_of(body_.children[twist], [&](BoneId child) { return isLimb(child); });
            };
            const bool hostIsLast = (isUpperLimb(host) || std::ranges::max(twists).first < 0.1f) &&
                                    std::ranges::none_of(twists | std::views::values, bearsALimb);
            for (const BoneId carrier : carriers_[host]) twists.emplace_back(hostIsLast ? 2 : -1, carrier);
            std::ranges::sort(twists);
            carriers_[host].assign_range(twists | std::views::values);
        }
    }

    void addLimbs(BoneId bone) {
        const glm::vec3 joint = body_.jointOf(bone);
        std::vector<BoneId> all;
        addEnds(bone, all);
        std::vector<BoneId> ends = all;
        std::erase_if(ends, [&](BoneId end) { return !leads_[end]; });
        if (ends.empty() || body_.kinds[bone] == BoneKind::Head) {
            Limb& leaf = limbs_.emplace_back(bone, joint, joint, true, false, carriers_[bone]);
            const auto marksTip = [&](BoneId end) {
                return body_.kinds[end] <= BoneKind::Helper && body_.kinds[end] != BoneKind::Strand &&
                       body_.children[end].empty() &&
                       glm::dot(unitOr(body_.jointOf(end) - joint, {}), onwardOf(bone)) > 0.3f;
            };
            std::erase_if(all, [&](BoneId end) { return !marksTip(end); });
            if (all.size() == 1 && body_.tree.closest(body_.jointOf(all.front()), {}, 0.03f * body_.size).found())
                leaf.to = body_.jointOf(all.front());
            return;
        }
        const auto straightness = [&](BoneId end) {
            const bool sideways =
                body_.kinds[end] == BoneKind::Clavicle || hasWord(body_.nameOf(end), "thigh|up(per)? ?(leg|arm)|thumb");
            return glm::dot(unitOr(body_.jointOf(end) - joint, {}), onwardOf(bone)) - (sideways ? 2.0f : 0.0f);
        };
        const BoneId straightest = std::ranges::max(ends, {}, straightness);
        for (const BoneId end : ends) {
            // Where a limb branches off, the stretch up to its joint is the parent's, but not the joint's own flesh.
            const bool carriesOn = ends.size() == 1 || (end == straightest && straightness(end) > 0.7f);
            limbs_.emplace_back(bone, joint, glm::mix(joint, body_.jointOf(end), carriesOn ? 1 : 0.75f), false,
                                !carriesOn, carriers_[bone]);
        }
    }

    glm::vec3 onwardOf(BoneId bone) const {
        BoneId above = body_.parentOf(bone);
        while (above != kNone && gap(above, bone) < 1e-3f) above = body_.parentOf(above);
        return above == kNone ? glm::vec3(0, 1, 0) : unitOr(body_.jointOf(bone) - body_.jointOf(above), {0, 1, 0});
    }

    /// A pigtail or a large head may have no nearer joint than a finger's.
    bool mayCarry(BoneId leaf, glm::vec3 position, uint32_t piece) const {
        const BoneId parent = body_.parentOf(leaf);
        const float reach = parent == kNone ? 1 : std::max(2.5f * gap(parent, leaf), 0.04f);
        return glm::distance(position, body_.jointOf(leaf)) < reach * body_.size &&
               body_.pieces.bounds[piece].distanceTo(body_.jointOf(leaf)) < 0.015f * body_.size;
    }

    /// A last bone with no marker at its tip points into the skin that lies beyond it.
    void pointLeaves() {
        std::vector<glm::vec4> beyond(limbs_.size(), glm::vec4(0));
        for (const auto& [position, normal, triangle] : sampleSurface(body_.skin.rig, body_.meshes, 12000)) {
            const auto remoteness = [&](const Limb& limb) {
                return limb.distanceTo(position) * (limb.isLeaf ? 0.99f : 1);
            };
            const auto nearest = std::ranges::min_element(limbs_, {}, remoteness);
            if (body_.kinds[nearest->bone] == BoneKind::Head ||
                mayCarry(nearest->bone, position, body_.pieceAt(triangle)))
                beyond[size_t(nearest - limbs_.begin())] += glm::vec4(position, 1);
        }
        for (const auto& [limb, sum] : std::views::zip(limbs_, beyond)) {
            if (limb.from != limb.to) continue;
            const glm::vec3 reach = sum.w > 0 ? glm::vec3(sum) / sum.w - limb.from : glm::vec3(0);
            limb.to += 1.3f * reach + 0.003f * body_.size * onwardOf(limb.bone);
        }
    }

    const Body& body_;
    uint32_t count_;
    std::vector<std::vector<BoneId>> carriers_;  // By bone; empty if it has no limb.
    std::vector<bool> leads_;                    // It has a limb, or a bone under it has.
    std::vector<Limb> limbs_;
};

}  // namespace

void Limb::give(float share, glm::vec3 point, Row& row) const {
    const float along = closestOnSegment(point, from, to);
    const float ramp = 0.6f / float(carriers.size());
    float given = 0;
    for (size_t k = 0; k < carriers.size(); ++k) {
        const float border = float(k + 1) / float(carriers.size());
        const float upToHere =
            k + 1 == carriers.size() ? 1 : std::clamp((border + ramp - along) / (2 * ramp), given, 1.0f);
        if (upToHere > given) weightOf(row, carriers[k]) += share * (upToHere - given);
        given = upToHere;
    }
}

void measure(const Body& body, Limb& limb) {
    constexpr int kRaysPerThird = 16;
    constexpr int kRays = 3 * kRaysPerThird;
    const glm::vec3 along = unitOr(limb.to - limb.from, {0, 1, 0});
    std::array<float, kRays> reaches{};
    std::map<uint32_t, std::array<uint32_t, 3>> crossings;  // A bit for each ray.
    for (int ray = 0; ray < kRays; ++ray) {
        const glm::vec3 from = glm::mix(limb.from, limb.to, (float(ray) + 0.5f) / kRays);
        body.cast({from, glm::angleAxis(2.4f * float(ray), along) * perpendicularTo(along)}, 0.4f * body.size,
                  [&](uint32_t piece, float distance) {
                      if (reaches[ray] == 0) reaches[ray] = distance;
                      crossings[piece][ray / kRaysPerThird] |= 1U << ray % kRaysPerThird;
                      return true;
                  });
    }
    std::ranges::sort(reaches);
    limb.girth = reaches[kRays / 2];
    for (const auto& [piece, thirds] : crossings) {
        const auto counts = thirds | std::views::transform(std::popcount<uint32_t>);
        limb.wraps[piece] = {float(std::ranges::max(counts)) / kRaysPerThird,
                             float(std::ranges::fold_left(counts, 0, std::plus())) / kRays};
    }
}

std::vector<Limb> limbsOf(const Body& body) { return LimbLayout(body).limbs(); }

}  // namespace sinew
