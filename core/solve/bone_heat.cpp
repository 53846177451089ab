#include "core/solve/bone_heat.h"

#include "core/base/parallel.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

float tune(const char* name, float value) { return getenv(name) ? float(atof(getenv(name))) : value; }

struct Segment {
    BoneId bone;
    glm::vec3 from;
    glm::vec3 to;

    glm::vec3 nearestTo(glm::vec3 point) const { return glm::mix(from, to, closestOnSegment(point, from, to)); }
};

/// Files hold joints, not bones. This gives each bone the stretch of the body that it carries.
class SegmentLayout {
public:
    SegmentLayout(const State& state, std::span<const BoneId> bones)
        : skeleton_(*state.skeleton),
          tree_(state.rig->bindTree()),
          size_(state.rig->bindBounds.diagonal()),
          bones_(bones),
          isUsed_(skeleton_.bones.size()),
          leadsToUsed_(skeleton_.bones.size()) {
        for (const BoneId bone : bones) isUsed_[bone] = leadsToUsed_[bone] = true;
        for (auto bone = BoneId(isUsed_.size()); bone-- > 0;) {
            if (leadsToUsed_[bone] && parentOf(bone) != kNone) leadsToUsed_[parentOf(bone)] = true;
        }
        children_ = Grouped<BoneId>::collect(isUsed_.size(), [&](auto emit) {
            for (BoneId bone = 0; bone < isUsed_.size(); ++bone) {
                if (parentOf(bone) != kNone) emit(parentOf(bone), bone);
            }
        });
        findBoneAxis();
    }

    std::vector<Segment> segments() const {
        std::vector<Segment> all;
        for (const BoneId bone : bones_) addSegments(bone, all);
        return all;
    }

private:
    BoneId parentOf(BoneId bone) const { return skeleton_.bones[bone].parent; }
    glm::mat3 axesOf(BoneId bone) const {
        const glm::mat3 axes(skeleton_.nodes[skeleton_.bones[bone].node].bindWorld);
        return {unitOr(axes[0], {}), unitOr(axes[1], {}), unitOr(axes[2], {})};
    }

    /// Most rigs point the same local axis of every bone at the next one.
    void findBoneAxis() {
        glm::vec3 votes(0);
        float voters = 0;
        for (const BoneId bone : bones_) {
            if (children_[bone].size() != 1) continue;
            votes += glm::abs(unitOr(skeleton_.bindHead(children_[bone].front()) - skeleton_.bindHead(bone), {}) *
                              axesOf(bone));
            ++voters;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (votes[axis] > 0.8f * voters) axis_ = axis;
        }
    }

    /// The way that a bone points, going by its own axes if the rig is regular, and else by its parent.
    glm::vec3 directionOf(BoneId bone) const {
        const BoneId parent = parentOf(bone);
        const glm::vec3 onward = parent == kNone
                                     ? glm::vec3(0, 1, 0)
                                     : unitOr(skeleton_.bindHead(bone) - skeleton_.bindHead(parent), {0, 1, 0});
        if (!axis_) return onward;
        // Mirrored limbs often point the axis backward, and then their parents do too.
        const glm::vec3 reference = parent == kNone ? axesOf(bone)[*axis_] : axesOf(parent)[*axis_];
        const bool backward = glm::dot(reference, onward) < -0.9f && glm::dot(axesOf(bone)[*axis_], onward) < 0;
        return axesOf(bone)[*axis_] * (backward ? -1.0f : 1.0f);
    }

    void addSegments(BoneId bone, std::vector<Segment>& all) const {
        const glm::vec3 head = skeleton_.bindHead(bone);
        const glm::vec3 direction = directionOf(bone);
        std::vector<glm::vec3> ends;
        for (const BoneId child : children_[bone]) {
            const glm::vec3 end = skeleton_.bindHead(child);
            // Joints at the end of a chain mark its tip; unused ones elsewhere are helpers and attachments.
            const bool marksTip = children_[bone].size() == 1 && glm::dot(unitOr(end - head, {}), direction) > 0.7f;
            if ((leadsToUsed_[child] || marksTip) && glm::distance(end, head) > 1e-3f * size_) ends.push_back(end);
        }
        if (ends.empty()) {
            // It runs on to near where it would leave the body.
            const float parentLength =
                parentOf(bone) == kNone ? size_ : glm::distance(head, skeleton_.bindHead(parentOf(bone)));
            const float longest = std::clamp(tune("LL", 2) * parentLength, 0.02f * size_, 0.3f * size_);
            const SurfacePoint exit = tree_.firstHit({head, direction}, size_);
            ends.push_back(head +
                           direction * (exit.found() ? std::min(tune("EX", 0.85f) * exit.distance, longest) : 0));
        }
        // Where a limb branches off, the stretch up to its joint is the parent's, but not the joint's own flesh.
        for (const glm::vec3& end : ends) {
            const bool inLine = ends.size() == 1 || glm::dot(unitOr(end - head, {}), direction) > 0.9f;
            all.push_back({bone, head, glm::mix(head, end, inLine ? 1 : tune("BR", 0.6f))});
        }
    }

    const Skeleton& skeleton_;
    const TriangleTree& tree_;
    float size_;
    std::span<const BoneId> bones_;
    std::vector<bool> isUsed_;
    std::vector<bool> leadsToUsed_;
    Grouped<BoneId> children_;
    std::optional<int> axis_;
};

struct Heat {
    Row bones;
    float distance = kInfinity;
    bool seen = false;
};

