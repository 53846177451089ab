#include <QOpenGLContext>
#include <QPointer>

#include "render/renderer.h"
#include "tests/support/fbx_samples.h"
#include "tests/window/testing.h"
#include "ui/window/theme.h"

namespace sinew::testing {
namespace {

class Drawing : public Window {
protected:
    /// How far the vertex shader and the CPU disagree, as a fraction of the model's size.
    float disagreement() {
        settle();
        viewport().makeCurrent();
        const Surface& surface = state().surface();
        float worst = 0;
        for (InstanceId instance = 0; instance < state().skeleton->instances.size(); ++instance) {
            const std::vector<glm::vec3> onGpu = viewport().renderer()->surface().readBackPositions(instance);
            for (size_t corner = 0; corner < onGpu.size(); ++corner) {
                const VertexId vertex = surface.corners[corner].vertex;
                if (surface.meshOf(vertex) != state().skeleton->instances[instance].mesh) continue;
                const float distance = glm::distance(onGpu[corner], editor().surface().position(vertex, instance));
                worst = distance <= worst ? worst : distance;  // So that NaN sticks.
            }
        }
        viewport().doneCurrent();
        return worst / editor().surface().bounds().diagonal();
    }

    QImage picture() {
        move({2, 2});
        return viewport().grabFramebuffer();
    }

    QImage freshPicture() {
        for (int turn = 0; turn < 2; ++turn) command("view.grid");
        return picture();
    }

