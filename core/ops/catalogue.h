#pragma once

#include "core/ops/operation.h"

namespace sinew {

// Each is defined in the file of its name, and listed in session/table.cpp.
Operations selectOperations();
Operations savedSelectionsOperations();
Operations softEdgeOperations();
Operations hideOperations();
Operations showOperations();
Operations arrangeOperations();
Operations poseOperations();
Operations poseLimbsOperations();
Operations savedPosesOperations();
Operations lockOperations();
Operations deformOperations();
Operations optionsOperations();
Operations layerOperations();
Operations addSinkBoneOperations();
Operations fillWithSinkOperations();
Operations maskOperations();
Operations setOperations();
Operations smoothOperations();
Operations strokeOperations();
Operations fixDeformsOperations();
Operations optimizeOperations();
Operations nudgeOperations();
Operations mirrorOperations();
Operations pairBonesOperations();
Operations bindOperations();
Operations transferOperations();
Operations matchBorderOperations();
Operations fixPokeThroughOperations();
Operations updateLodsOperations();
Operations unskinOperations();
Operations healOperations();
Operations hammerOperations();
Operations makeRigidOperations();
Operations clipboardOperations();
Operations weldSeamsOperations();
Operations unweldOperations();
Operations moveWeightOperations();
Operations swapWeightsOperations();
Operations removeInfluenceOperations();
Operations spreadTwistOperations();
Operations normalizeOperations();
Operations pruneOperations();
Operations limitOperations();
Operations quantizeOperations();
Operations mirrorPoseOperations();
Operations rangeOfMotionOperations();
Operations borrowClipsOperations();
Operations exchangeOperations();
Operations restoreWorkOperations();

}  // namespace sinew
