#include "tests/bench/quality/measures.h"

#include <iomanip>
#include <iostream>

#include "core/solve/fit/pose_set.h"

namespace sinew::testing {

void Scoreboard::note(const std::string& what, double value, const std::string& unit) const {
    std::cout << "  " << std::left << std::setw(66) << what << std::right << std::setw(10) << fixedText(value, 3) << " "
              << unit << '\n'
              << std::flush;
}

void Scoreboard::atMost(const std::string& what, double value, double target, const std::string& unit) {
    misses_ += value <= target ? 0 : 1;
    note(what, value, unit + (value <= target ? "  (at most " : "  MISSED (at most ") + numberText(target) + ")");
}

void Scoreboard::atLeast(const std::string& what, double value, double target, const std::string& unit) {
    misses_ += value >= target ? 0 : 1;
    note(what, value, unit + (value >= target ? "  (at least " : "  MISSED (at least ") + numberText(target) + ")");
}

const std::vector<Character>& characters() {
    static const std::vector<Character> kAll = [] {
        std::vector<Character> all;
        for (const Path& path : realCharacters()) all.push_back({utf8Of(path.stem()), open(path).state});
        return all;
    }();
    return kAll;
}

std::vector<Pose> unseenPoses(const State& state) {
    std::vector<Pose> poses;
    for (uint32_t seed = 100; seed < 108; ++seed) poses.push_back(bendEveryJoint(*state.skeleton, seed, 45));
    for (uint32_t clip = 0; clip < state.clips->size() && poses.size() < 16; clip += 2) {
        const Clip& played = (*state.clips)[clip];
        if (played.endSeconds > played.startSeconds)
            poses.push_back(
                {.base = {PoseBase::Kind::Clip, clip, glm::mix(played.startSeconds, played.endSeconds, 0.4)}});
    }
    return poses;
}

State withHalfTheClips(State state) {
    std::vector<Clip> kept;
    for (size_t clip = 1; clip < state.clips->size(); clip += 2) kept.push_back((*state.clips)[clip]);
    state.clips = std::make_shared<const std::vector<Clip>>(std::move(kept));
    return state;
}

}  // namespace sinew::testing
