#include "tests/bench/window/bench.h"

#include <QApplication>
#include <QDialog>
#include <QOpenGLFunctions>
#include <fstream>
#include <iostream>
#include <numbers>
#include <ranges>

#include "core/check/problem.h"
#include "core/paint/stroke.h"
#include "tests/support/places.h"
#include "tests/support/rigs.h"
#include "ui/widgets/text.h"
#include "ui/widgets/value_slider.h"

namespace sinew::testing {
namespace {

constexpr int kDabs = 16;
constexpr int kEngineDabs = 256;
constexpr float kRadiusPixels = 50;
constexpr float kSelectPixels = 100;
constexpr QSize kViewport(1280, 720);

/// To the nearest tick of the kernel's clock, which is 10 ms.
double millisecondsSinceLaunch() {
    constexpr int kStartField = 22;
    std::ifstream status("/proc/self/stat");
    std::string field;
    for (int skipped = 0; skipped < kStartField; ++skipped) status >> field;
    double uptimeSeconds = 0;
    std::ifstream("/proc/uptime") >> uptimeSeconds;
    return 1000 * uptimeSeconds - 10 * std::stod(field);
}

double peakMegabytes() {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> kilobytes;
    }
    return kilobytes / 1024;
}

}  // namespace

Bench::Bench(Path rig) : Driver({1690, 860}), rig_(std::move(rig)) {
    QObject::connect(&viewport(), &QOpenGLWidget::frameSwapped, &window(), [this] { ++frames_; });
}

void Bench::steps(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
        if (!editor().perform("Step", parseStep(text))) throw Error(text + ": " + lastWarning().toStdString());
    }
}

double Bench::toFrame(const std::function<void()>& action) {
    settle();
    const size_t before = frames_;
    const Clock::time_point start = Clock::now();
    action();
    while (frames_ == before && since(start) < 5000) QApplication::processEvents();
    if (frames_ == before) throw Error("an action drew no frame");
    viewport().makeCurrent();
    viewport().context()->functions()->glFinish();
    return since(start);
}

void Bench::record(const std::string& name, double milliseconds, size_t effect) {
    effects_[name] = effect;
    if (effect > 0) samples_[name].push_back(milliseconds);
}

void Bench::layOutWorkload() {
    window().resize(window().size() + kViewport - viewport().size());
    waitUntil([&] { return viewport().size() == kViewport; });
    reset({});
    hits_.clear();
    pixels_.clear();
    const EvaluatedPose& evaluated = *editor().document().evaluatedPose();
    for (int dab = 0; dab < kEngineDabs; ++dab) {
        const glm::vec3 inside = glm::mix(evaluated.head(boneNamed(state(), "spine1")),
                                          evaluated.head(boneNamed(state(), "neck")), float(dab) / (kEngineDabs - 1));
        hits_.push_back(editor().pick({{inside.x, inside.y, 5}, {0, 0, -1}}).value());
        if (dab % ((kEngineDabs - 1) / (kDabs - 1)) == 0) pixels_.push_back(pixelOf(hits_.back().position));
    }
}

void Bench::reset(const Painting& painting) {
    editor().moveInHistory(0);
    // The history may have dropped its oldest steps.
    editor().begin() = editor().document().opened();
    editor().commit("Reset");
    editor().setPoseBase({PoseBase::Kind::Clip, 0, 1});
    viewport().frameSelected();
    viewport().camera() = {.target = {0, 1.2f, 0}, .height = 2, .perspective = false};
    steps({painting.normalizes ? "options auto-normalize=on" : "options auto-normalize=off"});
    if (painting.multiPaint) steps({"lock bone=spine1"});
    if (painting.layers > 1) addLayers(painting.layers);
    editor().choose({boneNamed(state(), "spine2"), boneNamed(state(), "chest")});
    set([&](ToolSettings& settings) {
        settings = {.brush = {.type = &brushNamed(painting.brush), .reach = painting.reach},
                    .radiusPixels = kRadiusPixels,
                    .multiPaint = painting.multiPaint};
        settings.strength() = 0.5f;
    });
    settle();
}

