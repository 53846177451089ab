#include "core/formats/fbx/record.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "core/base/bytes.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/numbers.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/formats/fbx/compression.h"

namespace sinew::fbx {
namespace {

template <typename To, typename From>
To convert(From value) {
    if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
        if (!(std::abs(value) < From(std::numeric_limits<To>::max())))
            throw Error(phrase("a whole number is out of range"));
    }
    return To(value);
}

template <typename T>
const char* readText(const char* at, const char* end, T& value) {
    if (at != end && *at == '+') ++at;
    auto read = readNumber(at, end, value);
    const auto stopsShort = [&] { return read.ptr != end && std::string_view(".eE#").contains(*read.ptr); };
    if (read.ec != std::errc() || stopsShort()) {
        double real = 0;
        read = readNumber(at, end, real);
        if (read.ec == std::errc::invalid_argument) throw Error(phrase("it has text where a number should be"));
        if (read.ptr != end && *read.ptr == '#') {
            // Old Windows exporters write 1.#QNAN and 1.#INF.
            real = std::numeric_limits<double>::quiet_NaN();
            read.ptr = std::find_if(read.ptr, end, [](char letter) { return letter == ',' || letter <= ' '; });
        }
        value = convert<T>(real);
    }
    return read.ptr;
}

template <typename T>
T scalar(const Value& value) {
    const char* data = value.data.data();
    switch (value.type) {
        case 'C':
        case 'B':
        case 'Z': return T(loadAt<uint8_t>(data));
        case 'Y': return T(loadAt<int16_t>(data));
        case 'I': return T(loadAt<int32_t>(data));
        case 'L': return T(loadAt<int64_t>(data));
        case 'F': return convert<T>(loadAt<float>(data));
        case 'D': return convert<T>(loadAt<double>(data));
        case 'w': {
            T result{};
            readText(data, data + value.data.size(), result);
            return result;
        }
        default: throw Error(phrase("it has text where a number should be"));
    }
}

template <typename T>
std::vector<T> textArray(std::string_view text) {
    size_t promised = 0;
    std::from_chars(text.data() + 1, text.data() + text.size(), promised);
    const char* end = text.data() + text.size() - 1;
    std::vector<T> values;
    values.reserve(std::min(promised, text.size() / 2));
    bool isAmongValues = false;
    for (const char* at = text.data(); at < end;) {
        if (*at == ';') {
            at = std::find_if(at, end, [](char letter) { return letter == '\n' || letter == '\r'; });
        } else if (!isAmongValues) {
            isAmongValues = *at++ == ':';
        } else {
            at = *at == ',' || *at <= ' ' ? at + 1 : readText(at, end, values.emplace_back());
        }
    }
    if (values.size() != promised) {
        throw Error(phrase("an array says that it has %1 values, and has %2", std::to_string(promised),
                           std::to_string(values.size())));
    }
    return values;
}

template <typename Stored, typename T>
std::vector<T> binaryArray(std::string_view data) {
    const PackedArray array{loadAt<uint32_t>(data.data()), loadAt<uint32_t>(data.data() + 4) != 0, data.substr(12)};
    array.requireSize(sizeof(Stored));
    std::vector<Stored> stored(array.count);
    array.unpack(std::as_writable_bytes(std::span(stored)));
    if constexpr (std::is_same_v<Stored, T>) {
        return stored;
    } else {
        std::vector<T> values(array.count);
        std::ranges::transform(stored, values.begin(), convert<T, Stored>);
        return values;
    }
}

}  // namespace

int64_t Value::integer() const { return scalar<int64_t>(*this); }
double Value::number() const { return scalar<double>(*this); }

const Record* Record::find(std::string_view childName) const {
    const auto found = std::ranges::find(children, childName, &Record::name);
    return found == children.end() ? nullptr : &*found;
}

Record* Record::find(std::string_view childName) { return const_cast<Record*>(std::as_const(*this).find(childName)); }

const Value& Record::at(size_t index) const {
    if (index >= values.size()) throw Error(phrase("its %1 record lacks a value", inQuotes(validUtf8(name))));
    return values[index];
}

std::string_view Record::textOf(std::string_view childName) const {
    const Record* child = find(childName);
    return child == nullptr ? "" : child->text(0);
}

template <typename T>
std::vector<T> Record::array(std::string_view childName) const {
    const Record* child = find(childName);
    if (child == nullptr || child->values.empty()) return {};
    const Value& first = child->values.front();
    switch (first.type) {
        case 'a': return textArray<T>(first.data);
        case 'i': return binaryArray<int32_t, T>(first.data);
        case 'l': return binaryArray<int64_t, T>(first.data);
        case 'f': return binaryArray<float, T>(first.data);
        case 'd': return binaryArray<double, T>(first.data);
        default: break;
    }
    std::vector<T> listed(child->values.size());
    std::ranges::transform(child->values, listed.begin(), scalar<T>);
    return listed;
}

template std::vector<int32_t> Record::array(std::string_view) const;
template std::vector<int64_t> Record::array(std::string_view) const;
template std::vector<float> Record::array(std::string_view) const;
template std::vector<double> Record::array(std::string_view) const;

}  // namespace sinew::fbx
