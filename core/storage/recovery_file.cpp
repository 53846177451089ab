#include "core/storage/recovery_file.h"

#include <QFileInfo>
#include <QLockFile>
#include <QUuid>

#include "core/storage/side_file_codec.h"
#include "core/storage/staged_file.h"

namespace sinew {
namespace {

constexpr std::string_view kSetAside = "kept-";

Path freshPathIn(const Path& folder, std::string_view prefix) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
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

void RecoveryFile::remove() const { QFile::remove(path_); }

void setAside(const Work& work, const Path& folder) {
    StagedFile(freshPathIn(folder, kSetAside), encodeWork(work)).commit();
}

std::vector<KeptWork> keptWorkIn(const Path& folder) {
    std::vector<KeptWork> found;
    std::error_code ignored;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (entry.path().extension() != ".sinew" || !lockOf(entry.path())->tryLock()) continue;
        if (const auto models = attempt("", [&] { return modelsOfWork(readFile(entry.path())); }))
            found.push_back({entry.path(), *models, entry.last_write_time(ignored),
                             utf8Of(entry.path().filename()).starts_with(kSetAside)});
    }
    std::ranges::sort(found, std::greater(), &KeptWork::written);
    return found;
}

}  // namespace sinew
