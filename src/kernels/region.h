// What is inside a set of planes, or a view cone.

/// `point` is relative to the probe's position.
KERNEL vreal height_above(const plane_set *sides, uint32_t side, const vreal *point, int dims)
{
    vreal sum = v_mul(point[0], v_set(sides->normal[0][side]));
    UNROLLED_FOR (int axis = 1; axis < dims; axis++)
        sum = v_add(sum, v_mul(point[axis], v_set(sides->normal[axis][side])));
    return v_add(sum, v_set(sides->offset[side]));
}

KERNEL vshape relative_to(const probe *query, vshape shapes, int dims)
{
    EACH_AXIS (axis, dims) {
        shapes.low[axis] = v_sub(shapes.low[axis], v_set(query->low[axis]));
        shapes.high[axis] = v_sub(shapes.high[axis], v_set(query->low[axis]));
    }
    return shapes;
}

/// The lanes whose box has, for each plane, a corner on the inner side.
KERNEL vmask boxes_pass_planes(const probe *query, const vshape *boxes, vmask lanes, int dims)
{
    vshape offsets = relative_to(query, *boxes, dims);
    const plane_set *sides = query->sides;
    for (uint32_t side = 0; side < sides->count; side++) {
        vreal corner[3];
        EACH_AXIS (axis, dims)
            corner[axis] = v_select(v_lt(v_set(sides->normal[axis][side]), v_set(0)),
                                    offsets.low[axis], offsets.high[axis]);
        lanes = m_and(lanes, v_le(v_set(0), height_above(sides, side, corner, dims)));
    }
    return lanes;
}

/// A point relative to the apex, as its length and its length along the cone's axis.
typedef struct vbearing {
    vreal length, along;
} vbearing;

KERNEL vbearing bearing_of(const probe *query, const vreal *point, int dims)
{
    vreal squared = v_mul(point[0], point[0]), along = v_mul(point[0], v_set(query->direction[0]));
    UNROLLED_FOR (int axis = 1; axis < dims; axis++) {
        squared = v_add(squared, v_mul(point[axis], point[axis]));
        along = v_add(along, v_mul(point[axis], v_set(query->direction[axis])));
    }
    return (vbearing){v_sqrt(squared), along};
}

KERNEL vmask within_angle(const probe *query, vbearing point)
{
    return v_le(v_mul(point.length, v_set(query->cosine)), point.along);
}

KERNEL vmask spheres_within_angle(const probe *query, const vshape *offsets, int dims)
{
    vbearing center = bearing_of(query, offsets->low, dims);
    vreal squared = v_set(0);
    EACH_AXIS (axis, dims) {
        vreal aside = v_sub(offsets->low[axis], v_mul(center.along, v_set(query->direction[axis])));
        squared = v_add(squared, v_mul(aside, aside));
    }
    // In the plane through the axis and the centre, turned so that the cone's side is an axis.
    vreal aside = v_sqrt(squared), cosine = v_set(query->cosine), sine = v_set(query->sine);
    vreal along_side = v_add(v_mul(center.along, cosine), v_mul(aside, sine));
    vreal off_side = v_sub(v_mul(aside, cosine), v_mul(center.along, sine));
    vmask touches_side = m_and(v_le(v_set(0), along_side), v_le(off_side, offsets->radius));
    return m_or(m_or(within_angle(query, center), touches_side),
                v_le(center.length, offsets->radius));
}

/// Unless the axis runs through a box, the box comes closest to it on an edge: at either end, or
/// where the angle along the edge turns.
KERNEL vmask boxes_within_angle(const probe *query, const vshape *boxes, const vshape *offsets,
                                int dims)
{
    vstretch axis_inside = cross_boxes(query, boxes, REAL_MAX, 0, dims);
    vmask lanes = v_le(axis_inside.enter, axis_inside.leave);
    for (int corner = 0; corner < 1 << dims; corner++) {
        vreal point[3];
        EACH_AXIS (axis, dims)
            point[axis] = corner >> axis & 1 ? offsets->high[axis] : offsets->low[axis];
        lanes = m_or(lanes, within_angle(query, bearing_of(query, point, dims)));
        for (int edge = 0; dims == 3 && edge < dims; edge++) {
            if (corner >> edge & 1)
                continue;
            point[edge] = v_set(0);
            vbearing rest = bearing_of(query, point, dims);
            vreal turn = v_mul(v_mul(rest.length, rest.length), v_set(query->direction[edge]));
            turn = v_select(v_lt(v_set(0), rest.along), v_div(turn, rest.along), v_set(0));
            point[edge] = v_clamp(turn, offsets->low[edge], offsets->high[edge]);
            lanes = m_or(lanes, within_angle(query, bearing_of(query, point, dims)));
            point[edge] = offsets->low[edge];
        }
    }
    return lanes;
}

KERNEL vmask points_in_region(const probe *query, const vshape *points, vmask lanes, vreal *key,
                              int dims)
{
    if (query->cone) {
        vshape apex = probe_shape(query, false, dims), offsets = relative_to(query, *points, dims);
        *key = squared_gap(points, &apex, false, dims);
        lanes = m_and(lanes, v_le(*key, v_set(query->limit)));
        return query->cosine <= -1
                   ? lanes
                   : m_and(lanes, within_angle(query, bearing_of(query, offsets.low, dims)));
    }
    *key = v_set(0);
    vreal lowest = v_set(0);
    for (uint32_t side = 0; side < query->sides->count; side++)
        lowest = v_min(lowest, height_above(query->sides, side, points->low, dims));
    return m_and(m_and(lanes, live_lanes(points)), v_le(v_set(0), lowest));
}

KERNEL vmask region_hits(const probe *query, const columns *items, const vshape *shapes,
                         vmask lanes, vreal *key, int dims)
{
    if (!items->boxes && !items->radius)
        return points_in_region(query, shapes, lanes, key, dims);
    vshape boxes = boxes_round(*shapes, items->radius != NULL, dims);
    lanes = boxes_pass_planes(query, &boxes, m_and(lanes, live_lanes(shapes)), dims);
    *key = v_set(0);
    if (!query->cone) {
        const plane_set *sides = query->sides;
        for (uint32_t side = 0; items->radius && side < sides->count; side++) {
            vreal reach = v_mul(shapes->radius, v_set(sides->length[side]));
            lanes = m_and(
                lanes, v_le(v_set(0), v_add(height_above(sides, side, shapes->low, dims), reach)));
        }
        return lanes;
    }
    vshape apex = probe_shape(query, false, dims), offsets = relative_to(query, *shapes, dims);
    *key = squared_distance(shapes, &apex, true, items->radius != NULL, dims);
    lanes = m_and(lanes, v_le(*key, v_set(query->limit)));
    if (query->cosine <= -1 || !m_any(lanes))
        return lanes;
    return m_and(lanes, items->radius ? spheres_within_angle(query, &offsets, dims)
                                      : boxes_within_angle(query, shapes, &offsets, dims));
}
