#pragma once

#include "tests/support/places.h"
#include "tests/support/rigs.h"

namespace sinew::testing {

/// Prints figures, and remembers whether each met its target.
class Scoreboard {
public:
    void note(const std::string& what, double value, const std::string& unit = "") const;
    void atMost(const std::string& what, double value, double target, const std::string& unit = "");
    void atLeast(const std::string& what, double value, double target, const std::string& unit = "");
    int misses() const { return misses_; }

private:
    int misses_ = 0;
};

struct Character {
    std::string name;
    State state;
};
const std::vector<Character>& characters();
/// Poses that no solver has seen: other generated bends, and frames of clips taken out of `state`.
std::vector<Pose> unseenPoses(const State& state);
/// Every other clip is left for the solver. The state is good for steps, but its clips' numbers differ.
State withHalfTheClips(State state);

// `generated` is the folder of rigs that ./dev quality makes.
void measureFixDeforms(Scoreboard& board, const Path& generated);
/// Leaves the posed meshes there too, to look at.
void measureFlatten(Scoreboard& board, const Path& generated);
void measureCheck(Scoreboard& board, const Path& generated);
void measureSlips(Scoreboard& board, const Path& generated);
void measureMirror(Scoreboard& board, const Path& generated);
void measureBind(Scoreboard& board, const Path& generated);
void measureOptimize(Scoreboard& board, const Path& generated);
void measureTransfer(Scoreboard& board, const Path& generated);
void measureLimit(Scoreboard& board, const Path& generated);

}  // namespace sinew::testing
