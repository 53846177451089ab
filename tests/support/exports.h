#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sinew::testing {

/// The arm as a GLB, as a modeller might export it again. Its weights are always armWeights().
struct ArmExport {
    std::string mesh = "Arm";
    int rings = 40;
    int around = 12;
    bool backward = false;  ///< The same polygons and places, numbered from the other end.
    float radius = 0.08f;

    std::string glb() const;
};

/// Renamed, reordered, remeshed, and all of those.
const std::vector<ArmExport>& changedArms();

/// Writes a GLB as "model.gltf" and "model.bin".
void writeWithBin(const std::string& glb, const std::filesystem::path& folder);

}  // namespace sinew::testing
