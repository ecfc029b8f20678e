// Batch queries. Each returns a Result.
#include "methods.h"
#include "options.h"
#include "result.h"
#include "shapes.h"

/// Returns with the index locked and the GIL released.
static result *begin(call *c, PyObject *options, option_set allowed, npy_intp shape_count)
{
    result *out = read_options(c, options, allowed, shape_count) ? take_result(c) : NULL;
    if (!out || !enter(c, READ))
        return NULL;
    out->index_rows = closeby_row_count(c->self->index);
    release_gil(c);
    return out;
}

static PyObject *end(call *c, result *out, closeby_status status)
{
    return leave(c, status, closeby_result_message(out->answer)) ? Py_NewRef(out) : NULL;
}

/// Runs a batch of the library, which takes the index, these arguments, the query and the result.
#define RETURN_BATCH(function, allowed, shape_count, ...)                                          \
    do {                                                                                           \
        result *out = begin(c, options, allowed, (npy_intp)(shape_count));                         \
        if (!out)                                                                                  \
            return NULL;                                                                           \
        return end(c, out, function(c->self->index, __VA_ARGS__, &c->query, out->answer));         \
    } while (0)

PyObject *index_all_within(call *c, PyObject *args)
{
    PyObject *options;
    double radius;
    if (!PyArg_ParseTuple(args, "dO", &radius, &options))
        return NULL;
    RETURN_BATCH(closeby_all_within, ROW_OPTIONS, NO_SHAPES, radius);
}

static bool read_nearest(call *c, PyObject *value, double max_distance, uint32_t *k)
{
    c->query.flags |= CLOSEBY_DISTANCES;
    limit_distance(c, max_distance);
    return read_integer(value, "k", 1, k);
}

PyObject *index_all_nearest(call *c, PyObject *args)
{
    PyObject *value, *options;
    double max_distance;
    uint32_t k;
    if (!PyArg_ParseTuple(args, "OdO", &value, &max_distance, &options) ||
        !read_nearest(c, value, max_distance, &k))
        return NULL;
    RETURN_BATCH(closeby_all_nearest, BATCH_OPTIONS, NO_SHAPES, k);
}

PyObject *index_pairs(call *c, PyObject *args)
{
    PyObject *other, *options;
    double radius;
    int distances, count_only;
    if (!PyArg_ParseTuple(args, "dOppO", &radius, &other, &distances, &count_only, &options) ||
        !read_other(c, other))
        return NULL;
    c->query.flags |= (distances ? CLOSEBY_DISTANCES : 0) | (count_only ? CLOSEBY_COUNT_ONLY : 0);
    if (c->other)
        RETURN_BATCH(closeby_pairs_between, BATCH_OPTIONS, NO_SHAPES, c->other->index, radius);
    RETURN_BATCH(closeby_pairs, BATCH_OPTIONS, NO_SHAPES, radius);
}

PyObject *index_batch_within(call *c, PyObject *args)
{
    PyObject *centers, *radius, *options;
    closeby_spheres spheres;
    if (!PyArg_ParseTuple(args, "OOO", &centers, &radius, &options) ||
        !read_spheres(c, centers, radius, &spheres))
        return NULL;
    RETURN_BATCH(closeby_batch_within, ROW_OPTIONS, spheres.center.count, &spheres);
}

PyObject *index_batch_in_box(call *c, PyObject *args)
{
    PyObject *lower, *upper, *options;
    closeby_boxes boxes;
    if (!PyArg_ParseTuple(args, "OOO", &lower, &upper, &options) ||
        !read_boxes(c, lower, upper, &boxes))
        return NULL;
    RETURN_BATCH(closeby_batch_in_box, ROW_OPTIONS, boxes.min.count, &boxes);
}

PyObject *index_batch_in_planes(call *c, PyObject *args)
{
    PyObject *planes, *options;
    packed regions;
    if (!PyArg_ParseTuple(args, "OO", &planes, &options) || !read_regions(c, planes, &regions))
        return NULL;
    RETURN_BATCH(closeby_batch_in_planes, ROW_OPTIONS, regions.count, regions.shapes,
                 regions.plane_count, regions.count);
}

PyObject *index_batch_in_cone(call *c, PyObject *args)
{
    PyObject *parts[4], *options;
    packed cones;
    if (!PyArg_ParseTuple(args, "OOOOO", parts, parts + 1, parts + 2, parts + 3, &options) ||
        !read_cones(c, parts, &cones))
        return NULL;
    RETURN_BATCH(closeby_batch_in_cone, ROW_OPTIONS, cones.count, cones.shapes, cones.count);
}

PyObject *index_batch_nearest(call *c, PyObject *args)
{
    PyObject *points, *value, *options;
    double max_distance;
    closeby_points centers;
    uint32_t k;
    if (!PyArg_ParseTuple(args, "OOdO", &points, &value, &max_distance, &options) ||
        !read_points(c, points, "centers", &centers) || !read_nearest(c, value, max_distance, &k))
        return NULL;
    RETURN_BATCH(closeby_batch_nearest, BATCH_OPTIONS, centers.count, &centers, k);
}

PyObject *index_batch_cast(call *c, PyObject *args)
{
    PyObject *parts[4], *value, *options;
    int any_hit;
    packed rays;
    uint32_t max_hits;
    if (!PyArg_ParseTuple(args, "OOOOOpO", parts, parts + 1, parts + 2, parts + 3, &value, &any_hit,
                          &options) ||
        !read_rays(c, parts, &rays) || !read_positive(value, "max_hits", &max_hits))
        return NULL;
    c->query.flags |= CLOSEBY_DISTANCES | (any_hit ? CLOSEBY_ANY_HIT : 0);
    RETURN_BATCH(closeby_batch_cast, BATCH_OPTIONS, rays.count, rays.shapes, rays.count, max_hits);
}
