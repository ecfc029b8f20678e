/// Reads numbers from any array-like, in place where the library can. Nothing is narrowed. Each
/// reader returns false with an exception that names the argument.
#ifndef CLOSEBY_PYTHON_NUMBERS_H
#define CLOSEBY_PYTHON_NUMBERS_H

#include "call.h"

/// Rows of floats or doubles, which need not be aligned.
typedef struct table {
    char *data;
    npy_intp rows, row_stride, column_stride;
    bool is_double;
    bool single; ///< One row that came without a row axis. Its stride is 0, so it broadcasts.
} table;

static inline double table_at(const table *values, npy_intp row, int column)
{
    const char *at = values->data + row * values->row_stride + column * values->column_stride;
    double wide;
    float narrow;
    if (values->is_double) {
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
}

static inline void copy_row(const table *values, npy_intp row, int dims, double *vector)
{
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = axis < dims ? table_at(values, row, axis) : 0;
}

/// EXACT values must fit the index's precision. ROUNDED ones are left for the library to round.
typedef enum rounding { EXACT, ROUNDED } rounding;

/// One position of a query, written in plain Python numbers, is ROUNDED: those have no dtype, so
/// they take that of the index, as they would in NumPy. Anything else is EXACT.
rounding rule_for_query(PyObject *position);

/// An array of floats or doubles, of any shape.
PyArrayObject *read_reals(call *c, PyObject *value, const char *name, rounding rule);

/// Shape (dims,) or (n, dims).
bool read_vectors(call *c, PyObject *value, const char *name, rounding rule, table *vectors);

/// One number, which is always ROUNDED, or shape (n,).
bool read_scalars(call *c, PyObject *value, const char *name, rounding rule, table *scalars);

/// A mask may be negative, as `~WALL` is, and then stands for its low 32 bits.
typedef enum tag_kind { IDS, MASKS } tag_kind;

/// `count` 32-bit integers, or one for all. None gives NULL. If `*count` is negative,
/// there must be a value, and `*count` becomes its length.
bool read_tags(call *c, PyObject *value, const char *name, tag_kind kind, npy_intp *count,
               const uint32_t **tags);

/// One integer from `least` to UINT32_MAX.
bool read_integer(PyObject *value, const char *name, int32_t least, uint32_t *integer);

/// For where the library takes 0 as "default": None gives 0, and 0 is refused.
bool read_positive(PyObject *value, const char *name, uint32_t *integer);

/// Layers to filter by. None gives 0, which the library takes as all of them, and 0 is refused.
bool read_mask(PyObject *value, const char *name, uint32_t *mask);

bool expect_rows(const char *name, npy_intp rows, npy_intp expected);

/// Raises "`name` must have shape `expected`".
bool fail_shape(const char *name, PyArrayObject *array, const char *expected);

#endif
