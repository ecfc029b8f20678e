// The uniform grid. A cell's key is x + y * stride + z * stride, so neighbours in x have
// neighbouring keys, and their items are one run of slots. When the items' bounds hold few enough
// cells, the strides are those of the bounds. Otherwise keys wrap round a table of about two for
// each item, and far cells share a key: the distance test tells their items apart.

enum { MAX_DENSE_CELLS_PER_ITEM = 4, MAX_HASHED_ROWS = 32 };

/// Cells are squares or cubes; or, for a sheet of items in 3D, pillars of any height. Pillars have
/// the keys of a 2D grid, whose rows are `strides[1]` apart whichever axis they stand on.
typedef struct cell_form {
    double size;
    int pillar_axis; ///< 1 or 2; or 0 for no pillars.
} cell_form;

typedef struct grid {
    real scale;                 ///< Cells in a unit of length.
    real least[3], greatest[3]; ///< Cells are clamped to these, which are whole numbers.
    uint32_t strides[3];
    uint32_t offset, mask;
    uint32_t size; ///< Keys. The next one is for oversize items, which every query reads.
    bool hashed;
    uint32_t *starts; ///< The first slot of each key.
    real half_size;   ///< No item in a cell reaches farther from its centre.
    real margin;      ///< That, with room for rounding; 0 for points.
    bounds centers;
    double cell_size;
    int pillar_axis;
    double company; ///< How many others share an item's cell, roughly.
    bool even;      ///< Whether that holds everywhere.
    /// Hashed: how wide a block of so many rows and sheets can be before two rows share a key.
    uint32_t widest[MAX_HASHED_ROWS + 1];
    uint32_t widest_for_stride;
    cb_buffer table;
} grid;

KERNEL int cut_axes(const grid *cells, int dims)
{
    return dims == 3 && !cells->pillar_axis ? 3 : 2;
}

/// The cell of a coordinate, for build and query alike. It never decreases as the coordinate
/// grows, so no rounding can put an item outside the cells of a range that holds it.
KERNEL int64_t cell_of(const grid *cells, real coordinate, int axis)
{
    real scaled = coordinate * cells->scale;
    scaled = MAX(scaled, cells->least[axis]);
    return real_floor(MIN(scaled, cells->greatest[axis]));
}

/// The low 32 bits of cell_of, in each lane.
KERNEL vuint cells_of(const grid *cells, vreal coordinates, int axis)
{
    vreal scaled = v_mul(coordinates, v_set(cells->scale));
    return u_floor(v_clamp(scaled, v_set(cells->least[axis]), v_set(cells->greatest[axis])));
}

KERNEL uint32_t key_of(const grid *cells, const int64_t *cell, int dims)
{
    uint32_t key = cells->offset + (uint32_t)cell[0];
    UNROLLED_FOR (int axis = 1; axis < dims; axis++)
        key += (uint32_t)cell[axis] * cells->strides[axis];
    return key & cells->mask;
}

KERNEL uint32_t key_at(const grid *cells, const real *position, int dims)
{
    int64_t cell[3] = {0};
    EACH_AXIS (axis, dims)
        cell[axis] = cell_of(cells, position[axis], axis);
    return key_of(cells, cell, dims);
}

KERNEL vuint keys_of(const grid *cells, const vuint *cell, int dims)
{
    vuint key = u_add(u_set(cells->offset), cell[0]);
    EACH_AXIS (axis, dims - 1)
        key = u_add(key, u_mul(cell[axis + 1], u_set(cells->strides[axis + 1])));
    return u_and(key, u_set(cells->mask));
}

/// The keys of a vector of items. Holes come last, after the oversize items.
KERNEL vuint item_keys(const grid *cells, const columns *items, const vshape *shapes, bool sized,
                       int dims)
{
    vuint cell[3];
    EACH_AXIS (axis, dims)
        cell[axis] = cells_of(cells, centers_of(shapes, axis, sized && items->boxes), axis);
    vuint keys = keys_of(cells, cell, dims);
    if (sized)
        keys = u_select(v_le(half_sizes(shapes, items, dims), v_set(cells->half_size)), keys,
                        u_set(cells->size));
    return u_select(live_lanes(shapes), keys, u_set(cells->size + 1));
}

