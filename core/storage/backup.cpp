#include "core/storage/backup.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/storage/staged_file.h"

namespace sinew {

// Only the weights of a model may change, so it cannot say itself who wrote it. A list beside it does.
void backUpForeignVersion(const Path& model, const std::string& old, const std::string& fresh) {
    const Path backup = backupPath(model);
    if (old.empty() && !isPresent(backup)) return;
    const Path record = hiddenBeside(model, "saved");
    std::string own = isPresent(record) ? readFile(record) : "";
    if (!old.empty() && (!std::ranges::contains(linesOf(own), old) || !isPresent(backup))) {
        copyFile(model, backup);
        own.clear();
    }
    StagedFile(record, own + fresh + "\n", model).commit();
}

}  // namespace sinew
