// The edges of rays, cones and planes, which the oracle's band leaves open, in exact numbers.
#include "fixtures/rig.h"
#include "support/choice.h"
#include "support/digest.h"

TEST(a_plane_includes_what_lies_on_it)
{
    EACH_SETUP (r) {
        const closeby_plane right_of_two = {{4, 0}, -8};
        set_points(r, POINTS({1.5, 0}, {2, 5}, {3, -1}));
        assert_set(in_planes(r->index, &right_of_two, 1), IDS(1, 2));
        assert_set(in_planes(r->index, NULL, 0), IDS(0, 1, 2));
        set_shapes(r, CLOSEBY_BOXES, ITEMS({.max = {2, 1}}, {.max = {1.5, 9}}));
        assert_set(in_planes(r->index, &right_of_two, 1), IDS(0));
        set_shapes(r, CLOSEBY_SPHERES, ITEMS({.radius = 1.5}, {.radius = 2}));
        assert_set(in_planes(r->index, &right_of_two, 1), IDS(1));
    }
}

TEST(the_most_planes_all_apply)
{
    closeby_plane planes[CLOSEBY_MAX_PLANES];
    for (int i = 0; i < CLOSEBY_MAX_PLANES; i++)
        planes[i] = (closeby_plane){{1, 0}, -i};
    EACH_SETUP (r) {
        set_points(r, POINTS({30.5, 0}, {31, 0}));
        assert_set(in_planes(r->index, planes, CLOSEBY_MAX_PLANES), IDS(1));
    }
}

TEST(a_cone_includes_its_apex_and_its_range)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {3, 4}, {0, 2}, {-1, 0}, {5.5, 0}, {2, 0}));
        closeby_cone cone = {.direction = {2, 0}, .cosine = 0.5, .range = 5};
        assert_set(in_cone(r->index, cone), IDS(0, 1, 5));
        cone.cosine = 1;
        assert_set(in_cone(r->index, cone), IDS(0, 5));
        cone.cosine = 0;
        assert_set(in_cone(r->index, cone), IDS(0, 1, 2, 5));
        cone.cosine = -1;
        assert_set(in_cone(r->index, cone), IDS(0, 1, 2, 3, 5));
    }
}

TEST(a_narrow_cone_sees_a_wall_with_no_corner_in_view)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.dims = 3});
        set_shapes(r, CLOSEBY_BOXES,
                   ITEMS({.min = {4, -50, -50}, .max = {5, 50, 50}},
                         {.min = {4, 0.25, -50}, .max = {5, 50, 50}},
                         {.min = {4, 2, -50}, .max = {5, 50, 50}}));
        assert_set(in_cone(r->index, (closeby_cone){.direction = {1}, .cosine = 0.99, .range = 9}),
                   IDS(0, 1));
    }
}

TEST(a_ray_includes_its_ends_and_starts_inside_at_zero)
{
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_BOXES,
                   ITEMS({.min = {4, -1}, .max = {4, 1}}, {.min = {-1, -1}, .max = {1, 1}},
                         {.min = {-2, 0}, .max = {0, 1}}, {.min = {4.5, -1}, .max = {5, 1}}));
        found hits = cast(r->index, (closeby_ray){.direction = {4, 0}, .length = 1});
        assert_list(hits, IDS(1, 2, 0));
        assert_memory_equal(hits.distances, AT(0, 0, 1), sizeof(position));
    }
}

TEST(a_thick_ray_hits_points_and_rounds_corners)
{
    EACH_SETUP (r) {
        const closeby_ray ray = {.direction = {1, 0}, .length = 100, .thickness = 5};
        set_points(r, POINTS({10, 5}, {10, 3}, {10, 5.5}));
        found hits = cast(r->index, ray);
        assert_list(hits, IDS(1, 0));
        assert_true(hits.distances[0] == 6 && hits.distances[1] == 10);
        set_shapes(r, CLOSEBY_BOXES, ITEMS({.min = {10, 3}, .max = {12, 4}}));
        assert_true(cast(r->index, ray).distances[0] == 6);
    }
}

