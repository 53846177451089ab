#include "ui/widgets/text.h"

#include <QCoreApplication>

namespace sinew {

QString translated(const std::string& text) { return QCoreApplication::translate("Core", text.c_str()); }

QString titled(std::string_view name) {
    const QString words = qt(name).replace('-', ' ');
    return translated((words.left(1).toUpper() + words.mid(1)).toStdString());
}

}  // namespace sinew
