#include "oracle/geometry.h"

#include <float.h>
#include <math.h>

typedef long double wide;

typedef struct vector {
    wide at[3];
} vector;

// ---- Exact --------------------------------------------------------------------------------------
// A sum, product or root of floats, taken in double and then rounded, is the float result.

item rounded_item(space in, item raw)
{
    for (uint32_t axis = 0; axis < in.dims; axis++) {
        raw.min[axis] = rounded(in, raw.min[axis]);
        raw.max[axis] = rounded(in, raw.max[axis]);
    }
    raw.radius = rounded(in, raw.radius);
    return raw;
}

double root(space in, double squared)
{
    return rounded(in, sqrt(squared));
}

static double at_least_zero(double value)
{
    return value > 0 ? value : 0;
}

double squared_distance(space in, const item *a, const item *b)
{
    double sum = 0;
    for (uint32_t axis = 0; axis < in.dims; axis++) {
        double above = a->min[axis] - b->max[axis];
        double below = b->min[axis] - a->max[axis];
        double gap = rounded(in, at_least_zero(above > below ? above : below));
        sum = rounded(in, sum + rounded(in, gap * gap));
    }
    if (a->shape != CLOSEBY_SPHERES && b->shape != CLOSEBY_SPHERES)
        return sum;
    double gap = at_least_zero(rounded(in, root(in, sum) - rounded(in, a->radius + b->radius)));
    return rounded(in, gap * gap);
}

bool touches_box(space in, const item *box, const item *target)
{
    if (target->shape == CLOSEBY_SPHERES)
        return squared_distance(in, box, target) == 0;
    for (uint32_t axis = 0; axis < in.dims; axis++) {
        if (target->max[axis] < box->min[axis] || target->min[axis] > box->max[axis])
            return false;
    }
    return true;
}

// ---- Within a band ------------------------------------------------------------------------------

/// The relative error allowed: 16 units in the last place.
static wide band(space in)
{
    return 16 * (in.doubles ? DBL_EPSILON : FLT_EPSILON);
}

/// Lengths below this lose their precision when they are squared.
static wide tiny(space in)
{
    return in.doubles ? 0x1p-510 : 0x1p-62;
}

static verdict sign_of(wide value, wide error)
{
    if (value > error)
        return YES;
    return value < -error ? NO : MAYBE;
}

static verdict both(verdict a, verdict b)
{
    return a < b ? a : b;
}

static vector widen(space in, const double *values)
{
    vector made = {{0}};
    for (uint32_t axis = 0; axis < in.dims; axis++)
        made.at[axis] = rounded(in, values[axis]);
    return made;
}

