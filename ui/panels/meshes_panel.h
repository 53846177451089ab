#pragma once

#include <QWidget>

#include "ui/actions/actions.h"

class QComboBox;
class QPushButton;

namespace sinew {

class MeshTree;

/// The assembly: what is shown and locked, the switch between LODs, and the rigger's corrections.
class MeshesPanel final : public QWidget {
    Q_OBJECT

public:
    MeshesPanel(Editor& editor, Actions& actions);

private:
    QWidget* makeArrangeButton();
    /// Nothing, having said why, if no row is highlighted.
    std::vector<MeshId> chosenMeshes();
    void switchToLod(int index);
    void solo();
    void select();
    void refresh();

    Editor& editor_;
    MeshTree* tree_;
    QComboBox* lods_;
    QPushButton* update_;
    QPushButton* solo_;
    std::vector<uint32_t> levels_;
    std::vector<bool> beforeSolo_;
    std::vector<bool> soloed_;
};

}  // namespace sinew
