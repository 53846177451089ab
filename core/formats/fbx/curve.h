#pragma once

#include "core/formats/fbx/record.h"

namespace sinew::fbx {

/// An AnimationCurve, with its stepped, linear and cubic keys.
class Curve {
public:
    /// Throws Error if the record's arrays disagree or hold something that is not a number.
    Curve(const Record& record, const Tree& tree);

    bool empty() const { return keys_.empty(); }
    double startSeconds() const { return keys_.front().seconds; }
    double endSeconds() const { return keys_.back().seconds; }
    double at(double seconds) const;

private:
    /// The slopes and weights are those of the stretch that starts at the key.
    struct Key {
        double seconds = 0;
        float value = 0;
        uint32_t flags = 0;
        float slopeOut = 0;
        float slopeIn = 0;
        float weightOut = 1.0f / 3;
        float weightIn = 1.0f / 3;
    };

    void readTangents(const Record& record, const Tree& tree);
    void applyTensions(size_t key, float tension, float continuity, float bias);

    std::vector<Key> keys_;
};

double ticksPerSecond(const Tree& tree);

}  // namespace sinew::fbx
