// The ways to read a result, and the pairs that began and ended.
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/choice.h"
#include "support/digest.h"

static const closeby_query with_distances = {.flags = CLOSEBY_DISTANCES};

/// Room for distances of either precision.
typedef union numbers {
    float narrow[16];
    double wide[16];
} numbers;

static void assert_numbers(const rig *r, const numbers *said, const double *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_true(right[i] == (r->options.precision ? said->wide[i] : said->narrow[i]));
}

static void find_two_nearest(rig *r, uint32_t first_row)
{
    set_points(r, POINTS({0, 0}, {50, 0}, {1, 0}, {3, 0}));
    closeby_query query = {.flags = CLOSEBY_DISTANCES, .max_distance = 2, .first_row = first_row};
    assert_ok(closeby_all_nearest(r->index, 2, &query, r->result));
}

TEST(a_copy_packs_the_rows)
{
    EACH_SETUP (r) {
        uint64_t offsets[5];
        found copy = {.count = 4};
        numbers distances;
        find_two_nearest(r, 0);
        assert_ok(closeby_result_copy(r->result, 0, offsets, copy.ids, &distances));
        assert_memory_equal(offsets, ((uint64_t[]){0, 1, 1, 3, 4}), sizeof offsets);
        assert_list(copy, IDS(2, 0, 3, 2));
        assert_numbers(r, &distances, ARRAY(double, 1, 1, 2, 2));
        assert_ok(closeby_result_copy(r->result, 0, NULL, NULL, NULL));
    }
}

TEST(a_copy_cuts_and_pads_to_a_width)
{
    EACH_SETUP (r) {
        found copy = {.count = 3};
        numbers distances;
        find_two_nearest(r, 1);
        assert_ok(closeby_result_copy(r->result, 1, NULL, copy.ids, &distances));
        assert_list(copy, IDS(UINT32_MAX, 0, 2));
        assert_numbers(r, &distances, ARRAY(double, INFINITY, 1, 2));
    }
}

TEST(a_copy_of_many_rows_fills_its_buffer_and_no_more)
{
    scene world = make_scene("packed", 500, 1);
    EACH_SETUP (r) {
        assert_ok(set_scene(r->index, &world));
        assert_ok(closeby_all_within(r->index, 1.2, NULL, r->result));
        size_t total = closeby_result_total(r->result);
        uint32_t *ids = NEW(uint32_t, total + 1);
        ids[total] = 0x5AFE;
        assert_ok(closeby_result_copy(r->result, 0, NULL, ids, NULL));
        const uint32_t *next = ids;
        for (uint32_t row = 0, count; row < world.count; row++, next += count) {
            const uint32_t *stored = closeby_result_row(r->result, row, &count);
            assert_memory_equal(next, stored, count * sizeof *ids);
        }
        assert_int_equal(*next, 0x5AFE);
        free(ids);
    }
    scene_free(&world);
}

TEST(a_view_shows_the_rows_that_were_asked_for)
{
    EACH_SETUP (r) {
        closeby_view view;
        find_two_nearest(r, 2);
        assert_ok(closeby_result_view(r->result, &view));
        assert_int_equal(view.first_row, 2);
        assert_int_equal(view.row_count, 2);
        assert_int_equal(view.total, 3);
        assert_int_equal(view.spans[1], 2);
        assert_int_equal(view.ids[view.spans[0] + 1], 3);
        assert_true(view_distance(&view, view.spans[0] + 1) == 2);
        assert_true(view.spans[2] + view.spans[3] <= view.extent);
    }
}

TEST(a_result_holds_rows_or_pairs_but_not_both)
{
    EACH_SETUP (r) {
        size_t pair_count = 9;
        uint32_t count = 9;
        closeby_result_row(r->result, 0, &count);
        assert_int_equal(count, 0);
        find_two_nearest(r, 0);
        closeby_result_pairs(r->result, &pair_count);
        assert_int_equal(pair_count, 0);
        assert_ok(closeby_pairs(r->index, 1, &with_distances, r->result));
        closeby_result_row(r->result, 0, &count);
        assert_int_equal(count, 0);
        assert_int_equal(closeby_result_total(r->result), 1);
    }
}

/// Such a result has no memory for ids, and UBSan sees any arithmetic on that null pointer.
TEST(counting_finds_no_neighbours)
{
    const closeby_query query = {.flags = CLOSEBY_COUNT_ONLY, .max_distance = 0.25};
    EACH_SETUP (r) {
        set_points(r, POINTS({0, 0}, {1, 0}, {2, 0}));
        assert_ok(closeby_all_nearest(r->index, 2, &query, r->result));
        assert_int_equal(closeby_result_total(r->result), 0);
    }
}

