#include "core/base/error.h"
#include "core/base/phrase.h"
#include "core/base/text.h"
#include "core/exchange/weight_table.h"

namespace sinew {
namespace {

constexpr std::array<std::string_view, 4> kColumns{"mesh", "vertex", "bone", "weight"};

/// A spreadsheet would run a cell that starts with one of these, unless an apostrophe comes first.
bool needsApostrophe(std::string_view name) {
    return !name.empty() && std::string_view("=+-@'").contains(name.front());
}

std::string cellOf(const std::string& name) {
    std::string cell = needsApostrophe(name) ? "\"'" : "\"";
    for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

std::string nameIn(const std::string& cell) {
    return cell.starts_with('\'') && needsApostrophe(cell.substr(1)) ? cell.substr(1) : cell;
}

/// Names never hold a line break, so a line is a record.
std::vector<std::string> cellsOf(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    size_t kept = 0;  // The cell's length without the spaces after it.
    for (size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        const bool space = !quoted && (letter == ' ' || letter == '\r');
        if (letter == '"' && !(quoted && line.substr(at + 1).starts_with('"'))) {
            quoted = !quoted;
        } else if (letter == separator && !quoted) {
            cells.back().resize(std::exchange(kept, 0));
            cells.emplace_back();
        } else if (!space || !cells.back().empty()) {
            cells.back() += letter;
            at += letter == '"' ? 1 : 0;
            if (!space) kept = cells.back().size();
        }
    }
    cells.back().resize(kept);
    return cells;
}

struct Header {
    char separator;
    std::array<size_t, 4> columns;
};

/// Spreadsheets save with commas, semicolons or tabs, and people add titles and move columns.
std::optional<Header> headerIn(std::string_view line) {
    for (const char separator : {',', ';', '\t', '|'}) {
        const std::vector<std::string> cells = cellsOf(lowerAscii(line), separator);
        Header header{separator, {}};
        std::ranges::transform(kColumns, header.columns.begin(), [&](std::string_view name) {
            return size_t(std::ranges::find(cells, name) - cells.begin());
        });
        if (std::ranges::max(header.columns) < cells.size()) return header;
    }
    return std::nullopt;
}

}  // namespace

std::string tableToCsv(const WeightTable& table) {
    std::string text = "mesh,vertex,bone,weight\n";
    for (const WeightTable::Part& part : table.parts) {
        for (const auto& [vertex, bone, weight] : part.entries) {
            text += cellOf(part.name) + "," + std::to_string(vertex) + "," + cellOf(table.bones[bone]) + "," +
                    numberText(weight) + "\n";
        }
    }
    return text;
}

WeightTable tableFromCsv(const std::string& text) {
    WeightTableBuilder builder;
    std::optional<Header> header;
    size_t number = 0;
    for (const std::string_view line : linesOf(text)) {
        ++number;
        if (!header) {
            header = headerIn(line);
            continue;
        }
        std::vector<std::string> cells = cellsOf(line, header->separator);
        if (std::ranges::all_of(cells, &std::string::empty)) continue;
        try {
            const auto [mesh, vertex, bone, weight] = header->columns;
            if (std::ranges::max(header->columns) >= cells.size()) throw Error(phrase("it lacks a column"));
            // No weight has thousands, so a comma in one is a decimal comma.
            std::ranges::replace(cells[weight], ',', '.');
            // And no vertex number has decimals, so 1.234 would be a thousands mark; refuse it, and 1.000 too.
            const bool plain = cells[vertex].find_first_of(".,") == std::string::npos || cells[vertex].ends_with(".0");
            if (header->separator == ',' && weight + 1 < cells.size() && weight == 3 &&
                parseNumber(cells[weight + 1]) && cells[weight].size() == 1) {
                throw Error(
                    phrase("its weight is split by a decimal comma; put it in quotes, or save with semicolons"));
            }
            builder.add(nameIn(cells[mesh]), nameIn(cells[bone]), plain ? parseNumber(cells[vertex]) : std::nullopt,
                        parseNumber(cells[weight]));
        } catch (const Error& error) {
            throw Error(phrase("line %1: %2", std::to_string(number), error.what()));
        }
    }
    if (!header) throw Error(phrase("it has no header with the columns mesh, vertex, bone and weight"));
    return std::move(builder.table);
}

}  // namespace sinew
