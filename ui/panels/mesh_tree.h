#pragma once

#include <QTreeWidget>

#include "ui/session/editor.h"

namespace sinew {

/// The characters, their groups of outfits and their meshes, each with a switch to show it and one to lock it.
class MeshTree final : public QTreeWidget {
    Q_OBJECT

public:
    enum Column : uint8_t { Name, Vertices, Skin, Shown, Lock };

    explicit MeshTree(Editor& editor);

    /// Those of the highlighted rows, and all under them, in the order that they were highlighted.
    std::vector<MeshId> chosenMeshes() const;
    QTreeWidgetItem* itemOf(MeshId mesh) const { return items_[mesh]; }
    /// `step` with a mesh argument for each.
    Step naming(Step step, std::span<const MeshId> meshes) const;

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    void rebuild();
    void refresh();
    void toggle(const QTreeWidgetItem& item, Column column);
    void switchTo(const QTreeWidgetItem& item);

    Editor& editor_;
    std::shared_ptr<const Assembly> assembly_;
    std::shared_ptr<const Skeleton> skeleton_;
    std::vector<QTreeWidgetItem*> items_;  // By mesh.
};

}  // namespace sinew
