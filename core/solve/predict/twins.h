#pragma once

#include "core/weights/skin_view.h"

namespace sinew {

/// Reads what the other side of a symmetric character says about a point. Any thread may ask.
class Twins {
public:
    /// What `skin` refers to must outlive it.
    explicit Twins(const SkinView& skin);

    struct Twin {
        VertexId point;
        Row shares;       ///< On the opposite bones.
        float sigma = 0;  ///< The median difference between the neighbours of the two.

        /// Whether the weights around the two are mirror images, and not just alike.
        bool isExact() const { return sigma < 0.03f; }
    };
    /// The point's mirror image, if that is a vertex and most of its neighbours' are too.
    std::optional<Twin> of(VertexId point) const;
    /// The shares of `row`, on the opposite bones.
    Row mirrored(RowView row) const;

private:
    std::optional<Twin> acrossFrom(VertexId point) const;

    SkinView skin_;
    const Mirror& mirror_;
    std::vector<BoneId> partners_;
    Weights weights_;
};

}  // namespace sinew
