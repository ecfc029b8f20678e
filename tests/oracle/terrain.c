#include "oracle/terrain.h"

#include <float.h>
#include <math.h>

const char *const terrain_names[] = {"even",  "clusters",   "lattice", "outliers",    "far apart",
                                     "hills", "duplicates", "line",    "exponential", "slivers",
                                     "tiny",  "vast",       "extreme"};

double within_limits(double coordinate)
{
    return fmax(-CLOSEBY_MAX_COORDINATE, fmin(coordinate, CLOSEBY_MAX_COORDINATE));
}

terrain make_terrain(terrain_kind kind, space in, size_t count, chooser *from)
{
    terrain made = {kind, in, ONE_OF(from, 1, 1, 0.1, 0.25, 3, 1000), 2};
    while (made.side * made.side * (in.dims == 3 && kind != HILLS ? made.side : 1) < (double)count)
        made.side++;
    if (kind == HILLS)
        made.up = 1 + choose(from, 2);
    if (kind == FAR_APART)
        made.unit = in.doubles ? 0.001 : 1;
    if (kind == TINY)
        made.unit = in.doubles ? ONE_OF(from, 1e-150, 1e-161, 1e-170, 1e-320)
                               : ONE_OF(from, 1e-18, 1e-22, 1e-30, 1e-43);
    if (kind == VAST)
        made.unit = 2 * CLOSEBY_MAX_COORDINATE / made.side;
    return made;
}

static double extreme_length(space in, chooser *from)
{
    double least = in.doubles ? 0x1p-1074 : 0x1p-149;
    double normal = in.doubles ? DBL_MIN : FLT_MIN;
    double epsilon = in.doubles ? DBL_EPSILON : FLT_EPSILON;
    int exponent = one_in(from, 2) ? (int)choose(from, 210) - 150 : (int)choose(from, 1135) - 1075;
    double size = ONE_OF(from, 0, 1, 2, least, normal, sqrt(least), sqrt(normal), 0x1p24, 0x1p31,
                         0x1p53, CLOSEBY_MAX_COORDINATE, ldexp(1, exponent), ldexp(1, exponent));
    return within_limits(size * ONE_OF(from, 1, 1, 1 + epsilon, 1 - epsilon / 2, 1.5));
}

double choose_length(const terrain *ground, chooser *from)
{
    if (ground->kind == EXTREME)
        return extreme_length(ground->in, from);
    if (ground->kind == LATTICE || one_in(from, 8))
        return within_limits(ground->unit * ONE_OF(from, 0, 0.5, 1, 1, 2));
    return within_limits(ground->unit * between(from, 0, 1.5));
}

/// `group` is the same for all axes of an item.
static double coordinate(const terrain *ground, uint32_t axis, uint32_t group, chooser *from)
{
    double side = ground->side;
    double even = between(from, -side / 2, side / 2);
    double spot = (double)(scramble(group % 6 * 3 + axis) % 1000) / 1000 * side;
    switch (ground->kind) {
    case CLUSTERS:
        return group % 2 ? even * 8 : spot * 8 + even * between(from, 0, 1);
    case LATTICE:
        return floor(even);
    case OUTLIERS:
        return group < 2 ? even * ONE_OF(from, 1, 1e3, 1e6, 1e12, 1e18) : even;
    case FAR_APART:
        return even + (group % 2 ? 1 : -0.5) * (ground->in.doubles ? 1e12 : 1e6);
    case HILLS:
        if (axis == ground->up)
            return group < 2 ? even / 4 : even / side;
        return group == 2 && ground->unit > 1 ? even * 1000 : even;
    case DUPLICATES:
        return group < 20 ? even : spot;
    case LINE:
        return axis == 1 ? even * side / 4 : 3;
    case EXPONENTIAL:
        return ldexp(even / side, (int)group - 60);
    case EXTREME:
        even = extreme_length(ground->in, from) / ground->unit;
        return one_in(from, 2) ? -even : even;
    default:
        return even;
    }
}

static double extent(const terrain *ground, chooser *from)
{
    if (ground->kind == DUPLICATES)
        return ground->unit;
    if (ground->kind == HILLS)
        return ground->unit * (one_in(from, 2000) ? 6 : between(from, 0.4, 1));
    if (ground->kind == SLIVERS && one_in(from, 2))
        return ground->unit * ONE_OF(from, 0, 0, 0, 0, 0, 0, 4, ground->side, ground->side, 1e19);
    return choose_length(ground, from);
}

item place_item(const terrain *ground, uint32_t shape, chooser *from)
{
    item made = {.shape = shape};
    uint32_t group = choose(from, 100);
    for (uint32_t axis = 0; axis < ground->in.dims; axis++) {
        double middle = ground->unit * coordinate(ground, axis, group, from);
        if (ground->kind == HILLS && axis == ground->up)
            middle += fabs(fmod(made.min[0], 20 * ground->unit)) / 4;
        double half = shape == CLOSEBY_BOXES ? extent(ground, from) / 2 : 0;
        made.min[axis] = within_limits(middle - half);
        made.max[axis] = within_limits(shape == CLOSEBY_BOXES ? middle + half : middle);
    }
    if (shape == CLOSEBY_SPHERES)
        made.radius = within_limits(extent(ground, from) / 2);
    return made;
}

item nudge_item(const terrain *ground, item start, chooser *from)
{
    double scale = ONE_OF(from, 0, 0.01, 0.25, 1, 1);
    for (uint32_t axis = 0; axis < ground->in.dims; axis++) {
        double step = scale * choose_length(ground, from);
        step *= ONE_OF(from, 1, -1);
        start.min[axis] = within_limits(start.min[axis] + step);
        start.max[axis] = within_limits(start.max[axis] + step);
    }
    return start;
}
