/// Reads array-likes into the library's input structs, whose memory lasts until the call ends.
#ifndef CLOSEBY_PYTHON_SHAPES_H
#define CLOSEBY_PYTHON_SHAPES_H

#include "numbers.h"

closeby_points points_of(const table *vectors, int dims);

bool read_points(call *c, PyObject *value, const char *name, closeby_points *points);
bool read_values(call *c, PyObject *value, const char *name, size_t count, closeby_values *values);
bool read_boxes(call *c, PyObject *lower, PyObject *upper, closeby_boxes *boxes);
bool read_spheres(call *c, PyObject *centers, PyObject *radius, closeby_spheres *spheres);

/// Cones, rays or regions, packed as the library wants them.
typedef struct packed {
    void *shapes;
    size_t count;
    uint32_t plane_count; ///< Of each region.
} packed;

/// `parts` holds positions, directions, cosines and ranges. Each is one for all, or one each.
bool read_cones(call *c, PyObject *const parts[4], packed *cones);

/// `parts` holds origins, directions, lengths and thicknesses. Each is one for all, or one each.
bool read_rays(call *c, PyObject *const parts[4], packed *rays);

/// Shape (planes, dims + 1), or (n, planes, dims + 1): each normal, then its offset.
bool read_regions(call *c, PyObject *value, packed *regions);

#endif
