// The grid's cells as users see them.

static closeby_cell grid_cell(const grid *cells, const int64_t *cell, uint32_t count, int dims)
{
    closeby_cell seen = {.count = count, .leaf = 1};
    for (int axis = 0; axis < dims; axis++) {
        seen.min[axis] = (double)cell[axis] * cells->cell_size;
        seen.max[axis] = (double)(cell[axis] + 1) * cells->cell_size;
    }
    if (cells->pillar_axis) {
        seen.min[cells->pillar_axis] = cells->centers.low[cells->pillar_axis];
        seen.max[cells->pillar_axis] = cells->centers.high[cells->pillar_axis];
    }
    return seen;
}

static int compare_cells(const int64_t *a, const int64_t *b)
{
    for (int axis = 3; axis--;)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

/// Several cells can share a key, so each pass over its slots takes the next of them.
static void visit_key(const grid *cells, const stock *all, uint32_t key, cb_cell_visitor *visit,
                      void *context)
{
    const columns *items = &all->kept.items;
    int dims = all->kept.layout.dims;
    int64_t previous[3] = {INT64_MIN, INT64_MIN, INT64_MIN};
    for (uint32_t left = count_entries(all, cells->starts[key], cells->starts[key + 1]); left;) {
        int64_t next[3] = {INT64_MAX, INT64_MAX, INT64_MAX}, cell[3];
        uint32_t count = 0;
        for (uint32_t slot = cells->starts[key]; slot < cells->starts[key + 1]; slot++) {
            if (items->row[slot] == HOLE)
                continue;
            item_cell(cells, items, slot, cell, dims);
            if (compare_cells(cell, previous) <= 0 || compare_cells(cell, next) > 0)
                continue;
            count = compare_cells(cell, next) ? 1 : count + 1;
            memcpy(next, cell, sizeof next);
        }
        closeby_cell seen = grid_cell(cells, next, count, dims);
        visit(context, &seen);
        memcpy(previous, next, sizeof next);
        left -= count;
    }
}

static void grid_visit_cells(const grid *cells, const stock *all, cb_cell_visitor *visit,
                             void *context)
{
    for (uint32_t key = 0; key < cells->size; key++)
        visit_key(cells, all, key, visit, context);
    uint32_t oversize = count_entries(all, cells->starts[cells->size], all->slots);
    if (oversize) {
        closeby_cell whole = cell_round_all(all);
        whole.count = oversize;
        visit(context, &whole);
    }
}
