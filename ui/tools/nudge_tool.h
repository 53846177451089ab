#pragma once

#include "core/solve/fit/deform_fixer.h"
#include "ui/session/gesture_work.h"
#include "ui/tools/brush_cursor.h"

namespace sinew {

/// Drags the posed surface, and solves for the weights that follow the drag best.
class NudgeTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(NudgeTool)

public:
    using Tool::Tool;

    void press(const Pointer& pointer) override;
    void move(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { drag_.reset(); }
    void draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const override;
    QString hint() const override { return tr("Drag: pull the surface where it should be"); }

private:
    struct Drag {
        explicit Drag(Editor& editor) : work(editor) {
            fixer.emplace(target.emplace(work.state()), currentPoseOnly(work.state()));
        }

        std::optional<EditTarget> target;
        std::optional<DeformFixer> fixer;
        Dab dab;
        std::vector<WeightedPoint> points;
        glm::vec2 start{0};
        glm::vec3 offset{0};
        FixResult result;
        GestureWork work;  // Last, as its edits refer to the rest.
    };
    std::unique_ptr<Drag> drag_;
};

}  // namespace sinew
