#pragma once

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <future>

#include "ui/session/editor.h"

namespace sinew {

/// Keeps unsaved edits in a file of Sinew's own, written in the background shortly after each edit, so
/// that a crash loses next to nothing. It never touches the model.
class Recovery final : public QObject {
    Q_OBJECT

public:
    explicit Recovery(Editor& editor);
    ~Recovery() override;

    /// The file that the edits would be saved to.
    void setModelPath(const QString& path);
    void finishWriting() const {
        if (writing_.valid()) writing_.wait();
    }
    /// The edits that are not in that file yet.
    std::string unsavedEdits() const;

    struct Leftover {
        QString file;
        QString modelPath;
        QDateTime written;
        std::string edits;
    };
    /// What runs that are no longer alive have left, the newest first.
    static std::vector<Leftover> leftovers();

private:
    void write();

    Editor& editor_;
    QString file_;
    QLockFile lock_;
    QString modelPath_;
    QTimer timer_;
    std::future<void> writing_;
    std::optional<State> written_;
};

}  // namespace sinew
