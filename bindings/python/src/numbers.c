#include "numbers.h"

#include <math.h>

#define EXACT_INTEGER_LIMIT 0x1p53

bool fail_shape(const char *name, PyArrayObject *array, const char *expected)
{
    PyObject *shape = PyArray_IntTupleFromIntp(PyArray_NDIM(array), PyArray_DIMS(array));
    if (shape)
        fail(CLOSEBY_ERROR_MISMATCH, "%s must have shape %s, not %R", name, expected, shape);
    Py_XDECREF(shape);
    return false;
}

bool expect_rows(const char *name, npy_intp rows, npy_intp expected)
{
    return rows == expected ||
           fail(CLOSEBY_ERROR_MISMATCH, "%s must have length %zd, not %zd", name, expected, rows);
}

static PyArrayObject *fail_dtype(const char *name, PyArrayObject *array, const char *expected)
{
    PyErr_Format(PyExc_TypeError, "%s must hold %s, not %S", name, expected, PyArray_DESCR(array));
    return NULL;
}

/// The values behind a mask would be read like any others.
static bool expect_unmasked(PyObject *value, const char *name)
{
    if (PyArray_CheckExact(value) || !PyArray_Check(value))
        return true;
    PyObject *module = PyImport_ImportModule("numpy.ma");
    PyObject *masked = module ? PyObject_CallMethod(module, "is_masked", "O", value) : NULL;
    bool unmasked = masked == Py_False;
    if (masked && !unmasked)
        fail(CLOSEBY_ERROR_ARGUMENT, "%s has masked values: fill them, or leave those rows out",
             name);
    Py_XDECREF(masked);
    Py_XDECREF(module);
    return unmasked;
}

/// Refuses too many rows at once, before anything is copied.
static PyArrayObject *as_array(call *c, PyObject *value, const char *name)
{
    if (!expect_unmasked(value, name))
        return NULL;
    PyArrayObject *array =
        PyArray_CheckExact(value) ? (PyArrayObject *)value : hold(c, PyArray_FROM_O(value));
    if (array && PyArray_NDIM(array) > 0 && PyArray_DIM(array, 0) > CLOSEBY_MAX_ITEMS) {
        fail(CLOSEBY_ERROR_TOO_MANY, "%s has %zd rows; the limit is %u", name,
             PyArray_DIM(array, 0), CLOSEBY_MAX_ITEMS);
        return NULL;
    }
    return array;
}

/// Packed and of this type. It is a copy only if it must be.
static PyArrayObject *as_packed(call *c, PyArrayObject *array, int type)
{
    return hold(
        c, PyArray_FROM_OTF((PyObject *)array, type, NPY_ARRAY_IN_ARRAY | NPY_ARRAY_FORCECAST));
}

static npy_intp row_of(PyArrayObject *array, npy_intp position)
{
    return PyArray_NDIM(array) > 1 ? position / (PyArray_SIZE(array) / PyArray_DIM(array, 0)) : 0;
}

static PyArrayObject *widen_integers(call *c, PyArrayObject *array, const char *name)
{
    PyArrayObject *wide = as_packed(c, array, NPY_DOUBLE);
    if (!wide)
        return NULL;
    const double *values = PyArray_DATA(wide);
    for (npy_intp i = 0, size = PyArray_SIZE(wide); i < size; i++)
        if (fabs(values[i]) >= EXACT_INTEGER_LIMIT) {
            fail(CLOSEBY_ERROR_RANGE,
                 "%s has an integer of 2**53 or more in row %zd, which float64 may round: "
                 "subtract an offset, or convert it yourself",
                 name, row_of(wide, i));
            return NULL;
        }
    return wide;
}

/// NaN passes, for the library to name, or to leave unread in an absent row.
static PyArrayObject *narrow_exactly(call *c, PyArrayObject *array, const char *name)
{
    PyArrayObject *wide = as_packed(c, array, NPY_DOUBLE);
    PyArrayObject *narrow =
        wide ? hold(c, PyArray_SimpleNew(PyArray_NDIM(wide), PyArray_DIMS(wide), NPY_FLOAT)) : NULL;
    if (!narrow)
        return NULL;
    const double *from = PyArray_DATA(wide);
    float *to = PyArray_DATA(narrow);
    for (npy_intp i = 0, size = PyArray_SIZE(wide); i < size; i++) {
        to[i] = (float)from[i];
        if (to[i] != from[i] && !isnan(from[i])) {
            fail(CLOSEBY_ERROR_MISMATCH,
                 "%s would lose precision in this float32 index: round it with "
                 "numpy.float32(...), or use an index with dtype=numpy.float64",
                 name);
            return NULL;
        }
    }
    return narrow;
}

PyArrayObject *read_reals(call *c, PyObject *value, const char *name, rounding rule)
{
    PyArrayObject *array = as_array(c, value, name);
    if (!array)
        return NULL;
    int type = PyArray_TYPE(array);
    bool has_rows = PyArray_NDIM(array) > 0;
    // To the library, a stride of 0 means "packed".
    bool repeats = has_rows && PyArray_STRIDE(array, 0) == 0;

    if (PyTypeNum_ISINTEGER(type))
        array = widen_integers(c, array, name);
    else if (type != NPY_HALF && type != NPY_FLOAT && type != NPY_DOUBLE)
        return fail_dtype(name, array, "integers, float32 or float64");
    else if (type == NPY_HALF || repeats || PyArray_ISBYTESWAPPED(array))
        array = as_packed(c, array, type == NPY_DOUBLE ? NPY_DOUBLE : NPY_FLOAT);

    if (array && has_rows && rule == EXACT && c->self->type == NPY_FLOAT &&
        PyArray_TYPE(array) == NPY_DOUBLE)
        return narrow_exactly(c, array, name);
    return array;
}

