#include "ui/panels/parameter_form.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>

#include "core/base/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/widgets/value_slider.h"

namespace sinew {

using Type = Parameter::Type;

namespace {

QString labelOf(const Parameter& parameter) {
    return parameter.label.empty() ? titled(parameter.name) : translated(parameter.label);
}

}  // namespace

QString choosePath(const Parameter& parameter, const QString& title) {
    const QString folder = QSettings().value("files/folder").toString();
    const QString patterns = qt(parameter.choices).join(' ');
    if (!parameter.isWritten)
        return QFileDialog::getOpenFileName(QApplication::activeWindow(), title, folder, patterns);
    const QString path =
        QFileDialog::getSaveFileName(QApplication::activeWindow(), title, folder, qt(parameter.choices).join(";;"));
    return path.isEmpty() || !QFileInfo(path).suffix().isEmpty() ? path : path + qt(parameter.choices.front()).mid(1);
}

ParameterForm::ParameterForm(std::span<const Parameter> parameters, Step step, const State& state)
    : step_(std::move(step)) {
    auto* layout = new QFormLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setVerticalSpacing(4);
    layout->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const Parameter& parameter : parameters) {
        const auto given = std::ranges::find(step_.arguments, parameter.name, &Step::Argument::key);
        QWidget* control =
            controlFor(parameter, given == step_.arguments.end() ? parameter.preset : given->value, state);
        control->setObjectName(qt(parameter.name));
        const bool labelsItself =
            parameter.type == Type::Switch || parameter.type == Type::Number || parameter.type == Type::Integer;
        if (labelsItself) {
            layout->addRow(control);
        } else {
            layout->addRow(labelOf(parameter), control);
        }
    }
}

void ParameterForm::set(const std::string& key, const std::string& value, bool settled) {
    step_.remove(key);
    if (!value.empty()) step_.with(key, value);
    Q_EMIT changed(settled);
}

QWidget* ParameterForm::sliderFor(const Parameter& parameter, const std::string& value) {
    const double reach = parameter.dragHigh.value_or(parameter.high);
    const int decimals = parameter.type == Type::Integer ? 0 : 2 + int(reach <= 1);
    auto* slider = new ValueSlider(labelOf(parameter), std::max(parameter.low, -reach), reach, parameter.high, decimals,
                                   translated(parameter.help));
    slider->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    if (!parameter.unit.empty()) slider->setSuffix(" " + qt(parameter.unit));
    slider->show(parseNumber(value).value_or(parameter.low));
    connect(slider, &ValueSlider::valueChanged, this,
            [this, key = parameter.name](double number) { set(key, numberText(number), false); });
    connect(slider, &ValueSlider::finished, this, [this] { Q_EMIT changed(true); });
    return slider;
}

QWidget* ParameterForm::listFor(const Parameter& parameter, const std::string& value, const State& state) {
    std::vector<std::string> values = parameter.choices;
    QStringList shown;
    for (const std::string& choice : values) shown << titled(choice);
    if (!parameter.isRequired && parameter.preset.empty()) {
        values.insert(values.begin(), "");
        shown.prepend(tr("(automatic)"));
    }
    for (const std::string& name : namesFor(parameter.type, state)) shown << qt(values.emplace_back(name));
    QComboBox* box = comboBox(shown, translated(parameter.help),
                              [this, key = parameter.name, values](int index) { set(key, values[size_t(index)]); });
    const auto current = std::ranges::find(values, value);
    if (current != values.end()) box->setCurrentIndex(int(current - values.begin()));
    if (current == values.end() && !values.empty()) step_.with(parameter.name, values.front());
    return box;
}

QWidget* ParameterForm::controlFor(const Parameter& parameter, const std::string& value, const State& state) {
    const std::string key = parameter.name;
    switch (parameter.type) {
        case Type::Number:
        case Type::Integer: return sliderFor(parameter, value);
        case Type::Switch: {
            QCheckBox* box = checkBox(titled(key), translated(parameter.help),
                                      [this, key](bool on) { set(key, on ? "on" : "off"); });
            box->setChecked(value == "on");
            return box;
        }
        case Type::Text:
        case Type::Path:
        case Type::Vector:
        case Type::Vertices: {
            auto* field = new QLineEdit(qt(value));
            field->setToolTip(plainTip(translated(parameter.help)));
            field->selectAll();
            connect(field, &QLineEdit::textEdited, this, [this, key](const QString& text) {
                step_.remove(key);
                if (!text.isEmpty()) step_.with(key, text.toStdString());
            });
            connect(field, &QLineEdit::editingFinished, this, [this] { Q_EMIT changed(true); });
            return field;
        }
        default: return listFor(parameter, value, state);
    }
}

}  // namespace sinew
