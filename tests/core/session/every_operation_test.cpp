#include "core/paint/brush.h"
#include "core/paint/brush_type.h"
#include "core/session/document.h"
#include "core/session/table.h"
#include "tests/core/testing.h"
#include "tests/support/invariants.h"

namespace sinew::testing {
namespace {

/// Seams, a torn border between meshes, unweighted, unnormalized and crowded vertices, and a mesh with no skin.
RigBuilder awkwardRig() {
    RigBuilder builder;
    const BoneId spine = builder.bone("spine", kNone, {0, 0, 0});
    for (const auto& [side, x] : {std::pair(".L", 1.0f), std::pair(".R", -1.0f)}) {
        builder.bone(std::string("hand") + side, builder.bone(std::string("arm") + side, spine, {0.3f * x, 0, 0}),
                     {0.7f * x, 0, 0});
    }
    builder.bone("head", spine, {0, 0.3f, 0});
    builder.tube(
        "Body", {-1, 0, 0}, {1, 0, 0}, 0.15f, 16,
        [](glm::vec3 at) {
            const BoneId arm = at.x > 0 ? 1 : 3;
            const float out = std::abs(at.x);
            Row row{{0, 1 - glm::smoothstep(0.1f, 0.6f, out)},
                    {arm, glm::smoothstep(0.1f, 0.6f, out) - glm::smoothstep(0.4f, 0.9f, out)},
                    {arm + 1, glm::smoothstep(0.4f, 0.9f, out)}};
            if (at.y > 0.14f) row = {{5, 0.2f + 0.5f * out}};
            if (at.y < -0.14f) row = out < 0.3f ? Row{} : Row{{0, 0.9f}, {1, 0.8f}, {2, 0.004f}, {3, 0.1f}, {4, 0.3f}};
            dropZeros(row);
            return row;
        },
        8);
    builder.tube(
        "Cuff", {1, 0, 0}, {1.2f, 0, 0}, 0.15f, 2,
        [](glm::vec3 at) { return at.z > 0 ? Row{{2, 1}} : Row{{1, 0.5f}, {2, 0.5f}}; }, 8);
    builder.tube("Sleeve", {-0.8f, 0, 0}, {-0.4f, 0, 0}, 0.17f, 3, {}, 6);
    return builder;
}

/// Makes up steps from the table's own descriptions, so a new operation needs no mention here.
class StepMaker {
public:
    StepMaker(uint32_t seed, const TemporaryFolder& folder) : random_(seed), folder_(folder) {}

    Step next(const State& state) {
        // Selections, locks and options come often, since every edit is to be tried under them.
        static const std::array kSetUp{"select", "select", "lock", "unlock", "options", "stroke", "stroke"};
        const Operation& operation = chance(0.4f) ? operationNamed(pick(kSetUp)) : pick(allOperations());
        Step step{operation.name, {}};
        for (const Parameter& parameter : operation.parameters) {
            const bool matters = parameter.name == "brush" || parameter.name == "radius" ||
                                 (parameter.name == "bone" && operation.name != "select");
            if (!parameter.isRequired && !chance(matters ? 0.8f : 0.3f)) continue;
            const bool once = !parameter.repeats || parameter.type == Parameter::Type::Number;
            for (int count = once || chance(0.7f) ? 1 : 2; count > 0; --count)
                step.with(parameter.name, valueFor(parameter, state));
        }
        return step;
    }

    bool chance(float probability) { return fraction() < probability; }

private:
    float fraction() { return float(random_() % 10001) / 10000; }
    template <typename Items>
    const Items::value_type& pick(const Items& items) {
        return items[random_() % items.size()];
    }

    std::string valueFor(const Parameter& parameter, const State& state) {
        using enum Parameter::Type;
        const double high = parameter.unit == "mm" ? 500 : parameter.dragHigh.value_or(std::min(parameter.high, 180.0));
        const double number =
            glm::mix(std::max(parameter.low, -high), high, double(chance(0.2f) ? std::round(fraction()) : fraction()));
        switch (parameter.type) {
            case Word:
            case Choice: return pick(parameter.choices);
            case Switch: return chance(0.5f) ? "on" : "off";
            case Number: return numberText(number);
            case Integer:
                return numberText(std::round(parameter.high == kMaxInfluences ? 1 + 5 * double(fraction()) : number));
            case Vector: {
                const glm::vec3 at = pick(state.rig->bindPositions) * (parameter.name == "rotate" ? 90.0f : 1.0f);
                return Step().with("", at).arguments[0].value;
            }
            case Text: return "name " + std::to_string(random_() % 4);
            case Path:
                if (parameter.choices.front() == "*.sinew") return utf8Of(folder_ / "other.glb.sinew");
                return utf8Of(folder_ / (parameter.name == "from" ? "other.glb" : "weights.json"));
            case Vertices: return std::to_string(random_() % 20) + "-" + std::to_string(20 + random_() % 120);
            default: break;
        }
        std::vector<std::string> names = namesFor(parameter.type, state);
        names.append_range(parameter.choices);
        return names.empty() ? "none" : pick(names);
    }

