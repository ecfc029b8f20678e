// Readers, executors and the pool. These mean most under ThreadSanitizer.
#define _POSIX_C_SOURCE 200809L

#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/digest.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

// The linker sends every pthread_create here.
static int threads_started;
static int failing_thread;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    if (__atomic_add_fetch(&threads_started, 1, __ATOMIC_RELAXED) == failing_thread)
        return EAGAIN;
    return __real_pthread_create(thread, attributes, function, argument);
}

typedef struct started_task {
    pthread_t thread;
    closeby_task *task;
    void *job;
    uint32_t worker;
} started_task;

static void *run_task(void *context)
{
    started_task *started = context;
    started->task(started->job, started->worker);
    return NULL;
}

static void run_on_new_threads(void *context, closeby_task *task, void *job, uint32_t count)
{
    (void)context;
    started_task tasks[CLOSEBY_MAX_THREADS];
    if (count > CLOSEBY_MAX_THREADS)
        abort();
    for (uint32_t worker = 0; worker < count; worker++) {
        tasks[worker] = (started_task){.task = task, .job = job, .worker = worker};
        if (pthread_create(&tasks[worker].thread, NULL, run_task, &tasks[worker]) != 0)
            abort();
    }
    for (uint32_t worker = 0; worker < count; worker++)
        pthread_join(tasks[worker].thread, NULL);
}

static const closeby_executor thread_each = {.run = run_on_new_threads};

static uint32_t digest_queries(const closeby_index *index, const scene *world)
{
    uint32_t hash = DIGEST_START;
    closeby_result *result;
    MUST(closeby_result_create(NULL, &result));
    for (uint32_t kind = 0; kind < BATCH_KINDS; kind++) {
        MUST(ask_batch_of(kind, index, world, result));
        digest_result(&hash, result);
    }
    closeby_result_destroy(result);
    for (uint32_t row = 0; row < 100; row++) {
        uint32_t found_row;
        digest_singles(&hash, index, world, row, NULL);
        MUST(closeby_find(index, row, &found_row));
        digest_word(&hash, found_row);
    }
    closeby_stats stats = {0};
    MUST(closeby_index_stats(index, &stats));
    digest_word(&hash, (uint32_t)stats.nodes);
    return hash;
}

static uint32_t digest_frame(closeby_options options, const char *name, size_t count)
{
    scene world = make_scene(name, count, 1);
    options.radius = 1;
    closeby_index *index = open_index(options);
    assert_ok(set_scene(index, &world));
    uint32_t hash = digest_queries(index, &world);
    closeby_crowd crowd = crowd_of(&world);
    assert_ok(closeby_crowd_step(index, &crowd, 0.02));
    assert_ok(closeby_separation(index, 1, NULL, &crowd.positions));
    for (size_t i = 0; i < 2 * count; i++)
        digest_number(&hash, world.min[i]);
    closeby_index_destroy(index);
    scene_free(&world);
    return hash;
}

TEST(any_executor_gives_the_same_bytes)
{
    static const closeby_options ways[] = {
        {.threads = 3},
        {.threads = 3, .executor = &serial_executor},
        {.threads = CLOSEBY_MAX_THREADS, .executor = &reverse_executor},
        {.threads = 9, .executor = &thread_each},
    };
    static const struct {
        uint32_t structure;
        const char *name;
        size_t count;
    } frames[] = {{CLOSEBY_GRID, "crowd", 70000},
                  {CLOSEBY_TREE, "boxes2d", 40000},
                  {CLOSEBY_SCAN, "crowd", 2000}};
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        closeby_options options = {.structure = frames[i].structure};
        uint32_t alone = digest_frame(options, frames[i].name, frames[i].count);
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            options.threads = ways[way].threads;
            options.executor = ways[way].executor;
            threads_started = 0;
            assert_int_equal(digest_frame(options, frames[i].name, frames[i].count), alone);
            assert_int_equal(threads_started > 0,
                             !options.executor || options.executor == &thread_each);
        }
    }
}

enum { READERS = 6 };

typedef struct reading {
    const closeby_index *index;
    const scene *world;
    uint32_t hashes[READERS];
} reading;

static void read_index(void *job, uint32_t reader)
{
    reading *shared = job;
    shared->hashes[reader] = digest_queries(shared->index, shared->world);
}

/// The readers also compete for the index's pool, and come to it straight after an update.
TEST(many_readers_share_an_index)
{
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_SCAN; structure++) {
        scene world = make_scene("crowd", structure == CLOSEBY_SCAN ? 1000 : 6000, 1);
        closeby_index *index =
            open_index((closeby_options){.structure = structure, .radius = 1, .threads = 2});
        assert_ok(set_scene(index, &world));
        if (structure != CLOSEBY_AUTO)
            insert_point(index, 99999, AT(500, 500));
        reading shared = {.index = index, .world = &world};
        run_on_new_threads(NULL, read_index, &shared, READERS);
        uint32_t alone = digest_queries(index, &world);
        for (int reader = 0; reader < READERS; reader++)
            assert_int_equal(shared.hashes[reader], alone);
        closeby_index_destroy(index);
        scene_free(&world);
    }
}

TEST(a_pool_serves_several_indexes_and_survives_a_fork)
{
    closeby_pool *pool;
    assert_ok(closeby_pool_create(NULL, 3, &pool));
    const closeby_options shared = {.executor = closeby_pool_executor(pool), .threads = 3};
    threads_started = 0;
    uint32_t alone = digest_frame((closeby_options){0}, "crowd", 10000);
    assert_int_equal(digest_frame(shared, "crowd", 10000), alone);
    assert_int_equal(threads_started, 0);

    pid_t child = fork();
    if (child == 0) {
        alarm(120);
        bool same = digest_frame(shared, "crowd", 10000) == alone;
        closeby_pool_destroy(pool);
        _exit(same ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    closeby_pool_destroy(pool);
}

TEST(an_executor_gets_the_core_count_by_default)
{
    closeby_index *index = open_index((closeby_options){.executor = &serial_executor});
    assert_in_range(closeby_core_count(), 1, CLOSEBY_MAX_THREADS);
    assert_int_equal(stats_of(index).threads, closeby_core_count());
    closeby_index_destroy(index);
}

TEST(a_thread_that_cannot_start_gives_a_status_and_leaks_nothing)
{
    ledger book;
    open_ledger(&book);
    const closeby_options options = {
        .structure = CLOSEBY_HYBRID, .threads = 4, .allocator = &book.allocator};
    for (int which = 1; which < 4; which++) {
        closeby_index *index;
        closeby_pool *pool;
        failing_thread = which;
        threads_started = 0;
        assert_int_equal(closeby_index_create(&options, &index), CLOSEBY_ERROR_THREAD);
        threads_started = 0;
        assert_int_equal(closeby_pool_create(&book.allocator, 4, &pool), CLOSEBY_ERROR_THREAD);
        assert_true(!index && !pool && book.bytes == 0);
    }
    failing_thread = 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(any_executor_gives_the_same_bytes),
        LIST(many_readers_share_an_index),
        LIST(a_pool_serves_several_indexes_and_survives_a_fork),
        LIST(an_executor_gets_the_core_count_by_default),
        LIST(a_thread_that_cannot_start_gives_a_status_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