static wide dot(vector a, vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static wide length(vector a)
{
    return sqrtl(dot(a, a));
}

static wide clamp(wide value, wide low, wide high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/// An item's box, seen from the origin of a query.
typedef struct box {
    vector min, max;
} box;

static box seen_from(space in, const double *origin, const item *target)
{
    box seen = {{{0}}, {{0}}};
    for (uint32_t axis = 0; axis < in.dims; axis++) {
        seen.min.at[axis] = (wide)target->min[axis] - rounded(in, origin[axis]);
        seen.max.at[axis] = (wide)target->max[axis] - rounded(in, origin[axis]);
    }
    return seen;
}

static wide distance_at(const box *target, vector direction, wide t)
{
    vector gap;
    for (int axis = 0; axis < 3; axis++) {
        wide place = t * direction.at[axis];
        gap.at[axis] = place - clamp(place, target->min.at[axis], target->max.at[axis]);
    }
    return length(gap);
}

verdict inside_planes(space in, const closeby_plane *planes, uint32_t count, const item *target)
{
    verdict inside = YES;
    for (const closeby_plane *plane = planes; plane < planes + count && inside != NO; plane++) {
        vector normal = widen(in, plane->normal);
        wide reach = target->radius > 0 ? target->radius * length(normal) : 0;
        wide height = reach + rounded(in, plane->offset);
        wide size = reach + fabs(plane->offset);
        for (uint32_t axis = 0; axis < in.dims; axis++) {
            wide term = normal.at[axis] * (normal.at[axis] > 0 ? target->max : target->min)[axis];
            height += term;
            size += fabsl(term);
        }
        inside = both(inside, sign_of(height, band(in) * size + tiny(in) * tiny(in)));
    }
    return inside;
}

/// Whether a thin ray meets a box: it must enter each slab before it leaves any other. `*enter`
/// gets the first t that is in them all.
static verdict crosses_slabs(const box *target, vector direction, wide limit, wide error,
                             wide floor, wide *enter)
{
    wide enters[4] = {0};
    wide leaves[4] = {INFINITY, INFINITY, INFINITY, limit};
    *enter = 0;
    for (int axis = 0; axis < 3; axis++) {
        wide step = direction.at[axis];
        if (step == 0 && (target->min.at[axis] > 0 || target->max.at[axis] < 0))
            return NO;
        if (step == 0)
            continue;
        enters[axis] = (step > 0 ? target->min : target->max).at[axis] / step;
        leaves[axis] = (step > 0 ? target->max : target->min).at[axis] / step;
        *enter = enters[axis] > *enter ? enters[axis] : *enter;
    }
    verdict crosses = YES;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            wide margin = error * fabsl(enters[i]) + floor;
            if (i != j && !(enters[i] <= 0 && leaves[j] >= 0))
                crosses = both(crosses, sign_of(leaves[j] - enters[i], margin));
        }
    }
    return crosses;
}

static wide cosine_to(vector point, vector unit)
{
    return dot(point, unit) / length(point);
}

/// The best cosine on the edge from a corner along an axis. It has one turning point.
static wide best_cosine_on_edge(const box *target, vector corner, int axis, vector unit)
{
    wide at_corner = cosine_to(corner, unit);
    corner.at[axis] = 0;
    if (dot(corner, unit) == 0)
        return at_corner;
    wide turn = unit.at[axis] * dot(corner, corner) / dot(corner, unit);
    corner.at[axis] = clamp(turn, target->min.at[axis], target->max.at[axis]);
    return fmaxl(at_corner, cosine_to(corner, unit));
}

/// If the cone's axis misses a box, the direction nearest to it is on an edge.
static wide best_cosine_of_box(const box *target, vector unit)
{
    wide enter;
    if (crosses_slabs(target, unit, INFINITY, 0, 0, &enter) != NO)
        return 1;
    wide best = -1;
    for (int which = 0; which < 8; which++) {
        vector corner;
        for (int axis = 0; axis < 3; axis++)
            corner.at[axis] = (which >> axis & 1 ? target->max : target->min).at[axis];
        for (int axis = 0; axis < 3; axis++)
            best = fmaxl(best, best_cosine_on_edge(target, corner, axis, unit));
    }
    return best;
}

static wide best_cosine_of_ball(vector center, wide radius, vector unit)
{
    if (length(center) <= radius)
        return 1;
    wide cosine = clamp(cosine_to(center, unit), -1, 1);
    wide spread_sine = radius / length(center);
    wide spread_cosine = sqrtl(1 - spread_sine * spread_sine);
    if (cosine >= spread_cosine)
        return 1;
    vector across = center;
    for (int axis = 0; axis < 3; axis++)
        across.at[axis] -= dot(center, unit) * unit.at[axis];
    return cosine * spread_cosine + length(across) / length(center) * spread_sine;
}

