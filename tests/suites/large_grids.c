// A grid of over 131,072 rows and 4 MiB of geometry carries that geometry through its sort, where
// a tree gathers it afterwards. The two must hold the same items.
#include "fixtures/rig.h"
#include "support/choice.h"
#include "support/digest.h"

enum { PROBES = 2000 };

/// About one item to a unit cell. Unless `plain`, ids are sparse and some rows are absent.
static item *make_items(uint32_t count, layout as)
{
    chooser choices = {.seed = 1};
    double side = pow(count, 1.0 / as.dims);
    item *items = NEW(item, count);
    for (uint32_t row = 0; row < count; row++) {
        item *next = &items[row];
        next->id = as.plain ? row : row * 2654435761U;
        next->layers = !as.plain && row % 23 == 5 ? 0 : 1 + row % 3;
        next->meets = ALL_LAYERS;
        for (size_t axis = 0; axis < as.dims; axis++) {
            next->min[axis] = between(&choices, 0, side);
            next->max[axis] = next->min[axis] + between(&choices, 0, 0.4);
        }
    }
    return items;
}

/// A hash of the pairs and their distances that does not depend on their order.
static uint64_t sum_of_pairs(const closeby_result *result)
{
    closeby_view view;
    assert_ok(closeby_result_view(result, &view));
    assert_true(view.total > 1000);
    uint64_t sum = 0;
    for (size_t at = 0; at < view.total; at++) {
        uint32_t hash = DIGEST_START;
        digest_word(&hash, view.ids[2 * at]);
        digest_word(&hash, view.ids[2 * at + 1]);
        digest_number(&hash, view_distance(&view, at));
        sum += hash;
    }
    return sum;
}

/// The pairs of the whole index, and the nearest on one layer to some of the items.
static uint64_t answers_of(closeby_options options, const item *items, uint32_t count, layout as)
{
    options.dims = as.dims;
    options.precision = as.doubles ? CLOSEBY_DOUBLE : CLOSEBY_FLOAT;
    options.radius = 1;
    closeby_index *index = open_index(options);
    closeby_result *result = open_result();
    assert_ok(update_items(index, SET, items, count, as));
    assert_int_equal(stats_of(index).structure, options.structure);

    closeby_query query = {.flags = CLOSEBY_DISTANCES};
    assert_ok(closeby_pairs(index, 1, &query, result));
    uint64_t sum = sum_of_pairs(result);

    uint32_t hash = DIGEST_START;
    query.layers = 2;
    query.row_count = PROBES;
    assert_ok(closeby_all_nearest(index, 2, &query, result));
    digest_result(&hash, result);
    closeby_result_destroy(result);
    closeby_index_destroy(index);
    return sum + hash;
}

static void compare_with_tree(uint32_t count, layout as)
{
    as.columns = true;
    item *items = make_items(count, as);
    uint64_t expected = answers_of((closeby_options){.structure = CLOSEBY_TREE}, items, count, as);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        closeby_options options = {.structure = CLOSEBY_GRID, .threads = threads};
        assert_int_equal(answers_of(options, items, count, as), expected);
    }
    free(items);
}

TEST(float_points_with_ids_and_absent_rows)
{
    compare_with_tree(560000, (layout){2, CLOSEBY_POINTS});
}

TEST(double_points)
{
    compare_with_tree(180000, (layout){3, CLOSEBY_POINTS, .doubles = true, .plain = true});
}

TEST(double_boxes_with_ids_and_absent_rows)
{
    compare_with_tree(140000, (layout){3, CLOSEBY_BOXES, .doubles = true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(float_points_with_ids_and_absent_rows),
        LIST(double_points),
        LIST(double_boxes_with_ids_and_absent_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
