#include "render/material_image.h"

#include <QBuffer>
#include <QImageReader>

namespace sinew {
namespace {

/// Calls `use` with a reader of the bytes. A TGA does not say what it is, so that is the format to try last.
template <typename Use>
auto withReaderOf(const std::string& bytes, Use use) {
    QByteArray data = QByteArray::fromRawData(bytes.data(), qsizetype(bytes.size()));
    QBuffer buffer(&data);
    buffer.open(QIODevice::ReadOnly);
    const QByteArray format = QImageReader::imageFormat(&buffer);
    QImageReader reader(&buffer, format.isEmpty() ? "tga" : format);
    return use(reader);
}

QImage decoded(const std::string& bytes) {
    return bytes.empty() ? QImage() : withReaderOf(bytes, [](QImageReader& reader) { return reader.read(); });
}

}  // namespace

QImage imageOf(const Material& material) {
    QImage image = decoded(material.textureBytes);
    if (QImage opacity = decoded(material.opacityBytes); !opacity.isNull() && !image.isNull()) {
        if (opacity.hasAlphaChannel()) opacity.convertTo(QImage::Format_Alpha8);
        image.setAlphaChannel(opacity.scaled(image.size()));
    }
    return image;
}

std::vector<std::string> missingTextures(const Rig& rig) {
    std::vector<std::string> names;
    for (const Material& material : rig.materials) {
        if (material.textureName.empty() ||
            (!material.textureBytes.empty() &&
             withReaderOf(material.textureBytes, [](QImageReader& reader) { return reader.canRead(); })))
            continue;
        // One that is inside the file has no name of its own.
        const std::string name = material.textureName.starts_with('*')
                                     ? material.name
                                     : material.textureName.substr(material.textureName.find_last_of("/\\") + 1);
        if (!std::ranges::contains(names, name)) names.push_back(name);
    }
    return names;
}

}  // namespace sinew
