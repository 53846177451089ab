#include "core/session/outputs.h"

#include <ranges>

#include "core/base/paths.h"

namespace sinew {
namespace {

Output saveFile(Session& session, size_t file, const Path& target, Writing writing) {
    const Origin& origin = session.origin(file);
    const bool converts = extensionOf(target) == ".glb" && !origin.canPatch(target);
    const bool exports = (converts && !origin.canSave(target)) || extensionOf(target) == ".obj";
    Result<Saved> saved = Saved{.wroteAnything = false};
    if (writing == Writing::ForReal) {
        saved = exports ? exportModel(session.state(), target)
                        : session.save(target, IfSuperseded::Refuse, Session::runHere, file);
    } else if (!exports) {
        saved = rehearseSave(origin, session.stateOf(file), target);
    }
    return {orThrow(saved), target, exports, converts};
}

}  // namespace

std::vector<Output> saveForScript(Session& session, const Path& target, Writing writing) {
    const auto homeOf = [&](size_t file) {
        const Path& path = session.disk(file).path;
        return session.origin(file).canSave(path) ? path : path.parent_path() / session.origin(file).nameToSave();
    };
    if (session.fileCount() == 1) return {saveFile(session, 0, target.empty() ? homeOf(0) : target, writing)};
    if (!target.empty() && !isFolder(target))
        throw Error(phrase("A scene is saved into a folder that exists, and %1 is none", utf8Of(target)));
    std::map<Path, size_t> targets;
    for (size_t file = 0; file < session.fileCount(); ++file) {
        if (!session.isModified(file)) continue;
        const Path path = target.empty() ? homeOf(file) : target / session.origin(file).nameToSave();
        if (!targets.emplace(path, file).second)
            throw Error(cannotSave(path) + phrase("two files of the scene have that name"));
    }
    std::vector<Output> outputs;
    outputs.reserve(targets.size());
    for (const auto& [path, file] : targets) outputs.push_back(saveFile(session, file, path, writing));
    return outputs;
}

StepFiles::StepFiles(std::span<const std::pair<Path, std::string>> files) {
    std::map<Path, std::string_view> latest;
    for (const auto& [path, content] : files) latest[resolvedOf(path)] = content;
    for (const auto& [path, content] : latest) {
        paths_.push_back(path);
        orThrow(attempt(cannotSave(path), [&] {
            locks_.emplace_back(path);
            staged_.emplace_back(path, content);
        }));
    }
}

bool StepFiles::has(const Path& path) const { return std::ranges::contains(paths_, resolvedOf(path)); }

void StepFiles::commit() { std::ranges::for_each(staged_, &StagedFile::commit); }

}  // namespace sinew
