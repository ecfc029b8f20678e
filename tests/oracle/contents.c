// The exam of what an index says about itself.
#include "oracle/exam.h"
#include "support/digest.h"

#include <stdlib.h>

static void check_ids(const trial *run, const model *list, const closeby_index *index)
{
    REQUIRE(run, closeby_item_count(index) == list->item_count, "%u items",
            closeby_item_count(index));
    REQUIRE(run, closeby_row_count(index) == list->row_count, "%u rows, not %u",
            closeby_row_count(index), list->row_count);
    uint32_t found;
    for (uint32_t row = 0; row < list->row_count; row++) {
        if (list->rows[row].layers == 0 || !is_sampled(run, row))
            continue;
        require_status(run, closeby_find(index, list->rows[row].id, &found), CLOSEBY_OK);
        REQUIRE(run, found == row, "the item of row %u is found in row %u", row, found);
    }
    uint32_t unknown = run->has_retired_id ? run->retired_id : run->next_id;
    require_status(run, closeby_find(index, unknown, &found), CLOSEBY_ERROR_UNKNOWN_ID);
}

static void check_order(const trial *run, const model *list, const closeby_index *index,
                        uint32_t *digest)
{
    uint32_t *rows = NEW(uint32_t, list->item_count);
    uint32_t *ids = NEW(uint32_t, list->item_count);
    bool *seen = NEW(bool, list->row_count);
    require_status(run, closeby_order(index, rows, ids), CLOSEBY_OK);
    for (uint32_t i = 0; i < list->item_count; i++) {
        uint32_t row = rows[i];
        REQUIRE(run,
                row < list->row_count && !seen[row] && list->rows[row].layers != 0 &&
                    list->rows[row].id == ids[i],
                "place %u of the order has row %u and id %u", i, row, ids[i]);
        seen[row] = true;
        digest_word(digest, row);
    }
    free(seen);
    free(ids);
    free(rows);
}

static void check_cells(const trial *run, const model *list, const subject *one,
                        const closeby_index *index, uint32_t *digest)
{
    closeby_stats stats = {0};
    size_t count;
    require_status(run, closeby_index_stats(index, &stats), CLOSEBY_OK);
    require_status(run, closeby_cells(index, NULL, 0, &count), CLOSEBY_OK);
    REQUIRE(run, stats.items == list->item_count && stats.nodes == count, "%u items in %u nodes",
            stats.items, (uint32_t)stats.nodes);

    closeby_cell *cells = NEW(closeby_cell, count);
    require_status(run, closeby_cells(index, cells, count, &count), CLOSEBY_OK);
    closeby_stats listed = {0};
    for (const closeby_cell *cell = cells; cell < cells + count; cell++) {
        for (uint32_t axis = 0; axis < run->plan.in.dims; axis++)
            REQUIRE(run, cell->min[axis] <= cell->max[axis], "a cell is inside out");
        listed.depth = cell->depth > listed.depth ? cell->depth : listed.depth;
        digest_word(digest, cell->count);
        if (!cell->leaf)
            continue;
        listed.leaves++;
        listed.items += cell->count;
        listed.occupied_cells += cell->count > 0;
        listed.largest_cell = cell->count > listed.largest_cell ? cell->count : listed.largest_cell;
    }
    free(cells);
    REQUIRE(run,
            listed.leaves == stats.leaves && listed.depth == stats.depth &&
                listed.occupied_cells == stats.occupied_cells &&
                listed.largest_cell == stats.largest_cell,
            "the statistics are not those of the cells");
    if (one->options.straddle == CLOSEBY_STRADDLE_CENTER)
        REQUIRE(run, listed.items == stats.items, "the leaves hold %u items", listed.items);
}

void examine_contents(trial *run)
{
    EACH_SUBJECT (one, run) {
        for (uint32_t part = MOVING; part <= (run->plan.hybrid ? STILL : MOVING); part++) {
            const closeby_index *index = part_of(one, part);
            check_ids(run, &run->parts[part], index);
            check_order(run, &run->parts[part], index, &one->bytes_digest);
            check_cells(run, &run->parts[part], one, index, &one->bytes_digest);
        }
    }
}
