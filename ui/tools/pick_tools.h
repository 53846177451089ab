#pragma once

#include "ui/tools/tool.h"

namespace sinew {

/// The drawn bone at the pointer or, failing that, the one that moves the surface there. kNone if there is neither.
BoneId boneAt(Editor& editor, const Pointer& pointer);
/// Makes that bone the active one; with Shift, adds it to the selected ones.
void pickBone(Editor& editor, const Pointer& pointer);
/// The bones that move the surface at the pointer, with their shares, strongest first.
Row bonesOfSurfaceAt(Editor& editor, const Pointer& pointer);
/// Sets the brush's weight to that of the painted bones at the pointer.
void sampleWeight(Editor& editor, const Pointer& pointer);

/// Those that have weight inside the brush's circle.
std::vector<BoneId> bonesUnderBrush(Editor& editor, const Pointer& pointer);

class PickBoneTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(PickBoneTool)

public:
    using Tool::Tool;
    void press(const Pointer& pointer) override { pickBone(editor_, pointer); }
    QString hint() const override { return tr("Click: pick a bone   Shift: add one   Drag a handle: pose"); }
};

class SampleWeightTool final : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SampleWeightTool)

public:
    using Tool::Tool;
    void press(const Pointer& pointer) override;
    QString hint() const override { return tr("Click: take the weight   Ctrl: take the strongest bone"); }
};

}  // namespace sinew
