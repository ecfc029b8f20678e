// Building a structure from staged items.

enum { DEFAULT_CAPACITY_2D = 48, DEFAULT_CAPACITY_3D = 64 };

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
        status = grid_build(&whole->grid, all, &from, chosen.cell_size, chosen.half_size);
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
