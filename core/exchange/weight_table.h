#pragma once

#include "core/base/files.h"
#include "core/state/state.h"

namespace sinew {

/// Weights apart from any model, by the names of meshes and bones and the file's vertex numbers.
struct WeightTable {
    struct Entry {
        uint32_t vertex;
        uint32_t bone;  ///< Into `bones`.
        float weight;
    };
    struct Part {
        std::string name;
        std::optional<size_t> vertexCount;
        /// Empty if the file has none. In the mesh's own space, and in the bind pose in metres with Y up.
        std::vector<glm::vec3> positions;
        std::vector<glm::vec3> worldPositions;
        std::vector<Entry> entries;
    };

    std::vector<std::string> bones;
    std::vector<Part> parts;
    bool namesShapes = false;  ///< As Maya does: the shape of "Body" is "BodyShape".
};

/// The shares of every skinned mesh.
WeightTable weightTableOf(const State& state);

/// Both go by the extension: .json, .csv, or .xml for Maya's deformerWeights. They throw Error.
std::string writeWeightTable(const WeightTable& table, const Path& path);
WeightTable readWeightTable(const Path& path);

// Each format's own pair, in the file of its name.
std::string tableToJson(const WeightTable& table);
WeightTable tableFromJson(const std::string& text);
std::string tableToCsv(const WeightTable& table);
WeightTable tableFromCsv(const std::string& text);
std::string tableToMayaXml(const WeightTable& table);
WeightTable tableFromMayaXml(const std::string& bytes);

/// For the readers: finds or adds by name, and checks each number.
class WeightTableBuilder {
public:
    WeightTable::Part& part(const std::string& name);
    void add(const std::string& mesh, const std::string& bone, std::optional<double> vertex,
             std::optional<double> weight);

    WeightTable table;

private:
    std::map<std::string, uint32_t> bones_;
    std::map<std::string, size_t> parts_;
};

}  // namespace sinew
