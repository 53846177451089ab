#pragma once

#include "core/base/files.h"

class QFileDevice;

// What putting one file in another's place takes on each system.

namespace sinew {

/// In one step, so that `to` is never missing or partly written. On Windows it waits a few seconds for a program that
/// has `to` open. Throws Error.
void moveOver(const Path& from, const Path& to);

/// Gives an open file the owner and permissions of `from`, if that exists. False if the owner or the group could not be
/// given.
bool copyAccess(const Path& from, QFileDevice& to);

/// Returns when what was written is on the disk.
void flushToDisk(const QFileDevice& file);

}  // namespace sinew
