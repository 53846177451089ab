#include "core/storage/side_file.h"

#include <zlib.h>

#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/storage/side_file_codec.h"

namespace sinew {
namespace {

bool isPresent(const Path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

std::string checksumOf(std::string_view bytes) {
    return std::to_string(bytes.size()) + "-" +
           std::to_string(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// A save that was killed between its two renames left the model's side file one step short of its place.
bool isLeftStaged(const Path& side, std::string_view modelBytes) {
    const auto header = attempt("", [&] { return readWorkHeader(readFile(StagedFile::stagingPath(side))); });
    return header && header->model == checksumOf(modelBytes);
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

Path sideFilePath(const Path& model) { return Path(model) += ".sinew"; }

std::vector<std::string> loadSideFile(State& state, const Path& model, std::string_view modelBytes) {
    Path path = sideFilePath(model);
    if (isLeftStaged(path, modelBytes)) path = StagedFile::stagingPath(path);
    if (!isPresent(path)) return {};
    try {
        return applyWork(state, WorkKind::SideFile, readTextFile(path));
    } catch (const Error& error) {
        throw Error(
            phrase("its side file %1 cannot be read: %2. Move that file away to open the model without its locks, "
                   "masks and saved poses.",
                   utf8Of(path.filename()), error.what()));
    }
}

StagedSideFile::StagedSideFile(const Changes& changes, const Path& model, std::string_view modelBytes)
    : path_(sideFilePath(model)) {
    // Staging would write over it, and this save may be killed too.
    if (const Path staged = StagedFile::stagingPath(path_);
        isPresent(staged) && isPresent(model) && isLeftStaged(path_, readFile(model))) {
        std::error_code error;
        std::filesystem::rename(staged, path_, error);
        if (error) throw Error(error.message());
    }
    const State& state = changes.state();
    const auto [vertices, mostInfluences] = surveyRows(changes);
    Rules usual{.bones = std::vector<BoneSwitches>(state.rules.bones.size()), .influenceLimit = mostInfluences};
    // A limit that the rigger never touched is not worth a file, even if the edits have lowered what a reopening finds.
    if (state.rules.influenceLimit == startingInfluenceLimit(changes.inFile()))
        usual.influenceLimit = state.rules.influenceLimit;
    needed_ = !vertices.empty() || !state.masks.empty() || state.rules != usual || !state.namedSelections.empty() ||
              !state.namedPoses.empty() || !state.unwelded->empty();
    if (needed_ || isPresent(path_))
        staged_.emplace(path_, encodeWork(state, WorkKind::SideFile, vertices, {checksumOf(modelBytes)}));
    if (staged_) staged_->backUpTarget();
}

void StagedSideFile::commit() {
    if (!staged_) return;
    staged_->commit();
    std::error_code ignored;
    if (!needed_) std::filesystem::remove(path_, ignored);
}

}  // namespace sinew
