#include "core/ops/transfer_source.h"

#include "core/ops/bone_map.h"
#include "core/rig/graft.h"
#include "core/storage/model_file.h"

namespace sinew {
namespace {

State sourceOf(const State& state, const Arguments& arguments, Progress& progress) {
    if (!arguments.has("from") && !arguments.has("mesh")) throw Error(phrase("it needs from=FILE or mesh=NAME"));
    return arguments.has("from") ? orThrow(openModel(pathFromUtf8(arguments.text("from")), progress)).state : state;
}

}  // namespace

TransferSource::TransferSource(State& state, const Arguments& arguments, Report& report, Progress& progress)
    : from_(sourceOf(state, arguments, progress)), named_(arguments.meshes("mesh", from_)) {
    const auto hasNoSkin = [&](MeshId mesh) { return !from_.skeleton->instances[mesh].skinned(); };
    std::erase_if(named_, hasNoSkin);
    if (arguments.has("mesh") ? named_.empty() : hasNoSkin(0)) throw Error(phrase("the source has no skin"));
    if (!arguments.has("from")) own_ = named_;
    if (state.skeleton->bones.empty()) giveSkeleton(state);
    mapBones(state, arguments, report);
    for (MeshId mesh = 0; mesh < from_.surface().meshes.size() && named_.empty(); ++mesh) {
        if (!hasNoSkin(mesh)) meshNamed_[from_.skeleton->instances[mesh].name] = mesh;
    }
}

void TransferSource::giveSkeleton(State& state) const {
    const Assembly& assembly = *from_.assembly;
    if (named_.empty() && assembly.characters().size() > 1)
        throw Error(phrase("the source has several characters. Say whose garment this is with mesh=NAME."));
    const CharacterId character = assembly.characterOf(named_.empty() ? MeshId(0) : named_.front());
    std::vector<BoneId> wanted;
    for (BoneId bone = 0; bone < from_.skeleton->bones.size(); ++bone) {
        if (assembly.characterOf(*from_.skeleton, bone) == character) wanted.push_back(bone);
    }
    std::vector<BoneLink> links(from_.skeleton->bones.size());
    state.editSkeleton([&](Skeleton& skeleton) { graftBones(*from_.skeleton, wanted, skeleton, links); });
    state.followSkins({});
    state.rules.influenceLimit = std::max(state.rules.influenceLimit, startingInfluenceLimit(from_.weights));
}

/// A source bone that we do not have gives its weight to its nearest ancestor that we do.
void TransferSource::mapBones(const State& state, const Arguments& arguments, Report& report) {
    const std::vector<Bone>& bones = from_.skeleton->bones;
    bones_ = matchBones(namesOf(bones), from_.skeleton.get(), state, arguments, report);
    std::vector<bool> isUsed(bones.size());
    for (VertexId vertex = 0; vertex < from_.weights.size(); ++vertex) {
        if (!named_.empty() && !std::ranges::contains(named_, from_.surface().meshOf(vertex))) continue;
        for (const Influence& influence : from_.weights[vertex]) isUsed[influence.bone] = true;
    }
    std::vector<std::string> missing;
    size_t found = 0;
    for (BoneId bone = 0; bone < bones.size(); ++bone) {
        const bool matters = isUsed[bone] && from_.rules.bones[bone].deforms;
        found += matters && bones_[bone] != kNone ? 1 : 0;
        if (matters && bones_[bone] == kNone) missing.push_back(bones[bone].name);
        if (bones_[bone] == kNone && bones[bone].parent != kNone) bones_[bone] = bones_[bones[bone].parent];
    }
    if (found == 0)
        throw Error(missing.empty() ? phrase("the source has no weights")
                                    : phrase("none of the source's bones is here: %1. Map them with rename and to.",
                                             someNames(missing)));
    if (!missing.empty())
        report.warnings.push_back(
            phrase("No bone here matches %1, so their weight went to their parents. Map them with rename and to.",
                   someNames(missing)));
}

const Donor& TransferSource::forMesh(const std::string& name) {
    const Assembly& assembly = *from_.assembly;
    const auto namesake = meshNamed_.find(name);
    const uint32_t look = namesake == meshNamed_.end() ? uint32_t(kNone) : assembly.lookOf(namesake->second);
    if (const auto known = donors_.find(look); known != donors_.end()) return known->second;
    std::vector<MeshId> meshes = named_;
    if (look != kNone) meshes = assembly.partsOf(look);
    for (uint32_t first = 0; first < assembly.characters().size() && named_.empty() && look == kNone; ++first)
        meshes.append_range(assembly.partsOf(first));
    std::erase_if(meshes, [&](MeshId mesh) { return !from_.skeleton->instances[mesh].skinned(); });
    return donors_.try_emplace(look, from_, std::move(meshes), bones_).first->second;
}

std::vector<glm::mat4> TransferSource::motionsIn(const State& state) const {
    const auto posed = state.evaluate(state.pose);
    std::vector<glm::mat4> motions;
    motions.reserve(bones_.size());
    for (const BoneId bone : bones_) motions.push_back(bone == kNone ? glm::mat4(1) : posed->motionOf(bone));
    return motions;
}

std::vector<glm::mat4> TransferSource::onOurBones(std::span<const glm::mat4> motions, const State& state) const {
    const float tolerance = 0.02f * from_.rig->bindBounds.diagonal();
    const auto misfit = misfitOfSkeletons(from_.skin(), bones_, *state.skeleton, tolerance);
    if (motions.empty() || (misfit && misfit->cause(tolerance))) return {};
    std::vector<glm::mat4> ours;
    for (const Bone& bone : state.skeleton->bones) {
        const auto source = size_t(std::ranges::find(bones_, BoneId(ours.size())) - bones_.begin());
        ours.push_back(source < motions.size() ? motions[source]
                       : bone.parent == kNone  ? motions.front()
                                               : ours[bone.parent]);
    }
    return ours;
}

}  // namespace sinew
