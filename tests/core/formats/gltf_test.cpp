#include "core/formats/gltf/accessors.h"
#include "core/formats/gltf/builder.h"
#include "tests/core/testing.h"
#include "tests/support/assemblies.h"
#include "tests/support/fbx_samples.h"

namespace sinew::testing {
namespace {

std::string armEdited(const std::function<void(Json&, gltf::Builder&)>& edit) { return editedGlb(arm(10).glb(), edit); }

Json& armAttributes(Json& json) { return json["meshes"][0]["primitives"][0]["attributes"]; }

/// Writes the arm as model.gltf, with "a b.bin" and "tex/é.png" beside it.
void writeSeparateGltf(const Path& folder) {
    const gltf::Container file(arm(10).glb(), {});
    Json json = file.json;
    json["buffers"][0]["uri"] = "a%20b.bin";
    json["images"] = {{{"uri", "tex/%C3%A9.png"}}};
    json["textures"] = {{{"source", 0}}};
    json["materials"] = {{{"pbrMetallicRoughness", {{"baseColorTexture", {{"index", 0}}}}}}};
    json["meshes"][0]["primitives"][0]["material"] = 0;
    std::filesystem::create_directories(folder / "tex");
    writeFile(folder / "model.gltf", json.dump(2));
    writeFile(folder / "a b.bin", file.binaryChunk);
    writeFile(folder / pathFromUtf8("tex/é.png"), "picture");
}

TEST(Gltf, SavedWeightsSumToExactlyOneAndOnlyTheirBytesChange) {
    const TemporaryFolder folder;
    Model model = modelOf(arm().glb());
    run(model.state, {"smooth iterations=7"});
    save(model, folder / "out.glb");
    const gltf::Container before(arm().glb(), {});
    const gltf::Container after(readFile(folder / "out.glb"), {});
    EXPECT_EQ(after.jsonText, before.jsonText);
    const gltf::Primitive primitive(after, after.json["meshes"][0]["primitives"][0]);
    const std::vector<float> weights = primitive.read<float>("WEIGHTS_0", 4);
    for (const VertexId vertex : model.state.weights.differingFrom(model.origin.weights)) {
        const float* four = &weights[4 * model.state.surface().fileIndex[vertex]];
        ASSERT_EQ(double(four[0]) + four[1] + four[2] + four[3], 1.0);
    }
}

TEST(Gltf, AFifthInfluenceGetsASecondSetAndRepeatedSavesDoNotGrowTheFile) {
    const TemporaryFolder folder;
    writeFile(folder / "hero.glb", readFile(projectPath("assets/sample.glb")));
    std::vector<uintmax_t> sizes;
    for (const char* weight : {"0.1", "0.2", "0.3"}) {
        OpenedModel model = open(folder / "hero.glb");
        run(model.state, {"options limit=5", std::string("set bone=toe.L weight=") + weight});
        save(model, folder / "hero.glb");
        EXPECT_LT(largestShareDifference(open(folder / "hero.glb").state, model.state), 1e-6f);
        sizes.push_back(std::filesystem::file_size(folder / "hero.glb"));
    }
    EXPECT_THAT(sizes, ::testing::Each(sizes.front()));
    EXPECT_THAT(readFile(folder / "hero.glb"), HasSubstr("WEIGHTS_1"));
}

TEST(Gltf, IntegerWeightsAreReadAsFractions) {
    const State state = modelOf(armEdited([](Json& json, gltf::Builder& builder) {
                            std::string weights;
                            for (int vertex = 0; vertex < 143; ++vertex)
                                weights += std::string{char(204), char(51), 0, 0};
                            Json accessor = builder.describe(weights, gltf::kUnsignedByte, 4, 0);
                            accessor["normalized"] = true;
                            armAttributes(json)["WEIGHTS_0"] = builder.add("accessors", accessor);
                        })).state;
    EXPECT_FLOAT_EQ(weightIn(state.weights[state.surface().vertexOf(0, 65)], 2), 0.2f);
}

TEST(Gltf, StepAndCubicKeysAndMorphTargetsFollowTheSpecification) {
    const auto withClip = [](const char* interpolation, const std::vector<float>& values) {
        return modelOf(armEdited([&](Json& json, gltf::Builder& builder) {
                   json["meshes"][0]["primitives"][0]["targets"] = {
                       {{"POSITION", builder.addFloats(bytesOf(std::vector(143, glm::vec3(1, 0, 0))), 3)}}};
                   json["meshes"][0]["weights"] = {0.25};
                   const Json sampler{{"input", builder.addFloats(bytesOf(std::vector{0.0f, 2.0f}), 1)},
                                      {"output", builder.addFloats(bytesOf(values), 1)},
                                      {"interpolation", interpolation}};
                   builder.add("animations",
                               {{"samplers", {sampler}},
                                {"channels", {{{"sampler", 0}, {"target", {{"node", 4}, {"path", "weights"}}}}}}});
               }))
            .state;
    };
    const auto xAfter = [](State state, const char* pose) {
        run(state, {pose});
        return posedAt(state, 0).x;
    };
    EXPECT_FLOAT_EQ(xAfter(withClip("LINEAR", {0, 1}), "pose file"), 0.25f);
    EXPECT_FLOAT_EQ(xAfter(withClip("LINEAR", {0, 1}), "pose morph=morph0 amount=0.75"), 0.75f);
    EXPECT_FLOAT_EQ(xAfter(withClip("LINEAR", {0, 1}), "pose clip=0 time=1"), 0.5f);
    EXPECT_FLOAT_EQ(xAfter(withClip("STEP", {0, 1}), "pose clip=0 time=1.9"), 0);
    EXPECT_FLOAT_EQ(xAfter(withClip("CUBICSPLINE", {0, 0, 1, 0, 1, 0}), "pose clip=0 time=1"), 0.75f);
}

TEST(Gltf, ALockOnASecondSkinsBoneHoldsTheSharedWeights) {
    State state = modelOf(armEdited([](Json& json, gltf::Builder& builder) {
                      Json skin = json["skins"][0];
                      for (Json& joint : skin["joints"]) {
                          joint = builder.add("nodes", {{"name", "other" + joint.dump()}});
                          json["scenes"][0]["nodes"].push_back(joint);
                      }
                      const size_t node =
                          builder.add("nodes", {{"name", "Twin"}, {"mesh", 0}, {"skin", builder.add("skins", skin)}});
                      json["scenes"][0]["nodes"].push_back(node);
                  })).state;
    run(state, {"lock bone=other1", "set bone=other3 weight=1"});
    const VertexId elbow = state.surface().vertexOf(0, 65);
    EXPECT_FLOAT_EQ(shareOf(state, elbow, "upper"), 0.5f);
    EXPECT_FLOAT_EQ(shareOf(state, elbow, "hand"), 0.5f);
}

TEST(Gltf, OnlyABoneThatIsPaintedByNameJoinsASkinAndTheSaveSaysSo) {
    const TemporaryFolder folder;
    Model model = modelOf(armEdited([](Json& json, gltf::Builder& builder) {
        const size_t node = builder.add("nodes", {{"name", "finger"}, {"translation", {0.1, 0, 0}}});
        json["nodes"][3]["children"] = {node};
        builder.add("skins", {{"joints", {node}}});
    }));
    run(model.state, {"select vertices=135", "set bone=finger weight=1", "pose bone=finger rotate=90,0,0"});
    EXPECT_THAT(save(model, folder / "out.glb").notes,
                ElementsAre("The bone \"finger\" was added to the skin of \"Arm\"."));
    State reopened = open(folder / "out.glb").state;
    run(reopened, {"pose bone=finger rotate=90,0,0"});
    EXPECT_LT(glm::distance(posedAt(reopened, 135), posedAt(model.state, 135)), 1e-5f);
}

TEST(Gltf, ASeparateBinIsNeverWrittenAndSaveAsBringsItsFilesAlong) {
    const TemporaryFolder from;
    const TemporaryFolder to;
    writeSeparateGltf(from / "");
    const std::string bin = readFile(from / "a b.bin");
    OpenedModel model = open(from / "model.gltf");
    run(model.state, {"smooth"});
    save(model, from / "model.gltf");
    save(model, to / "copy.gltf");
    EXPECT_EQ(readFile(from / "a b.bin"), bin);
    std::filesystem::remove_all(from / "");
    const OpenedModel copy = open(to / "copy.gltf");
    EXPECT_LT(largestShareDifference(copy.state, model.state), 1e-6f);
    EXPECT_EQ(copy.state.rig->materials[0].textureBytes, "picture");
}

TEST(Gltf, SaveAsWritesNeitherOverAnotherFileNorOutsideItsFolder) {
    const TemporaryFolder folder;
    writeSeparateGltf(folder / "a");
    std::filesystem::create_directories(folder / "a/in");
    std::filesystem::create_directories(folder / "b/out");
    writeFile(folder / "a/in/model.gltf", replaced(readFile(folder / "a/model.gltf"), "a%20b.bin", "../a%20b.bin"));
    save(open(folder / "a/in/model.gltf"), folder / "b/out/copy.gltf");
    EXPECT_FALSE(std::filesystem::exists(folder / "b/a b.bin"));
    EXPECT_EQ(open(folder / "b/out/copy.gltf").state.weights.size(), 143U);

    writeFile(folder / "b/a b.bin", "someone else's");
    save(open(folder / "a/model.gltf"), folder / "b/copy.gltf");
    EXPECT_EQ(readFile(folder / "b/a b.bin"), "someone else's");
    EXPECT_EQ(open(folder / "b/copy.gltf").state.weights.size(), 143U);
}

TEST(Gltf, BadFilesAreRefusedWithTheCause) {
    const auto refusal = [](const char* pointer, const Json& value) {
        return refusalOf([&] {
            modelOf(armEdited([&](Json& json, gltf::Builder&) { json[Json::json_pointer(pointer)] = value; }));
        });
    };
    EXPECT_THAT(refusal("/nodes/3/children", {0}), HasSubstr("cycle"));
    EXPECT_THAT(refusal("/skins/0/joints/1", 99), HasSubstr("nodes[99], which it does not have"));
    EXPECT_THAT(refusal("/accessors/1/count", 15000000), HasSubstr("runs past the end"));
    EXPECT_THAT(refusal("/accessors/1/count", 4000000000), HasSubstr("and the limit is"));
    EXPECT_THAT(refusal("/nodes/1/scale", "large"), HasSubstr("malformed"));
    EXPECT_THAT(refusal("/buffers/0/uri", "https://example.invalid/a.bin"), HasSubstr("is not a local file"));
    EXPECT_THAT(refusal("/buffers/0/uri", "."), HasSubstr("it is a folder"));
    EXPECT_THAT(refusal("/asset/version", "1.0"), HasSubstr("Export it again as glTF 2.0"));
    EXPECT_THAT(refusalOf([] { modelOf("{\"a\":" + std::string(100000, '[')); }), HasSubstr("levels of nesting"));
    EXPECT_THAT(refusalOf([] { modelOf(arm().glb().substr(0, 5000)); }), HasSubstr("cut short"));
}

}  // namespace
}  // namespace sinew::testing
