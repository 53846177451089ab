#pragma once

#include <QString>
#include <QStringList>

#include "core/base/files.h"

namespace sinew {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), qsizetype(text.size())); }
inline QString qtPath(const Path& path) { return qt(utf8Of(path)); }
inline Path pathOf(const QString& text) { return pathFromUtf8(text.toStdString()); }

inline QStringList qt(const std::vector<std::string>& texts) {
    QStringList list;
    for (const std::string& text : texts) list << qt(text);
    return list;
}

/// Tooltips guess at markup, and a name from a file must stay text.
inline QString plainTip(const QString& text) { return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>"; }
/// In a menu or on a button, where & marks a mnemonic.
inline QString plainLabel(QString text) { return text.replace('&', "&&"); }

/// A weight that is not 0 or 1 never reads as one: it is "<0.001" or ">0.999".
QString weightText(float weight, int decimals = 3);

/// Text from the table of operations, through the translation that is loaded.
QString translated(const std::string& text);
/// "new-bones" as "New bones".
QString titled(std::string_view name);

}  // namespace sinew
