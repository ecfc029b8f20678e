// Separation: finding each tile's neighbours, and adding up their pushes.

/// Loads the next tile from a slot, and returns its end.
KERNEL uint32_t begin_push_tile(const part *whole, push_tile *pushes, uint32_t first, uint32_t end,
                                vmask *lanes, int dims)
{
    end = MIN(end, first + LANES);
    *lanes = load_tile(&pushes->tile, items_of(whole), first, end, dims);
    clear_pushes(&pushes->tile.probe);
    EACH_AXIS (axis, dims)
        pushes->heading[axis] = v_set(0);
    return end;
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
    uint32_t width = last - first + 3, offsets[9], rows = dims == 2 ? 3 : 9;
    if (!cells->hashed &&
        (width > cells->strides[1] || (dims == 3 && cells->strides[2] < 3 * cells->strides[1])))
        return false;
    UNROLLED_FOR (uint32_t row = 0; row < rows; row++) {
        uint32_t offset = (row % 3 - 1) * cells->strides[1] +
                          (dims == 3 ? row / 3 - 1 : 0) * cells->strides[2] - 1;
        uint32_t key = (first + offset) & cells->mask;
        if (key >= cells->size || key + width > cells->size)
            return false;
        offsets[row] = key - first;
    }
    prefetch_ahead(cells, items_of(whole), first + offsets[rows - 1], LANES, dims);
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t key = first + offsets[row], *run = cells->starts + key;
        window runs;
        if (run[width] - run[0] <= 2 * LANES &&
            open_window(&runs, cells->starts, key, u_add(keys, u_set(offsets[row])), 3))
            add_window_pushes(pushes, runs, sized, dims);
        else
            offer_run(&pushes->tile.probe, run[0], run[width]);
    }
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
    if (!(SIMD_PICKS && rings == 1 && !askers->probe.filter.strict &&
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

KERNEL void write_float(float *base, ptrdiff_t stride, size_t row, float value)
{
    memcpy((char *)base + (ptrdiff_t)row * (stride ? stride : (ptrdiff_t)sizeof value), &value,
           sizeof value);
}

KERNEL float *axis_of(const closeby_vectors *vectors, int axis)
{
    return axis == 0 ? vectors->x : axis == 1 ? vectors->y : vectors->z;
}

/// Writes each lane's vector to the row of its item.
KERNEL void scatter_lanes(const closeby_vectors *to, const uint32_t *rows, vmask lanes,
                          const vreal *vectors, int dims)
{
    const closeby_vectors out = *to;
    real values[3][LANES];
    EACH_AXIS (axis, dims)
        v_store(values[axis], vectors[axis]);
    for (uint32_t rest = m_bits(lanes); rest; rest &= rest - 1) {
        uint32_t lane = LOWEST_BIT(rest);
        PREFETCH_TO_WRITE(ADDRESS_PAST(out.x, rows[lane + 16] * (size_t)out.stride));
        EACH_AXIS (axis, dims)
            write_float(axis_of(&out, axis), out.stride, rows[lane], values[axis][lane]);
    }
}

typedef struct separating {
    const part *whole;
    real spacing;
    uint32_t layers;
    const closeby_vectors *pushes;
} separating;

KERNEL void separate_tiles(const separating *job, uint32_t first, uint32_t end, int dims)
{
    push_tile pushes;
    init_push_tile(job->whole, &pushes, job->spacing, job->layers);
    for (uint32_t slot = first, next; slot < end; slot = next) {
        vmask lanes;
        next = begin_push_tile(job->whole, &pushes, slot, end, &lanes, dims);
        if (!m_bits(lanes))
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
    bool scan = part_of(index)->structure == CLOSEBY_SCAN;
    cb_workers workers =
        cb_workers_for(&index->workers, (uint64_t)slots * (scan ? 1 + slots / 32 : 1), 1 << 12);
    cb_for(&workers, slots, scan ? 64 : 1024, task, job);
}

static void engine_separate(const closeby_index *index, double radius, uint32_t layers,
                            const closeby_vectors *pushes)
{
    for (uint32_t row = 0; index->roster.items < index->roster.rows && row < index->roster.rows;
         row++)
        for (int axis = 0; axis < index->dims; axis++)
            write_float(axis_of(pushes, axis), pushes->stride, row, 0);
    for_each_slot(index, separate_slots,
                  &(separating){part_of(index), (real)radius, layers, pushes});
}
