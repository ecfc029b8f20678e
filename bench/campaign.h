/// One run of the benchmark: what was asked for, and what the sections share.
#pragma once

#include "measure.h"
#include "report.h"

#include <optional>

constexpr const char *structure_names[] = {"auto", "grid", "tree", "scan", "hybrid"};
constexpr const char *simd_names[] = {"best", "scalar", "sse2", "neon", "wasm", "avx2", "avx512"};

struct Campaign {
    Setup setup;                      ///< A row's own choices come on top of these.
    std::vector<std::string> filters; ///< A row runs if its label holds all of them.
    std::vector<std::string> files;
    std::optional<double> seconds; ///< For each row, in place of its section's figure.
    uint64_t seed = 1;
    size_t top = 10; ///< The rows to print of a sorted table.
    bool with_peers = true;
    bool full = false;
    bool must_finish = false; ///< A trial that is cut off counts as a failure.

    int rows_run = 0, failures = 0;

    bool wants(const std::string &label) const;
    /// Applies the seed and the time budget. Reports and counts a failure.
    Trial run(const std::string &label, std::vector<Entry> entries, Effort effort);
    void add_peer(std::vector<Entry> &entries, const Task &task, const Peer &peer,
                  uint32_t threads) const;
};

/// The instruction set that closeby uses when it is allowed up to `limit`.
uint32_t simd_in_use(uint32_t limit);

/// Such as "crowd 10k".
std::string label_of(const Source &source);

/// What to print in place of a trial's figures.
inline std::string excuse(const Trial &trial)
{
    return trial.outcome == Trial::cut_off ? "**cut off**" : "**failed**";
}

namespace sections
{
void frames(Campaign &campaign);
void singles(Campaign &campaign);
void files(Campaign &campaign);
void scaling(Campaign &campaign);
void crowds(Campaign &campaign);
void updates(Campaign &campaign);
void variants(Campaign &campaign);
void defaults(Campaign &campaign);
void limits(Campaign &campaign);
void cliffs(Campaign &campaign);
void matrix(Campaign &campaign);
} // namespace sections
