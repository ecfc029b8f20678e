// The items of an index in spatial order, and the memory that a build works in.

typedef struct stock {
    store kept;
    uint32_t slots;
    uint32_t entries; ///< Slots that are not holes.
    uint32_t room;    ///< Slots that are known to be reserved.
    bool linked;      ///< `slot_of_row` is made on the first update after a build.
    cb_buffer slot_of_row;
    store staged;      ///< The next items, by row.
    cb_buffer scratch; ///< Three words for each row or slot.
} stock;

/// The staged items that a structure is about to be built from.
typedef struct source {
    closeby_index *index;
    const columns *items;
    const cb_roster *roster;
    survey survey;
    int dims;
} source;

KERNEL uint32_t id_of_row(const cb_roster *roster, uint32_t row)
{
    return roster->table_size ? ((const uint32_t *)roster->ids.data)[row] : roster->first_id + row;
}

/// The layout that the staged items will be kept in.
static layout kept_layout(const stock *all, const cb_roster *roster, bool pieces)
{
    layout form = all->staged.layout;
    form.has[ROW_WORD] = true;
    form.has[ID_WORD] = roster->table_size || roster->first_id || pieces;
    return form;
}

/// One third of the scratch, for a job of `count` items.
KERNEL uint32_t *scratch_words(const stock *all, uint32_t count, int third)
{
    return (uint32_t *)all->scratch.data + (size_t)third * (((size_t)count + 64) / 16 * 16);
}

static bool reserve_scratch(stock *all, cb_heap *heap, uint64_t count)
{
    return cb_reserve(heap, &all->scratch, 3 * (count + 64) * sizeof(uint32_t), 0);
}

static void pad_columns(const stock *all)
{
    pad_with_holes(&all->kept.items, all->slots);
}

/// Reserves all that stock_commit needs, and leaves the present items as they are.
static bool stock_reserve(stock *all, cb_heap *heap, const layout *form, uint32_t slots)
{
    bool built = all->kept.layout.dims != 0;
    bool reserved = reserve_scratch(all, heap, slots) &&
                    store_reserve(&all->kept, heap, form, slots, all->slots);
    // A column that has moved has left its padding behind.
    if (built)
        pad_columns(all);
    return reserved;
}

typedef struct gathering {
    const columns *to;
    const source *from;
    bool has_geometry;
} gathering;

static void gather_slots(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const gathering *job = context;
    const columns *to = job->to, *from = job->from->items;
    const uint32_t *rows = to->row;
    for (int column = 0; !job->has_geometry && column < to->real_count; column++) {
        real *values = to->reals[column];
        const real *staged = from->reals[column];
        UNROLLED_FOR (size_t slot = first; slot < end; slot++)
            values[slot] = staged[rows[slot] & ROW_MASK];
    }
    for (int word = LAYERS_WORD; word < MAX_WORDS; word++) {
        uint32_t *values = to->words[word];
        const uint32_t *staged = from->words[word];
        for (size_t slot = first; values && slot < end; slot++)
            values[slot] = staged[rows[slot] & ROW_MASK];
    }
    const cb_roster roster = *job->from->roster;
    uint32_t *ids = to->words[ID_WORD];
    for (size_t slot = first; ids && slot < end; slot++)
        ids[slot] = id_of_row(&roster, rows[slot] & ROW_MASK);
}

/// Fills the other columns to match the first `entries` slots of the row column.
/// With `has_geometry`, only the tags are missing.
static void stock_commit(stock *all, const source *from, uint32_t entries, bool has_geometry)
{
    all->slots = all->entries = all->room = entries;
    all->linked = false;
    cb_workers workers = workers_for_pass(from->index, entries);
    cb_for(&workers, entries, PASS_GRAIN, gather_slots,
           &(gathering){&all->kept.items, from, has_geometry});
    pad_columns(all);
}

/// Writes the rows that hold an item, and returns their number.
static uint32_t list_rows(const source *from, uint32_t *rows)
{
    const real *x = from->items->low[0];
    uint32_t count = 0;
    for (uint32_t row = 0, end = from->roster->rows; row < end; row += LANES) {
        vmask live = m_and(m_first(end - row), v_lt(v_load(x + row), v_set(REAL_INFINITY)));
        u_store(rows + count, u_pack(live, u_add(u_lane_numbers(), u_set(row))));
        count += m_count(live);
    }
    return count;
}

KERNEL uint32_t *slots_by_row(const stock *all)
{
    return all->slot_of_row.data;
}

KERNEL void link_slot(const stock *all, uint32_t slot)
{
    uint32_t row = all->kept.items.row[slot];
    if (is_first_piece(row))
        slots_by_row(all)[row] = slot;
}

/// Moves an item, and leaves its old slot to be filled next.
KERNEL void fill_from(const stock *all, uint32_t to, uint32_t from)
{
    copy_slot(&all->kept.items, to, from);
    link_slot(all, to);
}

/// Leaves a hole behind.
KERNEL void move_slot(const stock *all, uint32_t to, uint32_t from)
{
    if (to == from)
        return;
    fill_from(all, to, from);
    make_hole(&all->kept.items, from);
}

static closeby_cell span_cell(const bounds *box, uint32_t count, int dims)
{
    closeby_cell cell = {.count = count, .leaf = 1};
    for (int axis = 0; count && axis < dims; axis++) {
        cell.min[axis] = box->low[axis];
        cell.max[axis] = box->high[axis];
    }
    return cell;
}

static closeby_cell cell_round_all(const stock *all)
{
    survey whole = survey_slots(&all->kept, 0, all->slots);
    return span_cell(&whole.centers, all->entries, all->kept.layout.dims);
}

static void stock_free(stock *all, cb_heap *heap)
{
    store_free(&all->kept, heap);
    store_free(&all->staged, heap);
    cb_buffer_free(heap, &all->slot_of_row);
    cb_buffer_free(heap, &all->scratch);
}
