#include "core/formats/gltf/surface_reader.h"

#include <glm/gtc/type_ptr.hpp>

namespace sinew::gltf {
namespace {

constexpr size_t kTriangles = 4;
constexpr size_t kTriangleStrip = 5;
constexpr size_t kTriangleFan = 6;

/// A material's base colour or texture, from either of the two shading models.
const Json& colourMember(const Json& material, const char* metallicKey, const char* glossyKey) {
    const Json& glossy = memberOf(memberOf(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    return glossy.contains(glossyKey) ? glossy[glossyKey]
                                      : memberOf(memberOf(material, "pbrMetallicRoughness"), metallicKey);
}

const Json& colourTexture(const Json& material) { return colourMember(material, "baseColorTexture", "diffuseTexture"); }

void applyTextureTransform(const Json& reference, std::vector<float>& uvs) {
    const Json& transform = memberOf(memberOf(reference, "extensions"), "KHR_texture_transform");
    if (!transform.is_object()) return;
    const auto offset = transform.value("offset", std::array{0.0f, 0.0f});
    const auto scale = transform.value("scale", std::array{1.0f, 1.0f});
    const float cosine = std::cos(transform.value("rotation", 0.0f));
    const float sine = std::sin(transform.value("rotation", 0.0f));
    for (size_t i = 0; i < uvs.size(); i += 2) {
        const float u = uvs[i] * scale[0];
        const float v = uvs[i + 1] * scale[1];
        uvs[i] = offset[0] + cosine * u + sine * v;
        uvs[i + 1] = offset[1] - sine * u + cosine * v;
    }
}

/// Where a primitive's n-th triangle is among its indices, as the specification orders them.
std::array<size_t, 3> cornersOf(size_t mode, size_t n) {
    if (mode == kTriangleStrip) return {n, n + 1 + n % 2, n + 2 - n % 2};
    if (mode == kTriangleFan) return {n + 1, n + 2, 0};
    return {3 * n, 3 * n + 1, 3 * n + 2};
}

}  // namespace

void SurfaceReader::readTexture(const Json& reference, Material& material) const {
    if (reference.is_null()) return;
    const Json* texture = &file_.referred(reference, "index", "textures");
    for (const Json& extension : memberOf(*texture, "extensions")) {
        if (!texture->contains("source")) texture = &extension;
    }
    if (!texture->contains("source")) return;
    const Json& image = file_.referred(*texture, "source", "images");
    const std::string uri = textOf(image, "uri");
    if (const std::optional<Path> path = fileOfUri(uri)) {
        material.textureName = utf8Of(*path);
        material.textureBytes = textures_.find(material.textureName);
        return;
    }
    material.textureName = "*" + std::to_string(countOf(*texture, "source"));
    material.textureBytes = attempt("", [&] {
                                return uri.starts_with("data:")
                                           ? fromBase64(std::string_view(uri).substr(uri.find(',') + 1))
                                           : std::string(file_.view(countOf(image, "bufferView")));
                            }).value_or("");
}

uint32_t SurfaceReader::materialOf(const Json& primitive) {
    const auto [entry, isNew] =
        numbers_.try_emplace(countOf(primitive, "material", kNone), uint32_t(materials_.size()));
    if (!isNew) return entry->second;
    Material& material = materials_.emplace_back(Material{.colour = glm::vec3(1)});
    if (!primitive.contains("material")) return entry->second;
    const Json& source = file_.referred(primitive, "material", "materials");
    material.name = textOf(source, "name");
    if (const Json& colour = colourMember(source, "baseColorFactor", "diffuseFactor"); colour.size() == 4)
        material.colour = glm::clamp(glm::make_vec3(colour.get<std::array<float, 4>>().data()), 0.0f, 1.0f);
    readTexture(colourTexture(source), material);
    material.isCutOut = textOf(source, "alphaMode") == "MASK" || textOf(source, "alphaMode") == "BLEND";
    return entry->second;
}

void SurfaceReader::addPrimitive(const Json& source, const Primitive& primitive, uint32_t firstVertex, FileMesh& mesh) {
    const size_t mode = countOf(source, "mode", kTriangles);
    const std::vector<uint32_t> indices = primitive.indices();
    if (mode < kTriangles || mode > kTriangleFan || indices.size() < 3) return;

    const Json texture =
        source.contains("material") ? colourTexture(file_.referred(source, "material", "materials")) : Json();
    const std::string set = "TEXCOORD_" + std::to_string(countOf(texture, "texCoord", 0));
    const std::vector<float> normals =
        primitive.has("NORMAL") ? primitive.read<float>("NORMAL", 3) : std::vector<float>();
    std::vector<float> uvs = primitive.has(set) ? primitive.read<float>(set, 2) : std::vector<float>();
    applyTextureTransform(texture, uvs);

    // A vertex that no triangle uses gets no corner.
    std::vector<uint32_t> cornerOf(primitive.vertexCount(), kNone);
    const size_t triangles = mode == kTriangles ? indices.size() / 3 : indices.size() - 2;
    for (size_t triangle = 0; triangle < triangles; ++triangle) {
        for (const size_t at : cornersOf(mode, triangle)) {
            const size_t vertex = indices[at];
            if (cornerOf[vertex] == kNone) {
                cornerOf[vertex] = uint32_t(mesh.corners.size());
                mesh.corners.push_back(
                    Corner::of(firstVertex + uint32_t(vertex),
                               normals.empty() ? glm::vec3(0) : glm::make_vec3(&normals[3 * vertex]),
                               uvs.empty() ? glm::vec2(0) : glm::vec2(uvs[2 * vertex], 1 - uvs[2 * vertex + 1])));
            }
            mesh.polygons.items.push_back(cornerOf[vertex]);
        }
        mesh.polygons.closeGroup();
    }
    mesh.polygonMaterials.resize(mesh.polygons.size(), materialOf(source));
}

}  // namespace sinew::gltf
