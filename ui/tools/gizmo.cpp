#include "ui/tools/gizmo.h"

#include <glm/gtc/quaternion.hpp>

namespace sinew {
namespace {

constexpr float kSizePixels = 72;
constexpr float kGrabPixels = 7;
constexpr std::array<glm::vec3, 4> kColours{
    {{1, 0.3f, 0.34f}, {0.5f, 0.9f, 0.25f}, {0.3f, 0.6f, 1}, {0.92f, 0.92f, 0.95f}}};

glm::vec2 pixelOf(const View& view, glm::vec3 world) {
    return view.projection().toScreen(world).value_or(glm::vec3(0));
}

/// How a step along `direction` from `from` shows on the screen; of length 1 if it is square to the view.
glm::vec2 seen(const View& view, glm::vec3 from, glm::vec3 direction) {
    return (pixelOf(view, from + direction * view.metresPerPixel(from) * 10.0f) - pixelOf(view, from)) / 10.0f;
}

glm::vec3 acrossView(const View& view, glm::vec3 from, glm::vec2 pixels) {
    return (view.axis(0) * pixels.x - view.axis(1) * pixels.y) * view.metresPerPixel(from);
}

float snapped(float value, float step, bool snaps) { return snaps ? std::round(value / step) * step : value; }

}  // namespace

GizmoMode Gizmo::mode() const {
    const ToolSettings& settings = editor_.settings();
    return settings.gizmo == GizmoMode::Off && settings.tool == ToolKind::PickBone ? GizmoMode::Rotate : settings.gizmo;
}

glm::mat4 Gizmo::boneWorld() const {
    return editor_.document().evaluatedPose()->nodeWorld(editor_.state().skeleton->bones[editor_.activeBone()].node);
}

glm::vec3 Gizmo::axisOf(int handle, const View& view) const {
    return handle == kFree ? view.axis(2) : unitOr(boneWorld()[handle], {0, 1, 0});
}

std::vector<glm::vec2> Gizmo::outlineOf(int handle, const View& view) const {
    if (mode() == GizmoMode::Off || !editor_.hasBones()) return {};
    const glm::vec3 origin = boneWorld()[3];
    if (!view.projection().toScreen(origin)) return {};
    const glm::vec2 centre = pixelOf(view, origin);
    if (handle == kFree) {
        std::vector<glm::vec2> circle = Overlay::circle(centre, mode() == GizmoMode::Rotate ? 1.2f * kSizePixels
                                                                : hasAxes()                 ? 8
                                                                                            : 16);
        circle.push_back(circle.front());
        return circle;
    }
    if (!hasAxes()) return {};
    const glm::vec3 axis = axisOf(handle, view);
    if (mode() != GizmoMode::Rotate) {
        const glm::vec2 arm = seen(view, origin, axis) * kSizePixels;
        return glm::length(arm) < 14 ? std::vector<glm::vec2>{}
                                     : std::vector{centre + glm::normalize(arm) * 13.0f, centre + arm};
    }
    // The half of the ring that faces the viewer, or all of it when it is seen nearly face on.
    const glm::vec3 toEye = view.isPerspective() ? glm::normalize(view.eye() - origin) : view.axis(2);
    const float facing = std::abs(glm::dot(axis, toEye));
    const glm::vec3 nearest = unitOr(toEye - axis * glm::dot(toEye, axis), perpendicularTo(axis));
    const float halfSweep = glm::radians(glm::mix(90.0f, 180.0f, glm::smoothstep(0.85f, 0.97f, facing)));
    std::vector<glm::vec2> arc;
    for (int step = -24; step <= 24; ++step) {
        const glm::vec3 spoke = glm::angleAxis(halfSweep * float(step) / 24, axis) * nearest;
        arc.push_back(pixelOf(view, origin + spoke * kSizePixels * view.metresPerPixel(origin)));
    }
    return arc;
}

std::optional<int> Gizmo::handleAt(const Pointer& pointer) const {
    if (!hasAxes()) {
        const std::vector<glm::vec2> ring = outlineOf(kFree, pointer.view);
        const bool isInside =
            !ring.empty() &&
            glm::distance(pointer.pixel, glm::mix(ring.front(), ring[ring.size() / 2], 0.5f)) < 16 + kGrabPixels;
        return isInside ? std::optional(kFree) : std::nullopt;
    }
    std::optional<int> found;
    float nearest = kGrabPixels;
    for (int handle = 0; handle <= kFree; ++handle) {
        std::vector<glm::vec2> outline = outlineOf(handle, pointer.view);
        if (handle == kFree && mode() != GizmoMode::Rotate && !outline.empty())
            outline.push_back(outline[outline.size() / 2]);
        for (size_t i = 1; i < outline.size(); ++i) {
            const float distance = distanceToSegment(pointer.pixel, outline[i - 1], outline[i]);
            if (distance >= nearest) continue;
            nearest = distance;
            found = handle;
        }
    }
    return found;
}

void Gizmo::press(const Pointer& pointer) {
    const std::optional<int> handle = handleAt(pointer);
    if (!handle) return;
    const State& state = editor_.begin();
    Drag drag{.handle = *handle, .node = state.skeleton->bones[editor_.activeBone()].node};
    drag.start = state.pose.offsetOf(drag.node);
    Pose unposed = state.pose;
    unposed.offsets.erase(drag.node);
    drag.worldToBase = inverseOrIdentity(state.evaluate(unposed)->nodeWorld(drag.node));
    drag.origin = boneWorld()[3];
    drag.axis = axisOf(*handle, pointer.view);
    drag.centre = pixelOf(pointer.view, drag.origin);
    drag.last = pointer.pixel;
    if (std::abs(glm::dot(drag.axis, pointer.ray().direction)) < 0.35f) {
        drag.tangent = seen(pointer.view, drag.origin, glm::normalize(glm::cross(drag.axis, -pointer.ray().direction)));
    }
    drag.before = std::make_shared<const State>(state);
    drag.bones = editor_.chosenBones();
    if (!hasAxes()) drag.poser = std::make_shared<const Poser>(*drag.before);
    if (mode() == GizmoMode::Curl) drag.bones = drag.poser->jointsToCurl(drag.bones);
    if (editor_.settings().posesBothSides) drag.opposites = oppositeBones(state.skin(), state.assembly->mirror());
    drag_ = drag;
}

void Gizmo::turn(Drag& drag, const Pointer& pointer, glm::vec2 step, Transform& offset) {
    if (drag.tangent != glm::vec2(0)) {
        drag.radians += glm::dot(step, drag.tangent) / kSizePixels;
    } else {
        const glm::vec2 from = drag.last - drag.centre;
        const glm::vec2 to = pointer.pixel - drag.centre;
        const float clockwise =
            std::atan2(from.x * to.y - from.y * to.x, glm::dot(from, to)) * (pointer.shift ? 0.2f : 1);
        drag.radians += glm::dot(drag.axis, pointer.ray().direction) > 0 ? clockwise : -clockwise;
    }
    // In a mirrored bone's space, turns go the other way.
    const glm::vec3 axis =
        unitOr(drag.worldToBase * drag.axis, {0, 1, 0}) * (glm::determinant(drag.worldToBase) < 0 ? -1.0f : 1.0f);
    offset.rotation = glm::normalize(glm::angleAxis(snapped(drag.radians, glm::radians(5.0f), pointer.control), axis) *
                                     offset.rotation);
}

void Gizmo::slide(const Drag& drag, const Pointer& pointer, Transform& offset) {
    const View& view = pointer.view;
    glm::vec3 moved = acrossView(view, drag.origin, drag.travel);
    if (drag.handle != kFree) {
        const glm::vec2 arm = seen(view, drag.origin, drag.axis);
        const float metres = glm::dot(drag.travel, arm) / glm::dot(arm, arm) * view.metresPerPixel(drag.origin);
        moved = drag.axis * snapped(metres, 0.01f, pointer.control);
    }
    offset.translation += drag.worldToBase * moved;
}

void Gizmo::stretch(const Drag& drag, const Pointer& pointer, Transform& offset) {
    const glm::vec2 outward =
        drag.handle == kFree ? glm::vec2(0.7f, -0.7f) : glm::normalize(seen(pointer.view, drag.origin, drag.axis));
    const float factor =
        std::max(0.01f, snapped(1 + glm::dot(drag.travel, outward) / kSizePixels, 0.1f, pointer.control));
    for (int axis = 0; axis < 3; ++axis) {
        if (drag.handle == kFree || drag.handle == axis)
            offset.scale[axis] = glm::clamp(offset.scale[axis] * factor, 0.01f, 100.0f);
    }
}

Pose Gizmo::posedBy(Drag& drag, const Pointer& pointer, glm::vec2 step) const {
    if (mode() == GizmoMode::Curl)
        return drag.poser->curl(
            drag.bones,
            std::clamp(snapped(0.5f * (drag.travel.x + drag.travel.y), 5, pointer.control), -120.0f, 120.0f));
    if (mode() == GizmoMode::Reach) {
        const Poser::Reached reached =
            drag.poser->reach(editor_.activeBone(), drag.origin + acrossView(pointer.view, drag.origin, drag.travel));
        drag.bones.assign_range(reached.turned);
        return reached.pose;
    }
    Transform offset = drag.start;
    if (mode() == GizmoMode::Rotate) turn(drag, pointer, step, offset);
    if (mode() == GizmoMode::Move) slide(drag, pointer, offset);
    if (mode() == GizmoMode::Scale) stretch(drag, pointer, offset);
    Pose pose = drag.before->pose;
    for (const BoneId bone : drag.bones) {
        const NodeId node = drag.before->skeleton->bones[bone].node;
        Transform own = pose.offsetOf(node);
        if (mode() == GizmoMode::Rotate)
            own.rotation = glm::normalize(own.rotation * glm::conjugate(drag.start.rotation) * offset.rotation);
        own.translation += offset.translation - drag.start.translation;
        own.scale *= offset.scale / drag.start.scale;
        if (isFinite(own.matrix())) pose.setOffset(node, node == drag.node ? offset : own);
    }
    return pose;
}

void Gizmo::move(const Pointer& pointer) {
    if (!drag_) return;
    Drag& drag = *drag_;
    const glm::vec2 step = (pointer.pixel - drag.last) * (pointer.shift ? 0.2f : 1);
    drag.travel += step;
    Result<Pose> pose = attempt("", [&] { return posedBy(drag, pointer, step); });
    drag.last = pointer.pixel;
    if (!pose) {
        editor_.warn(tr("Reach: %1").arg(QString::fromStdString(pose.error())));
        return;
    }
    const std::vector<Bone>& bones = drag.before->skeleton->bones;
    for (const BoneId bone : drag.opposites.empty() ? std::span<BoneId>() : drag.bones) {
        const BoneId opposite = drag.opposites[bone];
        const auto mirrored = mirroredOffset(*drag.before, bone, opposite, pose->offsetOf(bones[bone].node));
        if (mirrored && opposite != bone) pose->setOffset(bones[opposite].node, *mirrored);
    }
    editor_.begin().pose = std::move(*pose);
    editor_.preview();
}

QString Gizmo::hint() const {
    if (mode() == GizmoMode::Curl) return tr("Drag right or down: curl   Ctrl: snap   Shift: finely   Esc: cancel");
    return tr("Drag: pose   Ctrl: snap   Shift: finely   Esc: cancel");
}

void Gizmo::release(const Pointer& /*pointer*/) {
    if (std::exchange(drag_, std::nullopt)) editor_.commit(tr("Pose Bone"));
}

void Gizmo::drawHandles(Overlay& overlay, const View& view, const Pointer* pointer) const {
    int lit = -1;
    if (drag_) {
        lit = drag_->handle;
    } else if (pointer != nullptr) {
        lit = handleAt(*pointer).value_or(-1);
    }
    for (int handle = kFree; handle >= 0; --handle) {
        const std::vector<glm::vec2> outline = outlineOf(handle, view);
        if (outline.empty() || (drag_ && handle != lit)) continue;
        const glm::vec4 colour(handle == lit ? glm::vec3(1, 0.92f, 0.4f) : kColours[handle], 1);
        const float width = handle == kFree && hasAxes() ? 1.6f : 2.6f;
        overlay.path(outline, false, width + 2, {0.05f, 0.05f, 0.07f, 0.55f});
        overlay.path(outline, false, width, colour);
        if (handle == kFree || mode() == GizmoMode::Rotate) continue;
        const glm::vec2 tip = outline.back();
        const glm::vec2 along = glm::normalize(tip - outline.front());
        const glm::vec2 across = glm::vec2(-along.y, along.x) * 5.5f;
        if (mode() == GizmoMode::Move)
            overlay.triangle(tip + along * 8.0f, tip - along * 7.0f + across, tip - along * 7.0f - across, colour);
        if (mode() == GizmoMode::Scale) overlay.dot(tip, 5.5f, colour);
    }
    if (drag_ && mode() == GizmoMode::Rotate)
        overlay.outlinedPath(std::array{drag_->centre, drag_->last}, false, {1, 1, 1, 0.6f});
}

}  // namespace sinew
