#include "base/roster.h"

static uint32_t home_of(const cb_roster *roster, uint32_t id)
{
    // Two rounds, so that ids in steps of any size spread evenly.
    id *= 0x9E3779B1u;
    id = (id ^ id >> 15) * 0x85EBCA6Bu;
    return (uint32_t)((uint64_t)id * roster->table_size >> 32);
}

static uint32_t entry_after(const cb_roster *roster, uint32_t at)
{
    return at + 1 == roster->table_size ? 0 : at + 1;
}

/// The entry that holds the id's row, or the empty one where it would go.
KERNEL uint32_t *entry_of(const cb_roster *roster, uint32_t id)
{
    uint32_t *table = roster->table.data;
    if (!roster->hashed)
        return &table[id - roster->first_id];
    const uint32_t *ids = roster->ids.data;
    uint32_t at = home_of(roster, id);
    while (table[at] != CB_NO_ROW && ids[table[at]] != id)
        at = entry_after(roster, at);
    return &table[at];
}

/// Makes an empty table for `items` with ids in a range. One that is `growing` has room to spare.
static bool clear_table(cb_roster *roster, cb_heap *heap, uint32_t items, cb_id_range range,
                        bool growing)
{
    uint32_t hashed_size = (growing ? 3 : 2) * items + 8;
    uint64_t span = range.least <= range.greatest ? (uint64_t)range.greatest - range.least + 1 : 0;
    uint64_t spare = growing ? span / 4 + 4 : 1;
    // A plain table that ids have left, though their number has not grown, would be left again.
    bool sliding = growing && !roster->hashed && items + items / 3 < roster->table_size;
    bool hashed = sliding || span + 2 * spare > hashed_size;
    uint32_t size = hashed ? hashed_size : (uint32_t)(span + 2 * spare);
    // Room for either kind, so that frames of one size allocate nothing.
    if (!cb_reserve(heap, &roster->table, (uint64_t)hashed_size * sizeof(uint32_t), 0))
        return false;
    memset(roster->table.data, 0xFF, size * sizeof(uint32_t));
    roster->table_size = size;
    roster->hashed = hashed;
    roster->first_id = range.least - (uint32_t)spare;
    roster->range = CB_NO_IDS;
    roster->items = 0;
    return true;
}

static cb_id_range join_ranges(cb_id_range a, cb_id_range b)
{
    return (cb_id_range){MIN(a.least, b.least), MAX(a.greatest, b.greatest)};
}

/// Returns false, and changes nothing in the table, if the id is taken.
KERNEL bool enter(cb_roster *roster, uint32_t row, uint32_t id)
{
    uint32_t *entry = entry_of(roster, id);
    if (*entry != CB_NO_ROW)
        return false;
    *entry = row;
    ((uint32_t *)roster->ids.data)[row] = id;
    roster->range = join_ranges(roster->range, (cb_id_range){id, id});
    roster->items++;
    return true;
}

static closeby_status fill_table(cb_roster *roster, cb_heap *heap, const cb_input *input,
                                 cb_message *message)
{
    if (!cb_reserve(heap, &roster->ids, (uint64_t)input->count * sizeof(uint32_t), 0) ||
        !clear_table(roster, heap, input->count, cb_ids_of(input), false))
        return cb_fail(message, CLOSEBY_ERROR_MEMORY, NULL);
    enum { AHEAD = 16 };
    for (uint32_t row = 0; row < input->count; row++) {
        if (roster->hashed && row + AHEAD < input->count && cb_is_present(input, row + AHEAD))
            PREFETCH((uint32_t *)roster->table.data +
                     home_of(roster, cb_read_id(input, row + AHEAD)));
        if (cb_is_present(input, row) && !enter(roster, row, cb_read_id(input, row)))
            return cb_fail_id(message, CLOSEBY_ERROR_DUPLICATE_ID, row, cb_read_id(input, row));
    }
    return CLOSEBY_OK;
}

closeby_status cb_roster_fill(cb_roster *roster, cb_heap *heap, const cb_input *input,
                              cb_message *message)
{
    roster->rows = roster->items = input->count;
    roster->first_id = input->first_id;
    roster->range = input->count
                        ? (cb_id_range){input->first_id, input->first_id + input->count - 1}
                        : CB_NO_IDS;
    roster->hashed = false;
    roster->table_size = roster->free_count = 0;
    if (input->ids.base)
        return fill_table(roster, heap, input, message);
    if (input->layers.base) {
        if (!cb_reserve(heap, &roster->present, input->count, 0))
            return cb_fail(message, CLOSEBY_ERROR_MEMORY, NULL);
        const cb_column layers = input->layers;
        bool *present = roster->present.data;
        uint32_t items = 0;
        for (uint32_t row = 0, rows = input->count; row < rows; row++)
            items += present[row] = cb_read_word(&layers, row, 0) != 0;
        roster->items = items;
    }
    return CLOSEBY_OK;
}

