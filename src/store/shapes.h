// A vector of items, and their centres and bounds. Every shape is a box, perhaps of no size, with a
// radius round it, perhaps of 0.

typedef struct vshape {
    vreal low[3], high[3];
    vreal radius;
} vshape;

typedef struct bounds {
    real low[3], high[3];
} bounds;

static const bounds NO_BOUNDS = {{REAL_INFINITY, REAL_INFINITY, REAL_INFINITY},
                                 {-REAL_INFINITY, -REAL_INFINITY, -REAL_INFINITY}};
static const bounds ALL_SPACE = {{-REAL_INFINITY, -REAL_INFINITY, -REAL_INFINITY},
                                 {REAL_INFINITY, REAL_INFINITY, REAL_INFINITY}};

KERNEL vreal v_abs(vreal a)
{
    return v_max(a, v_sub(v_set(0), a));
}

KERNEL vreal v_clamp(vreal a, vreal low, vreal high)
{
    return v_min(v_max(a, low), high);
}

KERNEL real v_lane(vreal a, uint32_t lane)
{
    real lanes[LANES];
    v_store(lanes, a);
    return lanes[lane];
}

KERNEL vuint u_increment(vuint counts, vmask lanes)
{
    return u_select(lanes, u_add(counts, u_set(1)), counts);
}

KERNEL vuint u_lane_numbers(void)
{
    static const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return u_load(numbers);
}

KERNEL bool m_any(vmask lanes)
{
    return m_bits(lanes) != 0;
}

KERNEL vmask m_from_bits(uint32_t bits)
{
    static const uint32_t lane_bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                           256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return u_overlap(u_load(lane_bits), u_set(bits));
}

/// A length, made larger than any rounding in a distance can make it seem.
KERNEL real padded(real length)
{
    return length * (1 + 8 * REAL_EPSILON) + 2 * REAL_TINY;
}

KERNEL vreal v_padded(vreal length)
{
    return v_add(v_mul(length, v_set(1 + 8 * REAL_EPSILON)), v_set(2 * REAL_TINY));
}

/// `sized` may be false only for points.
KERNEL vshape load_shapes(const columns *items, size_t at, bool sized, int dims)
{
    vshape shapes;
    EACH_AXIS (axis, 3) {
        shapes.low[axis] = axis < dims ? v_load(items->low[axis] + at) : v_set(0);
        shapes.high[axis] =
            sized && axis < dims ? v_load(items->high[axis] + at) : shapes.low[axis];
    }
    shapes.radius = sized && items->radius ? v_load(items->radius + at) : v_set(0);
    return shapes;
}

/// One item in every lane.
KERNEL vshape repeat_shape(const columns *items, size_t slot, bool sized, int dims)
{
    vshape shapes;
    EACH_AXIS (axis, 3) {
        shapes.low[axis] = v_set(axis < dims ? items->low[axis][slot] : 0);
        shapes.high[axis] =
            sized && axis < dims ? v_set(items->high[axis][slot]) : shapes.low[axis];
    }
    shapes.radius = v_set(sized && items->radius ? items->radius[slot] : 0);
    return shapes;
}

KERNEL vshape repeat_bounds(const real *low, const real *high, int dims)
{
    vshape shapes;
    EACH_AXIS (axis, 3) {
        shapes.low[axis] = v_set(axis < dims ? low[axis] : 0);
        shapes.high[axis] = v_set(axis < dims ? high[axis] : 0);
    }
    shapes.radius = v_set(0);
    return shapes;
}

KERNEL vmask live_lanes(const vshape *shapes)
{
    return v_lt(shapes->low[0], v_set(REAL_INFINITY));
}

KERNEL vreal centers_of(const vshape *shapes, int axis, bool boxes)
{
    return boxes ? v_mul(v_add(shapes->low[axis], shapes->high[axis]), v_set((real)0.5))
                 : shapes->low[axis];
}

/// The boxes round the shapes. Those of spheres err on the large side.
KERNEL vshape boxes_round(vshape shapes, bool spheres, int dims)
{
    if (spheres) {
        vreal radius = v_padded(shapes.radius);
        EACH_AXIS (axis, dims) {
            vreal center = shapes.low[axis];
            vreal half = v_add(radius, v_mul(v_abs(center), v_set(2 * REAL_EPSILON)));
            shapes.low[axis] = v_sub(center, half);
            shapes.high[axis] = v_add(center, half);
        }
    }
    return shapes;
}

/// How far each item's box reaches from its centre, on the worst axis.
KERNEL vreal half_sizes(const vshape *shapes, const columns *items, int dims)
{
    vshape boxes = boxes_round(*shapes, items->radius != NULL, dims);
    vreal half = v_set(0);
    EACH_AXIS (axis, dims) {
        vreal center = centers_of(shapes, axis, items->boxes);
        half = v_max(half, v_max(v_sub(boxes.high[axis], center), v_sub(center, boxes.low[axis])));
    }
    return half;
}

/// The box round one item, as boxes_round gives it.
static bounds bounds_of(const columns *items, uint32_t slot, int dims)
{
    vshape boxes = boxes_round(repeat_shape(items, slot, true, dims), items->radius != NULL, dims);
    bounds box = {{0}, {0}};
    for (int axis = 0; axis < dims; axis++) {
        box.low[axis] = v_lane(boxes.low[axis], 0);
        box.high[axis] = v_lane(boxes.high[axis], 0);
    }
    return box;
}

KERNEL void widen_lanes(vshape *hull, const vshape *shapes, vmask lanes, int dims)
{
    EACH_AXIS (axis, dims) {
        hull->low[axis] =
            v_select(lanes, v_min(hull->low[axis], shapes->low[axis]), hull->low[axis]);
        hull->high[axis] =
            v_select(lanes, v_max(hull->high[axis], shapes->high[axis]), hull->high[axis]);
    }
    hull->radius = v_select(lanes, v_max(hull->radius, shapes->radius), hull->radius);
}

KERNEL bounds bounds_of_lanes(const vshape *hull, int dims)
{
    bounds box = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        // Adding 0 gives both zeros one sign, whichever the instruction set picked.
        box.low[axis] = v_least(hull->low[axis]) + 0;
        box.high[axis] = v_greatest(hull->high[axis]) + 0;
    }
    return box;
}

KERNEL void widen_bounds(bounds *box, const bounds *other, int dims)
{
    EACH_AXIS (axis, dims) {
        box->low[axis] = MIN(box->low[axis], other->low[axis]);
        box->high[axis] = MAX(box->high[axis], other->high[axis]);
    }
}
