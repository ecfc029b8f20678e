// Building a structure from staged items.

enum { DEFAULT_CAPACITY_2D = 64, DEFAULT_CAPACITY_3D = 96 };

/// `growing` tells that items are being added, and more may follow.
static closeby_status build_staged(closeby_index *index, const cb_roster *roster,
                                   const survey *staged, cb_purpose purpose, bool growing)
{
    part *whole = index->part;
    stock *all = &whole->stock;
    source from = {index, &all->staged.items, roster, *staged, index->dims};
    if (!reserve_scratch(all, &index->heap, roster->rows))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    plan chosen = make_plan(&from, all, purpose);
    closeby_status status;
    if (chosen.structure == CLOSEBY_TREE) {
        uint32_t capacity = index->dims == 2 ? DEFAULT_CAPACITY_2D : DEFAULT_CAPACITY_3D;
        choose_frame(&whole->tree.next, &from, chosen.stretch, growing);
        status = tree_build(&whole->tree, all, &from,
                            index->options.capacity ? index->options.capacity : capacity);
    } else if (chosen.structure == CLOSEBY_GRID) {
        status = grid_build(&whole->grid, all, &from, chosen.cell, chosen.half_size);
    } else {
        status = scan_build(all, &from);
    }
    if (status)
        return cb_fail(&index->message, status, NULL);
    whole->structure = chosen.structure;
    whole->reason = chosen.reason;
    whole->options = &index->options;
    // Where items spread evenly, their mean is a steadier figure than the sample's.
    double mean = staged->valid / (0.9 * MAX(whole->grid.size, 1));
    whole->grid.even = !whole->grid.hashed && chosen.company < 1.5 * mean + 0.5 && mean > 0;
    whole->grid.company = whole->grid.even ? mean : chosen.company;
    whole->purpose = purpose;
    whole->planned_items = staged->valid;
    whole->strain = 0;
    whole->moves_freely = false;
    return CLOSEBY_OK;
}

static closeby_status engine_set(closeby_index *index, const cb_input *input, cb_purpose purpose)
{
    part *whole = index->part;
    survey staged;
    CB_TRY(stage_input(index, &whole->stock.staged, input, &staged));
    CB_TRY(build_staged(index, &index->next_roster, &staged, purpose, false));
    whole->tree.splits = whole->tree.merges = 0;
    return CLOSEBY_OK;
}

/// Stages the items of a stock, which may be that of another index, in the layout `form`.
static closeby_status stage_kept(closeby_index *index, const stock *from, layout form,
                                 const cb_roster *roster)
{
    store *to = &((part *)index->part)->stock.staged;
    form.has[ROW_WORD] = form.has[ID_WORD] = false;
    if (!store_reserve(to, &index->heap, &form, roster->rows, 0))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    store_adopt(to, form);
    const columns staged = to->items, kept = from->kept.items;
    for (uint32_t row = 0; roster->items < roster->rows && row < roster->rows; row++)
        make_hole(&staged, row);
    scatter_items(&staged, kept.row, &kept, from->slots, true);
    return CLOSEBY_OK;
}

static closeby_status rebuild_staged(closeby_index *index, const cb_roster *roster,
                                     cb_purpose purpose, bool growing)
{
    survey staged;
    stage_and_survey(index, &part_of(index)->stock.staged, NULL, roster->rows, &staged);
    return build_staged(index, roster, &staged, purpose, growing);
}

static closeby_status engine_mirror(closeby_index *mirror, const closeby_index *index)
{
    const stock *all = &part_of(index)->stock;
    CB_TRY(stage_kept(mirror, all, all->kept.layout, &index->roster));
    return rebuild_staged(mirror, &index->roster, (cb_purpose){0}, false);
}
