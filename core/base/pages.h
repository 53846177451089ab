#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace sinew {

/// Vertices to a page.
inline constexpr uint32_t kPageSize = 256;

constexpr size_t pagesFor(size_t vertices) { return (vertices + kPageSize - 1) / kPageSize; }

/// Copy-on-write storage. A copy is a cheap snapshot, and comparing two copies says which pages
/// were written since. Different threads may edit different pages at once.
template <typename Page>
class Pages {
public:
    Pages() = default;
    explicit Pages(size_t count) : blank_(std::make_shared<Page>()), pages_(count, blank_) {}

    size_t size() const { return pages_.size(); }
    const Page& operator[](size_t index) const { return *pages_[index]; }
    bool sharesPage(const Pages& other, size_t index) const { return pages_[index] == other.pages_[index]; }
    bool operator==(const Pages& other) const { return pages_ == other.pages_; }

    Page& edit(size_t index) {
        if (pages_[index].use_count() > 1) pages_[index] = std::make_shared<Page>(*pages_[index]);
        return *pages_[index];
    }

    void share(const Pages& other, size_t index) { pages_[index] = other.pages_[index]; }

    /// Becomes a snapshot of `newer`, and returns the pages that differed.
    std::vector<uint32_t> catchUp(const Pages& newer) {
        blank_ = newer.blank_;
        pages_.resize(newer.size());
        std::vector<uint32_t> changed;
        for (uint32_t index = 0; index < pages_.size(); ++index) {
            if (sharesPage(newer, index)) continue;
            pages_[index] = newer.pages_[index];
            changed.push_back(index);
        }
        return changed;
    }

    /// The memory that this copy keeps alive beyond what `other` does.
    size_t bytesBeyond(const Pages& other) const {
        size_t bytes = pages_.size() * sizeof(pages_[0]);
        for (size_t index = 0; index < pages_.size(); ++index) {
            if (!sharesPage(other, index) && pages_[index] != blank_) bytes += pages_[index]->bytes();
        }
        return bytes;
    }

private:
    std::shared_ptr<Page> blank_;  // Held so that no page ever looks like its only owner.
    std::vector<std::shared_ptr<Page>> pages_;
};

}  // namespace sinew
