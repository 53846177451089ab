#pragma once

#include <mutex>
#include <optional>

namespace sinew {

/// A value that is built on first use, once, by whichever thread asks first.
template <typename T>
class Lazy {
public:
    template <typename Build>
    const T& get(Build build) const {
        const std::scoped_lock lock(mutex_);
        if (!value_) value_.emplace(build());
        return *value_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<T> value_;
};

}  // namespace sinew
