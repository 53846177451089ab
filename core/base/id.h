#pragma once

#include <concepts>
#include <cstdint>

namespace sinew {

/// A position in one kind of list. It indexes and counts like a number, but never passes for an id of another kind.
template <typename Tag>
class Id {
public:
    constexpr Id() = default;
    constexpr Id(std::integral auto index) : index_(uint32_t(index)) {}
    constexpr operator uint32_t() const { return index_; }

    constexpr Id& operator++() { return *this = index_ + 1; }
    constexpr Id& operator--() { return *this = index_ - 1; }

private:
    uint32_t index_ = 0;
};

}  // namespace sinew
