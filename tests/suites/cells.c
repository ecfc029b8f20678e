// Cells and statistics: how the structures split, merge and describe themselves.
#include "fixtures/rig.h"
#include "fixtures/world.h"

static position example[] = {{2.5, 2},     {13, 3.5},    {3.2, 12.8},  {6, 7},     {2, 9},
                             {11.6, 11.2}, {11.9, 11.5}, {11.7, 11.4}, {12, 11.1}, {11.8, 11.3}};

static const closeby_options example_options = {
    .bounds_max = {16, 16}, .capacity = 2, .max_depth = 4};

/// The leaf that has this lower corner.
static closeby_cell leaf_at(const closeby_index *index, double x, double y)
{
    closeby_cell cells[256];
    size_t count;
    assert_ok(closeby_cells(index, cells, COUNT_OF(cells), &count));
    assert_in_range(count, 1, COUNT_OF(cells));
    for (size_t i = 0; i < count; i++) {
        if (cells[i].leaf && cells[i].min[0] == x && cells[i].min[1] == y)
            return cells[i];
    }
    fail_msg("no leaf starts at %g, %g", x, y);
    return cells[0];
}

static void check_example(closeby_index *index)
{
    closeby_stats stats = stats_of(index);
    assert_int_equal(stats.leaves, 13);
    assert_int_equal(stats.nodes, 17);
    assert_int_equal(stats.depth, 4);
    assert_int_equal(stats.largest_cell, 4);
    assert_int_equal(stats.occupied_cells, 5);
    assert_true(stats.mean_cell == 2);
    closeby_cell crowded = leaf_at(index, 11, 11);
    assert_int_equal(crowded.count, 4);
    assert_int_equal(crowded.depth, 4);
    assert_true(crowded.max[0] == 12 && crowded.max[1] == 12);

    for (uint32_t id = 0; id < COUNT_OF(example); id++)
        assert_ok(closeby_remove(index, id));
    assert_int_equal(stats_of(index).nodes, 1);
    assert_true(stats_of(index).merges > 0);
}

TEST(the_worked_example_in_bulk_and_one_by_one)
{
    EACH_SETUP (r) {
        if (r->options.structure != CLOSEBY_TREE)
            continue;
        reopen(r, example_options);
        set_points(r, example, COUNT_OF(example));
        assert_int_equal(stats_of(r->index).splits, 0);
        check_example(r->index);

        reopen(r, example_options);
        for (uint32_t id = 0; id < COUNT_OF(example); id++)
            insert_point(r->index, id, example[id]);
        assert_true(stats_of(r->index).splits > 0);
        check_example(r->index);
    }
}

TEST(splitting_follows_the_options)
{
    EACH_SETUP (r) {
        if (r->options.structure != CLOSEBY_TREE)
            continue;
        reopen(r, (closeby_options){.bounds_max = {8, 8}, .capacity = 1});
        set_points(r, POINTS({4, 4}, {1, 1}));
        assert_int_equal(leaf_at(r->index, 4, 4).count, 1);
        set_points(r, POINTS({1, 1}, {1, 1}, {1, 1}));
        assert_int_equal(stats_of(r->index).largest_cell, 3);
        set_points(r, POINTS({0, 0}, {0x1p-20, 0}));
        assert_int_equal(stats_of(r->index).depth, 23);
        assert_int_equal(stats_of(r->index).leaves, 1 + 3 * 23);

        reopen(r, (closeby_options){.bounds_max = {8, 8}, .capacity = 1, .min_cell_size = 2});
        set_points(r, POINTS({0, 0}, {0.5, 0}));
        assert_int_equal(leaf_at(r->index, 0, 0).count, 2);
        assert_true(leaf_at(r->index, 0, 0).max[0] == 2);
    }
}

TEST(a_grid_lists_its_occupied_cells)
{
    EACH_SETUP (r) {
        if (r->options.structure != CLOSEBY_GRID)
            continue;
        reopen(r, (closeby_options){.radius = 2});
        set_points(r, POINTS({0, 0}, {1, 1}, {0.5, 1}, {5, 1}));
        closeby_stats stats = stats_of(r->index);
        assert_true(stats.cell_size >= 2 && stats.cell_size < 2.01);
        assert_int_equal(stats.occupied_cells, 2);
        assert_int_equal(stats.largest_cell, 3);
        assert_true(stats.mean_cell == 2);
    }
}

