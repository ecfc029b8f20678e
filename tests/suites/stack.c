// Measures stack use, by painting a thread's stack and seeing how much is left untouched.
#define _POSIX_C_SOURCE 200809L

#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"

#include <pthread.h>

enum { STACK_SIZE = 1 << 20, PAINT = 0xC3, SINGLE_BOUND = 48 << 10, OTHER_BOUND = 64 << 10 };

/// A build uses a second worker from 32,768 items.
enum { SMALL = 100, LARGE = 33000 };

/// An item at every power of two, down to the smallest, makes the deepest tree that there is.
enum { TOP_EXPONENT = 59, SPINE = TOP_EXPONENT + 1075, SPINE_ID = 1000000, STILL_ID = 2000000 };

typedef struct workload {
    rig *on;
    scene world;
    layout as;
    item *items; ///< The spine, then the world.
    closeby_index *obstacles;
    bool mirrored;
} workload;

static item *make_items(const scene *world)
{
    item *items = NEW(item, SPINE + world->count);
    for (uint32_t row = 0; row < SPINE + world->count; row++) {
        item *next = &items[row];
        *next = (item){.id = row < SPINE ? SPINE_ID + row : row - SPINE,
                       .layers = 1,
                       .meets = 1,
                       .shape = world->max ? CLOSEBY_BOXES : CLOSEBY_POINTS};
        for (size_t axis = 0; axis < world->dims; axis++) {
            if (row < SPINE) {
                next->min[axis] = next->max[axis] = ldexp(1, TOP_EXPONENT - (int)row);
                continue;
            }
            size_t at = (size_t)next->id * world->dims + axis;
            next->min[axis] = world->min[at];
            next->max[axis] = world->max ? world->max[at] : world->min[at];
        }
    }
    return items;
}

static void insert_spine(closeby_index *index, const workload *work, uint32_t first_id)
{
    for (uint32_t row = 0; row < SPINE; row++) {
        closeby_item one = single_item(&work->items[row]);
        MUST(closeby_insert(index, first_id + row, &one));
    }
}

static void *build_singly(void *context)
{
    workload *work = context;
    MUST(set_scene(work->on->index, &work->world));
    insert_spine(work->on->index, work, SPINE_ID);
    MUST(closeby_index_stats(work->on->index, &(closeby_stats){0}));
    return NULL;
}

static void *build_at_once(void *context)
{
    workload *work = context;
    MUST(update_items(work->on->index, SET, work->items, SPINE + work->world.count, work->as));
    return NULL;
}

static void *ask_singles(void *context)
{
    workload *work = context;
    uint32_t hash = 0;
    digest_singles(&hash, work->on->index, &work->world, 0, NULL);
    digest_singles(&hash, work->on->index, &work->world, 0, &(closeby_trace){0});
    return NULL;
}

static void *ask_batches(void *context)
{
    workload *work = context;
    uint32_t kinds = work->world.count == SMALL ? BATCH_KINDS : 1;
    for (uint32_t kind = 0; kind < kinds; kind++)
        MUST(ask_batch_of(kind, work->on->index, &work->world, work->on->result));
    return NULL;
}

/// The default's grid leaves a search for a layer that is not near to a tree, built on the spot.
static void *ask_mirror(void *context)
{
    enum { PLAIN_ALLOCATIONS = 8 };
    workload *work = context;
    ledger book;
    open_ledger(&book);
    closeby_result *result;
    MUST(closeby_result_create(&book.allocator, &result));
    closeby_query query = {.layers = 2, .row_count = 1000};
    MUST(closeby_all_nearest(work->on->index, 2, &query, result));
    work->mirrored = book.allocations > PLAIN_ALLOCATIONS;
    closeby_result_destroy(result);
    return NULL;
}

static void *separate(void *context)
{
    workload *work = context;
    scene pushes = {.dims = work->world.dims};
    pushes.min = NEW(float, (size_t)closeby_row_count(work->on->index) * pushes.dims);
    closeby_vectors vectors = positions_of(&pushes);
    MUST(closeby_separation(work->on->index, 1, NULL, &vectors));
    free(pushes.min);
    return NULL;
}