rounding rule_for_query(PyObject *position)
{
    if (!PyTuple_CheckExact(position) && !PyList_CheckExact(position))
        return EXACT;
    for (Py_ssize_t axis = 0; axis < PySequence_Fast_GET_SIZE(position); axis++) {
        PyObject *number = PySequence_Fast_GET_ITEM(position, axis);
        if (!PyFloat_CheckExact(number) && !PyLong_CheckExact(number))
            return EXACT;
    }
    return ROUNDED;
}

/// `row_axes` is the number of axes in one row: 0 or 1.
static table as_table(PyArrayObject *array, int row_axes)
{
    bool single = PyArray_NDIM(array) == row_axes;
    return (table){
        .data = PyArray_DATA(array),
        .rows = single ? 1 : PyArray_DIM(array, 0),
        .row_stride = single ? 0 : PyArray_STRIDE(array, 0),
        .column_stride = row_axes ? PyArray_STRIDE(array, PyArray_NDIM(array) - 1) : 0,
        .is_double = PyArray_TYPE(array) == NPY_DOUBLE,
        .single = single,
    };
}

bool read_vectors(call *c, PyObject *value, const char *name, rounding rule, table *vectors)
{
    PyArrayObject *array = read_reals(c, value, name, rule);
    if (!array)
        return false;
    int axes = PyArray_NDIM(array), dims = c->self->dims;
    if (axes == 1 && PyArray_DIM(array, 0) == 0)
        *vectors = (table){.data = PyArray_DATA(array), .is_double = c->self->type == NPY_DOUBLE};
    else if ((axes == 1 || axes == 2) && PyArray_DIM(array, axes - 1) == dims)
        *vectors = as_table(array, 1);
    else
        return fail_shape(name, array, dims == 2 ? "(n, 2) or (2,)" : "(n, 3) or (3,)");
    return true;
}

bool read_scalars(call *c, PyObject *value, const char *name, rounding rule, table *scalars)
{
    PyArrayObject *array = read_reals(c, value, name, rule);
    if (!array)
        return false;
    if (PyArray_NDIM(array) > 1)
        return fail_shape(name, array, "(n,) or ()");
    *scalars = as_table(array, 0);
    return true;
}

static const uint32_t *convert_tags(call *c, PyArrayObject *array, const char *name, tag_kind kind,
                                    npy_intp count)
{
    int least = kind == MASKS && PyArray_ISSIGNED(array) ? INT32_MIN : 0;
    PyArrayObject *wide = as_packed(c, array, NPY_INT64);
    uint32_t *tags = wide ? scratch(c, (size_t)count * sizeof *tags) : NULL;
    if (!tags)
        return NULL;
    const int64_t *values = PyArray_DATA(wide);
    for (npy_intp row = 0, step = PyArray_NDIM(wide); row < count; row++) {
        int64_t value = values[row * step];
        if (value < least || value > UINT32_MAX) {
            fail(CLOSEBY_ERROR_RANGE, "%s must be from %d to %u, and row %zd is not", name, least,
                 UINT32_MAX, row);
            return NULL;
        }
        tags[row] = (uint32_t)value;
    }
    return tags;
}

bool read_tags(call *c, PyObject *value, const char *name, tag_kind kind, npy_intp *count,
               const uint32_t **tags)
{
    if (value == Py_None && *count >= 0)
        return true;
    PyArrayObject *array = as_array(c, value, name);
    if (!array)
        return false;
    if (!PyArray_ISINTEGER(array) && PyArray_SIZE(array) > 0)
        return fail_dtype(name, array, "32-bit integers");
    if (PyArray_NDIM(array) > 1)
        return fail_shape(name, array, "(n,) or ()");

    bool each = PyArray_NDIM(array) == 1;
    if (*count < 0)
        *count = PyArray_SIZE(array);
    if (each && !expect_rows(name, PyArray_SIZE(array), *count))
        return false;
    bool in_place = each && PyArray_TYPE(array) == NPY_UINT32 && PyArray_ISCARRAY_RO(array);
    *tags = in_place ? PyArray_DATA(array) : convert_tags(c, array, name, kind, *count);
    return *tags != NULL;
}

bool read_integer(PyObject *value, const char *name, int32_t least, uint32_t *integer)
{
    if (!PyIndex_Check(value)) {
        PyErr_Format(PyExc_TypeError, "%s must be an integer, not %s", name,
                     Py_TYPE(value)->tp_name);
        return false;
    }
    int overflow;
    long long wide = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (wide == -1 && PyErr_Occurred())
        return false;
    if (overflow || wide < least || wide > UINT32_MAX)
        return fail(CLOSEBY_ERROR_RANGE, "%s must be from %d to %u, not %S", name, least,
                    UINT32_MAX, value);
    *integer = (uint32_t)wide;
    return true;
}

bool read_positive(PyObject *value, const char *name, uint32_t *integer)
{
    *integer = 0;
    return value == Py_None || read_integer(value, name, 1, integer);
}

bool read_mask(PyObject *value, const char *name, uint32_t *mask)
{
    *mask = 0;
    if (value == Py_None)
        return true;
    return read_integer(value, name, INT32_MIN, mask) &&
           (*mask || fail(CLOSEBY_ERROR_RANGE, "%s must have at least one bit set", name));
}
