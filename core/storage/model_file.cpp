#include "core/storage/model_file.h"

#include <cassert>

#include "core/base/parallel.h"
#include "core/base/paths.h"
#include "core/exchange/obj_export.h"
#include "core/formats/gltf/export.h"
#include "core/storage/backup.h"
#include "core/storage/side_file.h"

namespace sinew {
namespace {

void copyCompanions(const Patched& patched) {
    for (const auto& [from, to] : patched.companions) {
        makeFolders(to.parent_path());
        writeFile(to, readFile(from));
    }
}

Patched converted(const Changes& changes) {
    Patched made = gltf::exportGlb(changes.state());
    const std::vector<std::string> added = changes.notesOnAddedBones();
    made.notes.insert(made.notes.begin(), added.begin(), added.end());
    const Skeleton& skeleton = *changes.state().skeleton;
    for (InstanceId instance = 0; instance < skeleton.instances.size(); ++instance) {
        if (skeleton.hasAddedSkin(instance))
            made.notes.push_back(phrase("%1 was given a skin.", inQuotes(skeleton.instances[instance].name)));
    }
    return made;
}

Patched patchedFor(const Origin& origin, const Changes& changes, const Path& target) {
    if (!origin.canSave(target)) {
        throw Error(origin.source
                        ? phrase("saving keeps the format, so the name must end in %1", extensionOf(origin.path))
                        : phrase("this format cannot be written, so the name must end in .glb"));
    }
    return origin.source ? origin.source->patch(changes, target) : converted(changes);
}

}  // namespace

bool DiskVersion::isAt(const Path& other) const {
    return !checksums.empty() && (absoluteOf(other) == path || isSameFile(path, other));
}

bool DiskVersion::isIntact() const {
    return std::ranges::all_of(checksums, [](const auto& file) { return checksumOfFile(file.first) == file.second; });
}

bool DiskVersion::isSuperseded() const {
    return std::ranges::any_of(checksums, [](const auto& file) {
        const std::string now = checksumOfFile(file.first);
        return !now.empty() && now != file.second;
    });
}

std::string cannotSave(const Path& path) { return phrase("Cannot save %1: ", utf8Of(path)); }

Result<OpenedModel> openModel(const Path& path, Progress& progress) {
    return attempt(cannotOpen(path), [&] {
        if (const Path whole = StagedFile::overwritingPath(path); isPresent(whole)) {
            throw Error(phrase("a save of it was cut short. Copy %1, which is whole, over it, and then delete that.",
                               utf8Of(whole.filename())));
        }
        std::string bytes = readFile(path);
        const std::string checksum = checksumOf(bytes);
        progress.reach(0.1f);
        OpenedModel model{importModel(std::move(bytes), path, progress), {absoluteOf(path)}};
        if (model.origin.source) {
            model.disk.checksums = model.origin.source->buffers();
            const LoadedSideFile side = loadSideFile(model.state, model.disk.path, checksum);
            model.notes.append_range(side.notes);
            model.disk.checksums[sideFilePath(model.disk.path)] = side.checksum;
            model.disk.sideFileFits = side.fits;
        }
        model.disk.checksums[model.disk.path] = checksum;
        model.state.weldAlike();
        return model;
    });
}

Result<Saved> saveModel(const Origin& origin, const State& state, const Path& target, Progress& progress,
                        const DiskVersion& known, IfSuperseded ifSuperseded) {
    return attempt(cannotSave(target), [&] {
        const Path path = absoluteOf(target);
        assert(state.stack.solo == kNone);
        const Changes changes(state, origin.weights, origin.sceneMeshes);
        progress.reach(0.15f);
        Patched patched;
        cancellably(progress, [&] { patched = patchedFor(origin, changes, path); });
        progress.reach(0.6f);

        const WriteLock lock(path, "lock", &progress);
        std::string fresh;
        std::optional<StagedFile> model;
        StagedSideFile::finishKilledSave(path);
        parallelBoth([&] { fresh = checksumOf(patched.bytes); },
                     [&] {
                         if (!holds(path, patched.bytes)) model.emplace(path, patched.bytes);
                     });
        StagedSideFile side(changes, path, fresh);
        progress.reach(0.9f);

        // As late as can be, since other programs take no lock.
        const bool inPlace = known.isAt(path);
        if (inPlace && ifSuperseded == IfSuperseded::Refuse && known.isSuperseded())
            throw Error(phrase("it was changed by another program meanwhile"));
        Saved saved{changes.count(), patched.notes, model || side.writes(), {path, patched.buffers}};
        if (inPlace && !known.sideFileFits && side.writes()) saved.notes.append_range(keepSideFile(path));
        copyCompanions(patched);
        if (model) {
            backUpForeignVersion(path, checksumOfFile(path), fresh);
            model->commit();
        }
        side.commit();
        saved.disk.checksums[path] = fresh;
        saved.disk.checksums[sideFilePath(path)] = side.checksum();
        return saved;
    });
}

Result<Saved> rehearseSave(const Origin& origin, const State& state, const Path& target) {
    return attempt(cannotSave(target), [&] {
        const Changes changes(state, origin.weights, origin.sceneMeshes);
        return Saved{changes.count(), patchedFor(origin, changes, absoluteOf(target)).notes, false};
    });
}

Result<Saved> exportModel(const State& state, const Path& target) {
    return attempt(cannotSave(target), [&] {
        const std::string extension = extensionOf(target);
        if (extension != ".obj" && extension != ".glb") throw Error(phrase("an export must end in .glb or .obj"));
        const Patched made =
            extension == ".obj" ? Patched{.bytes = posedObj(state)} : gltf::exportGlb(state.withoutSolo());
        const WriteLock lock(target);
        StagedFile file(target, made.bytes);
        if (extension == ".glb") backUpForeignVersion(target, checksumOfFile(target), checksumOf(made.bytes));
        file.commit();
        return Saved{0, made.notes};
    });
}

}  // namespace sinew
