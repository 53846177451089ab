#include "core/solve/bind/strands.h"

#include <ranges>
#include <set>

#include "core/base/parallel.h"

namespace sinew {
namespace {

constexpr const char* kHair = R"(\w*hair\w*|pony\w*|braid|bangs?)";

struct Strand {
    Limb limb;
    BoneId first;           // Of its chain.
    BoneId anchor = kNone;  // What the chain hangs from.
    std::set<uint32_t> pieces;
};

float gapToLimbs(std::span<const Limb> limbs, glm::vec3 position) {
    return std::ranges::min(limbs | std::views::transform([&](const Limb& limb) { return limb.distanceTo(position); }));
}

Strand strandOf(const Body& body, BoneId bone) {
    const glm::vec3 joint = body.jointOf(bone);
    const BoneId parent = body.parentOf(bone);
    BoneId first = bone;
    while (body.parentOf(first) != kNone && body.kinds[body.parentOf(first)] == BoneKind::Strand &&
           body.isBound[body.parentOf(first)])
        first = body.parentOf(first);
    glm::vec3 tip = joint;
    if (!body.children[bone].empty()) {
        tip = body.jointOf(body.children[bone].front());
    } else if (parent != kNone && body.kinds[parent] == BoneKind::Strand) {
        tip += joint - body.jointOf(parent);
    } else if (parent != kNone) {
        tip += 0.02f * body.size * unitOr(joint - body.jointOf(parent), {});
    }
    Strand strand{{.bone = bone, .from = joint, .to = tip}, first};
    measure(body, strand.limb);
    strand.anchor = parent;
    while (strand.anchor != kNone && (!body.isBound[strand.anchor] || body.kinds[strand.anchor] == BoneKind::Strand))
        strand.anchor = body.parentOf(strand.anchor);
    for (const float along : {0.3f, 0.6f, 0.9f}) {
        const SurfacePoint nearest = body.tree.closest(glm::mix(joint, tip, along), {}, 0.05f * body.size);
        if (nearest.found()) strand.pieces.insert(body.pieceAt(nearest.triangle));
    }
    for (const auto& [piece, wrap] : strand.limb.wraps) {
        if (wrap.most > 0.6f) strand.pieces.insert(piece);
    }
    return strand;
}

/// A lock of hair that two chains shared would be torn between them.
void keepCardsToOneChain(const Body& body, const LimbChoice& choice, const Binding& binding,
                         std::span<Strand> strands) {
    for (const uint32_t piece : binding.piecesIn(body.pieces)) {
        if (choice.wrapOf(piece) > 0.4f) continue;
        std::map<BoneId, float> remoteness;
        const std::span<const VertexId> points = body.pieces.points[piece];
        for (const VertexId point : points | std::views::stride(1 + points.size() / 20)) {
            std::map<BoneId, float> least;
            for (const Strand& strand : strands) {
                if (!strand.pieces.contains(piece)) continue;
                float& gap = least.try_emplace(strand.first, kInfinity).first->second;
                gap = std::min(gap, strand.limb.distanceTo(body.positionOf(point)));
            }
            for (const auto& [chain, gap] : least) remoteness[chain] += gap;
        }
        if (remoteness.size() < 2) continue;
        const BoneId nearest =
            std::ranges::min_element(remoteness, {}, [](const auto& entry) { return entry.second; })->first;
        for (Strand& strand : strands) {
            if (strand.first != nearest) strand.pieces.erase(piece);
        }
    }
}

void soften(const Body& body, std::span<const uint8_t> isTaken, Binding& binding) {
    for (int round = 0; round < 4; ++round) {
        std::vector<Row> rows = binding.rows;
        parallelFor(rows.size(), 256, [&](size_t i) {
            const auto around = body.skin.topology.neighbours[binding.points[i]];
            for (const VertexId nearby : isTaken[i] != 0 ? around : std::span<const VertexId>()) {
                if (const Row* theirs = binding.rowOf(nearby)) addScaled(rows[i], *theirs, 2 / float(around.size()));
            }
            normalize(rows[i]);
        });
        binding.rows = std::move(rows);
    }
}

}  // namespace

void bindStrands(const Body& body, std::span<const Limb> limbs, const LimbChoice& choice, Binding& binding) {
    std::vector<Strand> strands;
    for (BoneId bone = 0; bone < body.kinds.size(); ++bone) {
        const bool hasLimb = std::ranges::contains(limbs, bone, &Limb::bone);
        if (body.isBound[bone] && body.kinds[bone] == BoneKind::Strand && !hasLimb)
            strands.push_back(strandOf(body, bone));
    }
    if (strands.empty()) return;

    // Hair comes in many cards, and a bone lies on few of them. If it is named so, it alone takes hair bones.
    std::set<uint32_t> named;
    std::set<uint32_t> cards;
    for (const uint32_t piece : binding.piecesIn(body.pieces)) {
        if (body.isCalled(piece, kHair)) named.insert(piece);
        if (choice.hangsFromTheSkull(piece) && choice.wrapOf(piece) < 0.5f) cards.insert(piece);
    }
    const bool hairHasMeshes = std::ranges::any_of(
        body.meshes, [&](MeshId mesh) { return hasWord(body.skin.skeleton.instances[mesh].name, kHair); });
    // A pigtail or a pack has strands inside it and no limb, however near one comes.
    std::set<uint32_t> owned;
    for (Strand& strand : strands) {
        for (const uint32_t piece : strand.pieces) {
            const bool holds =
                strand.limb.wrapOf(piece).mean > 0.5f || body.pieces.bounds[piece].diagonal() > 0.15f * body.size;
            if (holds && choice.wrapOf(piece) < 0.6f) owned.insert(piece);
        }
        if (!hasWord(body.nameOf(strand.limb.bone), kHair)) continue;
        const bool standsOff = gapToLimbs(limbs, strand.limb.to) > 1.5f * strand.limb.girth;
        std::erase_if(strand.pieces, [&](uint32_t piece) {
            return hairHasMeshes && !owned.contains(piece) && !(standsOff && strand.limb.wrapOf(piece).mean > 0.5f);
        });
        strand.pieces.insert_range(hairHasMeshes || !named.empty() ? named : cards);
    }

    keepCardsToOneChain(body, choice, binding, strands);
    std::vector<uint8_t> isTaken(binding.points.size());
    parallelFor(binding.points.size(), 256, [&](size_t i) {
        const glm::vec3 position = body.positionOf(binding.points[i]);
        Row shares;
        const Strand* nearest = nullptr;
        float least = kInfinity;
        for (const Strand& strand : strands) {
            if (!strand.pieces.contains(body.pieces.of[binding.points[i]])) continue;
            const float distance = strand.limb.distanceTo(position);
            shares.push_back({strand.limb.bone, std::pow(distance / body.size + 0.003f, -4.0f)});
            if (distance < least) std::tie(least, nearest) = std::pair(distance, &strand);
        }
        if (nearest == nullptr) return;
        const float toLimb = gapToLimbs(limbs, position);
        const bool isOwned = owned.contains(body.pieces.of[binding.points[i]]);
        float part = isOwned ? 1 : 1 - glm::smoothstep(0.2f, 0.8f, least / std::max(toLimb, 1e-9f));
        if (nearest->first == nearest->limb.bone && nearest->limb.from != nearest->limb.to)
            part *= glm::smoothstep(0.0f, 0.8f, closestOnSegment(position, nearest->limb.from, nearest->limb.to));
        keepStrongest(shares, 3);
        Row row;
        addScaled(row, isOwned && nearest->anchor != kNone ? Row{{nearest->anchor, 1}} : binding.rows[i], 1 - part);
        addScaled(row, shares, part / sumOf(shares));
        dropZeros(row);
        binding.rows[i] = std::move(row);
        isTaken[i] = part > 0 ? 1 : 0;
    });
    soften(body, isTaken, binding);
}

}  // namespace sinew
