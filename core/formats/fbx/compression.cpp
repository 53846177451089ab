#include "core/formats/fbx/compression.h"

#include <libdeflate.h>

#include <cstring>
#include <memory>

#include "core/base/limits.h"
#include "core/base/phrase.h"

namespace sinew::fbx {

void PackedArray::requireSize(size_t elementBytes) const {
    constexpr size_t kBestDeflateRatio = 1032;
    requireAtMost(count, kMaxArrayValues, "values in one array");
    const size_t size = count * elementBytes;
    if (isDeflated ? size > bytes.size() * kBestDeflateRatio : size != bytes.size())
        throw Error(phrase("an array's size does not match its count"));
}

void PackedArray::unpack(std::span<std::byte> out) const {
    if (out.empty()) return;
    if (!isDeflated) {
        std::memcpy(out.data(), bytes.data(), out.size());
        return;
    }
    thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> kInflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!kInflater) throw std::bad_alloc();
    if (libdeflate_zlib_decompress(kInflater.get(), bytes.data(), bytes.size(), out.data(), out.size(), nullptr) !=
        LIBDEFLATE_SUCCESS)
        throw Error(phrase("a compressed array is damaged"));
}

std::string deflated(std::string_view bytes) {
    thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> kDeflater(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!kDeflater) throw std::bad_alloc();
    std::string out;
    out.resize_and_overwrite(
        libdeflate_zlib_compress_bound(kDeflater.get(), bytes.size()), [&](char* room, size_t size) {
            return libdeflate_zlib_compress(kDeflater.get(), bytes.data(), bytes.size(), room, size);
        });
    return out;
}

}  // namespace sinew::fbx
