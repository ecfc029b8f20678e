// The two questions that every kind of probe answers: which boxes can it reach, and which items
// does it hit? A box that holds an item that is hit is always reached, with a key no larger.

KERNEL vmask boxes_touch(const vshape *a, const vshape *b, vmask lanes, int dims)
{
    vmask touch[3];
    EACH_AXIS (axis, dims)
        touch[axis] = v_le(v_max(a->low[axis], b->low[axis]), v_min(a->high[axis], b->high[axis]));
    return m_and(m_and(m_and(lanes, touch[0]), touch[1]), touch[dims - 1]);
}

/// As boxes_touch, but sooner, and with a rare yes too many where denormals are flushed.
KERNEL vmask boxes_may_touch(const vshape *a, const vshape *b, vmask lanes, int dims)
{
    vreal gaps[3];
    EACH_AXIS (axis, dims)
        gaps[axis] = v_max(v_sub(a->low[axis], b->high[axis]), v_sub(b->low[axis], a->high[axis]));
    vreal widest = v_max(gaps[0], gaps[1]);
    return m_and(lanes, v_le(dims == 3 ? v_max(widest, gaps[2]) : widest, v_set(0)));
}

/// A box from infinity down to minus infinity is empty.
KERNEL vmask probe_reaches(const probe *query, probe_kind kind, const vshape *boxes, vmask lanes,
                           vreal *key, int dims)
{
    vshape own = probe_shape(query, kind != POINT, dims);
    *key = v_set(0);
    if (kind == BOX)
        return boxes_may_touch(boxes, &own, lanes, dims);
    if (kind == RAY) {
        vstretch along = cross_boxes(query, boxes, query->limit, query->radius, dims);
        *key = along.enter;
        return m_and(m_and(lanes, live_lanes(boxes)), v_le(along.enter, along.leave));
    }
    *key = squared_gap(boxes, &own, true, dims);
    lanes = m_and(lanes, v_le(*key, v_set(query->box_limit)));
    return kind == REGION ? boxes_pass_planes(query, boxes, lanes, dims) : lanes;
}

/// The probe's key for one box, or infinity if it is out of reach.
static real key_of_box(const probe *query, probe_kind kind, const bounds *box, int dims)
{
    vreal key;
    vshape boxes = repeat_bounds(box->low, box->high, dims);
    vmask reached = WITH_DIMS(dims, probe_reaches, query, kind, &boxes, m_first(1), &key);
    return m_any(reached) ? v_lane(key, 0) : REAL_INFINITY;
}

/// Of these lanes at slot `at`, those that the shape hits, whatever the filter says.
KERNEL vmask shape_hits(const probe *query, probe_kind kind, const columns *items, size_t at,
                        vmask lanes, vreal *key, int dims)
{
    bool sized = kind != POINT;
    vshape shapes = load_shapes(items, at, sized, dims), own = probe_shape(query, sized, dims);
    if (kind == RAY)
        return ray_hits(query, &shapes, lanes, key, dims);
    if (kind == REGION)
        return region_hits(query, items, &shapes, lanes, key, dims);
    if (kind == BOX && !items->radius) {
        *key = v_set(0);
        return boxes_touch(&shapes, &own, lanes, dims);
    }
    *key = squared_distance(&shapes, &own, sized, sized && (query->sphere || items->radius), dims);
    return m_and(lanes, v_le(*key, v_set(query->limit)));
}

KERNEL vmask without_self(const filter *wanted, const columns *items, size_t at, vmask lanes)
{
    return wanted->has_self ? m_and(lanes, u_ne(u_load(items->id + at), u_set(wanted->self)))
                            : lanes;
}

/// Of these lanes at slot `at`, those that the shape hits and the filter passes.
KERNEL vmask filtered_hits(const probe *query, probe_kind kind, const columns *items, size_t at,
                           vmask lanes, vreal *key, int dims)
{
    lanes = without_self(&query->filter, items, at, lanes);
    lanes = shape_hits(query, kind, items, at, lanes, key, dims);
    return query->filter.strict ? passes_strict(&query->filter, items, at, lanes) : lanes;
}

/// The lanes of slots [at, end) that count.
KERNEL vmask probe_hits(const probe *query, probe_kind kind, uint32_t at, uint32_t end, vreal *key,
                        int dims)
{
    vmask lanes = filtered_hits(query, kind, query->items, at, m_first(end - at), key, dims);
    if (kind != POINT && UNLIKELY(query->sift) && m_any(lanes))
        lanes = m_from_bits(query->sift(query, kind, at, m_bits(lanes)));
    return lanes;
}

/// A box that every item that counts must touch.
KERNEL bounds probe_bounds(const probe *query, probe_kind kind, int dims)
{
    if (kind == REGION && !query->items->boxes && !query->items->radius)
        return query->hull;
    bounds box = {{0}, {0}};
    real reach = kind == RAY ? padded(padded(query->radius)) : reach_of(query);
    for (int axis = 0; axis < dims; axis++) {
        real travel = kind == RAY ? query->direction[axis] * query->limit : 0;
        box.low[axis] = query->low[axis] - padded(reach - MIN(travel, 0));
        box.high[axis] = query->high[axis] + padded(reach + MAX(travel, 0));
    }
    return box;
}

/// Defines a run_visitor for each dimension from a KERNEL, and `name[dims - 2]` to pick one.
#define DEFINE_VISITORS(name, kernel, variant)                                                     \
    static void name##_2d(probe *query, uint32_t first, uint32_t end)                              \
    {                                                                                              \
        kernel(query, first, end, variant, 2);                                                     \
    }                                                                                              \
    static void name##_3d(probe *query, uint32_t first, uint32_t end)                              \
    {                                                                                              \
        kernel(query, first, end, variant, 3);                                                     \
    }                                                                                              \
    static run_visitor *const name[2] = {name##_2d, name##_3d}
