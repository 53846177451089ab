#include "core/solve/dress/taken_weights.h"

#include "core/solve/diffusion.h"
#include "core/solve/dress/finishing.h"

namespace sinew {
namespace {

/// The inner wall of thick cloth faces the body, and is trusted with its normal flipped. But so does a trouser leg
/// where it passes the other leg; so flipped matches count only on pieces with few straight ones.
std::vector<bool> findTrusted(const Topology& topology, std::span<const VertexId> points,
                              std::span<const Donor::Match> matches, Donor::Tolerance tolerance, float touching) {
    std::vector<bool> trusted(points.size());
    const Grouped<uint32_t> pieces = piecesOf(topology, points);
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
        const auto agrees = [&](uint32_t i, float sign) {
            return matches[i].distance <= tolerance.distance && sign * matches[i].cosine >= tolerance.cosine;
        };
        const auto countFacing = [&](float sign) {
            return std::ranges::count_if(pieces[piece], [&](uint32_t i) { return agrees(i, sign); });
        };
        const float sign = countFacing(-1) > 2 * countFacing(1) ? -1 : 1;
        for (const uint32_t i : pieces[piece])
            trusted[i] = !matches[i].shares.empty() && (matches[i].distance <= touching || agrees(i, sign));
    }
    return trusted;
}

}  // namespace

TakenWeights takeWeights(const SkinView& skin, std::span<const VertexId> points, std::vector<Donor::Match> matches,
                         Donor::Tolerance tolerance, float bodySize, Progress& progress) {
    const float touching = 1e-4f * bodySize;
    const std::vector<bool> trusted = findTrusted(skin.topology, points, matches, tolerance, touching);
    // A mesh that lies on the source is the body again, and is to deform just as it does.
    const bool isCloth = 2 * size_t(std::ranges::count_if(
                                 matches, [&](const Donor::Match& match) { return match.distance <= 5 * touching; })) <
                         matches.size();
    const float tight = 0.015f * bodySize;
    const float leastBlur = 0.0015f * bodySize;
    TakenWeights taken;
    std::vector<VertexId> solved;
    std::vector<float> pull;
    std::vector<bool> facesBody;
    for (size_t i = 0; i < points.size(); ++i) {
        taken.rows.push_back(std::move(matches[i].shares));
        facesBody.push_back(matches[i].cosine < 0);
        if (!trusted[i]) taken.filled.push_back(points[i]);
        if (trusted[i] && matches[i].distance <= (isCloth ? touching : tight)) continue;
        // Loose cloth lies over one leg and then, at a stroke, over the other. So a match only draws the cloth toward
        // it, the less the further off it is, and the weights blend over about that distance. Even tight cloth blends
        // a little, as the nearest skin jumps at every crease.
        solved.push_back(points[i]);
        pull.push_back(trusted[i] ? std::pow(std::max(matches[i].distance - tight, 0.0f) + leastBlur, -2.0f) : 0);
    }
    const auto indexOf = [&](VertexId point) {
        return size_t(std::ranges::lower_bound(points, point) - points.begin());
    };
    const auto rowAt = [&](VertexId point) {
        return std::ranges::binary_search(points, point) ? taken.rows[indexOf(point)] : skin.sharesAt(point);
    };
    std::vector<Row> filled = inpaint(skin, solved, rowAt, rowAt, progress, pull, bodySize);
    for (size_t i = 0; i < solved.size(); ++i) taken.rows[indexOf(solved[i])] = std::move(filled[i]);
    if (!isCloth) return taken;
    tieLinings(skin, {points, taken.rows, facesBody, bodySize});
    stiffenTrimmings(skin, {points, taken.rows, facesBody, bodySize});
    for (Row& row : taken.rows) limitSmoothly(row, skin.rules.influenceLimit);
    return taken;
}

}  // namespace sinew
