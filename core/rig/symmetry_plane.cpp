#include "core/rig/symmetry_plane.h"

#include <ranges>

#include "core/rig/assembly.h"
#include "core/rig/bone_pairs.h"
#include "core/rig/surface_samples.h"

namespace sinew {
namespace {

// Distances, as parts of the character's size.
constexpr float kSameJoint = 0.02f;
constexpr float kLargestGap = 0.05f;

struct JointPair {
    glm::vec3 left;
    glm::vec3 right;

    Plane plane() const {
        const glm::vec3 normal = glm::normalize(left - right);
        return {normal, glm::dot(normal, left + right) / 2};
    }
};

class PlaneFinder {
public:
    PlaneFinder(const Assembly& assembly, CharacterId character, const PlaceTable& places)
        : assembly_(assembly),
          rig_(assembly.rig()),
          skeleton_(assembly.skeleton()),
          character_(character),
          places_(places),
          parts_(assembly.partsOf(character)),
          bounds_(assembly.boundsOfLook(character)),
          size_(bounds_.diagonal()) {
        size_t count = 0;
        for (const MeshId mesh : parts_) count += rig_.surface.meshes[mesh].vertices.size();
        for (const MeshId mesh : parts_)
            vertices_.append_range(rig_.bindPositionsOf(mesh) | std::views::stride(1 + count / 300));
        for (BoneId bone = 0; bone < rig_.meshOfBone.size(); ++bone) {
            if (assembly.characterOf(skeleton_, bone) == character) bones_.push_back(bone);
        }
    }

    std::optional<Plane> own() {
        if (!(size_ > 0)) return std::nullopt;
        const std::optional<Plane> named = planeOfNamedPairs();
        std::vector<Plane> planes = planesOfAxes();
        if (named) {
            // A modeller's axis is exact, where joints were placed by eye.
            std::erase_if(planes, [&](const Plane& plane) {
                const glm::vec3 middle = bounds_.centre() - named->heightOf(bounds_.centre()) * named->normal;
                return std::abs(glm::dot(plane.normal, named->normal)) < 0.96f ||
                       std::abs(plane.heightOf(middle)) > kLargestGap * size_;
            });
            planes.push_back(*named);
            return facingLeft(closestFit(planes));
        }
        planes.append_range(planesOfBones());
        const bool swapsBones = keepThoseThatFitTheBones(planes);
        if (planes.empty()) return std::nullopt;
        // A hand is flat, and so roughly symmetric about its palm.
        const Plane best = closestFit(planes);
        if (exactPart(best) < 0.5f && meanGap(best) > (swapsBones ? 0.02f : 0.003f) * size_) return std::nullopt;
        return facingLeft(best);
    }

    Plane along(int axis) {
        const glm::vec3 normal = glm::mat3(1)[axis];
        if (const auto found = own(); found && std::abs(found->normal[axis]) > 0.866f)
            return found->normal[axis] > 0 ? *found : found->reversed();
        return closestFit({{normal, 0}, {normal, bounds_.centre()[axis]}});
    }

private:
    glm::vec3 headOf(BoneId bone) const { return skeleton_.bindHead(bone); }

    /// The plane that most pairs agree on, if half of them do.
    std::optional<Plane> planeOfNamedPairs() const {
        std::vector<JointPair> pairs;
        for (const auto& [left, right] : pairsByName(skeleton_, bones_)) {
            if (glm::distance(headOf(left), headOf(right)) > kSameJoint * size_)
                pairs.push_back({headOf(left), headOf(right)});
        }
        std::vector<JointPair> agreeing;
        for (const JointPair& tried : pairs | std::views::stride(1 + pairs.size() / 64)) {
            std::vector<JointPair> found = pairs;
            std::erase_if(found, [&, plane = tried.plane()](const JointPair& pair) {
                return glm::distance(plane.reflect(pair.left), pair.right) > kSameJoint * size_;
            });
            if (found.size() > agreeing.size()) agreeing = std::move(found);
        }
        if (agreeing.empty() || 2 * agreeing.size() < pairs.size()) return std::nullopt;
        glm::dvec3 across(0);
        glm::dvec3 middle(0);
        for (const auto& [left, right] : agreeing) {
            across += glm::dot(left - right, agreeing.front().plane().normal) > 0 ? left - right : right - left;
            middle += left + right;
        }
        const glm::dvec3 normal = glm::normalize(across);
        return Plane{normal, float(glm::dot(normal, middle) / double(2 * agreeing.size()))};
    }

    Plane throughMiddle(glm::vec3 normal) const {
        float low = kInfinity;
        float high = -kInfinity;
        for (const MeshId mesh : parts_) {
            for (const glm::vec3& position : rig_.bindPositionsOf(mesh)) {
                low = std::min(low, glm::dot(position, normal));
                high = std::max(high, glm::dot(position, normal));
            }
        }
        return {normal, (low + high) / 2};
    }

    /// The likeliest first: modellers mirror across the mesh's own X.
    std::vector<Plane> planesOfAxes() const {
        const MeshId largest =
            std::ranges::max(parts_, {}, [&](MeshId mesh) { return rig_.surface.meshes[mesh].vertices.size(); });
        std::vector<Plane> planes;
        for (const glm::mat4& frame : {skeleton_.meshBind(largest), glm::mat4(1)}) {
            for (const int axis : {0, 2, 1}) {
                const glm::vec3 normal = unitOr(glm::transpose(inverseOrIdentity(frame)) [axis], { 1, 0, 0 });
                const auto isParallel = [&](const Plane& plane) {
                    return std::abs(glm::dot(plane.normal, normal)) > 0.999999f;
                };
                const bool isNew = std::ranges::none_of(planes, isParallel);
                planes.push_back({normal, glm::dot(normal, glm::vec3(frame[3]))});
                if (isNew) planes.push_back(throughMiddle(normal));
            }
        }
        return planes;
    }

