/// What one core of this machine can do at best.
#pragma once

#include <cstddef>

/// Bytes read plus bytes written in a second, copying within `footprint` bytes of memory.
double copy_bandwidth(size_t footprint);

/// Float lanes multiplied or added in a second, in the widest vectors, unfused.
double peak_float_rate();
