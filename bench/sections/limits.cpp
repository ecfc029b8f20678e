/// How far the all-within frames are from what one core could do at best.
#include "../handles.h"
#include "../machine.h"
#include "../campaign.h"

namespace
{
/// The distance tests that the items' queries need, asked one at a time.
double candidates(const Items &items)
{
    Index index = make_index({.dims = items.dims, .radius = items.radius});
    auto result = own(closeby_result_create, closeby_result_destroy, nullptr);
    closeby_points points = points_of(items.lower, items.dims, false);
    closeby_trace trace{};
    closeby_query query{.flags = CLOSEBY_COUNT_ONLY, .trace = &trace};
    check(closeby_set_points(index.get(), &points));
    check(closeby_all_within(index.get(), items.radius, &query, result.get()));
    return trace.candidates_tested;
}

/// The input is read, a sorted copy with ids is written and read, and the answer is written.
double least_bytes(const Timing &timing, uint32_t dims)
{
    return timing.items * (4.0 * dims + 2 * (4.0 * dims + 4) + 8) + 4.0 * timing.entries;
}
} // namespace

void sections::limits(Campaign &campaign)
{
    Table table({{"Frame", 26},
                 {"Time", 7},
                 {"MB moved", 0},
                 {"Copy GB/s", 0},
                 {"Share of bandwidth", 0},
                 {"M float operations", 0},
                 {"Peak G/s", 0},
                 {"Share of peak", 0}});
    for (const Source &source :
         {Source{"crowd", 10'000}, {"packed", 100'000}, {"crowd", 1'000'000}, {"fluid", 262'144}}) {
        std::string label = "all within, " + label_of(source);
        if (!campaign.wants(label))
            continue;
        Trial trial =
            campaign.run(label, {{{jobs::all_within, source}, "closeby", library(campaign.setup)}},
                         {.seconds = 0.4});
        if (!trial) {
            table.add({label, excuse(trial)});
            continue;
        }
        const Timing &timing = trial.timings[0];
        Items items = frames_of(source)->front();
        double bytes = least_bytes(timing, items.dims), bandwidth = copy_bandwidth(bytes);
        // For each axis a subtraction and a product, and then a sum or the comparison.
        double operations = candidates(items) * 3 * items.dims, peak = peak_float_rate();
        auto share = [&](double seconds) { return number(100 * seconds / timing.median) + "%"; };
        table.add({label, duration(timing.median), number(bytes / 1e6), number(bandwidth / 1e9),
                   share(bytes / bandwidth), number(operations / 1e6), number(peak / 1e9),
                   share(operations / peak)});
    }
}
