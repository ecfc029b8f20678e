// What the header promises about one query and one item, worked out without the library.
#ifndef CLOSEBY_TESTS_GEOMETRY_H
#define CLOSEBY_TESTS_GEOMETRY_H

#include "support/items.h"

typedef struct space {
    uint32_t dims;
    bool doubles;
} space;

static inline double rounded(space in, double value)
{
    return in.doubles ? value : (float)value;
}

item rounded_item(space in, item raw);

// These give the contract's very bits. Items are already rounded.

double squared_distance(space in, const item *a, const item *b);
double root(space in, double squared);
bool touches_box(space in, const item *box, const item *target);

// These work in long double, and leave open what a few roundings could decide either way.

typedef enum verdict { NO, MAYBE, YES } verdict;

verdict inside_planes(space in, const closeby_plane *planes, uint32_t count, const item *target);
verdict inside_angle(space in, const closeby_cone *cone, const item *target);
verdict ray_touches(space in, const closeby_ray *ray, const item *target);
bool could_first_touch_at(space in, const closeby_ray *ray, const item *target, double t);

#endif
