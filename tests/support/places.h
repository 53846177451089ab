#pragma once

#include <QTemporaryDir>

#include "core/storage/model_file.h"
#include "core/storage/staged_file.h"

namespace sinew::testing {

// These need a QCoreApplication.
Path projectPath(const std::string& relative);
Path programPath();
/// The real rigs, which are other people's work and so not part of the project: `SINEW_RIGS`, or
/// shared/rigs beside it. Empty if they are not there.
Path realRigs();
/// A file among the cases beside the real rigs, such as "clothes/body.fbx"; empty if it is not there.
Path sharedCase(const std::string& name);
/// Those that are FBX or glTF, and that CREDITS.tsv calls full characters.
std::vector<Path> realCharacters();

/// Throws Error.
OpenedModel open(const Path& path);

class TemporaryFolder {
public:
    Path operator/(const std::string& name) const {
        return pathFromUtf8(folder_.path().toStdString()) / pathFromUtf8(name);
    }
    /// Sorted, with the hidden ones.
    std::vector<std::string> files() const;

private:
    QTemporaryDir folder_;
};

struct Finished {
    int status;
    std::string out;
    std::string err;
};
/// A crash gives a status of -1.
Finished runProgram(const Path& program, const std::vector<std::string>& arguments);
inline Finished runSinew(const std::vector<std::string>& arguments) { return runProgram(programPath(), arguments); }

}  // namespace sinew::testing
