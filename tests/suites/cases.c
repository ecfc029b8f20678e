// Small inputs of the kinds that break spatial indexes.
#include "fixtures/rig.h"

static void set_copies(rig *r, size_t count, double at)
{
    item *copies = NEW(item, count);
    for (size_t i = 0; i < count; i++)
        copies[i] = (item){.min = {at, at}};
    set_shapes(r, CLOSEBY_POINTS, copies, count);
    free(copies);
}

TEST(unsplittable_cluster)
{
    EACH_SETUP (r) {
        set_copies(r, 100, 3);
        assert_int_equal(within(r->index, AT(3, 3), 0.5).count, 100);
        assert_ok(closeby_pairs(r->index, 0.5, NULL, r->result));
        assert_int_equal(closeby_result_total(r->result), 4950);
    }
}

TEST(nan_or_infinity)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({7, 7}));
        for (int i = 0; i < 2; i++) {
            assert_int_equal(try_points(r, POINTS({0, 0}, {i ? NAN : -INFINITY, 1}, {1, 0})),
                             CLOSEBY_ERROR_NOT_FINITE);
            assert_mentions(closeby_index_message(r->index), "row 1");
            assert_set(within(r->index, AT(7, 7), 0), IDS(0));
            assert_int_equal(closeby_item_count(r->index), 1);
        }
    }
}

TEST(past_the_limit)
{
    EACH_SETUP (r) {
        assert_int_equal(try_points(r, POINTS({3e30, 0}, {1, 1})), CLOSEBY_ERROR_RANGE);
        assert_mentions(closeby_index_message(r->index), "row 0");
        assert_mentions(closeby_index_message(r->index), "1e18");
    }
}

TEST(negative_coordinates)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.radius = 1.125});
        for (int by = 0; by >= -50; by -= 50) {
            set_points(r, POINTS({by - 0.25, by}, {by + 0.25, by}, {by - 1.25, by}));
            assert_pairs(r, 1.125, IDS(0, 1, 0, 2));
        }
    }
}

TEST(colliding_cell_keys)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.cell_size = 1});
        set_points(r, POINTS({0.5, 0.5}, {1.125, 1.125}));
        assert_ok(closeby_all_within(r->index, 1, NULL, r->result));
        for (uint32_t row = 0; row < 2; row++) {
            uint32_t count;
            const uint32_t *ids = closeby_result_row(r->result, row, &count);
            assert_int_equal(count, 1);
            assert_int_equal(ids[0], 1 - row);
        }
    }
}

TEST(row_stride_aliasing)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.radius = 1});
        set_points(r, POINTS({0.5, 1.5}, {1000.5, 0.5}));
        assert_pairs(r, 1, NO_IDS);
    }
}

TEST(vast_extent)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.dims = 3, .radius = 1});
        set_points(r, POINTS({0, 0, 0}, {0.5, 0, 0}, {1e6, 1e6, 1e6}));
        assert_pairs(r, 1, IDS(0, 1));
        assert_in_range(stats_of(r->index).bytes, 1, 32 << 10);
    }
}

TEST(on_the_boundary)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {3, 4}));
        assert_set(within(r->index, AT(0, 0), 5), IDS(0, 1));
        assert_set(within(r->index, AT(0, 0), 0), IDS(0));
    }
}

TEST(distance_reused)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {1, 1}));
        double distance = nearest(r->index, AT(0, 0), 2, NULL).distances[1];
        assert_set(within(r->index, AT(0, 0), distance), IDS(0, 1));
    }
}

TEST(plain_radius)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0.375, 0}, {0.625, 0}, {3, 0}));
        assert_set(within(r->index, AT(0, 0), 0.5), IDS(0));
        assert_set(within(r->index, AT(0, 0), 4), IDS(0, 1, 2));
    }
}

TEST(k_above_n)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {2, 0}));
        assert_list(nearest(r->index, AT(0.5, 0), 5, NULL), IDS(0, 1));
    }
}

TEST(nothing)
{
    EACH_SETUP (r) {
        assert_set(within(r->index, AT(0, 0), 1), NO_IDS);
        assert_list(nearest(r->index, AT(0, 0), 3, NULL), NO_IDS);
        assert_pairs(r, 1, NO_IDS);
        assert_ok(closeby_set_points(r->index, &(closeby_points){0}));
        assert_ok(closeby_all_nearest(r->index, 3, NULL, r->result));
        assert_int_equal(closeby_result_total(r->result), 0);
        set_points(r, POINTS({0, 0}, {9, 9}));
        assert_pairs(r, 1, NO_IDS);
    }
}

TEST(ties)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({1, 0}, {0, 1}, {-1, 0}, {0, -1}));
        assert_list(nearest(r->index, AT(0, 0), 2, NULL), IDS(0, 1));
        assert_list(nearest(r->index, AT(0, 0), 3, NULL), IDS(0, 1, 2));
    }
}

TEST(cap_keeps_the_closest)
{
    item items[41] = {[40] = {.min = {0.1, 0}}};
    for (int i = 0; i < 40; i++)
        items[i] = (item){.min = {0.9, 0.001 * i}};
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_POINTS, items, COUNT_OF(items));
        assert_list(nearest(r->index, AT(0, 0), 6, &(closeby_query){.max_distance = 1}),
                    IDS(40, 0, 1, 2, 3, 4));
    }
}

