// Applying a batch of changes item by item, in memory that has been reserved first.

/// An item's tags, which a move carries along.
typedef struct tags {
    uint32_t words[MAX_WORDS];
} tags;

KERNEL void fill_slot(part *whole, uint32_t slot, uint32_t at, const tags *item)
{
    stock *all = &whole->stock;
    const columns *items = &all->kept.items;
    copy_geometry(items, slot, &whole->edits.items, at);
    UNROLLED_FOR (int word = 0; word < MAX_WORDS; word++)
        if (items->words[word])
            items->words[word][slot] = item->words[word];
    link_slot(all, slot);
    all->entries++;
}

KERNEL bool is_strained(const part *whole)
{
    return whole->strain > MAX_COMPANY * (uint64_t)whole->stock.entries + MAX_COMPANY;
}

/// Returns a free slot among those of a grid's key.
KERNEL uint32_t enter_cell(part *whole, uint32_t key)
{
    grid *cells = &whole->grid;
    uint32_t crowding = cells->starts[key + 1] - cells->starts[key];
    // Every query reads the oversize items. A grid that was asked for may be crowded for good.
    if (key == cells->size)
        crowding = MAX(crowding, 4 * MAX_COMPANY);
    whole->strain += UNLIKELY(crowding > MAX_COMPANY) && requested_structure(whole->options)
                         ? MAX_COMPANY
                         : crowding;
    return grid_admit(cells, &whole->stock, key);
}

KERNEL void add_pieces(part *whole, uint32_t at, tags item, int dims)
{
    stock *all = &whole->stock;
    tree *nodes = &whole->tree;
    const columns *edits = &whole->edits.items;
    uint32_t row = item.words[ROW_WORD], piece = 0;
    uint32_t axes = has_pieces(nodes) ? cut_item(&nodes->now.space, edits, at).axes : 0;
    do {
        place where = place_of(&nodes->now.space, edits, at, piece, item.words[ID_WORD]);
        uint32_t leaf = likely_leaf(nodes, edits, at, dims);
        if (!leaf_holds(nodes, leaf, &where, dims))
            leaf = find_leaf(nodes, &all->kept.items, &where);
        uint32_t slot = tree_admit(nodes, all, leaf);
        item.words[ROW_WORD] = row | piece << ROW_BITS;
        fill_slot(whole, slot, at, &item);
        tree_settle(nodes, all, leaf, slot, dims);
    } while ((piece = next_piece(piece, axes)) != 0);
}

OUTLINE void add_to_tree(part *whole, uint32_t at, tags item)
{
    WITH_DIMS(whole->tree.now.space.dims, add_pieces, whole, at, item);
}

KERNEL void add_item(part *whole, uint32_t at, tags item, const uint32_t *key)
{
    if (whole->structure == CLOSEBY_TREE)
        add_to_tree(whole, at, item);
    else if (whole->structure == CLOSEBY_GRID)
        fill_slot(whole, enter_cell(whole, *key), at, &item);
    else
        fill_slot(whole, scan_admit(&whole->stock), at, &item);
}

OUTLINE void remove_later_pieces(tree *nodes, stock *all, uint32_t row)
{
    const columns *items = &all->kept.items;
    uint32_t axes = cut_item(&nodes->now.space, items, slots_by_row(all)[row]).axes;
    for (uint32_t piece = next_piece(0, axes); piece; piece = next_piece(piece, axes)) {
        uint32_t slot = slots_by_row(all)[row];
        place where = place_of(&nodes->now.space, items, slot, piece, items->id[slot]);
        uint32_t leaf = find_leaf(nodes, items, &where);
        for (slot = edges_of(nodes)[leaf].first; items->row[slot] != (row | piece << ROW_BITS);)
            slot++;
        tree_evict(nodes, all, leaf, slot);
        all->entries--;
    }
}

KERNEL void remove_item(part *whole, uint32_t row)
{
    stock *all = &whole->stock;
    if (is_cut_in_pieces(whole))
        remove_later_pieces(&whole->tree, all, row);
    uint32_t slot = slots_by_row(all)[row];
    if (whole->structure == CLOSEBY_SCAN)
        scan_evict(all, slot);
    else if (whole->structure == CLOSEBY_GRID)
        make_hole(&all->kept.items, slot);
    else
        tree_evict(&whole->tree, all, leaves_by_row(&whole->tree)[row], slot);
    all->entries--;
}

