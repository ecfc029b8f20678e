// Ids in every pattern: close together or far apart, rising or falling, and round both ends.
#include "fixtures/ledger.h"
#include "fixtures/rig.h"

enum { COUNT = 3000, ALIVE = 200 };

typedef struct pattern {
    uint32_t first, step;
    uint32_t jump; ///< Added once, half way.
} pattern;

static const pattern patterns[] = {
    {0, 1},
    {COUNT, (uint32_t)-1},
    {COUNT / 3, (uint32_t)-1},
    {UINT32_MAX - 100, 1},
    {UINT32_MAX, (uint32_t)-2},
    {7, 3},
    {7, 1, 1U << 31},
    {0, 1U << 20},
};

static uint32_t id_at(const pattern *ids, uint32_t turn)
{
    return ids->first + turn * ids->step + (turn >= COUNT / 2 ? ids->jump : 0);
}

static void assert_holds(const closeby_index *index, const pattern *ids, uint32_t first,
                         uint32_t end)
{
    assert_int_equal(closeby_item_count(index), end - first);
    for (uint32_t turn = 0, row; turn < COUNT; turn++) {
        bool alive = turn >= first && turn < end;
        assert_int_equal(closeby_find(index, id_at(ids, turn), &row),
                         alive ? CLOSEBY_OK : CLOSEBY_ERROR_UNKNOWN_ID);
        if (alive)
            assert_set(within(index, AT(turn, 0), 0.5), IDS(id_at(ids, turn)));
    }
}

TEST(old_ids_leave_as_new_ones_come)
{
    for (const pattern *ids = patterns; ids < patterns + COUNT_OF(patterns); ids++) {
        closeby_index *index = open_index((closeby_options){.radius = 1});
        for (uint32_t turn = 0; turn < COUNT; turn++) {
            insert_point(index, id_at(ids, turn), AT(turn, 0));
            assert_int_equal(closeby_insert(index, id_at(ids, turn), &(closeby_item){0}),
                             CLOSEBY_ERROR_DUPLICATE_ID);
            if (turn >= ALIVE)
                assert_ok(closeby_remove(index, id_at(ids, turn - ALIVE)));
            if (turn % 500 == 499)
                assert_holds(index, ids, turn + 1 - ALIVE, turn + 1);
        }
        closeby_index_destroy(index);
    }
}

TEST(sliding_ids_allocate_nothing_once_settled)
{
    static float x[COUNT], y[COUNT];
    for (uint32_t id = 0; id < COUNT; id++)
        x[id] = (float)id;
    ledger book;
    open_ledger(&book);
    closeby_index *index = open_index((closeby_options){.radius = 1, .allocator = &book.allocator});
    assert_ok(closeby_set_points(index, &(closeby_points){.x = x, .y = y, .count = COUNT}));
    size_t settled = 0;
    for (uint32_t id = 0; id < 3 * COUNT; id++) {
        assert_ok(closeby_remove(index, id));
        insert_point(index, id + COUNT, AT(id % COUNT, 0));
        settled = id < 10 ? book.allocations : settled;
    }
    assert_int_equal(book.allocations, settled);
    closeby_index_destroy(index);
}

TEST(a_set_takes_any_pattern)
{
    static float x[COUNT], y[COUNT];
    static uint32_t given[COUNT];
    closeby_index *index = open_index((closeby_options){.radius = 1});
    const closeby_points points = {.x = x, .y = y, .count = COUNT, .ids = given};
    for (const pattern *ids = patterns; ids < patterns + COUNT_OF(patterns); ids++) {
        for (uint32_t turn = 0; turn < COUNT; turn++) {
            x[turn] = (float)turn;
            given[turn] = id_at(ids, turn);
        }
        assert_ok(closeby_set_points(index, &points));
        given[COUNT - 1] = given[1];
        assert_int_equal(closeby_set_points(index, &points), CLOSEBY_ERROR_DUPLICATE_ID);
        assert_holds(index, ids, 0, COUNT);
    }
    closeby_index_destroy(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(old_ids_leave_as_new_ones_come),
        LIST(sliding_ids_allocate_nothing_once_settled),
        LIST(a_set_takes_any_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
