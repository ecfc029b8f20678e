// The plain scan: one cell, with the items in any order and no holes among them.

static closeby_status scan_build(stock *all, const source *from)
{
    layout form = kept_layout(all, from->roster, false);
    if (!stock_reserve(all, &from->index->heap, &form, from->roster->rows))
        return CLOSEBY_ERROR_MEMORY;
    store_adopt(&all->kept, form);
    stock_commit(all, from, list_rows(from, all->kept.items.row), false);
    return CLOSEBY_OK;
}

KERNEL void scan_search(const stock *all, probe *query)
{
    closeby_cell *cell = UNLIKELY(query->trace) ? trace_cell(query->trace) : NULL;
    if (cell)
        *cell = cell_round_all(all);
    offer_run(query, 0, all->slots);
}

/// Returns the slot for a new item.
static uint32_t scan_admit(stock *all)
{
    append_holes(all, all->slots + 1);
    return all->slots - 1;
}

static void scan_evict(stock *all, uint32_t slot)
{
    move_slot(all, slot, --all->slots);
    pad_columns(all);
}
