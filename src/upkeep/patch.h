// Applying a batch of changes item by item, in memory that has been reserved first.

/// Up to this many changes are always patched in.
enum { SMALL_BATCH = 16 };

typedef struct editing {
    closeby_index *index;
    part *whole;
    cb_edit edit;
    uint32_t count;
    const uint32_t *rows;
    const columns *edits; ///< The new values, by position in the batch.
    survey survey;        ///< Of those.
    layout form;          ///< What the kept columns must be afterwards.
} editing;

/// Makes sure that every row's slot and leaf are known.
static bool link_rows(const editing *job)
{
    stock *all = &job->whole->stock;
    tree *nodes = job->whole->structure == CLOSEBY_TREE ? &job->whole->tree : NULL;
    uint64_t size = (uint64_t)job->index->roster.rows * sizeof(uint32_t);
    if (!cb_reserve(&job->index->heap, &all->slot_of_row, size, SIZE_MAX) ||
        (nodes && !cb_reserve(&job->index->heap, &nodes->leaf_of_row, size, SIZE_MAX)))
        return false;
    for (uint32_t slot = 0; !all->linked && slot < all->slots; slot++)
        link_slot(all, slot);
    if (nodes && !all->linked)
        tree_link(nodes, &all->kept.items);
    all->linked = true;
    return true;
}

/// Reserves all that the patches can need, and makes holes if there are too few.
static bool prepare_patches(const editing *job)
{
    part *whole = job->whole;
    stock *all = &whole->stock;
    tree *nodes = &whole->tree;
    cb_heap *heap = &job->index->heap;
    int dims = job->index->dims;
    uint64_t arriving =
        job->edit == CB_REMOVE ? 0 : (uint64_t)job->count << (is_cut_in_pieces(whole) ? dims : 0);
    uint64_t entries =
        all->entries + (job->edit == CB_MOVE && !is_cut_in_pieces(whole) ? 0 : arriving);
    uint64_t slots = whole->structure == CLOSEBY_SCAN ? entries
                     : arriving ? slots_wanted(all, entries, job->edit == CB_INSERT)
                                : 0;

    if (slots > INT32_MAX ||
        (slots > all->slots && !stock_reserve(all, heap, &all->kept.layout, (uint32_t)slots)))
        return false;
    if (whole->structure == CLOSEBY_TREE &&
        !(reserve_skeleton(&nodes->now, heap, nodes->now.nodes + arriving, dims, SIZE_MAX) &&
          reserve_summaries(nodes, heap, nodes->now.nodes + arriving, dims)))
        return false;

    if (slots <= all->slots || whole->structure == CLOSEBY_SCAN)
        return true;
    append_holes(all, (uint32_t)slots);
    spreading moved = spread_window(all, 0, all->slots, all->entries, all->slots);
    if (whole->structure == CLOSEBY_TREE) {
        tree_follow(nodes, all, &moved);
    } else {
        grid_follow(&whole->grid, &moved, 0);
        whole->grid.starts[whole->grid.size + 1] = all->slots;
    }
    return true;
}

/// An item's tags, which a move carries along.
typedef struct tags {
    uint32_t words[MAX_WORDS];
} tags;

static void fill_slot(const editing *job, uint32_t slot, uint32_t at, const tags *item)
{
    stock *all = &job->whole->stock;
    const columns *items = &all->kept.items;
    copy_geometry(items, slot, job->edits, at);
    for (int word = 0; word < MAX_WORDS; word++)
        if (items->words[word])
            items->words[word][slot] = item->words[word];
    link_slot(all, slot);
    all->entries++;
}

static void add_item(const editing *job, uint32_t at, tags item)
{
    part *whole = job->whole;
    stock *all = &whole->stock;
    int dims = job->index->dims;
    if (whole->structure == CLOSEBY_SCAN) {
        fill_slot(job, scan_admit(all), at, &item);
    } else if (whole->structure == CLOSEBY_GRID) {
        grid *cells = &whole->grid;
        uint32_t key = WITH_DIMS(dims, item_key, cells, job->edits, at);
        uint32_t crowding = cells->starts[key + 1] - cells->starts[key];
        // Every query reads the oversize items. A grid that was asked for may be crowded for good.
        if (key == cells->size)
            crowding = MAX(crowding, 4 * MAX_COMPANY);
        whole->strain +=
            requested_structure(whole->options) ? MIN(crowding, MAX_COMPANY) : crowding;
        fill_slot(job, grid_admit(cells, all, key), at, &item);
    } else {
        tree *nodes = &whole->tree;
        uint32_t row = item.words[ROW_WORD], piece = 0;
        uint32_t axes = has_pieces(nodes) ? cut_item(&nodes->now.space, job->edits, at).axes : 0;
        do {
            place where = place_of(&nodes->now.space, job->edits, at, piece, item.words[ID_WORD]);
            uint32_t leaf = find_leaf(nodes, &all->kept.items, &where);
            item.words[ROW_WORD] = row | piece << ROW_BITS;
            fill_slot(job, tree_admit(nodes, all, leaf), at, &item);
            tree_settle(nodes, all, leaf, item.words[ROW_WORD]);
        } while ((piece = next_piece(piece, axes)) != 0);
    }
}

static void remove_later_pieces(tree *nodes, stock *all, uint32_t row)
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

static void remove_item(part *whole, uint32_t row)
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