void cb_roster_free(cb_roster *roster, cb_heap *heap)
{
    cb_buffer_free(heap, &roster->present);
    cb_buffer_free(heap, &roster->ids);
    cb_buffer_free(heap, &roster->table);
    cb_buffer_free(heap, &roster->old_table);
    cb_buffer_free(heap, &roster->free_rows);
}

uint32_t cb_roster_look_up(const cb_roster *roster, uint32_t id)
{
    return *entry_of(roster, id);
}

OUTLINE bool grow_table(cb_roster *roster, cb_heap *heap, uint32_t items, cb_id_range added)
{
    cb_roster old = *roster;
    if (old.table_size)
        cb_buffer_swap(&roster->table, &roster->old_table);
    if (!clear_table(roster, heap, items, join_ranges(old.range, added), true)) {
        *roster = old;
        return false;
    }
    if (old.table_size) {
        const uint32_t *rows = old.table.data, *ids = old.ids.data;
        for (uint32_t at = 0; at < old.table_size; at++)
            if (rows[at] != CB_NO_ROW)
                enter(roster, rows[at], ids[rows[at]]);
    } else {
        for (uint32_t row = 0; row < old.rows; row++)
            if (cb_roster_find(&old, old.first_id + row) != CB_NO_ROW)
                enter(roster, row, old.first_id + row);
    }
    // Ids may leave a plain table long after their number has settled.
    return roster->hashed ||
           cb_reserve(heap, &roster->old_table, (3 * (uint64_t)items + 8) * sizeof(uint32_t), 0);
}

bool cb_roster_reserve(cb_roster *roster, cb_heap *heap, uint32_t adding, cb_id_range added,
                       uint32_t removing)
{
    uint64_t rows = (uint64_t)roster->rows + adding,
             freed = (uint64_t)roster->free_count + removing;
    uint32_t items = roster->items + adding, size = roster->table_size;
    uint32_t least = added.least - roster->first_id, greatest = added.greatest - roster->first_id;
    bool fits = roster->hashed                 ? items + items / 2 < size
                : added.least > added.greatest ? size != 0
                                               : least <= greatest && greatest < size;
    return cb_reserve(heap, &roster->ids, rows * sizeof(uint32_t), SIZE_MAX) &&
           cb_reserve(heap, &roster->free_rows, freed * sizeof(uint32_t), SIZE_MAX) &&
           (fits || grow_table(roster, heap, items, added));
}

uint32_t cb_roster_add(cb_roster *roster, uint32_t id)
{
    const uint32_t *free_rows = roster->free_rows.data;
    uint32_t row = roster->free_count ? free_rows[--roster->free_count] : roster->rows++;
    enter(roster, row, id);
    return row;
}

/// A hash table closes the gap by moving back each later entry that would be out of reach.
KERNEL void strike(cb_roster *roster, uint32_t row)
{
    uint32_t *table = roster->table.data;
    const uint32_t *ids = roster->ids.data;
    uint32_t gap = (uint32_t)(entry_of(roster, ids[row]) - table);
    for (uint32_t at = entry_after(roster, gap); roster->hashed && table[at] != CB_NO_ROW;
         at = entry_after(roster, at)) {
        uint32_t home = home_of(roster, ids[table[at]]);
        if (at - home >= at - gap) {
            table[gap] = table[at];
            gap = at;
        }
    }
    table[gap] = CB_NO_ROW;
    roster->items--;
}

void cb_roster_remove(cb_roster *roster, uint32_t row)
{
    strike(roster, row);
    ((uint32_t *)roster->free_rows.data)[roster->free_count++] = row;
}

void cb_roster_undo_add(cb_roster *roster, uint32_t row, uint32_t old_rows)
{
    strike(roster, row);
    if (row < old_rows)
        roster->free_count++;
    else
        roster->rows--;
}

void cb_roster_undo_remove(cb_roster *roster)
{
    uint32_t row = ((const uint32_t *)roster->free_rows.data)[roster->free_count - 1];
    cb_roster_add(roster, ((const uint32_t *)roster->ids.data)[row]);
}
