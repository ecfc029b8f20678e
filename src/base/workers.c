#include "base/workers.h"

void cb_run(const cb_workers *workers, closeby_task *task, void *job)
{
    if (workers->count > 1)
        workers->executor.run(workers->executor.context, task, job, workers->count);
    else
        task(job, 0);
}

void cb_share_out(cb_shares *shares, uint32_t pieces, uint32_t workers)
{
    shares->pieces = pieces;
    shares->workers = workers;
    for (uint32_t worker = 0; worker < workers; worker++)
        shares->shares[worker].taken = 0;
}

bool cb_take_piece(cb_shares *shares, uint32_t worker, uint32_t *turn, uint32_t *piece)
{
    for (; *turn < shares->workers; ++*turn) {
        uint64_t share = (worker + *turn) % shares->workers;
        uint64_t next =
            share * shares->pieces / shares->workers + ATOMIC_ADD(&shares->shares[share].taken, 1);
        *piece = (uint32_t)next;
        if (next < (share + 1) * shares->pieces / shares->workers)
            return true;
    }
    return false;
}

typedef struct shared_loop {
    cb_range_task *task;
    void *job;
    uint32_t count, grain;
    cb_shares shares;
} shared_loop;

static void take_pieces(void *job, uint32_t worker)
{
    shared_loop *loop = job;
    for (uint32_t turn = 0, piece; cb_take_piece(&loop->shares, worker, &turn, &piece);) {
        uint32_t first = piece * loop->grain;
        loop->task(loop->job, first, first + MIN(loop->grain, loop->count - first), worker);
    }
}

void cb_for(const cb_workers *workers, uint32_t count, uint32_t grain, cb_range_task *task,
            void *job)
{
    if (workers->count > 1 && count > grain) {
        shared_loop loop;
        loop.task = task;
        loop.job = job;
        loop.count = count;
        loop.grain = grain;
        cb_share_out(&loop.shares, (count - 1) / grain + 1, workers->count);
        cb_run(workers, take_pieces, &loop);
        return;
    }
    for (uint64_t first = 0; first < count; first += grain)
        task(job, (uint32_t)first, (uint32_t)MIN(first + grain, count), 0);
}
