#include "core/formats/texture_file.h"

#include <algorithm>
#include <deque>

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"

namespace sinew {
namespace {

bool isReadableImage(const Path& path) {
    constexpr std::array kFormats{".png", ".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff", ".bmp"};
    return std::ranges::contains(kFormats, extensionOf(path));
}

std::multimap<std::string, Path> imagesAround(const Path& folder) {
    // A model may lie in a home folder, which is not to be searched through.
    constexpr int kMaxEntries = 5000;
    constexpr int kMaxDepth = 3;
    std::multimap<std::string, Path> images;
    std::deque<std::pair<Path, int>> open{{folder, 0}, {folder.parent_path(), -1}};
    for (int entries = 0; !open.empty() && entries < kMaxEntries; open.pop_front()) {
        const auto [place, depth] = open.front();
        forEachIn(place, [&](const Path& entry) {
            const std::string stem = lowerAscii(utf8Of(entry.stem()));
            if (!isFolder(entry)) {
                if (depth >= 0 && isReadableImage(entry)) images.emplace(stem, entry);
            } else if (depth >= 0
                           ? depth < kMaxDepth
                           : stem.contains("tex") || stem.contains("image") || stem == "maps" || stem == "materials") {
                open.emplace_back(entry, std::abs(depth) + 1);
            }
            return ++entries < kMaxEntries;
        });
    }
    return images;
}

}  // namespace

std::string TextureFinder::find(std::string name) const {
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with("//")) name.erase(0, name.rfind('/') + 1);  // Never a network share.
    const Path path = pathFromUtf8(name);
    const auto contentOf = [](const Path& place) { return attempt("", [&] { return readFile(place); }); };
    if (auto bytes = isReadableImage(path) ? contentOf(folder_ / path) : std::unexpected("")) return std::move(*bytes);
    const auto [first, last] =
        images_.get([&] { return imagesAround(folder_); }).equal_range(lowerAscii(utf8Of(path.stem())));
    const auto same =
        std::find_if(first, last, [&](const auto& image) { return extensionOf(image.second) == extensionOf(path); });
    return contentOf(first == last ? folder_ / path : (same == last ? first : same)->second).value_or("");
}

}  // namespace sinew
