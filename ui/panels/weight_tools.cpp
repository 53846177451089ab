#include "ui/panels/weight_tools.h"

#include <QAction>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/session/table.h"
#include "ui/panels/live_step.h"
#include "ui/panels/parameter_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace sinew {

WeightTools::WeightTools(Editor& editor, QAction& optimize) : editor_(editor), optimize_(optimize) {
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&editor, &Editor::opened, this, &WeightTools::build);
}

void WeightTools::build() {
    auto* content = new QWidget;
    report_ = paragraph(tr("Works on the selection. With nothing selected, it finds the faulty vertices itself."));
    auto* columns = new QHBoxLayout;
    columns->setSpacing(4);
    columns->addLayout(
        makeColumn(
            tr("Keep Shape"), "shape",
            tr("Move vertices to where the modelled shape would put them among their neighbours, over many poses")),
        1);
    columns->addLayout(
        makeColumn(tr("Flatten"), "plane", tr("Move vertices to the plane of their neighbours, in the current pose")),
        1);
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(6, 4, 6, 4);
    auto* top = new QHBoxLayout;
    top->addWidget(plainText(tr("Fix Deforms"), "heading"), 1);
    top->addWidget(button(tr("Optimize"), optimize_.toolTip(), [this] { optimize_.trigger(); }));
    layout->addLayout(top);
    layout->addLayout(columns);
    layout->addWidget(report_);
    layout->addStretch();
    setWidget(content);
}

QLayout* WeightTools::makeColumn(const QString& title, const char* target, const QString& help) {
    const Operation& operation = operationNamed("fix-deforms");
    std::vector<Parameter> parameters = operation.parameters;
    std::erase_if(parameters, [&](const Parameter& parameter) {
        return parameter.name == "target" || parameter.name == "new-layer" ||
               (parameter.name == "poses" && std::string_view(target) == "plane");
    });
    auto* form = new ParameterForm(parameters, Step{operation.name, {}}.with("target", target), editor_.state());
    form->setObjectName(target);
    auto* live = new LiveStep(editor_);
    live->setParent(form);
    connect(form, &ParameterForm::changed, live,
            [live, form, title](bool settled) { live->change(title, form->step(), settled); });
    const auto showReport = [this] {
        const Report& report = editor_.lastReport();
        report_->setText((QStringList{qt(report.summary)} + qt(report.warnings)).join('\n').trimmed());
    };
    connect(live, &LiveStep::ran, this, showReport);

    auto* column = new QVBoxLayout;
    column->addWidget(button(title, help, [this, live, form, title, showReport] {
        if (editor_.perform(title, form->step())) live->adopt(form->step());
        showReport();
    }));
    column->addWidget(form);
    column->addStretch();
    return column;
}

}  // namespace sinew
