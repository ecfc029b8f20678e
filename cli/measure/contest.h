/// Runs one workload on several structures, checks that they agree, and times them.
#ifndef CLI_CONTEST_H
#define CLI_CONTEST_H

#include "measure/workload.h"

typedef struct contender {
    char name[48];
    closeby_options options;
    bool cut_off; ///< It was hopeless, so that the rest is not measured.
    closeby_stats stats;
    /// Medians, in seconds. A frame is a build and its queries, or a step, which has no parts.
    double build, query, frame;
    double mean, p95; ///< Of the frames.
    uint64_t candidates, visited;
} contender;

/// The default comes first: it gives the answer that the others must give.
typedef struct contest {
    contender contenders[2 * MAX_LIST + 2];
    uint32_t count;
    size_t items;
    uint64_t found; ///< Entries in the answer.
} contest;

/// The contenders that the options ask for. Without `variety`, there is one grid and one tree,
/// unless the options list more.
contest contest_field(const settings *given, const workload *job, bool variety);

/// Measures those that are not yet cut off. Progress goes from `done` to `done + share`.
void contest_run(contest *field, const settings *given, const workload *job, double done,
                 double share);

/// The default, unless another is clearly faster.
const contender *contest_winner(const contest *field);

#endif
