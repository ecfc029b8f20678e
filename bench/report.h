/// Tables in Markdown, padded so that they read well in a terminal too.
#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

using Cells = std::vector<std::string>;

class Table
{
  public:
    struct Column {
        std::string title;
        size_t width;
    };

    explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}
    Table(const Table &) = delete;
    ~Table();

    /// Prints at once, after the header if this is the first row.
    void add(const Cells &cells);

  private:
    void print(const Cells &cells) const;

    std::vector<Column> columns_;
    bool begun_ = false;
};

/// Three significant digits, without an exponent.
std::string number(double value);
std::string duration(double seconds);
/// 100, 10k, 262k, 1m.
std::string amount(size_t count);

inline std::string times(double ratio)
{
    return number(ratio) + "x";
}

inline std::string verdict(bool met)
{
    return met ? "pass" : "**miss**";
}
