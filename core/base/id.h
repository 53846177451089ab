#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace sinew {

struct NoId {
    constexpr operator uint32_t() const { return UINT32_MAX; }
};

/// No vertex, bone, mesh, or any other place in a list.
inline constexpr NoId kNone;

/// A position in one kind of list. It indexes and counts like a number, but never passes for an id of another
/// kind, unless it is a `Narrower` one.
template <typename Tag, typename Narrower = NoId>
class Id {
public:
    constexpr Id() = default;
    constexpr Id(std::integral auto index) : index_(uint32_t(index)) {}
    constexpr Id(NoId none) : index_(none) {}
    template <std::same_as<Narrower> Other>
    constexpr Id(Other other) : index_(other) {}
    constexpr operator uint32_t() const { return index_; }

    constexpr Id& operator+=(std::integral auto step) { return *this = index_ + step; }
    constexpr Id& operator++() { return *this += 1; }
    constexpr Id& operator--() { return *this = index_ - 1; }
    constexpr Id operator--(int) { return index_--; }

private:
    uint32_t index_ = 0;
};

}  // namespace sinew

/// So that the standard algorithms compare an id with a number.
// NOLINTBEGIN(bugprone-std-namespace-modification): std::common_type is there to be specialized.
template <typename Tag, typename Narrower, std::integral Number>
struct std::common_type<sinew::Id<Tag, Narrower>, Number> : std::common_type<uint32_t, Number> {};
template <typename Tag, typename Narrower, std::integral Number>
struct std::common_type<Number, sinew::Id<Tag, Narrower>> : std::common_type<uint32_t, Number> {};
// NOLINTEND(bugprone-std-namespace-modification)
