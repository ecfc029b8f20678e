// Batches that do not suit the default's grid are answered from a tree that the result keeps.
// They must give what an index that is a tree gives.
#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/choice.h"
#include "support/digest.h"

enum { COUNT = 7200, STILL_COUNT = 200, RANGE = 2500, FAR_LAYER = 2, UNUSED_LAYER = 4 };

typedef enum question {
    ALL_WITHIN,
    PAIRS,
    PAIRS_BY_RANGES,
    ALL_NEAREST,
    BATCH_NEAREST,
    CLOSEST_RAYS
} question;

typedef struct misfit {
    const char *name;
    question asked;
    uint32_t stack; ///< Points on each spot.
    double hint;
    uint32_t k, layers;
    double lean;    ///< How far each point of a stack is from the one before.
    bool no_mirror; ///< The grid copes by widening its cells.
} misfit;

static const misfit misfits[] = {
    {"all within on upright stacks", ALL_WITHIN, 16, 0.01, .no_mirror = true},
    {"pairs on upright stacks", PAIRS, 16, 0.01, .no_mirror = true},
    {"all within on leaning stacks", ALL_WITHIN, 16, 0.01, .lean = 0.01},
    {"pairs on leaning stacks", PAIRS, 16, 0.01, .lean = 0.01},
    {"pairs by ranges on leaning stacks", PAIRS_BY_RANGES, 16, 0.01, .lean = 0.01},
    {"all nearest on a far layer", ALL_NEAREST, 1, 1, .k = 2, .layers = FAR_LAYER},
    {"all nearest on an unused layer", ALL_NEAREST, 1, 1, .k = 2, .layers = UNUSED_LAYER},
    {"batch nearest on a far layer", BATCH_NEAREST, 1, 1, .k = 2, .layers = FAR_LAYER},
    {"batch nearest on an unused layer", BATCH_NEAREST, 1, 1, .k = 2, .layers = UNUSED_LAYER},
    {"more neighbours than a stack has", ALL_NEAREST, 36, 1, .k = 40, .lean = 0.25},
    {"closest rays", CLOSEST_RAYS, 16, 0.01, .lean = 0.01},
};

/// Each differs from the one before in dimension or precision.
static const closeby_options variants[] = {
    {.dims = 2},
    {.dims = 3, .threads = 2},
    {.dims = 3, .precision = CLOSEBY_DOUBLE, .structure = CLOSEBY_HYBRID},
    {.dims = 2, .precision = CLOSEBY_DOUBLE, .threads = 2},
    {.dims = 2, .structure = CLOSEBY_HYBRID, .threads = 2},
};

/// Thinly spread stacks, with sparse ids and some absent rows. The still items come last.
static item *make_stacks(const misfit *kind)
{
    uint32_t spots = COUNT / kind->stack;
    item *items = NEW(item, COUNT + STILL_COUNT);
    for (uint32_t row = 0; row < COUNT + STILL_COUNT; row++) {
        chooser spot = {.seed = scramble(row % spots)};
        uint32_t level = row / spots;
        for (size_t axis = 0; axis < 3; axis++)
            items[row].min[axis] = (float)(between(&spot, 0, 1000) + level * kind->lean);
        items[row].id = row * 2654435761U;
        items[row].layers = row % 23 == 5 ? 0 : items[row].min[0] < 500 ? 1 : FAR_LAYER;
        items[row].meets = ALL_LAYERS;
    }
    return items;
}

typedef struct trial {
    const misfit *kind;
    layout as;
    item *items;
    closeby_index *index;
    uint64_t expected;
    size_t plain_allocations; ///< What a result takes when it needs no mirror.
} trial;

static closeby_status cast_rays(const trial *t, const closeby_query *query, closeby_result *result)
{
    closeby_ray *rays = NEW(closeby_ray, RANGE);
    for (size_t i = 0; i < RANGE; i++) {
        rays[i] = (closeby_ray){.length = INFINITY, .thickness = 0.5};
        for (size_t axis = 0; axis < t->as.dims; axis++) {
            rays[i].origin[axis] = t->items[i].min[axis] + 3;
            rays[i].direction[axis] = t->items[i + 1].min[axis] - rays[i].origin[axis];
        }
    }
    closeby_status status = closeby_batch_cast(t->index, rays, RANGE, 1, query, result);
    free(rays);
    return status;
}

static closeby_status ask(const trial *t, closeby_query query, closeby_result *result)
{
    query.flags = CLOSEBY_DISTANCES;
    query.layers = t->kind->layers;
    switch (t->kind->asked) {
    case ALL_WITHIN:
        query.row_count = COUNT;
        return closeby_all_within(t->index, 1, &query, result);
    case ALL_NEAREST:
        query.row_count = COUNT;
        return closeby_all_nearest(t->index, t->kind->k, &query, result);
    case BATCH_NEAREST: {
        input centers = make_input(t->items, COUNT, t->as);
        closeby_status status =
            closeby_batch_nearest(t->index, &centers.boxes.min, t->kind->k, &query, result);
        free_input(&centers);
        return status;
    }
    case CLOSEST_RAYS:
        return cast_rays(t, &query, result);
    default:
        return closeby_pairs(t->index, 1, &query, result);
    }
}

static uint64_t hash_entry(uint64_t owner, uint32_t id, double distance)
{
    uint32_t hash = DIGEST_START;
    digest_number(&hash, distance);
    return scramble(scramble(owner) ^ ((uint64_t)hash << 32 | id));
}