    std::mt19937 random_;
    const TemporaryFolder& folder_;
};

void writeOtherFiles(const TemporaryFolder& folder) {
    State other = awkwardRig().state();
    run(other, {"heal", "smooth iterations=3", "add-range-of-motion bone=arm.L"});
    ASSERT_TRUE(exportModel(other, folder / "other.glb"));
    const Report exported =
        run(other, {Step{"export-weights", {}}.with("file", utf8Of(folder / "weights.json")).text()});
    writeFile(exported.files[0].first, exported.files[0].second);
    OpenedModel kept = open(folder / "other.glb");
    run(kept.state, {"select bone=head", "add-mask name=Top", "save-selection name=Top"});
    save(kept, folder / "other.glb");
}

/// Runs one random step, checks it and its undo, and returns whether it ran.
bool tryStep(Document& document, const Step& step) {
    SCOPED_TRACE(step.text());
    const State before = document.state();
    Progress unwatched;
    const bool ran = bool(runStep(document.draft(), step, unwatched));
    const State after = document.state();
    EXPECT_TRUE(ran || sameState(before, after));
    EXPECT_EQ(brokenInvariant(before, after,
                              {.switchesDeform = step.name == "deform",
                               .reachesAcross = step.name == "mirror",
                               .raisesLimit = step.name == "import-weights",
                               .passesMask = step.name == "repair",
                               .replacesWork = step.name == "unskin" || step.name == "restore-work"}),
              "");
    if (!document.commit(step.name, Journal::just(step))) return ran;
    document.undo();
    EXPECT_TRUE(sameState(document.state(), before));
    document.redo();
    EXPECT_TRUE(sameState(document.state(), after));
    return ran;
}

TEST(EveryOperation, KeepsTheInvariantsInRandomSequences) {
    const TemporaryFolder folder;
    writeOtherFiles(folder);
    std::map<std::string, int> successes;
    for (uint32_t seed = 1; seed <= 150 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Document document(awkwardRig().state());
        StepMaker maker(seed, folder);
        for (int count = 0; count < 150 && !HasFailure(); ++count) {
            const Step step = maker.next(document.state());
            const Weights before = document.state().weights;
            if (tryStep(document, step)) ++successes[step.name];
            const auto brush = std::ranges::find(step.arguments, "brush", &Step::Argument::key);
            if (brush != step.arguments.end() && !before.sameValuesAs(document.state().weights))
                ++successes["brush " + brush->value];
        }
    }
    // Or an operation that always refused would pass unseen.
    for (const Operation& operation : allOperations()) EXPECT_GT(successes[operation.name], 0) << operation.name;
    for (const BrushType& brush : allBrushes()) EXPECT_GT(successes["brush " + brush.name], 0) << brush.name;
}

TEST(EveryOperation, ReplaysFromTheRecordAndSurvivesSaving) {
    const TemporaryFolder folder;
    writeOtherFiles(folder);
    for (uint32_t seed = 1; seed <= 40 && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Model model = modelOf(awkwardRig().glb());
        Document document(model.state);
        StepMaker maker(1000 + seed, folder);
        for (int count = 0; count < 80; ++count) {
            tryStep(document, maker.next(document.state()));
            if (maker.chance(0.1f)) document.undo();
        }
        for (const auto& [step, place] : parseStepFile(document.stepFile(), "record")) run(model.state, {step.text()});
        EXPECT_TRUE(model.state.weights.sameValuesAs(document.state().weights));

        save(model, folder / "saved.glb");
        const OpenedModel reopened = open(folder / "saved.glb");
        EXPECT_THAT(reopened.notes, IsEmpty());
        // By name, since an added bone takes its place in the hierarchy.
        for (BoneId bone = 0; bone < model.state.rules.bones.size(); ++bone) {
            const BoneId again = boneNamed(reopened.state, model.state.skeleton->bones[bone].name);
            EXPECT_EQ(reopened.state.rules.bones[again].locked, model.state.rules.bones[bone].locked);
            EXPECT_EQ(reopened.state.rules.bones[again].deforms, model.state.rules.bones[bone].deforms);
            for (VertexId vertex = 0; vertex < model.state.weights.size(); ++vertex) {
                ASSERT_NEAR(weightIn(reopened.state.weights[vertex], again),
                            weightIn(model.state.weights[vertex], bone), 3e-6f)
                    << document.stepFile();
            }
        }
    }
}

}  // namespace
}  // namespace sinew::testing
