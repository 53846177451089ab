#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/rig/ids.h"
#include "core/rig/transform.h"

namespace sinew {

/// Overwrites the node transforms and morph weights that are animated, at a time in seconds.
using Motion = std::function<void(double seconds, std::span<Transform> locals, std::span<float> morphs)>;

struct Clip {
    std::string name;
    double startSeconds = 0;  ///< On the file's own timeline.
    double endSeconds = 0;
    double framesPerSecond = 30;
    Motion motion;
    std::vector<float> keySeconds;  ///< Sorted; empty where the keys are not known.
    bool generated = false;         ///< Made by Sinew, so its poses say nothing about how the rig is used.
    bool added = false;             ///< Generated or borrowed, and so gone when the file is closed.
};

/// Keys for one property, as glTF has them.
struct Track {
    enum class Property : uint8_t { Translation, Rotation, Scale, Morph };
    enum class Interpolation : uint8_t { Step, Linear, Cubic };

    uint32_t target = 0;  ///< A node, or a morph target.
    Property property = Property::Translation;
    Interpolation interpolation = Interpolation::Linear;
    std::vector<float> seconds;  ///< Not empty.
    /// One to a key, or for Cubic three: in-tangent, value, out-tangent. Rotations are x, y, z, w.
    std::vector<glm::vec4> values;
};

/// A clip that spans its keys, at the frame rate that they suggest. Throws Error for keys that are damaged.
Clip keyedClip(std::string name, std::vector<Track> tracks);

}  // namespace sinew
