// Which runs of the grid are worth a look. A compact query reads a block of cells, row by row. A
// long or vast one carves the grid in halves, and drops those that it cannot reach.

/// Cells from `first` to `last`, inclusive.
typedef struct block {
    int64_t first[3], last[3];
} block;

KERNEL block block_round(const grid *cells, const bounds *box, int dims)
{
    block range = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        range.first[axis] = cell_of(cells, box->low[axis] - cells->margin, axis);
        range.last[axis] = cell_of(cells, box->high[axis] + cells->margin, axis);
    }
    return range;
}

KERNEL int64_t block_span(const block *range, int axis)
{
    return range->last[axis] - range->first[axis] + 1;
}

KERNEL double block_volume(const block *range)
{
    return (double)block_span(range, 0) * (double)block_span(range, 1) *
           (double)block_span(range, 2);
}

/// Whether no two cells of such a block share a key, so that no item is offered twice.
KERNEL bool keys_differ(const grid *cells, int64_t width, int64_t rows, int64_t sheets)
{
    int64_t most = MAX(rows, sheets);
    return !cells->hashed || (most <= MAX_HASHED_ROWS && width <= cells->widest[most]);
}

KERNEL bool is_readable(const grid *cells, const block *range)
{
    return keys_differ(cells, block_span(range, 0), block_span(range, 1), block_span(range, 2));
}

KERNEL void offer_keys(const grid *cells, probe *query, uint32_t key, uint32_t width)
{
    uint32_t end = key + width;
    offer_run(query, cells->starts[key], cells->starts[MIN(end, cells->size)]);
    if (UNLIKELY(end > cells->size))
        offer_run(query, 0, cells->starts[end - cells->size]);
}

OUTLINE void trace_row(const grid *cells, probe *query, const int64_t *first, int64_t width,
                       int dims)
{
    for (int64_t cell[3] = {first[0], first[1], first[2]}; cell[0] < first[0] + width; cell[0]++) {
        uint32_t key = key_of(cells, cell, dims);
        closeby_cell *seen = trace_cell(query->trace);
        if (seen)
            *seen = grid_cell(cells, cell, cells->starts[key + 1] - cells->starts[key], dims);
    }
}

/// Offers only the items that are truly in a row of cells, and not those that share its keys.
static void offer_row_alone(const grid *cells, probe *query, const int64_t *first, int64_t width,
                            int dims)
{
    for (int64_t wanted[3] = {first[0], first[1], first[2]}, cell[3]; wanted[0] < first[0] + width;
         wanted[0]++) {
        uint32_t key = key_of(cells, wanted, dims), run = cells->starts[key], slot = run;
        for (; slot < cells->starts[key + 1]; slot++) {
            item_cell(cells, query->items, slot, cell, dims);
            if (compare_cells(cell, wanted)) {
                offer_run(query, run, slot);
                run = slot + 1;
            }
        }
        offer_run(query, run, slot);
    }
}

static void offer_block(const grid *cells, probe *query, const block *range, bool alone, int dims)
{
    int64_t cell[3] = {range->first[0]}, width = block_span(range, 0);
    for (cell[2] = range->first[2]; cell[2] <= range->last[2]; cell[2]++)
        for (cell[1] = range->first[1]; cell[1] <= range->last[1] && !query->done; cell[1]++) {
            if (UNLIKELY(query->trace))
                trace_row(cells, query, cell, width, dims);
            if (alone)
                offer_row_alone(cells, query, cell, width, dims);
            else
                offer_keys(cells, query, key_of(cells, cell, dims), (uint32_t)width);
        }
}

KERNEL void offer_oversize(const grid *cells, probe *query)
{
    if (!query->done)
        offer_run(query, cells->starts[cells->size], cells->starts[cells->size + 1]);
}

typedef struct carving {
    const grid *cells;
    probe *query;
    probe_kind kind;
    int dims;
    block whole;
    int64_t budget; ///< When this runs out, a scan is cheaper.
} carving;

/// The probe's key for a box round every item of a block, or infinity if it is out of reach.
static real block_key(const carving *job, const block *range)
{
    const grid *cells = job->cells;
    bounds box = cells->centers;
    for (int axis = 0; axis < job->dims; axis++) {
        // The outermost cells also hold what was clamped into them.
        real low = (real)((double)range->first[axis] / cells->scale);
        real high = (real)((double)(range->last[axis] + 1) / cells->scale);
        real slack = 8 * REAL_EPSILON * MAX(real_abs(low), real_abs(high)) + REAL_TINY;
        if (range->first[axis] > job->whole.first[axis])
            box.low[axis] = low - slack;
        if (range->last[axis] < job->whole.last[axis])
            box.high[axis] = high + slack;
        box.low[axis] -= cells->margin;
        box.high[axis] += cells->margin;
    }
    return key_of_box(job->query, job->kind, &box, job->dims);
}

