#include "core/session/session.h"
#include "core/storage/side_file_codec.h"
#include "tests/core/testing.h"
#include "tests/support/exports.h"

namespace sinew::testing {
namespace {

class KeptLayers : public ::testing::Test {
protected:
    KeptLayers() {
        writeFile(path, ArmExport().glb());
        Session session(open(path));
        perform(session, {"add-layer name=Top", "gradient bone=hand from=0,0,0 to=0.25,0,0 falloff=linear",
                          "layer opacity=0.5"});
        orThrow(session.save(path));
    }

    static void perform(Session& session, const std::vector<std::string>& steps) {
        for (const std::string& step : steps) orThrow(session.run("Edit", {parseStep(step)}));
    }

    /// As a program that knows nothing of the side file.
    void editElsewhere(const std::vector<std::string>& steps) const {
        Model model = modelOf(readFile(path));
        run(model.state, steps);
        save(model, folder / "other.glb");
        writeFile(path, readFile(folder / "other.glb"));
    }

    static float handAt(const State& state, float x) {
        return shareOf(state, vertexNear(state, {x, 0, 0.08f}), "hand");
    }

    TemporaryFolder folder;
    Path path = folder / "hero.glb";
};

TEST_F(KeptLayers, LeaveTheCompositeInTheModelEvenWhileOneIsSolo) {
    EXPECT_NEAR(handAt(modelOf(readFile(path)).state, 0), 0.5f, 1e-6f);
    Session session(open(path));
    EXPECT_THAT(session.notes(), IsEmpty());
    perform(session, {"layer opacity=0.25", "layer name=Base solo=on"});
    orThrow(session.save(path));
    EXPECT_NEAR(handAt(modelOf(readFile(path)).state, 0), 0.25f, 1e-6f);
    perform(session, {"flatten-layers"});
    orThrow(session.save(path));
    EXPECT_FALSE(isPresent(folder / "hero.glb.sinew"));
}

TEST_F(KeptLayers, TakeAnotherProgramsWeightsAsALayerOnTop) {
    editElsewhere({"select vertices=1,2,300", "set bone=root"});
    State state = open(path).state;
    EXPECT_THAT(state.stack.names(), ElementsAre("Base", "Top", "From the file"));
    EXPECT_EQ(state.stack.layers.back().coverage.nonZeroCount(), 3U);
    EXPECT_LT(largestShareDifference(state, modelOf(readFile(path)).state), 1e-6f);
    run(state, {"remove-layer name=\"From the file\""});
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, 1), "hand"), 0.5f, 1e-6f);
}

TEST_F(KeptLayers, HaveUnsavedEditsUppermostAfterAReload) {
    Session session(open(path));
    perform(session, {"select vertices=1", "set bone=lower"});
    editElsewhere({"select vertices=1,2", "set bone=root"});
    Session reloaded(open(path));
    orThrow(reloaded.restore("Edits", decodeWork(encodeWork(session.unsavedWork({""})())), folder / "kept"));
    const State& state = reloaded.state();
    EXPECT_THAT(state.stack.names(), ElementsAre("Base", "Top", "From the file", "Unsaved edits"));
    EXPECT_NEAR(shareOf(state, state.surface().vertexOf(0, 1), "lower"), 0.5f, 1e-6f);
    EXPECT_EQ(shareOf(state, state.surface().vertexOf(0, 2), "root"), 1);
}

TEST_F(KeptLayers, AreCarriedOntoARemeshedModelWhichThenNeedsSaving) {
    writeFile(path, ArmExport{.rings = 80, .around = 16}.glb());
    Session session(open(path));
    EXPECT_THAT(session.state().stack.names(), ElementsAre("Base", "Top"));
    EXPECT_NEAR(handAt(session.state(), 0.1125f), 0.275f, 0.01f);
    EXPECT_TRUE(orThrow(session.save(path)).wroteAnything);
    EXPECT_NEAR(handAt(modelOf(readFile(path)).state, 0.1125f), 0.275f, 0.01f);
}

}  // namespace
}  // namespace sinew::testing