    /// Between children that are equally far from their parent, and upright through a chain such as a fish's spine.
    std::vector<Plane> planesOfBones() const {
        constexpr size_t kMaxPlanes = 24;
        std::vector<Plane> planes;
        const auto some = std::span(bones_).first(std::min<size_t>(bones_.size(), 400));
        for (const auto [a, b] : std::views::cartesian_product(some, some)) {
            const BoneId parent = skeleton_.bones[a].parent;
            if (a >= b || parent != skeleton_.bones[b].parent || planes.size() == kMaxPlanes ||
                glm::distance(headOf(a), headOf(b)) < kSameJoint * size_)
                continue;
            const Plane plane = withUsualSign(JointPair{headOf(a), headOf(b)}.plane());
            if (parent == kNone || std::abs(plane.heightOf(headOf(parent))) < kSameJoint * size_)
                planes.push_back(plane);
        }
        if (bones_.empty()) return planes;
        const glm::vec3 last = headOf(bones_.back());
        const glm::vec3 furthest =
            headOf(std::ranges::max(bones_, {}, [&](BoneId bone) { return glm::distance(headOf(bone), last); }));
        const glm::vec3 normal = unitOr(glm::cross(furthest - last, {0, 1, 0}), {1, 0, 0});
        planes.push_back(withUsualSign({normal, glm::dot(normal, last)}));
        return planes;
    }

    static Plane withUsualSign(const Plane& plane) {
        const glm::vec3 normal = plane.normal;
        return (std::abs(normal.x) >= std::abs(normal.z) ? normal.x : -normal.z) < 0 ? plane.reversed() : plane;
    }

    /// Returns whether those swap any bones. If some do, a plane that merely holds all of them goes: a figure that is
    /// drawn with its limbs spread is as symmetric from front to back.
    bool keepThoseThatFitTheBones(std::vector<Plane>& planes) const {
        std::vector<uint32_t> depths(skeleton_.bones.size());
        for (const BoneId bone : bones_) {
            if (const BoneId parent = skeleton_.bones[bone].parent; parent != kNone) depths[bone] = depths[parent] + 1;
        }
        const std::vector tried(std::from_range, bones_ | std::views::stride(1 + bones_.size() / 100));
        std::vector<size_t> swaps;
        std::vector<Plane> fitting;
        for (const Plane& plane : planes) {
            size_t held = 0;
            size_t swapped = 0;
            for (const BoneId bone : tried) {
                const auto isImage = [&, image = plane.reflect(headOf(bone))](BoneId other) {
                    return depths[other] == depths[bone] && glm::distance(image, headOf(other)) < kSameJoint * size_;
                };
                isImage(bone) ? ++held : swapped += std::ranges::any_of(bones_, isImage) ? 1 : 0;
            }
            if (10 * (held + swapped) < (swapped > 0 ? 6 : 9) * tried.size()) continue;
            fitting.push_back(plane);
            swaps.push_back(swapped);
        }
        const size_t most = swaps.empty() ? 0 : std::ranges::max(swaps);
        planes.clear();
        for (const auto& [plane, swapped] : std::views::zip(fitting, swaps)) {
            if (2 * swapped >= most) planes.push_back(plane);
        }
        return most > 0;
    }

    float exactPart(const Plane& plane) const {
        const auto hasTwin = [&](glm::vec3 position) { return places_.find(plane.reflect(position)) != kNone; };
        return float(std::ranges::count_if(vertices_, hasTwin)) / float(vertices_.size());
    }

    float meanGap(const Plane& plane) {
        if (samples_.empty()) samples_ = positionsOf(sampleSurface(rig_, parts_, 300));
        const float reach = kLargestGap * size_;
        float sum = 0;
        for (const glm::vec3& position : samples_)
            sum += std::min(assembly_.treeOf(character_).closest(plane.reflect(position), {}, reach).distance, reach);
        return samples_.empty() ? reach : sum / float(samples_.size());
    }

    /// A later one has to do clearly better.
    Plane closestFit(const std::vector<Plane>& planes) {
        const auto best = [&](auto missOf) {
            std::pair found(kInfinity, planes.front());
            for (const Plane& plane : planes) {
                if (const float miss = missOf(plane); miss < 0.7f * found.first) found = {miss, plane};
            }
            return found;
        };
        const auto [inexact, plane] = best([&](const Plane& tried) { return 1 - exactPart(tried); });
        return inexact < 0.5f ? plane : best([&](const Plane& tried) { return meanGap(tried) + 1e-5f * size_; }).second;
    }

    Plane facingLeft(const Plane& plane) const {
        float vote = 0;
        for (const BoneId bone : bones_)
            vote += float(sideInName(skeleton_.bones[bone].name)) * plane.heightOf(headOf(bone));
        return vote < -kSameJoint * size_ / 2 ? plane.reversed() : plane;
    }

    const Assembly& assembly_;
    const Rig& rig_;
    const Skeleton& skeleton_;
    CharacterId character_;
    const PlaceTable& places_;
    std::vector<MeshId> parts_;
    Box bounds_;
    float size_;
    std::vector<BoneId> bones_;
    std::vector<glm::vec3> vertices_;  // Some of them.
    std::vector<glm::vec3> samples_;   // By area.
};

}  // namespace

std::optional<Plane> findOwnPlane(const Assembly& assembly, CharacterId character, const PlaceTable& places) {
    return PlaneFinder(assembly, character, places).own();
}

Plane findPlaneAlong(const Assembly& assembly, CharacterId character, const PlaceTable& places, int axis) {
    return PlaneFinder(assembly, character, places).along(axis);
}

}  // namespace sinew
