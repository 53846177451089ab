#pragma once

#include <array>
#include <span>

#include "core/base/pages.h"
#include "core/rig/surface.h"

namespace sinew {

enum class SelectMode : uint8_t { Replace, Add, Subtract, Intersect };

/// Why a vertex is hidden. Neither undoes the other.
enum class Hiding : uint8_t {
    ByHand = 1,
    OutOfView = 2,  ///< Its whole mesh is not shown, as another LOD or outfit is.
};

struct SelectionPage {
    std::array<uint8_t, kPageSize> strengths{};
    std::array<uint8_t, kPageSize> hidden{};
    uint16_t selectedCount = 0;
    uint16_t strengthCount = 0;  ///< Selected or in the soft edge.
    uint16_t hiddenCount = 0;

    bool operator==(const SelectionPage&) const = default;
    static size_t bytes() { return sizeof(SelectionPage); }
};

/// Which vertices are selected and which hidden; none is both. A copy is a cheap snapshot.
class Selection {
public:
    /// The strength of a selected vertex. Those of the soft edge have less.
    static constexpr uint8_t kFull = 255;

    Selection() = default;
    explicit Selection(size_t vertices) : pages(pagesFor(vertices)), size_(vertices) {}

    size_t size() const { return size_; }
    uint8_t strength(VertexId vertex) const { return pages[vertex / kPageSize].strengths[vertex % kPageSize]; }
    bool isSelected(VertexId vertex) const { return strength(vertex) == kFull; }
    /// For either reason.
    bool isHidden(VertexId vertex) const { return pages[vertex / kPageSize].hidden[vertex % kPageSize] != 0; }
    bool isHidden(VertexId vertex, Hiding reason) const {
        return (pages[vertex / kPageSize].hidden[vertex % kPageSize] & uint8_t(reason)) != 0;
    }
    /// A triangle is shown only if all its corners are.
    bool shows(const Triangle& triangle) const {
        return hiddenCount_ == 0 || !(isHidden(triangle[0]) || isHidden(triangle[1]) || isHidden(triangle[2]));
    }
    size_t count() const { return count_; }
    size_t hiddenCount() const { return hiddenCount_; }
    size_t hiddenByHandCount() const { return hiddenByHandCount_; }
    std::vector<VertexId> selected() const;

    /// Does nothing to a hidden vertex.
    void setStrength(VertexId vertex, uint8_t strength);
    void setHidden(VertexId vertex, Hiding reason, bool hidden);
    /// Drops the soft edge too, which soften() then rebuilds.
    void combine(std::span<const VertexId> vertices, SelectMode mode);
    bool sameAs(const Selection& other) const;
    bool operator==(const Selection& other) const { return pages == other.pages && softWidth == other.softWidth; }

    Pages<SelectionPage> pages;
    float softWidth = 0;  ///< Metres along the surface.

private:
    void clearStrengthsUpTo(uint8_t most);

    size_t size_ = 0;
    size_t count_ = 0;
    size_t hiddenCount_ = 0;
    size_t hiddenByHandCount_ = 0;
};

}  // namespace sinew
