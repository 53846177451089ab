#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "core/base/phrase.h"

namespace sinew {

/// Bad input or a failed write, in words that an artist can act on. Thrown inside core, and turned
/// into a Result by attempt() before it leaves.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Failure {
    std::string message;
};

template <typename T = std::monostate>
class [[nodiscard]] Result {
public:
    Result(T value) : content_(std::move(value)) {}
    Result(Failure failure) : content_(std::move(failure)) {}

    explicit operator bool() const { return content_.index() == 0; }
    T& operator*() { return std::get<0>(content_); }
    const T& operator*() const { return std::get<0>(content_); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    const std::string& error() const { return std::get<1>(content_).message; }

    /// The value, or the failure thrown again as an Error.
    T orThrow() && {
        if (!*this) throw Error(error());
        return std::move(**this);
    }

private:
    std::variant<T, Failure> content_;
};

/// Runs `job`. An Error from it becomes a Failure whose message starts with `prefix`.
template <typename Job>
Result<std::invoke_result_t<Job>> attempt(const std::string& prefix, Job job) {
    try {
        return job();
    } catch (const Error& error) {
        return Failure{prefix + error.what()};
    } catch (const std::bad_alloc&) {
        return Failure{prefix + phrase("there is not enough memory")};
    }
}

}  // namespace sinew