TEST(statistics_name_what_is_in_use)
{
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_SPHERES, ITEMS({.radius = 1}, {.min = {4, 4}}));
        closeby_stats stats = stats_of(r->index);
        assert_in_range(stats.structure, CLOSEBY_GRID, CLOSEBY_SCAN);
        if (r->options.structure != CLOSEBY_AUTO && r->options.structure != CLOSEBY_HYBRID)
            assert_int_equal(stats.structure, r->options.structure);
        assert_int_equal(stats.simd, r->options.simd);
        assert_int_equal(stats.shape, CLOSEBY_SPHERES);
        assert_int_equal(stats.items, 2);
        assert_int_equal(stats.threads, 1);
        assert_true(strlen(stats.reason) > 0);
    }
}

TEST(a_short_list_of_cells_is_not_overrun)
{
    EACH_SETUP (r) {
        reopen(r, example_options);
        set_points(r, example, COUNT_OF(example));
        closeby_cell cells[2] = {[1] = {.count = 99}};
        size_t count;
        assert_ok(closeby_cells(r->index, cells, 1, &count));
        assert_int_equal(count, stats_of(r->index).nodes);
        assert_int_equal(cells[0].depth, 0);
        assert_int_equal(cells[1].count, 99);
    }
}

static uint32_t chosen_for(const char *name, size_t count, double radius)
{
    scene made = make_scene(name, count, 1);
    closeby_index *index = open_index((closeby_options){.dims = made.dims, .radius = radius});
    assert_ok(set_scene(index, &made));
    uint32_t structure = stats_of(index).structure;
    closeby_index_destroy(index);
    scene_free(&made);
    return structure;
}

TEST(the_default_follows_the_hint_the_count_and_the_crowding)
{
    assert_int_equal(chosen_for("crowd", 8, 1), CLOSEBY_SCAN);
    assert_int_equal(chosen_for("crowd", 10000, 1), CLOSEBY_GRID);
    assert_int_equal(chosen_for("islands", 10000, 0), CLOSEBY_TREE);
    assert_int_equal(chosen_for("exponential", 10000, 1), CLOSEBY_TREE);
}

/// The height of the first cell that a 3D scene gets, with the hint of 1.
static double cell_height(const scene *made, closeby_structure structure, int up)
{
    closeby_index *index =
        open_index((closeby_options){.dims = 3, .radius = 1, .structure = structure});
    assert_ok(set_scene(index, made));
    closeby_cell first;
    size_t count;
    assert_ok(closeby_cells(index, &first, 1, &count));
    closeby_index_destroy(index);
    return first.max[up] - first.min[up];
}

TEST(the_default_gives_pillars_to_a_terrain_and_cubes_to_a_volume)
{
    for (int up = 1; up <= 2; up++) {
        scene ramp = make_scene("plane", 10000, 1);
        for (float *at = ramp.min; at < ramp.min + 3 * ramp.count; at += 3) {
            at[3 - up] = at[1];
            at[up] = at[0] / 4;
        }
        assert_true(cell_height(&ramp, CLOSEBY_AUTO, up) > 13);
        assert_true(cell_height(&ramp, CLOSEBY_GRID, up) == 1);
        ramp.min[up] = -1e6F; // One item has fallen through the ground.
        assert_true(cell_height(&ramp, CLOSEBY_AUTO, up) > 1e6);
        scene_free(&ramp);
    }
    scene water = make_scene("dam-break", 10000, 1);
    assert_true(cell_height(&water, CLOSEBY_AUTO, 1) < 1.01);
    assert_true(cell_height(&water, CLOSEBY_AUTO, 2) < 1.01);
    scene_free(&water);
}

TEST(refilling_a_hybrid_leaves_its_still_part_alone)
{
    scene walls = make_scene("boxes2d", 500, 1);
    closeby_index *index = open_index((closeby_options){.structure = CLOSEBY_HYBRID, .radius = 1});
    closeby_index *still = closeby_still(index);
    assert_null(closeby_still(still));
    assert_ok(set_scene(still, &walls));
    closeby_stats before = stats_of(still);
    assert_int_equal(before.structure, CLOSEBY_TREE);

    closeby_points units = points_of(&walls, 0, walls.count);
    units.first_id = 1000;
    assert_ok(closeby_set_points(index, &units));
    assert_int_equal(stats_of(still).nodes, before.nodes);
    assert_int_equal(stats_of(still).bytes, before.bytes);
    assert_true(stats_of(index).bytes > before.bytes);
    closeby_index_destroy(index);
    scene_free(&walls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(the_worked_example_in_bulk_and_one_by_one),
        LIST(splitting_follows_the_options),
        LIST(a_grid_lists_its_occupied_cells),
        LIST(statistics_name_what_is_in_use),
        LIST(a_short_list_of_cells_is_not_overrun),
        LIST(the_default_follows_the_hint_the_count_and_the_crowding),
        LIST(the_default_gives_pillars_to_a_terrain_and_cubes_to_a_volume),
        LIST(refilling_a_hybrid_leaves_its_still_part_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
