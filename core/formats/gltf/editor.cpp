#include "core/formats/gltf/editor.h"

#include <set>

namespace sinew::gltf {
namespace {

/// How many vertex attributes, of any mesh, use each accessor.
std::map<size_t, size_t> countUsers(const Json& json) {
    std::map<size_t, size_t> users;
    for (const Json& mesh : memberOf(json, "meshes")) {
        for (const Json& primitive : memberOf(mesh, "primitives")) {
            for (const Json& accessor : memberOf(primitive, "attributes")) {
                if (accessor.is_number()) ++users[accessor.get<size_t>()];
            }
        }
    }
    return users;
}

/// A layout with its offset counted from the start of the buffer, and that buffer.
std::pair<Layout, size_t> placeOf(const Container& file, const Json& accessor) {
    const Json& view = file.referred(accessor, "bufferView", "bufferViews");
    Layout layout = layoutOf(file, accessor);
    layout.offset += countOf(view, "byteOffset", 0);
    return {layout, countOf(view, "buffer")};
}

bool shareBytes(const Layout& a, const Layout& b) {
    if (a.offset + a.spanBytes() <= b.offset || b.offset + b.spanBytes() <= a.offset) return false;
    if (a.stride != b.stride) return true;
    const size_t lead = (b.offset % a.stride + a.stride - a.offset % a.stride) % a.stride;
    return lead < a.elementBytes || lead + b.elementBytes > a.stride;
}

/// The accessors that have bytes in common with another.
std::set<size_t> findOverlapping(const Container& file) {
    struct Placed {
        size_t accessor;
        Layout layout;
        size_t buffer;
    };
    std::vector<Placed> all;
    const Json& accessors = memberOf(file.json, "accessors");
    for (size_t index = 0; index < accessors.size(); ++index) {
        if (!accessors[index].contains("bufferView")) continue;
        if (const auto place = attempt("", [&] { return placeOf(file, accessors[index]); }))
            all.push_back({index, place->first, place->second});
    }
    std::ranges::sort(all, {}, [](const Placed& at) { return std::pair(at.buffer, at.layout.offset); });
    std::set<size_t> overlapping;
    for (auto one = all.begin(); one != all.end(); ++one) {
        const size_t end = one->layout.offset + one->layout.spanBytes();
        for (auto other = one + 1; other != all.end() && other->buffer == one->buffer && other->layout.offset < end;
             ++other) {
            if (shareBytes(one->layout, other->layout)) overlapping.insert({one->accessor, other->accessor});
        }
    }
    return overlapping;
}

}  // namespace

DocumentEditor::DocumentEditor(const Container& file)
    : file_(file),
      json_(file.json),
      spareBuffer_(!file.binaryChunk.empty() && isWritable(0) ? 0 : file.buffers.size()),
      builder_(json_, bufferCopy(spareBuffer_), spareBuffer_) {}

bool DocumentEditor::isWritable(size_t buffer) const {
    return buffer < file_.buffers.size() && !file_.buffers[buffer].empty() &&
           !fileOfUri(textOf(file_.item("buffers", buffer), "uri"));
}

std::string& DocumentEditor::bufferCopy(size_t buffer) {
    return buffers_.try_emplace(buffer, buffer < file_.buffers.size() ? file_.buffers[buffer] : "").first->second;
}

bool DocumentEditor::canOverwrite(size_t accessor, const Attribute& attribute) const {
    const Json& json = file_.item("accessors", accessor);
    if (!json.contains("bufferView") || json.contains("sparse") || file_.isCompressed(countOf(json, "bufferView")))
        return false;
    const auto place = placeOf(file_, json);
    const Layout& layout = place.first;
    if (layout.componentType != attribute.componentType || layout.count * layout.elementBytes != attribute.bytes.size())
        return false;
    return isWritable(place.second);
}

void DocumentEditor::overwrite(size_t accessor, const Attribute& attribute) {
    const auto [layout, buffer] = placeOf(file_, file_.item("accessors", accessor));
    char* to = bufferCopy(buffer).data() + layout.offset;
    for (size_t element = 0; element < layout.count; ++element) {
        std::memcpy(to + element * layout.stride, &attribute.bytes[element * layout.elementBytes], layout.elementBytes);
    }
    Json& json = json_["accessors"][accessor];
    if (!json.contains("min") && !json.contains("max")) return;
    std::vector<float> components = valuesOf<float>(attribute.bytes);
    const auto widen = [&](const auto& values) { components.assign(values.begin(), values.end()); };
    if (attribute.componentType == kUnsignedByte) widen(valuesOf<uint8_t>(attribute.bytes));
    if (attribute.componentType == kUnsignedShort) widen(valuesOf<uint16_t>(attribute.bytes));
    setBounds(json, components, 4);
    if (attribute.componentType == kFloat) return;
    for (const char* bound : {"min", "max"}) json[bound] = json[bound].get<std::vector<uint32_t>>();
}

void DocumentEditor::setAttributes(const std::vector<Attribute>& attributes) {
    // Primitives that shared an accessor, and still agree, go on sharing one.
    std::map<std::tuple<size_t, std::string_view, std::string_view>, std::vector<const Attribute*>> groups;
    for (const Attribute& attribute : attributes) {
        const size_t old = countOf(primitiveOf(attribute)["attributes"], attribute.name.c_str(), kNone);
        groups[{old, attribute.name, attribute.bytes}].push_back(&attribute);
    }
    std::map<size_t, size_t> users = countUsers(json_);
    const std::set<size_t> overlapping = findOverlapping(file_);
    for (const auto& [key, group] : groups) {
        size_t accessor = std::get<0>(key);
        const Attribute& first = *group.front();
        const bool alone = accessor != kNone && users[accessor] == group.size();
        if (alone && !overlapping.contains(accessor) && canOverwrite(accessor, first)) {
            overwrite(accessor, first);
        } else {
            Json fresh = builder_.describe(first.bytes, first.componentType, 4, kVertexTarget);
            if (alone) {
                json_["accessors"][accessor] = std::move(fresh);
            } else {
                accessor = builder_.add("accessors", std::move(fresh));
            }
        }
        for (const Attribute* attribute : group) {
            Json& primitive = primitiveOf(*attribute);
            primitive["attributes"][attribute->name] = accessor;
            if (memberOf(primitive, "extensions").contains(kDraco))
                primitive["extensions"][kDraco]["attributes"].erase(attribute->name);
        }
    }
}

std::string DocumentEditor::finish() {
    std::string_view chunk = file_.binaryChunk;
    for (const auto& [buffer, bytes] : buffers_) {
        const bool isNew = buffer == file_.buffers.size();
        if (bytes == (isNew ? "" : file_.buffers[buffer])) continue;
        Json& json = json_["buffers"][buffer];
        json["byteLength"] = bytes.size();
        if (!isNew && !json.contains("uri")) {
            chunk = bytes;
            continue;
        }
        const std::string uri = isNew ? kDataUri : textOf(json, "uri");
        json["uri"] = uri.substr(0, uri.find(',') + 1) + toBase64(bytes);
    }
    const bool sameJson = json_ == file_.json;
    if (sameJson && chunk.data() == file_.binaryChunk.data()) return file_.bytes;
    const bool indented = !file_.isGlb && std::ranges::count(file_.jsonText, '\n') > 1;
    const std::string text = sameJson ? std::string(file_.jsonText) : json_.dump(indented ? 2 : -1);
    return file_.isGlb ? packGlb(text, chunk, file_.otherChunks) : text;
}

}  // namespace sinew::gltf
