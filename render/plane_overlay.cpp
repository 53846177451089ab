#include "render/plane_overlay.h"

namespace sinew {
namespace {

/// By character: the first bone at which its skeleton branches, or else its root.
std::vector<BoneId> hipsOf(const State& state) {
    const std::vector<Bone>& bones = state.skeleton->bones;
    std::vector<uint32_t> descendants(bones.size());
    std::vector<uint32_t> branches(bones.size());
    std::vector<BoneId> hips(state.assembly->characters().size(), kNone);
    for (auto bone = BoneId(bones.size()); bone-- > 0;) {
        BoneId& best = hips[state.assembly->characterOf(*state.skeleton, bone)];
        const auto rank = [&](BoneId of) { return std::pair(std::min(branches[of], 3U), descendants[of]); };
        if (best == kNone || rank(bone) >= rank(best)) best = bone;
        if (bones[bone].parent == kNone) continue;
        descendants[bones[bone].parent] += descendants[bone] + 1;
        branches[bones[bone].parent] += descendants[bone] > 1 ? 1 : 0;
    }
    return hips;
}

void drawPlane(Overlay& overlay, const Plane& plane, const Box& bounds, const Projection& projection) {
    constexpr glm::vec3 kColour{1.0f, 0.55f, 0.85f};
    const glm::vec3 centre = bounds.centre() - plane.heightOf(bounds.centre()) * plane.normal;
    const glm::vec3 ahead = unitOr(glm::cross(plane.normal, {0, 1, 0}), {1, 0, 0});
    const auto spanOf = [&](glm::vec3 way) {
        return way * (glm::dot(glm::abs(way), bounds.high - bounds.low) / 2 + 0.04f * bounds.diagonal());
    };
    const glm::vec3 depth = spanOf(ahead);
    const glm::vec3 height = spanOf(glm::cross(ahead, plane.normal));
    std::vector<glm::vec2> at;
    for (const glm::vec3& offset : {height + depth, height - depth, -height - depth, depth - height, height,
                                    height + 0.06f * bounds.diagonal() * plane.normal}) {
        const std::optional<glm::vec3> pixel = projection.toScreen(centre + offset);
        if (!pixel) return;
        at.emplace_back(*pixel);
    }
    overlay.triangle(at[0], at[1], at[2], {kColour, 0.07f});
    overlay.triangle(at[0], at[2], at[3], {kColour, 0.07f});
    overlay.path(std::span(at).first(4), true, 1.2f, {kColour, 0.8f});
    overlay.line(at[4], at[5], 1.2f, {kColour, 0.8f});
    const glm::vec2 way = glm::vec2(unitOr(glm::vec3(at[5] - at[4], 0), {})) * 4.0f;
    const glm::vec2 across(-way.y, way.x);
    overlay.triangle(at[5] + 2.0f * way, at[5] + across, at[5] - across, {kColour, 0.8f});
}

}  // namespace

void drawMirrorPlanes(Overlay& overlay, const State& state, const EvaluatedPose& evaluated,
                      const Projection& projection, MirrorAxis axis) {
    const Assembly& assembly = *state.assembly;
    const std::vector<BoneId> hips = hipsOf(state);
    for (CharacterId character = 0; character < hips.size(); ++character) {
        const std::optional<Plane>& plane = assembly.mirror(axis).planes()[character];
        const auto isShown = [&](MeshId mesh) { return state.isShown(mesh); };
        if (!plane || hips[character] == kNone ||
            std::ranges::none_of(assembly.characters()[character].meshes, isShown))
            continue;
        drawPlane(overlay, *plane, assembly.boundsOfLook(character),
                  {projection.worldToClip * evaluated.motionOf(hips[character]), projection.sizePixels});
    }
}

}  // namespace sinew
