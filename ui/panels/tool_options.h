#pragma once

#include <QToolBar>

#include "ui/actions/actions.h"

namespace sinew {

/// The bar above the viewport: the options of the tool in hand, and how the surface is shown.
class ToolOptions final : public QToolBar {
    Q_OBJECT

public:
    ToolOptions(Editor& editor, Actions& actions);

private:
    using Applies = std::function<bool(const ToolSettings&)>;
    struct Control {
        QAction* action;
        Applies applies;
        std::function<void(ToolSettings)> show;
    };

    void addSliders();
    void addLists();
    void addSlider(const QString& label, double high, double dragHigh, int decimals, const QString& tip,
                   Applies applies, const std::function<float&(ToolSettings&)>& member);
    template <typename Member>
    void addList(const QStringList& items, const QString& tip, Applies applies, Member member);
    void addButton(QAction* action, const QString& text, Applies applies);
    void refresh();

    Editor& editor_;
    std::vector<Control> controls_;
};

}  // namespace sinew
