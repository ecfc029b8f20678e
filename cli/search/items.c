#include "search/items.h"

#include <math.h>

static size_t value_size(const items *set)
{
    return set->precision == CLOSEBY_DOUBLE ? sizeof(double) : sizeof(float);
}

size_t items_width(const items *set)
{
    return set->shape == CLOSEBY_BOXES ? 2 * set->dims
                                       : set->dims + (set->shape == CLOSEBY_SPHERES);
}

items items_like(const items *model, size_t count)
{
    items made = *model;
    made.count = count;
    made.values = allocate(count, items_width(model) * value_size(model));
    return made;
}

double item_get(const items *set, size_t item, size_t value)
{
    size_t at = item * items_width(set) + value;
    return set->precision == CLOSEBY_DOUBLE ? ((const double *)set->values)[at]
                                            : ((const float *)set->values)[at];
}

void item_set(items *set, size_t item, size_t value, double to)
{
    size_t at = item * items_width(set) + value;
    if (set->precision == CLOSEBY_DOUBLE)
        ((double *)set->values)[at] = to;
    else
        ((float *)set->values)[at] = (float)to;
}

box item_box(const items *set, size_t item)
{
    box around = {{0}, {0}};
    double radius = set->shape == CLOSEBY_SPHERES ? item_get(set, item, set->dims) : 0;
    size_t upper = set->shape == CLOSEBY_BOXES ? set->dims : 0;
    for (uint32_t axis = 0; axis < set->dims; axis++) {
        around.min[axis] = item_get(set, item, axis) - radius;
        around.max[axis] = item_get(set, item, upper + axis) + radius;
    }
    return around;
}

double item_center(const items *set, size_t item, uint32_t axis)
{
    double position = item_get(set, item, axis);
    return set->shape == CLOSEBY_BOXES ? (position + item_get(set, item, set->dims + axis)) / 2
                                       : position;
}

void box_include(box *whole, const box *part)
{
    for (int axis = 0; axis < 3; axis++) {
        whole->min[axis] = fmin(whole->min[axis], part->min[axis]);
        whole->max[axis] = fmax(whole->max[axis], part->max[axis]);
    }
}

box items_box(const items *set)
{
    box whole = set->count > 0 ? item_box(set, 0) : (box){{0}, {0}};
    for (size_t item = 1; item < set->count; item++) {
        box part = item_box(set, item);
        box_include(&whole, &part);
    }
    return whole;
}

closeby_points items_points(const items *set, size_t first)
{
    closeby_points points = {.count = set->count,
                             .stride = (ptrdiff_t)(items_width(set) * value_size(set))};
    if (set->count > 0 && set->precision == CLOSEBY_DOUBLE) {
        points.x64 = (const double *)set->values + first;
        points.y64 = points.x64 + 1;
        points.z64 = set->dims == 3 ? points.x64 + 2 : NULL;
    } else if (set->count > 0) {
        points.x = (const float *)set->values + first;
        points.y = points.x + 1;
        points.z = set->dims == 3 ? points.x + 2 : NULL;
    }
    return points;
}

closeby_spheres items_spheres(const items *set)
{
    closeby_points center = items_points(set, 0);
    return (closeby_spheres){center,
                             {.each = center.x ? center.x + set->dims : NULL,
                              .each64 = center.x64 ? center.x64 + set->dims : NULL,
                              .stride = center.stride}};
}

const char *items_noun(const items *set)
{
    if (set->shape == CLOSEBY_SPHERES)
        return set->dims == 2 ? "circles" : "spheres";
    return set->shape == CLOSEBY_BOXES ? "boxes" : "points";
}

phrase items_describe(const items *set)
{
    phrase words;
    snprintf(words.chars, sizeof words.chars, "%zu %s in %uD", set->count, items_noun(set),
             set->dims);
    return words;
}
