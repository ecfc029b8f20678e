// Parallel loops over the host's executor.
#ifndef CLOSEBY_BASE_WORKERS_H
#define CLOSEBY_BASE_WORKERS_H

#include "base/compiler.h"
#include "closeby.h"

/// A count of 0 or 1 means the calling thread alone.
typedef struct cb_workers {
    closeby_executor executor;
    uint32_t count;
} cb_workers;

typedef void cb_range_task(void *job, uint32_t first, uint32_t end, uint32_t worker);

/// As many of the workers as can each get `share` of the `work`, which must pay for waking one.
static inline cb_workers cb_workers_for(const cb_workers *all, uint64_t work, uint32_t share)
{
    uint64_t useful = MIN(work / share, all->count);
    return (cb_workers){all->executor, (uint32_t)MAX(useful, 1)};
}

/// Numbered pieces of work. Each worker takes those of its own share first, so that it meets the
/// data it left in its cache the pass before, and then helps with the other shares.
typedef struct cb_shares {
    uint32_t pieces, workers;
    struct {
        uint64_t taken;
        char own_cache_line[56];
    } shares[CLOSEBY_MAX_THREADS];
} cb_shares;

void cb_share_out(cb_shares *shares, uint32_t pieces, uint32_t workers);

/// Returns false when none is left. `*turn` starts at 0.
bool cb_take_piece(cb_shares *shares, uint32_t worker, uint32_t *turn, uint32_t *piece);

/// Calls the task once for each worker.
void cb_run(const cb_workers *workers, closeby_task *task, void *job);

/// Calls the task on [0, count), in pieces of `grain` that go to whichever worker is free.
void cb_for(const cb_workers *workers, uint32_t count, uint32_t grain, cb_range_task *task,
            void *job);

#endif