static void carve(carving *job, const block *range)
{
    // Rows cost more than cells along a row.
    static const int64_t weights[3] = {1, 2, 2};
    enum { SMALL = 8 };
    int widest = 0;
    for (int axis = 1; axis < job->dims; axis++)
        if (block_span(range, axis) * weights[axis] > block_span(range, widest) * weights[widest])
            widest = axis;
    job->budget--;
    if (block_span(range, widest) * weights[widest] <= SMALL) {
        job->budget -= block_span(range, 2);
        offer_block(job->cells, job->query, range, job->cells->hashed, job->dims);
        return;
    }
    block halves[2] = {*range, *range};
    halves[1].first[widest] += block_span(range, widest) / 2;
    halves[0].last[widest] = halves[1].first[widest] - 1;
    real keys[2] = {block_key(job, &halves[0]), block_key(job, &halves[1])};
    for (int turn = 0; turn < 2 && job->budget > 0 && !job->query->done; turn++) {
        int half = turn ^ (keys[1] < keys[0]);
        if (keys[half] <= job->query->box_limit)
            carve(job, &halves[half]);
    }
}

OUTLINE void carve_grid(const grid *cells, probe *query, probe_kind kind, int dims)
{
    uint32_t slots = cells->starts[cells->size + 1];
    carving job = {cells, query, kind, dims, {{0}, {0}}, slots / 64};
    bounds box = probe_bounds(query, kind, dims);
    block range = block_round(cells, &box, dims);
    for (int axis = 0; axis < dims; axis++) {
        job.whole.first[axis] = cell_of(cells, cells->centers.low[axis], axis);
        job.whole.last[axis] = cell_of(cells, cells->centers.high[axis], axis);
        range.first[axis] = MAX(range.first[axis], job.whole.first[axis]);
        range.last[axis] = MIN(range.last[axis], job.whole.last[axis]);
        if (block_span(&range, axis) <= 0) {
            offer_oversize(cells, query);
            return;
        }
    }
    carve(&job, &range);
    if (job.budget > 0 || query->done) {
        offer_oversize(cells, query);
        return;
    }
    query->restart(query);
    if (!query->done)
        offer_run(query, 0, slots);
}

KERNEL void search_block(const grid *cells, probe *query, probe_kind kind, int dims)
{
    enum { THIN_QUERY_CELLS = 128 };
    bounds box = probe_bounds(query, kind, dims);
    block range = block_round(cells, &box, dims);
    bool fills_its_box = kind != RAY && kind != REGION;
    if (is_readable(cells, &range) && (fills_its_box || block_volume(&range) <= THIN_QUERY_CELLS)) {
        offer_block(cells, query, &range, false, dims);
        offer_oversize(cells, query);
    } else {
        carve_grid(cells, query, kind, dims);
    }
}

static void grid_search(const grid *cells, probe *query, probe_kind kind, int dims)
{
    WITH_DIMS(dims, search_block, cells, query, kind);
}

KERNEL block block_within(const grid *cells, const probe *query, real reach, int dims)
{
    bounds box = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        box.low[axis] = query->low[axis] - reach;
        box.high[axis] = query->high[axis] + reach;
    }
    return block_round(cells, &box, dims);
}

/// Widens a block round the probe until it holds all that the `most` nearest so far could lose to.
/// Each ring doubles it, so reading it afresh costs less than telling the ring from the inside.
KERNEL void search_rings(const grid *cells, probe *query, probe_kind kind, uint32_t most, int dims)
{
    const real cell_size = (real)cells->cell_size;
    const double most_cells = (dims == 2 ? 128 : 512) + 16.0 * most;
    real reach = cell_size * (most > 2 * cells->company ? 1 : (real)0.5), limit = query->limit;
    for (int ring = 0; ring < 16; ring++) {
        block range = block_within(cells, query, MIN(reach, reach_of(query)), dims);
        if (!is_readable(cells, &range) || block_volume(&range) > most_cells)
            break;
        offer_block(cells, query, &range, false, dims);
        offer_oversize(cells, query);
        block needed = block_within(cells, query, reach_of(query), dims);
        bool covered = true;
        EACH_AXIS (axis, dims)
            covered &=
                (needed.first[axis] >= range.first[axis]) & (needed.last[axis] <= range.last[axis]);
        if (covered)
            return;
        reach = query->limit < limit ? REAL_INFINITY : 2 * reach;
        query->restart(query);
    }
    carve_grid(cells, query, kind, dims);
}

static void grid_search_nearest(const grid *cells, probe *query, probe_kind kind, uint32_t most,
                                int dims)
{
    WITH_DIMS(dims, search_rings, cells, query, kind, most);
}

