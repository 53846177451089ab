#include "tests/support/places.h"

#include <QCoreApplication>
#include <QProcess>

#include "core/base/text.h"

namespace sinew::testing {
namespace {

Path buildFolder() { return pathFromUtf8(QCoreApplication::applicationDirPath().toStdString()); }

}  // namespace

Path projectPath(const std::string& relative) {
    return (buildFolder() / SINEW_BUILD_TO_SOURCE / relative).lexically_normal();
}
Path programPath() { return buildFolder() / (QSysInfo::kernelType() == "winnt" ? "sinew.com" : "sinew"); }

Path realRigs() {
    const Path folder = qEnvironmentVariableIsSet("SINEW_RIGS") ? pathFromUtf8(qgetenv("SINEW_RIGS").toStdString())
                                                                : projectPath("../shared/rigs");
    return std::filesystem::exists(folder / "CREDITS.tsv") ? folder : Path();
}

Path sharedCase(const std::string& name) {
    const Path path = realRigs() / "../cases" / name;
    return !realRigs().empty() && isPresent(path) ? path : Path();
}

std::vector<Path> realCharacters() {
    std::vector<Path> paths;
    if (realRigs().empty()) return paths;
    const std::string credits = readTextFile(realRigs() / "CREDITS.tsv");
    for (const std::string_view line : linesOf(credits)) {
        if (line.contains("FULL CHARACTER")) paths.push_back(realRigs() / split(line, '\t').front());
    }
    return paths;
}

OpenedModel open(const Path& path) {
    Progress unwatched;
    return orThrow(openModel(path, unwatched));
}

std::vector<std::string> TemporaryFolder::files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(*this / ""))
        names.push_back(utf8Of(entry.path().filename()));
    std::ranges::sort(names);
    return names;
}

Finished runProgram(const Path& program, const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) words << QString::fromStdString(argument);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("DISPLAY");
    environment.remove("QT_QPA_PLATFORM");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QString::fromStdString(utf8Of(program)), words);
    const bool ended = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    process.setTextModeEnabled(true);
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

}  // namespace sinew::testing
