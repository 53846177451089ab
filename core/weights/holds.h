#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace sinew {

/// Why the write rule gave a vertex less than was asked for.
enum class Hold : uint8_t {
    None,
    RestIsLocked,
    NoTaker,
    TakersAreFull,
    InfluenceLimit,
    TooFaintToJoin,
    LastWeight,
    NothingToScale,
    NothingProposed,
    NotInSkin,
};

/// What became of an edit, in vertices.
struct Tally {
    size_t reached = 0;
    size_t changed = 0;
    std::array<size_t, size_t(Hold::NotInSkin) + 1> held{};

    void add(const Tally& other);
    size_t heldBy(Hold hold) const { return held[size_t(hold)]; }
    /// A sentence for each rule that held the edit back, with what would free it.
    std::vector<std::string> explanations() const;
};

}  // namespace sinew