TEST(a_result_outlives_its_index)
{
    EACH_SETUP (r) {
        uint32_t count;
        find_two_nearest(r, 0);
        reopen(r, (closeby_options){0});
        assert_int_equal(*closeby_result_row(r->result, 3, &count), 2);
    }
}

enum { WALKERS = 60 };

typedef bool contacts[WALKERS][WALKERS];

/// Ids rise with the row, and use all their bytes.
static uint32_t id_of(uint32_t row)
{
    return row * 0x04030201U;
}

static void assert_difference(const uint32_t *pairs, size_t count, contacts in, contacts not_in)
{
    size_t seen = 0;
    for (uint32_t a = 0; a < WALKERS; a++) {
        for (uint32_t b = a + 1; b < WALKERS; b++) {
            if (!in[a][b] || not_in[a][b])
                continue;
            assert_true(seen < count);
            assert_int_equal(pairs[2 * seen], id_of(a));
            assert_int_equal(pairs[2 * seen + 1], id_of(b));
            seen++;
        }
    }
    assert_int_equal(seen, count);
}

/// On whole numbers, items are within 1 if they differ by 1 at most, on one axis.
static void walk(item *walkers, contacts touching, chooser *from)
{
    for (uint32_t a = 0; a < WALKERS; a++) {
        item *next = &walkers[a];
        next->min[choose(from, 2)] += ONE_OF(from, -1, 0, 0, 1);
        next->id = id_of(a);
        next->layers = next->meets = 1;
        for (uint32_t b = 0; b < a; b++)
            touching[b][a] =
                fabs(next->min[0] - walkers[b].min[0]) + fabs(next->min[1] - walkers[b].min[1]) <=
                1;
    }
}

TEST(changes_are_the_differences_between_frames)
{
    EACH_SETUP (r) {
        closeby_changes *changes;
        assert_ok(closeby_changes_create(NULL, &changes));
        chooser from = {.seed = 1};
        item walkers[WALKERS] = {0};
        contacts frames[2] = {0};
        for (int frame = 0; frame < 30; frame++) {
            walk(walkers, frames[frame % 2], &from);
            layout tagged = plain_layout(r, CLOSEBY_POINTS);
            tagged.plain = false;
            assert_ok(update_items(r->index, SET, walkers, WALKERS, tagged));
            assert_ok(closeby_pairs(r->index, 1, NULL, r->result));
            assert_ok(closeby_changes_update(changes, r->result));
            size_t count;
            const uint32_t *pairs = closeby_changes_began(changes, &count);
            assert_difference(pairs, count, frames[frame % 2], frames[1 - frame % 2]);
            pairs = closeby_changes_ended(changes, &count);
            assert_difference(pairs, count, frames[1 - frame % 2], frames[frame % 2]);
        }
        closeby_changes_destroy(changes);
    }
}

TEST(changes_refuse_all_but_stored_pairs_and_forget_nothing)
{
    EACH_FLOAT_SETUP (r) {
        closeby_changes *changes;
        size_t count;
        assert_ok(closeby_changes_create(NULL, &changes));
        set_points(r, POINTS({0, 0}, {1, 0}));
        assert_pairs(r, 1, IDS(0, 1));
        assert_ok(closeby_changes_update(changes, r->result));

        assert_ok(closeby_all_within(r->index, 1, NULL, r->result));
        assert_int_not_equal(closeby_changes_update(changes, r->result), CLOSEBY_OK);
        assert_ok(
            closeby_pairs(r->index, 1, &(closeby_query){.flags = CLOSEBY_COUNT_ONLY}, r->result));
        assert_int_not_equal(closeby_changes_update(changes, r->result), CLOSEBY_OK);
        assert_int_not_equal(closeby_pairs(r->index, -1, NULL, r->result), CLOSEBY_OK);
        assert_int_not_equal(closeby_changes_update(changes, r->result), CLOSEBY_OK);

        assert_pairs(r, 0.5, NO_IDS);
        assert_ok(closeby_changes_update(changes, r->result));
        assert_int_equal(closeby_changes_ended(changes, &count)[1], 1);
        assert_int_equal(count, 1);
        closeby_changes_destroy(changes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(a_copy_packs_the_rows),
        LIST(a_copy_cuts_and_pads_to_a_width),
        LIST(a_copy_of_many_rows_fills_its_buffer_and_no_more),
        LIST(a_view_shows_the_rows_that_were_asked_for),
        LIST(a_result_holds_rows_or_pairs_but_not_both),
        LIST(counting_finds_no_neighbours),
        LIST(a_result_outlives_its_index),
        LIST(changes_are_the_differences_between_frames),
        LIST(changes_refuse_all_but_stored_pairs_and_forget_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
