#pragma once

#include <cstddef>
#include <string>

#include "core/base/error.h"
#include "core/base/phrase.h"

namespace sinew {

// Far above any real character. docs/files.md lists them.
inline constexpr size_t kMaxFileBytes = size_t(2) << 30;
inline constexpr size_t kMaxVertices = 16'000'000;  ///< Each number is exact as a float.
inline constexpr size_t kMaxArrayValues = 400'000'000;
inline constexpr size_t kMaxNodes = 100'000;
inline constexpr size_t kMaxBones = 20'000;
inline constexpr size_t kMaxSkinJoints = 4'000'000;         ///< Skins times bones.
inline constexpr size_t kMaxPlacedVertices = 100'000'000;   ///< Counting every instance.
inline constexpr size_t kMaxPaintedValues = 4'000'000'000;  ///< Masks times vertices.
inline constexpr size_t kDeepestNesting = 100;
inline constexpr float kLargestCoordinate = 1e12f;

inline void requireAtMost(size_t count, size_t most, const char* what) {
    if (count > most) {
        throw Error(
            phrase("it has %1 %2, and the limit is %3", std::to_string(count), phrase(what), std::to_string(most)));
    }
}

}  // namespace sinew
