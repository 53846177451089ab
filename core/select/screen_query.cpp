#include "core/select/screen_query.h"

#include <atomic>

#include "core/base/parallel.h"

namespace sinew {
namespace {

float cross2(glm::vec2 a, glm::vec2 b) { return a.x * b.y - a.y * b.x; }

struct Candidate {
    glm::vec2 pixel;
    float depth;
    VertexId vertex;
    InstanceId instance;
};

/// Candidates, binned by where they are on the screen.
class CandidateGrid {
public:
    CandidateGrid(const std::vector<Candidate>& candidates, const Rect& bounds) : bounds_(bounds) {
        const glm::vec2 size = glm::max(bounds.high - bounds.low, glm::vec2(1));
        cellsPerPixel_ = std::sqrt(float(candidates.size()) / (size.x * size.y));
        cells_ = glm::ivec2(size * cellsPerPixel_) + 1;
        binned_ = Grouped<Candidate>::collect(size_t(cells_.x) * cells_.y, [&](auto emit) {
            for (const Candidate& candidate : candidates) {
                const glm::ivec2 cell = cellOf(candidate.pixel);
                emit(size_t(cell.y) * cells_.x + cell.x, candidate);
            }
        });
    }

    const std::vector<Candidate>& all() const { return binned_.items; }

    /// Calls `visit(index)` for at least those inside `rect`.
    template <typename Visit>
    void forEachNear(const Rect& rect, Visit visit) const {
        if (!rect.overlaps(bounds_)) return;
        const glm::ivec2 low = cellOf(rect.low);
        const glm::ivec2 high = cellOf(rect.high);
        for (int y = low.y; y <= high.y; ++y) {
            const uint32_t* row = &binned_.starts[size_t(y) * cells_.x];
            for (uint32_t index = row[low.x]; index < row[high.x + 1]; ++index) visit(index);
        }
    }

private:
    glm::ivec2 cellOf(glm::vec2 pixel) const {
        return glm::clamp((pixel - bounds_.low) * cellsPerPixel_, glm::vec2(0), glm::vec2(cells_ - 1));
    }

    Rect bounds_;
    float cellsPerPixel_;
    glm::ivec2 cells_;
    Grouped<Candidate> binned_;
};

/// Left unset, since a query reads only the few that it has written.
using Pixels = glm::vec3[];  // NOLINT(modernize-avoid-c-arrays)

class ScreenQuery {
public:
    ScreenQuery(const PosedSurface& posed, const Selection& selection, const Projection& projection, const Rect& bounds)
        : posed_(posed),
          surface_(posed.surface()),
          selection_(selection),
          projection_(projection),
          bounds_(bounds),
          onScreen_(std::make_unique_for_overwrite<Pixels>(posed.placedCount())) {
        for (const PlacedPatch& patch : posed.patches()) {
            if (projection.toScreen(patch.bounds).overlaps(bounds)) patches_.push_back(&patch);
        }
        const Ray centre = projection.rayThrough(projection.sizePixels * 0.5f);
        const Ray corner = projection.rayThrough({0, 0});
        // Row 3 gives clip w, which only a perspective view varies.
        const glm::mat4 rows = glm::transpose(projection.worldToClip);
        perspective_ = glm::length(glm::vec3(rows[3])) > 0;
        forward_ = centre.direction;
        if (perspective_)
            eye_ = corner.at(-glm::dot(rows[3], glm::vec4(corner.origin, 1)) /
                             glm::dot(glm::vec3(rows[3]), corner.direction));
    }