void Bench::load() {
    if (editor().isOpen()) editor().document().markSaved(state());
    const Clock::time_point start = Clock::now();
    open(rig_);
    editor().surface();
    record("import", since(start), state().weights.size());
    if (!effects_.contains("start_up")) record("start_up", millisecondsSinceLaunch(), 1);
    hits_.clear();
}

void Bench::save() {
    editor().moveInHistory(0);
    // Two bones, since a vertex that one of them has to itself takes no more of that one.
    std::vector<uint32_t> usage = countVerticesByBone(state().weights, state().rules.bones.size());
    for (const char* weight : {"0.4", "0.3"}) {
        const auto most = std::ranges::max_element(usage);
        *most = 0;
        steps({Step{"add", {}}
                   .with("bone", state().skeleton->bones[size_t(most - usage.begin())].name)
                   .with("weight", weight)
                   .text()});
    }
    const auto skinned = std::ranges::count_if(std::views::iota(0U, uint32_t(state().weights.size())),
                                               [&](VertexId vertex) { return state().isSkinned(vertex); });
    const TemporaryFolder folder;
    const Clock::time_point start = Clock::now();
    window().files().saveTo(qtPath(folder / utf8Of(rig_.filename())));
    const double milliseconds = since(start);
    record("export", milliseconds,
           changedSince(editor().session().origin().weights) == size_t(skinned) ? folder.files().size() : 0);
}

void Bench::engineStroke(const std::string& name, const Painting& painting) {
    const auto paint = [&](int dabs) {
        reset(painting);
        // The surface is as a pose change leaves it: not yet skinned on the CPU.
        editor().document().setPoseBase({PoseBase::Kind::Clip, 0, 1 + 1e-7 * double(++frames_)});
        if (dabs > 1) editor().surface();
        const Weights before = state().weights;
        const Clock::time_point start = Clock::now();
        State& draft = editor().begin();
        Stroke stroke(draft, &editor().freezeSurface(), editor().settings().brushOf(brushNamed(painting.brush)),
                      editor().paintedChannels());
        for (const SurfaceHit& hit : std::span(hits_).first(size_t(dabs))) {
            stroke.dab({.centre = hit.position,
                        .radius = kRadiusPixels * viewport().view().metresPerPixel(hit.position),
                        .hit = hit});
        }
        const std::pair result{since(start), changedSince(before)};
        editor().cancel();
        return result;
    };
    const auto [first, changedByOne] = paint(1);
    record(name + ".engine_start", first, changedByOne);
    const auto [all, changed] = paint(kEngineDabs);
    record(name + ".engine_per_dab", all / kEngineDabs, changed);
}

void Bench::mouseStroke(const std::string& name, const Painting& painting) {
    reset(painting);
    press(pixels_.front());
    for (const glm::vec2& pixel : std::span(pixels_).subspan(1)) {
        const Weights before = state().weights;
        const double milliseconds = toFrame([&] { move(pixel); });
        // A brush whose dabs pile up lays them at even distances, and so not at every move.
        if (const size_t changed = changedSince(before); changed > 0 || !effects_.contains(name + ".loop_per_dab"))
            record(name + ".loop_per_dab", milliseconds, changed);
    }
    release(pixels_.back());
}

void Bench::dragWith(const std::string& tool) {
    reset({.normalizes = true});
    // Every third vertex is put out of line, for the Fix Deforms brush.
    std::vector<VertexId> spoiled;
    for (VertexId vertex = 0; vertex < state().weights.size() && tool == "fix"; vertex += 3) spoiled.push_back(vertex);
    editor().begin().select(spoiled, SelectMode::Replace);
    editor().commit("Select");
    if (!spoiled.empty()) steps({"scale bone=spine2 factor=0.8", "select none"});
    command("tool." + qt(tool));
    press(pixels_.front());
    for (const glm::vec2& pixel : std::span(pixels_).subspan(1, 5)) {
        const Weights before = state().weights;
        const double milliseconds = toFrame([&] { move(pixel); });
        if (changedSince(before) > 0 || !effects_.contains("tool_" + tool))
            record("tool_" + tool, milliseconds, changedSince(before));
    }
    // A hand does not wait for the weights. This is how soon the window answers it.
    const Weights before = state().weights;
    std::vector<double> answers;
    waitsForEdits = false;
    for (const glm::vec2& pixel : std::span(pixels_).subspan(6, 5)) answers.push_back(toFrame([&] { move(pixel); }));
    waitsForEdits = true;
    release(pixels_[10]);
    for (const double milliseconds : answers) record("tool_" + tool + ".answer", milliseconds, changedSince(before));
}

