#include "core/formats/source.h"
#include "tests/core/testing.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

TEST(BadInput, SeededMutationsAreRefusedOrOpenAndSave) {
    const TemporaryFolder folder;
    std::mt19937 random(1);
    int opened = 0;
    for (const auto& [name, original] : {std::pair("a.fbx", asciiStrip()),
                                         {"b.fbx", readFile(projectPath("tests/data/humanoid.fbx"))},
                                         {"c.glb", arm(3).glb()}}) {
        for (int round = 0; round < (original.size() > 100000 ? 100 : 1000); ++round) {
            std::string bytes = original;
            for (uint32_t count = 1 + random() % 3; count > 0; --count)
                bytes[random() % bytes.size()] = random() % 2 == 0 ? char(random()) : "0123456789-"[random() % 11];
            Result<Model> model = readModel(bytes, name);
            if (!model) {
                EXPECT_THAT(model.error(), ::testing::StartsWith(std::string("Cannot open ") + name + ": "));
                continue;
            }
            run(model->state, {"smooth"});
            const Patched patched = model->origin.source->patch(
                Changes(model->state, model->origin.weights, model->origin.sceneMeshes), folder / name);
            ASSERT_LT(largestShareDifference(modelOf(patched.bytes, name).state, model->state), 1e-5f)
                << name << " " << round;
            ++opened;
        }
    }
    EXPECT_GT(opened, 200);
}

}  // namespace
}  // namespace sinew::testing
