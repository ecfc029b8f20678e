/// The job that compare gives to every structure.
#ifndef CLI_WORKLOAD_H
#define CLI_WORKLOAD_H

#include "options.h"
#include "search/stream.h"

enum { MAX_FRAMES = 64 };

typedef struct frame {
    items items, queries;
} frame;

/// Frame 0 is the input as it is. A small input comes again, turned a little each time, since a CPU
/// learns the branches of one repeated frame and then runs it several times too fast.
typedef struct workload {
    frame frames[MAX_FRAMES];
    uint32_t frame_count;
    question asked; ///< Without its queries, which each frame has.
    bool has_queries;
    bool step;
    uint32_t *sampled;
} workload;

/// `queries` may be NULL. Copies what it needs.
workload workload_make(const settings *given, const items *set, const items *queries,
                       double radius);
void workload_free(workload *job);

question workload_question(const workload *job, uint32_t which);

/// As in "the 5 nearest of each item".
phrase workload_describe(const workload *job);

#endif
