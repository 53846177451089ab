#include <ranges>

#include "core/base/parallel.h"
#include "core/paint/brushes/catalogue.h"
#include "core/paint/smoothing.h"
#include "core/solve/heat_flow.h"

namespace sinew {
namespace {

/// A full step onto the neighbours' mean would swap a zigzag instead of flattening it.
constexpr float kLargestSmoothingStep = 0.75f;

/// For a flood, which has no radius.
RowEdit smoothOneEdge(const DabContext& dab) {
    return [dab](const WeightedPoint& at, Row& row) {
        const WeightedPoint step{at.point, at.amount * kLargestSmoothingStep};
        return dab.painted == nullptr ? smoothRow(dab.before, dab.target.rule(), step, row, dab.brush.newBones)
                                      : smoothPainted(dab.before, dab.target.rule(), step, row, *dab.painted);
    };
}

/// How far a dab at full strength spreads a weight: a standard deviation, as a part of the radius.
constexpr float kSpreadPerRadius = 0.15f;

/// The selection and the mask scale the result instead, as they do for every brush.
std::shared_ptr<const HeatFlow> flowUnder(const DabContext& dab) {
    std::vector<WeightedPoint> patch;
    for (const auto& [point, amount] : dab.footprint) {
        if (amount > 0 && dab.target.reachOf(point) > 0) patch.push_back({point, amount * dab.brush.strength});
    }
    return std::make_shared<const HeatFlow>(dab.target.skin(), patch, kSpreadPerRadius * dab.radius);
}

RowEdit diffusePainted(const DabContext& dab) {
    const auto heat = flowUnder(dab);
    std::vector<glm::vec4> values;
    for (const VertexId point : heat->points()) values.emplace_back(dab.valueAt(point));
    return dab.changing([dab, heat, flowed = heat->flow(std::move(values))](VertexId point, float) {
        const float value = flowed[heat->slotOf(point)].x;
        return std::abs(value - dab.valueAt(point)) < 1e-4f ? Change{}
                                                            : Change::towards(value, dab.target.reachOf(point));
    });
}

RowEdit diffuseAllBones(const DabContext& dab) {
    const auto heat = flowUnder(dab);
    const Rules& rules = dab.target.rule().rules();
    const auto scaleOf = [&rules](RowView row) { return rules.autoNormalize ? 1 / rules.deformingSum(row) : 1; };

    // The bones that are there, four to a field.
    std::vector<uint32_t> columnOf(rules.bones.size(), kNone);
    std::vector<BoneId> bones;
    std::vector<std::vector<glm::vec4>> fields;
    for (const auto [slot, point] : std::views::enumerate(heat->points())) {
        const float scale = scaleOf(dab.before[point]);
        for (const auto& [bone, weight] : dab.before[point]) {
            if (!rules.bones[bone].deforms) continue;
            if (columnOf[bone] == kNone) {
                columnOf[bone] = uint32_t(bones.size());
                bones.push_back(bone);
                fields.resize((bones.size() + 3) / 4, std::vector<glm::vec4>());
                fields.back().resize(heat->points().size(), glm::vec4(0));
            }
            fields[columnOf[bone] / 4][slot][int(columnOf[bone] % 4)] = weight * scale;
        }
    }
    parallelFor(fields.size(), 1, [&](size_t i) { fields[i] = heat->flow(std::move(fields[i])); });
    std::ranges::sort(bones);

    return [=, fields = std::move(fields)](const WeightedPoint& at, Row& row) {
        // The tail of the flow is long, and no truer than this.
        constexpr float kFaintestTail = 0.001f;
        thread_local Row proposal;
        proposal.clear();
        const uint32_t slot = heat->slotOf(at.point);
        const float scale = row.empty() ? 0 : scaleOf(row);
        float change = 0;
        for (const BoneId bone : bones) {
            const float flowed = fields[columnOf[bone] / 4][slot][int(columnOf[bone] % 4)];
            const float own = weightIn(row, bone);
            if (own == 0 ? !dab.brush.newBones || flowed < kFaintestTail : flowed <= 0) continue;
            proposal.push_back({bone, flowed});
            change = std::max(change, std::abs(flowed - own * scale));
        }
        if (change < 1e-5f) return BlockReason::None;
        const BlockReason blocked = dab.target.rule().replace(at.point, row, proposal, dab.target.reachOf(at.point));
        // Beside a locked region there is simply nothing to blend with.
        return blocked == BlockReason::NothingProposed ? BlockReason::None : blocked;
    };
}

RowEdit smooth(const DabContext& dab) {
    if (dab.radius == 0) return smoothOneEdge(dab);
    return dab.painted == nullptr ? diffuseAllBones(dab) : diffusePainted(dab);
}

}  // namespace

BrushType smoothBrush() {
    return {
        .name = "smooth",
        .label = "Smooth",
        .help = "Blend all unlocked bones with their surroundings",
        .strength = 0.5f,
        .piles = true,
        .allBones = true,
        .usesNewBones = true,
        .invert = [](Brush& brush) { brush.type = &brushNamed("sharpen"); },
        .editFor = smooth,
    };
}

}  // namespace sinew
