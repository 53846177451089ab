#pragma once

#include "core/solve/optimize/candidates.h"

namespace sinew {

/// The part of the surface that is solved, and two rings around it, as springs that resist stretching and bending.
///
/// In each pose, its energy is x . H x / 2 - x . b, where x is the nodes' posed positions. H is constant, and b follows
/// from how the surface has turned at each node (Sorkine and Alexa, 2007).
class Membrane {
public:
    /// `points` are sorted.
    Membrane(const SkinView& skin, const WriteRule& rule, const Training& training, std::span<const VertexId> points);

    struct Node {
        VertexId point;
        glm::vec3 position;  ///< In the bind pose, scaled.
        glm::vec3 normal;
        Candidates bones;
        float area = 0;
        glm::vec3 curvature{0};  ///< The sum of its edges' spokes.
        float bending = 0;       ///< How strongly that is kept.
        float conductance = 0;   ///< The sum of its edges' stiffness.
    };
    struct Spring {
        uint32_t to;
        float stiffness;
        bool isEdge;  ///< Or else it ties two pieces together.
    };
    struct Entry {
        uint32_t column;
        float value;
    };

    /// The free ones come first, then those that share a spring with one, and then those that share one with these.
    std::vector<Node> nodes;
    uint32_t freeCount = 0;
    Grouped<Spring> springs;          ///< Of the first two kinds of node.
    Grouped<Entry> matrix;            ///< H's rows for the free nodes, the diagonal first.
    std::vector<Triangle> triangles;  ///< Of nodes: those with a free corner.
    /// Ranges of free nodes. Those of one group have no entry of H in common, so threads can share them out.
    std::vector<std::vector<Range>> rounds;

private:
    uint32_t nodeOf(VertexId point);
    void addSprings(uint32_t index, std::span<const Spring> ties);
    void buildMatrix();
    void planRounds();

    SkinView skin_;
    const Training& training_;
    std::unordered_map<uint32_t, uint32_t> numbers_;
};

}  // namespace sinew