class Heater {
public:
    Heater(const State& state, std::vector<Segment> segments, std::span<const uint32_t> shellOf)
        : state_(state),
          segments_(std::move(segments)),
          shellOf_(shellOf),
          tree_(state.rig->bindTree()),
          size_(state.rig->bindBounds.diagonal()) {}

    Heat at(VertexId point, std::vector<std::pair<float, uint32_t>>& scratch) const {
        const glm::vec3 position = state_.rig->bindPositions[point];
        scratch.clear();
        for (uint32_t i = 0; i < segments_.size(); ++i)
            scratch.emplace_back(glm::distance(segments_[i].nearestTo(position), position), i);
        constexpr ptrdiff_t kMostTried = 6;
        const ptrdiff_t tried = std::min(kMostTried, std::ssize(scratch));
        std::ranges::partial_sort(scratch, scratch.begin() + tried);

        Heat heat;
        for (const auto& [distance, index] : std::span(scratch).first(size_t(tried))) {
            // Bones that meet at a joint are equally near to the outside of its bend.
            if (distance > std::min(heat.distance * 1.0001f, tune("FAR", 2.5f) * scratch.front().first)) break;
            if (!sees(point, segments_[index].nearestTo(position))) continue;
            weightOf(heat.bones, segments_[index].bone) = 1;
            heat.distance = std::min(heat.distance, distance);
            heat.seen = true;
        }
        if (!heat.seen) heat = {{{segments_[scratch.front().second].bone, 1}}, scratch.front().first};
        normalize(heat.bones);
        return heat;
    }

private:
    /// Only the point's own shell can block the view: clothes have the body between them and their bones.
    bool sees(VertexId point, glm::vec3 target) const {
        const glm::vec3 position = state_.rig->bindPositions[point];
        const Ray ray{position, unitOr(target - position, {0, 1, 0})};
        const float length = glm::distance(position, target);
        float travelled = 1e-4f * size_;
        for (int layer = 0; layer < 8 && travelled < length; ++layer) {
            const SurfacePoint hit = tree_.firstHit({ray.at(travelled), ray.direction}, length - travelled);
            if (!hit.found()) break;
            if (shellOf_[state_.topology->pointOf[state_.surface().triangles[hit.triangle][0]]] == shellOf_[point])
                return false;
            travelled += hit.distance + 1e-4f * size_;
        }
        return true;
    }

    const State& state_;
    std::vector<Segment> segments_;
    std::span<const uint32_t> shellOf_;
    const TriangleTree& tree_;
    float size_;
};

struct Shells {
    std::vector<uint32_t> of;  // By point.
    std::vector<Box> bounds;
};

Shells findShells(const State& state) {
    std::vector<VertexId> points;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        if (state.topology->isPoint(vertex)) points.push_back(vertex);
    }
    const Grouped<uint32_t> pieces = piecesOf(*state.topology, points);
    Shells shells{std::vector<uint32_t>(state.weights.size()), std::vector<Box>(pieces.size())};
    for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
        for (const uint32_t i : pieces[piece]) {
            shells.of[points[i]] = piece;
            shells.bounds[piece].add(state.rig->bindPositions[points[i]]);
        }
    }
    return shells;
}

/// Buttons, teeth and buckles should ride on the body, not bend with it.
void stiffenSmallShells(const State& state, const Shells& shells, std::span<const VertexId> points,
                        std::vector<Row>& rows) {
    const float small = tune("SM", 0.04f) * state.rig->bindBounds.diagonal();
    std::map<uint32_t, Row> means;
    for (size_t i = 0; i < points.size(); ++i) {
        if (shells.bounds[shells.of[points[i]]].diagonal() < small) addScaled(means[shells.of[points[i]]], rows[i], 1);
    }
    for (auto& [shell, mean] : means) normalize(mean);
    for (size_t i = 0; i < points.size(); ++i) {
        if (const auto mean = means.find(shells.of[points[i]]); mean != means.end()) rows[i] = mean->second;
    }
}

}  // namespace

std::vector<Row> boneHeat(const State& state, std::span<const VertexId> points, std::span<const BoneId> bones,
                          Progress& progress) {
    const Shells shells = findShells(state);
    const Heater heater(state, SegmentLayout(state, bones).segments(), shells.of);
    const float nearest = 1e-3f * state.rig->bindBounds.diagonal();
    std::vector<Row> toward(points.size());
    std::vector<float> pull(points.size());
    parallelRanges(points.size(), 256, [&](size_t begin, size_t end) {
        progress.reach(0.1f);
        std::vector<std::pair<float, uint32_t>> scratch;
        for (size_t i = begin; i < end; ++i) {
            Heat heat = heater.at(points[i], scratch);
            // A trace of heat from an unseen bone decides nothing where any is seen, and keeps an island solvable.
            pull[i] = (heat.seen ? tune("C", 1) : 1e-3f) / std::pow(std::max(heat.distance, nearest), 2.0f);
            toward[i] = std::move(heat.bones);
        }
    });
    std::vector<Row> rows = diffuse(
        state, {points, [&](VertexId point) { return state.rules.sharesOf(state.weights[point]); }, 0, pull, toward},
        progress);
    for (size_t i = 0; i < rows.size(); ++i) {
        // Heat reaches everywhere. Its faint tails fade out here, instead of being cut off at the influence limit.
        const float faint = tune("F", 0.03f);
        for (Influence& share : rows[i]) share.weight = std::min(share.weight, 2 * (share.weight - faint));
        dropZeros(rows[i]);
        if (rows[i].empty()) rows[i] = std::move(toward[i]);
        normalize(rows[i]);
    }
    stiffenSmallShells(state, shells, points, rows);
    return rows;
}

}  // namespace sinew
