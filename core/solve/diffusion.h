#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/weights/skin_view.h"

namespace sinew {

/// Spreads weights over the bind surface with one sparse solve. Bind, Heal, Transfer and Mirror share it.
///
/// It minimizes, for each bone: the surface's Dirichlet energy; plus `stiffness` squared times its
/// bi-Laplacian energy; plus each point's `pull` times its area times its squared distance from `toward`.
struct Diffusion {
    /// The points to solve for, sorted. The others keep what `known` gives them.
    std::span<const VertexId> unknown;
    /// Shares, or nothing for a point that should be passed over.
    std::function<Row(VertexId)> known;
    float stiffness = 0;  ///< Metres. Over about this distance, slopes carry on from the border.
    /// Empty, or one for each unknown point. Per square metre.
    std::span<const float> pull;
    std::span<const Row> toward;
};

/// Shares for each unknown point. Empty for those of an island on which nothing is known or pulls.
std::vector<Row> diffuse(const SkinView& skin, const Diffusion& problem, Progress& progress);

/// Fills the unknown points smoothly from their border (Abdrashitov, Raichstat, Monsen and Hill, 2023).
/// An island with no known point gets one row throughout: the mean of `guess` over its points.
/// `pull`, if any, draws each point toward its own guess, as in Diffusion. `size` is that of the whole
/// character, if the rig is only a part of it.
std::vector<Row> inpaint(const SkinView& skin, std::span<const VertexId> unknown,
                         const std::function<Row(VertexId)>& known, const std::function<Row(VertexId)>& guess,
                         Progress& progress, std::span<const float> pull = {}, float size = 0);

/// The connected pieces that `points` form, as positions in `points`, which are sorted.
Grouped<uint32_t> piecesOf(const Topology& topology, std::span<const VertexId> points);

}  // namespace sinew