OUTLINE bool is_in_leaf(const part *whole, uint32_t leaf, uint32_t at, uint32_t id)
{
    const tree *nodes = &whole->tree;
    place where = place_of(&nodes->now.space, &whole->edits.items, at, 0, id);
    return !has_pieces(nodes) && WITH_DIMS(nodes->now.space.dims, leaf_holds, nodes, leaf, &where);
}

/// Whether a move leaves its item in the same cell.
KERNEL bool stays_in_cell(const editing *job, uint32_t at, int dims)
{
    const part *whole = job->whole;
    uint32_t row = job->rows[at];
    if (whole->structure == CLOSEBY_GRID)
        return key_holds(&whole->grid, item_key(&whole->grid, job->edits, at, dims),
                         slots_by_row(&whole->stock)[row]);
    if (whole->structure == CLOSEBY_SCAN)
        return true;
    uint32_t leaf = leaves_by_row(&whole->tree)[row];
    // The box round a leaf's points lies within its cell.
    return (holds_points(whole) && is_well_inside(&whole->tree, leaf, job->edits, at, dims)) ||
           is_in_leaf(whole, leaf, at, id_of_row(&job->index->roster, row));
}

/// The share of a large batch of moves that changes cells, from a sample.
KERNEL double share_leaving(const editing *job, int dims)
{
    uint32_t leaving = 0;
    for (uint32_t turn = 0; turn < SMALL_BATCH; turn++) {
        uint32_t at = (uint32_t)((uint64_t)job->count * turn / SMALL_BATCH);
        leaving += job->rows[at] != CB_NO_ROW && !stays_in_cell(job, at, dims);
    }
    return (double)leaving / SMALL_BATCH;
}

KERNEL tags tags_of(const editing *job, uint32_t row, const columns *tagged, uint32_t slot)
{
    return (tags){{row, id_of_row(&job->index->roster, row),
                   tagged->layers ? tagged->layers[slot] : UINT32_MAX,
                   tagged->meets ? tagged->meets[slot] : UINT32_MAX}};
}

/// A batch names items all over memory, so each step is taken for a block of them at once.
enum { PATCH_BLOCK = 16 };

/// In a grid, finds the keys at which patches [first, end) arrive.
KERNEL void key_patches(const editing *job, uint32_t first, uint32_t end, uint32_t *keys, int dims)
{
    const grid *cells = &job->whole->grid;
    bool arriving = job->whole->structure == CLOSEBY_GRID && job->edit != CB_REMOVE;
    if (arriving && job->count > 1)
        key_items(cells, job->edits, first, end, keys, dims);
    else
        keys[0] = arriving ? item_key(cells, job->edits, 0, dims) : 0;
}

/// Fetches what the patches [first, end) will change.
KERNEL void prefetch_patches(const editing *job, uint32_t first, uint32_t end, const uint32_t *keys,
                             int dims)
{
    const part *whole = job->whole;
    const columns *items = items_of(whole);
    const uint32_t *starts = whole->grid.starts;
    bool in_grid = whole->structure == CLOSEBY_GRID;
    for (uint32_t at = 0; in_grid && job->edit != CB_REMOVE && at < end - first; at++)
        PREFETCH(starts + keys[at]);
    for (uint32_t at = end; at < MIN(end + PATCH_BLOCK, job->count) && job->edit != CB_INSERT;
         at++) {
        size_t later = job->rows[at] * sizeof(uint32_t);
        PREFETCH(ADDRESS_PAST(slots_by_row(&whole->stock), later));
        if (whole->structure == CLOSEBY_TREE)
            PREFETCH(ADDRESS_PAST(leaves_by_row(&whole->tree), later));
    }
    for (uint32_t at = first; at < end && (in_grid || job->edit != CB_INSERT); at++) {
        uint32_t row = job->rows[at];
        if (row == CB_NO_ROW)
            continue;
        uint32_t slot = job->edit == CB_INSERT ? starts[keys[at - first] + 1]
                                               : slots_by_row(&whole->stock)[row];
        for (int column = 0; column < items->real_count; column++)
            PREFETCH_TO_WRITE(items->reals[column] + slot);
        if (in_grid || job->edit != CB_MOVE)
            PREFETCH_TO_WRITE(items->row + slot);
        if (job->edit == CB_INSERT)
            PREFETCH_TO_WRITE(items->id + slot);
        if (whole->structure == CLOSEBY_TREE) {
            uint32_t leaf = leaves_by_row(&whole->tree)[row];
            PREFETCH(&rules_of(&whole->tree)[leaf >> dims]);
            PREFETCH(edges_of(&whole->tree) + leaf);
            PREFETCH(side_of(&whole->tree, leaf, 0, dims));
        }
    }
}

