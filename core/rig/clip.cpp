#include "core/rig/clip.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <memory>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {
namespace {

glm::quat asRotation(glm::vec4 value) { return glm::normalize(glm::quat(value.w, value.x, value.y, value.z)); }

glm::vec4 sample(const Track& track, float seconds) {
    const bool cubic = track.interpolation == Track::Interpolation::Cubic;
    const auto valueAt = [&](size_t key) { return track.values[cubic ? 3 * key + 1 : key]; };
    // A time typed as 0.0417 means the key at 1/24, also when stepping.
    const float slack = track.interpolation == Track::Interpolation::Step ? 1e-5f : 0;
    const size_t next = std::ranges::upper_bound(track.seconds, seconds + slack) - track.seconds.begin();
    if (next == 0) return valueAt(0);
    const size_t key = next - 1;
    if (next == track.seconds.size() || track.interpolation == Track::Interpolation::Step) return valueAt(key);

    const float span = track.seconds[next] - track.seconds[key];
    const float t = (seconds - track.seconds[key]) / span;
    if (cubic) {
        const glm::vec4 leaving = track.values[3 * key + 2] * span;
        const glm::vec4 arriving = track.values[3 * next] * span;
        return glm::mix(valueAt(key), valueAt(next), t * t * (3 - 2 * t)) + leaving * (t * (1 - t) * (1 - t)) -
               arriving * (t * t * (1 - t));
    }
    if (track.property != Track::Property::Rotation) return glm::mix(valueAt(key), valueAt(next), t);
    const glm::quat turned = glm::slerp(asRotation(valueAt(key)), asRotation(valueAt(next)), t);
    return {turned.x, turned.y, turned.z, turned.w};
}

double suggestedFrameRate(const std::vector<Track>& tracks) {
    for (const double rate : {24.0, 30.0, 25.0, 60.0}) {
        const auto onFrame = [&](float seconds) { return std::abs(std::remainder(seconds * rate, 1.0)) < 0.01; };
        const auto fits = [&](const Track& track) { return std::ranges::all_of(track.seconds, onFrame); };
        if (std::ranges::all_of(tracks, fits)) return rate;
    }
    return 30;
}

}  // namespace

Clip keyedClip(std::string name, std::vector<Track> tracks) {
    Clip clip{.name = std::move(name), .framesPerSecond = suggestedFrameRate(tracks)};
    for (const Track& track : tracks) {
        constexpr float kLatestSeconds = 1e6f;
        const bool finite =
            std::ranges::all_of(track.seconds, [](float time) { return std::abs(time) < kLatestSeconds; }) &&
            std::ranges::all_of(track.values, [](glm::vec4 key) { return std::isfinite(glm::dot(key, key)); });
        if (!finite) throw Error(phrase("an animation key is not a finite number"));
        if (!std::ranges::is_sorted(track.seconds)) throw Error(phrase("an animation's keys are out of order"));
        clip.startSeconds = std::min<double>(clip.startSeconds, track.seconds.front());
        clip.endSeconds = std::max<double>(clip.endSeconds, track.seconds.back());
        if (std::ranges::includes(clip.keySeconds, track.seconds)) continue;
        std::vector<float> both;
        std::ranges::set_union(clip.keySeconds, track.seconds, std::back_inserter(both));
        clip.keySeconds = std::move(both);
    }
    clip.motion = [kept = std::make_shared<const std::vector<Track>>(std::move(tracks))](
                      double seconds, std::span<Transform> locals, std::span<float> morphs) {
        for (const Track& track : *kept) {
            const glm::vec4 value = sample(track, float(seconds));
            switch (track.property) {
                case Track::Property::Translation: locals[track.target].translation = value; break;
                case Track::Property::Rotation: locals[track.target].rotation = asRotation(value); break;
                case Track::Property::Scale: locals[track.target].scale = value; break;
                case Track::Property::Morph: morphs[track.target] = value.x; break;
            }
        }
    };
    return clip;
}

}  // namespace sinew
