// The stated limits are refused before memory is spent on them. CTest runs this under `ulimit -v`,
// so an attempt to store such an input or answer would give CLOSEBY_ERROR_MEMORY instead.
#include "fixtures/rig.h"

enum { COPIES = 65537 };

static const float zeros[COPIES];
static const closeby_points copies = {.x = zeros, .y = zeros, .count = COPIES};

static void assert_limit(closeby_status status, closeby_status expected, const char *message)
{
    assert_int_equal(status, expected);
    assert_mentions(message, expected == CLOSEBY_ERROR_TOO_MANY ? "268435456" : "max_entries");
}

/// The arrays are far shorter than the counts, so nothing may be read either.
TEST(too_many_items_queries_or_neighbours)
{
    closeby_points points = copies;
    points.count = CLOSEBY_MAX_ITEMS + 1;
    EACH_SETUP (r) {
        closeby_status status = closeby_set_points(r->index, &points);
        assert_limit(status, CLOSEBY_ERROR_TOO_MANY, closeby_index_message(r->index));
        status = closeby_insert_points(r->index, &points);
        assert_limit(status, CLOSEBY_ERROR_TOO_MANY, closeby_index_message(r->index));
        status = closeby_batch_nearest(r->index, &points, 1, NULL, r->result);
        assert_limit(status, CLOSEBY_ERROR_TOO_MANY, closeby_result_message(r->result));
        status = closeby_all_nearest(r->index, CLOSEBY_MAX_ITEMS + 1, NULL, r->result);
        assert_limit(status, CLOSEBY_ERROR_TOO_MANY, closeby_result_message(r->result));
    }
}

TEST(the_largest_k_costs_only_its_answer)
{
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {1e18, -1e18}, {-1e18, 1e18}));
        assert_ok(closeby_all_nearest(r->index, CLOSEBY_MAX_ITEMS, NULL, r->result));
        assert_int_equal(closeby_result_total(r->result), 6);
    }
}

TEST(an_answer_too_large_to_store)
{
    closeby_result *result = open_result();
    for (uint32_t structure = CLOSEBY_GRID; structure <= CLOSEBY_SCAN; structure++) {
        closeby_index *index = open_index((closeby_options){.structure = structure, .radius = 1});
        assert_ok(closeby_set_points(index, &copies));
        closeby_status status = closeby_pairs(index, 1, NULL, result);
        assert_limit(status, CLOSEBY_ERROR_TOO_LARGE, closeby_result_message(result));
        status = closeby_all_within(index, 1, NULL, result);
        assert_limit(status, CLOSEBY_ERROR_TOO_LARGE, closeby_result_message(result));
        status = closeby_all_nearest(index, 5000, NULL, result);
        assert_limit(status, CLOSEBY_ERROR_TOO_LARGE, closeby_result_message(result));
        status = closeby_batch_within(index, &(closeby_spheres){.center = copies}, NULL, result);
        assert_limit(status, CLOSEBY_ERROR_TOO_LARGE, closeby_result_message(result));
        closeby_index_destroy(index);
    }
    closeby_result_destroy(result);
}

TEST(counting_has_no_limit)
{
    const closeby_query count = {.flags = CLOSEBY_COUNT_ONLY};
    closeby_result *result = open_result();
    for (uint32_t structure = CLOSEBY_GRID; structure <= CLOSEBY_SCAN; structure++) {
        closeby_index *index = open_index((closeby_options){.structure = structure, .radius = 1});
        assert_ok(closeby_set_points(index, &copies));
        assert_ok(closeby_pairs(index, 1, &count, result));
        assert_int_equal(closeby_result_total(result), 2147516416U);
        if (structure == CLOSEBY_SCAN) {
            assert_ok(closeby_all_within(index, 1, &count, result));
            assert_int_equal(closeby_result_total(result), 2 * (uint64_t)2147516416U);
        }
        closeby_index_destroy(index);
    }
    closeby_result_destroy(result);
}

/// More full pushes from one side than 32 bits of fixed point can add up.
TEST(a_great_pile_of_pushes_does_not_overflow)
{
    enum { PILE = 40000 };
    static float x[PILE + 1] = {0x1p-10F};
    static float y[PILE + 1];
    closeby_index *index = open_index((closeby_options){0});
    assert_ok(closeby_set_points(index, &(closeby_points){.x = x, .y = y, .count = PILE + 1}));
    assert_ok(closeby_separation(index, 1, NULL, &(closeby_vectors){.x = x, .y = y}));
    assert_near(x[0], PILE * (1 - 0x1p-10), 1);
    closeby_index_destroy(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(too_many_items_queries_or_neighbours),
        LIST(the_largest_k_costs_only_its_answer),
        LIST(an_answer_too_large_to_store),
        LIST(counting_has_no_limit),
        LIST(a_great_pile_of_pushes_does_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
