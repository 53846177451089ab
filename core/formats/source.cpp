#include "core/formats/source.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/text.h"

namespace sinew {

Changes::Changes(const State& state, const Weights& inFile, std::span<const uint32_t> sceneMeshes)
    : state_(state), inFile_(inFile), sceneMeshes_(sceneMeshes), changed_(inFile.size()) {
    // Shares that went through a file come back a few bits off.
    constexpr float kRounding = 1e-6f;
    parallelRanges(changed_.size(), 4096, [&](size_t begin, size_t end) {
        Row deforming;
        for (auto vertex = VertexId(begin); vertex < end; ++vertex) {
            deforming.assign(state.weights[vertex].begin(), state.weights[vertex].end());
            std::erase_if(deforming,
                          [&](const Influence& influence) { return !state.rules.bones[influence.bone].deforms; });
            if (std::ranges::equal(deforming, inFile[vertex])) continue;
            state.rules.sharesOf(state.weights[vertex], deforming);
            const bool sameBones =
                std::ranges::equal(deforming, inFile[vertex], {}, &Influence::bone, &Influence::bone);
            changed_[vertex] = !sameBones || largestDifference(deforming, inFile[vertex]) > kRounding ? 1 : 0;
        }
    });
    const std::vector<VertexId> unmended = state.malformed();
    for (const VertexId vertex : state.rig->malformed)
        changed_[vertex] |= std::ranges::binary_search(unmended, vertex) ? 0 : 1;
}

bool Changes::isMeshChanged(MeshId mesh) const {
    const Range range = state_.surface().meshes[mesh].vertices;
    return std::find(changed_.begin() + range.begin, changed_.begin() + range.end, 1) != changed_.begin() + range.end;
}

std::vector<std::string> Changes::notesOnAddedBones() const {
    std::vector<std::string> names;
    for (const Bone& bone : state_.skeleton->bones) {
        if (bone.added) names.push_back(bone.name);
    }
    if (names.empty()) return {};
    if (names.size() == 1) return {phrase("The bone %1 was added to the file.", inQuotes(names.front()))};
    if (names.size() < state_.skeleton->bones.size())
        return {phrase("The bones %1 were added to the file.", someNames(names))};
    return {phrase("A skeleton of %1 was added to the file.", counted(names.size(), "bone", "bones"))};
}

bool bringAlong(const Path& relative, const Path& from, const Path& to, Patched& patched) {
    const Path original = from / relative;
    const Path wanted = resolvedOf(to / relative);
    if (!isRegularFile(original) || isSameFile(original, wanted)) return true;
    if (isPresent(wanted) || isLink(wanted)) {
        const auto same = attempt("", [&] { return readFile(wanted) == readFile(original); });
        return same && *same;
    }
    const auto leaves = [](const Path& way) { return way.empty() || way.has_root_path() || *way.begin() == ".."; };
    if (leaves(relativeTo(wanted, to)) || leaves(relative.lexically_normal())) return false;
    if (!std::ranges::contains(patched.companions, std::pair(original, wanted)))
        patched.companions.emplace_back(original, wanted);
    return true;
}

}  // namespace sinew
