#include "measure/sweep.h"

#include <math.h>

enum { FIRST_SIZE = 16, SETTLED_SIZE = 1000, SCAN_ENTRY = 1 };

size_t sweep_next_size(size_t size, size_t largest)
{
    if (size == largest)
        return 0;
    // Going from 64 to 125 leads on to round thousands.
    size_t next = size == 0 ? FIRST_SIZE : size == 64 ? 125 : 2 * size;
    return next + next / 3 > largest ? largest : next;
}

static const contender *entry_at(const sweep *series, uint32_t size, uint32_t entry)
{
    return &series->contests[size].contenders[entry];
}

static double log_items(const sweep *series, uint32_t size)
{
    return log((double)series->contests[size].items);
}

uint32_t sweep_reach(const sweep *series, uint32_t entry)
{
    uint32_t reach = 0;
    while (reach < series->count && !entry_at(series, reach, entry)->cut_off)
        reach++;
    return reach;
}

/// Below SETTLED_SIZE, fixed costs hide the growth.
static uint32_t first_settled(const sweep *series, uint32_t reach)
{
    uint32_t first = 0;
    while (first < reach && series->contests[first].items < SETTLED_SIZE)
        first++;
    return reach - first >= 2 ? first : 0;
}

double sweep_slope(const sweep *series, uint32_t entry)
{
    uint32_t reach = sweep_reach(series, entry);
    uint32_t first = first_settled(series, reach);
    double mean = 0;
    for (uint32_t size = first; size < reach; size++)
        mean += log_items(series, size) / (reach - first);
    double covariance = 0;
    double variance = 0;
    for (uint32_t size = first; size < reach; size++) {
        double offset = log_items(series, size) - mean;
        covariance += offset * log(entry_at(series, size, entry)->frame);
        variance += offset * offset;
    }
    return reach >= 2 ? covariance / variance : NAN;
}

double sweep_unevenness(const sweep *series, uint32_t entry)
{
    uint32_t reach = sweep_reach(series, entry);
    double worst = NAN;
    for (uint32_t size = first_settled(series, reach); size < reach; size++)
        worst =
            fmax(worst, entry_at(series, size, entry)->p95 / entry_at(series, size, entry)->mean);
    return worst;
}

/// Above 0 where the contender is faster than the scan.
static double lead_over_scan(const sweep *series, uint32_t size, uint32_t entry)
{
    const contender *scan = entry_at(series, size, SCAN_ENTRY);
    const contender *other = entry_at(series, size, entry);
    if (other->stats.structure == CLOSEBY_SCAN)
        return 0;
    return scan->cut_off ? INFINITY : log(scan->frame / other->frame);
}

double sweep_break_even(const sweep *series, uint32_t entry)
{
    uint32_t reach = sweep_reach(series, entry);
    uint32_t ahead = reach;
    while (ahead > 0 && lead_over_scan(series, ahead - 1, entry) >= 0)
        ahead--;
    if (ahead == reach || entry == SCAN_ENTRY)
        return NAN;
    double after = lead_over_scan(series, ahead, entry);
    if (ahead == 0 || isinf(after))
        return (double)series->contests[ahead].items;
    double before = lead_over_scan(series, ahead - 1, entry);
    double share = before / (before - after);
    return round(
        exp((1 - share) * log_items(series, ahead - 1) + share * log_items(series, ahead)));
}
