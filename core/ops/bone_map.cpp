#include "core/ops/bone_map.h"

#include "core/base/phrase.h"
#include "core/exchange/bone_map_file.h"
#include "core/rig/skeleton_match.h"

namespace sinew {

std::vector<Parameter> withRenaming(std::vector<Parameter> parameters) {
    parameters.push_back(
        Parameter::of(Parameter::Type::Text, "rename", "A bone of the source that goes by another name here")
            .repeated());
    parameters.push_back(
        Parameter::bone("to", "That name, or none: one for each rename, in order").orWord("none").repeated());
    parameters.push_back(Parameter::file("bone-map", {"*.json"}, "A file that says which bone is which"));
    parameters.push_back(
        Parameter::file("save-bone-map", {"*.json"}, "Write how the bones were matched to this file").written());
    return parameters;
}

std::vector<BoneId> matchBones(std::span<const std::string> names, const Skeleton* skeleton, const State& state,
                               const Arguments& arguments, Report& report) {
    BoneMap given = arguments.has("bone-map") ? readBoneMap(pathFromUtf8(arguments.text("bone-map"))) : BoneMap();
    const std::vector<std::string> from = arguments.all("rename");
    const std::vector<std::string> to = arguments.all("to");
    if (from.size() != to.size()) throw Error(phrase("give one to=NAME for each rename=NAME"));
    const std::vector<std::string> own = namesOf(state.skeleton->bones);
    for (size_t i = 0; i < from.size(); ++i)
        given[names[indexOfName(names, from[i], "source bone")]] =
            to[i] == "none" && !std::ranges::contains(own, "none") ? "" : to[i];

    std::vector<BoneId> bones = matchBones(names, *state.skeleton);
    const auto obey = [&] {
        for (size_t i = 0; i < names.size(); ++i) {
            if (const auto said = given.find(names[i]); said != given.end())
                bones[i] = said->second.empty() ? kNone : BoneId(indexOfName(own, said->second, "bone"));
        }
    };
    obey();
    const auto unmatched = std::ranges::count(bones, kNone);
    if (skeleton != nullptr) matchByPlace(*skeleton, *state.skeleton, bones);
    obey();
    if (const auto byPlace = size_t(unmatched - std::ranges::count(bones, kNone)); byPlace > 0)
        report.warnings.push_back(phrase("%1 no namesake here, and went by place and hierarchy.",
                                         counted(byPlace, "bone has", "bones have")));
    if (arguments.has("save-bone-map")) {
        BoneMap used;
        for (size_t i = 0; i < names.size(); ++i) used[names[i]] = bones[i] == kNone ? "" : own[bones[i]];
        report.files.emplace_back(pathFromUtf8(arguments.text("save-bone-map")), boneMapText(used));
    }
    return bones;
}

}  // namespace sinew
