#pragma once

#include <QHash>
#include <QString>

namespace sinew {

/// Where the Maya preset differs from the Blender one, by command id.
inline const QHash<QString, QString>& mayaKeys() {
    static const QHash<QString, QString> kKeys{
        {"brush.radius", "B"},
        {"brush.strength", "I"},
        {"brush.weight", "N"},
        {"brush.flood", "Ctrl+F"},
        {"brush.sample-weight", "S"},
        {"tool.box", "Q"},
        {"gizmo.move", "W"},
        {"gizmo.rotate", "E"},
        {"gizmo.scale", "R"},
        {"tool.select-brush", "Shift+Q"},
        {"view.frame-selected", "F"},
        {"view.frame-all", "A"},
        {"select.all", "Ctrl+Shift+A"},
        {"select.none", "Alt+D"},
        {"select.invert", "Ctrl+Shift+I"},
        {"select.grow", ">"},
        {"select.shrink", "<"},
        {"select.hide", "Ctrl+H"},
        {"select.isolate", "Ctrl+1"},
        {"select.reveal", "Ctrl+Shift+H"},
        {"time.play", "Alt+V | Space"},
        {"edit.redo", "Shift+Z | Ctrl+Y | Ctrl+Shift+Z"},
        {"edit.undo", "Ctrl+Z | Z"},
        {"view.wireframe", "Shift+W"},
    };
    return kKeys;
}

}  // namespace sinew