/// The end of the slots from `first` on, up to `end`, whose items lie in its row of cells and
/// fewer than `width` cells along it.
KERNEL uint32_t grid_group_end(const grid *cells, const columns *items, uint32_t first,
                               uint32_t end, uint32_t width, int dims)
{
    vshape own = repeat_shape(items, first, true, dims);
    end = MIN(end, cells->starts[cells->size + 1]);
    for (uint32_t at = first; at < end; at += LANES) {
        vshape next = load_shapes(items, at, true, dims);
        vmask far = m_and(live_lanes(&next), m_first(end - at)), near = far;
        EACH_AXIS (axis, dims) {
            vuint apart = u_sub(cells_of(cells, centers_of(&next, axis, items->boxes), axis),
                                cells_of(cells, centers_of(&own, axis, items->boxes), axis));
            near = m_and(near, u_lt(apart, u_set(axis ? 1 : width)));
        }
        far = m_except(far, near);
        if (m_any(far))
            return at + LOWEST_BIT(m_bits(far));
    }
    return end;
}

/// Offers the cells of `outer` that are not in `inner`, which lies within it.
KERNEL void offer_ring(const grid *cells, probe *query, const block *inner, const block *outer,
                       int dims)
{
    int64_t cell[3] = {outer->first[0]};
    uint32_t width = (uint32_t)block_span(outer, 0);
    uint32_t before = (uint32_t)(inner->first[0] - outer->first[0]),
             after = (uint32_t)(outer->last[0] - inner->last[0]);
    for (cell[2] = outer->first[2]; cell[2] <= outer->last[2]; cell[2]++)
        for (cell[1] = outer->first[1]; cell[1] <= outer->last[1]; cell[1]++) {
            uint32_t key = key_of(cells, cell, dims);
            bool crosses = true;
            for (int axis = 1; axis < dims; axis++)
                crosses &= (cell[axis] >= inner->first[axis]) & (cell[axis] <= inner->last[axis]);
            offer_keys(cells, query, key, crosses ? before : width);
            if (crosses)
                offer_keys(cells, query, (key + width - after) & cells->mask, after);
        }
}

/// For a sweep through the grid that is about to read `count` more items from this key on. The
/// rows of one query are so many streams that the hardware loses track of the leading one.
KERNEL void prefetch_ahead(const grid *cells, const columns *items, uint32_t key, uint32_t count,
                           int dims)
{
    enum { AHEAD = 256, LINE = 64 };
    size_t slot = (size_t)cells->starts[key] + AHEAD;
    for (size_t at = 0; at < count; at += LINE / sizeof(real)) {
        EACH_AXIS (axis, dims)
            PREFETCH(ADDRESS_PAST(items->low[axis], (slot + at) * sizeof(real)));
        PREFETCH(ADDRESS_PAST(items->id, (slot + at) * sizeof(uint32_t)));
        UNROLLED_FOR (size_t line = 0; line < 3; line++)
            PREFETCH(ADDRESS_PAST(cells->starts,
                                  (key + 3 * (AHEAD + at)) * sizeof(uint32_t) + line * LINE));
    }
}

/// How many cells beyond its own any of the lanes needs, to see as far as `reach`.
KERNEL uint32_t rings_needed(const grid *cells, const vshape *shapes, vmask lanes, vreal reach,
                             int dims)
{
    vreal rings = v_set(0), margin = v_set(cells->margin);
    EACH_AXIS (axis, dims) {
        vreal center = shapes->low[axis];
        vuint own = cells_of(cells, center, axis);
        vuint below = u_sub(own, cells_of(cells, v_sub(v_sub(center, reach), margin), axis));
        vuint above = u_sub(cells_of(cells, v_add(v_add(center, reach), margin), axis), own);
        rings = v_max(rings, v_max(v_from_int(below), v_from_int(above)));
    }
    // Past this the differences above could have wrapped.
    vmask vast = v_lt(v_set(1 << 20), v_mul(v_add(reach, margin), v_set(cells->scale)));
    return (uint32_t)v_greatest(v_select(lanes, v_select(vast, v_set(1 << 30), rings), v_set(0)));
}

/// Offers the items within `rings` cells of those with keys [first, last]. Strides are the same
/// everywhere, so this serves all the cells that share those keys at once.
KERNEL void offer_round_keys(const grid *cells, probe *query, uint32_t first, uint32_t last,
                             uint32_t rings, int dims)
{
    int64_t reach[3] = {rings, rings, dims == 3 ? rings : 0}, done = 0;
    for (int axis = 0; axis < dims && !cells->hashed; axis++)
        reach[axis] =
            MIN(reach[axis], (int64_t)cells->greatest[axis] - (int64_t)cells->least[axis]);
    int64_t width = last - first + 1 + 2 * reach[0];
    for (int64_t sheet = -reach[2]; sheet <= reach[2]; sheet++)
        for (int64_t row = -reach[1]; row <= reach[1]; row++) {
            int64_t key = first - reach[0] + row * cells->strides[1] + sheet * cells->strides[2];
            if (cells->hashed) {
                offer_keys(cells, query, (uint32_t)key & cells->mask, (uint32_t)width);
                continue;
            }
            // Rows of a dense grid may run into each other, or off its ends.
            int64_t end = MIN(key + width, cells->size);
            key = MAX(key, done);
            if (key < end) {
                offer_run(query, cells->starts[key], cells->starts[end]);
                done = end;
            }
        }
    offer_oversize(cells, query);
}
