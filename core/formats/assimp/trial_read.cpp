#include "core/formats/assimp/trial_read.h"

#include <QFileInfo>
#include <QProcess>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

QString& trialProgram() {
    static QString program;
    return program;
}

}  // namespace

void useTrialProgram(const std::string& program) { trialProgram() = QString::fromLocal8Bit(program); }

void requireTrialRead(const Path& path) {
    if (trialProgram().isEmpty()) return;
    const QFileInfo file(path);
    QProcess trial;
    trial.setStandardErrorFile(QProcess::nullDevice());
    trial.start(trialProgram(), {kTrialCommand, file.absoluteFilePath()});
    if (!trial.waitForStarted())
        throw Error(phrase("its reader could not be started: %1", trial.errorString().toStdString()));

    const int seconds = 10 + int(file.size() >> 20);
    if (!trial.waitForFinished(1000 * seconds)) {
        trial.kill();
        trial.waitForFinished();
        throw Error(
            phrase("it is damaged: Assimp's reader was still busy with it after %1 seconds", std::to_string(seconds)));
    }
    if (trial.exitStatus() != QProcess::NormalExit || trial.exitCode() != 0)
        throw Error(phrase("it is damaged: Assimp's reader crashed on it"));
}

}  // namespace sinew
