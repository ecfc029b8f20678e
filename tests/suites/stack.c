// Measures stack use, by painting a thread's stack and seeing how much is left untouched.
#define _POSIX_C_SOURCE 200809L

#include "fixtures/rig.h"
#include "fixtures/world.h"

#include <pthread.h>

enum { STACK_SIZE = 4 << 20, PAINT = 0xC3, SINGLE_BOUND = 48 << 10, OTHER_BOUND = 64 << 10 };

typedef struct workload {
    closeby_index *index;
    closeby_result *result;
    scene world;
} workload;

/// A point at every power of two, down to the smallest, makes the deepest tree that there is.
static void *build_and_batch(void *context)
{
    workload *work = context;
    MUST(set_scene(work->index, &work->world));
    for (int exponent = 59; exponent >= -1074; exponent--) {
        double at = ldexp(1, exponent);
        closeby_item one = {
            {at, at, at}, {at, at, at}, .shape = work->world.max ? CLOSEBY_BOXES : 0};
        MUST(closeby_insert(work->index, 1000000 + exponent, &one));
    }
    for (uint32_t kind = 0; kind < BATCH_KINDS; kind++)
        MUST(ask_batch_of(kind, work->index, &work->world, work->result));
    MUST(closeby_index_stats(work->index, &(closeby_stats){0}));
    return NULL;
}

static void *ask_singles(void *context)
{
    workload *work = context;
    uint32_t hash = 0;
    digest_singles(&hash, work->index, &work->world, 0, NULL);
    digest_singles(&hash, work->index, &work->world, 0, &(closeby_trace){0});
    return NULL;
}

static void *step_crowd(void *context)
{
    workload *work = context;
    closeby_crowd crowd = crowd_of(&work->world);
    MUST(closeby_crowd_step(work->index, &crowd, 0.02));
    return NULL;
}

static void *do_nothing(void *context)
{
    return context;
}

static size_t stack_touched(void *(*function)(void *), workload *work)
{
    static _Alignas(4096) unsigned char stack[STACK_SIZE];
    memset(stack, PAINT, sizeof stack);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, sizeof stack), 0);
    assert_int_equal(pthread_create(&thread, &attributes, function, work), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    return sizeof stack - untouched;
}

static void measure(size_t *most, void *(*function)(void *), workload *work)
{
    size_t used = stack_touched(function, work) - stack_touched(do_nothing, NULL);
    *most = used > *most ? used : *most;
}

TEST(stack_use_is_bounded)
{
    size_t singles = 0;
    size_t others = 0;
    EACH_SETUP (r) {
        if (r->options.structure != CLOSEBY_GRID && r->options.structure != CLOSEBY_TREE)
            continue;
        for (int sized = 0; sized < 2; sized++) {
            reopen(r, (closeby_options){.dims = 3, .capacity = 1});
            workload work = {r->index, r->result, make_scene(sized ? "boxes3d" : "fluid", 100, 1)};
            memset(work.world.min, 0, 3 * sizeof(float));
            if (sized)
                memset(work.world.max, 0, 3 * sizeof(float));
            measure(&others, build_and_batch, &work);
            measure(&singles, ask_singles, &work);
            if (r->options.precision == CLOSEBY_FLOAT)
                measure(&others, step_crowd, &work);
            scene_free(&work.world);
        }
    }
    print_message("Stack bytes: %zu in single queries, %zu in other calls\n", singles, others);
    assert_in_range(singles, 1, SINGLE_BOUND);
    assert_in_range(others, 1, OTHER_BOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(stack_use_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
