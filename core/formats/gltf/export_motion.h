#pragma once

#include "core/formats/gltf/builder.h"
#include "core/state/state.h"

namespace sinew::gltf {

/// Writes the skeleton's nodes under their own numbers, below one root that makes the file upright, and
/// every clip, sampled frame by frame.
class MotionExport {
public:
    /// All must outlive it.
    MotionExport(const State& state, Json& json, Builder& builder) : state_(state), json_(json), builder_(builder) {}

    /// Returns the root. Call it first.
    size_t addNodes();
    /// `meshNodes` has the glTF node of each instance.
    void addClips(std::span<const size_t> meshNodes);

private:
    struct Frame {
        std::vector<Transform> locals;  // By glTF node.
        std::vector<float> morphs;
    };

    std::vector<float> timesOf(const Clip& clip) const;
    Frame frameAt(const PoseBase& base) const;
    void findShearedNodes();
    void addChannel(Json& animation, size_t node, const char* path, size_t input, const std::vector<float>& values,
                    size_t width);

    const State& state_;
    Json& json_;
    Builder& builder_;
    /// FBX can keep a parent's uneven scale from shearing a child. glTF needs a node between them for that.
    std::vector<NodeId> needHelpers_;
};

}  // namespace sinew::gltf
