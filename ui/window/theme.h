#pragma once

#include <QColor>
#include <QIcon>
#include <glm/vec3.hpp>

namespace sinew {

void applyTheme();

/// One of assets/icons, tinted, and sharp at any size and scale.
QIcon icon(const QString& name, QColor colour = QColor(0xd5, 0xd8, 0xde));

inline QColor qt(glm::vec3 colour) { return QColor::fromRgbF(colour.r, colour.g, colour.b); }

}  // namespace sinew
