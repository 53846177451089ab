#include "core/storage/side_file.h"

#include <format>

#include "core/base/paths.h"
#include "core/storage/backup.h"
#include "core/storage/carry_over.h"
#include "core/storage/replacing.h"
#include "core/storage/side_file_codec.h"

namespace sinew {
namespace {

/// A save that was killed between its two renames left the model's side file one step short of its place.
bool isLeftStaged(const Path& side, const std::string& modelChecksum) {
    return attempt("", [&] { return modelsOfWork(readFile(StagedFile::stagingPath(side))).front(); }) == modelChecksum;
}

/// The vertices whose stored weights the saved model will not give back, and the most bones on any vertex.
std::pair<std::vector<VertexId>, uint32_t> surveyRows(const Changes& changes) {
    const State& state = changes.state();
    std::vector<VertexId> differing;
    uint32_t most = kUsualInfluenceLimit;
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const RowView row = state.weights[vertex];
        const uint32_t deforming = state.rules.deformingCount(row);
        most = std::max(most, deforming);
        constexpr float kRounding = 2e-6f;
        const bool comesBack = changes.isChanged(vertex)
                                   ? row.empty() || std::abs(sumOf(row) - 1) <= kRounding
                                   : largestDifference(row, changes.inFile()[vertex]) <= kRounding;
        if (deforming != row.size() || !comesBack) differing.push_back(vertex);
    }
    return {std::move(differing), most};
}

}  // namespace

Path sideFilePath(const Path& model) {
    const Path beside = Path(model) += ".sinew";
    return isPresent(beside) ? beside : behindLinks(model) += ".sinew";
}

LoadedSideFile loadSideFile(State& state, const Path& model, const std::string& modelChecksum) {
    Path path = sideFilePath(model);
    if (isLeftStaged(path, modelChecksum)) path = StagedFile::stagingPath(path);
    if (!isPresent(path)) return {};
    try {
        const std::string bytes = readFile(path);
        const Work work = decodeWork(textIn(bytes));
        Carried carried = carryOver(work, state, Weights(state.weights));
        if (work.model != modelChecksum && !carried.summary.empty())
            carried.notes.insert(carried.notes.begin(),
                                 phrase("The model has changed since its side file was written. %1", carried.summary));
        return {checksumOf(bytes), carried.whole, std::move(carried.notes)};
    } catch (const Error& error) {
        throw Error(
            phrase("its side file %1 cannot be read: %2. Move that file away to open the model without its locks, "
                   "masks and saved poses.",
                   utf8Of(path.filename()), error.what()));
    }
}

std::vector<std::string> keepSideFile(const Path& model) {
    const Path side = sideFilePath(model);
    if (!isPresent(side)) return {};
    Path kept;
    for (int number = 1; kept.empty() || isPresent(kept); ++number)
        kept = Path(side).replace_extension(std::format(".kept-{}.sinew", number));
    copyFile(side, kept);
    return {phrase("The side file as it was before the model changed is kept as %1, until you delete it.",
                   utf8Of(kept.filename()))};
}

void StagedSideFile::finishKilledSave(const Path& model) {
    const Path side = sideFilePath(model);
    const Path staged = StagedFile::stagingPath(side);
    if (!isPresent(staged) || !isLeftStaged(side, checksumOfFile(model))) return;
    moveOver(staged, behindLinks(side));
}

StagedSideFile::StagedSideFile(const Changes& changes, const Path& model, const std::string& modelChecksum)
    : path_(sideFilePath(model)) {
    const State& state = changes.state();
    const auto [vertices, mostInfluences] = surveyRows(changes);
    Rules usual{.bones = std::vector<BoneSwitches>(state.rules.bones.size()), .influenceLimit = mostInfluences};
    // A limit that the rigger never touched is not worth a file, even if the edits have lowered what a reopening finds.
    if (state.rules.influenceLimit == startingInfluenceLimit(changes.inFile()))
        usual.influenceLimit = state.rules.influenceLimit;
    const bool needed = !vertices.empty() || !state.stack.isFlat() || !state.masks.empty() || state.rules != usual ||
                        !state.namedSelections.empty() || !state.namedPoses.empty() || !state.dismissed.empty() ||
                        !state.unwelded->empty() || !state.welded->empty() || !state.lockedMeshes.empty() ||
                        state.assembly->places() != state.rig->places;
    if (!needed && !isPresent(path_)) return;

    Work work = captureWork(state, state.stack.isFlat() ? vertices : std::vector<VertexId>());
    work.model = modelChecksum;
    const std::string text = encodeWork(work);
    if (needed) checksum_ = checksumOf(text);
    // One with nothing in it is staged too, so that a kill never leaves the old one beside the new model.
    if (!needed || !holds(path_, text)) staged_.emplace(path_, text, model);
}

void StagedSideFile::commit() {
    if (!staged_) return;
    if (isPresent(path_)) copyFile(path_, backupPath(path_));
    staged_->commit();
    if (checksum_.empty()) removeFile(behindLinks(path_));
}

}  // namespace sinew
