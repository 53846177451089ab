#include "core/exchange/obj_export.h"

#include "core/base/text.h"

namespace sinew {

std::string posedObj(const State& state) {
    const Surface& surface = state.surface();
    const auto evaluated = state.evaluate(state.pose);
    const glm::mat4 worldToFile = inverseOrIdentity(state.skeleton->fileToWorld);
    std::string text;
    size_t firstNumber = 1;
    for (uint32_t index = 0; index < state.skeleton->instances.size(); ++index) {
        const Instance& instance = state.skeleton->instances[index];
        if (!instance.skinned()) continue;
        const Mesh& mesh = surface.meshes[instance.mesh];
        text += "o " + instance.name + "\n";
        for (uint32_t number = 0; number < mesh.vertices.size(); ++number) {
            const VertexId vertex = surface.vertexOf(instance.mesh, number);
            const glm::vec3 at = transformPoint(worldToFile, evaluated->skin(index, vertex, state.weights[vertex]));
            text += "v " + numberText(at.x) + " " + numberText(at.y) + " " + numberText(at.z) + "\n";
        }
        for (uint32_t polygon = mesh.polygons.begin; polygon < mesh.polygons.end; ++polygon) {
            text += "f";
            for (const VertexId vertex : surface.polygons[polygon])
                text += " " + std::to_string(firstNumber + surface.fileIndex[vertex]);
            text += "\n";
        }
        firstNumber += mesh.vertices.size();
    }
    return text;
}

}  // namespace sinew
