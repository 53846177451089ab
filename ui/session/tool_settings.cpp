#include "ui/session/tool_settings.h"

#include <QSettings>

namespace sinew {
namespace {

/// Calls `visit(key, member, largest)` for all that is remembered. What could surprise on the next file,
/// such as the tool, symmetry or the shading, is not.
template <typename Settings, typename Visit>
void forEachRemembered(Settings& settings, Visit visit) {
    visit("tools/radius", settings.radiusPixels, ToolSettings::kLargestRadius);
    visit("tools/falloff", settings.brush.falloff, kFalloffNames.size() - 1);
    visit("tools/pressureSetsStrength", settings.pressureSetsStrength, 1);
    visit("tools/pressureSetsRadius", settings.pressureSetsRadius, 1);
    visit("tools/newBones", settings.brush.newBones, 1);
    for (const auto& [type, strength] : std::views::zip(allBrushes(), settings.strengths))
        visit("tools/strength/" + QString::fromStdString(type.name), strength, 1);
    visit("view/ramp", settings.display.ramp, 1);
    visit("view/wireframe", settings.display.wireframe, 1);
    visit("view/grid", settings.display.grid, 1);
    visit("view/smoothEdges", settings.display.smoothEdges, 1);
    visit("view/skeleton", settings.showSkeleton, 1);
    visit("keys/preset", settings.keymap, 1);
}

}  // namespace

void ToolSettings::load() {
    const QSettings stored;
    forEachRemembered(*this, [&]<typename T>(const QString& key, T& member, auto largest) {
        const double value = stored.value(key, -1).toDouble();
        if (!(value >= 0 && value <= double(largest))) return;
        member = std::is_floating_point_v<T> ? T(value) : T(int(value));
    });
}

void ToolSettings::store() const {
    QSettings stored;
    forEachRemembered(*this, [&](const QString& key, auto member, auto) { stored.setValue(key, double(member)); });
}

}  // namespace sinew
