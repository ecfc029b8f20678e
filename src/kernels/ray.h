// Where a ray first touches boxes, spheres and, if it is thick, the rounded shapes round them.

KERNEL void aim_ray(probe *query, const closeby_ray *ray, int dims)
{
    aim_at_box(query, ray->origin, ray->origin, dims);
    EACH_AXIS (axis, 3)
        query->direction[axis] = axis < dims ? (real)ray->direction[axis] : 0;
    query->radius = (real)ray->thickness;
    query->limit = narrowed(ray->length);
}

/// The stretch of a ray, for each lane, that is still in question.
typedef struct vstretch {
    vreal enter, leave;
} vstretch;

/// Narrows the stretch to where the ray's coordinate, less its origin, is in [low, high].
KERNEL void clip_to_slab(vstretch *along, vreal low, vreal high, real direction)
{
    if (LIKELY(direction != 0)) {
        vreal a = v_div(low, v_set(direction)), b = v_div(high, v_set(direction));
        along->enter = v_max(along->enter, v_min(a, b));
        along->leave = v_min(along->leave, v_max(a, b));
    } else {
        vmask between = m_and(v_le(low, v_set(0)), v_le(v_set(0), high));
        along->leave = v_select(between, along->leave, v_set(-1));
    }
}

/// The stretch up to `length` in which the ray is in the boxes, grown by `thickness`. A box within
/// another never has a longer one, whatever the rounding.
KERNEL vstretch cross_boxes(const probe *query, const vshape *boxes, real length, real thickness,
                            int dims)
{
    vstretch along = {v_set(0), v_set(length)};
    EACH_AXIS (axis, dims) {
        vreal low = v_sub(boxes->low[axis], v_set(query->low[axis]));
        vreal high = v_sub(boxes->high[axis], v_set(query->low[axis]));
        if (thickness > 0) {
            low = v_sub(low, v_set(padded(thickness)));
            high = v_add(high, v_set(padded(thickness)));
        }
        clip_to_slab(&along, low, high, query->direction[axis]);
    }
    along.enter = v_add(along.enter, v_set(0)); // Never -0.
    return along;
}

/// Whether a ray is thin and moves on every axis.
KERNEL bool is_oblique(const probe *query, int dims)
{
    bool oblique = query->radius == 0;
    EACH_AXIS (axis, dims)
        oblique &= real_abs(query->direction[axis]) > REAL_TINY;
    return oblique;
}

/// An oblique ray, for a test that multiplies where the exact one divides. It brings near sides a
/// little closer and far sides a little farther, and so misses no box that the exact test hits.
typedef struct rough_ray {
    vreal origin[3], sooner[3], later[3];
    size_t backwards[3];          ///< 1 where the high side is the near one.
    const real *near[3], *far[3]; ///< The sides of the items, which are boxes.
} rough_ray;

KERNEL rough_ray roughen(const probe *query, int dims)
{
    rough_ray ray = {.near = {NULL}};
    EACH_AXIS (axis, dims) {
        real inverse = 1 / query->direction[axis];
        real *const *sides = query->items->reals + axis;
        size_t backwards = ray.backwards[axis] = query->direction[axis] < 0;
        ray.near[axis] = sides[backwards * (size_t)dims];
        ray.far[axis] = sides[(1 - backwards) * (size_t)dims];
        ray.origin[axis] = v_set(query->low[axis]);
        ray.sooner[axis] = v_set(inverse * (1 - 4 * REAL_EPSILON));
        ray.later[axis] = v_set(inverse * (1 + 4 * REAL_EPSILON));
    }
    return ray;
}

/// The boxes that the ray may enter by `limit`, and about when.
KERNEL vmask may_enter(const rough_ray *ray, const vreal *near, const vreal *far, real limit,
                       vreal *key, int dims)
{
    vreal enter = v_set(0), leave = v_set(limit);
    EACH_AXIS (axis, dims) {
        enter = v_max(enter, v_mul(v_sub(near[axis], ray->origin[axis]), ray->sooner[axis]));
        leave = v_min(leave, v_mul(v_sub(far[axis], ray->origin[axis]), ray->later[axis]));
    }
    *key = enter;
    // A division may round a t just below 0 up to it.
    return v_le(enter, v_add(leave, v_set(2 * REAL_SMALLEST)));
}

KERNEL vmask may_hit(const rough_ray *ray, size_t at, real limit, vreal *key, int dims)
{
    vreal near[3], far[3];
    EACH_AXIS (axis, dims) {
        near[axis] = v_load(ray->near[axis] + at);
        far[axis] = v_load(ray->far[axis] + at);
    }
    return may_enter(ray, near, far, limit, key, dims);
}

/// A bit for each vector of boxes in [first, end) that an oblique ray may hit.
KERNEL uint32_t promising_vectors(const probe *query, size_t first, size_t end, int dims)
{
    const rough_ray ray = roughen(query, dims);
    uint32_t promising = 0, bit = 1;
    vreal key;
    for (size_t at = first; at < end; at += LANES, bit *= 2)
        promising |= bit & (0u - m_any(may_hit(&ray, at, query->limit, &key, dims)));
    return promising;
}

