#include "core/formats/gltf/assimp_copy.h"

namespace sinew::gltf {
namespace {

constexpr size_t kTriangles = 4;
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

}  // namespace

AssimpCopy::AssimpCopy(const Container& file)
    : file_(file), json_{{"asset", {{"version", "2.0"}}}, {"scene", 0}, {"scenes", {{{"nodes", Json::array()}}}}} {}

std::optional<size_t> AssimpCopy::textureFor(const Json& reference) {
    if (reference.is_null()) return std::nullopt;
    const Json* texture = &file_.referred(reference, "index", "textures");
    for (const Json& extension : memberOf(*texture, "extensions")) {
        if (!texture->contains("source")) texture = &extension;
    }
    if (!texture->contains("source")) return std::nullopt;
    const size_t index = countOf(*texture, "source");
    if (textures_.contains(index)) return textures_[index];

    const Json& image = file_.item("images", index);
    const std::string uri = textOf(image, "uri");
    Json copy;
    if (const std::optional<Path> path = fileOfUri(uri)) {
        copy["uri"] = utf8Of(*path);
    } else {
        const auto content = attempt("", [&] {
            return uri.starts_with("data:") ? fromBase64(std::string_view(uri).substr(uri.find(',') + 1))
                                            : std::string(file_.view(countOf(image, "bufferView")));
        });
        if (!content || content->empty()) return std::nullopt;
        copy = {{"bufferView", builder_.addView(*content, 0)}, {"mimeType", "image/png"}};
    }
    return textures_[index] = builder_.add("textures", {{"source", builder_.add("images", std::move(copy))}});
}

size_t AssimpCopy::materialFor(size_t index) {
    if (materials_.contains(index)) return materials_[index];
    const Json& source = file_.item("materials", index);
    Json shading = Json::object();
    if (const Json& colour = colourMember(source, "baseColorFactor", "diffuseFactor"); colour.size() == 4) {
        shading["baseColorFactor"] = colour.get<std::array<float, 4>>();
    }
    if (const auto texture = textureFor(colourTexture(source))) shading["baseColorTexture"] = {{"index", *texture}};
    return materials_[index] =
               builder_.add("materials", {{"name", textOf(source, "name")}, {"pbrMetallicRoughness", shading}});
}

void AssimpCopy::addPrimitive(uint32_t mesh, const Json& source, const Primitive& primitive, uint32_t firstVertex) {
    const size_t mode = countOf(source, "mode", kTriangles);
    std::vector<uint32_t> indices = primitive.indices();
    if (mode < kTriangles || mode > kTriangleFan || indices.size() < 3) return;
    if (mode == kTriangles) indices.resize(indices.size() / 3 * 3);

    std::vector<float> tags(3 * primitive.vertexCount());
    for (size_t vertex = 0; vertex < primitive.vertexCount(); ++vertex) tags[3 * vertex] = float(firstVertex + vertex);
    Json copy{{"mode", mode},
              {"indices", builder_.addIndices(indices)},
              {"attributes", {{"POSITION", builder_.addFloats(bytesOf(tags), 3)}}}};
    if (primitive.has("NORMAL"))
        copy["attributes"]["NORMAL"] = builder_.addFloats(bytesOf(primitive.read<float>("NORMAL", 3)), 3);

    Json texture;
    if (source.contains("material")) {
        copy["material"] = materialFor(countOf(source, "material"));
        texture = colourTexture(file_.referred(source, "material", "materials"));
    }
    if (const std::string set = "TEXCOORD_" + std::to_string(countOf(texture, "texCoord", 0)); primitive.has(set)) {
        std::vector<float> uvs = primitive.read<float>(set, 2);
        applyTextureTransform(texture, uvs);
        copy["attributes"]["TEXCOORD_0"] = builder_.addFloats(bytesOf(uvs), 2);
    }
    if (std::exchange(lastMesh_, mesh) != mesh) {
        const size_t node =
            builder_.add("nodes", {{"name", std::to_string(mesh)}, {"mesh", builder_.add("meshes", Json::object())}});
        json_["scenes"][0]["nodes"].push_back(node);
    }
    json_["meshes"].back()["primitives"].push_back(std::move(copy));
}

std::string AssimpCopy::finish() {
    if (!lastMesh_) return {};
    builder_.add("buffers", {{"byteLength", buffer_.size()}});
    return packGlb(json_.dump(), std::exchange(buffer_, {}));
}

}  // namespace sinew::gltf
