#include "core/rig/bone_pairs.h"

#include "tests/core/testing.h"

namespace sinew::testing {
namespace {

TEST(BonePairs, FollowTheUsualNames) {
    for (const auto& [name, opposite] : {std::pair("arm.L", "arm.R"),
                                         {"arm_r", "arm_l"},
                                         {"mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"},
                                         {"L_Leg", "R_Leg"},
                                         {"Bip01 L Calf", "Bip01 R Calf"},
                                         {"Bip01 LOuterEyebrow", "Bip01 ROuterEyebrow"},
                                         {"finger.R.001", "finger.L.001"}}) {
        EXPECT_THAT(oppositeNames(name), ElementsAre(opposite));
    }
    for (const char* name : {"Root", "Leg", "spine", "PELVIS", "Lower"})
        EXPECT_THAT(oppositeNames(name), IsEmpty()) << name;
}

}  // namespace
}  // namespace sinew::testing
