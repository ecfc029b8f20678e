// Separation: finding each tile's neighbours, and adding up their pushes.

/// Loads the tile from a slot on, and returns the lanes that hold an item.
KERNEL vmask begin_push_tile(const part *whole, push_tile *pushes, uint32_t first, uint32_t end,
                             int dims)
{
    clear_pushes(&pushes->tile.probe);
    EACH_AXIS (axis, dims)
        pushes->heading[axis] = v_set(0);
    return load_tile(&pushes->tile, items_of(whole), first, end, dims);
}

static void init_push_tile(const part *whole, push_tile *pushes, real spacing, uint32_t layers)
{
    probe *query = &pushes->tile.probe;
    filter wanted = filter_from(&(closeby_query){.layers = layers});
    wanted.strict |= is_cut_in_pieces(whole);
    init_probe(query, &wanted, NULL);
    enter_part(query, whole);
    query->visit =
        (holds_points(whole) ? push_points : push_spheres)[whole->stock.kept.layout.dims - 2];
    query->restart = clear_pushes;
    pushes->spacing = spacing;
    pushes->per_spacing = spacing > 0 ? PUSH_UNIT / spacing : 0;
    pushes->heading[2] = v_set(0);
}

/// The usual case: each lane needs the cells next to its own, and the tile is clear of the edges of
/// the table. Its keys are `keys`, from `first` to `last`.
KERNEL bool push_from_next_cells(const part *whole, push_tile *pushes, vuint keys, uint32_t first,
                                 uint32_t last, bool sized, int dims)
{
    const grid *cells = &whole->grid;
    const uint32_t most_rows = dims == 2 ? 3 : 9;
    const bool cubes = cut_axes(cells, dims) == 3;
    uint32_t width = last - first + 3, offsets[9], rows = cubes ? 9 : 3;
    if (!cells->hashed &&
        (width > cells->strides[1] || (cubes && cells->strides[2] < 3 * cells->strides[1])))
        return false;
    UNROLLED_FOR (uint32_t row = 0; row < most_rows; row++) {
        uint32_t offset =
            (row % 3 - 1) * cells->strides[1] + (cubes ? row / 3 - 1 : 0) * cells->strides[2] - 1;
        uint32_t key = (first + offset) & cells->mask;
        if (key >= cells->size || key + width > cells->size)
            return false;
        offsets[row] = key - first;
    }
    prefetch_ahead(cells, items_of(whole), first + offsets[rows - 1], LANES, dims);
    // Looking up all rows first lets the loads overlap.
    window runs[9];
    uint32_t opened = 0;
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t *run = cells->starts + (uint32_t)(first + offsets[row]);
        if (run[width] - run[0] <= 2 * LANES)
            runs[opened++] = open_window(run, u_sub(keys, u_set(first)), last - first, 3);
        else
            offer_run(&pushes->tile.probe, run[0], run[width]);
    }
    add_window_pushes(pushes, runs, opened, sized, dims);
    offer_oversize(cells, &pushes->tile.probe);
    return true;
}

/// Adds the pushes from a grid's items. Returns false if the lanes are too far apart, or reach too
/// far, for the rows of cells round them to have different keys.
KERNEL bool push_from_grid(const part *whole, push_tile *pushes, vmask lanes, vreal reach,
                           bool sized, int dims)
{
    const grid *cells = &whole->grid;
    tile *askers = &pushes->tile;
    vuint keys = item_keys(cells, items_of(whole), &askers->shapes, sized, dims);
    uint32_t each[LANES], bits = m_bits(lanes);
    u_store(each, keys);
    uint32_t first = each[LOWEST_BIT(bits)], last = each[HIGHEST_BIT(bits)];
    int64_t rings = rings_needed(cells, &askers->shapes, lanes, reach, dims);
    if (last >= cells->size || !keys_differ(cells, last - first + 1 + 2 * rings, 2 * rings + 1, 1))
        return false;
    // In crowded cells, each lane's run is most of the window.
    bool is_sparse = 32 * cells->company < LANES * LANES;
    if (!(SIMD_PICKS && rings == 1 && is_sparse && !askers->probe.filter.strict &&
          push_from_next_cells(whole, pushes, u_select(lanes, keys, u_set(first)), first, last,
                               sized, dims)))
        offer_round_keys(cells, &askers->probe, first, last, (uint32_t)rings, dims);
    return true;
}

