#include "options.h"

#include "numbers.h"
#include "workers.h"

#include <math.h>

static bool read_skip(call *c, PyObject *value, npy_intp shape_count)
{
    if (shape_count != NO_SHAPES && PySequence_Check(value))
        return read_tags(c, value, "skip", IDS, &shape_count, &c->query.skip_ids);
    c->query.flags |= CLOSEBY_SKIP_ID;
    return read_integer(value, "skip", 0, &c->query.skip_id);
}

/// The library writes to a copy of the counts, so threads that share a trace stay in its bounds.
static bool read_trace(call *c, PyObject *value)
{
    PyObject *buffers = hold(c, PyObject_GetAttrString(value, "_buffers"));
    PyArrayObject *counts, *candidates, *cells;
    if (!buffers || !PyArg_ParseTuple(buffers, "O!O!O!", &PyArray_Type, &counts, &PyArray_Type,
                                      &candidates, &PyArray_Type, &cells)) {
        PyErr_SetString(PyExc_TypeError, "trace must be a closeby.Trace");
        return false;
    }
    c->trace_counts = PyArray_DATA(counts);
    c->trace = (closeby_trace){
        .candidates_tested = c->trace_counts[0],
        .cells_visited = c->trace_counts[1],
        .candidates = PyArray_DATA(candidates),
        .candidate_capacity = (size_t)PyArray_NBYTES(candidates) / sizeof(uint32_t),
        .cells = PyArray_DATA(cells),
        .cell_capacity = (size_t)PyArray_NBYTES(cells) / sizeof(closeby_cell),
    };
    c->query.trace = &c->trace;
    return true;
}

static bool read_range_field(PyObject *range, const char *field, uint32_t *integer)
{
    PyObject *value = PyObject_GetAttrString(range, field);
    bool ok = value && read_integer(value, "rows", 0, integer);
    Py_XDECREF(value);
    return ok;
}

static bool read_rows(call *c, PyObject *value)
{
    if (!PyRange_Check(value)) {
        PyErr_Format(PyExc_TypeError, "rows must be a range, not %s", Py_TYPE(value)->tp_name);
        return false;
    }
    uint32_t start, stop, step;
    if (!read_range_field(value, "start", &start) || !read_range_field(value, "stop", &stop) ||
        !read_range_field(value, "step", &step))
        return false;
    if (step != 1 || stop <= start)
        return fail(CLOSEBY_ERROR_ARGUMENT, "rows must be a nonempty range with step 1, not %R",
                    value);
    c->query.first_row = start;
    c->query.row_count = stop - start;
    return true;
}

static bool read_flag(call *c, PyObject *value, uint32_t flag)
{
    int is_set = PyObject_IsTrue(value);
    if (is_set > 0)
        c->query.flags |= flag;
    return is_set >= 0;
}

static bool is(PyObject *name, const char *text)
{
    return PyUnicode_CompareWithASCIIString(name, text) == 0;
}

static bool read_option(call *c, PyObject *name, PyObject *value, option_set allowed,
                        npy_intp shape_count)
{
    bool is_default = value == Py_None;
    if (is(name, "layers"))
        return read_mask(value, "layers", &c->query.layers);
    if (is(name, "skip"))
        return is_default || read_skip(c, value, shape_count);
    if (is(name, "trace"))
        return is_default || read_trace(c, value);

    if (allowed >= BATCH_OPTIONS && is(name, "workers"))
        return is_default || read_workers(value, &c->workers);
    if (allowed >= BATCH_OPTIONS && is(name, "rows"))
        return is_default || read_rows(c, value);
    if (allowed >= BATCH_OPTIONS && is(name, "max_entries"))
        return read_positive(value, "max_entries", &c->query.max_entries);

    if (allowed >= ROW_OPTIONS && is(name, "distances"))
        return read_flag(c, value, CLOSEBY_DISTANCES);
    if (allowed >= ROW_OPTIONS && is(name, "count_only"))
        return read_flag(c, value, CLOSEBY_COUNT_ONLY);

    PyErr_Format(PyExc_TypeError, "this query has no keyword argument %R", name);
    return false;
}

bool read_options(call *c, PyObject *options, option_set allowed, npy_intp shape_count)
{
    PyObject *name, *value;
    for (Py_ssize_t position = 0; PyDict_Next(options, &position, &name, &value);)
        if (!read_option(c, name, value, allowed, shape_count))
            return false;
    return true;
}

void limit_distance(call *c, double max_distance)
{
    if (max_distance != INFINITY) {
        c->query.flags |= CLOSEBY_MAX_DISTANCE;
        c->query.max_distance = max_distance;
    }
}
