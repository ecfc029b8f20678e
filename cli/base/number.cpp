// The one C++ file. C has no shortest exact format, and strtod and printf would take most of a run.
#include "base/number.h"

#include <charconv>
#include <cmath>

bool number_read(const char *start, size_t size, double *value)
{
    const auto [end, error] = std::from_chars(start, start + size, *value);
    if (error == std::errc::result_out_of_range)
        *value = NAN;
    return error != std::errc::invalid_argument && end == start + size;
}

char *number_write(char *to, double value)
{
    return std::to_chars(to, to + NUMBER_ROOM, value).ptr;
}

char *number_write_whole(char *to, uint32_t value)
{
    return std::to_chars(to, to + NUMBER_ROOM, value).ptr;
}
