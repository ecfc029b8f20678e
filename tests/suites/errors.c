// Bad input gives its own status and a message, and changes nothing.
#include "fixtures/rig.h"

#define assert_refused(status, call) assert_int_equal(call, CLOSEBY_ERROR_##status)

static const float zeros[4];
static const closeby_points two_points = {.x = zeros, .y = zeros, .count = 2};

static uint32_t ids[4];
static double distances[4];
static closeby_hits hits = {ids, distances, 4, 0};

TEST(each_status_has_its_own_text)
{
    for (closeby_status a = CLOSEBY_OK; a <= CLOSEBY_ERROR_CONE + 1; a++) {
        for (closeby_status b = CLOSEBY_OK; b < a; b++)
            assert_string_not_equal(closeby_status_text(a), closeby_status_text(b));
    }
    assert_non_null(closeby_status_text((closeby_status)-1));
    assert_string_equal(closeby_version(), CLOSEBY_VERSION);
}

TEST(bad_options)
{
    static const closeby_allocator no_allocator;
    static const closeby_executor no_executor;
    static const struct {
        closeby_options options;
        closeby_status status;
    } cases[] = {
        {{.dims = 1}, CLOSEBY_ERROR_ARGUMENT},
        {{.dims = 4}, CLOSEBY_ERROR_ARGUMENT},
        {{.structure = CLOSEBY_HYBRID + 1}, CLOSEBY_ERROR_ARGUMENT},
        {{.precision = CLOSEBY_DOUBLE + 1}, CLOSEBY_ERROR_ARGUMENT},
        {{.straddle = CLOSEBY_STRADDLE_EVERY + 1}, CLOSEBY_ERROR_ARGUMENT},
        {{.simd = CLOSEBY_SIMD_AVX512 + 1}, CLOSEBY_ERROR_ARGUMENT},
        {{.reserved = {[3] = 1}}, CLOSEBY_ERROR_ARGUMENT},
        {{.allocator = &no_allocator}, CLOSEBY_ERROR_ARGUMENT},
        {{.executor = &no_executor}, CLOSEBY_ERROR_ARGUMENT},
        {{.threads = CLOSEBY_MAX_THREADS + 1}, CLOSEBY_ERROR_TOO_MANY},
        {{.radius = -1}, CLOSEBY_ERROR_NEGATIVE},
        {{.radius = NAN}, CLOSEBY_ERROR_NOT_FINITE},
        {{.cell_size = -1}, CLOSEBY_ERROR_NEGATIVE},
        {{.cell_size = INFINITY}, CLOSEBY_ERROR_NOT_FINITE},
        {{.min_cell_size = -1}, CLOSEBY_ERROR_NEGATIVE},
        {{.bounds_min = {0, 2}, .bounds_max = {1, 1}}, CLOSEBY_ERROR_INVERTED_BOX},
        {{.bounds_max = {1, NAN}}, CLOSEBY_ERROR_NOT_FINITE},
        {{.bounds_max = {1, 1e19}}, CLOSEBY_ERROR_RANGE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        closeby_index *index = (closeby_index *)&index;
        closeby_status status = closeby_index_create(&cases[i].options, &index);
        if (status != cases[i].status)
            fail_msg("case %zu gives \"%s\"", i, closeby_status_text(status));
        assert_null(index);
    }
    closeby_result *result;
    closeby_changes *changes;
    closeby_pool *pool;
    assert_refused(ARGUMENT, closeby_result_create(&no_allocator, &result));
    assert_refused(ARGUMENT, closeby_changes_create(&no_allocator, &changes));
    assert_refused(ARGUMENT, closeby_pool_create(&no_allocator, 2, &pool));
    assert_refused(TOO_MANY, closeby_pool_create(NULL, CLOSEBY_MAX_THREADS + 1, &pool));
}

TEST(missing_objects)
{
    closeby_result *result = open_result();
    assert_refused(ARGUMENT, closeby_index_create(NULL, NULL));
    assert_refused(ARGUMENT, closeby_result_create(NULL, NULL));
    assert_refused(ARGUMENT, closeby_changes_create(NULL, NULL));
    assert_refused(ARGUMENT, closeby_pool_create(NULL, 2, NULL));
    assert_refused(ARGUMENT, closeby_set_points(NULL, &two_points));
    assert_refused(ARGUMENT, closeby_insert(NULL, 0, &(closeby_item){0}));
    assert_refused(ARGUMENT, closeby_remove(NULL, 0));
    assert_refused(ARGUMENT, closeby_find(NULL, 0, ids));
    assert_refused(ARGUMENT, closeby_order(NULL, ids, ids));
    assert_refused(ARGUMENT, closeby_index_stats(NULL, &(closeby_stats){0}));
    assert_refused(ARGUMENT, closeby_within(NULL, AT(0), 1, NULL, &hits));
    assert_refused(ARGUMENT, closeby_all_within(NULL, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_separation(NULL, 1, NULL, &(closeby_vectors){0}));
    assert_refused(ARGUMENT, closeby_crowd_step(NULL, &(closeby_crowd){0}, 1));
    assert_refused(ARGUMENT, closeby_changes_update(NULL, result));
    assert_refused(ARGUMENT, closeby_result_view(NULL, &(closeby_view){0}));
    assert_refused(ARGUMENT, closeby_result_copy(NULL, 0, NULL, NULL, NULL));
    closeby_index_destroy(NULL);
    closeby_result_destroy(NULL);
    closeby_changes_destroy(NULL);
    closeby_pool_destroy(NULL);
    closeby_result_destroy(result);
}

TEST(missing_arguments)
{
    closeby_index *index;
    closeby_result *result = open_result();
    assert_ok(closeby_index_create(NULL, &index));
    assert_ok(closeby_set_points(index, &two_points));
    assert_refused(ARGUMENT, closeby_set_points(index, NULL));
    assert_refused(ARGUMENT, closeby_set_boxes(index, NULL));
    assert_refused(ARGUMENT, closeby_set_spheres(index, NULL));
    assert_refused(ARGUMENT, closeby_set_points(index, &(closeby_points){.x = zeros, .count = 1}));
    assert_refused(ARGUMENT, closeby_set_boxes(index, &(closeby_boxes){.min = two_points}));
    assert_refused(ARGUMENT, closeby_insert(index, 5, NULL));
    assert_refused(ARGUMENT, closeby_move(index, 0, NULL));
    assert_refused(ARGUMENT, closeby_remove_ids(index, NULL, 1));
    assert_refused(ARGUMENT, closeby_cells(index, NULL, 0, NULL));
    assert_refused(ARGUMENT, closeby_cells(index, NULL, 1, &(size_t){0}));
    assert_refused(ARGUMENT, closeby_index_stats(index, NULL));
    assert_refused(ARGUMENT, closeby_within(index, NULL, 1, NULL, &hits));
    assert_refused(ARGUMENT, closeby_within(index, AT(0), 1, NULL, NULL));
    assert_refused(ARGUMENT, closeby_within(index, AT(0), 1, NULL, &(closeby_hits){.capacity = 1}));
    assert_refused(ARGUMENT, closeby_in_box(index, AT(0), NULL, NULL, &hits));
    assert_refused(ARGUMENT, closeby_in_planes(index, NULL, 1, NULL, &hits));
    assert_refused(ARGUMENT, closeby_in_cone(index, NULL, NULL, &hits));
    assert_refused(ARGUMENT, closeby_cast(index, NULL, NULL, &hits));
    assert_refused(ARGUMENT, closeby_nearest(index, AT(0), NULL, &(closeby_hits){ids, NULL, 1, 0}));
    assert_refused(ARGUMENT, closeby_all_within(index, 1, NULL, NULL));
    assert_refused(ARGUMENT, closeby_pairs_between(index, NULL, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_within(index, NULL, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_in_box(index, NULL, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_nearest(index, NULL, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_in_planes(index, NULL, 1, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_in_cone(index, NULL, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_batch_cast(index, NULL, 1, 1, NULL, result));
    assert_refused(ARGUMENT, closeby_separation(index, 1, NULL, NULL));
    assert_refused(ARGUMENT, closeby_separation(index, 1, NULL, &(closeby_vectors){0}));
    assert_refused(ARGUMENT, closeby_crowd_step(index, NULL, 1));
    assert_int_equal(closeby_item_count(index), 2);
    closeby_result_destroy(result);
    closeby_index_destroy(index);
}

TEST(reserved_fields_and_unknown_flags)
{
    EACH_FLOAT_SETUP (r) {
        closeby_points points = two_points;
        points.reserved[2] = 1;
        assert_refused(ARGUMENT, closeby_set_points(r->index, &points));
        assert_refused(ARGUMENT,
                       closeby_insert(r->index, 0, &(closeby_item){.reserved = {0, 0, 1}}));
        assert_refused(ARGUMENT, closeby_insert(r->index, 0, &(closeby_item){.shape = 3}));
        const closeby_query queries[] = {{.reserved = {0, 1}}, {.flags = 32}};
        for (size_t i = 0; i < COUNT_OF(queries); i++) {
            assert_refused(ARGUMENT, closeby_within(r->index, AT(0), 1, &queries[i], &hits));
            assert_refused(ARGUMENT, closeby_pairs(r->index, 1, &queries[i], r->result));
        }
    }
}

TEST(bad_items_are_named_by_row)
{
    static const struct {
        closeby_shape shape;
        closeby_status status;
        item bad;
    } cases[] = {
        {CLOSEBY_POINTS, CLOSEBY_ERROR_NOT_FINITE, {.min = {0, NAN}}},
        {CLOSEBY_BOXES, CLOSEBY_ERROR_INVERTED_BOX, {.min = {0, 1}}},
        {CLOSEBY_BOXES, CLOSEBY_ERROR_NOT_FINITE, {.max = {NAN}}},
        {CLOSEBY_BOXES, CLOSEBY_ERROR_RANGE, {.max = {2e18}}},
        {CLOSEBY_SPHERES, CLOSEBY_ERROR_NEGATIVE, {.radius = -1}},
        {CLOSEBY_SPHERES, CLOSEBY_ERROR_NOT_FINITE, {.radius = NAN}},
        {CLOSEBY_SPHERES, CLOSEBY_ERROR_RANGE, {.radius = 2e18}},
    };
    EACH_SETUP (r) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            item items[70] = {0};
            layout as = plain_layout(r, cases[i].shape);
            as.columns = true;
            assert_ok(update_items(r->index, SET, items, COUNT_OF(items), as));
            items[37] = items[69] = cases[i].bad;
            for (update how = SET; how <= MOVE; how++) {
                items[0].id = how == INSERT ? 100 : 0;
                assert_int_equal(update_items(r->index, how, items, COUNT_OF(items), as),
                                 cases[i].status);
                assert_mentions(closeby_index_message(r->index), "row 37");
                assert_int_equal(within(r->index, AT(0, 0), 0).count, COUNT_OF(items));
            }
        }
    }
}

TEST(unknown_and_duplicate_ids)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({1, 0}, {2, 0}, {3, 0}));
        closeby_points twins = two_points;
        twins.ids = (const uint32_t[]){8, 8};
        assert_refused(DUPLICATE_ID, closeby_set_points(r->index, &twins));
        assert_mentions(closeby_index_message(r->index), "row 1");
        assert_refused(DUPLICATE_ID, closeby_insert_points(r->index, &twins));
        assert_refused(DUPLICATE_ID, closeby_insert(r->index, 2, &(closeby_item){0}));
        assert_refused(UNKNOWN_ID, closeby_move(r->index, 8, &(closeby_item){0}));
        assert_refused(UNKNOWN_ID, closeby_remove_ids(r->index, IDS(0, 1, 8)));
        assert_mentions(closeby_index_message(r->index), "row 2");
        assert_int_not_equal(closeby_remove_ids(r->index, IDS(1, 1)), CLOSEBY_OK);
        assert_list(nearest(r->index, AT(0, 0), 9, NULL), IDS(0, 1, 2));
        assert_ok(closeby_remove(r->index, 1));
        assert_string_equal(closeby_index_message(r->index), "");
        assert_refused(UNKNOWN_ID, closeby_remove(r->index, 1));
    }
}

TEST(no_id_is_in_both_parts_of_a_hybrid)
{
    closeby_index *index = open_index((closeby_options){.structure = CLOSEBY_HYBRID});
    insert_point(closeby_still(index), 1, AT(0, 0));
    assert_refused(DUPLICATE_ID, closeby_set_points(index, &two_points));
    assert_mentions(closeby_index_message(index), "row 1");
    assert_refused(DUPLICATE_ID, closeby_insert(index, 1, &(closeby_item){0}));
    insert_point(index, 0, AT(0, 0));
    assert_refused(DUPLICATE_ID, closeby_set_points(closeby_still(index), &two_points));
    assert_set(within(index, AT(0, 0), 0), IDS(0, 1));
    closeby_index_destroy(index);
}

TEST(input_that_contradicts_itself)
{
    EACH_SETUP (r) {
        closeby_points points[] = {two_points, two_points, two_points};
        points[0].x64 = distances;
        points[1].first_id = UINT32_MAX;
        points[2].z = zeros;
        assert_refused(ARGUMENT, closeby_set_points(r->index, &points[0]));
        assert_refused(ARGUMENT, closeby_set_points(r->index, &points[1]));
        assert_refused(MISMATCH, closeby_set_points(r->index, &points[2]));
        assert_refused(ARGUMENT, closeby_all_nearest(r->index, 0, NULL, r->result));
        const closeby_query greedy = {.max_entries = CLOSEBY_MAX_ENTRIES + 1};
        assert_refused(TOO_MANY, closeby_pairs(r->index, 1, &greedy, r->result));
    }
}

TEST(mismatches)
{
    closeby_index *flat = open_index((closeby_options){0});
    closeby_index *solid = open_index((closeby_options){.dims = 3});
    closeby_index *wide = open_index((closeby_options){.precision = CLOSEBY_DOUBLE});
    closeby_result *result = open_result();
    const closeby_points doubles = {.x64 = distances, .y64 = distances, .count = 1};
    float pushes[2];
    assert_ok(closeby_set_points(flat, &two_points));
    assert_refused(MISMATCH, closeby_set_points(flat, &doubles));
    assert_refused(MISMATCH, closeby_batch_nearest(flat, &doubles, 1, NULL, result));
    assert_refused(MISMATCH, closeby_insert(flat, 5, &(closeby_item){.shape = CLOSEBY_BOXES}));
    assert_refused(MISMATCH, closeby_move_spheres(flat, &(closeby_spheres){.center = two_points}));
    assert_refused(MISMATCH, closeby_pairs_between(flat, solid, 1, NULL, result));
    assert_refused(MISMATCH, closeby_pairs_between(flat, wide, 1, NULL, result));
    assert_refused(MISMATCH,
                   closeby_separation(wide, 1, NULL, &(closeby_vectors){.x = pushes, .y = pushes}));
    assert_refused(MISMATCH, closeby_crowd_step(wide, &(closeby_crowd){0}, 1));
    assert_int_not_equal(closeby_set_points(solid, &two_points), CLOSEBY_OK);

    closeby_boxes uneven = {two_points, two_points};
    uneven.max.count = 1;
    assert_int_not_equal(closeby_set_boxes(flat, &uneven), CLOSEBY_OK);

    assert_ok(closeby_remove_ids(flat, IDS(0, 1)));
    assert_ok(closeby_insert(flat, 5, &(closeby_item){.shape = CLOSEBY_BOXES, .max = {2, 2}}));
    assert_set(within(flat, AT(2, 2), 0), IDS(5));
    closeby_result_destroy(result);
    closeby_index_destroy(wide);
    closeby_index_destroy(solid);
    closeby_index_destroy(flat);
}

TEST(bad_distances_and_places)
{
    EACH_SETUP (r) {
        const closeby_index *index = r->index;
        set_points(r, POINTS({0, 0}, {1, 0}));
        assert_refused(NEGATIVE, closeby_within(index, AT(0), -1, NULL, &hits));
        assert_refused(NOT_FINITE, closeby_within(index, AT(0), NAN, NULL, &hits));
        assert_refused(NOT_FINITE, closeby_within(index, AT(0, NAN), 1, NULL, &hits));
        assert_refused(RANGE, closeby_within(index, AT(1e300), 1, NULL, &hits));
        assert_refused(INVERTED_BOX, closeby_in_box(index, AT(0, 1), AT(0, 0), NULL, &hits));
        assert_refused(NOT_FINITE, closeby_in_box(index, AT(0), AT(NAN), NULL, &hits));
        assert_refused(NOT_FINITE, closeby_nearest(index, AT(INFINITY), NULL, &hits));
        assert_refused(NEGATIVE,
                       closeby_nearest(index, AT(0), &(closeby_query){.max_distance = -1}, &hits));
        assert_refused(NOT_FINITE, closeby_all_nearest(
                                       index, 1, &(closeby_query){.max_distance = NAN}, r->result));
        assert_refused(NEGATIVE, closeby_all_within(index, -1, NULL, r->result));
        assert_refused(NOT_FINITE, closeby_pairs(index, NAN, NULL, r->result));
        assert_refused(NEGATIVE, closeby_pairs_between(index, index, -1, NULL, r->result));
    }
}

/// The failure of a batch whose second query is bad.
static void assert_names_row_one(const rig *r, closeby_status status, closeby_status expected)
{
    assert_int_equal(status, expected);
    assert_mentions(closeby_result_message(r->result), "row 1");
    assert_int_equal(closeby_result_total(r->result), 0);
    assert_ok(closeby_all_nearest(r->index, 1, NULL, r->result));
    assert_string_equal(closeby_result_message(r->result), "");
}

TEST(bad_rays_cones_and_planes)
{
    static const struct {
        closeby_ray ray;
        closeby_cone cone;
        closeby_status status;
    } cases[] = {
        {{{NAN}, {1}, 1, 0}, {{NAN}, {1}, 0, 1}, CLOSEBY_ERROR_NOT_FINITE},
        {{{0}, {INFINITY}, 1, 0}, {{0}, {INFINITY}, 0, 1}, CLOSEBY_ERROR_NOT_FINITE},
        {{{0}, {1}, NAN, 0}, {{0}, {1}, NAN, 1}, CLOSEBY_ERROR_NOT_FINITE},
        {{{2e18}, {1}, 1, 0}, {{2e18}, {1}, 0, 1}, CLOSEBY_ERROR_RANGE},
        {{{0}, {1}, -1, 0}, {{0}, {1}, 0, -1}, CLOSEBY_ERROR_NEGATIVE},
        {{{0}, {1}, 1, -1}, {{0}, {1}, 0, -1e-9}, CLOSEBY_ERROR_NEGATIVE},
    };
    EACH_SETUP (r) {
        const closeby_index *index = r->index;
        set_points(r, POINTS({0, 0}, {1, 0}));
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            const closeby_ray rays[] = {{{0}, {1}, 1, 0}, cases[i].ray};
            const closeby_cone cones[] = {{{0}, {1}, 0, 1}, cases[i].cone};
            closeby_status status = cases[i].status;
            assert_int_equal(closeby_cast(index, &rays[1], NULL, &hits), status);
            assert_int_equal(closeby_in_cone(index, &cones[1], NULL, &hits), status);
            assert_names_row_one(r, closeby_batch_cast(index, rays, 2, 1, NULL, r->result), status);
            assert_names_row_one(r, closeby_batch_in_cone(index, cones, 2, NULL, r->result),
                                 status);
        }
        assert_refused(CONE, closeby_in_cone(index, &(closeby_cone){.range = 1}, NULL, &hits));
        assert_refused(CONE,
                       closeby_in_cone(index, &(closeby_cone){{0}, {1}, 1.5, 1}, NULL, &hits));

        const closeby_plane planes[CLOSEBY_MAX_PLANES + 1] = {{{1}, 0}, {{1}, NAN}};
        assert_refused(NOT_FINITE, closeby_in_planes(index, planes, 2, NULL, &hits));
        assert_refused(TOO_MANY, closeby_in_planes(index, planes, COUNT_OF(planes), NULL, &hits));
        assert_names_row_one(r, closeby_batch_in_planes(index, planes, 1, 2, NULL, r->result),
                             CLOSEBY_ERROR_NOT_FINITE);
    }
}

TEST(bad_query_points)
{
    const float bad[] = {0, NAN};
    const float negative[] = {0, -1};
    const closeby_points centers = {.x = zeros, .y = bad, .count = 2};
    const closeby_spheres spheres = {two_points, {.each = negative}};
    const closeby_boxes boxes = {two_points, {.x = zeros, .y = negative}};
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {1, 0}));
        assert_names_row_one(r, closeby_batch_nearest(r->index, &centers, 1, NULL, r->result),
                             CLOSEBY_ERROR_NOT_FINITE);
        assert_names_row_one(r, closeby_batch_within(r->index, &spheres, NULL, r->result),
                             CLOSEBY_ERROR_NEGATIVE);
        assert_names_row_one(r, closeby_batch_in_box(r->index, &boxes, NULL, r->result),
                             CLOSEBY_ERROR_INVERTED_BOX);
    }
}

TEST(max_entries_is_exact)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {1, 0}, {2, 0}));
        for (uint32_t spare = 0; spare < 2; spare++) {
            closeby_status status = spare ? CLOSEBY_OK : CLOSEBY_ERROR_TOO_LARGE;
            closeby_query query = {.max_entries = 5 + spare};
            assert_int_equal(closeby_all_within(r->index, 2, &query, r->result), status);
            assert_int_equal(closeby_all_nearest(r->index, 9, &query, r->result), status);
            query.max_entries = 2 + spare;
            assert_int_equal(closeby_pairs(r->index, 2, &query, r->result), status);
            assert_int_equal(closeby_result_total(r->result), 3 * spare);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(each_status_has_its_own_text),
        LIST(bad_options),
        LIST(missing_objects),
        LIST(missing_arguments),
        LIST(reserved_fields_and_unknown_flags),
        LIST(bad_items_are_named_by_row),
        LIST(unknown_and_duplicate_ids),
        LIST(no_id_is_in_both_parts_of_a_hybrid),
        LIST(input_that_contradicts_itself),
        LIST(mismatches),
        LIST(bad_distances_and_places),
        LIST(bad_rays_cones_and_planes),
        LIST(bad_query_points),
        LIST(max_entries_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
