#include "core/rig/triangle_tree.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <new>

#include "core/base/parallel.h"

namespace sinew {
namespace {

template <typename T>
T* newBuffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, size_t count) {
    void* memory = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), count);
    if (memory == nullptr) throw std::bad_alloc();
    return static_cast<T*>(memory);
}

RTCDevice device() {
    static const std::shared_ptr<RTCDeviceTy> kDevice(rtcNewDevice(nullptr), rtcReleaseDevice);
    return kDevice.get();
}

}  // namespace

TriangleTree::TriangleTree(std::span<const glm::vec3> positions, std::span<const Triangle> triangles,
                           std::vector<uint32_t> used, std::vector<bool> reflected)
    : positions_(positions),
      triangles_(triangles),
      used_(std::move(used)),
      reflected_(std::move(reflected)),
      scene_(rtcNewScene(device()), rtcReleaseScene) {
    RTCScene scene = scene_.get();
    if (!used_.empty()) {
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
        // A tree of one mesh among thousands must not copy the vertices of all.
        const bool few = 3 * used_.size() < positions.size();
        auto* vertices = newBuffer<glm::vec3>(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3,
                                              few ? 3 * used_.size() : positions.size());
        auto* indices = newBuffer<Triangle>(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, used_.size());
        if (!few) std::ranges::copy(positions, vertices);
        for (uint32_t i = 0; i < used_.size(); ++i) {
            indices[i] = triangles[used_[i]];
            for (uint32_t k = 0; few && k < 3; ++k)
                vertices[3 * i + k] = positions[std::exchange(indices[i][k], 3 * i + k)];
        }
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    // As a task of its own, or an error in a loop around this would cancel the build and leave a broken tree.
    parallelBoth([&] { rtcCommitScene(scene); }, [] {});
}

SurfacePoint TriangleTree::closest(glm::vec3 point, glm::vec3 normal, float maxDistance) const {
    struct Search {
        const TriangleTree* tree;
        glm::vec3 point;
        glm::vec3 normal;
        float bestScore;
        SurfacePoint best;
    } search{this, point, normal, maxDistance, {}};

    const auto consider = [](RTCPointQueryFunctionArguments* arguments) {
        auto& [tree, from, facing, bestScore, best] = *static_cast<Search*>(arguments->userPtr);
        const uint32_t triangle = tree->used_[arguments->primID];
        const auto [a, b, c] = tree->triangles_[triangle];
        const auto& at = tree->positions_;
        const Box bounds{glm::min(at[a], glm::min(at[b], at[c])), glm::max(at[a], glm::max(at[b], at[c]))};
        if (bestScore == 0 || bounds.distanceTo(from) > arguments->query->radius) return false;
        const TriangleHit hit = closestOnTriangle(from, at[a], at[b], at[c]);
        if (hit.distance > bestScore) return false;
        float score = hit.distance;
        const bool reflected = !tree->reflected_.empty() && tree->reflected_[arguments->primID];
        if (glm::dot(glm::cross(at[b] - at[a], at[c] - at[a]), reflected ? -facing : facing) < 0)
            score = 2 * score + 0.05f * glm::distance(at[a], at[b]);
        // Ties go to the lower number, so that the order of the visit does not matter.
        if (std::pair(score, triangle) >= std::pair(bestScore, best.triangle)) return false;
        best = {triangle, hit.barycentric, hit.distance};
        bestScore = score;
        arguments->query->radius = score * 1.001f + 1e-6f * glm::length(from);
        return true;
    };
    RTCPointQuery query{point.x, point.y, point.z, 0, maxDistance};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    // Embree asserts on an empty scene.
    if (!used_.empty()) rtcPointQuery(scene_.get(), &query, &context, consider, &search);
    return search.best;
}

SurfacePoint TriangleTree::firstHit(const Ray& ray, float maxDistance) const {
    RTCRayHit query{};
    query.ray = {.org_x = ray.origin.x,
                 .org_y = ray.origin.y,
                 .org_z = ray.origin.z,
                 .dir_x = ray.direction.x,
                 .dir_y = ray.direction.y,
                 .dir_z = ray.direction.z,
                 .tfar = maxDistance,
                 .mask = UINT32_MAX};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return {used_[query.hit.primID], {1 - query.hit.u - query.hit.v, query.hit.u, query.hit.v}, query.ray.tfar};
}

}  // namespace sinew