    std::vector<Candidate> inside(const ScreenShape& shape) {
        std::vector<std::vector<Candidate>> found;
        std::vector<std::pair<uint32_t, uint32_t>> pages = pagesInView();
        found.resize(pages.size());
        parallelFor(pages.size(), 8, [&](size_t i) {
            const auto [instance, page] = pages[i];
            const Range mesh = surface_.meshes[posed_.evaluatedPose().skeleton().instances[instance].mesh].vertices;
            for (VertexId vertex = std::max(mesh.begin, page * kPageSize);
                 vertex < std::min(mesh.end, (page + 1) * kPageSize); ++vertex) {
                const auto pixel = projection_.toScreen(posed_.position(vertex, instance));
                onScreen_[posed_.placedIndex(vertex, instance)] = pixel.value_or(glm::vec3(kInfinity));
                if (pixel && bounds_.contains(*pixel) && !selection_.isHidden(vertex) && shape.contains(*pixel)) {
                    found[i].push_back({*pixel, pixel->z, vertex, instance});
                }
            }
        });
        std::vector<Candidate> all;
        for (const auto& part : found) all.append_range(part);
        return all;
    }

    /// Tests each vertex against the very triangles in front of it, so there is no depth buffer to alias.
    std::vector<Candidate> uncovered(const std::vector<Candidate>& candidates) const {
        const CandidateGrid grid(candidates, bounds_);
        std::vector<std::atomic<bool>> covered(candidates.size());
        const float clearance = 1e-4f * posed_.bounds().diagonal();
        parallelFor(patches_.size(), 4, [&](size_t i) {
            const Range range = surface_.patches[patches_[i]->patch].triangles;
            for (uint32_t triangle = range.begin; triangle < range.end; ++triangle) {
                if (selection_.shows(surface_.triangles[triangle])) {
                    cover(surface_.triangles[triangle], patches_[i]->instance, grid, clearance, covered);
                }
            }
        });
        std::vector<Candidate> visible;
        for (size_t i = 0; i < covered.size(); ++i) {
            if (!covered[i]) visible.push_back(grid.all()[i]);
        }
        return visible;
    }

private:
    /// Each instance and page that the patches in view use.
    std::vector<std::pair<uint32_t, uint32_t>> pagesInView() const {
        std::vector<std::pair<uint32_t, uint32_t>> pages;
        std::vector<uint8_t> inView(surface_.patches.size());
        for (size_t first = 0, last = 0; first < patches_.size(); first = last) {
            const InstanceId instance = patches_[first]->instance;
            for (; last < patches_.size() && patches_[last]->instance == instance; ++last)
                inView[patches_[last]->patch] = 1;
            const Range mesh = surface_.meshes[posed_.evaluatedPose().skeleton().instances[instance].mesh].vertices;
            for (uint32_t page = mesh.begin / kPageSize; page < pagesFor(mesh.end); ++page) {
                if (std::ranges::any_of(surface_.patchesOfPage[page],
                                        [&](uint32_t patch) { return inView[patch] != 0; })) {
                    pages.emplace_back(instance, page);
                }
            }
            for (size_t i = first; i < last; ++i) inView[patches_[i]->patch] = 0;
        }
        return pages;
    }

    void cover(const Triangle& triangle, InstanceId instance, const CandidateGrid& grid, float clearance,
               std::vector<std::atomic<bool>>& covered) const {
        Box seen;
        for (const VertexId corner : triangle) seen.add(onScreen_[posed_.placedIndex(corner, instance)]);
        if (seen.high.x == kInfinity) return;
        const Rect rect{glm::vec2(seen.low) - 0.01f, glm::vec2(seen.high) + 0.01f};
        grid.forEachNear(rect, [&](uint32_t index) {
            const Candidate& candidate = grid.all()[index];
            // Without a branch for each test, since none of them can be foretold.
            const int behind = int(candidate.depth >= seen.low.z) & int(candidate.pixel.x >= rect.low.x) &
                               int(candidate.pixel.x <= rect.high.x) & int(candidate.pixel.y >= rect.low.y) &
                               int(candidate.pixel.y <= rect.high.y);
            const int own = (int(candidate.vertex == triangle[0]) | int(candidate.vertex == triangle[1]) |
                             int(candidate.vertex == triangle[2])) &
                            int(candidate.instance == instance);
            if ((behind & ~own) == 0 || covered[index].load(std::memory_order_relaxed)) return;

            const std::array world{posed_.position(triangle[0], instance), posed_.position(triangle[1], instance),
                                   posed_.position(triangle[2], instance)};
            const glm::vec3 position = posed_.position(candidate.vertex, candidate.instance);
            if (position == world[0] || position == world[1] || position == world[2]) return;
            const Ray toEye{position, perspective_ ? glm::normalize(eye_ - position) : -forward_};
            const auto hit = intersect(toEye, world[0], world[1], world[2]);
            if (hit && hit->distance > clearance) covered[index].store(true, std::memory_order_relaxed);
        });
    }

