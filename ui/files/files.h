#pragma once

#include "ui/actions/actions.h"
#include "ui/files/recovery.h"

class QMenu;

namespace sinew {

/// Opens, saves and exports, and asks before anything could be lost.
class Files final : public QObject {
    Q_OBJECT

public:
    Files(Editor& editor, QWidget* window);
    void addCommands(Actions& actions, QMenu& menu);

    /// These return false if they failed, having said why, or were called off. Open work is then untouched.
    bool open(const QString& path);
    bool save();
    bool saveAs();
    bool saveTo(const QString& path);
    /// True if there is nothing unsaved, or the rigger has saved it or let it go.
    bool mayDiscard();

    void chooseAndOpen();
    void openSample();
    /// Offers back what an earlier run left unsaved. True if the rigger took it.
    bool offerRecovery();

    /// Where Save writes.
    const QString& path() const { return path_; }
    static QStringList recent();

Q_SIGNALS:
    void pathChanged();

private:
    bool load(const QString& path, const std::string& edits = {});
    bool mayOverwrite(const QString& path);
    bool exportTo(const QString& path);
    void exportAs(const QString& title, const QString& suffix);
    void saveSteps();
    void runSteps();
    QString askSavePath(const QString& title, const QString& suffix);
    void setPath(const QString& path, const FileStamp& stamp);
    void showNotes(const QString& heading, const std::vector<std::string>& notes);

    Editor& editor_;
    QWidget* window_;
    Recovery recovery_;
    QString path_;
    FileStamp stamp_;
};

}  // namespace sinew
