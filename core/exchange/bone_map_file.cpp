#include "core/exchange/bone_map_file.h"

#include "core/base/json.h"

namespace sinew {
namespace {

constexpr const char* kBoneMapFormat = "sinew-bone-map";

}  // namespace

BoneMap readBoneMap(const Path& path) {
    return orThrow(attempt(phrase("the bone map %1 cannot be read: ", utf8Of(path)), [&] {
        return withJsonErrors([&] {
            const Json json = parseJson(readTextFile(path));
            if (textOf(json, "format") != kBoneMapFormat) throw Error(phrase("it is not a bone map of Sinew's"));
            if (countOf(json, "version") > 1) throw Error(phrase("it was written by a later version of Sinew"));
            return json.at("bones").get<BoneMap>();
        });
    }));
}

std::string boneMapText(const BoneMap& map) {
    return Json{{"format", kBoneMapFormat}, {"version", 1}, {"bones", map}}.dump(1, '\t', false,
                                                                                 Json::error_handler_t::replace) +
           "\n";
}

}  // namespace sinew
