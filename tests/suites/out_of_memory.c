// Plays a script of every call once for each allocation in it, failing that one.
#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/digest.h"

typedef struct play {
    closeby_options options;
    closeby_shape shape;
    const scene *world;
    ledger book;
    closeby_index *index;
    closeby_result *result;
    closeby_changes *changes;
    scene agents;
} play;

/// Items are made of the scene's rows from `first` on, and get the ids from `first_id` on.
static closeby_status give(play *p, closeby_index *index, update how, size_t first, size_t count,
                           uint32_t first_id)
{
    const scene *world = p->world;
    item *items = NEW(item, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = (item){.radius = 0.4, .id = first_id + (uint32_t)i, .layers = 1, .meets = 1};
        for (size_t axis = 0; axis < world->dims; axis++) {
            items[i].min[axis] = world->min[(first + i) * world->dims + axis];
            items[i].max[axis] = items[i].min[axis] + 0.7;
        }
    }
    layout as = {world->dims, p->shape, .plain = how == SET && first == 0};
    closeby_status status = update_items(index, how, items, count, as);
    free(items);
    return status;
}

enum { CREATIONS = 3, UPDATES = 12, SINGLES = 24, FIRST_BATCH = CREATIONS + UPDATES + SINGLES };
enum { FIRST_CLOSING = FIRST_BATCH + BATCH_KINDS, STEPS = FIRST_CLOSING + 6 };

static closeby_status create(play *p, uint32_t step)
{
    if (step == 0)
        return closeby_index_create(&p->options, &p->index);
    if (step == 1)
        return closeby_result_create(&p->book.allocator, &p->result);
    return closeby_changes_create(&p->book.allocator, &p->changes);
}

/// Each is larger than what came before, or takes another path: a patch, a rebuild, new tags.
static closeby_status update_in_bulk(play *p, uint32_t step)
{
    closeby_index *still = closeby_still(p->index);
    uint32_t part = (uint32_t)p->world->count / 8;
    switch (step) {
    case 0:
        return give(p, p->index, INSERT, 0, 3, 0);
    case 1:
        return give(p, p->index, SET, 0, part, 0);
    case 2:
        return still ? give(p, still, SET, 1, part, 1U << 30) : CLOSEBY_OK;
    case 3:
        return give(p, p->index, MOVE, part, 3, 0);
    case 4:
        return give(p, p->index, SET, 0, 2 * part, 0);
    case 5:
        return closeby_remove_ids(p->index, IDS(5, 1, 9));
    case 6:
        return give(p, p->index, SET, 1, 3 * part, 0);
    case 7:
        return give(p, p->index, MOVE, part, 3 * part, 0);
    case 8:
        return give(p, p->index, INSERT, 0, 4, 1U << 20);
    case 9:
        return give(p, p->index, INSERT, 4 * part, 4 * part, 1U << 21);
    case 10:
        return give(p, p->index, MOVE, 0, part / 4, 0);
    default:
        return closeby_remove(p->index, 2);
    }
}

/// Crowds items into one place, and sends others ever farther out.
static closeby_status update_singly(play *p, uint32_t step)
{
    double at = step % 2 ? step * 0.001 : ldexp(-1, (int)step);
    closeby_item one = {{at, at, at}, {at + 1, at + 1, at + 1}, 0.5, .shape = p->shape};
    return step % 3 ? closeby_insert(p->index, (1U << 22) + step, &one)
                    : closeby_move(p->index, 3 + step, &one);
}

static closeby_status close_play(play *p, uint32_t step)
{
    closeby_crowd crowd = crowd_of(&p->agents);
    closeby_vectors pushes = positions_of(&p->agents);
    if (step < 4)
        return step % 2 ? closeby_changes_update(p->changes, p->result)
                        : closeby_pairs(p->index, 1 + step, NULL, p->result);
    if (step == 4)
        return closeby_crowd_step(p->index, &crowd, 0.02);
    return closeby_separation(p->index, 1, NULL, &pushes);
}

static closeby_status take_step(play *p, uint32_t step)
{
    if (step < CREATIONS)
        return create(p, step);
    if (step < CREATIONS + UPDATES)
        return update_in_bulk(p, step - CREATIONS);
    if (step < FIRST_BATCH)
        return update_singly(p, step - CREATIONS - UPDATES);
    if (step < FIRST_CLOSING)
        return ask_batch_of(step - FIRST_BATCH, p->index, p->world, p->result);
    return close_play(p, step - FIRST_CLOSING);
}

