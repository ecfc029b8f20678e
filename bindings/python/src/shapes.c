#include "shapes.h"

closeby_points points_of(const table *vectors, int dims)
{
    closeby_points points = {.stride = vectors->row_stride, .count = (size_t)vectors->rows};
    const void *x = vectors->data, *y = vectors->data + vectors->column_stride;
    const void *z = dims == 3 ? vectors->data + 2 * vectors->column_stride : NULL;
    if (vectors->is_double)
        points.x64 = x, points.y64 = y, points.z64 = z;
    else
        points.x = x, points.y = y, points.z = z;
    return points;
}

bool read_points(call *c, PyObject *value, const char *name, closeby_points *points)
{
    table vectors;
    if (!read_vectors(c, value, name, EXACT, &vectors))
        return false;
    *points = points_of(&vectors, c->self->dims);
    return true;
}

bool read_values(call *c, PyObject *value, const char *name, size_t count, closeby_values *values)
{
    table scalars;
    if (!read_scalars(c, value, name, EXACT, &scalars))
        return false;
    const void *each = scalars.data;
    if (scalars.single)
        *values = (closeby_values){.all = table_at(&scalars, 0, 0)};
    else if (scalars.is_double)
        *values = (closeby_values){.each64 = each, .stride = scalars.row_stride};
    else
        *values = (closeby_values){.each = each, .stride = scalars.row_stride};
    return scalars.single || expect_rows(name, scalars.rows, (npy_intp)count);
}

bool read_boxes(call *c, PyObject *lower, PyObject *upper, closeby_boxes *boxes)
{
    return read_points(c, lower, "lower", &boxes->min) &&
           read_points(c, upper, "upper", &boxes->max) &&
           expect_rows("upper", (npy_intp)boxes->max.count, (npy_intp)boxes->min.count);
}

bool read_spheres(call *c, PyObject *centers, PyObject *radius, closeby_spheres *spheres)
{
    return read_points(c, centers, "centers", &spheres->center) &&
           read_values(c, radius, "radius", spheres->center.count, &spheres->radius);
}

/// Reads a position, a direction and two numbers for each shape, and makes room for the shapes.
static bool read_aimed(call *c, PyObject *const parts[4], const char *const names[4],
                       table tables[4], size_t shape_size, packed *aimed)
{
    if (!read_vectors(c, parts[0], names[0], rule_for_query(parts[0]), &tables[0]) ||
        !read_vectors(c, parts[1], names[1], ROUNDED, &tables[1]) ||
        !read_scalars(c, parts[2], names[2], ROUNDED, &tables[2]) ||
        !read_scalars(c, parts[3], names[3], ROUNDED, &tables[3]))
        return false;

    npy_intp count = -1;
    for (int part = 0; part < 4; part++) {
        if (tables[part].single)
            continue;
        if (count >= 0 && !expect_rows(names[part], tables[part].rows, count))
            return false;
        count = tables[part].rows;
    }
    aimed->count = count < 0 ? 1 : (size_t)count;
    aimed->shapes = scratch(c, aimed->count * shape_size);
    return aimed->shapes != NULL;
}

bool read_cones(call *c, PyObject *const parts[4], packed *cones)
{
    static const char *const names[] = {"apex", "direction", "cosine", "max_distance"};
    table tables[4];
    if (!read_aimed(c, parts, names, tables, sizeof(closeby_cone), cones))
        return false;
    closeby_cone *cone = cones->shapes;
    for (npy_intp row = 0; row < (npy_intp)cones->count; row++, cone++) {
        copy_row(&tables[0], row, c->self->dims, cone->position);
        copy_row(&tables[1], row, c->self->dims, cone->direction);
        cone->cosine = table_at(&tables[2], row, 0);
        cone->range = table_at(&tables[3], row, 0);
    }
    return true;
}

bool read_rays(call *c, PyObject *const parts[4], packed *rays)
{
    static const char *const names[] = {"origin", "direction", "length", "thickness"};
    table tables[4];
    if (!read_aimed(c, parts, names, tables, sizeof(closeby_ray), rays))
        return false;
    closeby_ray *ray = rays->shapes;
    for (npy_intp row = 0; row < (npy_intp)rays->count; row++, ray++) {
        copy_row(&tables[0], row, c->self->dims, ray->origin);
        copy_row(&tables[1], row, c->self->dims, ray->direction);
        ray->length = table_at(&tables[2], row, 0);
        ray->thickness = table_at(&tables[3], row, 0);
    }
    return true;
}

bool read_regions(call *c, PyObject *value, packed *regions)
{
    PyArrayObject *array = read_reals(c, value, "planes", ROUNDED);
    if (!array)
        return false;
    int axes = PyArray_NDIM(array), dims = c->self->dims;
    if ((axes != 2 && axes != 3) || PyArray_DIM(array, axes - 1) != dims + 1)
        return fail_shape("planes", array,
                          dims == 2 ? "(p, 3) or (n, p, 3)" : "(p, 4) or (n, p, 4)");
    npy_intp plane_count = PyArray_DIM(array, axes - 2);
    if (plane_count > CLOSEBY_MAX_PLANES)
        return fail(CLOSEBY_ERROR_TOO_MANY, "a region has %zd planes; the limit is %d", plane_count,
                    CLOSEBY_MAX_PLANES);

    regions->count = axes == 3 ? (size_t)PyArray_DIM(array, 0) : 1;
    regions->plane_count = (uint32_t)plane_count;
    regions->shapes = scratch(c, regions->count * regions->plane_count * sizeof(closeby_plane));
    if (!regions->shapes)
        return false;

    closeby_plane *plane = regions->shapes;
    table region = {.data = PyArray_DATA(array),
                    .row_stride = PyArray_STRIDE(array, axes - 2),
                    .column_stride = PyArray_STRIDE(array, axes - 1),
                    .is_double = PyArray_TYPE(array) == NPY_DOUBLE};
    for (size_t i = 0; i < regions->count; i++, region.data += PyArray_STRIDE(array, 0))
        for (npy_intp row = 0; row < plane_count; row++, plane++) {
            copy_row(&region, row, dims, plane->normal);
            plane->offset = table_at(&region, row, dims);
        }
    return true;
}