TEST(a_thin_ray_hits_a_point_that_lies_on_it)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({3, 1}, {3, 1.25}));
        assert_list(cast(r->index, (closeby_ray){{0, 1}, {1, 0}, 9, 0}), IDS(0));
    }
}

/// Rows of points lie a rounding error to either side of the borders of cells.
TEST(a_long_ray_along_a_cell_border_loses_nothing)
{
    enum { ROWS = 120, COLUMNS = 100, POINT_COUNT = ROWS * COLUMNS };
    static float x[ROWS][COLUMNS];
    static float y[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++) {
        float border = (float)(row * 0.1);
        for (int column = 0; column < COLUMNS; column++) {
            x[row][column] = (float)(column * 0.2);
            y[row][column] = row % 2 ? border : nextafterf(border, 0);
        }
    }
    EACH_FLOAT_SETUP (r) {
        reopen(r, (closeby_options){.cell_size = 0.1});
        assert_ok(closeby_set_points(r->index,
                                     &(closeby_points){.x = *x, .y = *y, .count = POINT_COUNT}));
        for (int row = 0; row < ROWS; row++)
            assert_int_equal(cast(r->index, (closeby_ray){{-1, y[row][0]}, {1, 0}, 99, 0}).count,
                             COLUMNS);
    }
}

TEST(a_segment_of_no_length_finds_what_it_is_in)
{
    EACH_SETUP (r) {
        const closeby_ray still = {.origin = {1, 1}, .length = 1};
        const item items[] = {{.min = {0, 0}, .max = {2, 2}, .radius = 2},
                              {.min = {3, 0}, .max = {4, 2}, .radius = 1}};
        for (closeby_shape shape = CLOSEBY_BOXES; shape <= CLOSEBY_SPHERES; shape++) {
            set_shapes(r, shape, items, COUNT_OF(items));
            assert_list(cast(r->index, still), IDS(0));
        }
    }
}

TEST(a_direction_may_be_very_short)
{
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_SPHERES, ITEMS({.min = {8, 3}, .radius = 5}));
        found hits = cast(r->index, (closeby_ray){.direction = {0x1p-90}, .length = INFINITY});
        assert_true(hits.count == 1 && hits.distances[0] == 0x1p92);
        set_shapes(r, CLOSEBY_SPHERES, ITEMS({.min = {0x8p55, 0x3p55}, .radius = 0x5p55}));
        hits = cast(r->index, (closeby_ray){.direction = {0x1p-10}, .length = INFINITY});
        assert_true(hits.count == 1 && hits.distances[0] == 0x1p67);
    }
}

TEST(circles_are_not_their_boxes)
{
    EACH_SETUP (r) {
        set_shapes(
            r, CLOSEBY_SPHERES,
            ITEMS({.radius = 2}, {.min = {3, 4}, .radius = 3}, {.min = {-3, -3}, .radius = 2}));
        assert_pairs(r, 0, IDS(0, 1));
        assert_set(in_box(r->index, AT(1.5, -3), AT(3, -1.5)), NO_IDS);
    }
}

/// Here a root and a subtraction round, which pruning by boxes must allow for.
TEST(a_distance_between_any_two_shapes_finds_the_pair_again)
{
    EACH_SETUP (r) {
        chooser from = {.seed = 1};
        reopen(r, (closeby_options){.capacity = 1});
        closeby_index *askers = open_index(r->options);
        for (int round = 0; round < 270; round++) {
            item asker = {.max = {0.25, 0.25}, .radius = between(&from, 0, 3)};
            item items[] = {{.max = {9, 9}, .radius = 0.5}, {.min = {99, 99}, .max = {99, 99}}};
            items->min[0] = between(&from, 3, 5);
            items->min[1] = between(&from, 0, 5);
            assert_ok(update_items(askers, SET, &asker, 1, plain_layout(r, round % 3)));
            set_shapes(r, round / 3 % 3, items, COUNT_OF(items));

            closeby_view view;
            const closeby_query query = {.flags = CLOSEBY_DISTANCES};
            assert_ok(closeby_pairs_between(askers, r->index, 20, &query, r->result));
            assert_ok(closeby_result_view(r->result, &view));
            assert_int_equal(view.total, 1);
            assert_ok(
                closeby_pairs_between(askers, r->index, view_distance(&view, 0), NULL, r->result));
            assert_int_equal(closeby_result_total(r->result), 1);
        }
        closeby_index_destroy(askers);
    }
}

