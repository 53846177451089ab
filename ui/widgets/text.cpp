#include "ui/widgets/text.h"

#include <QCoreApplication>
#include <QLocale>
#include <cmath>

namespace sinew {

QString translated(const std::string& text) { return QCoreApplication::translate("Core", text.c_str()); }

QString weightText(float weight, int decimals) {
    const double unit = std::pow(10.0, -decimals);
    const auto text = [&](double value) { return QLocale().toString(value, 'f', decimals); };
    if (weight > 0 && weight < unit / 2) return "<" + text(unit);
    return weight < 1 - 1e-6f && weight >= 1 - unit / 2 ? ">" + text(1 - unit) : text(weight);
}

QString titled(std::string_view name) {
    const QString words = qt(name).replace('-', ' ');
    return translated((words.left(1).toUpper() + words.mid(1)).toStdString());
}

}  // namespace sinew
