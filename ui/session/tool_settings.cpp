#include "ui/session/tool_settings.h"

#include <QObject>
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
    visit("tools/penFirmness", settings.penFirmness, 1);
    visit("tools/newBones", settings.brush.newBones, 1);
    for (const auto& [type, strength] : std::views::zip(allBrushes(), settings.strengths))
        visit("tools/strength/" + QString::fromStdString(type.name), strength, 1);
    visit("view/ramp", settings.display.ramp, 1);
    visit("view/wireframe", settings.display.wireframe, 1);
    visit("view/contours", settings.display.contours, 1);
    visit("view/grid", settings.display.grid, 1);
    visit("view/smoothEdges", settings.display.smoothEdges, 1);
    visit("view/skeleton", settings.showSkeleton, 1);
    visit("keys/preset", settings.keymap, 1);
}

template <typename Visit>
void forEachOfAPreset(ToolSettings& settings, Visit visit) {
    visit("radius", settings.radiusPixels, ToolSettings::kLargestRadius);
    visit("strength", settings.strength(), 1);
    visit("weight", settings.brush.weight, 1);
    visit("factor", settings.brush.factor, 10);
    visit("falloff", settings.brush.falloff, kFalloffNames.size() - 1);
    visit("reach", settings.brush.reach, 2);
    visit("accumulate", settings.brush.accumulate, 1);
    visit("newBones", settings.brush.newBones, 1);
    visit("pressureSetsStrength", settings.pressureSetsStrength, 1);
    visit("pressureSetsRadius", settings.pressureSetsRadius, 1);
}

/// A visitor that takes each value from `stored`, if it is there and in range.
auto readerOf(const auto& stored) {
    return [&stored]<typename T>(const QString& key, T& member, auto largest) {
        const double value = stored.value(key, -1).toDouble();
        if (value >= 0 && value <= double(largest)) member = std::is_floating_point_v<T> ? T(value) : T(int(value));
    };
}

constexpr const char* kPresetsKey = "tools/presets";

QVariantMap storedPresets() {
    const auto preset = [](const char* brush, double strength, double weight, int falloff) {
        return QVariantMap{{"brush", brush},     {"strength", strength}, {"weight", weight},
                           {"falloff", falloff}, {"reach", 0},           {"accumulate", 0}};
    };
    const QVariantMap first{{QObject::tr("Block In"), preset("draw", 1, 1, int(kFalloffNames.size() - 1))},
                            {QObject::tr("Feather"), preset("add", 1, 0.05, 0)},
                            {QObject::tr("Gentle Smooth"), preset("smooth", 0.25, 1, 0)}};
    return QSettings().value(kPresetsKey, first).toMap();
}

}  // namespace

void ToolSettings::load() {
    const QSettings stored;
    forEachRemembered(*this, readerOf(stored));
}

void ToolSettings::store() const {
    QSettings stored;
    forEachRemembered(*this, [&](const QString& key, auto member, auto) { stored.setValue(key, double(member)); });
}

QStringList ToolSettings::presets() { return storedPresets().keys(); }

void ToolSettings::loadPreset(const QString& name) {
    const QVariantMap preset = storedPresets().value(name).toMap();
    const auto type = std::ranges::find(allBrushes(), preset.value("brush").toString().toStdString(), &BrushType::name);
    if (type == allBrushes().end()) return;
    tool = ToolKind::Paint;
    brush.type = &*type;
    forEachOfAPreset(*this, readerOf(preset));
}

void ToolSettings::storePreset(const QString& name) const {
    QVariantMap preset{{"brush", QString::fromStdString(brushType().name)}};
    ToolSettings copy = *this;
    forEachOfAPreset(copy, [&](const QString& key, auto member, auto) { preset[key] = double(member); });
    QVariantMap all = storedPresets();
    all[name] = preset;
    QSettings().setValue(kPresetsKey, all);
}

void ToolSettings::forgetPreset(const QString& name) {
    QVariantMap all = storedPresets();
    all.remove(name);
    QSettings().setValue(kPresetsKey, all);
}

}  // namespace sinew
