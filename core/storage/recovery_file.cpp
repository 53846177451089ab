#include "core/storage/recovery_file.h"

#include <QFileInfo>
#include <QLockFile>
#include <QUuid>

#include "core/base/paths.h"
#include "core/storage/side_file_codec.h"
#include "core/storage/staged_file.h"

namespace sinew {
namespace {

constexpr std::string_view kSetAside = "kept-";

Path freshPathIn(const Path& folder, std::string_view prefix) {
    makeFolders(folder);
    return folder / (std::string(prefix) + QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".sinew");
}

std::unique_ptr<QLockFile> lockOf(const Path& file) {
    auto lock = std::make_unique<QLockFile>(QFileInfo(file).filePath() + ".lock");
    lock->setStaleLockTime(0);  // It is stale only when its process is gone, however old it is.
    return lock;
}

}  // namespace

RecoveryFile::RecoveryFile(const Path& folder) : path_(freshPathIn(folder, "")), inUse_(lockOf(path_)) {
    inUse_->tryLock();
}

RecoveryFile::~RecoveryFile() = default;

void RecoveryFile::write(const Work& work) const { StagedFile(path_, encodeWork(work)).commit(); }

void RecoveryFile::remove() const { removeFile(path_); }

void setAside(const Work& work, const Path& folder) {
    StagedFile(freshPathIn(folder, kSetAside), encodeWork(work)).commit();
}

std::vector<KeptWork> keptWorkIn(const Path& folder) {
    std::vector<KeptWork> found;
    forEachIn(folder, [&](const Path& file) {
        if (file.extension() != ".sinew" || !lockOf(file)->tryLock()) return true;
        if (const auto models = attempt("", [&] { return modelsOfWork(readFile(file)); }))
            found.push_back({file, *models, timeWritten(file), utf8Of(file.filename()).starts_with(kSetAside)});
        return true;
    });
    std::ranges::sort(found, std::greater(), &KeptWork::written);
    return found;
}

}  // namespace sinew
