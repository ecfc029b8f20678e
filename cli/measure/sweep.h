/// One contest at growing sizes, and how each contender's time grows.
#ifndef CLI_SWEEP_H
#define CLI_SWEEP_H

#include "measure/contest.h"

enum { MAX_SIZES = 26 };

typedef struct sweep {
    contest contests[MAX_SIZES]; ///< Each has the same contenders, with the scan second.
    uint32_t count;
} sweep;

/// The size after `size`, or 0 after `largest`. The first comes after 0.
size_t sweep_next_size(size_t size, size_t largest);

/// The sizes at which a contender was measured, which are the first ones.
uint32_t sweep_reach(const sweep *series, uint32_t entry);

/// Of the time against the items, on log-log axes: 1 is linear and 2 is quadratic. Sizes under
/// 1,000 count only if there are too few others. NaN with fewer than two sizes.
double sweep_slope(const sweep *series, uint32_t entry);

/// The largest ratio of the p95 to the mean, over the same sizes.
double sweep_unevenness(const sweep *series, uint32_t entry);

/// The size from which the contender is never slower than the scan, or NaN if there is none.
double sweep_break_even(const sweep *series, uint32_t entry);

#endif
