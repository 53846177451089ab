#include "core/ops/strokes.h"

#include "core/base/phrase.h"
#include "core/ops/catalogue.h"
#include "core/paint/stroke.h"

namespace sinew {
namespace {

using Type = Parameter::Type;

std::vector<Parameter> brushParameters(std::vector<Parameter> more) {
    std::vector<std::string_view> brushes;
    for (const BrushType& type : allBrushes()) brushes.push_back(type.name);
    std::vector<Parameter> parameters{
        Parameter::choice("brush", brushes, "What to do to the weights"),
        Parameter::channel("bone", "The bone or mask; several make it Multi-Paint. Smooth needs none.").repeated(),
        Parameter::number("weight", 1, 0, 10, "What Draw paints, and what Add and Subtract change by"),
        Parameter::number("factor", 1.25, 0, 10, "What Scale multiplies by"),
        Parameter::number("strength", 1, 0, 1, "Scales the effect"),
        Parameter::toggle("new-bones", true, "Whether Smooth may give a vertex bones that it does not have")};
    parameters.append_range(more);
    return parameters;
}

Brush brushOf(const Arguments& arguments) {
    return {.type = &brushNamed(arguments.text("brush")),
            .weight = arguments.number("weight"),
            .factor = arguments.number("factor"),
            .strength = arguments.number("strength"),
            .newBones = arguments.isOn("new-bones")};
}

Brush shapedBrushOf(const Arguments& arguments) {
    Brush brush = brushOf(arguments);
    brush.falloff = arguments.choice<Falloff>("falloff");
    brush.symmetry = arguments.choice<Symmetry>("symmetry");
    return brush;
}

Step brushStep(std::string name, const State& state, const Brush& brush, const Channels& channels) {
    Step step{std::move(name), {}};
    step.with("brush", brush.type->name);
    for (const Channel channel : channels) step.with("bone", state.nameOf(channel));
    return step.with("weight", brush.weight)
        .with("factor", brush.factor)
        .with("strength", brush.strength)
        .withSwitch("new-bones", brush.newBones);
}

Step shapedBrushStep(std::string name, const State& state, const Brush& brush, const Channels& channels) {
    return brushStep(std::move(name), state, brush, channels)
        .with("falloff", std::string(kFalloffNames[size_t(brush.falloff)]))
        .with("symmetry", std::string(kSymmetryNames[size_t(brush.symmetry)]));
}

/// A value that is given once for the whole stroke, or once for each dab.
template <typename T>
std::vector<T> perDab(std::vector<T> values, size_t dabs, const std::string& name) {
    if (values.size() != 1 && values.size() != dabs) throw Error(phrase("give %1 once, or once for each at", name));
    const T first = values.front();
    values.resize(dabs, first);
    return values;
}

Report stroke(State& state, const Arguments& arguments, Progress& progress) {
    Brush brush = shapedBrushOf(arguments);
    brush.reach = arguments.choice<Reach>("reach");
    brush.accumulate = arguments.isOn("accumulate");
    const std::vector<glm::vec3> centres = arguments.vectors("at");
    const auto radii = perDab(arguments.numbers("radius"), centres.size(), "radius");
    const auto pressures = perDab(arguments.numbers("pressure"), centres.size(), "pressure");
    const auto directions = perDab(arguments.vectors("direction"), centres.size(), "direction");

    const PosedSurface posed = state.posedSurface();
    Stroke painting(state, &posed, brush, arguments.channels("bone", state));
    for (size_t i = 0; i < centres.size(); ++i) {
        progress.reach(float(i) / float(centres.size()));
        Dab dab = dabAt(posed, state.selection, centres[i], radii[i] * kMillimetre);
        dab.pressure = pressures[i];
        dab.direction = unitOr(directions[i], dab.direction);
        painting.dab(dab);
    }
    return reportOf(painting);
}

Report gradient(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const PosedSurface posed = state.posedSurface();
    Stroke painting(state, &posed, shapedBrushOf(arguments), arguments.channels("bone", state));
    painting.gradient({arguments.vector("from"), arguments.vector("to"), arguments.text("shape") == "radial",
                       arguments.vector("direction")});
    return reportOf(painting);
}

Report flood(State& state, const Arguments& arguments, Progress& /*progress*/) {
    const Brush brush = brushOf(arguments);
    if (brush.type->needsDrag)
        throw Error(phrase("%1 follows a drag, so it cannot flood", phrase(brush.type->label.c_str())));
    Stroke painting(state, nullptr, brush, arguments.channels("bone", state));
    painting.flood();
    return reportOf(painting);
}

}  // namespace

Report reportOf(const Stroke& stroke) {
    Report report = Report::of(stroke.stats(), stroke.obstacles());
    report.warnings.append_range(stroke.warnings());
    return report;
}

Step strokeStep(const State& state, const Brush& brush, const Channels& channels, std::span<const Dab> dabs) {
    Step step = shapedBrushStep("stroke", state, brush, channels);
    step.with("reach", std::string(kReachNames[size_t(brush.reach)])).withSwitch("accumulate", brush.accumulate);
    for (const Dab& dab : dabs) {
        step.with("at", dab.centre).with("radius", dab.radius / kMillimetre).with("pressure", dab.pressure);
        if (brush.reach == Reach::Projected) step.with("direction", dab.direction);
    }
    return step;
}

Step gradientStep(const State& state, const Brush& brush, const Channels& channels, const Gradient& gradient) {
    return shapedBrushStep("gradient", state, brush, channels)
        .with("shape", gradient.radial ? "radial" : "linear")
        .with("from", gradient.from)
        .with("to", gradient.to)
        .with("direction", gradient.direction);
}

Step floodStep(const State& state, const Brush& brush, const Channels& channels) {
    return brushStep("flood", state, brush, channels);
}

Operations strokeOperations() {
    const Parameter falloff = Parameter::choice("falloff", kFalloffNames, "How the effect fades with distance");
    const Parameter symmetry = Parameter::choice(
        "symmetry", kSymmetryNames, "Also paint the opposite bone, across the character's own plane or along an axis");
    return {
        {"stroke", "Paint a brush stroke on the posed surface. Places are in metres, with Y up.",
         brushParameters(
             {Parameter::of(Type::Vector, "at", "The centre of a dab").repeated().required(),
              Parameter::millimetres("radius", 50, 1000000000, "For all dabs, or for each").repeated(),
              Parameter::number("pressure", 1, 0, 1, "Scales the strength, for all dabs or for each").repeated(),
              Parameter::choice("reach", kReachNames, "Along the surface, inside a ball, or through the mesh"),
              Parameter::of(Type::Vector, "direction", "Of the view, for projected reach", "0,0,-1").repeated(),
              Parameter::toggle("accumulate", false, "Whether dabs pile up within the stroke"), falloff, symmetry}),
         stroke, Writes::ActiveLayer},
        {"gradient", "Paint a fade across the posed surface. Places are in metres, with Y up.",
         brushParameters(
             {Parameter::choice("shape", {"linear", "radial"}, "Along the line, or outward from its start"),
              Parameter::of(Type::Vector, "from", "Where the effect is full").required(),
              Parameter::of(Type::Vector, "to", "Where it ends").required(),
              Parameter::of(Type::Vector, "direction", "Measure as seen along this; zero measures in space", "0,0,0"),
              falloff, symmetry}),
         gradient, Writes::ActiveLayer},
        {"flood", "Apply a brush to the whole selection at once.", brushParameters({}), flood, Writes::ActiveLayer},
    };
}

}  // namespace sinew
