#pragma once

#include <QWidget>

#include "core/ops/arguments.h"

namespace sinew {

/// Asks for the file that a Path parameter names. Empty if the rigger cancels.
QString choosePath(const Parameter& parameter, const QString& title);

/// Controls for some of an operation's parameters, made from their descriptions.
class ParameterForm final : public QWidget {
    Q_OBJECT

public:
    ParameterForm(std::span<const Parameter> parameters, Step step, const State& state);

    /// The step that it was given, with the controls' values.
    const Step& step() const { return step_; }

Q_SIGNALS:
    /// `settled` is false while a slider is still being dragged.
    void changed(bool settled);

private:
    QWidget* controlFor(const Parameter& parameter, const std::string& value, const State& state);
    QWidget* sliderFor(const Parameter& parameter, const std::string& value);
    QWidget* listFor(const Parameter& parameter, const std::string& value, const State& state);
    void set(const std::string& key, const std::string& value, bool settled = true);

    Step step_;
};

}  // namespace sinew