/// Moves an item of a grid to the cell where it now lies, by way of the padding after the last
/// slot.
OUTLINE void change_cell(part *whole, uint32_t row)
{
    const stock *all = &whole->stock;
    uint32_t slot = slots_by_row(all)[row], spare = all->slots;
    uint32_t key = WITH_DIMS(all->kept.layout.dims, item_key, &whole->grid, items_of(whole), slot);
    move_slot(all, spare, slot);
    move_slot(all, enter_cell(whole, key), spare);
    whole->moves_freely &= !is_strained(whole);
}

/// All take their new geometry where they are, with no guess. Then those that must, change cells.
KERNEL void move_in_place(const editing *job, uint32_t first, uint32_t end, const uint32_t *keys)
{
    part *whole = job->whole;
    const columns *items = items_of(whole);
    const uint32_t *rows = job->rows, *slot_of_row = slots_by_row(&whole->stock);
    bool in_grid = whole->structure == CLOSEBY_GRID;
    uint32_t slots[PATCH_BLOCK], leavers[PATCH_BLOCK], leaving = 0;
    for (uint32_t at = first; at < end; at++) {
        uint32_t row = leavers[leaving] = rows[at];
        uint32_t slot = slots[at - first] = row == CB_NO_ROW ? HOLE : slot_of_row[row];
        if (in_grid && row != CB_NO_ROW)
            leaving += !key_holds(&whole->grid, keys[at - first], slot);
    }
    for (int column = 0; column < items->real_count; column++) {
        real *values = items->reals[column];
        const real *given = job->edits->reals[column] + first;
        for (uint32_t at = 0; at < end - first; at++)
            if (LIKELY(slots[at] != HOLE))
                values[slots[at]] = given[at];
    }
    for (uint32_t at = 0; at < leaving; at++)
        change_cell(whole, leavers[at]);
}

KERNEL void move_in_tree(const editing *job, uint32_t at, bool refit_later, int dims)
{
    part *whole = job->whole;
    const columns *items = items_of(whole);
    const tree *nodes = &whole->tree;
    uint32_t row = job->rows[at], slot = slots_by_row(&whole->stock)[row];
    if (!stays_in_cell(job, at, dims)) {
        tags item = tags_of(job, row, items, slot);
        remove_item(whole, row);
        add_to_tree(whole, at, item);
        return;
    }
    uint32_t leaf = leaves_by_row(nodes)[row];
    bool refit_now = !refit_later && !(is_well_inside(nodes, leaf, items, slot, dims) &&
                                       is_well_inside(nodes, leaf, job->edits, at, dims));
    copy_geometry(items, slot, job->edits, at);
    if (refit_now)
        refit_upwards(nodes, items, leaf);
}

KERNEL void patch(const editing *job, int dims)
{
    part *whole = job->whole;
    bool in_tree = whole->structure == CLOSEBY_TREE;
    bool refit_later =
        in_tree && job->edit == CB_MOVE && job->count > SMALL_BATCH + whole->stock.entries / 16;
    if (job->edit != CB_REMOVE && whole->structure == CLOSEBY_GRID)
        widen_bounds(&whole->grid.centers, &job->centers, dims);
    for (uint32_t first = 0, end; first < job->count; first = end) {
        end = MIN(first + PATCH_BLOCK, job->count);
        uint32_t keys[PATCH_BLOCK];
        key_patches(job, first, end, keys, dims);
        if (job->count > 1 && whole->stock.slots > 1 << 15)
            prefetch_patches(job, first, end, keys, dims);
        if (job->edit == CB_MOVE && !in_tree) {
            move_in_place(job, first, end, keys);
            continue;
        }
        for (uint32_t at = first; at < end; at++) {
            uint32_t row = job->rows[at];
            if (row == CB_NO_ROW)
                continue;
            if (job->edit == CB_REMOVE)
                remove_item(whole, row);
            else if (job->edit == CB_INSERT)
                add_item(whole, at, tags_of(job, row, job->edits, at), keys + (at - first));
            else
                move_in_tree(job, at, refit_later, dims);
        }
    }
    if (refit_later)
        refit_subtree(&whole->tree, items_of(whole), 0);
}
