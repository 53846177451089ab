#include "core/solve/misfit.h"

#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {

std::optional<std::string> Misfit::cause(float tolerance, float sameSize) const {
    const auto times = [](float ratio) { return fixedText(ratio, ratio < 10 ? 2 : 0); };
    if (sizeRatio > sameSize) return phrase("the size: the source is %1 times as large", times(sizeRatio));
    if (sizeRatio < 1 / sameSize) return phrase("the size: the source is %1 times as small", times(1 / sizeRatio));
    if (glm::length(offset) > tolerance)
        return phrase("the place: the source stands %1 m away", fixedText(glm::length(offset), 2));
    if (bonesOutOfPlace > 0.1f)
        return phrase("the pose: the two were bound with their limbs in different places, or face different ways");
    return std::nullopt;
}

std::optional<Misfit> misfitOfSkeletons(const SkinView& source, std::span<const BoneId> bones, const Skeleton& model,
                                        float tolerance) {
    const std::vector<uint32_t> usage = countVerticesByBone(source.weights, bones.size());
    std::vector<BoneId> shared;
    std::vector<float> ratios;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        // A bone that is missing here has its parent's partner.
        const BoneId parent = source.skeleton.bones[bone].parent;
        if (usage[bone] == 0 || bones[bone] == kNone || (parent != kNone && bones[parent] == bones[bone])) continue;
        shared.push_back(bone);
        if (parent == kNone || bones[parent] == kNone) continue;
        // Lengths, unlike extents, are the same in any pose.
        const float ours = glm::distance(model.bindHead(bones[bone]), model.bindHead(bones[parent]));
        if (ours > 0)
            ratios.push_back(glm::distance(source.skeleton.bindHead(bone), source.skeleton.bindHead(parent)) / ours);
    }
    if (shared.size() < 3 || ratios.empty()) return std::nullopt;
    std::ranges::sort(ratios);

    Misfit misfit{.sizeRatio = std::max(ratios[ratios.size() / 2], 1e-9f)};
    const glm::vec3 theirRoot = source.skeleton.bindHead(shared.front());
    const glm::vec3 ourRoot = model.bindHead(bones[shared.front()]);
    misfit.offset = theirRoot - ourRoot;
    for (const BoneId bone : shared) {
        const glm::vec3 fitted = (source.skeleton.bindHead(bone) - theirRoot) / misfit.sizeRatio + ourRoot;
        if (glm::distance(fitted, model.bindHead(bones[bone])) > tolerance)
            misfit.bonesOutOfPlace += 1 / float(shared.size());
    }
    return misfit;
}

}  // namespace sinew
