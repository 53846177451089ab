#pragma once

#include "core/solve/posing/poser.h"
#include "ui/tools/tool.h"

namespace sinew {

/// Handles on the active bone that pose it, and every other selected bone alike in its own axes. It shares the viewport
/// with whichever tool is in use, and takes only the presses that land on a handle.
class Gizmo final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Gizmo)

public:
    using Tool::Tool;

    /// 0 to 2 for an axis, or kFree for the one that works in the plane of the view.
    std::optional<int> handleAt(const Pointer& pointer) const;
    static constexpr int kFree = 3;
    /// A handle's line on the screen; empty if it is not shown.
    std::vector<glm::vec2> outlineOf(int handle, const View& view) const;

    void press(const Pointer& pointer) override;
    void move(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { drag_.reset(); }
    /// `pointer` is null when it is outside the viewport.
    void drawHandles(Overlay& overlay, const View& view, const Pointer* pointer) const;
    QString hint() const override;

private:
    struct Drag {
        int handle = kFree;
        NodeId node = kNone;
        Transform start;
        std::shared_ptr<const State> before;
        std::shared_ptr<const Poser> poser;  // Of `before`.
        std::vector<BoneId> bones;
        std::vector<BoneId> opposites;  // Empty unless both sides are posed.
        glm::mat3 worldToBase{1};       // Into the space that the offset is in.
        glm::vec3 origin{0};
        glm::vec3 axis{0};
        glm::vec2 centre{0};
        glm::vec2 tangent{0};  // The way a ring turns at the press, if it is seen too flat to circle.
        glm::vec2 last{0};
        glm::vec2 travel{0};
        float radians = 0;
    };

    GizmoMode mode() const;
    glm::mat4 boneWorld() const;
    glm::vec3 axisOf(int handle, const View& view) const;
    bool hasAxes() const { return mode() < GizmoMode::Reach; }
    Pose posedBy(Drag& drag, const Pointer& pointer, glm::vec2 step) const;
    static void turn(Drag& drag, const Pointer& pointer, glm::vec2 step, Transform& offset);
    static void slide(const Drag& drag, const Pointer& pointer, Transform& offset);
    static void stretch(const Drag& drag, const Pointer& pointer, Transform& offset);

    std::optional<Drag> drag_;
};

}  // namespace sinew