void Bench::pose() {
    reset({});
    keys("R");
    const std::vector<glm::vec2> ring = viewport().gestures().gizmo().outlineOf(Gizmo::kFree, viewport().view());
    press(ring.front());
    for (const glm::vec2& pixel : std::span(ring).subspan(1, 3)) {
        const Pose before = state().pose;
        const double milliseconds = toFrame([&] { move(pixel); });
        record("pose", milliseconds, state().pose == before ? 0 : 1);
    }
    release(ring[3]);
    command("time.play");
    for (int frame = 0; frame < 5; ++frame) {
        const double next = std::fmod(state().pose.base.seconds + 1.0 / 24, 2);
        record("playback", toFrame([&] { editor().setPoseBase({PoseBase::Kind::Clip, 0, next}); }), 1);
    }
    command("time.play");
}

void Bench::undo() {
    reset({.normalizes = true});
    const Weights before = state().weights;
    press(pixels_.front());
    for (const glm::vec2& pixel : pixels_) move(pixel);
    const size_t painted = changedSince(before);
    record("undo.push", toFrame([&] { release(pixels_.back()); }), painted);
    const double milliseconds = toFrame([&] { command("edit.undo"); });
    record("undo", milliseconds, changedSince(before) == 0 ? painted : 0);
}

void Bench::select(const std::string& shape) {
    reset({});
    command("tool." + qt(shape));
    set([](ToolSettings& settings) { settings.radiusPixels = kSelectPixels; });
    const glm::vec2 centre = pixels_[kDabs / 2];
    std::vector<glm::vec2> path{centre - kSelectPixels, centre + kSelectPixels};
    if (shape == "circle") path = {centre};
    if (shape == "lasso") path = Overlay::circle(centre, kSelectPixels);
    Gestures& gestures = viewport().gestures();
    const auto at = [&](glm::vec2 pixel) { return Pointer{viewport().view(), pixel}; };
    move(path.front());
    double alone = 0;
    const double milliseconds = toFrame([&] {
        const Clock::time_point start = Clock::now();
        gestures.press(at(path.front()), Qt::LeftButton, {}, false);
        for (const glm::vec2& pixel : std::span(path).subspan(1)) gestures.move(at(pixel));
        gestures.release(at(path.back()), Qt::LeftButton);
        alone = since(start);
    });
    record("select_" + shape, alone, state().selection.count());
    record("select_" + shape + ".to_frame", milliseconds, state().selection.count());
}

/// As a rigger might stack them: a faded Smooth of everything, parts of the body, and the one to paint on top.
void Bench::addLayers(size_t count) {
    steps({"smooth new-layer=on", "layer opacity=0.5"});
    for (const char* bone : {"thigh.L", "forearm.R", "head", "spine1", "chest"}) {
        if (state().stack.layers.size() + 1 < count)
            steps({std::string("select bone=") + bone, "smooth new-layer=on", "layer opacity=0.8"});
    }
    steps({"select none", "add-layer"});
}

void Bench::fadeLayer(const std::string& name, const std::string& layer) {
    reset({.normalizes = true, .layers = 8});
    steps({"use-layer name=" + inQuotes(layer)});
    settle();
    for (const char* opacity : {"0.1", "0.2", "0.3", "0.4", "0.6", "0.7", "0.9"}) {
        const Weights before = state().weights;
        const double milliseconds = toFrame([&] { steps({std::string("layer opacity=") + opacity}); });
        record(name, milliseconds, changedSince(before));
    }
    // How soon the window answers a hand on the slider.
    ValueSlider* slider = find<ValueSlider>("layerOpacity");
    const auto send = [&](QEvent::Type type, double x) {
        QMouseEvent event(type, {x, 5}, QPointF(), Qt::LeftButton, Qt::LeftButton, {});
        QApplication::sendEvent(slider, &event);
    };
    const Weights before = state().weights;
    std::vector<double> answers;
    send(QEvent::MouseButtonPress, 50);
    for (const double x : {45, 40, 35, 30, 25}) answers.push_back(toFrame([&] { send(QEvent::MouseMove, x); }));
    send(QEvent::MouseButtonRelease, 25);
    for (const double milliseconds : answers) record(name + ".answer", milliseconds, changedSince(before));
}

