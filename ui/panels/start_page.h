#pragma once

#include <QWidget>

class QListWidget;

namespace sinew {

class Files;

/// What the window shows while no model is open.
class StartPage final : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(Files& files);
};

}  // namespace sinew
