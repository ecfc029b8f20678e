// Separation, and the crowd step.
#include "methods.h"
#include "shapes.h"
#include "workers.h"

static bool expect_float_index(const call *c)
{
    return c->self->type == NPY_FLOAT ||
           fail(CLOSEBY_ERROR_MISMATCH, "crowds need an index with dtype=numpy.float32");
}

/// Reads an array that the library writes to, and so cannot be a converted copy.
static bool read_output(call *c, PyObject *value, const char *name, npy_intp *count,
                        closeby_vectors *vectors)
{
    PyArrayObject *array = (PyArrayObject *)value;
    if (!PyArray_Check(value) || PyArray_TYPE(array) != NPY_FLOAT || PyArray_ISBYTESWAPPED(array) ||
        !PyArray_ISWRITEABLE(array)) {
        PyErr_Format(PyExc_TypeError, "%s must be a writable float32 array", name);
        return false;
    }
    int dims = c->self->dims;
    if (PyArray_NDIM(array) != 2 || PyArray_DIM(array, 1) != dims)
        return fail_shape(name, array, dims == 2 ? "(n, 2)" : "(n, 3)");
    *count = PyArray_DIM(array, 0);
    if (*count > 1 && PyArray_STRIDE(array, 0) == 0)
        return fail(CLOSEBY_ERROR_ARGUMENT, "the rows of %s share their memory", name);
    *vectors = (closeby_vectors){.x = PyArray_GETPTR2(array, 0, 0),
                                 .y = PyArray_GETPTR2(array, 0, 1),
                                 .z = dims == 3 ? PyArray_GETPTR2(array, 0, 2) : NULL,
                                 .stride = PyArray_STRIDE(array, 0)};
    return true;
}

PyObject *index_separation(call *c, PyObject *args)
{
    double radius;
    PyObject *layers, *workers;
    if (!PyArg_ParseTuple(args, "dOO", &radius, &layers, &workers) || !expect_float_index(c) ||
        !read_mask(layers, "layers", &c->query.layers) ||
        (workers != Py_None && !read_workers(workers, &c->workers)) || !enter(c, READ))
        return NULL;

    int dims = c->self->dims;
    PyObject *array = hold(c, new_matrix(closeby_row_count(c->self->index), dims, NPY_FLOAT));
    closeby_status status = CLOSEBY_ERROR_MEMORY;
    if (array) {
        float *x = data_of(array);
        closeby_vectors pushes = {x, x + 1, dims == 3 ? x + 2 : NULL, dims * (int)sizeof *x};
        release_gil(c);
        status = closeby_separation(c->self->index, radius, &c->query, &pushes);
    }
    return leave(c, status, "") ? Py_XNewRef(array) : NULL;
}

static bool read_velocities(call *c, PyObject *value, closeby_crowd *crowd)
{
    npy_intp rows = 0;
    return value == Py_None || (read_output(c, value, "velocities", &rows, &crowd->velocities) &&
                                expect_rows("velocities", rows, (npy_intp)crowd->count));
}

static bool read_goals(call *c, PyObject *value, const char *name, closeby_crowd *crowd)
{
    return read_points(c, value, name, &crowd->goals) &&
           expect_rows(name, (npy_intp)crowd->goals.count, (npy_intp)crowd->count);
}

static bool read_seek(call *c, PyObject *target, PyObject *desired, closeby_crowd *crowd)
{
    if (target != Py_None && desired != Py_None)
        return fail(CLOSEBY_ERROR_ARGUMENT, "give target or desired, not both");
    if (target == Py_None) {
        crowd->seek = desired == Py_None ? CLOSEBY_SEEK_NONE : CLOSEBY_SEEK_VELOCITY;
        return desired == Py_None || read_goals(c, desired, "desired", crowd);
    }
    table targets;
    if (!read_vectors(c, target, "target", ROUNDED, &targets))
        return false;
    crowd->seek = targets.single ? CLOSEBY_SEEK_TARGET : CLOSEBY_SEEK_EACH;
    if (targets.single)
        copy_row(&targets, 0, c->self->dims, crowd->target);
    return targets.single || read_goals(c, target, "target", crowd);
}

static bool read_fixed(call *c, PyObject *value, closeby_crowd *crowd)
{
    if (value == Py_None)
        return true;
    PyArrayObject *mask = hold(c, PyArray_FROM_OF(value, NPY_ARRAY_IN_ARRAY));
    if (!mask)
        return false;
    if (!PyArray_ISBOOL(mask) && PyArray_SIZE(mask) > 0) {
        PyErr_Format(PyExc_TypeError, "fixed must hold booleans, not %S", PyArray_DESCR(mask));
        return false;
    }
    if (PyArray_NDIM(mask) != 1)
        return fail_shape("fixed", mask, "(n,)");
    crowd->fixed = PyArray_DATA(mask);
    return expect_rows("fixed", PyArray_DIM(mask, 0), (npy_intp)crowd->count);
}

PyObject *index_crowd_step(call *c, PyObject *args)
{
    PyObject *positions, *radius, *speed, *target, *desired, *velocities, *fixed, *layers;
    PyObject *obstacles, *obstacle_layers, *first_id, *workers;
    double seconds;
    int separation;
    closeby_crowd crowd = {0};
    npy_intp count = 0;
    if (!PyArg_ParseTuple(args, "OdOOOOOOOOOpOO", &positions, &seconds, &radius, &speed, &target,
                          &desired, &velocities, &fixed, &layers, &obstacles, &obstacle_layers,
                          &separation, &first_id, &workers) ||
        !expect_float_index(c) || !read_output(c, positions, "positions", &count, &crowd.positions))
        return NULL;
    crowd.count = (size_t)count;
    crowd.no_separation = !separation;

    if (!read_values(c, radius, "radius", crowd.count, &crowd.radius) ||
        !read_values(c, speed, "speed", crowd.count, &crowd.speed) ||
        !read_seek(c, target, desired, &crowd) || !read_velocities(c, velocities, &crowd) ||
        !read_fixed(c, fixed, &crowd) ||
        !read_tags(c, layers, "layers", MASKS, &count, &crowd.layers) ||
        !read_other(c, obstacles) ||
        !read_mask(obstacle_layers, "obstacle_layers", &crowd.obstacle_layers) ||
        !read_integer(first_id, "first_id", 0, &crowd.first_id) ||
        (workers != Py_None && !read_workers(workers, &c->workers)) || !enter(c, WRITE))
        return NULL;

    crowd.obstacles = c->other ? c->other->index : NULL;
    release_gil(c);
    closeby_status status = closeby_crowd_step(c->self->index, &crowd, seconds);
    return leave(c, status, closeby_index_message(c->self->index)) ? Py_NewRef(Py_None) : NULL;
}