/// The power of two that brings the direction's longest part, of those in `axes`, to about 1.
static real direction_scale(const real *direction, uint32_t axes)
{
    real longest = REAL_SMALLEST;
    for (; axes; axes &= axes - 1)
        longest = MAX(longest, real_abs(direction[LOWEST_BIT(axes)]));
    real_bits bits;
    memcpy(&bits, &longest, sizeof bits);
    bits &= ~((real_bits)(1 / REAL_EPSILON) - 1);
    memcpy(&longest, &bits, sizeof bits);
    return 1 / longest;
}

/// Narrows the stretch to where the ray is within `radius` of `center`, counting the axes in the
/// bit set `axes` alone. The centre is relative to the origin.
static void clip_to_ball(vstretch *along, const vreal *center, const real *direction, vreal radius,
                         uint32_t axes)
{
    // Scaling is exact, and keeps the square of a short direction from vanishing or overflowing t.
    real scale = direction_scale(direction, axes), speed_squared = 0;
    vreal closest = v_set(0), room = v_mul(radius, radius);
    for (uint32_t rest = axes; rest; rest &= rest - 1) {
        uint32_t axis = LOWEST_BIT(rest);
        real step = direction[axis] * scale;
        speed_squared += step * step;
        closest = v_add(closest, v_mul(center[axis], v_set(step)));
    }
    bool moving = speed_squared >= REAL_SMALLEST;
    closest = moving ? v_div(closest, v_set(speed_squared)) : v_set(0);
    // Measuring from the closest approach keeps its precision for small, far spheres.
    for (uint32_t rest = axes; rest; rest &= rest - 1) {
        uint32_t axis = LOWEST_BIT(rest);
        vreal aside = v_sub(center[axis], v_mul(closest, v_set(direction[axis] * scale)));
        room = v_sub(room, v_mul(aside, aside));
    }
    vmask passes = v_le(v_set(0), room);
    if (moving) {
        vreal half = v_sqrt(v_div(v_select(passes, room, v_set(0)), v_set(speed_squared)));
        closest = v_select(passes, closest, v_set(0));
        along->enter = v_max(along->enter, v_mul(v_sub(closest, half), v_set(scale)));
        along->leave = v_min(along->leave, v_mul(v_add(closest, half), v_set(scale)));
    }
    along->leave = v_select(passes, along->leave, v_set(-1));
}

/// The first t of `outer` at which a ball of the ray's thickness touches the shapes, or infinity.
/// A rounded box is the union of what lies near each of its corners, edges and faces.
OUTLINE void touch_rounded(const probe *query, const vshape *shapes, const vstretch *outer,
                           vreal *first, int dims)
{
    vshape origin = probe_shape(query, false, dims);
    vreal radius = v_add(shapes->radius, v_set(query->radius));
    vmask starts_inside = v_le(v_sqrt(squared_gap(shapes, &origin, true, dims)), radius);
    *first = v_select(starts_inside, outer->enter, v_set(REAL_INFINITY));
    // A feature is a digit for each axis: at the low side, at the high side, or between.
    int features = query->items->boxes ? (dims == 2 ? 8 : 26) : 1;
    for (int feature = 0; feature < features; feature++) {
        vstretch along = *outer;
        vreal corner[3];
        uint32_t axes = 0;
        for (int axis = 0, digits = feature; axis < dims; axis++, digits /= 3) {
            vreal low = v_sub(shapes->low[axis], origin.low[axis]);
            vreal high = v_sub(shapes->high[axis], origin.low[axis]);
            corner[axis] = digits % 3 ? high : low;
            if (digits % 3 == 2)
                clip_to_slab(&along, low, high, query->direction[axis]);
            else
                axes |= 1u << axis;
        }
        clip_to_ball(&along, corner, query->direction, radius, axes);
        *first = v_select(v_le(along.enter, along.leave), v_min(*first, along.enter), *first);
    }
    *first = v_add(*first, v_set(0));
}

KERNEL vmask ray_hits(const probe *query, const vshape *shapes, vmask lanes, vreal *key, int dims)
{
    bool spheres = query->items->radius != NULL;
    vshape boxes = boxes_round(*shapes, spheres, dims);
    vstretch along = cross_boxes(query, &boxes, query->limit, query->radius, dims);
    lanes = m_and(m_and(lanes, live_lanes(shapes)), v_le(along.enter, along.leave));
    *key = along.enter;
    if ((spheres || query->radius > 0) && m_any(lanes)) {
        // Copies, so that the usual path keeps its vectors in registers.
        vshape rounded = *shapes;
        vstretch outer = along;
        vreal first;
        touch_rounded(query, &rounded, &outer, &first, dims);
        *key = first;
        lanes = m_and(lanes, v_le(first, along.leave));
    }
    return lanes;
}
