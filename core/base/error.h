#pragma once

#include <expected>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "core/base/phrase.h"

namespace sinew {

/// Bad input or a failed write, in words that an artist can act on. Thrown inside core, and turned
/// into a Result by attempt() before it leaves.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A value, or the message of an Error.
template <typename T = void>
using Result = std::expected<T, std::string>;

/// Runs `job`. An Error from it becomes a failure whose message starts with `prefix`.
template <typename Job>
[[nodiscard]] Result<std::invoke_result_t<Job>> attempt(const std::string& prefix, Job job) {
    try {
        return Result<>().transform(job);
    } catch (const Error& error) {
        return std::unexpected(prefix + error.what());
    } catch (const std::bad_alloc&) {
        return std::unexpected(prefix + phrase("there is not enough memory"));
    }
}

/// The value, or the failure thrown again as an Error.
template <typename T>
T orThrow(Result<T> result) {
    if (!result) throw Error(result.error());
    return *std::move(result);
}

}  // namespace sinew
