#include "base/workers.h"

#include <stdatomic.h>

typedef struct queue {
    closeby_task *task;
    void *job;
    uint32_t pieces;
    atomic_uint next;
} queue;

static void take_pieces(void *context, uint32_t worker)
{
    (void)worker;
    queue *work = context;
    for (uint32_t piece = work->next++; piece < work->pieces; piece = work->next++)
        work->task(work->job, piece);
}

void workers_run(const workers *team, closeby_task *task, void *job, uint32_t pieces)
{
    queue work = {.task = task, .job = job, .pieces = pieces};
    uint32_t count = team->count < pieces ? team->count : pieces;
    if (count > 1)
        team->executor->run(team->executor->context, take_pieces, &work, count);
    else
        take_pieces(&work, 0);
}
