#include "core/solve/predict/twins.h"

#include "core/weights/skin_view.h"

namespace sinew {

Twins::Twins(const SkinView& skin)
    : skin_(skin), mirror_(skin.assembly.mirror()), partners_(mirroredBones(skin, mirror_)), weights_(skin.weights) {}

Row Twins::mirrored(RowView row) const {
    Row shares;
    for (const auto& [bone, share] : skin_.rules.sharesOf(row)) weightOf(shares, partners_[bone]) += share;
    return shares;
}

std::optional<Twins::Twin> Twins::acrossFrom(VertexId point) const {
    const Mirror::Image& image = mirror_.imageOf(point);
    for (int corner = 0; corner < 3; ++corner) {
        if (image.barycentric[corner] < 0.9f) continue;
        const VertexId twin = skin_.topology.pointOf[image.corners[corner]];
        if (Row shares = mirrored(weights_[twin]); !shares.empty()) return Twin{twin, std::move(shares)};
    }
    return std::nullopt;
}

std::optional<Twins::Twin> Twins::of(VertexId point) const {
    std::optional<Twin> twin = acrossFrom(point);
    if (!twin || twin->point == point) return std::nullopt;
    std::vector<float> differences;
    for (const VertexId nearby : skin_.topology.neighbours[point]) {
        const std::optional<Twin> other = acrossFrom(nearby);
        differences.push_back(other ? largestDifference(other->shares, skin_.rules.sharesOf(weights_[nearby]))
                                    : kInfinity);
    }
    std::ranges::sort(differences);
    twin->sigma = differences.empty() ? kInfinity : differences[differences.size() / 2];
    return twin->sigma < kInfinity ? twin : std::nullopt;
}

}  // namespace sinew
