#include "ui/tools/tool.h"

#include "ui/tools/gradient_tool.h"
#include "ui/tools/nudge_tool.h"
#include "ui/tools/paint_tool.h"
#include "ui/tools/pick_tools.h"
#include "ui/tools/select_tool.h"

namespace sinew {

std::unique_ptr<Tool> makeTool(ToolKind kind, Editor& editor) {
    switch (kind) {
        case ToolKind::Paint: return std::make_unique<PaintTool>(editor);
        case ToolKind::Nudge: return std::make_unique<NudgeTool>(editor);
        case ToolKind::Gradient: return std::make_unique<GradientTool>(editor);
        case ToolKind::SampleWeight: return std::make_unique<SampleWeightTool>(editor);
        case ToolKind::PickBone: return std::make_unique<PickBoneTool>(editor);
        default: return std::make_unique<SelectTool>(editor, kind);
    }
}

}  // namespace sinew