KERNEL void item_cell(const grid *cells, const columns *items, uint32_t slot, int64_t *cell,
                      int dims)
{
    cell[0] = cell[1] = cell[2] = 0;
    EACH_AXIS (axis, dims)
        cell[axis] = cell_of(cells, center_of(items, slot, axis), axis);
}

OUTLINE bool is_oversize(const grid *cells, const columns *items, uint32_t slot, int dims)
{
    vshape shape = WITH_DIMS(dims, repeat_shape, items, slot, true);
    return v_lane(WITH_DIMS(dims, half_sizes, &shape, items), 0) > cells->half_size;
}

KERNEL uint32_t item_key(const grid *cells, const columns *items, uint32_t slot, int dims)
{
    if ((items->boxes || items->radius) && is_oversize(cells, items, slot, dims))
        return cells->size;
    int64_t cell[3];
    item_cell(cells, items, slot, cell, dims);
    return key_of(cells, cell, dims);
}

KERNEL bool key_holds(const grid *cells, uint32_t key, uint32_t slot)
{
    return slot - cells->starts[key] < cells->starts[key + 1] - cells->starts[key];
}

static uint32_t hashed_size(uint32_t items)
{
    uint32_t size = 256;
    while (size < items + items / 2)
        size *= 2;
    return size;
}

/// Lays out cells over the items' centres. It touches no memory.
static void shape_grid(grid *cells, cell_form form, const bounds *centers, uint32_t items, int dims)
{
    // The scale must be neither 0 nor infinite, or a coordinate times it could be NaN. A cell must
    // also be wider than the padding of a length.
    cells->cell_size = MAX(MIN(form.size, 1e30), MAX(1e-30, 16 * REAL_TINY));
    cells->pillar_axis = form.pillar_axis;
    cells->scale = (real)(1 / cells->cell_size);
    cells->centers = items ? *centers : (bounds){{0}, {0}};
    int64_t first[3] = {0}, last[3] = {0};
    double volume = 1;
    for (int axis = 0; axis < 3; axis++) {
        cells->greatest[axis] = axis && axis == form.pillar_axis ? 0 : REAL_MAX_CELL;
        cells->least[axis] = -cells->greatest[axis];
        if (axis < dims) {
            first[axis] = cell_of(cells, cells->centers.low[axis], axis);
            last[axis] = cell_of(cells, cells->centers.high[axis], axis);
        }
        cells->strides[axis] = (uint32_t)MIN(volume, UINT32_MAX);
        volume *= (double)(last[axis] - first[axis] + 1);
    }
    cells->hashed = volume > MAX_DENSE_CELLS_PER_ITEM * (double)items + 64;
    cells->offset = 0;
    if (cells->hashed) {
        // Fractions of the table that no small multiples bring close to each other: the golden
        // ratio, and for cubes two from the cubic field of 2 cos(2 pi / 7).
        bool cubes = cut_axes(cells, dims) == 3;
        cells->size = hashed_size(items);
        cells->mask = cells->size - 1;
        cells->strides[1] = (uint32_t)(cells->size * (cubes ? 0.246979603717 : 0.381966011250)) | 1;
        cells->strides[2] = (uint32_t)(cells->size * (cubes ? 0.554958132087 : 0.381966011250)) | 1;
        return;
    }
    cells->size = (uint32_t)volume;
    cells->mask = UINT32_MAX;
    cells->offset = 0 - key_of(cells, first, dims);
    for (int axis = 0; axis < 3; axis++) {
        cells->least[axis] = (real)first[axis];
        cells->greatest[axis] = (real)last[axis];
    }
}

