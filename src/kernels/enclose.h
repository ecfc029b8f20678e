// Setting up a region, and enclosing it in a box or in planes by which structures can prune.

/// Scales a vector to length 1, and returns its old length.
KERNEL double normalize(double *vector, int dims)
{
    // Directions can be so short that their squares vanish.
    double largest = 0, squared = 0;
    EACH_AXIS (axis, dims)
        largest = MAX(largest, fabs(vector[axis]));
    if (UNLIKELY(largest == 0))
        return 0;
    double scale = UNLIKELY(largest < 0x1p-400) ? 0x1p600 : 1;
    EACH_AXIS (axis, dims) {
        vector[axis] *= scale;
        squared += vector[axis] * vector[axis];
    }
    double length = sqrt(squared);
    EACH_AXIS (axis, dims)
        vector[axis] /= length;
    return length / scale;
}

KERNEL void aim_planes(probe *query, plane_set *sides, const closeby_plane *given, uint32_t count,
                       int dims)
{
    for (uint32_t at = 0; at < count; at++) {
        sides->offset[at] = narrowed(given[at].offset);
        EACH_AXIS (axis, dims)
            sides->normal[axis][at] = (real)given[at].normal[axis];
    }
    sides->count = count;
    query->sides = sides;
    query->hull = ALL_SPACE;
}

/// How far a cone of range 1 reaches along an axis, or a little more. `along` is its direction's
/// share of that axis.
KERNEL real cone_extent(const probe *query, real along)
{
    const real rounding = (real)1 / 256;
    real rim = along * query->cosine + (1 - along * along / 2) * query->sine + rounding;
    real extent = MAX(rim, rounding) + MAX(along, query->cosine) - query->cosine;
    return MIN(extent, 1 + rounding);
}

KERNEL void aim_cone(probe *query, plane_set *sides, const closeby_cone *cone, int dims)
{
    double ahead[3] = {cone->direction[0], cone->direction[1], dims == 3 ? cone->direction[2] : 0};
    normalize(ahead, dims);
    query->cone = true;
    query->cosine = (real)cone->cosine;
    query->sine = (real)sqrt(1 - (double)query->cosine * query->cosine);
    query->sides = sides;
    sides->count = 0;
    real range = narrowed(cone->range);
    EACH_AXIS (axis, 3) {
        real along = query->direction[axis] = (real)ahead[axis];
        if (axis >= dims)
            continue;
        query->hull.low[axis] = query->low[axis] - padded(range * cone_extent(query, -along));
        query->hull.high[axis] = query->low[axis] + padded(range * cone_extent(query, along));
    }
}

/// Gives a narrow cone planes round it, a little wider.
KERNEL void wall_in_cone(const probe *query, int dims)
{
    double cosine = query->cosine - 1e-4, sine = sqrt(fabs(1 - cosine * cosine));
    if (cosine <= 0)
        return;
    double ahead[3] = {query->direction[0], query->direction[1], query->direction[2]};
    double across[2][3] = {{-ahead[1], ahead[0], 0}};
    if (dims == 3 && normalize(across[0], 2) == 0)
        across[0][0] = 1;
    EACH_AXIS (axis, 3)
        across[1][axis] = ahead[(axis + 1) % 3] * across[0][(axis + 2) % 3] -
                          ahead[(axis + 2) % 3] * across[0][(axis + 1) % 3];
    plane_set *walls = query->sides;
    walls->count = 2 * ((uint32_t)dims - 1);
    UNROLLED_FOR (int side = 0; side < 2 * (dims - 1); side++) {
        walls->offset[side] = 16 * REAL_TINY;
        EACH_AXIS (axis, dims)
            walls->normal[axis][side] =
                (real)(sine * ahead[axis] + (side % 2 ? cosine : -cosine) * across[side / 2][axis]);
    }
}

/// Adds what only boxes and spheres need, be they items or cells.
KERNEL void complete_region(const probe *query, int dims)
{
    plane_set *sides = query->sides;
    if (query->cone) {
        wall_in_cone(query, dims);
        return;
    }
    for (uint32_t at = 0; query->items->radius && at < sides->count; at++) {
        double normal[3];
        EACH_AXIS (axis, dims)
            normal[axis] = sides->normal[axis][at];
        sides->length[at] = (real)normalize(normal, dims);
    }
}

/// Planes after these do not help to bound a region.
enum { BOUNDING_PLANES = 8, BOUNDING_ROOM = MAX(BOUNDING_PLANES, LANES) };

/// Planes with normals of about length 1. Unused ones are 0.
typedef struct scaled_planes {
    real normal[3][BOUNDING_ROOM], offset[BOUNDING_ROOM];
} scaled_planes;

/// No point is farther than `size` from 0 on any axis.
KERNEL void scale_planes(scaled_planes *scaled, const plane_set *sides, real size, int dims)
{
    for (uint32_t at = 0; at < BOUNDING_PLANES; at += LANES) {
        vmask used = m_first(sides->count - MIN(at, sides->count));
        vreal normal[3], largest = v_set(0);
        EACH_AXIS (axis, dims) {
            normal[axis] = v_select(used, v_load(sides->normal[axis] + at), v_set(0));
            largest = v_max(largest, v_abs(normal[axis]));
        }
        used = v_lt(v_set(REAL_TINY), largest);
        vreal scale = v_select(used, v_div(v_set(1), largest), v_set(0));
        EACH_AXIS (axis, dims)
            v_store(scaled->normal[axis] + at, v_mul(normal[axis], scale));
        // A plane that lies farther out passes all points or none, and so does this one.
        vreal offset = v_mul(v_select(used, v_load(sides->offset + at), v_set(0)), scale);
        v_store(scaled->offset + at, v_clamp(offset, v_set(-4 * size), v_set(4 * size)));
    }
}

