#include "core/ops/bone_map.h"

#include "core/base/phrase.h"

namespace sinew {

std::vector<Parameter> withRenaming(std::vector<Parameter> parameters) {
    parameters.push_back(
        Parameter::of(Parameter::Type::Text, "rename", "A bone of the source that goes by another name here")
            .repeated());
    parameters.push_back(Parameter::bone("to", "That name: one for each rename, in order").repeated());
    return parameters;
}

std::vector<BoneId> matchBones(std::span<const std::string> names, const State& state, const Arguments& arguments) {
    std::vector<BoneId> bones = matchBones(names, *state.skeleton);
    const std::vector<std::string> from = arguments.all("rename");
    const std::vector<std::string> to = arguments.all("to");
    if (from.size() != to.size()) throw Error(phrase("give one to=NAME for each rename=NAME"));
    const std::vector<std::string> own = namesOf(state.skeleton->bones);
    for (size_t i = 0; i < from.size(); ++i)
        bones[indexOfName(names, from[i], "source bone")] = BoneId(indexOfName(own, to[i], "bone"));
    return bones;
}

}  // namespace sinew