TEST(outer_edge)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.bounds_max = {8, 8}, .capacity = 1});
        set_points(r, POINTS({8, 8}, {1, 1}, {7, 7}));
        assert_set(in_box(r->index, AT(7.5, 7.5), AT(8, 8)), IDS(0));
        assert_ok(closeby_remove(r->index, 0));
        assert_set(in_box(r->index, AT(0, 0), AT(8, 8)), IDS(1, 2));
    }
}

TEST(exact_centre)
{
    EACH_SETUP (r) {
        reopen(r,
               (closeby_options){
                   .dims = 3, .bounds_min = {-8, -8, -8}, .bounds_max = {8, 8, 8}, .capacity = 1});
        set_points(r, POINTS({0, 0, 0}, {4, 4, 4}));
        assert_set(in_box(r->index, AT(-1, -1, -1), AT(0, 0, 0)), IDS(0));
        assert_set(in_box(r->index, AT(0, 0, 0), AT(1, 1, 1)), IDS(0));
    }
}

TEST(outside_given_bounds)
{
    EACH_SETUP (r) {
        reopen(r, (closeby_options){.bounds_max = {8, 8}});
        insert_point(r->index, 0, AT(-20, 3));
        assert_set(within(r->index, AT(-20, 3), 1), IDS(0));
    }
}

TEST(remove_after_move)
{
    EACH_SETUP (r) {
        insert_point(r->index, 7, AT(1, 1));
        assert_ok(closeby_move(r->index, 7, &(closeby_item){.position = {90, 90}}));
        assert_ok(closeby_remove(r->index, 7));
        assert_int_equal(closeby_item_count(r->index), 0);
        assert_set(within(r->index, AT(1, 1), 1), NO_IDS);
        assert_set(within(r->index, AT(90, 90), 1), NO_IDS);
    }
}

TEST(reused_id)
{
    EACH_SETUP (r) {
        insert_point(r->index, 0, AT(0, 0));
        assert_ok(closeby_remove(r->index, 0));
        insert_point(r->index, 1, AT(5, 0));
        insert_point(r->index, 0, AT(9, 0));
        found hits = nearest(r->index, AT(0, 0), 3, NULL);
        assert_list(hits, IDS(1, 0));
        assert_true(hits.distances[0] == 5 && hits.distances[1] == 9);
    }
}

TEST(ray_along_a_face)
{
    EACH_SETUP (r) {
        set_shapes(r, CLOSEBY_BOXES, ITEMS({.max = {1, 1}}));
        for (int i = 0; i < 2; i++) {
            closeby_ray ray = {{-1, 1}, {1, i ? -0.0 : 0.0}, INFINITY, 0};
            assert_list(cast(r->index, ray), IDS(0));
            assert_true(cast(r->index, ray).distances[0] == 1);
            ray.origin[1] = 1.5;
            assert_list(cast(r->index, ray), NO_IDS);
        }
    }
}

TEST(stacked_agents)
{
    float first[2] = {0};
    EACH_FLOAT_SETUP (r) {
        float x[2];
        float y[2];
        set_points(r, POINTS({5, 5}, {5, 5}));
        assert_ok(closeby_separation(r->index, 1, NULL, &(closeby_vectors){.x = x, .y = y}));
        assert_near(hypotf(x[0], y[0]), 1, 0.01);
        assert_true(x[0] == -x[1] && y[0] == -y[1]);
        if (first[0] == 0 && first[1] == 0)
            first[0] = x[0], first[1] = y[0];
        assert_true(x[0] == first[0] && y[0] == first[1]);
    }
}

TEST(small_buffer)
{
    EACH_SETUP (r) {
        uint32_t ids[32];
        memset(ids, 0xFF, sizeof ids);
        closeby_hits hits = {.ids = ids, .capacity = 1};
        set_points(r, POINTS({0, 0}, {1, 0}));
        assert_ok(closeby_within(r->index, AT(0, 0), 2, NULL, &hits));
        assert_int_equal(hits.count, 2);
        assert_in_range(ids[0], 0, 1);
        for (size_t i = 1; i < COUNT_OF(ids); i++)
            assert_int_equal(ids[i], UINT32_MAX);
    }
}

TEST(transposed_and_reversed_arrays)
{
    static const float columns[2][3] = {{0, 10, 20}, {0, 1, 2}};
    const closeby_points views[] = {
        {.x = columns[0], .y = columns[1], .count = 3},
        {.x = &columns[0][2], .y = &columns[1][2], .stride = -4, .count = 3},
    };
    EACH_SETUP (r) {
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            assert_ok(closeby_set_points(r->index, &views[i]));
            found hits = nearest(r->index, AT(9, 1), 1, NULL);
            assert_list(hits, IDS(1));
            assert_true(hits.distances[0] == 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(unsplittable_cluster),
        LIST(nan_or_infinity),
        LIST(past_the_limit),
        LIST(negative_coordinates),
        LIST(colliding_cell_keys),
        LIST(row_stride_aliasing),
        LIST(vast_extent),
        LIST(on_the_boundary),
        LIST(distance_reused),
        LIST(plain_radius),
        LIST(k_above_n),
        LIST(nothing),
        LIST(ties),
        LIST(cap_keeps_the_closest),
        LIST(outer_edge),
        LIST(exact_centre),
        LIST(outside_given_bounds),
        LIST(remove_after_move),
        LIST(reused_id),
        LIST(ray_along_a_face),
        LIST(stacked_agents),
        LIST(small_buffer),
        LIST(transposed_and_reversed_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
