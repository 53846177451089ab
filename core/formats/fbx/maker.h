#pragma once

#include <deque>
#include <mutex>
#include <variant>

#include "core/formats/fbx/record.h"

namespace sinew::fbx {

/// Makes records in the manner of one file: binary or ASCII, with its line endings. It owns their
/// bytes, so it must outlive them. Any thread may use it.
class Maker {
public:
    /// An object's name, which the two forms of FBX spell differently.
    struct Name {
        std::string kind;
        std::string name;
    };
    using Field = std::variant<int32_t, int64_t, double, std::string, Name>;

    explicit Maker(const Tree& tree);

    /// `name` must outlive the record. `depth` is 0 at the top of the file, and sets the indentation.
    Record leaf(std::string_view name, const std::vector<Field>& fields, int depth);
    Record group(std::string_view name, const std::vector<Field>& fields, int depth, std::vector<Record> children);
    Record array(std::string_view name, const std::vector<int32_t>& values, int depth, bool compress = true);
    Record array(std::string_view name, const std::vector<double>& values, int depth, bool compress = true);
    /// Joins two objects, as a child of Connections.
    Record connection(int64_t child, int64_t parent) { return leaf("C", {"OO", child, parent}, 1); }
    /// Lets a record that was read with no children be given some.
    void open(Record& record, int depth);

private:
    template <typename T>
    Record arrayOf(std::string_view name, const std::vector<T>& values, int depth, bool compress);
    std::string lineAt(int depth) const { return newline_ + std::string(size_t(depth), '\t'); }
    std::string_view keep(std::string bytes);

    bool binary_;
    size_t nullRecordBytes_;
    std::string newline_ = "\n";
    std::mutex mutex_;
    std::deque<std::string> kept_;
};

}  // namespace sinew::fbx
