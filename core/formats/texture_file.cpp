#include "core/formats/texture_file.h"

#include <algorithm>

#include "core/base/error.h"

namespace sinew {

std::string findTexture(std::string name, const Path& folder) {
    std::ranges::replace(name, '\\', '/');
    if (name.starts_with("//")) name.erase(0, name.rfind('/') + 1);  // Never a network share.
    const Path path = pathFromUtf8(name);
    for (const Path& place : {folder / path, folder / path.filename(), folder / "textures" / path.filename()}) {
        if (auto bytes = attempt("", [&] { return readFile(place); })) return std::move(*bytes);
    }
    return {};
}

}  // namespace sinew
