#include "core/formats/assimp/trial_read.h"

#include <QFileInfo>
#include <QProcess>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

QStringList& trialCommand() {
    static QStringList command;
    return command;
}

}  // namespace

void useTrialCommand(const std::vector<std::string>& command) {
    trialCommand().clear();
    for (const std::string& word : command) trialCommand() << QString::fromLocal8Bit(word);
}

void requireTrialRead(const Path& path) {
    if (trialCommand().isEmpty()) return;
    const QFileInfo file(path);
    QProcess trial;
    trial.setStandardErrorFile(QProcess::nullDevice());
    trial.start(trialCommand().front(), trialCommand().mid(1) << file.absoluteFilePath());
    if (!trial.waitForStarted())
        throw Error(phrase("its reader could not be started: %1", trial.errorString().toStdString()));

    const int seconds = 10 + int(file.size() >> 20);
    if (!trial.waitForFinished(1000 * seconds)) {
        trial.kill();
        trial.waitForFinished();
        throw Error(
            phrase("it is damaged: Assimp's reader was still busy with it after %1 seconds", std::to_string(seconds)));
    }
    // Under Wine, a program that overflows its stack exits with 0.
    if (trial.exitStatus() != QProcess::NormalExit || trial.exitCode() != 0 || trial.readAllStandardOutput().isEmpty())
        throw Error(phrase("it is damaged: Assimp's reader crashed on it"));
}

}  // namespace sinew