void Bench::cancel(const std::string& name, const std::function<bool()>& job) {
    double worst = 0;
    size_t cancelled = 0;
    for (int wait = 400; wait < 3000; wait = wait * 3 / 2) {
        reset({.normalizes = true});
        steps({"add bone=hips weight=0.3"});
        std::optional<Clock::time_point> asked;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            if (dialog == nullptr) return;
            if (!asked) asked = Clock::now();
            dialog->reject();
            timer.start(1);
        });
        timer.start(wait);
        const Weights before = state().weights;
        if (job() || !asked) break;
        worst = std::max(worst, since(*asked));
        if (changedSince(before) > 0) throw Error(name + " changed weights though it was cancelled");
        ++cancelled;
    }
    // A job that is over before anyone could cancel it has no time.
    if (cancelled > 0) record("cancel." + name, worst, cancelled);
}

void Bench::cancelEach() {
    for (const Step& step : {parseStep("bind bones=all"), parseStep("smooth iterations=20"), parseStep("limit max=2"),
                             parseStep("optimize"), Step{"transfer", {}}.with("from", utf8Of(rig_))})
        cancel(step.name, [&] { return editor().perform("Step", step); });
    const TemporaryFolder folder;
    cancel("save", [&] { return window().files().saveTo(qtPath(folder / utf8Of(rig_.filename()))); });
    cancel("open", [&] {
        editor().document().markSaved(state());
        return window().files().open(qtPath(rig_));
    });
}

void Bench::edit(const std::string& name, const std::vector<std::string>& spoil, const std::string& step) {
    reset({.normalizes = name != "normalize_all"});
    steps(spoil);
    settle();
    const Weights before = state().weights;
    const Clock::time_point start = Clock::now();
    steps({step});
    const double milliseconds = since(start);
    record(name, milliseconds, changedSince(before));
}

void Bench::transfer() {
    edit("transfer.with_reading", {"set bone=hips weight=1"},
         Step{"transfer", {}}.with("from", utf8Of(rig_)).with("method", "closest").text());
    // Blender's source is already in its scene.
    const Clock::time_point start = Clock::now();
    const size_t read = testing::open(rig_).state.weights.size();
    if (effects_["transfer.with_reading"] > 0)
        record("transfer", samples_["transfer.with_reading"].back() - since(start), read);
}

void Bench::scan() {
    reset({.normalizes = true});
    steps({"select vertices=500", "set bone=toe.R weight=0.5"});
    Progress unwatched;
    const Clock::time_point start = Clock::now();
    const size_t found = findProblems(state(), {}, unwatched).size();
    record("problems", since(start), found);
}

