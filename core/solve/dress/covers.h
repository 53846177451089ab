#pragma once

#include "core/deform/evaluated_pose.h"
#include "core/solve/pieces.h"

namespace sinew {

/// A place on a triangle, by its points.
struct Spot {
    Triangle points;
    glm::vec3 barycentric;

    template <typename Values>
    glm::vec3 blend(const Values& at) const {
        return at[points[0]] * barycentric.x + at[points[1]] * barycentric.y + at[points[2]] * barycentric.z;
    }
    VertexId nearest() const { return points[barycentric.x > 0.4f ? 0 : barycentric.y > barycentric.z ? 1 : 2]; }
};

/// Skin, or an inner layer, that lies under cloth in the bind pose.
struct CoveredSpot {
    Spot inner;
    Spot cloth;
    float gap = 0;
    float area = 0;  ///< That it stands for.
    bool isClose = false;
    /// The two lie close and move much alike, so that their weights decide whether one comes through.
    bool isTight = false;
};

/// What is covered in one look, and where that comes through in a pose.
class Covers {
public:
    /// What `skin` refers to and `pieces` must outlive it. It looks at no more than about `mostSpots`.
    Covers(const SkinView& skin, const Pieces& pieces, uint32_t look, size_t mostSpots);

    const std::vector<CoveredSpot>& spots() const { return spots_; }
    /// For each spot, how far it stands out of its cloth, in plain sight; mostly 0.
    std::vector<float> depthsIn(const EvaluatedPose& pose, const Weights& weights) const;

private:
    std::vector<bool> findCloth() const;
    std::optional<CoveredSpot> coverOf(const Spot& inner, const std::vector<bool>& isCloth) const;
    glm::vec3 facingOf(uint32_t triangle, std::span<const glm::vec3> positions) const;

    SkinView skin_;
    const Pieces& pieces_;
    uint32_t look_;
    float size_;
    std::vector<MeshId> meshes_;
    std::vector<CoveredSpot> spots_;
};

}  // namespace sinew