    /// With the light taken out.
    glm::vec3 hueAt(glm::vec3 world) {
        const glm::vec2 pixel = pixelOf(world) * float(viewport().devicePixelRatioF());
        const QColor colour = picture().pixelColor(int(pixel.x), int(pixel.y));
        return glm::normalize(glm::vec3(colour.redF(), colour.greenF(), colour.blueF()));
    }
};

TEST_F(Drawing, TheGpuSkinsAsTheCpuDoes) {
    openHumanoid();
    for (const char* step :
         {"pose clip=0 time=1", "pose bone=spine1 scale=1.5,1,0.7 move=0.1,0,0", "options auto-normalize=off limit=12",
          "add bone=head weight=0.3", "smooth iterations=12", "deform bone=spine2 enabled=off", "add-mask",
          "set bone=Mask weight=0.5", "pose skinning=dual-quaternion"}) {
        perform(step);
        EXPECT_LT(disagreement(), 1e-5f) << step;
    }
}

TEST_F(Drawing, SoItDoesWithThousandsOfBonesPropsAndUnweightedVertices) {
    RigBuilder builder;
    for (BoneId bone = 0; bone < 2000; ++bone)
        builder.bone("b" + std::to_string(bone), bone == 0 ? kNone : (bone - 1) / 2, {float(bone) / 2000, 0, 0});
    builder.tube("Tube", {0, 0, 0}, {1, 0, 0}, 0.1f, 50, [](glm::vec3 at) {
        Row row;
        for (BoneId k = 0; k < 16 && at.x < 0.9f; ++k) row.push_back({uint32_t(at.x * 1900) + 5 * k, 1.0f / 16});
        return row;
    });
    builder.tube("Prop", {0, 1, 0}, {1, 1, 0}, 0.1f, 2, {});
    openBytes("many.glb", builder.glb());
    perform("pose bone=b1 bone=b5 bone=b1500 rotate=30,40,50");
    EXPECT_LT(disagreement(), 1e-5f);
}

using Drivers = Drawing;

TEST_F(Drivers, MoreVerticesThanTheSmallestBufferTextureHoldsAreSkinnedRight) {
    RigBuilder builder;
    builder.bone("upper", kNone, {0, 0, 0});
    builder.bone("lower", 0, {0.5f, 0, 0});
    const auto weigh = [](glm::vec3 at) { return Row{{0, 0.9f - 0.8f * at.x}, {1, 0.1f + 0.8f * at.x}}; };
    builder.tube("Tube", {0, 0, 0}, {1, 0, 0}, 0.1f, 700, weigh, 100);
    openBytes("dense.glb", builder.glb());
    ASSERT_GT(state().weights.size(), 65536U);
    perform("pose bone=lower rotate=0,0,50");
    EXPECT_LT(disagreement(), 1e-5f);
    EXPECT_EQ(lastWarning(), "");
}

TEST_F(Drivers, ANewContextShowsTheSameWork) {
    openHumanoid();
    click(pixelOfBone("thigh.L"));
    const QImage before = picture();
    const QPointer context(viewport().context());
    for (const QEvent::Type type : {QEvent::WindowAboutToChangeInternal, QEvent::WindowChangeInternal}) {
        QEvent event(type);
        QCoreApplication::sendEvent(&viewport(), &event);
    }
    EXPECT_TRUE(context.isNull());
    EXPECT_TRUE(picture() == before);
    EXPECT_EQ(undoSteps(), 1U);
}

TEST_F(Drawing, AndOnRealRigsWithBlendedSkinningInstancesAndMorphs) {
    if (realRigs().empty()) GTEST_SKIP() << "Set SINEW_RIGS to the folder of real rigs";
    for (const auto& [file, step] : {std::pair("fbx/maya_dq_weights_7500_binary.fbx", "pose clip=0 time=0.6"),
                                     {"fbx/maya_instanced_skin_7700_binary.fbx", "pose file"},
                                     {"gltf/sharpgltf_tentacle.glb", "pose clip=0 time=0.6"},
                                     {"gltf/kaykit_Knight.glb", "pose clip=3 time=0.4"},
                                     {"gltf/m2m_sintel.glb", "pose file"}}) {
        Driver::open(realRigs() / file);
        perform(step);
        for (const MorphTarget& morph : state().surface().morphs) perform("pose morph=" + inQuotes(morph.name));
        EXPECT_LT(disagreement(), 1e-5f) << file;
    }
}

TEST_F(Drawing, ADabRedrawsAFewPatchesAndGivesTheSamePictureAsAFullRedraw) {
    openHumanoid();
    perform("pose clip=0 time=1");
    set([](ToolSettings& settings) { settings.radiusPixels = 14; });
    for (const char* mode : {"view.weights", "view.wireframe", "view.difference", "view.smooth-edges", "tool.circle"}) {
        SCOPED_TRACE(mode);
        command(mode);
        chooseBone("foot.R");
        const QImage before = picture();
        const glm::vec2 hand = pixelOfBone("hand.L");
        press(hand);
        const size_t drawnBefore = viewport().renderer()->drawnPatches();
        move(hand + glm::vec2(4, 4));
        EXPECT_LT(viewport().renderer()->drawnPatches() - drawnBefore, state().surface().patches.size());
        release(hand);
        const QImage patched = picture();
        EXPECT_TRUE(patched != before);
        EXPECT_TRUE(patched == freshPicture());
        keys("Ctrl+Z");
        EXPECT_TRUE(picture() == before);
    }
}

TEST_F(Drawing, PosingUploadsBoneMatricesAndNothingElse) {
    openHumanoid();
    const size_t before = viewport().renderer()->surface().buffers().uploadedBytes();
    perform("pose clip=0 time=1");
    settle();
    EXPECT_EQ(viewport().renderer()->surface().buffers().uploadedBytes() - before, 61 * 64U);
}

TEST_F(Drawing, ExactlyZeroAndExactlyOneHaveColoursOfTheirOwn) {
    openBytes("arm.glb", arm().glb());
    command("view.skeleton");
    chooseBone("hand");
    const auto looksLike = [&](glm::vec3 colour) {
        const glm::vec3 aboveTheGrid(0.1f, 0.02f, 0.08f);
        return glm::distance(hueAt(aboveTheGrid), glm::normalize(colour)) < 0.03f;
    };
    EXPECT_TRUE(looksLike(kZeroColour));
    for (const auto& [weight, colour] : {std::pair("0.001", stopsOf(Ramp::Classic).front()),
                                         {"0.5", stopsOf(Ramp::Classic)[2]},
                                         {"0.999", stopsOf(Ramp::Classic).back()},
                                         {"1", kOneColour}}) {
        perform(std::string("set bone=hand weight=") + weight);
        EXPECT_TRUE(looksLike(colour)) << weight;
    }
    // A lone bone's share is 1 whatever is stored.
    perform("options auto-normalize=off");
    perform("set bone=hand weight=0.5");
    EXPECT_TRUE(looksLike(kOneColour));
    command("view.stored");
    command("view.safe-ramp");
    EXPECT_TRUE(looksLike(stopsOf(Ramp::ColourBlindSafe)[2]));
    command("view.as-opened");
    EXPECT_TRUE(looksLike(kZeroColour));
}

}  // namespace
}  // namespace sinew::testing
