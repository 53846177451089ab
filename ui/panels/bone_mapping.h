#pragma once

#include "ui/session/editor.h"

namespace sinew {

/// Shows each bone's opposite, and lets the rigger correct it.
void editBonePairs(Editor& editor);

/// For a step that reads another file: if some of that file's bones match none here, asks what they are,
/// and adds the answers to the step. False if the rigger cancels.
bool askAboutUnmatchedBones(Editor& editor, Step& step);

}  // namespace sinew
