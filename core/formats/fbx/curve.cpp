#include "core/formats/fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew::fbx {
namespace {

constexpr uint32_t kConstant = 0x2;
constexpr uint32_t kCubic = 0x8;
constexpr uint32_t kConstantNext = 0x100;
constexpr uint32_t kTensionTangents = 0x200;
constexpr uint32_t kWeightedOut = 0x1000000;
constexpr uint32_t kWeightedIn = 0x2000000;

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return a * s * s * s + 3 * s * t * (b * s + c * t) + d * t * t * t;
}

/// Four floats to an attribute. ASCII files from 7.2 on write each one's bits as a whole number.
std::vector<float> attributeData(const Record& record, const Tree& tree) {
    if (tree.binary || tree.version < 7200) return record.array<float>("KeyAttrDataFloat");
    std::vector<float> data;
    for (const int64_t bits : record.array<int64_t>("KeyAttrDataFloat"))
        data.push_back(std::bit_cast<float>(uint32_t(bits)));
    return data;
}

}  // namespace

double ticksPerSecond(const Tree& tree) {
    constexpr int64_t kOldTicks = 127;
    const Record* header = tree.root.find("FBXHeaderExtension");
    const Record* flags = header == nullptr ? nullptr : header->find("OtherFlags");
    const Record* definition = flags == nullptr ? nullptr : flags->find("TCDefinition");
    return definition == nullptr || definition->at(0).integer() == kOldTicks ? 46186158000.0 : 141120000.0;
}

Curve::Curve(const Record& record, const Tree& tree) {
    const std::vector<int64_t> ticks = record.array<int64_t>("KeyTime");
    const std::vector<float> values = record.array<float>("KeyValueFloat");
    if (ticks.size() != values.size()) throw Error(phrase("an animation curve has more times than values, or fewer"));
    if (!std::ranges::is_sorted(ticks)) throw Error(phrase("an animation curve's keys are out of order"));
    const double rate = ticksPerSecond(tree);
    keys_.reserve(ticks.size());
    for (size_t key = 0; key < ticks.size(); ++key) {
        if (!std::isfinite(values[key])) throw Error(phrase("an animation key is not a finite number"));
        keys_.push_back({.seconds = double(ticks[key]) / rate, .value = values[key]});
    }
    readTangents(record, tree);
}

void Curve::readTangents(const Record& record, const Tree& tree) {
    const std::vector<int64_t> flags = record.array<int64_t>("KeyAttrFlags");
    const std::vector<int64_t> runs = record.array<int64_t>("KeyAttrRefCount");
    const std::vector<float> data = attributeData(record, tree);
    if (runs.size() != flags.size() || data.size() != 4 * flags.size()) return;

    const auto finite = [](float value) { return std::isfinite(value) ? value : 0; };
    const auto weightOf = [](uint32_t bits) { return std::min(float(bits & 0xffff) / 9999, 1.0f); };
    size_t key = 0;
    for (size_t run = 0; run < runs.size(); ++run) {
        const float* four = &data[4 * run];
        for (int64_t i = 0; i < runs[run] && key < keys_.size(); ++i, ++key) {
            Key& at = keys_[key];
            at.flags = uint32_t(flags[run]);
            if ((at.flags & kTensionTangents) != 0) {
                applyTensions(key, finite(four[0]), finite(four[1]), finite(four[2]));
                continue;
            }
            at.slopeOut = finite(four[0]);
            at.slopeIn = finite(four[1]);
            if ((at.flags & kWeightedOut) != 0) at.weightOut = weightOf(std::bit_cast<uint32_t>(four[2]));
            if ((at.flags & kWeightedIn) != 0) at.weightIn = weightOf(std::bit_cast<uint32_t>(four[2]) >> 16);
        }
    }
}

// Kochanek and Bartels, 1984.
void Curve::applyTensions(size_t key, float tension, float continuity, float bias) {
    const auto slope = [&](size_t from) {
        const double span = keys_[from + 1].seconds - keys_[from].seconds;
        return span > 0 ? float((keys_[from + 1].value - keys_[from].value) / span) : 0.0f;
    };
    if (keys_.size() < 2) return;
    const float before = slope(key > 0 ? key - 1 : 0) * (1 + bias) * (1 - tension) / 2;
    const float after = slope(std::min(key, keys_.size() - 2)) * (1 - bias) * (1 - tension) / 2;
    keys_[key].slopeOut = before * (1 + continuity) + after * (1 - continuity);
    if (key > 0) keys_[key - 1].slopeIn = before * (1 - continuity) + after * (1 + continuity);
}

double Curve::at(double seconds) const {
    // A time typed to seven digits means the key that it falls just short of.
    constexpr double kSlack = 1e-6;
    const auto next = std::ranges::upper_bound(keys_, seconds + kSlack, {}, &Key::seconds);
    if (next == keys_.begin()) return next->value;
    const Key& key = *(next - 1);
    if (next == keys_.end() || seconds <= key.seconds + kSlack) return key.value;
    if ((key.flags & kConstant) != 0) return (key.flags & kConstantNext) != 0 ? next->value : key.value;

    const double span = next->seconds - key.seconds;
    const double fraction = (seconds - key.seconds) / span;
    if ((key.flags & kCubic) == 0) return std::lerp(double(key.value), double(next->value), fraction);
    double t = fraction;
    if ((key.flags & (kWeightedOut | kWeightedIn)) != 0) {
        t = 0.5;
        for (int halvings = 2; halvings < 26; ++halvings) {
            t += std::ldexp(bezier(0, key.weightOut, 1 - key.weightIn, 1, t) < fraction ? 1 : -1, -halvings);
        }
    }
    return bezier(key.value, key.value + key.slopeOut * key.weightOut * span,
                  next->value - key.slopeIn * key.weightIn * span, next->value, t);
}

}  // namespace sinew::fbx
