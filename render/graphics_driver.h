#pragma once

#include <QString>

namespace sinew {

/// What OpenGL says of itself.
struct GraphicsDriver {
    /// Such as "NVIDIA Corporation, GeForce RTX 4070, OpenGL 4.6.0 NVIDIA 560.94". Empty if there is no OpenGL.
    QString description;
    bool hasOpenGl33 = false;

    /// Makes a context of its own to ask, so none is current afterwards.
    static GraphicsDriver find();
};

}  // namespace sinew