/// A sum over the entries, in which a place in a row counts only if `ranked`.
static uint64_t sum_entries(const closeby_result *result, bool ranked)
{
    closeby_view view;
    uint64_t sum = 0;
    assert_ok(closeby_result_view(result, &view));
    for (size_t at = 0; view.row_count == 0 && at < view.total; at++)
        sum += hash_entry(view.ids[2 * at], view.ids[2 * at + 1], view_distance(&view, at));
    for (size_t row = 0; row < view.row_count; row++) {
        for (uint64_t rank = 0; rank < view.spans[2 * row + 1]; rank++) {
            size_t at = view.spans[2 * row] + rank;
            sum +=
                hash_entry((ranked ? rank << 32 : 0) + row, view.ids[at], view_distance(&view, at));
        }
    }
    return sum;
}

/// A call that runs out of memory must leave the result empty, and succeed when made again.
static uint64_t answer(const trial *t, closeby_result *result)
{
    uint32_t span = t->kind->asked == PAIRS_BY_RANGES ? RANGE : COUNT;
    uint64_t sum = 0;
    for (uint32_t first = 0; first < COUNT; first += span) {
        closeby_query rows = {.first_row = first, .row_count = first + span < COUNT ? span : 0};
        closeby_status status = ask(t, rows, result);
        if (status == CLOSEBY_ERROR_MEMORY) {
            assert_int_equal(closeby_result_total(result), 0);
            status = ask(t, rows, result);
        }
        assert_ok(status);
        sum += sum_entries(result, t->kind->k > 0);
    }
    return sum;
}

/// The ledger counts the allocations that follow.
static closeby_result *open_booked_result(ledger *book)
{
    closeby_result *result;
    open_ledger(book);
    assert_ok(closeby_result_create(&book->allocator, &result));
    book->allocations = 0;
    return result;
}

static trial open_trial(const misfit *kind, closeby_options options)
{
    trial t = {.kind = kind,
               .as = {options.dims, CLOSEBY_POINTS, options.precision == CLOSEBY_DOUBLE},
               .items = make_stacks(kind)};
    // The tree holds a hybrid's still items too, of which no two are close enough to be a pair.
    size_t still_count = options.structure == CLOSEBY_HYBRID ? STILL_COUNT : 0;
    t.index = open_index((closeby_options){
        .dims = options.dims, .precision = options.precision, .structure = CLOSEBY_TREE});
    assert_ok(update_items(t.index, SET, t.items, COUNT + still_count, t.as));
    ledger book;
    closeby_result *result = open_booked_result(&book);
    t.expected = answer(&t, result);
    t.plain_allocations = book.allocations;
    assert_int_equal(closeby_result_total(result) == 0, kind->layers == UNUSED_LAYER);
    closeby_result_destroy(result);
    closeby_index_destroy(t.index);

    options.radius = kind->hint;
    t.index = open_index(options);
    assert_ok(update_items(t.index, SET, t.items, COUNT, t.as));
    if (still_count)
        assert_ok(update_items(closeby_still(t.index), SET, t.items + COUNT, still_count, t.as));
    return t;
}

static void close_trial(trial *t)
{
    closeby_index_destroy(t->index);
    free(t->items);
}

static void assert_agrees(const trial *t, closeby_result *result)
{
    if (answer(t, result) != t->expected)
        fail_msg("%s differs in %uD", t->kind->name, t->as.dims);
}

TEST(one_result_serves_indexes_of_every_kind)
{
    closeby_result *result = open_result();
    for (size_t kind = 0; kind < COUNT_OF(misfits); kind++) {
        for (size_t variant = 0; variant < COUNT_OF(variants); variant++) {
            trial t = open_trial(&misfits[kind], variants[variant]);
            assert_agrees(&t, result);
            close_trial(&t);
        }
    }
    closeby_result_destroy(result);
}

/// Returns the number of allocations that answering took.
static size_t answer_failing_at(const trial *t, size_t fail_at)
{
    ledger book;
    closeby_result *result = open_booked_result(&book);
    book.fail_at = fail_at;
    assert_agrees(t, result);
    closeby_result_destroy(result);
    assert_int_equal(book.bytes, 0);
    return book.allocations;
}

TEST(each_allocation_may_fail)
{
    for (size_t kind = 0; kind < COUNT_OF(misfits); kind++) {
        trial t = open_trial(&misfits[kind], variants[0]);
        size_t allocations = answer_failing_at(&t, 0);
        if (!t.kind->no_mirror && allocations <= t.plain_allocations)
            fail_msg("%s no longer takes a mirror, so it tests none", t.kind->name);
        for (size_t fail_at = 1; fail_at <= allocations; fail_at++)
            answer_failing_at(&t, fail_at);
        close_trial(&t);
    }
}

/// The memory that a result holds after finding each item's nearest in a scene, with its hint.
static size_t bytes_for_nearest(const char *name)
{
    scene world = make_scene(name, 1000, 1);
    closeby_index *index = open_index((closeby_options){.radius = world.radius});
    assert_ok(set_scene(index, &world));
    assert_int_equal(stats_of(index).structure, CLOSEBY_GRID);
    ledger book;
    closeby_result *result = open_booked_result(&book);
    assert_ok(closeby_all_nearest(index, 5, NULL, result));
    size_t bytes = book.bytes;
    closeby_result_destroy(result);
    closeby_index_destroy(index);
    scene_free(&world);
    return bytes;
}

TEST(the_nearest_take_a_mirror_where_they_are_many_cells_away)
{
    assert_true(bytes_for_nearest("plazas") > bytes_for_nearest("packed") + 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(one_result_serves_indexes_of_every_kind),
        LIST(each_allocation_may_fail),
        LIST(the_nearest_take_a_mirror_where_they_are_many_cells_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
