// The life of an index: creation, the still part, closing.
#include "methods.h"
#include "names.h"
#include "numbers.h"
#include "workers.h"

static bool read_index_options(PyObject *args, PyObject *keywords, closeby_options *options,
                               uint32_t *workers)
{
    static char *names[] = {"dims",     "is_double", "structure",     "radius", "cell_size",
                            "capacity", "max_depth", "min_cell_size", "lower",  "upper",
                            "straddle", "simd",      "workers",       NULL};
    const char *structure, *straddle, *simd;
    PyObject *capacity, *max_depth, *worker_count;
    double *lower = options->bounds_min, *upper = options->bounds_max;
    int is_double;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "IpsddOOd(ddd)(ddd)ssO:Index", names,
                                     &options->dims, &is_double, &structure, &options->radius,
                                     &options->cell_size, &capacity, &max_depth,
                                     &options->min_cell_size, lower, lower + 1, lower + 2, upper,
                                     upper + 1, upper + 2, &straddle, &simd, &worker_count))
        return false;
    options->precision = is_double ? CLOSEBY_DOUBLE : CLOSEBY_FLOAT;
    return read_name(structure, "structure", structure_names, &options->structure) &&
           read_name(straddle, "straddle", straddle_names, &options->straddle) &&
           read_name(simd, "simd", simd_names, &options->simd) &&
           read_positive(capacity, "capacity", &options->capacity) &&
           read_positive(max_depth, "max_depth", &options->max_depth) &&
           read_workers(worker_count, workers);
}

static PyObject *handle_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    closeby_options options = {.executor = &shared_executor};
    uint32_t workers;
    if (!read_index_options(args, keywords, &options, &workers))
        return NULL;
    handle *self = (handle *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->dims = (int)options.dims;
    self->type = options.precision == CLOSEBY_DOUBLE ? NPY_DOUBLE : NPY_FLOAT;
    self->workers = workers;

    closeby_status status = closeby_index_create(&options, &self->index);
    if (status != CLOSEBY_OK) {
        fail_status(status);
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

/// Results that the user still holds live on.
static void free_memory(handle *self)
{
    if (!self->hybrid)
        closeby_index_destroy(self->index);
    self->index = NULL;
    for (int i = 0; i < KEPT_RESULTS; i++)
        Py_CLEAR(self->results[i]);
}

static void handle_dealloc(handle *self)
{
    free_memory(self);
    Py_XDECREF(self->hybrid);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *handle_close(PyObject *object, PyObject *Py_UNUSED(args))
{
    handle *self = (handle *)object;
    if (self->hybrid) {
        fail(CLOSEBY_ERROR_ARGUMENT, "the still part belongs to its hybrid: close that instead");
        return NULL;
    }
    gate_enter(&self->gate, WRITE);
    self->closed = true;
    free_memory(self);
    gate_leave(&self->gate);
    Py_RETURN_NONE;
}

static PyObject *handle_closed(PyObject *object, PyObject *Py_UNUSED(args))
{
    return PyBool_FromLong(owner((handle *)object)->closed);
}

static PyObject *handle_still(PyObject *object, PyObject *Py_UNUSED(args))
{
    const handle *self = (handle *)object;
    closeby_index *index = closeby_still(self->index);
    if (!index)
        Py_RETURN_NONE;
    handle *still = (handle *)handle_type.tp_alloc(&handle_type, 0);
    if (still) {
        still->index = index;
        still->hybrid = (handle *)Py_NewRef(object);
        still->dims = self->dims;
        still->type = self->type;
        still->workers = self->workers;
    }
    return (PyObject *)still;
}

#define DEFINE_ENTRY(name)                                                                         \
    static PyObject *handle_##name(PyObject *self, PyObject *args)                                 \
    {                                                                                              \
        return run_method(index_##name, self, args);                                               \
    }
EACH_METHOD(DEFINE_ENTRY)

#define LIST_ENTRY(name) {#name, handle_##name, METH_VARARGS, NULL},
static PyMethodDef handle_methods[] = {
    {"close", handle_close, METH_NOARGS, NULL},
    {"closed", handle_closed, METH_NOARGS, NULL},
    {"still", handle_still, METH_NOARGS, NULL},
    EACH_METHOD(LIST_ENTRY){0},
};

PyTypeObject handle_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "closeby._core.Handle",
    .tp_basicsize = sizeof(handle),
    .tp_new = handle_new,
    .tp_dealloc = (destructor)handle_dealloc,
    .tp_methods = handle_methods,
};
