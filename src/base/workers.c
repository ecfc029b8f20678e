#include "base/workers.h"

void cb_run(const cb_workers *workers, closeby_task *task, void *job)
{
    if (workers->count > 1)
        workers->executor.run(workers->executor.context, task, job, workers->count);
    else
        task(job, 0);
}

typedef struct shared_loop {
    cb_range_task *task;
    void *job;
    uint32_t count, grain;
    uint64_t next;
} shared_loop;

static void take_pieces(void *job, uint32_t worker)
{
    shared_loop *loop = job;
    uint64_t first;
    while ((first = ATOMIC_ADD(&loop->next, loop->grain)) < loop->count) {
        uint64_t end = MIN(first + loop->grain, loop->count);
        loop->task(loop->job, (uint32_t)first, (uint32_t)end, worker);
    }
}

void cb_for(const cb_workers *workers, uint32_t count, uint32_t grain, cb_range_task *task,
            void *job)
{
    if (workers->count > 1 && count > grain) {
        cb_run(workers, take_pieces, &(shared_loop){task, job, count, grain, 0});
        return;
    }
    for (uint64_t first = 0; first < count; first += grain)
        task(job, (uint32_t)first, (uint32_t)MIN(first + grain, count), 0);
}
