// Insert, move and remove. A batch is patched in item by item, or, when that would cost more or
// the structure no longer suits the items, merged with them and built afresh.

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

static closeby_status rebuild(const editing *job)
{
    closeby_index *index = job->index;
    stock *all = &job->whole->stock;
    uint32_t rows = index->roster.rows;
    layout form = job->form;
    form.has[ROW_WORD] = form.has[ID_WORD] = false;
    if (!store_reserve(&all->staged, &index->heap, &form, rows, 0))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    store_adopt(&all->staged, form);
    const columns staged = all->staged.items, kept = all->kept.items;
    for (uint32_t row = 0; index->roster.items < rows && row < rows; row++)
        make_hole(&staged, row);
    for (uint32_t slot = 0; slot < all->slots; slot++)
        if (is_first_piece(kept.row[slot]))
            copy_item(&staged, kept.row[slot], &kept, slot);
    for (uint32_t at = 0; at < job->count; at++) {
        if (job->rows[at] == CB_NO_ROW)
            continue;
        if (job->edit == CB_INSERT)
            copy_item(&staged, job->rows[at], job->edits, at);
        else if (job->edit == CB_MOVE)
            copy_geometry(&staged, job->rows[at], job->edits, at);
        else
            make_hole(&staged, job->rows[at]);
    }
    survey all_staged;
    stage_and_survey(index, &all->staged, NULL, rows, &all_staged);
    return build_staged(index, &index->roster, &all_staged, job->whole->purpose,
                        job->edit == CB_INSERT || job->count < rows / 2);
}

static bool should_rebuild(const editing *job)
{
    enum { REBUILD_SHARE = 12, SMALL_BATCH = 16 };
    const part *whole = job->whole;
    const stock *all = &whole->stock;
    const layout *form = &all->kept.layout;
    uint64_t items = job->index->roster.items;
    if (job->form.shape != form->shape || memcmp(job->form.has, form->has, sizeof form->has) != 0)
        return true;
    if ((job->count > SMALL_BATCH && job->count > items / REBUILD_SHARE) ||
        all->slots > 4 * (uint64_t)all->entries + 1024)
        return true;
    if (whole->structure == CLOSEBY_TREE)
        return whole->options->max_depth && job->survey.valid &&
               !root_holds(&whole->tree.now, &job->survey.centers);
    if (whole->structure == CLOSEBY_SCAN)
        return !requested_structure(whole->options) && items > MAX_SCANNED_ITEMS;
    return items > 2 * (uint64_t)whole->planned_items + 8 || whole->strain > MAX_COMPANY * items;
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
    uint64_t row_bytes = (uint64_t)job->index->roster.rows * sizeof(uint32_t);
    if (slots > INT32_MAX ||
        (slots > all->slots && !stock_reserve(all, heap, &all->kept.layout, (uint32_t)slots)) ||
        !cb_reserve(heap, &all->slot_of_row, row_bytes, SIZE_MAX))
        return false;
    if (whole->structure == CLOSEBY_TREE &&
        !(cb_reserve(heap, &nodes->leaf_of_row, row_bytes, SIZE_MAX) &&
          reserve_skeleton(&nodes->now, heap, nodes->now.nodes + arriving, dims, SIZE_MAX) &&
          reserve_summaries(nodes, heap, nodes->now.nodes + arriving, dims)))
        return false;

    if (!all->linked) {
        for (uint32_t slot = 0; slot < all->slots; slot++)
            link_slot(all, slot);
        if (whole->structure == CLOSEBY_TREE)
            tree_link(nodes, &all->kept.items);
        all->linked = true;
    }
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
        uint32_t key = item_key(cells, job->edits, at, dims);
        uint32_t crowding = cells->starts[key + 1] - cells->starts[key];
        // Every query reads the oversize items, and a grid that was asked for can only grow.
        whole->strain +=
            key == cells->size
                ? 4 * MAX_COMPANY
                : MIN(crowding, requested_structure(whole->options) ? MAX_COMPANY : UINT32_MAX);
        grid_notice(cells, job->edits, at, dims);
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
        tree_evict(&whole->tree, all, ((uint32_t *)whole->tree.leaf_of_row.data)[row], slot);
    all->entries--;
}

/// Moves an item that stays in its cell, or returns false.
static bool move_in_place(const editing *job, uint32_t at, uint32_t slot)
{
    part *whole = job->whole;
    const columns *items = items_of(whole);
    int dims = job->index->dims;
    if (whole->structure == CLOSEBY_GRID) {
        const uint32_t *starts = whole->grid.starts + item_key(&whole->grid, job->edits, at, dims);
        if (slot < starts[0] || slot >= starts[1])
            return false;
        grid_notice(&whole->grid, job->edits, at, dims);
    }
    if (whole->structure != CLOSEBY_TREE) {
        copy_geometry(items, slot, job->edits, at);
        return true;
    }
    tree *nodes = &whole->tree;
    uint32_t leaf = ((uint32_t *)nodes->leaf_of_row.data)[job->rows[at]];
    place where = place_of(&nodes->now.space, job->edits, at, 0, items->id[slot]);
    if (has_pieces(nodes) || !leaf_holds(nodes, leaf, &where))
        return false;
    copy_geometry(items, slot, job->edits, at);
    refit_upwards(nodes, items, leaf);
    return true;
}

static void patch(const editing *job, uint32_t at)
{
    uint32_t row = job->rows[at];
    if (job->edit == CB_REMOVE) {
        remove_item(job->whole, row);
        return;
    }
    const columns *tagged = job->edits;
    uint32_t slot = at;
    if (job->edit == CB_MOVE) {
        tagged = items_of(job->whole);
        slot = slots_by_row(&job->whole->stock)[row];
        if (move_in_place(job, at, slot))
            return;
    }
    tags item = {{row, id_of_row(&job->index->roster, row),
                  tagged->layers ? tagged->layers[slot] : UINT32_MAX,
                  tagged->meets ? tagged->meets[slot] : UINT32_MAX}};
    if (job->edit == CB_MOVE)
        remove_item(job->whole, row);
    add_item(job, at, item);
}

static closeby_status engine_edit(closeby_index *index, cb_edit edit, const cb_input *input)
{
    part *whole = index->part;
    editing job = {index,
                   whole,
                   edit,
                   input->count,
                   index->edited_rows.data,
                   &whole->edits.items,
                   .form = whole->stock.kept.layout};
    if (!input->count)
        return CLOSEBY_OK;
    if (edit != CB_REMOVE) {
        if (input->shape != job.form.shape && whole->stock.entries)
            return cb_fail(&index->message, CLOSEBY_ERROR_MISMATCH,
                           "an index holds one shape: points, boxes or spheres");
        CB_TRY(stage_input(index, &whole->edits, input, &job.survey));
    }
    if (edit == CB_INSERT) {
        job.form.shape = input->shape;
        job.form.has[ID_WORD] = true;
        job.form.has[LAYERS_WORD] |= input->layers.base != NULL;
        job.form.has[MEETS_WORD] |= input->meets.base != NULL;
    }
    if (should_rebuild(&job))
        return rebuild(&job);
    if (!prepare_patches(&job))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    for (uint32_t at = 0; at < job.count; at++)
        if (job.rows[at] != CB_NO_ROW)
            patch(&job, at);
    return CLOSEBY_OK;
}