/// Whether a move leaves its item in the same cell.
KERNEL bool stays_in_cell(const editing *job, uint32_t at, int dims)
{
    const part *whole = job->whole;
    uint32_t row = job->rows[at], slot = slots_by_row(&whole->stock)[row];
    if (whole->structure == CLOSEBY_GRID) {
        const uint32_t *starts = whole->grid.starts + item_key(&whole->grid, job->edits, at, dims);
        return (slot >= starts[0]) & (slot < starts[1]);
    }
    if (whole->structure == CLOSEBY_SCAN)
        return true;
    const tree *nodes = &whole->tree;
    // The box round a leaf's points lies within its cell.
    if (holds_points(whole) &&
        is_well_inside(nodes, leaves_by_row(nodes)[row], job->edits, at, dims))
        return true;
    place where =
        place_of(&nodes->now.space, job->edits, at, 0, id_of_row(&job->index->roster, row));
    return !has_pieces(nodes) && leaf_holds(nodes, leaves_by_row(nodes)[row], &where, dims);
}

/// The share of a large batch of moves that changes cells, from a sample.
static double share_leaving(const editing *job)
{
    uint32_t leaving = 0;
    for (uint32_t turn = 0; turn < SMALL_BATCH; turn++) {
        uint32_t at = (uint32_t)((uint64_t)job->count * turn / SMALL_BATCH);
        leaving +=
            job->rows[at] != CB_NO_ROW && !WITH_DIMS(job->index->dims, stays_in_cell, job, at);
    }
    return (double)leaving / SMALL_BATCH;
}

static tags tags_of(const editing *job, uint32_t row, const columns *tagged, uint32_t slot)
{
    return (tags){{row, id_of_row(&job->index->roster, row),
                   tagged->layers ? tagged->layers[slot] : UINT32_MAX,
                   tagged->meets ? tagged->meets[slot] : UINT32_MAX}};
}

/// A batch names items all over memory. This fetches where one is, and what an earlier one needs.
KERNEL void prefetch_moves(const editing *job, uint32_t at, int dims)
{
    enum { AHEAD = 8 };
    const part *whole = job->whole;
    if (at + 2 * AHEAD >= job->count || job->rows[at + AHEAD] == CB_NO_ROW)
        return;
    size_t row = job->rows[at + AHEAD], slot = slots_by_row(&whole->stock)[row],
           later = job->rows[at + 2 * AHEAD];
    PREFETCH(ADDRESS_PAST(slots_by_row(&whole->stock), later * sizeof(uint32_t)));
    for (int column = 0; column < items_of(whole)->real_count; column++)
        PREFETCH_TO_WRITE(items_of(whole)->reals[column] + slot);
    if (whole->structure == CLOSEBY_GRID) {
        PREFETCH(whole->grid.starts + item_key(&whole->grid, job->edits, at + AHEAD, dims));
        PREFETCH_TO_WRITE(items_of(whole)->row + slot);
    } else if (whole->structure == CLOSEBY_TREE) {
        uint32_t leaf = leaves_by_row(&whole->tree)[row];
        PREFETCH(ADDRESS_PAST(leaves_by_row(&whole->tree), later * sizeof(uint32_t)));
        PREFETCH(&rules_of(&whole->tree)[leaf >> dims]);
        PREFETCH(edges_of(&whole->tree) + leaf);
        PREFETCH(side_of(&whole->tree, leaf, 0, dims));
    }
}

KERNEL void patch_moves(const editing *job, int dims)
{
    part *whole = job->whole;
    const columns *items = items_of(whole);
    const tree *nodes = &whole->tree;
    bool in_tree = whole->structure == CLOSEBY_TREE,
         refit_at_end = job->count > SMALL_BATCH + whole->stock.entries / 16;
    for (uint32_t at = 0; at < job->count; at++) {
        prefetch_moves(job, at, dims);
        uint32_t row = job->rows[at];
        if (row == CB_NO_ROW)
            continue;
        uint32_t slot = slots_by_row(&whole->stock)[row];
        if (!stays_in_cell(job, at, dims)) {
            tags item = tags_of(job, row, items, slot);
            remove_item(whole, row);
            add_item(job, at, item);
            continue;
        }
        uint32_t leaf = in_tree ? leaves_by_row(nodes)[row] : 0;
        bool refit_now = in_tree && !refit_at_end &&
                         !(is_well_inside(nodes, leaf, items, slot, dims) &&
                           is_well_inside(nodes, leaf, job->edits, at, dims));
        copy_geometry(items, slot, job->edits, at);
        if (refit_now)
            refit_upwards(nodes, items, leaf);
    }
    if (in_tree && refit_at_end)
        refit_subtree(nodes, items, 0);
}

static void patch(const editing *job)
{
    if (job->edit != CB_REMOVE && job->whole->structure == CLOSEBY_GRID)
        widen_bounds(&job->whole->grid.centers, &job->survey.centers, job->index->dims);
    if (job->edit == CB_MOVE) {
        WITH_DIMS(job->index->dims, patch_moves, job);
        return;
    }
    for (uint32_t at = 0; at < job->count; at++) {
        uint32_t row = job->rows[at];
        if (job->edit == CB_REMOVE)
            remove_item(job->whole, row);
        else if (row != CB_NO_ROW)
            add_item(job, at, tags_of(job, row, job->edits, at));
    }
}
