#include "core/rig/mirror.h"

#include <utility>

#include "core/base/parallel.h"
#include "core/rig/rig.h"

namespace sinew {

Mirror::Mirror(const Rig& rig, int along)
    : axis(along),
      rig_(&rig),
      body_(std::span(rig.bindPositions).first(rig.bodyVertices())),
      places_(body_, 3e-6f),
      nextHere_(body_.size(), kNone),
      reach_(0.05f * rig.bindBounds.diagonal()),
      pages_(pagesFor(rig.bindPositions.size())) {
    for (VertexId vertex = 0; vertex < body_.size(); ++vertex) {
        const VertexId first = rig.coincident[vertex];
        if (first == vertex) {
            places_.add(vertex);
        } else {
            nextHere_[vertex] = std::exchange(nextHere_[first], vertex);
        }
    }
    findPlane();
}

// A character need not stand at the origin. But that is what modellers mirror about, so the middle has to do clearly
// better.
void Mirror::findPlane() {
    const auto meanOver = [&](float candidate, auto mismatchAt) {
        plane = candidate;
        float sum = 0;
        float count = 0;
        for (size_t vertex = 0; vertex < body_.size(); vertex += 1 + body_.size() / 500, ++count)
            sum += mismatchAt(reflect(body_[vertex]));
        return sum / count;
    };
    if (meanOver(0, [&](glm::vec3 image) { return float(places_.find(image) == kNone); }) < 0.5f) return;
    const auto gapAt = [&](glm::vec3 image) {
        return std::min(rig_->bindTree().closest(image, {}, reach_).distance, reach_);
    };
    const float middle = rig_->bindBounds.centre()[axis];
    const float atMiddle = meanOver(middle, gapAt);
    plane = atMiddle < 0.7f * meanOver(0, gapAt) ? middle : 0;
}

void Mirror::findAll() const {
    parallelFor(pages_.size(), 4, [&](size_t page) { imageOf(VertexId(page * kPageSize)); });
}

std::vector<Mirror::Image> Mirror::findPage(uint32_t page) const {
    std::vector<Image> images(kPageSize);
    for (VertexId vertex = page * kPageSize; vertex < std::min<size_t>((page + 1) * kPageSize, body_.size());
         ++vertex) {
        const Image twin = exact(vertex);
        images[vertex % kPageSize] = twin.found() ? twin : closest(vertex);
    }
    return images;
}

Mirror::Image Mirror::exact(VertexId vertex) const {
    VertexId best = places_.find(reflect(body_[vertex]));
    if (best == kNone) return {};
    // Closed lips, and clothes that lie on the skin, have several vertices at one place.
    const auto likeness = [&](VertexId other) {
        const bool sameMesh = rig_->surface.meshOf(other) == rig_->surface.meshOf(vertex);
        return glm::dot(reflectedNormal(vertex), rig_->bindNormals()[other]) + (sameMesh ? 0.1f : 0);
    };
    for (VertexId other = nextHere_[best], tried = 0; other != kNone && tried < 32; other = nextHere_[other], ++tried) {
        if (likeness(other) > likeness(best)) best = other;
    }
    return {{best, best, best}, {1, 0, 0}};
}

Mirror::Image Mirror::closest(VertexId vertex) const {
    const SurfacePoint found = rig_->bindTree().closest(reflect(body_[vertex]), reflectedNormal(vertex), reach_);
    return found.found() ? Image{rig_->surface.triangles[found.triangle], found.snapped()} : Image{};
}

glm::vec3 Mirror::reflectedNormal(VertexId vertex) const {
    glm::vec3 normal = rig_->bindNormals()[vertex];
    normal[axis] = -normal[axis];
    return normal;
}

}  // namespace sinew
