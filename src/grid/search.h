// Which runs of the grid are worth a look. A compact query reads a block of cells; a long or vast
// one carves the grid.

/// Whether a ray or a region has so small a block that it does not matter how little of it they
/// fill.
KERNEL bool is_small_block(const block *range, probe_kind kind)
{
    return kind == RAY ? block_volume(range) <= 128
                       : is_few_rows(range) && block_span(range, 0) <= 16;
}

/// Whether a region holds so much of a block that carving would cost more than it could save. It
/// tries points that are spread evenly through the block.
KERNEL bool fills_block(const grid *cells, const probe *query, const block *range, int dims)
{
    enum { TRIED = 32, ENOUGH = 2 };
    static const uint32_t steps[3] = {1, 13, 7};
    const closeby_cell first = grid_cell(cells, range->first, 0, dims);
    const closeby_cell last = grid_cell(cells, range->last, 0, dims);
    uint32_t inside = 0;
    for (uint32_t at = 0; at < TRIED; at += LANES) {
        vshape points = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims);
        vuint numbers = u_add(u_set(at), u_lane_numbers());
        EACH_AXIS (axis, dims) {
            double low = first.min[axis], high = last.max[axis];
            vreal along = v_from_int(u_and(u_mul(numbers, u_set(steps[axis])), u_set(TRIED - 1)));
            points.low[axis] = points.high[axis] =
                v_add(v_set((real)low), v_mul(along, v_set((real)((high - low) / (TRIED - 1)))));
        }
        vreal key;
        inside += m_count(points_in_region(query, &points, m_first(LANES), &key, dims));
    }
    return inside >= ENOUGH;
}

KERNEL bool is_worth_reading(const grid *cells, const probe *query, probe_kind kind,
                             const block *range, int dims)
{
    bool pays = (kind != RAY && kind != REGION) || is_small_block(range, kind) ||
                (kind == REGION && fills_block(cells, query, range, dims));
    return pays && is_readable(cells, range);
}

KERNEL void search_block(const grid *cells, probe *query, probe_kind kind, int dims)
{
    bounds box = probe_bounds(query, kind, dims);
    block range = block_round(cells, &box, dims);
    if (is_worth_reading(cells, query, kind, &range, dims)) {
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
    const double most_cells = 1200 + 16.0 * most;
    real reach = cell_size * (most > 2 * cells->company ? 1 : (real)0.5), limit = query->limit;
    for (int ring = 0; ring < 16; ring++) {
        block range = block_within(cells, query, MIN(reach, reach_of(query)), dims);
        if (block_volume(&range) > most_cells || !is_readable(cells, &range))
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

/// Fetches the starts of the rows round several positions, and then their items.
KERNEL void grid_prefetch(const grid *cells, const columns *items, const forecast *coming, int dims)
{
    uint32_t keys[FORECAST_SIZE][3];
    for (uint32_t query = 0; query < coming->count; query++) {
        uint32_t middle = key_at(cells, coming->positions[query], dims);
        UNROLLED_FOR (uint32_t row = 0; row < 3; row++) {
            uint32_t key = (middle + (row - 1) * cells->strides[1]) & cells->mask;
            PREFETCH(cells->starts + (keys[query][row] = MIN(key, cells->size)));
        }
    }
    for (uint32_t query = 0; query < coming->count; query++)
        UNROLLED_FOR (uint32_t row = 0; row < 3; row++) {
            uint32_t slot = cells->starts[keys[query][row]];
            EACH_AXIS (axis, dims)
                PREFETCH(items->low[axis] + slot);
            PREFETCH(items->id + slot);
        }
}
