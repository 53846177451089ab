#pragma once

#include "ui/tools/brush_cursor.h"

namespace sinew {

/// Brush, box, lasso and circle selection. A click picks one vertex, and a double click an edge loop.
class SelectTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SelectTool)

public:
    SelectTool(Editor& editor, ToolKind kind) : Tool(editor), kind_(kind) {}

    void press(const Pointer& pointer) override;
    void pressAgain(const Pointer& pointer) override;
    void move(const Pointer& pointer) override;
    void release(const Pointer& pointer) override;
    void cancel() override { drag_.reset(); }
    void draw(Overlay& overlay, const Pointer& pointer, const std::optional<SurfaceHit>& hit) const override;
    QString hint() const override;

private:
    struct Drag {
        SelectMode mode;
        std::vector<glm::vec2> path;
        DabPath dabs{false};
        std::optional<Footprints> footprints;
        std::vector<VertexId> found;
        std::vector<bool> isFound;
    };

    bool sweeps() const { return kind_ == ToolKind::SelectBrush || kind_ == ToolKind::SelectCircle; }
    SelectMode modeFor(const Pointer& pointer) const;
    std::vector<VertexId> sweep(Drag& drag, const Pointer& pointer);
    std::vector<VertexId> enclosed(const Drag& drag, const Pointer& pointer);
    void finish(std::span<const VertexId> vertices, SelectMode mode);

    ToolKind kind_;
    std::unique_ptr<Drag> drag_;
    std::optional<Selection> beforeClick_;
};

}  // namespace sinew
