#include "core/solve/bind/limb_choice.h"

#include <ranges>

namespace sinew {
namespace {

/// Spreading over the surface will soften the shares again.
constexpr float kSharpness = 1.3f;

constexpr size_t kMaxWeighed = 10;
constexpr float kSight = 0.66f;

}  // namespace

LimbChoice::LimbChoice(const Body& body, std::span<const Limb> limbs) : body_(body), limbs_(limbs) {
    for (const Limb& limb : limbs) {
        if (body.kinds[limb.bone] == BoneKind::Head) findHangingPieces(limb);
    }
}

bool LimbChoice::bears(const Limb& limb, BoneId head) const {
    const Skeleton& skeleton = body_.skin.skeleton;
    return limb.bone == head || skeleton.isAncestor(head, limb.bone) ||
           (!limb.isBranch && skeleton.isAncestor(limb.bone, head));
}

void LimbChoice::findHangingPieces(const Limb& head) {
    const glm::vec3 up = unitOr(head.to - head.from, {0, 1, 0});
    const auto isOnTheSkull = [&](VertexId point) {
        const glm::vec3 position = body_.positionOf(point);
        return glm::dot(position - head.from, up) > 0.3f * head.girth && head.distanceTo(position) < 2 * head.girth;
    };
    for (uint32_t piece = 0; piece < body_.pieces.size(); ++piece) {
        const auto isWrapped = [&](const Limb& limb) {
            const BoneKind kind = body_.kinds[limb.bone];
            return kind != BoneKind::Head && kind != BoneKind::Neck &&
                   limb.wrapOf(piece).most > (bears(limb, head.bone) || limb.isBranch ? 0.9f : 0.6f);
        };
        if (body_.pieces.bounds[piece].distanceTo(head.to) < 2 * head.girth &&
            std::ranges::any_of(body_.pieces.points[piece], isOnTheSkull) && std::ranges::none_of(limbs_, isWrapped))
            skullOf_[piece] = head.bone;
    }
}

float LimbChoice::wrapOf(uint32_t piece) const {
    return std::ranges::max(limbs_ | std::views::transform([&](const Limb& limb) { return limb.wrapOf(piece).most; }));
}

// The factors, and kSight, come from a logistic regression on the artists' weights of the tuning characters.
float LimbChoice::scoreOf(const Limb& limb, VertexId point) const {
    const glm::vec3 position = body_.positionOf(point);
    const glm::vec3 away = (position - limb.nearestTo(position)) / body_.size;
    const float distance = glm::length(away) + 1e-6f;
    const float girth = limb.girth / body_.size;
    const float along = glm::dot(away, unitOr(limb.to - limb.from, {})) / distance;
    const float beforeJoint = std::max(-along, 0.0f);
    const float pastEnd = std::max(along, 0.0f);
    const float facingAway = glm::dot(away, body_.skin.rig.bindNormals()[point]) / distance;
    const float outsideFlesh = std::log1p(std::max(distance - girth, 0.0f) / (girth + 0.005f));
    const Limb::Wrap wrap = limb.wrapOf(body_.pieces.of[point]);

    float score = -1.96f * std::log(distance + 0.002f) - 1.82f * beforeJoint + 0.42f * along * along +
                  1.14f * facingAway - 1.95f * outsideFlesh;
    score += 0.73f * wrap.most + 1.41f * wrap.mean;
    score +=
        0.24f * std::log(glm::distance(limb.from, limb.to) / body_.size + 0.01f) - 0.37f * std::log(girth + 0.005f);
    score += limb.isLeaf ? 0.50f - 0.55f * beforeJoint : -1.86f * pastEnd;
    score += limb.isBranch ? -0.32f + 1.51f * pastEnd : 0;
    switch (body_.kinds[limb.bone]) {
        case BoneKind::Head: return score + 0.71f;
        case BoneKind::Neck: return score - 0.41f;
        case BoneKind::Clavicle: return score - 0.58f;
        case BoneKind::Helper: return score - 1.54f;
        default: return score;
    }
}

// Only the point's own piece can block the view: clothes have the body between them and their bones.
bool LimbChoice::sees(VertexId point, glm::vec3 target) const {
    const glm::vec3 position = body_.positionOf(point);
    bool clear = true;
    body_.cast({position, unitOr(target - position, {0, 1, 0})}, glm::distance(position, target),
               [&](uint32_t piece, float) { return clear = piece != body_.pieces.of[point]; });
    return clear;
}

LimbChoice::Choice LimbChoice::at(VertexId point) const {
    const glm::vec3 position = body_.positionOf(point);
    const auto skull = skullOf_.find(body_.pieces.of[point]);
    thread_local std::vector<std::pair<float, const Limb*>> storage;
    auto& near = storage;
    near.clear();
    for (const Limb& limb : limbs_) {
        if (skull == skullOf_.end() || bears(limb, skull->second))
            near.emplace_back(limb.distanceTo(position) - 0.7f * limb.girth, &limb);
    }
    const auto last = near.begin() + ptrdiff_t(std::min(near.size(), kMaxWeighed));
    std::ranges::partial_sort(near, last);
    near.erase(last, near.end());

    for (auto& [score, limb] : near) score = scoreOf(*limb, point);
    constexpr float kHopeless = 4;
    std::ranges::sort(near, std::greater());
    std::erase_if(near, [best = near.front().first](const auto& entry) { return entry.first < best - kHopeless; });
    for (auto& [score, limb] : near) score += near.size() > 1 && sees(point, limb->nearestTo(position)) ? kSight : 0;
    std::ranges::sort(near, std::greater());

    Choice choice{.distance = near.front().second->distanceTo(position)};
    for (auto entry = near.begin(); entry != near.end(); ++entry) {
        const auto& [score, limb] = *entry;
        // A bone that branches counts once.
        if (std::any_of(near.begin(), entry, [&](const auto& better) { return better.second->bone == limb->bone; }))
            continue;
        limb->give(std::exp(kSharpness * (score - near.front().first)), position, choice.shares);
    }
    normalize(choice.shares);
    return choice;
}

}  // namespace sinew
