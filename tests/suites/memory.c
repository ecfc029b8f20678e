// What an index holds, and when it allocates.
#include "fixtures/ledger.h"
#include "fixtures/rig.h"
#include "fixtures/world.h"

static void play_frame(closeby_index *index, closeby_result *result, closeby_changes *changes,
                       scene *made)
{
    uint32_t hash = 0;
    assert_ok(set_scene(index, made));
    for (uint32_t kind = 0; kind < BATCH_KINDS; kind++)
        assert_ok(ask_batch_of(kind, index, made, result));
    assert_ok(closeby_pairs(index, made->radius, NULL, result));
    assert_ok(closeby_changes_update(changes, result));
    digest_singles(&hash, index, made, 0, NULL);
    stats_of(index);
    if (!made->max) {
        closeby_crowd crowd = crowd_of(made);
        assert_ok(closeby_crowd_step(index, &crowd, 0.02));
    }
}

/// No frame is seen twice.
static void assert_frames_settle(closeby_options options, const char *name, size_t count)
{
    ledger book;
    open_ledger(&book);
    options.allocator = &book.allocator;
    options.radius = 1;
    closeby_index *index = open_index(options);
    closeby_result *result;
    closeby_changes *changes;
    assert_ok(closeby_result_create(&book.allocator, &result));
    assert_ok(closeby_changes_create(&book.allocator, &changes));
    for (uint64_t frame = 0; frame < 12; frame++) {
        size_t before = book.allocations;
        scene made = make_scene(name, count, frame);
        play_frame(index, result, changes, &made);
        scene_free(&made);
        if (frame >= 6 && book.allocations != before)
            fail_msg("%s allocates in frame %d of %s", structure_names[options.structure],
                     (int)frame, name);
    }
    closeby_changes_destroy(changes);
    closeby_result_destroy(result);
    closeby_index_destroy(index);
    assert_int_equal(book.bytes, 0);
}

TEST(settled_frames_allocate_nothing)
{
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_SCAN; structure++) {
        assert_frames_settle((closeby_options){.structure = structure}, "crowd", 1500);
        assert_frames_settle((closeby_options){.structure = structure}, "boxes2d", 1500);
    }
}

TEST(settled_frames_of_single_inserts_allocate_nothing)
{
    scene made = make_scene("crowd", 1000, 1);
    const closeby_points first = points_of(&made, 0, 100);
    EACH_STRUCTURE (structure) {
        ledger book;
        open_ledger(&book);
        closeby_index *index =
            open_index((closeby_options){.structure = structure, .allocator = &book.allocator});
        for (int frame = 0; frame < 12; frame++) {
            size_t before = book.allocations;
            assert_ok(closeby_set_points(index, &first));
            for (size_t row = first.count; row < made.count; row++)
                insert_point(index, (uint32_t)row, AT(made.min[2 * row], made.min[2 * row + 1]));
            if (frame >= 6 && book.allocations != before)
                fail_msg("%s allocates in frame %d", structure_names[structure], frame);
        }
        closeby_index_destroy(index);
    }
    scene_free(&made);
}

TEST(settled_frames_allocate_nothing_on_threads)
{
    for (uint32_t structure = CLOSEBY_GRID; structure <= CLOSEBY_TREE; structure++)
        assert_frames_settle((closeby_options){.structure = structure, .threads = 3}, "crowd",
                             20000);
}

static void assert_bytes_per_item(const char *name, size_t count, uint64_t most)
{
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_SCAN; structure++) {
        ledger book;
        open_ledger(&book);
        scene made = make_scene(name, count, 1);
        closeby_index *index = open_index((closeby_options){.dims = made.dims,
                                                            .structure = structure,
                                                            .radius = made.radius,
                                                            .allocator = &book.allocator});
        for (int frame = 0; frame < 3; frame++)
            assert_ok(set_scene(index, &made));
        assert_int_equal(stats_of(index).bytes, book.bytes);
        if (book.bytes > most * made.count)
            fail_msg("%s holds %zu bytes an item on %s", structure_names[structure],
                     book.bytes / made.count, name);
        closeby_index_destroy(index);
        scene_free(&made);
    }
}

TEST(bytes_per_item)
{
    for (size_t count = 10000; count <= 160000; count *= 16) {
        assert_bytes_per_item("crowd", count, 64);
        assert_bytes_per_item("islands", count, 64);
        assert_bytes_per_item("plazas", count, 64);
        assert_bytes_per_item("fluid", count, 80);
        assert_bytes_per_item("boxes2d", count, 128);
        assert_bytes_per_item("boxes3d", count, 128);
    }
}

TEST(entering_items_in_every_cell_takes_bounded_memory)
{
    scene made = make_scene("slivers", 10000, 1);
    closeby_index *index = open_index((closeby_options){
        .dims = made.dims, .structure = CLOSEBY_TREE, .straddle = CLOSEBY_STRADDLE_EVERY});
    assert_ok(set_scene(index, &made));
    assert_in_range(stats_of(index).bytes / made.count, 1, 128 << made.dims);
    closeby_index_destroy(index);
    scene_free(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(settled_frames_allocate_nothing),
        LIST(settled_frames_of_single_inserts_allocate_nothing),
        LIST(settled_frames_allocate_nothing_on_threads),
        LIST(bytes_per_item),
        LIST(entering_items_in_every_cell_takes_bounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
