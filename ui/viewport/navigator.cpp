#include "ui/viewport/navigator.h"

#include "core/rig/anatomy.h"

namespace sinew {

Navigator::Motion Navigator::motionFor(Qt::MouseButton button, Qt::KeyboardModifiers modifiers) const {
    const bool alt = modifiers.testFlag(Qt::AltModifier);
    if (alt && button == Qt::RightButton) return Motion::Zoom;
    if (alt && button == Qt::MiddleButton && editor_.settings().keymap == Keymap::Maya) return Motion::Pan;
    if (button != Qt::MiddleButton && !(alt && button == Qt::LeftButton)) return Motion::None;
    if (modifiers.testFlag(Qt::ShiftModifier)) return Motion::Pan;
    return modifiers.testFlag(Qt::ControlModifier) ? Motion::Zoom : Motion::Orbit;
}

void Navigator::drag(Motion motion, glm::vec2 pixels, const View& view) {
    if (motion == Motion::Orbit) camera.orbit(pixels);
    if (motion == Motion::Pan) camera.pan(pixels, view);
    if (motion == Motion::Zoom) camera.zoom(std::exp((pixels.y - pixels.x) * 0.005f), camera.target, sceneSize());
}

void Navigator::zoomAt(glm::vec2 pixel, float steps, const View& view) {
    const auto hit = editor_.pick(view.projection().rayThrough(pixel));
    zoomToward(hit ? hit->position : view.unproject(pixel, camera.target), steps);
}

bool Navigator::isOfTwoFingers(const QWheelEvent& event) {
    // Windows and most X11 drivers pass a touchpad off as a wheel. It gives itself away by going sideways, and is then
    // believed for the rest of that swipe. With Alt, Qt turns any wheel sideways.
    constexpr quint64 kLongestPause = 250;
    const bool isSideways = event.angleDelta().x() != 0 && !event.modifiers().testFlag(Qt::AltModifier);
    const bool swipes = isSideways || (lastSwipe_ && event.timestamp() - *lastSwipe_ < kLongestPause);
    if (swipes) lastSwipe_ = event.timestamp();
    return swipes || event.phase() != Qt::NoScrollPhase || event.deviceType() == QInputDevice::DeviceType::TouchPad ||
           event.device()->name().contains("touchpad", Qt::CaseInsensitive);
}

void Navigator::scroll(const QWheelEvent& event, const View& view, bool picks) {
    const bool pans = event.modifiers().testFlag(Qt::ShiftModifier);
    // Windows sends a pinch as the wheel with Ctrl.
    if (!event.modifiers().testFlag(Qt::ControlModifier) && (isOfTwoFingers(event) || pans)) {
        const QPointF pixels =
            event.phase() == Qt::NoScrollPhase ? QPointF(event.angleDelta()) / 3 : event.pixelDelta();
        drag(pans ? Motion::Pan : Motion::Orbit, {pixels.x(), pixels.y()}, view);
        return;
    }
    const glm::vec2 pixel(event.position().x(), event.position().y());
    const float steps = float(event.angleDelta().y()) / 120;
    picks ? zoomAt(pixel, steps, view) : zoomToward(view.unproject(pixel, camera.target), steps);
}

Box Navigator::boundsWhere(const std::function<bool(VertexId)>& counts) {
    const PosedSurface& posed = editor_.surface();
    Box box;
    for (VertexId vertex = 0; vertex < posed.surface().vertexCount(); ++vertex) {
        if (!editor_.state().selection.isHidden(vertex) && counts(vertex)) box.add(posed.position(vertex));
    }
    return box;
}

void Navigator::frameAll(glm::vec2 sizePixels) {
    const State& state = editor_.state();
    if (state.selection.hiddenByHandCount() > 0) {
        camera.frame(boundsWhere([](VertexId) { return true; }), sizePixels);
        return;
    }
    Box character;
    Box all;
    for (const PlacedPatch& patch : editor_.surface().patches()) {
        const Instance& instance = state.skeleton->instances[patch.instance];
        if (!state.isShown(instance.mesh)) continue;
        all.add(patch.bounds);
        if (instance.skinned()) character.add(patch.bounds);
    }
    if (all.empty()) return;
    // Props belong in the picture, but a floor or a backdrop would push the character into the distance.
    camera.frame(character.empty() || all.diagonal() < 4 * character.diagonal() ? all : character, sizePixels);
}

void Navigator::turnToward(VertexId vertex) {
    const State& state = editor_.state();
    const PosedSurface& posed = editor_.surface();
    // A faulty vertex may be buried, and its own triangles face anywhere. The surface around it is a better guide.
    std::vector<VertexId> around{state.topology->pointOf[vertex]};
    constexpr size_t kMaxLookedAt = 24;
    for (size_t next = 0; next < around.size() && around.size() < kMaxLookedAt; ++next) {
        for (const VertexId nearby : state.topology->neighbours[around[next]]) {
            if (around.size() < kMaxLookedAt && !std::ranges::contains(around, nearby)) around.push_back(nearby);
        }
    }
    glm::vec3 normal(0);
    for (const VertexId point : around) {
        for (const uint32_t triangle : state.topology->trianglesAt[point])
            normal += posed.normalAt({{triangle}, state.surface().meshOf(state.surface().triangles[triangle][0])});
    }
    normal = unitOr(normal, {0, 0, 1});

    // Of the directions from which least of it is hidden, the one nearest to its normal.
    float best = -kInfinity;
    for (int pitch = -60; pitch <= 60; pitch += 30) {
        for (int yaw = -180; yaw < 180; yaw += 30) {
            const Camera candidate{.yawDegrees = float(yaw), .pitchDegrees = float(pitch)};
            const glm::vec3 outward = candidate.axes()[2];
            const float facing = glm::dot(outward, normal) - std::abs(float(pitch)) / 300;
            if (facing <= best) continue;
            const auto hidden = std::ranges::count_if(around, [&](VertexId point) {
                return editor_.pick({posed.position(point) + outward * 0.004f * sceneSize(), outward}).has_value();
            });
            const float score = facing - 3 * float(hidden) / float(around.size());
            if (score <= best) continue;
            best = score;
            camera.yawDegrees = candidate.yawDegrees;
            camera.pitchDegrees = candidate.pitchDegrees;
        }
    }
}

void Navigator::frameSelected(glm::vec2 sizePixels) {
    const State& state = editor_.state();
    if (!editor_.hasBones()) {
        frameAll(sizePixels);
        return;
    }
    const BoneId bone = editor_.activeBone();
    const Channel painted = editor_.paintedChannels().front();
    Box box = boundsWhere([&](VertexId vertex) {
        return state.selection.count() > 0 ? state.selection.isSelected(vertex)
                                           : state.valueOf(painted, vertex) > 0.05f;
    });
    if (box.empty()) box.add(editor_.document().evaluatedPose()->head(bone));
    // A hand is framed with its fingers.
    const bool isHand = state.selection.count() == 0 && bodyPartsOf(*state.skeleton)[bone] == BodyPart::Hand;
    for (BoneId other = bone; isHand && other < state.skeleton->bones.size(); ++other) {
        if (state.skeleton->isAncestor(bone, other)) box.add(editor_.document().evaluatedPose()->tail(other));
    }
    if (box.empty()) return;
    const float margin = std::max(0.1f * box.diagonal(), 0.04f * sceneSize() - 0.5f * box.diagonal());
    camera.frame({box.low - margin, box.high + margin}, sizePixels);
}

}  // namespace sinew
