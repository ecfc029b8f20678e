#include "workers.h"

#include "errors.h"

static closeby_pool *pool;
static _Thread_local uint32_t wanted_workers;

typedef struct dealt_tasks {
    closeby_task *task;
    void *job;
    uint32_t count, workers;
} dealt_tasks;

static void run_hand(void *context, uint32_t worker)
{
    const dealt_tasks *tasks = context;
    for (uint32_t task = worker; task < tasks->count; task += tasks->workers)
        tasks->task(tasks->job, task);
}

static void run_tasks(void *Py_UNUSED(context), closeby_task *task, void *job, uint32_t count)
{
    dealt_tasks tasks = {task, job, count, Py_MIN(wanted_workers, count)};
    if (tasks.workers > 1) {
        const closeby_executor *threads = closeby_pool_executor(pool);
        threads->run(threads->context, run_hand, &tasks, tasks.workers);
    } else {
        run_hand(&tasks, 0);
    }
}

const closeby_executor shared_executor = {.run = run_tasks};

bool read_workers(PyObject *value, uint32_t *workers)
{
    Py_ssize_t count = PyNumber_AsSsize_t(value, NULL);
    if (count == -1 && PyErr_Occurred())
        return false;
    if (count < 1 && count != -1)
        return fail(CLOSEBY_ERROR_ARGUMENT,
                    "workers must be 1 or more, or -1 for all cores, not %R", value);
    *workers = count == -1 ? CLOSEBY_MAX_THREADS : (uint32_t)Py_MIN(count, CLOSEBY_MAX_THREADS);
    return true;
}

bool use_workers(uint32_t workers)
{
    wanted_workers = workers;
    if (workers == 1 || pool)
        return true;
    closeby_status status = closeby_pool_create(NULL, closeby_core_count(), &pool);
    return status == CLOSEBY_OK || fail_status(status);
}

void abandon_pool(void)
{
    pool = NULL;
}
