#pragma once

#include "tests/bench/quality/measures.h"

namespace sinew::testing {

/// The figures of deform-score, which lies beside the real rigs, by their names.
using Scores = std::map<std::string, double>;

/// Scores the weights of `judged` in bends or in frames of the clips, with `artist` as the baseline. It sees the first
/// look of the first character.
Scores deformScore(const State& artist, const State& judged, bool inClips = false);

/// The characters of a set: those that the constants were chosen on, or fresh ones.
struct CharacterSet {
    std::string name;
    std::vector<Character> characters;
};
/// The full characters among the real rigs, and the models in the folders SINEW_TUNING_RIGS and SINEW_FRESH_RIGS.
const std::vector<CharacterSet>& characterSets();

double medianOf(std::vector<double> values);
double meanOf(const std::vector<double>& values);

}  // namespace sinew::testing
