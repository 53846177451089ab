#pragma once

#include <QOpenGLWidget>

#include "ui/viewport/navigator.h"

namespace sinew {

class Renderer;

/// What every view of the open rig has: a camera, and a renderer that lasts as long as the rig and the context do.
class RigView : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit RigView(Editor& editor);
    ~RigView() override;

    View view() const;
    Camera& camera() { return navigator_.camera; }
    Renderer* renderer() { return renderer_.get(); }

protected:
    void initializeGL() override;
    glm::vec2 sizePixels() const { return {std::max(width(), 1), std::max(height(), 1)}; }
    bool hasRendererForRig() const { return renderer_ && renderedRig_.lock() == editor_.state().rig; }
    /// Makes one if the rig has none yet. The context must be current.
    Result<> prepareRenderer();
    DisplayOptions displayOptions() const;

    Editor& editor_;
    Navigator navigator_;

private:
    void releaseRenderer();

    std::unique_ptr<Renderer> renderer_;
    std::weak_ptr<const Rig> renderedRig_;
};

}  // namespace sinew
