#include "core/solve/heat_flow.h"

#include <numbers>

#include "core/base/parallel.h"

namespace sinew {
namespace {

/// exp(steps * (x - 1)) in Chebyshev polynomials, to a thousandth. So `steps` short steps cost about their square
/// root in passes (Tal-Ezer, 1989).
std::vector<float> chebyshevCoefficients(double steps) {
    std::vector<double> sums(size_t(3.4 * std::sqrt(steps)) + 4);
    const size_t nodes = sums.size();
    for (size_t node = 0; node < nodes; ++node) {
        const double x = std::cos(std::numbers::pi * (double(node) + 0.5) / double(nodes));
        const double value = std::exp(steps * (x - 1));
        std::pair<double, double> polynomials(x, 1);
        for (size_t degree = 0; degree < sums.size(); ++degree) {
            sums[degree] += value * polynomials.second * (degree == 0 ? 1 : 2);
            polynomials = {polynomials.second, 2 * x * polynomials.second - polynomials.first};
        }
    }
    // They sum to 1, or a level field would not stay as it is.
    const double total = std::ranges::fold_left(sums, 0.0, std::plus());
    std::vector<float> coefficients;
    for (const double sum : sums) coefficients.push_back(float(sum / total));
    return coefficients;
}

}  // namespace

uint32_t HeatFlow::addPoint(VertexId point) {
    uint32_t& slot = slots_.edit(point);
    if (slot == kNone) {
        slot = uint32_t(points_.size());
        points_.push_back(point);
    }
    return slot;
}

/// Adds cotangent weights that sum to 1, after a link to the point itself. Returns their sum over the point's area.
float HeatFlow::addLinks(const SkinView& skin, VertexId point) {
    std::vector<Link>& links = links_.items;
    links.push_back({slotOf(point), 0});
    const ptrdiff_t first = std::ssize(links);
    const auto add = [&](VertexId other, float weight) {
        const uint32_t slot = addPoint(other);
        const auto known = std::ranges::find(links.begin() + first, links.end(), slot, &Link::slot);
        known == links.end() ? links.push_back({slot, weight}) : void(known->weight += weight);
    };
    const std::vector<glm::vec3>& at = skin.rig.bindPositions;
    float area = 0;
    for (const uint32_t triangle : skin.topology.trianglesAt[point]) {
        const Triangle corners = skin.topology.pointsOf(skin.surface().triangles[triangle]);
        const int own = corners[0] == point ? 0 : 1 + int(corners[1] != point);
        const VertexId b = corners[(own + 1) % 3];
        const VertexId c = corners[(own + 2) % 3];
        const glm::vec3 toB = at[b] - at[point];
        const glm::vec3 toC = at[c] - at[point];
        const float doubleArea = glm::length(glm::cross(toB, toC));
        if (!(doubleArea > 1e-18f)) continue;
        area += doubleArea / 6;
        add(b, glm::dot(toC, toC - toB) / (2 * doubleArea));
        add(c, glm::dot(toB, toB - toC) / (2 * doubleArea));
    }
    float sum = 0;
    for (const Link& link : std::span(links).subspan(first)) sum += std::max(link.weight, 0.0f);
    // A negative weight would overshoot, and a quad's diagonal has next to none.
    links.erase(std::remove_if(links.begin() + first, links.end(),
                               [&](const Link& link) { return !(link.weight > 1e-3f * sum); }),
                links.end());
    sum = 0;
    for (const Link& link : std::span(links).subspan(first)) sum += link.weight;
    for (Link& link : std::span(links).subspan(first)) link.weight /= sum;
    links_.closeGroup();
    return sum > 0 ? sum / area : 0;
}

HeatFlow::HeatFlow(const SkinView& skin, std::span<const WeightedPoint> patch, float sigma)
    : slots_(skin.weights.size(), kNone) {
    for (const WeightedPoint& at : patch) addPoint(at.point);
    // How many times each point would have to step to its neighbours' mean.
    std::vector<float> steps;
    for (const WeightedPoint& at : patch) {
        const float stiffness = addLinks(skin, at.point);
        steps.push_back(stiffness > 0 ? std::max(0.5f * sigma * sigma * stiffness, 1.0f) : 0);
    }
    if (patch.empty()) return;

    // The stiffest point sets the number of passes, so a few slivers must not count in full.
    std::vector<float> sorted = steps;
    const auto middle = sorted.begin() + std::ssize(sorted) / 2;
    std::ranges::nth_element(sorted, middle);
    const float cap = std::clamp(4 * *middle, 4.0f, 1e5f);
    for (size_t i = 0; i < steps.size(); ++i) steps[i] = std::min(steps[i], cap) * patch[i].amount;
    const float most = std::max(std::ranges::max(steps), 1e-6f);
    for (size_t i = 0; i < steps.size(); ++i) {
        const auto links = std::span(links_.items).subspan(links_.starts[i], links_[i].size());
        for (Link& link : links) link.weight *= steps[i] / most;
        links.front().weight = 1 - steps[i] / most;
    }
    coefficients_ = chebyshevCoefficients(most);
}

std::vector<glm::vec4> HeatFlow::flow(std::vector<glm::vec4> values) const {
    if (coefficients_.empty()) return values;
    std::vector<glm::vec4> result = values;
    std::vector<glm::vec4> earlier = values;
    for (size_t i = 0; i < links_.size(); ++i) result[i] *= coefficients_[0];
    for (size_t degree = 1; degree < coefficients_.size(); ++degree) {
        const float coefficient = coefficients_[degree];
        parallelFor(links_.size(), 4096,
                    [&, now = values.data(), next = earlier.data(), sum = result.data()](size_t i) {
                        glm::vec4 stepped(0);
                        for (const auto& [slot, weight] : links_[i]) stepped += now[slot] * weight;
                        if (degree > 1) stepped = 2.0f * stepped - next[i];
                        next[i] = stepped;
                        sum[i] += stepped * coefficient;
                    });
        std::swap(values, earlier);
    }
    return result;
}

}  // namespace sinew
