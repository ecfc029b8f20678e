/// Points, boxes or circles in one array, and the views of it that the library takes.
#ifndef CLI_ITEMS_H
#define CLI_ITEMS_H

#include "base/text.h"

#include <closeby.h>

typedef struct items {
    uint32_t dims;
    closeby_shape shape;
    closeby_precision precision;
    size_t count;
    void *values; ///< For each item: its position, then an upper corner or a radius.
} items;

typedef struct box {
    double min[3], max[3];
} box;

/// The values that each item has.
size_t items_width(const items *set);

/// Room for `count` items like those of `model`. The caller frees `values`.
items items_like(const items *model, size_t count);

double item_get(const items *set, size_t item, size_t value);
void item_set(items *set, size_t item, size_t value, double to);

box item_box(const items *set, size_t item);
double item_center(const items *set, size_t item, uint32_t axis);

/// The box around all items; zero if there are none.
box items_box(const items *set);
void box_include(box *whole, const box *part);

/// The positions that start at each item's value number `first`.
closeby_points items_points(const items *set, size_t first);
closeby_spheres items_spheres(const items *set);

/// As in "1000 points in 2D".
phrase items_describe(const items *set);
const char *items_noun(const items *set);

#endif
