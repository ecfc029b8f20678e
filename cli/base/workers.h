/// The program's threads, which the indexes share.
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include <closeby.h>

typedef struct workers {
    const closeby_executor *executor;
    uint32_t count;
} workers;

/// Calls task(job, piece) for each piece, handing them out in order to whichever thread is free.
void workers_run(const workers *team, closeby_task *task, void *job, uint32_t pieces);

#endif
