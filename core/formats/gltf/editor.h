#pragma once

#include "core/formats/gltf/accessors.h"
#include "core/formats/gltf/builder.h"

namespace sinew::gltf {

/// Changes a copy of a glTF document, disturbing as little of it as it can.
///
/// A separate .bin is never written: data that lay there moves into the .gltf itself. So one rename saves
/// everything, and other models that use the same .bin are safe.
class DocumentEditor {
public:
    /// `file` must outlive it.
    explicit DocumentEditor(const Container& file);

    Json& json() { return json_; }
    Builder& builder() { return builder_; }

    struct Attribute {
        size_t mesh;
        size_t primitive;
        std::string name;
        size_t componentType;
        std::string bytes;  ///< VEC4 elements, packed.
    };
    /// Overwrites each attribute where it lies if nothing else can notice, and stores it afresh otherwise.
    void setAttributes(const std::vector<Attribute>& attributes);

    /// The opened bytes if nothing was changed.
    std::string finish();

private:
    bool isWritable(size_t buffer) const;
    bool canOverwrite(size_t accessor, const Attribute& attribute) const;
    void overwrite(size_t accessor, const Attribute& attribute);
    std::string& bufferCopy(size_t buffer);
    Json& primitiveOf(const Attribute& attribute) {
        return json_["meshes"][attribute.mesh]["primitives"][attribute.primitive];
    }

    const Container& file_;
    Json json_;
    std::map<size_t, std::string> buffers_;  // Those that are being changed.
    size_t spareBuffer_;
    Builder builder_;
};

}  // namespace sinew::gltf
