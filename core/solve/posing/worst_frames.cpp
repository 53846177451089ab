#include "core/solve/posing/worst_frames.h"

#include <ranges>

#include "core/solve/distortion.h"

namespace sinew {

std::vector<int> worstFrames(const State& state, uint32_t clip, Progress& progress) {
    constexpr size_t kMaxPoints = 1500;
    constexpr double kMaxLookedAt = 300;
    constexpr size_t kMaxMarks = 5;
    const std::vector<WeightedPoint> reached = state.reached(Masking::Off);
    const std::vector points(std::from_range, reached | std::views::stride(1 + reached.size() / kMaxPoints) |
                                                  std::views::transform(&WeightedPoint::point));
    const Clip& played = (*state.clips)[clip];
    const double first = std::round(played.startSeconds * played.framesPerSecond);
    const double length = std::round(played.endSeconds * played.framesPerSecond) - first;
    const double stride = std::max(1.0, std::ceil(length / kMaxLookedAt));
    std::vector<std::pair<float, double>> scores;
    for (int index = 0; index * stride <= length && !points.empty(); ++index) {
        progress.reach(float(index * stride / (length + 1)));
        const double frame = first + index * stride;
        Pose pose = state.pose;
        pose.base = {PoseBase::Kind::Clip, clip, frame / played.framesPerSecond};
        const std::array<TestPose, 1> posed{{{"", state.evaluate(pose)}}};
        scores.emplace_back(overall(state.skin(), points, distortionAt(state.skin(), points, posed)).energy(), frame);
    }
    // Peaks, and not the shoulders of the highest one.
    std::vector<std::pair<float, double>> peaks;
    const ptrdiff_t around = 1 + std::ssize(scores) / 25;
    for (auto at = scores.begin(); at != scores.end(); ++at) {
        const auto* best = &*std::ranges::max_element(at - std::min(around, at - scores.begin()),
                                                      at + std::min(around + 1, scores.end() - at), {},
                                                      &std::pair<float, double>::first);
        if (best == &*at && at->first > 1e-6f) peaks.push_back(*at);
    }
    std::ranges::sort(peaks, std::greater());
    std::vector<int> frames;
    for (const auto& [score, frame] : peaks | std::views::take(kMaxMarks)) {
        if (score > 0.3f * peaks.front().first) frames.push_back(int(std::clamp(frame, -1e9, 1e9)));
    }
    std::ranges::sort(frames);
    return frames;
}

}  // namespace sinew
