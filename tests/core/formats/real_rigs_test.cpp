#include <QSysInfo>

#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

class RealRigs : public ::testing::Test {
protected:
    void SetUp() override {
        if (realRigs().empty()) GTEST_SKIP() << "Set SINEW_RIGS to the folder of real rigs";
    }

    static std::vector<Path> everyRig() {
        std::vector<Path> paths;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(realRigs())) {
            const std::string extension = extensionOf(entry.path());
            const bool isRig =
                extension == ".fbx" || extension == ".glb" || extension == ".gltf" || extension == ".vrm";
            if (isRig && !utf8Of(entry.path()).contains("_6100_")) paths.push_back(entry.path());
        }
        std::ranges::sort(paths);
        return paths;
    }

    static std::vector<glm::vec3> verticesOfObj(const Path& path) {
        std::vector<glm::vec3> vertices;
        std::istringstream text(readFile(path));
        for (std::string word; text >> word;) {
            if (glm::vec3 at; word == "v" && text >> at.x >> at.y >> at.z) vertices.push_back(at);
        }
        return vertices;
    }

    /// From the furthest of `points` to its nearest in `others`, in percent of their size.
    static float worstMiss(std::span<const glm::vec3> points, std::span<const glm::vec3> others) {
        Box box;
        for (const glm::vec3& other : others) box.add(other);
        float worst = 0;
        for (size_t i = 0; i < points.size(); i += 1 + points.size() / 1000) {
            float nearest = kInfinity;
            for (const glm::vec3& other : others)
                nearest = std::min(nearest, glm::dot(other - points[i], other - points[i]));
            worst = std::max(worst, nearest);
        }
        return 100 * std::sqrt(worst) / box.diagonal();
    }

    static std::vector<glm::vec3> drawnPoints(State state, const std::vector<std::string>& steps) {
        run(state, steps);
        const PosedSurface posed = state.posedSurface();
        std::vector<glm::vec3> points;
        for (const Corner& corner : state.surface().corners) points.push_back(posed.position(corner.vertex));
        return points;
    }

    TemporaryFolder folder;
};

TEST_F(RealRigs, EachOpensAndSavesWithOnlyItsWeightsChanged) {
    ASSERT_GT(everyRig().size(), 50U);
    for (const Path& path : everyRig()) {
        SCOPED_TRACE(utf8Of(path));
        const Path out = folder / utf8Of(path.filename());
        OpenedModel model = open(path);
        save(model, out);
        EXPECT_TRUE(readFile(out) == readFile(path));

        run(model.state, {"smooth iterations=2"});
        const Saved saved = save(model, out);
        EXPECT_THAT(saved.notes, IsEmpty());
        EXPECT_FALSE(std::filesystem::exists(Path(out) += ".sinew"));
        EXPECT_TRUE(saved.changedVertices > 0 || !std::ranges::contains(realCharacters(), path));
        const State reopened = open(out).state;
        EXPECT_LT(largestShareDifference(reopened, model.state), 2e-6f + model.state.rig->weightStep);
        EXPECT_TRUE(reopened.surface().positions == model.state.surface().positions);

        if (QSysInfo::kernelType() != "linux") continue;  // The checker needs Debian's Python.
        const Finished checked = runProgram(realRigs() / "../tools/only-weights-changed", {utf8Of(path), utf8Of(out)});
        if (!checked.out.contains("compressed geometry")) EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
    }
}

TEST_F(RealRigs, PosesAgreeWithTheProgramsThatMadeThem) {
    const std::string index = readTextFile(realRigs() / "posed/INDEX.tsv");
    const std::vector<std::string_view> lines = linesOf(index);
    ASSERT_GT(lines.size(), 8U);
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> cells = split(line, '\t');
        ASSERT_EQ(runSinew({"edit", utf8Of(realRigs() / cells[1]), "-o", utf8Of(folder / "posed.obj"),
                            "pose clip=0 time=" + std::string(cells[2])})
                      .status,
                  0);
        // 3ds Max writes its vertices in another order.
        EXPECT_LT(worstMiss(verticesOfObj(realRigs() / "posed" / cells[0]), verticesOfObj(folder / "posed.obj")), 0.1f)
            << line;
    }
}

TEST_F(RealRigs, GltfPosesAgreeWithAnIndependentReadingOfTheSpecification) {
    if (QSysInfo::kernelType() != "linux") GTEST_SKIP() << "That reading needs Debian's Python";
    int compared = 0;
    for (const Path& path : everyRig()) {
        if (extensionOf(path) == ".fbx") continue;
        const Finished reference = runProgram(
            "/usr/bin/python3", {utf8Of(projectPath("tests/interop/gltf_reference.py")),
                                 utf8Of(realRigs() / "../tools"), utf8Of(path), utf8Of(folder / "right.obj")});
        if (reference.status == 3) continue;  // It cannot read compressed geometry.
        ASSERT_EQ(reference.status, 0) << reference.err;
        ASSERT_EQ(runSinew({"edit", utf8Of(path), "-o", utf8Of(folder / "posed.obj"), reference.out}).status, 0);
        EXPECT_LT(worstMiss(verticesOfObj(folder / "right.obj"), verticesOfObj(folder / "posed.obj")), 0.1f)
            << utf8Of(path);
        ++compared;
    }
    EXPECT_GT(compared, 30);
}

TEST_F(RealRigs, CompressedFilesReadLikeTheirPlainTwins) {
    for (const std::string name : {"draco", "draco_u8w", "meshopt"}) {
        const State packed = open(realRigs() / "variants" / (name + ".glb")).state;
        const State plain = open(realRigs() / "variants" / (name + ".ref.glb")).state;
        EXPECT_TRUE(packed.surface().positions == plain.surface().positions) << name;
        EXPECT_LT(largestShareDifference(packed, plain), 1e-6f) << name;
    }
}

TEST_F(RealRigs, AConversionToGlbDeformsLikeTheOriginal) {
    std::vector<Path> paths = everyRig();
    paths.push_back(realRigs() / "other/RiggedFigure.dae");
    for (const Path& path : paths) {
        const State original = open(path).state;
        ASSERT_TRUE(exportModel(original, folder / "converted.glb")) << utf8Of(path);
        std::vector<std::string> steps{"pose skinning=linear"};
        if (!original.clips->empty()) {
            const Clip& clip = original.clips->back();
            const double seconds =
                clip.startSeconds +
                std::floor((clip.endSeconds - clip.startSeconds) * clip.framesPerSecond * 0.6) / clip.framesPerSecond;
            steps.push_back("pose clip=" + std::to_string(original.clips->size() - 1) + " time=" + numberText(seconds));
        }
        EXPECT_LT(worstMiss(drawnPoints(original, steps), drawnPoints(open(folder / "converted.glb").state, steps)),
                  0.1f)
            << utf8Of(path);
    }
}

TEST_F(RealRigs, CharactersStandUprightInTheirBindPose) {
    for (const Path& path : realCharacters()) {
        const State state = open(path).state;
        std::vector<float> heights;
        for (const std::string part : {"foot", "head"}) {
            const auto bone = std::ranges::find_if(state.skeleton->bones,
                                                   [&](const Bone& at) { return lowerAscii(at.name).contains(part); });
            if (bone != state.skeleton->bones.end())
                heights.push_back(state.skeleton->nodes[bone->node].bindWorld[3].y);
        }
        if (heights.size() == 2)
            EXPECT_GT(heights[1] - heights[0], 0.15f * state.rig->bindBounds.diagonal()) << utf8Of(path);
    }
}

}  // namespace
}  // namespace sinew::testing