/// All that a failed call must leave as it was.
static uint32_t fingerprint(const play *p)
{
    uint32_t hash = DIGEST_START;
    if (!p->changes)
        return hash;
    uint32_t count = closeby_item_count(p->index);
    uint32_t *ids = NEW(uint32_t, count);
    assert_ok(closeby_order(p->index, NULL, ids));
    digest_word(&hash, closeby_row_count(p->index));
    for (uint32_t i = 0; i < count; i++)
        digest_word(&hash, ids[i]);
    free(ids);
    for (size_t row = 0; row < p->world->count; row += p->world->count / 8)
        digest_singles(&hash, p->index, p->world, row, NULL);
    size_t began;
    closeby_changes_began(p->changes, &began);
    digest_word(&hash, (uint32_t)began);
    digest_number(&hash, p->agents.min[0]);
    return hash;
}

typedef struct record {
    uint32_t before[STEPS + 1]; ///< The fingerprint before each step, and at the end.
    uint32_t answers;
    size_t allocations;
} record;

/// With no `clean` record to compare with, makes one.
static record play_through(play p, size_t fail_at, const record *clean)
{
    record made = {.answers = DIGEST_START};
    open_ledger(&p.book);
    p.book.fail_at = fail_at;
    p.options.allocator = &p.book.allocator;
    p.agents = make_scene(p.world->dims == 2 ? "crowd" : "fluid", p.world->count + 100, 2);
    size_t failures = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        made.before[step] = clean ? 0 : fingerprint(&p);
        closeby_status status = take_step(&p, step);
        if (clean && status == CLOSEBY_ERROR_MEMORY) {
            failures++;
            if (fingerprint(&p) != clean->before[step])
                fail_msg("allocation %zu, in step %u, changed the index", fail_at, step);
            if (step >= FIRST_BATCH && step < FIRST_CLOSING)
                assert_int_equal(closeby_result_total(p.result), 0);
            status = take_step(&p, step);
        }
        assert_ok(status);
        if (step >= FIRST_BATCH && step < FIRST_CLOSING)
            digest_result(&made.answers, p.result);
    }
    made.before[STEPS] = fingerprint(&p);
    made.allocations = p.book.allocations;
    closeby_changes_destroy(p.changes);
    closeby_result_destroy(p.result);
    closeby_index_destroy(p.index);
    scene_free(&p.agents);
    assert_int_equal(p.book.bytes, 0);
    assert_int_equal(failures, fail_at > 0);
    return made;
}

static void fail_each_allocation(closeby_options options, closeby_shape shape, const char *name,
                                 size_t count)
{
    scene world = make_scene(name, count, 1);
    options.dims = world.dims;
    options.radius = 1;
    const play start = {.options = options, .shape = shape, .world = &world};
    const record clean = play_through(start, 0, NULL);
    for (size_t fail_at = 1; fail_at <= clean.allocations; fail_at++) {
        record troubled = play_through(start, fail_at, &clean);
        assert_int_equal(troubled.answers, clean.answers);
        assert_int_equal(troubled.before[STEPS], clean.before[STEPS]);
    }
    scene_free(&world);
}

TEST(on_every_structure_and_shape)
{
    EACH_STRUCTURE (structure) {
        for (closeby_shape shape = CLOSEBY_POINTS; shape <= CLOSEBY_SPHERES; shape++)
            fail_each_allocation((closeby_options){.structure = structure}, shape, "crowd", 240);
    }
}

TEST(on_other_trees)
{
    for (uint32_t way = CLOSEBY_STRADDLE_LOOSE; way <= CLOSEBY_STRADDLE_EVERY; way++)
        fail_each_allocation(
            (closeby_options){.structure = CLOSEBY_TREE, .straddle = way, .capacity = 2},
            CLOSEBY_BOXES, "crowd", 120);
    fail_each_allocation((closeby_options){.structure = CLOSEBY_TREE}, CLOSEBY_POINTS, "fluid",
                         120);
}

/// Returns false once the set has all the memory it needs.
static bool fail_a_larger_set(rig *r, const scene *world, size_t fail_at)
{
    static ledger book; // After a failed assertion, the rig's index outlives this call.
    open_ledger(&book);
    // Zeros look like items at the origin, where a search will find them.
    book.filling = 0;
    reopen(r, (closeby_options){.allocator = &book.allocator});
    set_points(r, POINTS({0, 1}, {1, 0}, {1, 1}, {0.5, 1}, {1, 0.5}));
    book.fail_at = book.allocations + fail_at;
    closeby_status status = set_scene(r->index, world);
    if (status) {
        assert_int_equal(status, CLOSEBY_ERROR_MEMORY);
        assert_ok(closeby_all_within(r->index, 2, NULL, r->result));
        assert_int_equal(closeby_result_total(r->result), 5 * 4);
        assert_set(within(r->index, AT(0, 0), 2), IDS(0, 1, 2, 3, 4));
    }
    reopen(r, (closeby_options){0});
    return status;
}

