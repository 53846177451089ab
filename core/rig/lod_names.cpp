#include "core/rig/lod_names.h"

#include <QRegularExpression>

namespace sinew {

LodName parseLodName(const std::string& name) {
    static const QRegularExpression kNumbered(R"([ _.-]*(?:(?<![a-zA-Z])lod|Lod|LOD)[ _.-]?(\d{1,2})(?!\d))");
    static const QRegularExpression kInWords(
        R"([ _.-]*(?:(hi(?:gh)?)|(mid|med(?:ium)?)|(low?)|((?:ultra|very)[ _]?low))[ _]?(?:poly|res))",
        QRegularExpression::CaseInsensitiveOption);
    QString rest = QString::fromStdString(name);
    const QRegularExpressionMatch numbered = kNumbered.match(rest);
    const QRegularExpressionMatch match = numbered.hasMatch() ? numbered : kInWords.match(rest);
    if (!match.hasMatch()) return {.stem = name};
    rest.remove(match.capturedStart(), match.capturedLength());
    if (numbered.hasMatch()) return {match.captured(1).toUInt(), false, rest.toStdString()};
    return {uint32_t(match.lastCapturedIndex() - 1), true, rest.toStdString()};
}

}  // namespace sinew
