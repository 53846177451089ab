#include "render/skin_buffers.h"

#include <glm/gtc/type_precision.hpp>
#include <ranges>

#include "core/base/parallel.h"

namespace sinew {
namespace {

static_assert(kPageSize == 256 && Table::kWidth == 4096, "skin.glsl finds pages and texels by shifting");

std::vector<uint32_t> unionOf(std::span<const uint32_t> a, std::span<const uint32_t> b) {
    std::vector<uint32_t> both;
    std::ranges::set_union(a, b, std::back_inserter(both));
    return both;
}

float changeAt(const State& state, const State& opened, VertexId vertex) {
    thread_local Row now;
    thread_local Row before;
    state.rules.sharesOf(state.weights[vertex], now);
    opened.rules.sharesOf(opened.weights[vertex], before);
    const float change = largestDifference(now, before);
    return change > 1e-6f ? change : 0;
}

/// The shown bones' weight in what is painted on, as surface.vert works it out for the composite.
float paintedAt(const State& state, const DisplayOptions& display, VertexId vertex) {
    const RowView row = state.edited()[vertex];
    float shown = 0;
    for (const BoneId bone : display.bones) shown += weightIn(row, bone);
    const bool asShare = shown > 0 && !display.storedWeights && state.rules.bones[display.bones.front()].deforms;
    return asShare ? shown / state.rules.deformingSum(row) : shown;
}

uint16_t unit16(float value) { return uint16_t(std::ceil(std::min(value, 1.0f) * 65535)); }

}  // namespace

SkinBuffers::SkinBuffers(Gl& gl, const Surface& surface)
    : surface_(surface),
      vertexArray_(gl),
      corners_(gl),
      positions_(gl),
      pageTable_(gl, Table::kTwoIntegers),
      influences_(gl, Table::kTwoIntegers),
      joints_(gl, Table::kFourFloats),
      duals_(gl, Table::kFourFloats),
      marks_(gl, Table::kFourFractions) {
    corners_.assign(surface.corners);
    marks_.allocate(pagesFor(surface.vertexCount()) * kPageSize);
    duals_.assign(std::array<JointDual, 1>{});
    vertexArray_.attribute(0, positions_, 3, GL_FLOAT, sizeof(glm::vec3), 0);
    vertexArray_.attribute(1, corners_, 1, GL_UNSIGNED_INT, sizeof(Corner), offsetof(Corner, vertex));
    vertexArray_.attribute(2, corners_, 4, GL_INT_2_10_10_10_REV, sizeof(Corner), offsetof(Corner, normal));
    vertexArray_.attribute(3, corners_, 2, GL_FLOAT, sizeof(Corner), offsetof(Corner, uv));
}

void SkinBuffers::layOutWeights() {
    places_.resize(weights_.size());
    roomOfPage_.resize(weights_.size());
    usedSlots_ = 0;
    for (size_t page = 0; page < weights_.size(); ++page) {
        places_[page] = {uint32_t(usedSlots_), weights_[page].stride};
        roomOfPage_[page] = weights_[page].stride;
        usedSlots_ += weights_[page].slots.size();
    }
    // Pages that outgrow their place move into the spare room.
    allocatedSlots_ = usedSlots_ + usedSlots_ / 4 + size_t(64) * kPageSize;
    influences_.allocate(allocatedSlots_);
    for (size_t page = 0; page < weights_.size(); ++page)
        influences_.write(places_[page].firstSlot, weights_[page].slots);
    pageTable_.assign(places_);
    uploadedBytes_ += usedSlots_ * sizeof(Influence);
}

void SkinBuffers::uploadWeights(std::span<const uint32_t> pages) {
    size_t needed = usedSlots_;
    for (const uint32_t page : pages) {
        if (places_.empty() || weights_[page].stride > roomOfPage_[page]) needed += weights_[page].slots.size();
    }
    if (places_.empty() || needed > allocatedSlots_) {
        layOutWeights();
        return;
    }
    for (const uint32_t page : pages) {
        const WeightPage& content = weights_[page];
        if (content.stride > roomOfPage_[page]) {
            places_[page].firstSlot = uint32_t(std::exchange(usedSlots_, usedSlots_ + content.slots.size()));
            roomOfPage_[page] = content.stride;
        }
        if (std::exchange(places_[page].stride, content.stride) != content.stride)
            pageTable_.write(page, std::array{places_[page]});
        influences_.write(places_[page].firstSlot, content.slots);
        uploadedBytes_ += content.slots.size() * sizeof(Influence);
    }
}

void SkinBuffers::uploadMarks(std::span<const uint32_t> pages, const ValueAt& valueAt) {
    std::vector<std::array<glm::u16vec4, kPageSize>> marks(pages.size());
    parallelFor(pages.size(), 16, [&](size_t i) {
        const SelectionPage& page = selection_[pages[i]];

        for (uint32_t row = 0; row < kPageSize; ++row) {
            const VertexId vertex = pages[i] * kPageSize + row;
            glm::u16vec4& mark = marks[i][row];
            mark = {page.strengths[row] * 257, page.hidden[row] == 0 ? 0 : 65535, 0, 0};
            if (vertex < surface_.dualQuaternionBlend.size()) mark.w = unit16(surface_.dualQuaternionBlend[vertex]);
            if (valueAt) mark.z = unit16(valueAt(vertex));
        }
    });
    for (size_t i = 0; i < pages.size(); ++i) marks_.write(size_t(pages[i]) * kPageSize, marks[i]);
    uploadedBytes_ += marks.size() * sizeof(marks[0]);
}

void SkinBuffers::uploadJoints(const State& state) {
    struct Packed {
        JointMatrix matrix;
        glm::vec4 about;
    };
    const Skeleton& skeleton = *state.skeleton;
    std::vector<BoneId> boneOfNode(skeleton.nodes.size());
    std::vector<glm::vec4> about(skeleton.bones.size());
    for (BoneId bone = 0; bone < about.size(); ++bone) {
        boneOfNode[skeleton.bones[bone].node] = bone;
        // Three bytes fit a float exactly.
        about[bone].z = glm::dot(glm::floor(boneColour(bone) * 255.0f), {1, 256, 65536});
    }
    for (const BoneId bone : shownBones_) {
        if (bone < about.size()) about[bone].y = 1;
    }
    std::vector<Packed> packed;
    packed.reserve(evaluated_->matrices().size() + 1);
    for (const Skin& skin : skeleton.skins) {
        for (BoneId stored = 0; stored < about.size(); ++stored) {
            glm::vec4 own = about[boneOfNode[skin.joints[stored].node]];
            own.x = state.rules.bones[stored].deforms ? 1 : 0;
            packed.push_back({evaluated_->matrices()[packed.size()], own});
        }
    }
    packed.emplace_back();  // A buffer may not be empty.
    joints_.assign(packed);
    if (!evaluated_->duals().empty()) duals_.assign(evaluated_->duals());
    uploadedBytes_ += packed.size() * sizeof(Packed) + evaluated_->duals().size_bytes();
}

void SkinBuffers::uploadRestPositions() {
    std::vector<glm::vec3> positions(surface_.corners.size());
    const std::span<const glm::vec3> rest = evaluated_->restPositions();
    std::ranges::transform(surface_.corners, positions.begin(),
                           [&](const Corner& corner) { return rest[corner.vertex]; });
    positions_.assign(positions);
    uploadedBytes_ += positions.size() * sizeof(glm::vec3);
}

std::vector<uint32_t> SkinBuffers::update(const State& state, const std::shared_ptr<const EvaluatedPose>& evaluated,
                                          const DisplayOptions& display, const State& opened) {
    const std::shared_ptr<const EvaluatedPose> previous = std::exchange(evaluated_, evaluated);
    if (!previous || previous->restPositions().data() != evaluated->restPositions().data()) uploadRestPositions();
    const bool otherBones = std::exchange(shownBones_, display.bones) != display.bones;
    const bool otherKind = std::exchange(showsStored_, display.storedWeights) != display.storedWeights;
    if (otherBones || previous != evaluated) uploadJoints(state);
    const std::vector<uint32_t> reweighted = weights_.catchUp(state.weights.pages);
    if (!reweighted.empty()) uploadWeights(reweighted);
    const bool otherSwitches = previous && !previous->isOf(state.skeleton, state.rules, previous->pose());
    return updateMarks(state, display, opened, reweighted,
                       otherSwitches || (shown_ == Shown::Canvas && (otherBones || otherKind)));
}

std::vector<uint32_t> SkinBuffers::updateMarks(const State& state, const DisplayOptions& display, const State& opened,
                                               std::span<const uint32_t> reweighted, bool allStale) {
    const Shown before = std::exchange(shown_, Shown::Composite);
    const bool byWeight = display.shading == Shading::Weights;
    revalued_.clear();
    ValueAt valueAt;
    if (display.shading == Shading::Difference) {
        shown_ = Shown::Difference;
        revalued_.assign_range(reweighted);
        valueAt = [&](VertexId vertex) { return changeAt(state, opened, vertex); };
    } else if (display.shading == Shading::Coverage && state.stack.active == kBaseLayer) {
        shown_ = Shown::Everything;
        valueAt = [](VertexId) { return 1.0f; };
    } else if (display.shading >= Shading::Coverage || (byWeight && display.mask != kNone)) {
        const VertexValues& values = byWeight ? state.masks[display.mask].values
                                     : display.shading == Shading::Distortion
                                         ? distortion_.of(state)
                                         : state.stack.layers[state.stack.active].coverage;
        shown_ = Shown::Values;
        revalued_ = values_.catchUp(values.pages);
        valueAt = [&](VertexId vertex) { return values[vertex]; };
    } else if (byWeight && !state.stack.paintsComposite()) {
        shown_ = Shown::Canvas;
        revalued_ = canvas_.catchUp(state.edited().pages);
        valueAt = [&](VertexId vertex) { return paintedAt(state, display, vertex); };
    }
    if (valueAt && (shown_ != before || allStale))
        revalued_.assign_range(std::views::iota(0U, uint32_t(state.weights.pages.size())));
    const std::vector<uint32_t> marked = unionOf(selection_.catchUp(state.selection.pages), revalued_);
    uploadMarks(marked, valueAt);
    return unionOf(marked, reweighted);
}

void SkinBuffers::bind(Program& program) const {
    vertexArray_.bind();
    int unit = 0;
    for (const auto& [name, buffer] :
         {std::pair("pageTable", &pageTable_), std::pair("influences", &influences_), std::pair("joints", &joints_),
          std::pair("duals", &duals_), std::pair("marks", &marks_)}) {
        buffer->bind(unit);
        program.set(name, unit++);
    }
    program.set("showsValues", showsValues());
    const float forAll = evaluated_->duals().empty() ? 0 : 1;
    program.set("dualBlend", evaluated_->pose().skinning == SkinningMethod::AsInFile ? -forAll : forAll);
}

void SkinBuffers::chooseInstance(Program& program, InstanceId instance) const {
    const Instance& placed = evaluated_->skeleton().instances[instance];
    program.set("firstJoint", placed.skinned() ? int(evaluated_->firstJoint(instance)) : -1);
    program.set("isProp", !placed.skinned());
    program.set("rigidMatrix", evaluated_->rigidMatrix(instance));
    program.set("placement", placed.placement);
}

}  // namespace sinew
