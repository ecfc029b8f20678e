#include "campaign.h"
#include "handles.h"

#include <algorithm>

bool Campaign::wants(const std::string &label) const
{
    // The space lets a filter such as "1k " mark the end of a word anywhere.
    return std::ranges::all_of(filters, [padded = label + " "](const std::string &filter) {
        return padded.find(filter) != std::string::npos;
    });
}

Trial Campaign::run(const std::string &label, std::vector<Entry> entries, Effort effort)
{
    for (Entry &entry : entries)
        entry.task.source.seed += seed;
    effort.seconds = seconds.value_or(effort.seconds);
    Trial trial = measure(entries, effort, seed + rows_run);
    rows_run++;
    if (trial.outcome == Trial::failed || (must_finish && !trial)) {
        failures++;
        fmt::print(stderr, "{}: {}\n", label, trial.problem);
    }
    return trial;
}

void Campaign::add_peer(std::vector<Entry> &entries, const Task &task, const Peer &peer,
                        uint32_t threads) const
{
    bool too_small_to_share = task.source.count && task.source.count < 10'000;
    if (with_peers)
        for (const Maker &make : peer.tunings(task.job, too_small_to_share ? 1 : threads))
            entries.push_back({task, peer.name, make});
}

uint32_t simd_in_use(uint32_t limit)
{
    closeby_stats stats{};
    check(closeby_index_stats(make_index({.simd = limit}).get(), &stats));
    return stats.simd;
}

std::string label_of(const Source &source)
{
    if (source.count == 0)
        return source.scene.substr(source.scene.find_last_of('/') + 1);
    return source.scene + " " + amount(source.count);
}
