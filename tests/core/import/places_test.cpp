#include "core/rig/lod_names.h"
#include "tests/core/testing.h"
#include "tests/support/assemblies.h"

namespace sinew::testing {
namespace {

std::vector<uint32_t> lodsOf(const State& state) {
    return {std::from_range, state.assembly->places() | std::views::transform(&MeshPlace::lod)};
}

bool areAlternatives(const State& state, const std::string& a, const std::string& b) {
    return state.assembly->areAlternatives(meshNamed(state, a), meshNamed(state, b));
}

TEST(Lods, AreReadFromTheUsualNames) {
    for (const char* name : {"Body_LOD2", "BodyLod2", "Body.lod_2", "Body LOD02"}) {
        EXPECT_EQ(parseLodName(name).level, 2U) << name;
        EXPECT_EQ(parseLodName(name).stem, "Body") << name;
    }
    for (const char* name : {"Explode2", "Lodge1", "Clod2"}) EXPECT_TRUE(parseLodName(name).level == kNone) << name;
    EXPECT_THAT(lodsOf(withLods().state()), ElementsAre(0, 1, 2));
}

TEST(Lods, AreFoundWithoutNamesWhereOneShapeHasEverFewerTriangles) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.arms("Far", 16, 12);
    figure.arms("Near", 64, 24);
    EXPECT_THAT(lodsOf(builder.state()), ElementsAre(1, 0));
}

TEST(Lods, DifferentPartsAtDifferentLevelsAreWornTogether) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.arms("Arms_LOD0");
    figure.trunk("Trunk_LOD1");
    EXPECT_FALSE(builder.state().assembly->hasAlternatives());
}

TEST(Lods, ThatOnlyMsftLodListsAreOpenedEditedAndSaved) {
    const TemporaryFolder folder;
    Model model = modelOf(editedGlb(withLods().glb(), [](Json& json, gltf::Builder&) {
        json["nodes"][6]["name"] = "A";
        json["nodes"][7]["name"] = "B";
        json["nodes"][8]["name"] = "C";
        json["nodes"][6]["extensions"]["MSFT_lod"]["ids"] = {7, 8};
        json["scenes"][0]["nodes"] = {0, 6};
    }));
    EXPECT_THAT(lodsOf(model.state), ElementsAre(0, 1, 2));
    run(model.state, {"select mesh=C", "set bone=hips"});
    save(model, folder / "out.glb");
    const State saved = open(folder / "out.glb").state;
    EXPECT_EQ(shareOf(saved, saved.surface().vertexOf(2, 0), "hips"), 1);
}

TEST(Outfits, AreSurfacesThatCoincideOrBreakThroughEachOther) {
    const State equal = withOutfits().state();
    EXPECT_TRUE(areAlternatives(equal, "Tunic", "Armour"));
    EXPECT_FALSE(areAlternatives(equal, "Tunic", "Trunk"));

    RigBuilder builder;
    Scarecrow figure(builder);
    figure.arms("Tunic");
    figure.arms("Armour", 32, 12, 0.01f);
    EXPECT_TRUE(areAlternatives(builder.state(), "Tunic", "Armour"));
}

TEST(Outfits, AreNotLayersOfClothes) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.trunk("Skin");
    figure.trunk("Shirt", 0.123f);
    figure.trunk("Coat", 0.135f);
    EXPECT_FALSE(builder.state().assembly->hasAlternatives());
}

TEST(Characters, AreSkeletonsThatShareNoMesh) {
    RigBuilder builder;
    Scarecrow ann(builder, "ann ");
    Scarecrow bob(builder, "bob ");
    ann.arms("Ann");
    bob.arms("Bob");
    bob.trunk("Bob's trunk");
    const State state = builder.state();
    ASSERT_EQ(state.assembly->characters().size(), 2U);
    EXPECT_THAT(state.assembly->characters()[1].meshes, ElementsAre(1, 2));
    // They stand in one spot, and yet are neither outfits nor one surface.
    State edited = state;
    run(edited, {"select mesh=Bob", "set bone=\"bob hips\""});
    EXPECT_EQ(changedOn(state, edited, "Ann"), 0U);
}

TEST(Assembly, IsCorrectedByTheRiggerAndSaved) {
    const TemporaryFolder folder;
    Model model = modelOf(withOutfits().glb());
    run(model.state,
        {"arrange as=always-worn mesh=Armour", "arrange as=outfits mesh=Trunk mesh=Tunic", "lock mesh=Armour"});
    save(model, folder / "out.glb");
    State saved = open(folder / "out.glb").state;
    EXPECT_FALSE(areAlternatives(saved, "Tunic", "Armour"));
    EXPECT_TRUE(areAlternatives(saved, "Tunic", "Trunk"));
    EXPECT_THAT(saved.lockedMeshes, ElementsAre(meshNamed(saved, "Armour")));
    run(saved, {"arrange as=found"});
    EXPECT_TRUE(areAlternatives(saved, "Tunic", "Armour"));
}

TEST(Outfits, OfAModularSetGoByTheirSlots) {
    RigBuilder builder;
    Scarecrow figure(builder);
    figure.trunk("Set_01_Legs");
    figure.trunk("Set_02_Legs", 0.13f);
    figure.trunk("Set_01_Cape");
    EXPECT_TRUE(areAlternatives(builder.state(), "Set_01_Legs", "Set_02_Legs"));
    EXPECT_FALSE(areAlternatives(builder.state(), "Set_01_Legs", "Set_01_Cape"));
}

}  // namespace
}  // namespace sinew::testing
