#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/ops/operation.h"

namespace sinew {

/// Adds clips, and shows the first of them as it is.
inline void addClips(State& state, std::vector<Clip> added) {
    std::vector<Clip> clips = *state.clips;
    state.pose.base = {PoseBase::Kind::Clip, uint32_t(clips.size()), added.front().startSeconds};
    state.pose.offsets.clear();
    for (Clip& clip : added) clips.emplace_back(std::move(clip)).added = true;
    makeNamesUnique(clips, "clip");
    state.clips = std::make_shared<const std::vector<Clip>>(std::move(clips));
}

}  // namespace sinew
