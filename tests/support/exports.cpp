#include "tests/support/exports.h"

#include "core/formats/gltf/container.h"
#include "core/storage/staged_file.h"
#include "tests/support/rigs.h"

namespace sinew::testing {

std::string ArmExport::glb() const {
    RigBuilder builder = armBones();
    builder.tube(mesh, {backward ? 1 : 0, 0, 0}, {backward ? 0 : 1, 0, 0}, radius, rings, armWeights, around);
    return builder.glb();
}

const std::vector<ArmExport>& changedArms() {
    static const std::vector<ArmExport> kArms{
        {.mesh = "Limb"}, {.backward = true}, {.rings = 57, .around = 16}, {"Sleeve", 31, 20, true, 0.083f}};
    return kArms;
}

void writeWithBin(const std::string& glb, const Path& folder) {
    const gltf::Container file(glb, {});
    Json json = file.json;
    json["buffers"][0]["uri"] = "model.bin";
    writeFile(folder / "model.gltf", json.dump());
    writeFile(folder / "model.bin", file.binaryChunk);
}

}  // namespace sinew::testing
