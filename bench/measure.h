/// Times contenders in turns, in one process, and compares their answers on every run.
#pragma once

#include "contender.h"

/// Entries with the same task and name are tunings of one contender.
struct Entry {
    Task task;
    std::string name;
    Maker make;
};

struct Effort {
    double seconds;             ///< Rounds go on until this has passed.
    int least_rounds = 3;       ///< However long they take.
    size_t longest_turn = 16;   ///< Runs in a row for one contender, if they reach `least_work`.
    size_t least_work = 64'000; ///< In a turn that others follow: see Workload::work.
    bool settle = false;        ///< Warm up on every frame.
    double cut_off = 120;       ///< Processor seconds after which the trial is given up.
};

/// Times are seconds for one run: a frame, an update, or a set of probes.
struct Timing {
    double median, p95, mean;
    double update, query; ///< The medians of the two parts.
    size_t items;         ///< In the largest frame.
    size_t asked;         ///< The probes of one run, or else the items.
    uint64_t entries;     ///< In the answer of one run.
    uint64_t allocations;
    closeby_stats stats;
    char name[48];

    double bytes_per_item() const { return static_cast<double>(stats.bytes) / items; }
};

struct Trial {
    enum Outcome { finished, cut_off, failed } outcome;
    std::string problem;         ///< A cut-off, an error, a crash, or answers that differ.
    std::vector<Timing> timings; ///< For each contender in the entries' order, in its best tuning.

    explicit operator bool() const { return outcome == finished; }
};

/// Runs in a child process, so that a hopeless case can be cut off. The seed orders the turns.
Trial measure(const std::vector<Entry> &entries, const Effort &effort, uint64_t seed);

/// The one with the lowest median, or null if there is none.
const Timing *fastest(std::span<const Timing> timings);

double seconds_now();
