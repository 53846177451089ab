#include <ranges>

#include "core/session/session.h"
#include "core/storage/recovery_file.h"
#include "core/storage/side_file.h"
#include "core/storage/side_file_codec.h"
#include "tests/core/testing.h"
#include "tests/support/exports.h"

namespace sinew::testing {
namespace {

/// A fade of the hand over the arm's first half, a mask that rises along it, and a selection of its end.
std::vector<Step> armWork() {
    std::vector<Step> steps;
    for (const char* step : {"gradient bone=hand from=0,0,0 to=0.5,0,0 falloff=linear", "add-mask name=M",
                             "gradient bone=M from=1,0,0 to=0,0,0 falloff=linear", "select bone=upper", "select invert",
                             "save-selection name=End", "select none"})
        steps.push_back(parseStep(step));
    return steps;
}

void expectArmWork(const State& state, bool withEdits) {
    const std::vector<VertexId>& end = *state.namedSelections.at("End");
    for (VertexId vertex = 0; vertex < state.weights.size(); ++vertex) {
        const float x = state.rig->bindPositions[vertex].x;
        ASSERT_NEAR(state.masks.at(0).values[vertex], x, 1e-3f);
        if (x < 0.75f)
            ASSERT_NEAR(shareOf(state, vertex, "hand"), withEdits ? std::max(1 - 2 * x, 0.0f) : 0, 0.02f) << x;
        if (std::abs(x - 0.69f) > 0.03f && x > 0.03f) ASSERT_EQ(std::ranges::contains(end, vertex), x > 0.69f) << x;
        ASSERT_TRUE(std::ranges::equal(state.weights[vertex], state.weights[state.topology->pointOf[vertex]]));
    }
}

size_t pointsOf(const State& state) {
    return size_t(std::ranges::count_if(std::views::iota(0U, uint32_t(state.weights.size())),
                                        [&](VertexId vertex) { return state.topology->isPoint(vertex); }));
}

class ChangedModel : public ::testing::Test {
protected:
    std::unique_ptr<Session> openAs(const std::string& bytes) {
        writeFile(path, bytes);
        return std::make_unique<Session>(open(path));
    }

    Work unsavedArmWork() {
        const auto session = openAs(ArmExport().glb());
        orThrow(session->run("Work", armWork()));
        return decodeWork(encodeWork(session->unsavedWork({"hero.glb"})()));
    }

    TemporaryFolder folder;
    TemporaryFolder kept;
    Path path = folder / "hero.glb";
};

TEST_F(ChangedModel, GetsTheUnsavedEditsMasksAndSelectionsWithItsSeamsShut) {
    const Work work = unsavedArmWork();
    for (const ArmExport& changed : changedArms()) {
        SCOPED_TRACE(changed.mesh + " " + std::to_string(changed.rings));
        const auto session = openAs(changed.glb());
        const size_t points = pointsOf(session->state());
        const size_t keptBefore = kept.files().size();
        const Carried carried = orThrow(session->restore("Edits", work, kept / ""));
        expectArmWork(session->state(), true);
        EXPECT_EQ(pointsOf(session->state()), points);
        const bool onlyRenamed = changed.mesh == "Limb";
        EXPECT_THAT(carried.summary, HasSubstr(onlyRenamed ? "533 by vertex order, 0 by" : ": 0 by vertex order"));
        EXPECT_EQ(kept.files().size(), keptBefore + (onlyRenamed ? 0 : 1));
    }
}

TEST_F(ChangedModel, GetsTheSideFilesWorkAndTheOldSideFileOutlivesLaterSaves) {
    for (const ArmExport& changed : changedArms()) {
        std::filesystem::remove(sideFilePath(path));
        auto session = openAs(ArmExport().glb());
        orThrow(session->run("Work", armWork()));
        orThrow(session->save(path));
        const std::string side = readFile(sideFilePath(path));
        session = openAs(changed.glb());
        EXPECT_THAT(session->notes(), ElementsAre(HasSubstr("The work came over onto")));
        expectArmWork(session->state(), false);
        for (const char* step : {"smooth", "lock bone=hand", "unlock all"}) {
            orThrow(session->run("Edit", {parseStep(step)}));
            orThrow(session->save(path));
        }
        if (changed.mesh == "Limb") continue;
        EXPECT_EQ(readFile(folder / "hero.glb.kept-1.sinew"), side);
        std::filesystem::remove(folder / "hero.glb.kept-1.sinew");
    }
}

TEST_F(ChangedModel, IsFoundAgainInOtherUnits) {
    const Work work = unsavedArmWork();
    RigBuilder builder = armBones();
    builder.tube("Arm", {0, 0, 0}, {100, 0, 0}, 8, 57, [](glm::vec3 at) { return armWeights(at / 100.0f); });
    const auto session = openAs(builder.glb());
    orThrow(session->restore("Edits", work, kept / ""));
    EXPECT_NEAR(shareOf(session->state(), vertexNear(session->state(), {25, 0, 8}), "hand"), 0.5f, 0.02f);
}

TEST_F(ChangedModel, ThatHasNothingOfTheOldShapeGetsNothingAndTheWorkIsKept) {
    const Work work = unsavedArmWork();
    RigBuilder builder = armBones();
    builder.sheet("Flag", 9, 9, [](float u, float v) { return glm::vec3(u, v, 0.5f); }, armWeights);
    const auto session = openAs(builder.glb());
    const Carried carried = orThrow(session->restore("Edits", work, kept / ""));
    EXPECT_THAT(carried.notes, Contains(HasSubstr("did not come over")));
    EXPECT_TRUE(session->state().weights.sameValuesAs(session->origin().weights));

    State old = modelOf(ArmExport().glb()).state;
    run(old, {withFile("restore-work", "from", keptWorkIn(kept / "").at(0).file)});
    expectArmWork(old, true);
}

TEST_F(ChangedModel, KeepsTheOtherProgramsWeightsWhereOnlyAMaskWasPainted) {
    auto session = openAs(arm().glb());
    orThrow(session->run("Mask", {parseStep("add-mask name=M"), parseStep("set bone=M weight=1")}));
    const Work work = session->unsavedWork({""})();
    RigBuilder builder = armBones();
    builder.tube("Arm", {0, 0, 0}, {1, 0, 0}, 0.08f, 40, [](glm::vec3) { return Row{{3, 1}}; });
    session = openAs(builder.glb());
    orThrow(session->restore("Edits", work, kept / ""));
    EXPECT_EQ(shareOf(session->state(), 0, "hand"), 1);
    EXPECT_EQ(session->state().masks.at(0).values[0], 1);
}

TEST_F(ChangedModel, RestoredWorkCanBeSavedAsSteps) {
    const Work work = unsavedArmWork();
    const auto session = openAs(changedArms()[2].glb());
    orThrow(session->restore("Edits", work, kept / ""));
    State replayed = open(path).state;
    for (const auto& [step, place] : parseStepFile(session->document().stepFile(), "steps"))
        run(replayed, {step.text()});
    expectArmWork(replayed, true);
}

}  // namespace
}  // namespace sinew::testing
