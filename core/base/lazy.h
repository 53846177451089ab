#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace sinew {

/// A value that is built on first use, once, by whichever thread asks first.
template <typename T>
class Lazy {
public:
    Lazy() = default;
    /// A copy starts empty, as its owner is copied to be changed.
    Lazy(const Lazy& /*other*/) {}
    Lazy& operator=(const Lazy&) = delete;

    template <typename Build>
    const T& get(Build build) const {
        if (const T* built = built_.load(std::memory_order_acquire)) return *built;
        const std::scoped_lock lock(mutex_);
        if (built_ == nullptr) built_ = &value_.emplace(build());
        return *built_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<T> value_;
    mutable std::atomic<const T*> built_ = nullptr;
};

}  // namespace sinew
