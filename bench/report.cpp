#include "report.h"

#include <cmath>
#include <cstdio>

Table::~Table()
{
    if (begun_)
        std::puts("");
}

void Table::add(const Cells &cells)
{
    if (!begun_) {
        Cells titles, rules;
        for (const Column &column : columns_) {
            titles.push_back(column.title);
            rules.emplace_back(std::max(column.width, column.title.size()), '-');
        }
        print(titles);
        print(rules);
        begun_ = true;
    }
    print(cells);
}

void Table::print(const Cells &cells) const
{
    for (size_t i = 0; i < columns_.size(); i++)
        fmt::print("| {:<{}} ", i < cells.size() ? cells[i] : "",
                   std::max(columns_[i].width, columns_[i].title.size()));
    std::puts("|");
    std::fflush(stdout);
}

std::string number(double value)
{
    if (value == 0 || !std::isfinite(value))
        return fmt::format("{}", value);
    return fmt::format("{:.{}f}", value, std::max(0, 2 - int(std::floor(std::log10(value)))));
}

std::string duration(double seconds)
{
    if (seconds < 1e-5)
        return number(seconds * 1e9) + " ns";
    return seconds < 1e-3 ? number(seconds * 1e6) + " µs" : number(seconds * 1e3) + " ms";
}

std::string amount(size_t count)
{
    if (count >= 1'000'000)
        return fmt::format("{}m", count / 1e6);
    return count >= 1000 ? fmt::format("{}k", count / 1000) : std::to_string(count);
}
