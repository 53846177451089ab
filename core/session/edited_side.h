#pragma once

#include "core/session/history.h"

namespace sinew {

/// 1 if the last edit that was mostly on one side of its character was on the left, -1 if on the right, and 0 if
/// there was none. Entries whose label `isPassedOver` do not count.
int sideLastEdited(const History& history, const std::function<bool(const std::string&)>& isPassedOver);

}  // namespace sinew
