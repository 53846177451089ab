#include "core/storage/model.h"

#include "core/base/phrase.h"
#include "core/exchange/obj_export.h"
#include "core/formats/assimp/reader.h"
#include "core/formats/assimp/trial_read.h"
#include "core/formats/fbx/fbx_source.h"
#include "core/formats/gltf/export.h"
#include "core/formats/gltf/gltf_source.h"
#include "core/import/assemble.h"
#include "core/import/skeleton_builder.h"
#include "core/storage/side_file.h"

namespace sinew {
namespace {

namespace fs = std::filesystem;

Path absoluteOf(const Path& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored);
}

/// Goes by the content, since files are often misnamed.
Scene readScene(std::string bytes, Origin& origin) {
    if (bytes.empty()) throw Error(phrase("it is empty"));
    const std::string extension = extensionOf(origin.path);
    Scene scene;
    if (gltf::GltfSource::recognizes(bytes)) {
        origin.source = std::make_shared<gltf::GltfSource>(std::move(bytes), origin.path, scene);
    } else if (fbx::looksLikeFbx(bytes)) {
        origin.source = std::make_shared<fbx::FbxSource>(std::move(bytes), origin.path, scene);
    } else if (bytes.starts_with("version https://git-lfs")) {
        throw Error(phrase("it is a Git LFS pointer and not the model. Fetch the model with git lfs pull."));
    } else if (extension == ".fbx" || extension == ".glb" || extension == ".gltf" || extension == ".vrm") {
        throw Error(phrase("its content is neither FBX nor glTF"));
    } else {
        requireTrialRead(origin.path);
        scene = readWithAssimp(origin.path);
    }
    origin.format = origin.source ? origin.source->format() : phrase("%1, which can be converted to GLB", extension);
    return scene;
}

Model read(std::string bytes, const Path& path, Progress& progress) {
    Origin origin{.path = absoluteOf(path)};
    Scene scene = readScene(std::move(bytes), origin);
    progress.reach(0.55f);
    auto [state, sceneMeshes, notes] = assemble(std::move(scene));
    progress.reach(0.85f);
    origin.weights = state.weights;
    origin.sceneMeshes = std::move(sceneMeshes);
    return {std::move(origin), std::move(state), std::move(notes)};
}

std::string cannotOpen(const Path& path) { return phrase("Cannot open %1: ", utf8Of(path)); }
std::string cannotSave(const Path& path) { return phrase("Cannot save %1: ", utf8Of(path)); }

void copyCompanions(const Patched& patched) {
    for (const auto& [from, to] : patched.companions) {
        std::error_code ignored;
        fs::create_directories(to.parent_path(), ignored);
        writeFile(to, readFile(from));
    }
}

}  // namespace

bool Origin::canPatch(const Path& target) const {
    return source && (source->fits(extensionOf(target)) || extensionOf(target) == extensionOf(path));
}

bool Origin::isChangedOnDisk(const Path& target) const {
    std::error_code ignored;
    return fs::equivalent(path, target, ignored) && FileStamp::of(target) != stamp;
}

Result<Model> openModel(const Path& path, Progress& progress) {
    return attempt(cannotOpen(path), [&] {
        const FileStamp stamp = FileStamp::of(path);
        std::string bytes = readFile(path);
        progress.reach(0.1f);
        Model model = read(std::move(bytes), path, progress);
        model.origin.stamp = stamp;
        if (model.origin.source) {
            model.notes.append_range(loadSideFile(model.state, path, model.origin.source->bytes()));
        }
        model.state.weldAlike();
        return model;
    });
}

Result<Model> readModel(std::string bytes, const Path& path) {
    return attempt(cannotOpen(path), [&] {
        Progress unwatched;
        Model model = read(std::move(bytes), path, unwatched);
        model.state.weldAlike();
        return model;
    });
}

Result<Motions> openMotions(const Path& path, Progress& progress) {
    return attempt(cannotOpen(path), [&] {
        Origin origin{.path = absoluteOf(path)};
        Scene scene = readScene(readFile(path), origin);
        progress.reach(0.6f);
        Motions motions{.morphCount = scene.morphs.size()};
        std::vector<uint32_t> usage;
        if (scene.skins.empty()) {
            // glTF has no bones without a skin, so then any node may be one.
            if (scene.limbs.empty()) {
                scene.limbs.resize(scene.nodes.size());
                std::ranges::iota(scene.limbs, 0);
            }
            scene.instances.clear();
            motions.skeleton = std::make_shared<const Skeleton>(buildSkeleton(scene));
            motions.clips = std::move(scene.clips);
            for (Clip& clip : motions.clips) clip.name = validUtf8(clip.name);
        } else {
            const State state = assemble(std::move(scene)).state;
            motions.skeleton = state.skeleton;
            motions.clips = *state.clips;
            usage = countVerticesByBone(state.weights, state.rules.bones.size());
        }
        for (size_t bone = 0; bone < motions.skeleton->bones.size(); ++bone) {
            if (usage.empty() || usage[bone] > 0) motions.weightedBones.push_back(motions.skeleton->bones[bone].name);
        }
        return motions;
    });
}

Result<Saved> saveModel(const Origin& origin, const State& state, const Path& target, Progress& progress) {
    return attempt(cannotSave(target), [&] {
        if (!origin.canPatch(target)) {
            throw Error(origin.source
                            ? phrase("saving keeps the format, so the name must end in %1", extensionOf(origin.path))
                            : phrase("this format cannot be written; convert it to a .glb"));
        }
        const Changes changes(state, origin.weights, origin.sceneMeshes);
        progress.reach(0.15f);
        const Patched patched = origin.source->patch(changes, absoluteOf(target));
        progress.reach(0.6f);
        StagedFile model(target, patched.bytes);
        StagedSideFile side(changes, target, patched.bytes);
        progress.reach(0.9f);
        copyCompanions(patched);
        model.backUpTarget();
        model.commit();
        side.commit();
        return Saved{changes.count(), patched.notes};
    });
}

Result<Saved> exportModel(const State& state, const Path& target) {
    return attempt(cannotSave(target), [&] {
        const std::string extension = extensionOf(target);
        if (extension != ".obj" && extension != ".glb") throw Error(phrase("an export must end in .glb or .obj"));
        const Patched made = extension == ".obj" ? Patched{.bytes = posedObj(state)} : gltf::exportGlb(state);
        StagedFile file(target, made.bytes);
        if (extension == ".glb") file.backUpTarget();
        file.commit();
        return Saved{0, made.notes};
    });
}

}  // namespace sinew
