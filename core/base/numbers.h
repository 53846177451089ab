#pragma once

#include <fast_float/fast_float.h>

#include <charconv>

namespace sinew {

/// std::from_chars(), which Apple's C++ library has for real numbers only from macOS 26. One that is out of range may
/// come out as infinity or 0.
template <typename Number>
std::from_chars_result readNumber(const char* at, const char* end, Number& value) {
    if constexpr (std::is_floating_point_v<Number>) {
        // Older versions of fast_float skip spaces.
        if (at != end && *at <= ' ') return {at, std::errc::invalid_argument};
        const auto [stop, error] = fast_float::from_chars(at, end, value);
        return {stop, error};
    } else {
        return std::from_chars(at, end, value);
    }
}

}  // namespace sinew
