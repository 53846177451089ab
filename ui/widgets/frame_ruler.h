#pragma once

#include <QSlider>
#include <optional>

namespace sinew {

/// A slider over frames, drawn as a ruler, with a range to loop and marks.
class FrameRuler final : public QSlider {
    Q_OBJECT

public:
    FrameRuler();

    /// The whole range, unless a part was chosen.
    std::pair<int, int> loop() const { return loop_.value_or(std::pair(minimum(), maximum())); }
    void setLoop(std::optional<std::pair<int, int>> frames);
    const std::vector<int>& marks() const { return marks_; }
    void setMarks(std::vector<int> frames);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { loopFrom_.reset(); }

private:
    double xOf(double frame) const;
    int frameAt(double x) const;

    std::optional<std::pair<int, int>> loop_;
    std::optional<int> loopFrom_;
    std::vector<int> marks_;
};

}  // namespace sinew
