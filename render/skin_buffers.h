#pragma once

#include "core/solve/distortion_map.h"
#include "render/display_options.h"
#include "render/gl.h"

namespace sinew {

/// What skin.glsl reads. Each update uploads only what has changed: pages of weights after a dab, and
/// bone matrices after posing.
class SkinBuffers {
public:
    /// `surface` must outlive it.
    SkinBuffers(Gl& gl, const Surface& surface);

    /// `opened` is what Difference shading compares with. Returns the pages whose weights or marks changed.
    std::vector<uint32_t> update(const State& state, const std::shared_ptr<const EvaluatedPose>& evaluated,
                                 const DisplayOptions& display, const State& opened);
    /// Sets the vertex array, and the program's samplers and skinning uniforms.
    void bind(Program& program) const;
    void chooseInstance(Program& program, InstanceId instance) const;

    /// The pages on which the last update changed a value that is shown in place of the weights.
    std::span<const uint32_t> revaluedPages() const { return revalued_; }
    bool showsValues() const { return shown_ > Shown::Difference; }
    size_t uploadedBytes() const { return uploadedBytes_; }
    static constexpr int kFirstFreeUnit = 5;

private:
    /// The number that colours a vertex, where the shader cannot work it out from the weights.
    using ValueAt = std::function<float(VertexId)>;

    enum class Shown : uint8_t { Composite, Difference, Values, Canvas, Everything };

    struct PagePlace {
        uint32_t firstSlot = 0;
        uint32_t stride = 0;
    };

    void uploadWeights(std::span<const uint32_t> pages);
    void layOutWeights();
    void uploadMarks(std::span<const uint32_t> pages, const ValueAt& valueAt);
    std::vector<uint32_t> updateMarks(const State& state, const DisplayOptions& display, const State& opened,
                                      std::span<const uint32_t> reweighted, bool allStale);
    void uploadJoints(const State& state);
    void uploadRestPositions();

    const Surface& surface_;
    VertexArray vertexArray_;
    Buffer corners_;
    Buffer positions_;
    Table pageTable_;
    Table influences_;
    Table joints_;
    Table duals_;
    Table marks_;

    // What the buffers now hold.
    Pages<WeightPage> weights_;
    Pages<SelectionPage> selection_;
    std::shared_ptr<const EvaluatedPose> evaluated_;
    std::vector<BoneId> shownBones_;
    DistortionMap distortion_;
    Pages<ValuePage> values_;
    Pages<WeightPage> canvas_;
    std::vector<uint32_t> revalued_;

    bool showsStored_ = false;
    Shown shown_ = Shown::Composite;
    std::vector<PagePlace> places_;
    std::vector<uint32_t> roomOfPage_;
    size_t usedSlots_ = 0;
    size_t allocatedSlots_ = 0;
    size_t uploadedBytes_ = 0;
};

}  // namespace sinew
