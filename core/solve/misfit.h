#pragma once

#include <optional>

#include "core/weights/skin_view.h"

namespace sinew {

/// How a source of weights stands against the model that is to take them.
struct Misfit {
    float sizeRatio = 1;  ///< The source's size over the model's.
    glm::vec3 offset{0};  ///< From the model to the source.
    /// The part of the shared bones that is still out of place once size and place are allowed for.
    float bonesOutOfPlace = 0;

    /// The likely cause, as words that end a sentence; nothing if they stand alike.
    std::optional<std::string> cause(float tolerance, float sameSize = 1.04f) const;
};

/// By their skeletons, if at least three weighted bones of `source` have a partner in `bones`.
std::optional<Misfit> misfitOfSkeletons(const SkinView& source, std::span<const BoneId> bones, const Skeleton& model,
                                        float tolerance);

}  // namespace sinew
