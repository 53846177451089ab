#include "core/state/summary.h"

#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(Opening, ChoosesABoneOfTheTrunk) {
    EXPECT_THAT((std::vector<std::string>{"hips", "spine1", "spine2", "chest"}),
                Contains(humanoid().skeleton->bones[trunkBone(humanoid())].name));
}

}  // namespace
}  // namespace sinew::testing
