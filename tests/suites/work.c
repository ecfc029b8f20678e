// The work that queries do, counted by traces and never by the clock: it must not grow over a long
// game, nor on awkward input.
#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/choice.h"

#include <time.h>

static uint64_t work_in(const closeby_trace *trace)
{
    return trace->candidates_tested + trace->cells_visited;
}

/// Of one query of each kind, on average.
static uint64_t work_on(const closeby_index *index, const scene *world)
{
    closeby_trace trace = {0};
    uint32_t hash = 0;
    for (size_t row = 0; row < 500; row++)
        digest_singles(&hash, index, world, row, &trace);
    return work_in(&trace) / 500;
}

TEST(queries_look_at_a_small_part_of_the_items)
{
    static const char *const names[] = {"crowd",   "plazas",  "islands",
                                        "outlier", "boxes2d", "boxes3d"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene world = make_scene(names[i], 50000, 1);
        for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_TREE; structure++) {
            // Boxes of very different sizes are no work for a grid.
            if (structure == CLOSEBY_GRID && world.max)
                continue;
            closeby_index *index = open_index((closeby_options){
                .dims = world.dims, .structure = structure, .radius = world.radius});
            assert_ok(set_scene(index, &world));
            uint64_t work = work_on(index, &world);
            if (work > world.count / 10)
                fail_msg("%s looks at %d on %s", structure_names[structure], (int)work, names[i]);
            closeby_index_destroy(index);
        }
        scene_free(&world);
    }
}

static uint64_t nearest_work(const char *name, const uint32_t *layers, uint32_t wanted)
{
    scene world = make_scene(name, 50000, 1);
    closeby_index *index = open_index((closeby_options){.dims = world.dims});
    closeby_result *result = open_result();
    closeby_points points = points_of(&world, 0, world.count);
    points.layers = layers;
    assert_ok(closeby_set_points(index, &points));
    closeby_trace trace = {0};
    const closeby_query query = {.layers = wanted, .row_count = 500, .trace = &trace};
    assert_ok(closeby_all_nearest(index, 5, &query, result));
    assert_int_equal(closeby_result_total(result), 5 * 500);
    closeby_result_destroy(result);
    closeby_index_destroy(index);
    scene_free(&world);
    return work_in(&trace);
}

TEST(nearest_has_no_cliffs)
{
    static const char *const names[] = {"islands", "spot",   "line",        "diagonal",
                                        "lattice", "sorted", "exponential", "outlier"};
    uint64_t ordinary = nearest_work("plazas", NULL, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t work = nearest_work(names[i], NULL, 0);
        if (work > 5 * ordinary)
            fail_msg("%s takes %d times the work", names[i], (int)(work / ordinary));
    }
    static uint32_t layers[50000];
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        layers[i] = i % 5000 == 0 ? 2 : 1;
    assert_in_range(nearest_work("plazas", layers, 2), 1, 5 * ordinary);
}

TEST(a_million_moves_leave_the_tree_as_good_as_new)
{
    scene world = make_scene("plazas", 10000, 1);
    closeby_index *index = open_index((closeby_options){.structure = CLOSEBY_TREE});
    chooser from = {.seed = 1};
    assert_ok(set_scene(index, &world));
    for (int move = 0; move < 1000000; move++) {
        uint32_t id = choose(&from, (uint32_t)world.count);
        float *at = &world.min[2 * (size_t)id];
        at[0] += (float)between(&from, -20, 20);
        at[1] += (float)between(&from, -20, 20);
        assert_ok(closeby_move(index, id, &(closeby_item){.position = {at[0], at[1]}}));
    }
    uint64_t nodes = stats_of(index).nodes;
    uint64_t work = work_on(index, &world);
    assert_ok(set_scene(index, &world));
    assert_in_range(nodes, 1, stats_of(index).nodes * 6 / 5);
    assert_in_range(work, 1, work_on(index, &world) * 6 / 5);
    closeby_index_destroy(index);
    scene_free(&world);
}

enum { LIVING = 400, FRAMES = 100000, PHASES = 5 };

/// The items drift ever farther east, and no id is used twice.
static void soak_frame(closeby_index *index, uint32_t frame, chooser *from, closeby_trace *trace)
{
    closeby_item places[3] = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        places[i].position[0] = frame * 0.01 + between(from, 0, 30);
        places[i].position[1] = between(from, 0, 30);
    }
    assert_ok(closeby_insert(index, frame * 7919, &places[0]));
    if (frame < LIVING)
        return;
    assert_ok(closeby_remove(index, (frame - LIVING) * 7919));
    assert_ok(closeby_move(index, (frame - choose(from, LIVING)) * 7919, &places[1]));

    uint32_t ids[3];
    double distances[3];
    closeby_hits hits = {ids, distances, COUNT_OF(ids), 0};
    const closeby_query query = {.trace = trace};
    assert_ok(closeby_within(index, places[2].position, 1, &query, &hits));
    assert_ok(closeby_nearest(index, places[2].position, &query, &hits));
    assert_int_equal(hits.count, COUNT_OF(ids));
}

TEST(a_long_game_keeps_memory_and_work_flat)
{
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_SCAN; structure++) {
        ledger book;
        open_ledger(&book);
        closeby_index *index = open_index(
            (closeby_options){.structure = structure, .radius = 1, .allocator = &book.allocator});
        chooser from = {.seed = 1};
        closeby_trace traces[PHASES] = {0};
        size_t bytes[PHASES];
        for (uint32_t phase = 0, frame = 0; phase < PHASES; phase++) {
            clock_t start = clock();
            while (frame < (phase + 1) * (FRAMES / PHASES))
                soak_frame(index, frame++, &from, &traces[phase]);
            bytes[phase] = book.bytes;
            print_message("%s, to frame %u: %zu bytes, %.0f ms\n", structure_names[structure],
                          frame, book.bytes, 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC);
            assert_in_range(work_in(&traces[phase]), 1, work_in(&traces[0]) * 6 / 5);
        }
        assert_in_range(bytes[PHASES - 1], 1, bytes[1] * 11 / 10);
        assert_int_equal(closeby_row_count(index), LIVING + 1);
        closeby_index_destroy(index);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(queries_look_at_a_small_part_of_the_items),
        LIST(nearest_has_no_cliffs),
        LIST(a_million_moves_leave_the_tree_as_good_as_new),
        LIST(a_long_game_keeps_memory_and_work_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
