#include "core/rig/rig.h"

#include "core/base/parallel.h"
#include "core/rig/place_table.h"

namespace sinew {
namespace {

/// Finds mirror images: at a vertex where there is one, which is quick, and by closest point elsewhere.
class ImageFinder {
public:
    explicit ImageFinder(const Rig& rig)
        : rig_(rig),
          body_(std::span(rig.bindPositions).first(rig.bodyVertices())),
          places_(body_, 3e-6f),
          nextHere_(body_.size(), kNone),
          reach_(0.05f * rig.bindBounds.diagonal()) {
        for (VertexId vertex = 0; vertex < body_.size(); ++vertex) {
            const VertexId first = rig.coincident[vertex];
            if (first == vertex) {
                places_.add(vertex);
            } else {
                nextHere_[vertex] = std::exchange(nextHere_[first], vertex);
            }
        }
    }

    /// A character need not stand at the origin. But that is what modellers mirror about, so the middle has to do
    /// clearly better.
    float findPlane(int axis) const {
        const float middle = rig_.bindBounds.centre()[axis];
        const auto mismatch = [&](float plane, bool exact) {
            const Rig::Mirror mirror{axis, plane, {}};
            float sum = 0;
            float count = 0;
            for (size_t vertex = 0; vertex < body_.size(); vertex += 1 + body_.size() / 500, ++count) {
                const glm::vec3 image = mirror.reflect(body_[vertex]);
                sum += exact ? float(places_.find(image) == kNone)
                             : std::min(rig_.bindTree().closest(image, {}, reach_).distance, reach_);
            }
            return sum / count;
        };
        if (mismatch(0, true) < 0.5f) return 0;
        return mismatch(middle, false) < 0.7f * mismatch(0, false) ? middle : 0;
    }

    Rig::Image exact(const Rig::Mirror& mirror, VertexId vertex) const {
        VertexId best = places_.find(mirror.reflect(body_[vertex]));
        if (best == kNone) return {};
        // Closed lips, and clothes that lie on the skin, have several vertices at one place.
        const auto likeness = [&](VertexId other) {
            const bool sameMesh = rig_.surface.meshOf(other) == rig_.surface.meshOf(vertex);
            return glm::dot(reflectedNormal(mirror, vertex), rig_.bindNormals()[other]) + (sameMesh ? 0.1f : 0);
        };
        for (VertexId other = nextHere_[best], tried = 0; other != kNone && tried < 32;
             other = nextHere_[other], ++tried) {
            if (likeness(other) > likeness(best)) best = other;
        }
        return {{best, best, best}, {1, 0, 0}};
    }

    Rig::Image closest(const Rig::Mirror& mirror, VertexId vertex, const TriangleTree& tree, glm::vec3 normal) const {
        normal[mirror.axis] = -normal[mirror.axis];
        const SurfacePoint found = tree.closest(mirror.reflect(body_[vertex]), normal, reach_);
        return found.found() ? Rig::Image{rig_.surface.triangles[found.triangle], found.snapped()} : Rig::Image{};
    }

private:
    glm::vec3 reflectedNormal(const Rig::Mirror& mirror, VertexId vertex) const {
        glm::vec3 normal = rig_.bindNormals()[vertex];
        normal[mirror.axis] = -normal[mirror.axis];
        return normal;
    }

    const Rig& rig_;
    std::span<const glm::vec3> body_;
    PlaceTable places_;
    std::vector<VertexId> nextHere_;
    float reach_;
};

}  // namespace

uint32_t Rig::bodyTriangles() const { return surface.trianglesOf(bodyMeshes - 1).end; }

const TriangleTree& Rig::bindTree() const {
    return bindTree_.get([&] {
        std::vector<uint32_t> used(bodyTriangles());
        std::iota(used.begin(), used.end(), 0);
        return TriangleTree(bindPositions, surface.triangles, std::move(used));
    });
}

const std::vector<glm::vec3>& Rig::bindNormals() const {
    return bindNormals_.get([&] {
        std::vector<glm::vec3> sums(surface.vertexCount(), glm::vec3(0));
        for (const auto& [a, b, c] : surface.triangles) {
            const glm::vec3 normal =
                glm::cross(bindPositions[b] - bindPositions[a], bindPositions[c] - bindPositions[a]);
            for (const VertexId vertex : {a, b, c}) sums[vertex] += normal;
        }
        for (glm::vec3& sum : sums) sum = unitOr(sum, glm::vec3(0));
        return sums;
    });
}

const Rig::Mirror& Rig::mirror(int axis) const {
    return mirrors_[axis].get([&] {
        const ImageFinder finder(*this);
        Mirror result{axis, finder.findPlane(axis), std::vector<Image>(surface.vertexCount())};
        parallelFor(bodyVertices(), 1024, [&](size_t index) {
            const auto vertex = VertexId(index);
            Image& image = result.images[vertex];
            image = finder.exact(result, vertex);
            if (!image.found()) image = finder.closest(result, vertex, bindTree(), bindNormals()[vertex]);
        });
        return result;
    });
}

}  // namespace sinew
