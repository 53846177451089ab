#pragma once

#include <chrono>

#include "core/base/json.h"
#include "tests/driver/driver.h"

namespace sinew::testing {

/// Blender's workload (blender_bench.py) through Sinew's window: the same pose, view, brush and stroke.
class Bench : public Driver {
public:
    explicit Bench(Path rig);

    /// Runs the named cases, or all, and returns the report.
    Json run(const std::vector<std::string>& only);

private:
    using Clock = std::chrono::steady_clock;
    using Case = std::pair<std::string, std::function<void()>>;
    struct Painting {
        const char* brush = "draw";
        bool normalizes = false;
        bool multiPaint = false;
        size_t layers = 1;
        Reach reach = Reach::Surface;
    };

    std::vector<Case> cases();
    void addLayers(size_t count);
    void fadeLayer(const std::string& name, const std::string& layer);
    void layOutWorkload();
    void reset(const Painting& painting);
    void steps(const std::vector<std::string>& texts);

    /// From the action to the end of the frame that shows it, in milliseconds.
    double toFrame(const std::function<void()>& action);
    static double since(Clock::time_point start) {
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }
    /// A sample counts only if the action had an effect.
    void record(const std::string& name, double milliseconds, size_t effect);
    size_t changedSince(const Weights& before) { return state().weights.differingFrom(before).size(); }

    void load();
    void save();
    void engineStroke(const std::string& name, const Painting& painting);
    void mouseStroke(const std::string& name, const Painting& painting);
    void dragWith(const std::string& tool);
    void pose();
    void undo();
    void select(const std::string& shape);
    void edit(const std::string& name, const std::vector<std::string>& spoil, const std::string& step);
    void transfer();
    void scan();
    /// The longest that it takes to stop, when it is cancelled after 0.4 s, 0.6 s and so on. `job` returns whether it
    /// succeeded.
    void cancel(const std::string& name, const std::function<bool()>& job);
    void cancelEach();

    Path rig_;
    std::vector<glm::vec2> pixels_;
    std::vector<SurfaceHit> hits_;
    size_t frames_ = 0;
    std::map<std::string, std::vector<double>> samples_;
    std::map<std::string, size_t> effects_;
};

}  // namespace sinew::testing
