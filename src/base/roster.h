// Which id has which row. While ids are first_id + row, that is arithmetic. Otherwise it is a
// table: a plain one while the ids lie close together, and else a hash table.
#ifndef CLOSEBY_BASE_ROSTER_H
#define CLOSEBY_BASE_ROSTER_H

#include "base/input.h"
#include "base/memory.h"

#define CB_NO_ROW UINT32_MAX

/// No id lies outside these. With no ids, the least is the greater.
typedef struct cb_id_range {
    uint32_t least, greatest;
} cb_id_range;

#define CB_NO_IDS ((cb_id_range){UINT32_MAX, 0})

KERNEL cb_id_range cb_ids_of(const cb_input *input)
{
    cb_id_range range = CB_NO_IDS;
    for (uint32_t row = 0; row < input->count; row++) {
        if (!cb_is_present(input, row))
            continue;
        uint32_t id = cb_read_id(input, row);
        range = (cb_id_range){MIN(range.least, id), MAX(range.greatest, id)};
    }
    return range;
}

typedef struct cb_roster {
    uint32_t rows;
    uint32_t items;
    uint32_t first_id; ///< Of the first row, or the first entry of a plain table.
    cb_id_range range;
    uint32_t table_size; ///< 0 while ids follow from rows.
    bool hashed;
    uint32_t free_count;
    cb_buffer present;   ///< Without a table, and with fewer items than rows: a byte for each row.
    cb_buffer ids;       ///< With a table: the id of each row.
    cb_buffer table;     ///< Rows. If hashed, by linear probing.
    cb_buffer old_table; ///< Kept from the latest growth, for the next.
    cb_buffer free_rows; ///< A stack.
} cb_roster;

/// Starts afresh with the input's rows. Refuses an id that comes twice.
closeby_status cb_roster_fill(cb_roster *roster, cb_heap *heap, const cb_input *input,
                              cb_message *message);
void cb_roster_free(cb_roster *roster, cb_heap *heap);

uint32_t cb_roster_look_up(const cb_roster *roster, uint32_t id);

/// The row, or CB_NO_ROW.
static inline uint32_t cb_roster_find(const cb_roster *roster, uint32_t id)
{
    if (roster->hashed)
        return cb_roster_look_up(roster, id);
    uint32_t row = id - roster->first_id;
    if (roster->table_size)
        return row < roster->table_size ? ((const uint32_t *)roster->table.data)[row] : CB_NO_ROW;
    bool found = row < roster->rows &&
                 (roster->items == roster->rows || ((const bool *)roster->present.data)[row]);
    return found ? row : CB_NO_ROW;
}

/// Prepares for that many calls of the four below, none of which can then fail.
bool cb_roster_reserve(cb_roster *roster, cb_heap *heap, uint32_t adding, cb_id_range added,
                       uint32_t removing);
/// Returns the new item's row.
uint32_t cb_roster_add(cb_roster *roster, uint32_t id);
void cb_roster_remove(cb_roster *roster, uint32_t row);
/// Undoes the latest addition. `old_rows` is the row count from before the batch.
void cb_roster_undo_add(cb_roster *roster, uint32_t row, uint32_t old_rows);
/// Undoes the latest removal.
void cb_roster_undo_remove(cb_roster *roster);

#endif