/// How close the keys of two cells of a hashed grid are, if they are so many rows and sheets apart.
KERNEL uint32_t keys_apart(const grid *cells, int32_t rows, int32_t sheets)
{
    uint32_t apart =
        ((uint32_t)rows * cells->strides[1] + (uint32_t)sheets * cells->strides[2]) & cells->mask;
    return MIN(apart, cells->size - apart);
}

static void measure_widest(grid *cells, int dims)
{
    uint32_t widest = cells->size;
    for (int32_t rows = 1; rows <= MAX_HASHED_ROWS; rows++) {
        cells->widest[rows] = widest;
        // The next size brings in the rows that are `rows` apart on one axis.
        widest = MIN(widest, keys_apart(cells, rows, 0));
        for (int32_t other = -rows; dims == 3 && other <= rows; other++)
            widest =
                MIN(widest, MIN(keys_apart(cells, rows, other), keys_apart(cells, other, rows)));
    }
    cells->widest_for_stride = cells->strides[1];
}

KERNEL void key_lanes(const grid *shared, const columns *from, uint32_t first, uint32_t end,
                      uint32_t *keys, bool sized, int dims)
{
    const grid cells = *shared;
    const columns items = *from;
    for (uint32_t at = first; at < end; at += LANES, keys += LANES) {
        vshape shapes = load_shapes(&items, at, sized, dims);
        u_store(keys, item_keys(&cells, &items, &shapes, sized, dims));
    }
}

/// Writes the keys of items [first, end), in whole vectors.
static void key_items(const grid *cells, const columns *items, uint32_t first, uint32_t end,
                      uint32_t *keys, int dims)
{
    if (items->boxes || items->radius)
        WITH_DIMS(dims, key_lanes, cells, items, first, end, keys, true);
    else
        WITH_DIMS(dims, key_lanes, cells, items, first, end, keys, false);
}

typedef struct keying {
    const grid *cells;
    const source *from;
    uint32_t *keys;
} keying;

static void key_rows(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const keying *job = context;
    key_items(job->cells, job->from->items, first, end, job->keys + first, job->from->dims);
}

static closeby_status grid_build(grid *cells, stock *all, const source *from, cell_form cell,
                                 real half_size)
{
    cb_heap *heap = &from->index->heap;
    uint32_t rows = from->roster->rows, items = from->survey.valid;
    layout form = kept_layout(all, from->roster, false);
    // Room for the largest table, so that items that spread out cause no allocation.
    uint64_t most_keys = MAX(MAX_DENSE_CELLS_PER_ITEM * (uint64_t)rows + 64, hashed_size(rows)) + 3;
    bool reserved = cb_reserve(heap, &cells->table, most_keys * sizeof(uint32_t), SIZE_MAX);
    cells->starts = cells->table.data;
    if (!reserved || !stock_reserve(all, heap, &form, rows))
        return CLOSEBY_ERROR_MEMORY;

    shape_grid(cells, cell, &from->survey.centers, items, from->dims);
    if (cells->hashed && cells->widest_for_stride != cells->strides[1])
        measure_widest(cells, cut_axes(cells, from->dims));
    cells->half_size = half_size;
    cells->margin = form.shape == CLOSEBY_POINTS ? 0 : padded(half_size);
    store_adopt(&all->kept, form);
    sorting sort = {
        .count = rows,
        .key_count = cells->size + 2,
        .keys = scratch_words(all, rows, 0),
        .sorted = all->kept.items.row,
        .starts = cells->starts,
        .spare = scratch_words(all, rows, 1),
        .from = from->items,
        .to = is_worth_carrying(from->items, rows) ? &all->kept.items : NULL,
    };
    cb_workers workers = workers_for_pass(from->index, rows);
    cb_for(&workers, rows, PASS_GRAIN, key_rows, &(keying){cells, from, sort.keys});
    sort_by_key(&sort, &workers);
    stock_commit(all, from, items, sort.to != NULL);
    return CLOSEBY_OK;
}
