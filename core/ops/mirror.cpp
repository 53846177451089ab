#include "core/base/parallel.h"
#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/ops/whole_rows.h"
#include "core/solve/diffusion.h"

namespace sinew {
namespace {

enum class From : uint8_t { Positive, Negative, Flip };

class Mirroring {
public:
    Mirroring(State& state, int axis, From from)
        : state_(state),
          before_(state.edited()),
          mirror_(state.rig->mirror(axis)),
          from_(from),
          partners_(oppositeBones(state.editedSkin(), mirror_)),
          tolerance_(1e-5f * state.rig->bindBounds.diagonal()) {}

    Report run(Progress& progress) {
        std::vector<float> amounts(before_.size());
        parallelFor(amounts.size(), 4096, [&](size_t point) { amounts[point] = amountAt(VertexId(point)); });
        std::vector<WeightedPoint> matched;
        std::vector<WeightedPoint> unmatched;
        matched.reserve(amounts.size());
        for (VertexId point = 0; point < amounts.size(); ++point) {
            if (amounts[point] > 0)
                (mirror_.imageOf(point).found() ? matched : unmatched).push_back({point, amounts[point]});
        }
        EditStats stats = proposeRows(
            state_, matched, NewJoints::Allowed,
            [&](size_t index, RowView row, Row& proposal) { propose(matched[index].point, row, proposal); });

        // What has no twin is filled from around it. A loose part with none, such as a sword, is left alone.
        const std::vector<VertexId> holes = pointsIn(unmatched);
        const auto known = [&](VertexId point) { return state_.rules.sharesOf(state_.edited()[point]); };
        const EditStats filled =
            proposeRows(state_, unmatched, NewJoints::Allowed,
                        inpaint(state_.editedSkin(), holes, known, [](VertexId) { return Row{}; }, progress));
        stats.add(filled);
        Report report = Report::of(stats);
        if (filled.reached > 0)
            report.summary +=
                phrase("; %1 have no twin, and were filled from around them or left", std::to_string(filled.reached));
        return report;
    }

private:
    float amountAt(VertexId point) const {
        if (!state_.topology->isPoint(point) || sideOf(point) > 0) return 0;
        const Mirror::Image& image = mirror_.imageOf(point);
        const float own = state_.reachOf(point);
        if (!image.found() || state_.selection.count() == 0 || !state_.isSkinned(point) ||
            state_.selection.isHidden(point))
            return own;
        // Selecting the side that is finished, or the one to be written, comes to the same.
        const auto [a, b, c] = state_.topology->pointsOf(image.corners);
        const glm::vec3 across(state_.reachOf(a), state_.reachOf(b), state_.reachOf(c));
        return std::max(own, std::min(glm::dot(across, image.barycentric) * 1.001f, 1.0f) * state_.maskOf(point));
    }
    /// 1 on the side that is read, -1 on the one that is written, and 0 on the centre line.
    int sideOf(VertexId vertex) const {
        const float offset = state_.rig->bindPositions[vertex][mirror_.axis] - mirror_.plane;
        if (from_ == From::Flip) return -1;
        if (std::abs(offset) <= tolerance_) return 0;
        return (offset > 0) == (from_ == From::Positive) ? 1 : -1;
    }

    void addSwapped(RowView row, float factor, Row& sum) const {
        for (const auto& [bone, weight] : row) weightOf(sum, partners_[bone]) += weight * factor;
    }

    void propose(VertexId point, RowView own, Row& proposal) const {
        if (sideOf(point) == 0) {
            addScaled(proposal, own, 0.5f);
            addSwapped(own, 0.5f, proposal);
            limitInPairs(proposal);
            return;
        }
        // A triangle that straddles the centre has corners on the side that is being replaced.
        const Mirror::Image& image = mirror_.imageOf(point);
        glm::vec3 weights = image.barycentric;
        for (int k = 0; k < 3 && from_ != From::Flip; ++k) {
            if (sideOf(image.corners[k]) < 0 || before_[image.corners[k]].empty()) weights[k] *= 1e-4f;
        }
        for (int k = 0; k < 3; ++k) {
            if (weights[k] > 0)
                addSwapped(before_[image.corners[k]], weights[k] / (weights.x + weights.y + weights.z), proposal);
        }
    }

    /// The write rule would drop one bone of a pair, and leave the centre line lopsided.
    void limitInPairs(Row& row) const {
        std::erase_if(row, [&](const Influence& influence) { return !state_.rules.bones[influence.bone].deforms; });
        while (row.size() > std::max(state_.rules.influenceLimit, 2U)) {
            const BoneId weakest = std::ranges::min(row, {}, &Influence::weight).bone;
            std::erase_if(row, [&](const Influence& influence) {
                return influence.bone == weakest || influence.bone == partners_[weakest];
            });
        }
    }

    State& state_;
    Weights before_;
    const Mirror& mirror_;
    From from_;
    std::vector<BoneId> partners_;
    float tolerance_;
};

Report mirror(State& state, const Arguments& arguments, Progress& progress) {
    return Mirroring(state, arguments.choice<int>("axis"), arguments.choice<From>("from")).run(progress);
}

}  // namespace

Operations mirrorOperations() {
    return {
        {"mirror",
         "Copy one side's weights to the other side's bones, in the bind pose. A selection on either side limits it.",
         {Parameter::choice("axis", {"x", "y", "z"}, "The axis to mirror along, with Y up"),
          Parameter::choice(
              "from", {"positive", "negative", "flip"},
              "The side that is read; +X is the left of a character that faces you. flip swaps the sides.")},
         mirror,
         Writes::ActiveLayer}};
}

}  // namespace sinew
