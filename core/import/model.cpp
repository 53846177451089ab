#include "core/import/model.h"

#include "core/formats/assimp/reader.h"
#include "core/formats/assimp/trial_read.h"
#include "core/formats/fbx/fbx_source.h"
#include "core/formats/gltf/gltf_source.h"
#include "core/import/assemble.h"
#include "core/import/skeleton_builder.h"

namespace sinew {
namespace {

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
    origin.format = origin.source ? origin.source->format() : phrase("%1, which is saved as GLB", extension);
    return scene;
}

}  // namespace

std::string cannotOpen(const Path& path) { return phrase("Cannot open %1: ", utf8Of(path)); }

Scene Origin::readAgain() const {
    Origin again{.path = path};
    return readScene(source ? source->bytes() : readFile(path), again);
}

bool Origin::canPatch(const Path& target) const {
    return source && (source->fits(extensionOf(target)) || extensionOf(target) == extensionOf(path));
}

Model importModel(std::string bytes, const Path& path, Progress& progress) {
    Origin origin{.path = absoluteOf(path)};
    Scene scene = readScene(std::move(bytes), origin);
    progress.reach(0.55f);
    auto [state, sceneMeshes, notes] = assemble(std::move(scene));
    progress.reach(0.85f);
    if (!origin.source) notes.push_back(phrase("Sinew cannot write this format, so it is saved as a GLB."));
    origin.weights = state.weights;
    origin.sceneMeshes = std::move(sceneMeshes);
    return {std::move(origin), std::move(state), std::move(notes)};
}

Result<Model> readModel(std::string bytes, const Path& path) {
    return attempt(cannotOpen(path), [&] {
        Progress unwatched;
        Model model = importModel(std::move(bytes), path, unwatched);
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

}  // namespace sinew