static void *step_crowd(void *context)
{
    workload *work = context;
    closeby_crowd crowd = crowd_of(&work->world);
    crowd.obstacles = work->obstacles;
    MUST(closeby_crowd_step(work->on->index, &crowd, 0.02));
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

typedef enum call { SINGLY, AT_ONCE, SINGLES, BATCHES, MIRROR, SEPARATION, STEP, CALLS } call;

static const struct {
    const char *name;
    void *(*function)(void *);
    size_t bound;
} calls[CALLS] = {
    [SINGLY] = {"a set and single inserts", build_singly, OTHER_BOUND},
    [AT_ONCE] = {"a deep set", build_at_once, OTHER_BOUND},
    [SINGLES] = {"single queries", ask_singles, SINGLE_BOUND},
    [BATCHES] = {"batches", ask_batches, OTHER_BOUND},
    [MIRROR] = {"a batch that builds a mirror", ask_mirror, OTHER_BOUND},
    [SEPARATION] = {"separation", separate, OTHER_BOUND},
    [STEP] = {"a crowd step", step_crowd, OTHER_BOUND},
};

typedef struct peak {
    size_t bytes;
    closeby_options options;
    size_t count;
} peak;

static void measure(peak *peaks, call which, workload *work)
{
    size_t used = stack_touched(calls[which].function, work) - stack_touched(do_nothing, NULL);
    if (used > peaks[which].bytes)
        peaks[which] = (peak){used, work->on->options, work->world.count};
}

/// Returns whether a mirror was built.
static bool measure_scene(peak *peaks, rig *r, const char *name, size_t count)
{
    workload work = {r, make_scene(name, count, 1)};
    memset(work.world.min, 0, work.world.dims * sizeof(float));
    if (work.world.max)
        memset(work.world.max, 0, work.world.dims * sizeof(float));
    // Every task runs on the painted stack, on top of its caller.
    reopen(r, (closeby_options){.dims = work.world.dims,
                                .radius = count == LARGE,
                                .capacity = count == SMALL,
                                .threads = 2,
                                .executor = &serial_executor});
    work.as = plain_layout(r, work.world.max ? CLOSEBY_BOXES : CLOSEBY_POINTS);
    work.as.plain = false;
    work.items = make_items(&work.world);
    closeby_index *still = closeby_still(r->index);
    work.obstacles = still ? still : open_index(r->options);
    if (still || r->options.precision == CLOSEBY_FLOAT)
        insert_spine(work.obstacles, &work, STILL_ID);

    if (count == SMALL)
        measure(peaks, SINGLY, &work);
    else
        measure(peaks, AT_ONCE, &work);
    measure(peaks, SINGLES, &work);
    measure(peaks, BATCHES, &work);
    if (r->options.structure != CLOSEBY_GRID) // It would scan, which is slow.
        measure(peaks, MIRROR, &work);
    if (r->options.precision == CLOSEBY_FLOAT) {
        if (!work.world.max)
            measure(peaks, SEPARATION, &work);
        measure(peaks, STEP, &work);
    }
    if (count == SMALL)
        measure(peaks, AT_ONCE, &work);

    if (!still)
        closeby_index_destroy(work.obstacles);
    free(work.items);
    scene_free(&work.world);
    return work.mirrored;
}

TEST(stack_use_is_bounded)
{
    static const char *const scenes[] = {"crowd", "fluid", "boxes2d", "boxes3d"};
    peak peaks[CALLS] = {0};
    EACH_SETUP (r) {
        uint32_t structure = r->options.structure;
        for (size_t i = 0; i < COUNT_OF(scenes); i++)
            measure_scene(peaks, r, scenes[i], SMALL);
        if (structure == CLOSEBY_SCAN || structure == CLOSEBY_HYBRID)
            continue;
        assert_int_equal(measure_scene(peaks, r, "crowd", LARGE), structure == CLOSEBY_AUTO);
        measure_scene(peaks, r, "boxes3d", LARGE);
    }
    for (call which = 0; which < CALLS; which++) {
        const closeby_options *at = &peaks[which].options;
        print_message("%zu bytes of stack in %s (%s, %s, %s, %uD, %zu items)\n", peaks[which].bytes,
                      calls[which].name, structure_names[at->structure], simd_names[at->simd],
                      at->precision == CLOSEBY_DOUBLE ? "double" : "float", at->dims,
                      peaks[which].count);
    }
    for (call which = 0; which < CALLS; which++)
        assert_in_range(peaks[which].bytes, 1, calls[which].bound);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(stack_use_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