/// For a tile that a grid cannot serve at once: each lane searches alone, the others being idle.
OUTLINE void push_lane_by_lane(const part *whole, push_tile *pushes, uint32_t lanes, int dims)
{
    push_tile alone = *pushes;
    probe *query = &alone.tile.probe;
    flush_pushes(pushes);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = LOWEST_BIT(lanes);
        vmask only = m_from_bits(1u << lane);
        clear_pushes(query);
        set_tile_reach(&alone.tile, only, v_add(v_set(alone.spacing), alone.tile.shapes.radius));
        query->limit = query->box_limit;
        WITH_DIMS(dims, bound_tile, &alone.tile, only);
        grid_search(&whole->grid, query, NEAR, dims);
        flush_pushes(&alone);
        for (int axis = 0; axis < dims; axis++)
            pushes->totals[axis][lane] = alone.totals[axis][lane];
        pushes->blocked = v_select(only, alone.blocked, pushes->blocked);
    }
}

KERNEL void add_all_pushes(const part *whole, push_tile *pushes, vmask lanes, int dims)
{
    tile *askers = &pushes->tile;
    vreal reach = v_add(v_set(pushes->spacing), askers->shapes.radius);
    if (whole->structure == CLOSEBY_GRID) {
        if (!(holds_points(whole)
                  ? push_from_grid(whole, pushes, lanes, v_padded(reach), false, dims)
                  : push_from_grid(whole, pushes, lanes, v_padded(reach), true, dims)))
            push_lane_by_lane(whole, pushes, m_bits(lanes), dims);
        return;
    }
    set_tile_reach(askers, lanes, reach);
    bound_tile(askers, lanes, dims);
    part_search(whole, &askers->probe, TILE, 0);
}

static void find_pushes(const part *whole, push_tile *pushes, uint32_t lanes, int dims)
{
    WITH_DIMS(dims, add_all_pushes, whole, pushes, m_from_bits(lanes));
}

/// The caller's vectors, with the default stride filled in.
static closeby_vectors with_stride(closeby_vectors vectors)
{
    vectors.stride = vectors.stride ? vectors.stride : (ptrdiff_t)sizeof(float);
    return vectors;
}

KERNEL void write_axis(const closeby_vectors *to, size_t row, int axis, float value)
{
    char *base = (char *)(axis == 0 ? to->x : axis == 1 ? to->y : to->z);
    memcpy(base + (ptrdiff_t)row * to->stride, &value, sizeof value);
}

/// Writes each lane's vector to the row of its item.
KERNEL void scatter_lanes(closeby_vectors to, const uint32_t *rows, vmask lanes,
                          const vreal *vectors, int dims)
{
    real values[3][LANES];
    EACH_AXIS (axis, dims)
        v_store(values[axis], vectors[axis]);
    bool all = m_count(lanes) == LANES;
    UNROLLED_FOR (size_t lane = 0; lane < LANES; lane++) {
        PREFETCH_TO_WRITE(ADDRESS_PAST(to.x, rows[lane + 32] * (size_t)to.stride));
        size_t row = rows[lane];
        if (LIKELY(all) || m_bits(lanes) >> lane & 1)
            EACH_AXIS (axis, dims)
                write_axis(&to, row, axis, values[axis][lane]);
    }
}

typedef struct separating {
    const part *whole;
    real spacing;
    uint32_t layers;
    closeby_vectors pushes;
} separating;

KERNEL void separate_tiles(const separating *job, uint32_t first, uint32_t end, int dims)
{
    push_tile pushes;
    init_push_tile(job->whole, &pushes, job->spacing, job->layers);
    for (uint32_t slot = first; slot < end; slot += LANES) {
        vmask lanes = begin_push_tile(job->whole, &pushes, slot, end, dims);
        if (!m_any(lanes))
            continue;
        find_pushes(job->whole, &pushes, m_bits(lanes), dims);
        vreal totals[3];
        EACH_AXIS (axis, dims)
            totals[axis] = total_push(&pushes, axis);
        scatter_lanes(job->pushes, items_of(job->whole)->row + slot, lanes, totals, dims);
    }
}

static void separate_slots(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const separating *job = context;
    WITH_DIMS(job->whole->stock.kept.layout.dims, separate_tiles, job, first, end);
}

/// Runs a task over the slots of an index, for which each item looks at its neighbours.
static void for_each_slot(const closeby_index *index, cb_range_task *task, void *job)
{
    uint32_t slots = part_of(index)->stock.slots;
    cb_workers workers = workers_for_queries(index, slots, 1);
    cb_for(&workers, slots, part_of(index)->structure == CLOSEBY_SCAN ? 64 : 1024, task, job);
}

static void engine_separate(const closeby_index *index, double radius, uint32_t layers,
                            const closeby_vectors *pushes)
{
    separating job = {part_of(index), (real)radius, layers, with_stride(*pushes)};
    for (uint32_t row = 0; index->roster.items < index->roster.rows && row < index->roster.rows;
         row++)
        for (int axis = 0; axis < index->dims; axis++)
            write_axis(&job.pushes, row, axis, 0);
    for_each_slot(index, separate_slots, &job);
}
