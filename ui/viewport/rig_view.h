#pragma once

#include <QOpenGLWidget>

#include "ui/viewport/navigator.h"

namespace sinew {

class Overlay;
class Renderer;
struct Frame;

/// What every view of the open rig has: a camera, and a renderer that lasts as long as the rig and the context do.
class RigView : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit RigView(Editor& editor);
    ~RigView() override;

    View view() const;
    Camera& camera() { return navigator_.camera; }
    Renderer* renderer() { return renderer_.get(); }

Q_SIGNALS:
    /// Nothing more is drawn until another model is opened.
    void failed(const QString& reason);

protected:
    void initializeGL() override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    glm::vec2 sizePixels() const { return {std::max(width(), 1), std::max(height(), 1)}; }
    bool hasRendererForRig() const { return renderer_ && renderedRig_.lock() == editor_.state().rig; }
    /// For paintGL().
    void draw(const Frame& frame, const Overlay& overlay);
    DisplayOptions displayOptions() const;

    Editor& editor_;
    Navigator navigator_;

private:
    bool isContextCurrent() const;
    void releaseRenderer();
    void replaceContextIfLost();

    std::unique_ptr<Renderer> renderer_;
    std::weak_ptr<const Rig> renderedRig_;
    bool hasWarned_ = false;
    bool isLost_ = false;
};

}  // namespace sinew
