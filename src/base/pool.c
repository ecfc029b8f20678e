// The bundled threads, behind the same executor that a host's job system would fill in.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE // For sched_getaffinity.
#endif

#include "base/memory.h"

#ifndef __wasm__
#include "base/os.h"

/// Something that threads wait for. They spin at first, since a frame is several short phases.
typedef struct pool_event {
    os_monitor monitor;
    os_atomic has_sleepers;
} pool_event;

enum { SPIN_MICROSECONDS = 200, SPINS_PER_CLOCK_READ = 32 };
#endif

struct closeby_pool {
    closeby_executor executor;
    cb_heap heap;
#ifndef __wasm__
    // The job. Only a thread that has claimed one of its tasks may read these three.
    closeby_task *task;
    void *job;
    uint32_t count;

    os_atomic unclaimed, unfinished, busy, stopping;
    pool_event posted, finished;
    int64_t process; ///< A forked child has none of the threads, and the locks may be held.
    int64_t spin_microseconds;
    uint32_t thread_count;
    os_thread threads[CLOSEBY_MAX_THREADS - 1];
#endif
};

static void run_inline(void *context, closeby_task *task, void *job, uint32_t count)
{
    (void)context;
    for (uint32_t worker = 0; worker < count; worker++)
        task(job, worker);
}

#ifdef __wasm__

static bool start_threads(closeby_pool *pool, uint32_t count)
{
    (void)pool, (void)count;
    return true;
}

static void stop_threads(closeby_pool *pool)
{
    (void)pool;
}

uint32_t closeby_core_count(void)
{
    return 1;
}

#else

static bool is_wanted(closeby_pool *pool)
{
    return os_load(&pool->unclaimed) || os_load(&pool->stopping);
}

static bool is_finished(closeby_pool *pool)
{
    return !os_load(&pool->unfinished);
}

/// May return before `happened` holds, so that a thread that wakes too late for one phase spins
/// for the next.
static void await_event(closeby_pool *pool, pool_event *event, bool (*happened)(closeby_pool *))
{
    int64_t deadline = os_microseconds() + pool->spin_microseconds;
    do {
        for (int spin = 0; spin < SPINS_PER_CLOCK_READ; spin++) {
            if (happened(pool))
                return;
            os_relax();
        }
    } while (os_microseconds() < deadline);

    // Either this thread sees the event, or the one that announces it sees the flag.
    os_lock(&event->monitor);
    os_exchange(&event->has_sleepers, true);
    if (!happened(pool))
        os_wait(&event->monitor);
    os_unlock(&event->monitor);
}

static void announce_event(closeby_pool *pool, pool_event *event)
{
    if (!os_load(&event->has_sleepers) || os_process() != pool->process)
        return;
    os_lock(&event->monitor);
    os_exchange(&event->has_sleepers, false);
    os_unlock(&event->monitor);
    os_wake_all(&event->monitor);
}

static void run_task(closeby_pool *pool, uint32_t worker)
{
    pool->task(pool->job, worker);
    if (os_decrement(&pool->unfinished) == 1)
        announce_event(pool, &pool->finished);
}

static void run_unclaimed_tasks(closeby_pool *pool)
{
    for (uint32_t left; (left = os_load(&pool->unclaimed)) != 0;)
        if (os_replace(&pool->unclaimed, left, left - 1))
            run_task(pool, pool->count - left);
}

/// The caller takes every task that no thread has, so it waits only for work that is under way.
/// In a forked child, that is none.
static void run_on_threads(void *context, closeby_task *task, void *job, uint32_t count)
{
    closeby_pool *pool = context;
    if (count < 2 || os_exchange(&pool->busy, true)) {
        run_inline(context, task, job, count);
        return;
    }
    pool->task = task;
    pool->job = job;
    pool->count = count;
    os_exchange(&pool->unfinished, count);
    os_exchange(&pool->unclaimed, count - 1);
    announce_event(pool, &pool->posted);

    run_task(pool, 0);
    run_unclaimed_tasks(pool);
    while (!is_finished(pool))
        await_event(pool, &pool->finished, is_finished);
    os_exchange(&pool->busy, false);
}

static OS_THREAD_RESULT serve_pool(void *context)
{
    closeby_pool *pool = context;
    while (!os_load(&pool->stopping)) {
        await_event(pool, &pool->posted, is_wanted);
        run_unclaimed_tasks(pool);
    }
    return 0;
}

static bool start_threads(closeby_pool *pool, uint32_t count)
{
    os_monitor_init(&pool->posted.monitor);
    os_monitor_init(&pool->finished.monitor);
    pool->process = os_process();
    // With more threads than cores, one that spins keeps another from its work.
    pool->spin_microseconds = count < closeby_core_count() ? SPIN_MICROSECONDS : 0;
    for (; pool->thread_count < count; pool->thread_count++) {
        if (!os_start(&pool->threads[pool->thread_count], serve_pool, pool))
            return false;
        pool->executor.run = run_on_threads;
    }
    return true;
}

static void stop_threads(closeby_pool *pool)
{
    if (os_process() != pool->process)
        return;
    os_exchange(&pool->stopping, true);
    announce_event(pool, &pool->posted);
    for (uint32_t thread = 0; thread < pool->thread_count; thread++)
        os_join(pool->threads[thread]);
    os_monitor_free(&pool->posted.monitor);
    os_monitor_free(&pool->finished.monitor);
}

uint32_t closeby_core_count(void)
{
    long cores = os_cores();
    return cores < 1 ? 1 : (uint32_t)MIN(cores, CLOSEBY_MAX_THREADS);
}

#endif

closeby_status closeby_pool_create(const closeby_allocator *allocator, uint32_t threads,
                                   closeby_pool **pool)
{
    if (!pool)
        return CLOSEBY_ERROR_ARGUMENT;
    *pool = NULL;
    cb_heap heap;
    if (!cb_heap_init(&heap, allocator))
        return CLOSEBY_ERROR_ARGUMENT;
    if (threads > CLOSEBY_MAX_THREADS)
        return CLOSEBY_ERROR_TOO_MANY;

    closeby_pool *created = cb_allocate(&heap, sizeof *created);
    if (!created)
        return CLOSEBY_ERROR_MEMORY;
    created->heap = heap;
    created->executor = (closeby_executor){run_inline, created};
    if (!start_threads(created, (threads ? threads : closeby_core_count()) - 1)) {
        closeby_pool_destroy(created);
        return CLOSEBY_ERROR_THREAD;
    }
    *pool = created;
    return CLOSEBY_OK;
}

const closeby_executor *closeby_pool_executor(closeby_pool *pool)
{
    return pool ? &pool->executor : NULL;
}

void closeby_pool_destroy(closeby_pool *pool)
{
    if (!pool)
        return;
    stop_threads(pool);
    cb_release(&pool->heap, pool, sizeof *pool);
}
