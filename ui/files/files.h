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
    bool addToScene(const QString& path);
    /// Each file of a scene is saved into its own.
    bool save();
    bool saveAs();
    bool saveTo(const QString& path, size_t file = 0);
    /// True if there is nothing unsaved, or the rigger has saved it or let it go.
    bool mayDiscard();
    /// The same for closing the window, after which the recovery file is gone.
    bool mayClose();

    void chooseAndOpen();
    void openSample();
    /// Offers back what an earlier run left unsaved, and with `setAsideToo` the work that was kept when a model
    /// changed. True if the rigger took some.
    bool offerRecovery(bool setAsideToo = false);

    /// Where Save writes the first file, and all of them.
    QString path() const { return paths_.value(0); }
    const QStringList& paths() const { return paths_; }
    static QStringList recent();

Q_SIGNALS:
    void pathChanged();

private:
    /// `work`, if given, makes what is put on top of the model.
    bool load(const QStringList& paths, const std::function<Work()>& work = {});
    bool reloadKeepingEdits();
    bool recover(const KeptWork& kept);
    bool exportTo(const QString& path);
    void exportAs(const QString& title, const QString& suffix);
    void saveSteps();
    void runSteps();
    bool saveFileAs(size_t file);
    QStringList askForModels(const QString& title, bool several);
    QString askSavePath(const QString& title, const QString& suffix, size_t file = 0);
    void setPaths(QStringList paths);
    std::vector<std::string> modelPaths() const;
    void showNotes(const QString& heading, const std::vector<std::string>& notes);

    Editor& editor_;
    QWidget* window_;
    Recovery recovery_;
    QStringList paths_;
};

}  // namespace sinew
