#pragma once

#include <QMainWindow>

#include "ui/files/files.h"

class QStackedWidget;

namespace sinew {

class SecondView;
class Viewport;

/// Puts the parts of the window together. It holds no logic of its own.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Editor& editor() { return editor_; }
    Files& files() { return files_; }
    Actions& commands() { return *actions_; }
    Viewport& viewport() { return *viewport_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus(QToolBar& tools);
    void addEditCommands(QMenu& menu);
    void addHelp(QMenu& menu);
    void showSecondView(bool shown);
    void addPanels(QMenu& menu);
    void showWorkbench();
    void refreshTitle();

    Editor editor_;
    Files files_;
    Actions* actions_ = nullptr;
    Viewport* viewport_ = nullptr;
    SecondView* secondView_ = nullptr;
    QStackedWidget* pages_;
    QMenu* poseMenu_ = nullptr;
    QMenu* windowMenu_ = nullptr;
    QByteArray defaultLayout_;
};

}  // namespace sinew