TEST(doubles_are_not_narrowed)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({1e9, 0}, {1e9 + 0.001, 0}, {1e9 + 0.003, 0}));
        if (r->options.precision == CLOSEBY_DOUBLE)
            assert_pairs(r, 0.0015, IDS(0, 1));
        else
            assert_pairs(r, 0, IDS(0, 1, 0, 2, 1, 2));
    }
}

#ifdef __x86_64__
#include <pmmintrin.h>

/// Only what the contract's own steps would flush is lost: squares of gaps below about 1e-19.
TEST(flush_to_zero_changes_only_tiny_gaps)
{
    EACH_FLOAT_SETUP (r) {
        for (int flush = 0; flush < 2; flush++) {
            unsigned modes = _mm_getcsr();
            _mm_setcsr(flush ? modes | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON : modes);
            set_points(r, POINTS({0, 0}, {1e-20, 0}, {1e-18, 0}, {3, 4}, {1e-40, 0}));
            found touching = within(r->index, AT(0, 0), 0);
            found close = nearest(r->index, AT(0, 0), 5, NULL);
            _mm_setcsr(modes);
            assert_int_equal(touching.count, flush ? 3 : 2);
            assert_true(close.distances[3] == 1e-18F && close.distances[4] == 5);
        }
    }
}

TEST(flush_to_zero_invents_no_neighbours_at_distance_zero)
{
    item items[500] = {0};
    chooser from = {.seed = 1};
    for (size_t i = 1; i < COUNT_OF(items); i++)
        items[i] = (item){.min = {between(&from, 0, 100), between(&from, 0, 100)}};
    items[1] = items[2];
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_POINTS, items, COUNT_OF(items));
        unsigned modes = _mm_getcsr();
        _mm_setcsr(modes | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
        closeby_status status = closeby_all_nearest(
            r->index, 3, &(closeby_query){.flags = CLOSEBY_MAX_DISTANCE}, r->result);
        _mm_setcsr(modes);
        assert_ok(status);
        assert_int_equal(closeby_result_total(r->result), 2);
        uint32_t count;
        const uint32_t *twin = closeby_result_row(r->result, 1, &count);
        assert_true(count == 1 && *twin == 2);
    }
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(a_plane_includes_what_lies_on_it),
        LIST(the_most_planes_all_apply),
        LIST(a_cone_includes_its_apex_and_its_range),
        LIST(a_narrow_cone_sees_a_wall_with_no_corner_in_view),
        LIST(a_ray_includes_its_ends_and_starts_inside_at_zero),
        LIST(a_thick_ray_hits_points_and_rounds_corners),
        LIST(a_thin_ray_hits_a_point_that_lies_on_it),
        LIST(a_long_ray_along_a_cell_border_loses_nothing),
        LIST(a_segment_of_no_length_finds_what_it_is_in),
        LIST(a_direction_may_be_very_short),
        LIST(circles_are_not_their_boxes),
        LIST(a_distance_between_any_two_shapes_finds_the_pair_again),
        LIST(doubles_are_not_narrowed),
#ifdef __x86_64__
        LIST(flush_to_zero_changes_only_tiny_gaps),
        LIST(flush_to_zero_invents_no_neighbours_at_distance_zero),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
