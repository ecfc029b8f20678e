// What askers that lie side by side in a grid have in common.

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
    for (int axis = 0; axis < dims; axis++)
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