std::vector<Bench::Case> Bench::cases() {
    std::vector<Case> all{{"import", [this] { load(); }}, {"export", [this] { save(); }}};
    const auto stroke = [&](const std::string& name, Painting painting, bool engineToo) {
        all.emplace_back(name, [=, this] {
            if (engineToo) engineStroke(name, painting);
            mouseStroke(name, painting);
        });
    };
    const auto editing = [&](const std::string& name, const std::vector<std::string>& spoil, const std::string& step) {
        all.emplace_back(name, [=, this] { edit(name, spoil, step); });
    };
    // Before anything else that would match the two sides.
    editing("mirror", {"scale bone=thigh.L bone=shin.L bone=forearm.L factor=0.5"}, "mirror");
    all.emplace_back("redraw", [this] { record("redraw", toFrame([&] { viewport().update(); }), 1); });
    stroke("draw", {}, true);
    stroke("draw_normalize", {.normalizes = true}, true);
    stroke("draw_volume", {.reach = Reach::Volume}, true);
    stroke("draw_8_layers", {.normalizes = true, .layers = 8}, true);
    all.emplace_back("opacity_part", [this] { fadeLayer("opacity_part", "smooth 6"); });
    all.emplace_back("opacity_whole", [this] { fadeLayer("opacity_whole", "smooth"); });
    stroke("draw_multi", {.normalizes = true, .multiPaint = true}, true);
    stroke("blur", {"smooth"}, true);
    for (const char* brush : {"add", "subtract", "scale", "sharpen", "smear", "average"})
        stroke(std::string("brush_") + brush, {brush, true}, false);
    for (const char* tool : {"gradient", "nudge", "fix", "optimize"})
        all.emplace_back(std::string("tool_") + tool, [=, this] { dragWith(tool); });
    all.emplace_back("wireframe", [this] {
        record("wireframe", toFrame([&] { command("view.wireframe"); }), 1);
        command("view.wireframe");
    });
    all.emplace_back("pose", [this] { pose(); });
    all.emplace_back("undo", [this] { undo(); });
    for (const char* shape : {"box", "lasso", "circle"})
        all.emplace_back(std::string("select_") + shape, [=, this] { select(shape); });

    const std::vector<std::string> wiped{"set bone=hips weight=1"};
    editing("normalize_all", {"add bone=head weight=0.2"}, "normalize");
    editing("smooth", {}, "smooth iterations=5");
    editing("smooth_active", {}, "smooth iterations=5 bone=spine2");
    editing("limit_total", {}, "limit max=2 method=drop");
    editing("clean", {}, "prune below=0.05");

    all.emplace_back("transfer", [this] { transfer(); });
    editing("fix_deforms", {"select vertices=500-599", "scale bone=hips factor=0.5"}, "fix-deforms");
    editing("bone_heat", wiped, "bind bones=all");
    editing("limit_refit", {}, "limit max=2");
    editing("heal", {"select bone=forearm.L above=0.5"}, "heal");
    editing("quantize", {}, "quantize");
    const std::vector<std::string> forearm{"select bone=forearm.L above=0.5"};
    editing("hammer", forearm, "hammer");
    editing("make_rigid", forearm, "make-rigid");
    editing("paste", {forearm.front(), "copy-weights"}, "paste-weights");
    editing("levels", {}, "levels bone=spine2 low=0.1");
    editing("invert", {}, "invert bone=spine2");
    editing("move_weight", {}, "move-weight from=spine2 to=chest");
    editing("swap", {}, "swap-weights bone=spine2 with=chest");
    editing("remove_influence", {}, "remove-influence bone=spine2");
    editing("spread_twist", {}, "spread-twist bone=forearm.L bone=forearm_twist.L");
    editing("fill_with_sink", {"options auto-normalize=off", "scale bone=spine2 factor=0.5"}, "fill-with-sink");
    editing("set_weight", {}, "set bone=spine2 weight=0.3");
    editing("optimize", {}, "optimize");
    all.emplace_back("problems", [this] { scan(); });
    all.emplace_back("cancel", [this] { cancelEach(); });
    return all;
}

Json Bench::run(const std::vector<std::string>& only) {
    constexpr int kRepeats = 5;
    constexpr double kMillisecondsToACase = 3000;
    for (const auto& [name, sample] : cases()) {
        if (!only.empty() && !std::ranges::contains(only, name)) continue;
        if (!editor().isOpen() && name != "import") open(rig_);
        // These two work on any character.
        if (name != "import" && name != "export" && hits_.empty()) layOutWorkload();
        const Clock::time_point start = Clock::now();
        // Only the first mirror has to match the two sides, and the first wireframe to list its edges.
        for (int repeat = 0;
             repeat < (name == "mirror" || name == "wireframe" ? 1 : kRepeats) && since(start) < kMillisecondsToACase;
             ++repeat)
            sample();
        std::cerr << name << " done\n";
    }
    Json report{{"rig", utf8Of(rig_.filename())},
                {"ms", Json::object()},
                {"effect", effects_},
                {"no_effect", Json::array()},
                {"peak_memory_mb", std::round(peakMegabytes())}};
    for (auto& [name, times] : samples_) {
        std::ranges::sort(times);
        report["ms"][name] = std::round(1000 * times[times.size() / 2]) / 1000;
    }
    for (const auto& [name, effect] : effects_) {
        if (effect == 0) report["no_effect"].push_back(name);
    }
    return report;
}

}  // namespace sinew::testing
