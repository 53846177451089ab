#include "core/solve/optimize/membrane.h"

#include <set>

#include "core/base/parallel.h"

namespace sinew {
namespace {

/// How much creasing counts against stretching.
constexpr float kBending = 8;

}  // namespace

Membrane::Membrane(const SkinView& skin, const WriteRule& rule, const Training& training,
                   std::span<const VertexId> points)
    : skin_(skin), training_(training) {
    std::vector<VertexId> tiedTo(points.size());
    parallelFor(points.size(), 256, [&](size_t i) {
        const RowView own = skin.weights[points[i]];
        tiedTo[i] = training.contacts.nearest(points[i], [&](VertexId other) {
            return !skin.weights[other].empty() && totalDifference(own, skin.weights[other]) < 1;
        });
        if (tiedTo[i] != kNone) tiedTo[i] = skin.topology.pointOf[tiedTo[i]];
        if (tiedTo[i] == points[i]) tiedTo[i] = kNone;
    });
    std::vector<Candidates> candidates = findCandidates(skin, rule, training, points, tiedTo);
    std::vector<VertexId> freeTies;
    for (size_t i = 0; i < points.size(); ++i) {
        const auto isWeighted = [&](VertexId nearby) { return skin.rules.deformingSum(skin.weights[nearby]) > 0; };
        const auto around = skin.topology.neighbours[points[i]];
        if (candidates[i].count < 2 || training.isRigid[training.pieces.of[points[i]]] || around.empty() ||
            !isWeighted(points[i]) || !std::ranges::all_of(around, isWeighted))
            continue;
        nodes[nodeOf(points[i])].bones = std::move(candidates[i]);
        freeTies.push_back(tiedTo[i]);
    }
    freeCount = uint32_t(nodes.size());

    std::vector<std::pair<uint32_t, Spring>> ties;
    for (uint32_t node = 0; node < freeCount; ++node) {
        if (freeTies[node] == kNone) continue;
        const uint32_t other = nodeOf(freeTies[node]);
        const glm::vec3 gap = nodes[node].position - nodes[other].position;
        const float area = areaAt(skin, nodes[node].point) * training.scale * training.scale;
        const float stiffness = std::min(area / (glm::dot(gap, gap) + 9e-6f), 2.0f);
        ties.push_back({node, {other, stiffness, false}});
        ties.push_back({other, {node, stiffness, false}});
    }
    for (uint32_t node = 0; node < freeCount; ++node) {
        for (const uint32_t triangle : skin.topology.trianglesAt[nodes[node].point]) {
            const Triangle corners = skin.topology.pointsOf(skin.surface().triangles[triangle]);
            Triangle numbered{nodeOf(corners[0]), nodeOf(corners[1]), nodeOf(corners[2])};
            if (skin.rig.reflected[skin.surface().meshOf(skin.surface().triangles[triangle][0])])
                std::swap(numbered[0], numbered[1]);
            if (std::ranges::min(numbered) == node) triangles.push_back(numbered);
        }
    }
    const auto tiesOf = Grouped<Spring>::collect(nodes.size(), [&](auto emit) {
        for (const auto& [node, tie] : ties) emit(node, tie);
    });
    for (uint32_t node = 0; node < tiesOf.size(); ++node) addSprings(node, tiesOf[node]);
    buildMatrix();
    planRounds();
}

uint32_t Membrane::nodeOf(VertexId point) {
    const auto [entry, isNew] = numbers_.try_emplace(point, uint32_t(nodes.size()));
    if (!isNew) return entry->second;
    Node& node =
        nodes.emplace_back(point, training_.scaled(skin_.rig.bindPositions[point]), skin_.rig.bindNormals()[point]);
    node.bones.held = skin_.sharesAt(point);
    return entry->second;
}

void Membrane::addSprings(uint32_t index, std::span<const Spring> ties) {
    const VertexId point = nodes[index].point;
    const size_t first = springs.items.size();
    for (const uint32_t triangle : skin_.topology.trianglesAt[point]) {
        Triangle corners = skin_.topology.pointsOf(skin_.surface().triangles[triangle]);
        std::ranges::rotate(corners, std::ranges::find(corners, point));
        const auto at = [&](int k) { return training_.scaled(skin_.rig.bindPositions[corners[size_t(k)]]); };
        const float doubleArea = std::max(glm::length(glm::cross(at(1) - at(0), at(2) - at(0))), 1e-12f);
        nodes[index].area += doubleArea / 6;
        for (const int k : {1, 2}) {
            if (corners[size_t(k)] == point || skin_.rules.deformingSum(skin_.weights[corners[size_t(k)]]) == 0)
                continue;
            const uint32_t to = nodeOf(corners[size_t(k)]);
            auto spring = std::find_if(springs.items.begin() + ptrdiff_t(first), springs.items.end(),
                                       [&](const Spring& known) { return known.to == to; });
            if (spring == springs.items.end()) spring = springs.items.insert(spring, {to, 0, true});
            spring->stiffness += glm::dot(at(0) - at(3 - k), at(k) - at(3 - k)) / doubleArea / 2;
        }
    }
    Node& node = nodes[index];
    for (Spring& spring : std::span(springs.items).subspan(first)) {
        spring.stiffness = std::clamp(spring.stiffness, 0.05f, 10.0f);
        node.conductance += spring.stiffness;
        node.curvature += spring.stiffness * (node.position - nodes[spring.to].position);
    }
    node.bending = node.conductance > 0 ? kBending / node.conductance : 0;
    springs.items.append_range(ties);
    springs.closeGroup();
}

void Membrane::buildMatrix() {
    std::vector<uint32_t> slots(nodes.size(), kNone);
    for (uint32_t row = 0; row < freeCount; ++row) {
        const auto first = uint32_t(matrix.items.size());
        const auto add = [&](uint32_t column, float value) {
            if (slots[column] == kNone || slots[column] < first) {
                slots[column] = uint32_t(matrix.items.size());
                matrix.items.push_back({column, 0});
            }
            matrix.items[slots[column]].value += value;
        };
        const auto addCurvatureOf = [&](uint32_t node, float factor) {
            add(node, factor * nodes[node].bending * nodes[node].conductance);
            for (const Spring& spring : springs[node])
                add(spring.to, spring.isEdge ? -factor * nodes[node].bending * spring.stiffness : 0);
        };
        addCurvatureOf(row, nodes[row].conductance);
        for (const auto& [to, stiffness, isEdge] : springs[row]) {
            add(row, 2 * stiffness);
            add(to, -2 * stiffness);
            if (isEdge) addCurvatureOf(to, -stiffness);
        }
        matrix.closeGroup();
    }
}

void Membrane::planRounds() {
    constexpr uint32_t kBlock = 128;
    std::vector<size_t> roundOf;
    for (uint32_t begin = 0; begin < freeCount; begin += kBlock) {
        const Range block{begin, std::min(begin + kBlock, freeCount)};
        std::set<size_t> taken;
        for (uint32_t row = block.begin; row < block.end; ++row) {
            for (const Entry& entry : matrix[row]) {
                if (entry.column < begin) taken.insert(roundOf[entry.column / kBlock]);
            }
        }
        size_t round = 0;
        while (taken.contains(round)) ++round;
        roundOf.push_back(round);
        rounds.resize(std::max(rounds.size(), round + 1));
        rounds[round].push_back(block);
    }
}

}  // namespace sinew