verdict inside_angle(space in, const closeby_cone *cone, const item *target)
{
    box seen = seen_from(in, cone->position, target);
    vector unit = widen(in, cone->direction);
    wide scale = length(unit);
    for (int axis = 0; axis < 3; axis++)
        unit.at[axis] /= scale;
    wide cosine = rounded(in, cone->cosine);
    wide distance = distance_at(&seen, unit, 0);
    if (distance == 0 || cosine == -1)
        return YES;
    if (distance < tiny(in))
        return MAYBE;
    if (target->shape == CLOSEBY_BOXES)
        return sign_of(best_cosine_of_box(&seen, unit) - cosine, band(in));

    wide error = band(in) * target->radius + (target->radius > 0 ? tiny(in) : 0);
    if (best_cosine_of_ball(seen.min, fmaxl(target->radius - error, 0), unit) > cosine + band(in))
        return YES;
    return best_cosine_of_ball(seen.min, target->radius + error, unit) < cosine - band(in) ? NO
                                                                                           : MAYBE;
}

typedef struct sweep {
    space in;
    box target;
    vector direction;
    wide reach; ///< The thickness of the ray plus the radius of the item.
} sweep;

static sweep sweep_of(space in, const closeby_ray *ray, const item *target)
{
    return (sweep){in, seen_from(in, ray->origin, target), widen(in, ray->direction),
                   (wide)rounded(in, ray->thickness) + target->radius};
}

static wide error_at(const sweep *path, wide t)
{
    return band(path->in) * (t * length(path->direction) + path->reach) + tiny(path->in);
}

static verdict touches_at(const sweep *path, wide t)
{
    return sign_of(path->reach - distance_at(&path->target, path->direction, t), error_at(path, t));
}

/// The squared distance is one of 27 parabolas, by where the ray is on each axis: below the box,
/// level with it or above it. Its least value is at the vertex of one of them, or at an end.
static verdict touches_by(const sweep *path, wide limit)
{
    verdict best = touches_at(path, 0);
    for (int sides = 1; sides < 27 && best != YES; sides++) {
        wide toward = 0;
        wide speed = 0;
        for (int axis = 0, left = sides; axis < 3; axis++, left /= 3) {
            wide step = left % 3 == 0 ? 0 : path->direction.at[axis];
            toward += step * (left % 3 == 1 ? path->target.min : path->target.max).at[axis];
            speed += step * step;
        }
        verdict here = speed > 0 ? touches_at(path, clamp(toward / speed, 0, limit)) : NO;
        best = here > best ? here : best;
    }
    return best;
}

/// Spares most items the parabolas.
static bool passes_far_off(const sweep *path, wide limit)
{
    box grown = path->target;
    wide size = length(grown.min) + length(grown.max) + path->reach;
    wide margin = path->reach + 4 * (band(path->in) * size + tiny(path->in));
    for (int axis = 0; axis < 3; axis++) {
        grown.min.at[axis] -= margin;
        grown.max.at[axis] += margin;
    }
    wide enter;
    return crosses_slabs(&grown, path->direction, limit, 0, 0, &enter) == NO;
}

/// A flat box has no inside to be sure of, so a thin ray and a box are judged by t, not by gaps.
static bool is_thin_on_box(const sweep *path, const item *target)
{
    return path->reach == 0 && target->shape == CLOSEBY_BOXES;
}

verdict ray_touches(space in, const closeby_ray *ray, const item *target)
{
    sweep path = sweep_of(in, ray, target);
    // A t that the precision cannot hold is never reached.
    wide limit = fmin(rounded(in, ray->length), in.doubles ? DBL_MAX : FLT_MAX);
    wide enter;
    if (is_thin_on_box(&path, target))
        return crosses_slabs(&path.target, path.direction, limit, band(in), tiny(in) * tiny(in),
                             &enter);
    return passes_far_off(&path, limit) ? NO : touches_by(&path, limit);
}

bool could_first_touch_at(space in, const closeby_ray *ray, const item *target, double t)
{
    if (!(t >= 0 && t <= rounded(in, ray->length)))
        return false;
    sweep path = sweep_of(in, ray, target);
    if (!is_thin_on_box(&path, target))
        return touches_at(&path, t) != NO && (t == 0 || touches_by(&path, t) != YES);
    wide enter;
    crosses_slabs(&path.target, path.direction, INFINITY, 0, 0, &enter);
    return fabsl(t - enter) <= band(in) * enter + tiny(in) * tiny(in);
}
