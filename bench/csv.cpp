#include "items.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

namespace
{
using Row = std::vector<std::string>;

std::vector<Row> read_rows(const std::string &path)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw std::runtime_error("cannot open " + path);
    std::string text = (std::ostringstream() << file.rdbuf()).str();

    std::vector<Row> rows(1);
    auto field = [](void *bytes, size_t size, void *to) {
        static_cast<std::vector<Row> *>(to)->back().emplace_back(static_cast<char *>(bytes), size);
    };
    auto end_row = [](int, void *to) { static_cast<std::vector<Row> *>(to)->emplace_back(); };
    csv_parser parser;
    csv_init(&parser, 0);
    bool whole = csv_parse(&parser, text.data(), text.size(), field, end_row, &rows) == text.size();
    csv_fini(&parser, field, end_row, &rows);
    csv_free(&parser);
    rows.pop_back();
    if (!whole || rows.size() < 2)
        throw std::runtime_error(path + " is not a CSV table with a header and rows");
    return rows;
}

/// The positions of as many of `names` as the header has, up to the first that it lacks.
std::vector<size_t> columns(const Row &header, std::initializer_list<const char *> names)
{
    std::vector<size_t> found;
    for (const char *name : names) {
        auto at = std::ranges::find(header, name);
        if (at == header.end())
            break;
        found.push_back(at - header.begin());
    }
    return found;
}
} // namespace

Frames read_csv(const std::string &path)
{
    std::vector<Row> rows = read_rows(path);
    const Row &header = rows[0];
    auto number = [&](size_t row, size_t column) {
        std::string text = column < rows[row].size() ? rows[row][column] : "";
        float value = NAN;
        const char *end = text.data() + text.size();
        if (std::from_chars(text.data(), end, value).ptr != end || !std::isfinite(value))
            throw std::runtime_error(
                fmt::format("{}: {} in data row {} is not a number", path, header[column], row));
        return value;
    };

    auto frame = columns(header, {"frame"});
    auto upper = columns(header, {"max_x", "max_y", "max_z"});
    auto lower = upper.empty() ? columns(header, {"x", "y", "z"})
                               : columns(header, {"min_x", "min_y", "min_z"});
    if (lower.empty())
        lower = columns(header, {"longitude", "latitude"});
    if (lower.size() < 2 || (!upper.empty() && upper.size() != lower.size()))
        throw std::runtime_error(
            path + " needs columns x,y[,z], or longitude,latitude, or min_x ... max_y[,max_z]");

    std::map<float, Items> by_frame;
    for (size_t row = 1; row < rows.size(); row++) {
        Items &items = by_frame[frame.empty() ? 0 : number(row, frame[0])];
        items.dims = lower.size();
        items.shape = upper.empty() ? CLOSEBY_POINTS : CLOSEBY_BOXES;
        for (size_t column : lower)
            items.lower.add(number(row, column));
        for (size_t column : upper)
            items.upper.add(number(row, column));
    }
    Frames frames;
    for (auto &entry : by_frame)
        frames.push_back(std::move(entry.second));
    return frames;
}
