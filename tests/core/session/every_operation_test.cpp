#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <ranges>
#include <set>

#include "core/paint/brush.h"
#include "core/paint/brush_type.h"
#include "core/session/document.h"
#include "core/session/table.h"
#include "tests/core/testing.h"
#include "tests/support/invariants.h"

namespace sinew::testing {
namespace {

/// Seams, a torn border between meshes, unweighted, unnormalized and crowded vertices, a mesh with no skin, and LODs.
RigBuilder awkwardRig(int density = 1) {
    RigBuilder builder;
    const BoneId spine = builder.bone("spine", kNone, {0, 0, 0});
    for (const auto& [side, x] : {std::pair(".L", 1.0f), std::pair(".R", -1.0f)}) {
        builder.bone(std::string("hand") + side, builder.bone(std::string("arm") + side, spine, {0.3f * x, 0, 0}),
                     {0.7f * x, 0, 0});
    }
    builder.bone("head", spine, {0, 0.3f, 0});
    builder.tube(
        "Body", {-1, 0, 0}, {1, 0, 0}, 0.15f, 16 * density,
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
        8 * density);
    builder.tube(
        "Cuff", {1, 0, 0}, {1.2f, 0, 0}, 0.15f, 2,
        [](glm::vec3 at) { return at.z > 0 ? Row{{2, 1}} : Row{{1, 0.5f}, {2, 0.5f}}; }, 8 * density);
    for (const int level : {0, 1}) {
        builder.tube(
            "Neck_LOD" + std::to_string(level), {0, 0.2f, 0}, {0, 0.5f, 0}, 0.08f, 4 - 2 * level,
            [](glm::vec3 at) { return Row{{0, 0.6f - at.y}, {5, 0.4f + at.y}}; }, 8 - 4 * level);
    }
    builder.tube("Sleeve", {-0.8f, 0, 0}, {-0.4f, 0, 0}, 0.17f, 3, {}, 6);
    return builder;
}

/// Makes up steps from the table's own descriptions, so a new operation needs no mention here.
class StepMaker {
public:
    StepMaker(uint32_t seed, const TemporaryFolder& folder) : random_(seed), folder_(folder), layered_(seed % 2 == 0) {}

    Step next(const State& state) {
        // Selections, locks and options come often, since every edit is to be tried under them.
        static const std::array kSetUp{"select", "select", "lock", "unlock", "options", "stroke", "stroke"};
        static const std::array kStacking{"add-layer", "use-layer", "layer", "layer", "move-layer", "add-layer-mask"};
        const bool stacks = layered_ && chance(0.15f);
        const Operation& operation =
            stacks || chance(0.4f) ? operationNamed(stacks ? pick(kStacking) : pick(kSetUp)) : pick(allOperations());
        if (!layered_ && operation.name.contains("layer")) return next(state);
        return stepOf(operation, state);
    }

