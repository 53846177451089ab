#include "ui/panels/adjust_panel.h"

#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/panels/parameter_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"
#include "ui/window/theme.h"

namespace sinew {

AdjustPanel::AdjustPanel(Editor& editor)
    : editor_(editor),
      live_(editor),
      title_(plainText({}, "heading")),
      report_(paragraph({})),
      layout_(new QVBoxLayout(this)) {
    setObjectName("card");
    setFixedWidth(260);
    setCursor(Qt::ArrowCursor);
    setAttribute(Qt::WA_NoMousePropagation);
    auto* close = new QToolButton;
    close->setIcon(icon("x"));
    close->setToolTip(tr("Keep the result and close"));
    auto* top = new QHBoxLayout;
    top->addWidget(title_, 1);
    top->addWidget(close);
    layout_->setContentsMargins(9, 4, 6, 8);
    layout_->addLayout(top);
    layout_->addWidget(report_);
    hide();

    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(&live_, &LiveStep::ran, this, [this] { report_->setText(qt(editor_.lastReport().summary)); });
    connect(&editor, &Editor::edited, this, [this] {
        if (!live_.isCurrent()) hide();
    });
}

void AdjustPanel::offer(const QString& label, const Operation& operation, const Step& step, bool allParameters) {
    // What the command itself filled in, such as several bones, is not for a single control to change.
    std::vector<Parameter> shown;
    for (const Parameter& parameter : operation.parameters) {
        const auto given = std::ranges::count(step.arguments, parameter.name, &Step::Argument::key);
        const bool plain = parameter.type <= Parameter::Type::Integer && parameter.type != Parameter::Type::Word;
        const bool named =
            parameter.type >= Parameter::Type::Bone && (given == 1 || (!parameter.repeats && allParameters));
        if (parameter.name == "new-layer" || named || (plain && (allParameters || given > 0)))
            shown.push_back(parameter);
    }
    auto* form = new ParameterForm(shown, step, editor_.state());
    delete std::exchange(form_, form);
    layout_->insertWidget(1, form);
    title_->setText(label);
    report_->setText(qt(editor_.lastReport().summary));
    live_.adopt(step);
    connect(form, &ParameterForm::changed, this, [this, form, label](bool settled) {
        if (live_.isCurrent()) live_.change(label, form->step(), settled);
    });
    show();
}

}  // namespace sinew