TEST(a_failed_set_adds_no_items)
{
    scene world = make_scene("crowd", 5000, 1);
    EACH_SETUP (r) {
        size_t fail_at = 1;
        while (fail_a_larger_set(r, &world, fail_at))
            fail_at++;
        assert_true(fail_at > 1);
    }
    scene_free(&world);
}

static uint32_t digest_neighbours(const closeby_index *index, closeby_result *result)
{
    uint32_t hash = DIGEST_START;
    assert_ok(closeby_all_within(index, 28, NULL, result));
    digest_result(&hash, result);
    return hash;
}

/// The order of long rows follows the columns that the items have.
TEST(a_failed_insert_adds_no_tags)
{
    scene world = make_scene("crowd", 3000, 1);
    closeby_result *result = open_result();
    closeby_status status = CLOSEBY_ERROR_MEMORY;
    for (size_t later = 1; status != CLOSEBY_OK; later++) {
        ledger book;
        open_ledger(&book);
        closeby_index *index =
            open_index((closeby_options){.capacity = 8, .allocator = &book.allocator});
        assert_ok(set_scene(index, &world));
        uint32_t before = digest_neighbours(index, result);
        book.fail_at = book.allocations + later;
        status = closeby_insert(index, 3000, &(closeby_item){.layers = 1, .meets = 1});
        if (status != CLOSEBY_OK)
            assert_int_equal(digest_neighbours(index, result), before);
        closeby_index_destroy(index);
    }
    closeby_result_destroy(result);
    scene_free(&world);
}

TEST(with_workers)
{
    fail_each_allocation((closeby_options){.threads = 2}, CLOSEBY_POINTS, "crowd", 240);
    for (uint32_t structure = CLOSEBY_GRID; structure <= CLOSEBY_TREE; structure++)
        fail_each_allocation(
            (closeby_options){.structure = structure, .threads = 3, .executor = &reverse_executor},
            CLOSEBY_POINTS, "crowd", 4500);
}

static uint32_t digest_pairs(const closeby_index *index, closeby_result *result)
{
    uint32_t hash = DIGEST_START;
    assert_ok(closeby_pairs(index, 1, NULL, result));
    digest_result(&hash, result);
    return hash;
}

static void run_and_count(void *calls, closeby_task *task, void *job, uint32_t count)
{
    ++*(size_t *)calls;
    reverse_executor.run(NULL, task, job, count);
}

/// Sets `large` over `small`, failing one of its allocations. Returns false once none is left.
static bool fail_a_parallel_set(uint32_t structure, const scene *small, const scene *large,
                                size_t fail_at, uint32_t *answer)
{
    ledger book;
    open_ledger(&book);
    size_t calls = 0;
    closeby_result *result = open_result();
    closeby_index *index =
        open_index((closeby_options){.structure = structure,
                                     .threads = 2,
                                     .allocator = &book.allocator,
                                     .executor = &(closeby_executor){run_and_count, &calls}});
    assert_ok(set_scene(index, small));
    uint32_t before = digest_pairs(index, result);

    book.fail_at = book.allocations + fail_at;
    closeby_status status = set_scene(index, large);
    assert_int_equal(status, book.allocations < book.fail_at ? CLOSEBY_OK : CLOSEBY_ERROR_MEMORY);
    if (status) {
        assert_int_equal(closeby_item_count(index), small->count);
        assert_int_equal(digest_pairs(index, result), before);
        assert_ok(set_scene(index, large));
    }
    assert_true(calls > 0);
    *answer = digest_pairs(index, result);
    closeby_index_destroy(index);
    closeby_result_destroy(result);
    assert_int_equal(book.bytes, 0);
    return status;
}

/// A build uses a second worker from 32,768 items.
TEST(in_a_parallel_build)
{
    scene small = make_scene("crowd", 100, 1);
    scene large = make_scene("islands", 40000, 1);
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_TREE; structure++) {
        uint32_t clean;
        uint32_t troubled;
        assert_false(fail_a_parallel_set(structure, &small, &large, 1000000, &clean));
        size_t fail_at = 1;
        for (; fail_a_parallel_set(structure, &small, &large, fail_at, &troubled); fail_at++)
            assert_int_equal(troubled, clean);
        assert_true(fail_at > 1);
    }
    scene_free(&large);
    scene_free(&small);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(on_every_structure_and_shape), LIST(on_other_trees), LIST(a_failed_set_adds_no_items),
        LIST(a_failed_insert_adds_no_tags), LIST(with_workers),   LIST(in_a_parallel_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
