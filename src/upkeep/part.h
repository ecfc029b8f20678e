// An index as an engine sees it: a stock of items, and whichever structure is over them.

typedef struct part {
    uint32_t structure; ///< Grid, tree or scan.
    const char *reason;
    const closeby_options *options;
    stock stock;
    grid grid;
    tree tree;
    // For updates.
    store edits;
    cb_purpose purpose;
    uint32_t planned_items; ///< How many there were at the latest build.
    uint64_t strain;        ///< How crowded the cells were that items have entered since.
    bool moves_freely;      ///< A move needs no memory and no upkeep, as the latest did not.
} part;

KERNEL const part *part_of(const closeby_index *index)
{
    return index->part;
}

KERNEL bool has_still_items(const closeby_index *index)
{
    return index->still && index->still->roster.items;
}

KERNEL const columns *items_of(const part *whole)
{
    return &whole->stock.kept.items;
}

KERNEL bool holds_points(const part *whole)
{
    return whole->stock.kept.layout.shape == CLOSEBY_POINTS;
}

KERNEL bool is_cut_in_pieces(const part *whole)
{
    return whole->structure == CLOSEBY_TREE && has_pieces(&whole->tree);
}

/// Points a probe at a part's items. Its limit must be set after this.
KERNEL void enter_part(probe *query, const part *whole)
{
    query->items = items_of(whole);
    query->sift = NULL;
}

/// Whether reading all items costs less than a grid's search for those that are not close by.
KERNEL bool is_small(const part *whole)
{
    return whole->stock.slots <= 512;
}

/// `most` is the number of hits that the probe keeps by key, or 0 if it keeps them all.
KERNEL void part_search(const part *whole, probe *query, probe_kind kind, uint32_t most)
{
    int dims = whole->stock.kept.layout.dims;
    bool nearest = most && kind != RAY;
    if (whole->structure == CLOSEBY_TREE)
        tree_search(&whole->tree, whole->options, query, kind, most != 0);
    else if (whole->structure == CLOSEBY_SCAN || (nearest && is_small(whole) && !query->trace))
        scan_search(&whole->stock, query);
    else if (nearest)
        grid_search_nearest(&whole->grid, query, kind, most, dims);
    else
        grid_search(&whole->grid, query, kind, dims);
}

/// Workers that pay for themselves on so many queries. A `weight` of 1 is that of an item asking
/// for its neighbours. Two cores may share no cache, so a worker needs about 0.1 ms of work.
static cb_workers workers_for_queries(const closeby_index *index, uint64_t count, uint32_t weight)
{
    const part *whole = part_of(index);
    if (whole->structure == CLOSEBY_SCAN)
        weight *= 1 + whole->stock.slots / 64;
    else if (whole->structure == CLOSEBY_TREE || index->dims == 3 || index->still ||
             whole->grid.company > 8)
        weight *= 3;
    return cb_workers_for(&index->workers, count * weight, 1 << 14);
}

/// Whether a part is too large to stay in the cache of one core.
KERNEL bool needs_prefetch(const part *whole)
{
    return whole->structure != CLOSEBY_SCAN && whole->stock.slots > 1 << 16;
}

static void part_prefetch(const part *whole, const forecast *coming)
{
    int dims = whole->stock.kept.layout.dims;
    if (whole->structure == CLOSEBY_TREE)
        WITH_DIMS(dims, tree_prefetch, &whole->tree, items_of(whole), coming);
    else
        WITH_DIMS(dims, grid_prefetch, &whole->grid, items_of(whole), coming);
}

static void engine_release(closeby_index *index)
{
    part *whole = index->part;
    stock_free(&whole->stock, &index->heap);
    store_free(&whole->edits, &index->heap);
    cb_buffer_free(&index->heap, &whole->grid.table);
    tree_free(&whole->tree, &index->heap);
}

static void engine_describe(const closeby_index *index, closeby_stats *stats)
{
    const part *whole = part_of(index);
    stats->structure = whole->structure;
    stats->shape = whole->stock.kept.layout.shape;
    stats->reason = whole->reason;
    stats->splits = whole->tree.splits;
    stats->merges = whole->tree.merges;
    stats->cell_size = whole->structure == CLOSEBY_GRID ? whole->grid.cell_size : 0;
    stats->capacity = whole->structure == CLOSEBY_TREE ? whole->tree.capacity : 0;
}

static void engine_visit_cells(const closeby_index *index, cb_cell_visitor *visit, void *context)
{
    const part *whole = part_of(index);
    if (whole->structure == CLOSEBY_TREE) {
        tree_visit_cells(&whole->tree, whole->options, visit, context);
    } else if (whole->structure == CLOSEBY_GRID) {
        grid_visit_cells(&whole->grid, &whole->stock, visit, context);
    } else {
        closeby_cell cell = cell_round_all(&whole->stock);
        visit(context, &cell);
    }
}

static void engine_order(const closeby_index *index, uint32_t *rows, uint32_t *ids)
{
    const columns *items = items_of(part_of(index));
    for (uint32_t slot = 0; slot < part_of(index)->stock.slots; slot++) {
        if (!is_first_piece(items->row[slot]))
            continue;
        if (rows)
            *rows++ = items->row[slot];
        if (ids)
            *ids++ = items->id[slot];
    }
}
