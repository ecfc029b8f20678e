/// The extension module closeby._core: what each of its files includes first.
#ifndef CLOSEBY_PYTHON_CORE_H
#define CLOSEBY_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL closeby_numpy_api
#ifndef OWNS_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include <closeby.h>
#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

extern PyTypeObject handle_type, result_type, changes_type;

/// The memory of a NumPy array.
static inline void *data_of(PyObject *array)
{
    return PyArray_DATA((PyArrayObject *)array);
}

static inline PyObject *new_vector(npy_intp length, int type)
{
    return PyArray_SimpleNew(1, &length, type);
}

static inline PyObject *new_matrix(npy_intp rows, npy_intp columns, int type)
{
    return PyArray_SimpleNew(2, ((npy_intp[]){rows, columns}), type);
}

#endif
