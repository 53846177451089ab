#pragma once

#include "ui/tools/tool.h"

namespace sinew {

/// Sets the brush's radius, strength or weight by moving the pointer sideways.
class AdjustTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(AdjustTool)

public:
    enum class Value : uint8_t { Radius, Strength, Weight };

    AdjustTool(Editor& editor, Value value) : Tool(editor), value_(value) {}

    void press(const Pointer& pointer) override;
    void move(const Pointer& pointer) override;
    void cancel() override { set(start_); }
    void draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const override;
    QString hint() const override { return tr("Move sideways, then click   Esc: cancel"); }

    bool hasMoved() const { return moved_; }

private:
    float& valueIn(ToolSettings& settings) const;
    void set(float value);

    Value value_;
    glm::vec2 anchor_{0};
    float start_ = 0;
    float now_ = 0;
    bool moved_ = false;
};

}  // namespace sinew