/// Narrows `hull` by the corner that `dims` planes form in each lane. If an axis is a sum of their
/// normals with weights of one sign, no point inside them lies beyond that corner on that axis.
KERNEL void bound_by_corner(vshape *hull, const vreal (*normals)[3], const vreal *offsets,
                            vmask lanes, real rounding, int dims)
{
    vreal weights[3][3], determinant = v_set(0);
    EACH_AXIS (side, dims) {
        const vreal *a = normals[(side + 1) % dims], *b = normals[(side + 2) % dims];
        EACH_AXIS (axis, dims) {
            int next = (axis + 1) % dims, last = (axis + 2) % dims;
            weights[side][axis] = dims == 3
                                      ? v_sub(v_mul(a[next], b[last]), v_mul(a[last], b[next]))
                                  : side == axis ? a[next]
                                                 : v_sub(v_set(0), a[next]);
        }
    }
    EACH_AXIS (axis, dims)
        determinant = v_add(determinant, v_mul(normals[dims - 1][axis], weights[dims - 1][axis]));
    vmask meet = m_and(lanes, v_lt(v_set((real)1 / 4096), v_abs(determinant)));
    vreal inverse = v_div(v_set(-1), v_select(meet, determinant, v_set(1)));
    vreal slack = v_mul(v_abs(inverse), v_set(rounding));
    EACH_AXIS (axis, dims) {
        vreal corner = v_set(0), least = v_set(REAL_INFINITY), most = v_set(-REAL_INFINITY);
        EACH_AXIS (side, dims) {
            vreal weight = v_mul(weights[side][axis], inverse),
                  share = v_mul(weight, offsets[side]);
            corner = side ? v_add(corner, share) : share;
            least = side ? v_min(least, weight) : weight;
            most = side ? v_max(most, weight) : weight;
        }
        hull->low[axis] = v_select(m_and(meet, v_le(most, v_set(0))),
                                   v_max(hull->low[axis], v_sub(corner, slack)), hull->low[axis]);
        hull->high[axis] =
            v_select(m_and(meet, v_le(v_set(0), least)),
                     v_min(hull->high[axis], v_add(corner, slack)), hull->high[axis]);
    }
}

/// How far from 0 a box reaches, on the worst axis.
KERNEL real size_of_world(const bounds *world, int dims)
{
    real size = 0;
    EACH_AXIS (axis, dims)
        size = MAX(size, MAX(-world->low[axis], world->high[axis]));
    return size;
}

/// More than the items' tests and the corners' own arithmetic can be out by.
KERNEL real rounding_at(real size)
{
    return 256 * (size * REAL_EPSILON + REAL_TINY);
}

/// Narrows the hull of a set of planes, which reaches no farther than `size` from 0.
KERNEL void narrow_hull(probe *query, real size, int dims)
{
    const real rounding = rounding_at(size);
    const uint32_t count = MIN(query->sides->count, BOUNDING_PLANES);
    scaled_planes scaled;
    scale_planes(&scaled, query->sides, size, dims);
    vshape hull = repeat_bounds(query->hull.low, query->hull.high, dims);
    // The last plane of a corner is the lane's, and the others come before it.
    for (uint32_t at = 0; at < count; at += LANES) {
        vreal normals[3][3], offsets[3];
        vmask used = m_first(count - at);
        EACH_AXIS (axis, dims)
            normals[dims - 1][axis] = v_load(scaled.normal[axis] + at);
        offsets[dims - 1] = v_load(scaled.offset + at);
        for (uint32_t second = 0; second + 1 < MIN(at + LANES, count); second++) {
            vmask later = m_except(used, m_first(second + 1 - MIN(at, second + 1)));
            for (uint32_t first = 0; first < (dims == 3 ? second : 1); first++) {
                EACH_AXIS (side, dims - 1) {
                    uint32_t chosen = side == dims - 2 ? second : first;
                    EACH_AXIS (axis, dims)
                        normals[side][axis] = v_set(scaled.normal[axis][chosen]);
                    offsets[side] = v_set(scaled.offset[chosen]);
                }
                bound_by_corner(&hull, (const vreal(*)[3])normals, offsets, later, rounding, dims);
            }
        }
    }
    EACH_AXIS (axis, dims) {
        real low = query->hull.low[axis] = v_greatest(hull.low[axis]);
        real high = v_least(hull.high[axis]);
        query->hull.high[axis] = MAX(low, high);
    }
}

/// Sets the hull of a set of planes, for points that all lie in `world`. Rounding follows the size
/// of what is left, so where a far outlier makes it more than `fine`, another round does better.
KERNEL void enclose_planes(probe *query, const bounds *world, real fine, int dims)
{
    query->hull = *world;
    real size = size_of_world(world, dims), before;
    do {
        narrow_hull(query, before = size, dims);
    } while (UNLIKELY(rounding_at(size) > fine) &&
             (size = size_of_world(&query->hull, dims)) < before / 2);
}
