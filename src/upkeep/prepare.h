// Getting an index ready for patches: all that can fail is done here, before anything changes.

/// Up to this many changes are always patched in.
enum { SMALL_BATCH = 16 };

typedef struct editing {
    closeby_index *index;
    part *whole;
    cb_edit edit;
    uint32_t count;
    const uint32_t *rows;
    const columns *edits; ///< The new values, by position in the batch.
    bounds centers;       ///< Of those.
    // What an insertion comes with.
    uint32_t shape;
    bool layers, meets;
} editing;

/// What the kept columns must be afterwards.
KERNEL layout layout_after(const editing *job)
{
    layout form = job->whole->stock.kept.layout;
    if (job->edit == CB_INSERT) {
        form.shape = job->shape;
        form.has[ID_WORD] = true;
        form.has[LAYERS_WORD] |= job->layers;
        form.has[MEETS_WORD] |= job->meets;
    }
    return form;
}

OUTLINE void link_all(part *whole)
{
    stock *all = &whole->stock;
    for (uint32_t slot = 0; slot < all->slots; slot++)
        link_slot(all, slot);
    if (whole->structure == CLOSEBY_TREE)
        tree_link(&whole->tree, &all->kept.items);
    all->linked = true;
}

/// Makes sure that every row's slot and leaf are known.
KERNEL bool link_rows(closeby_index *index)
{
    part *whole = index->part;
    uint64_t size = (uint64_t)index->roster.rows * sizeof(uint32_t);
    if (!cb_reserve(&index->heap, &whole->stock.slot_of_row, size, SIZE_MAX) ||
        (whole->structure == CLOSEBY_TREE &&
         !cb_reserve(&index->heap, &whole->tree.leaf_of_row, size, SIZE_MAX)))
        return false;
    if (UNLIKELY(!whole->stock.linked))
        link_all(whole);
    return true;
}

/// Gives the kept items the tags of `form` that they lack: their rows as ids, and all layers.
static void add_tags(stock *all, layout form)
{
    const layout old = all->kept.layout;
    store_adopt(&all->kept, form);
    const columns *items = &all->kept.items;
    for (int word = ID_WORD; word < MAX_WORDS; word++)
        for (uint32_t slot = 0; form.has[word] > old.has[word] && slot < all->slots; slot++)
            items->words[word][slot] = word == ID_WORD ? items->row[slot] : UINT32_MAX;
}

/// Adds slots, which a grid or a tree gets as holes among its items.
static void add_slots(part *whole, uint32_t slots)
{
    stock *all = &whole->stock;
    all->room = slots;
    if (whole->structure == CLOSEBY_SCAN)
        return;
    append_holes(all, slots);
    spreading moved = spread_window(all, 0, all->slots, all->entries, all->slots);
    if (whole->structure == CLOSEBY_TREE) {
        tree_follow(&whole->tree, all, &moved);
    } else {
        grid_follow(&whole->grid, &moved, 0);
        whole->grid.starts[whole->grid.size + 1] = all->slots;
    }
}

OUTLINE bool extend_stock(part *whole, cb_heap *heap, layout form, uint64_t slots)
{
    stock *all = &whole->stock;
    if (slots > INT32_MAX || !stock_reserve(all, heap, &form, MAX((uint32_t)slots, all->room)))
        return false;
    add_tags(all, form);
    if (slots > all->room)
        add_slots(whole, (uint32_t)slots);
    return true;
}

/// Reserves all that the patches can need, and makes holes if there are too few.
KERNEL bool prepare_patches(const editing *job, int dims)
{
    part *whole = job->whole;
    stock *all = &whole->stock;
    tree *nodes = &whole->tree;
    cb_heap *heap = &job->index->heap;
    if (job->edit == CB_REMOVE)
        return true;
    uint64_t arriving = (uint64_t)job->count << (is_cut_in_pieces(whole) ? dims : 0);
    uint64_t entries =
        all->entries + (job->edit == CB_MOVE && !is_cut_in_pieces(whole) ? 0 : arriving);
    uint64_t slots = whole->structure == CLOSEBY_SCAN
                         ? entries
                         : slots_wanted(all, entries, job->edit == CB_INSERT);
    if (whole->structure == CLOSEBY_TREE &&
        !(reserve_skeleton(&nodes->now, heap, nodes->now.nodes + arriving, dims, SIZE_MAX) &&
          reserve_summaries(nodes, heap, nodes->now.nodes + arriving, dims)))
        return false;
    const bool *has = all->kept.layout.has;
    bool lacks_tags = job->edit == CB_INSERT && (!has[ID_WORD] || job->layers > has[LAYERS_WORD] ||
                                                 job->meets > has[MEETS_WORD]);
    return LIKELY(slots <= all->room && !lacks_tags) ||
           extend_stock(whole, heap, layout_after(job), slots);
}