    Step stepOf(const Operation& operation, const State& state) {
        Step step{operation.name, {}};
        for (const Parameter& parameter : operation.parameters) {
            const bool matters = parameter.name == "brush" || parameter.name == "radius" ||
                                 (parameter.name == "bone" && operation.name != "select");
            if (!parameter.isRequired && !chance(matters ? 0.8f : 0.3f)) continue;
            if (parameter.name == "new-layer" && !layered_) continue;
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
    bool layered_;
};

void writeOtherFiles(const TemporaryFolder& folder, int density = 1) {
    State other = awkwardRig(density).state();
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
    EXPECT_EQ(brokenInvariant(before.withoutSolo(), after.withoutSolo(), licenceOf(step, before, after)), "");
    EXPECT_EQ(brokenStack(after), "");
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
    for (uint32_t seed = 1; seed <= 240 && !HasFailure(); ++seed) {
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

/// By name, since an added bone takes its place in the hierarchy.
void expectSameWork(const State& reopened, const State& saved) {
    ASSERT_EQ(reopened.stack.names(), saved.stack.names());
    EXPECT_EQ(reopened.stack.active, saved.stack.active);
    EXPECT_TRUE(reopened.masks == saved.masks);
    for (const auto& [again, layer] : std::views::zip(reopened.stack.layers, saved.stack.layers))
        EXPECT_TRUE(again.hasSettingsOf(layer) && again.mirrors == layer.mirrors && again.coverage == layer.coverage);
    for (BoneId bone = 0; bone < saved.rules.bones.size(); ++bone) {
        const BoneId same = boneNamed(reopened, saved.nameOf(bone));
        EXPECT_EQ(reopened.rules.bones[same].locked, saved.rules.bones[bone].locked);
        EXPECT_EQ(reopened.rules.bones[same].deforms, saved.rules.bones[bone].deforms);
        for (VertexId vertex = 0; vertex < saved.weights.size(); ++vertex) {
            ASSERT_NEAR(weightIn(reopened.weights[vertex], same), weightIn(saved.weights[vertex], bone), 3e-6f);
            for (const auto& [again, layer] : std::views::zip(reopened.stack.layers, saved.stack.layers))
                ASSERT_NEAR(weightIn(again.weights[vertex], same), weightIn(layer.weights[vertex], bone), 1e-6f);
        }
    }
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

        model.state = model.state.withoutSolo();
        save(model, folder / "saved.glb");
        const OpenedModel reopened = open(folder / "saved.glb");
        EXPECT_THAT(reopened.notes, IsEmpty());
        expectSameWork(reopened.state, model.state);
    }
}

TEST(EveryOperation, GivesTheSameBitsOnOneThreadAndOnMany) {
    const TemporaryFolder folder;
    writeOtherFiles(folder, 6);
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 8);
    std::array arenas{tbb::task_arena(1), tbb::task_arena(8)};
    // Each has its own rig, as that keeps what it has worked out. It is large enough for every loop to be split.
    std::array<State, 2> states;
    const auto onBoth = [&](const std::function<void(State&)>& job) {
        for (const int i : {0, 1}) arenas[i].execute([&] { job(states[i]); });
    };
    std::set<std::string> untried(std::from_range, namesOf(allOperations()));
    for (uint32_t seed = 1; !untried.empty() && !HasFailure(); ++seed) {
        ASSERT_LT(seed, 60U) << *untried.begin() << " never ran";
        onBoth([](State& state) { state = awkwardRig(6).state(); });
        if (seed % 3 == 0) onBoth([](State& state) { run(state, {"select mesh=Sleeve", "bind"}); });
        StepMaker maker(seed, folder);
        for (int count = 0; count < 60 && !HasFailure(); ++count) {
            const Operation& inTurn = allOperations()[(60 * seed + count) / 2 % allOperations().size()];
            const Step step = count % 2 == 0 && untried.contains(inTurn.name) ? maker.stepOf(inTurn, states[0])
                                                                              : maker.next(states[0]);
            onBoth([&](State& state) {
                if (Progress unwatched; runStep(state, step, unwatched)) untried.erase(step.name);
            });
            const auto& [one, many] = states;
            EXPECT_TRUE(one.weights.sameValuesAs(many.weights) && one.stack.layers == many.stack.layers &&
                        one.masks == many.masks && one.selection.sameAs(many.selection) && one.pose == many.pose)
                << step.text();
        }
    }
}

TEST(EveryOperation, RunsOrRefusesInAFileWithNoSkeleton) {
    const TemporaryFolder folder;
    writeOtherFiles(folder);
    RigBuilder builder;
    builder.tube("Sleeve", {-0.8f, 0, 0}, {-0.4f, 0, 0}, 0.17f, 20, {}, 6);
    const State bare = builder.state();
    StepMaker maker(2, folder);
    size_t skinned = 0;
    for (const Operation& operation : allOperations()) {
        for (int count = 0; count < 20; ++count) {
            State state = bare;
            Progress unwatched;
            const Step step = maker.stepOf(operation, state);
            std::ignore = runStep(state, step, unwatched);
            EXPECT_TRUE(!state.isSkinned(0) || !state.skeleton->bones.empty()) << step.text();
            skinned += state.isSkinned(0) ? 1 : 0;
        }
    }
    EXPECT_GT(skinned, 0U);
}

}  // namespace
}  // namespace sinew::testing