    const PosedSurface& posed_;
    const Surface& surface_;
    const Selection& selection_;
    const Projection& projection_;
    Rect bounds_;
    std::unique_ptr<Pixels> onScreen_;  // By placed index; inside() fills it.
    std::vector<const PlacedPatch*> patches_;
    bool perspective_;
    glm::vec3 eye_{0};
    glm::vec3 forward_;
};

}  // namespace

ScreenShape ScreenShape::box(glm::vec2 corner, glm::vec2 opposite) {
    return {{glm::min(corner, opposite), glm::max(corner, opposite)}, [](glm::vec2) { return true; }};
}

ScreenShape ScreenShape::circle(glm::vec2 from, glm::vec2 to, float radius) {
    return {{glm::min(from, to) - radius, glm::max(from, to) + radius},
            [=](glm::vec2 pixel) { return distanceToSegment(pixel, from, to) <= radius; }};
}

ScreenShape ScreenShape::lasso(std::vector<glm::vec2> outline) {
    Rect bounds;
    for (const glm::vec2& pixel : outline) bounds.add(pixel);
    if (outline.size() < 3) return {};
    outline.push_back(outline.front());
    // A vertex is tested only against the sides that cross its band of the screen.
    constexpr float kBandPixels = 4;
    const auto bandOf = [top = bounds.low.y](float y) { return size_t((y - top) / kBandPixels); };
    auto sides = Grouped<uint32_t>::collect(bandOf(bounds.high.y) + 1, [&](auto emit) {
        for (uint32_t side = 0; side + 1 < outline.size(); ++side) {
            const auto [top, bottom] = std::minmax(outline[side].y, outline[side + 1].y);
            for (size_t band = bandOf(top); band <= bandOf(bottom); ++band) emit(band, side);
        }
    });
    return {bounds, [bandOf, sides = std::move(sides), outline = std::move(outline)](glm::vec2 pixel) {
                int winding = 0;
                for (const uint32_t side : sides[bandOf(pixel.y)]) {
                    const glm::vec2 a = outline[side];
                    const glm::vec2 b = outline[side + 1];
                    const bool downward = a.y <= pixel.y;
                    if (downward != (b.y <= pixel.y) && downward == (cross2(b - a, pixel - a) > 0)) {
                        winding += downward ? 1 : -1;
                    }
                }
                return winding != 0;
            }};
}

std::vector<VertexId> verticesInShape(const PosedSurface& posed, const Topology& topology, const Selection& selection,
                                      const Projection& projection, const ScreenShape& shape, bool through) {
    const Rect bounds = shape.bounds.clippedTo(projection.screen());
    if (bounds.empty()) return {};
    ScreenQuery query(posed, selection, projection, bounds);
    std::vector<Candidate> candidates = query.inside(shape);
    if (!through && !candidates.empty()) candidates = query.uncovered(candidates);

    std::vector<VertexId> vertices;
    vertices.reserve(candidates.size());
    for (const Candidate& candidate : candidates) {
        // A vertex that no polygon uses is not drawn.
        if (topology.neighbours[topology.pointOf[candidate.vertex]].empty()) continue;
        topology.forEachCopy(candidate.vertex, [&](VertexId copy) { vertices.push_back(copy); });
    }
    return vertices;
}

}  // namespace sinew
