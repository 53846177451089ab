#pragma once

#include <QThreadPool>
#include <QTimer>
#include <atomic>

#include "core/storage/recovery_file.h"
#include "ui/session/editor.h"

namespace sinew {

/// Writes unsaved edits to the recovery file in the background, shortly after each edit, so that a crash loses
/// next to nothing. The file goes only when nothing is unsaved, or when the rigger has let the work go.
class Recovery final : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Editor& editor);
    /// Brings the file up to date, and leaves it.
    ~Recovery() override;

    static Path folder();

    /// The files that the edits would be saved to.
    void setModelPaths(std::vector<std::string> paths);
    /// Writes now, and returns whether the file then has all that is unsaved.
    bool flush();
    /// For a close that the rigger has accepted.
    void discard();

private:
    void write();
    bool finishWriting();

    Editor& editor_;
    RecoveryFile file_;
    std::vector<std::string> modelPaths_;
    QTimer timer_;
    std::optional<State> written_;
    std::atomic<bool> failed_ = false;
    /// Large work is written less often, or it would keep a core from the brush.
    std::atomic<std::chrono::milliseconds> lastDuration_{};
    QThreadPool writer_;
};

}  // namespace sinew
