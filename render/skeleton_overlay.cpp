#include "render/skeleton_overlay.h"

namespace sinew {
namespace {

struct Drawn {
    glm::vec2 head;
    glm::vec2 tail;

    float halfWidth() const { return glm::clamp(glm::distance(head, tail) * 0.075f, 1.2f, 6.0f); }
};

std::optional<Drawn> drawnAt(const EvaluatedPose& evaluated, const Projection& projection, BoneId bone) {
    const auto head = projection.toScreen(evaluated.head(bone));
    const auto tail = projection.toScreen(evaluated.tail(bone));
    return head && tail ? std::optional(Drawn{*head, *tail}) : std::nullopt;
}

/// A slim kite that is nearly clear, since the weights behind it are what matters.
void drawBone(Overlay& overlay, const Drawn& bone, glm::vec3 colour, bool stressed) {
    const float width = bone.halfWidth();
    if (glm::distance(bone.head, bone.tail) > 1) {
        const glm::vec2 along = glm::normalize(bone.tail - bone.head);
        const glm::vec2 across = glm::vec2(-along.y, along.x) * width;
        const glm::vec2 waist = glm::mix(bone.head, bone.tail, 0.18f);
        const std::array outline{bone.head, waist + across, bone.tail, waist - across};
        overlay.triangle(bone.head, waist + across, bone.tail, {colour, stressed ? 0.6f : 0.3f});
        overlay.triangle(bone.head, waist - across, bone.tail, {colour * 0.6f, stressed ? 0.6f : 0.3f});
        overlay.path(outline, true, stressed ? 1.5f : 1.0f,
                     stressed ? glm::vec4(colour, 1) : glm::vec4(0.04f, 0.04f, 0.06f, 0.6f));
    }
    const float radius = glm::clamp(width * 0.6f, 1.3f, 3.2f);
    overlay.dot(bone.head, radius + 0.9f, {0.04f, 0.04f, 0.06f, 0.7f});
    overlay.dot(bone.head, radius, {colour, 0.95f});
}

}  // namespace

void drawSkeleton(Overlay& overlay, const EvaluatedPose& evaluated, const Rules& rules, const std::vector<bool>& idle,
                  const Projection& projection, std::span<const BoneId> chosen, BoneId hovered) {
    const std::vector<Bone>& bones = evaluated.skeleton().bones;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        const auto drawn = drawnAt(evaluated, projection, bone);
        if (!drawn) continue;
        if (idle[bone] && bone != hovered) {
            overlay.line(drawn->head, drawn->tail, 1, {0.8f, 0.8f, 0.85f, 0.18f});
            overlay.dot(drawn->head, 1.5f, {0.8f, 0.8f, 0.85f, 0.3f});
            continue;
        }
        const auto parent =
            bones[bone].parent == kNone ? std::nullopt : drawnAt(evaluated, projection, bones[bone].parent);
        if (parent && glm::distance(parent->tail, drawn->head) > 2) {
            const float along = closestOnSegment(drawn->head, parent->head, parent->tail);
            overlay.line(glm::mix(parent->head, parent->tail, along), drawn->head, 1, {0.8f, 0.8f, 0.85f, 0.22f});
        }
        glm::vec3 colour = rules.bones[bone].deforms ? glm::vec3(0.86f, 0.87f, 0.9f) : glm::vec3(0.4f);
        if (rules.bones[bone].locked) colour = {0.95f, 0.45f, 0.42f};
        drawBone(overlay, *drawn, colour, bone == hovered);
    }
    for (size_t i = chosen.size(); i-- > 0;) {
        const auto drawn = drawnAt(evaluated, projection, chosen[i]);
        if (drawn)
            drawBone(overlay, *drawn, i == 0 ? glm::vec3(0.45f, 0.95f, 1) : glm::vec3(0.25f, 0.62f, 0.95f), true);
    }
}

std::vector<BoneId> bonesAt(const EvaluatedPose& evaluated, const Projection& projection, glm::vec2 pixel) {
    constexpr float kSlackPixels = 5;
    std::vector<std::pair<float, BoneId>> nearby;
    for (BoneId bone = 0; bone < evaluated.skeleton().bones.size(); ++bone) {
        const auto drawn = drawnAt(evaluated, projection, bone);
        if (!drawn) continue;
        // A joint belongs to the bone that starts there, and a short bone wins over a long one behind it.
        const float distance = distanceToSegment(pixel, drawn->head, glm::mix(drawn->head, drawn->tail, 0.92f));
        if (distance > drawn->halfWidth() + kSlackPixels) continue;
        nearby.emplace_back(distance + 0.005f * glm::distance(drawn->head, drawn->tail), bone);
    }
    std::ranges::sort(nearby);
    std::vector<BoneId> bones(nearby.size());
    std::ranges::transform(nearby, bones.begin(), &std::pair<float, BoneId>::second);
    return bones;
}

}  // namespace sinew
