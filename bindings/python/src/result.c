#include "result.h"

#include "numbers.h"

static result *new_result(void)
{
    result *self = (result *)result_type.tp_alloc(&result_type, 0);
    closeby_status status = self ? closeby_result_create(NULL, &self->answer) : CLOSEBY_OK;
    if (status != CLOSEBY_OK) {
        fail_status(status);
        Py_CLEAR(self);
    }
    return self;
}

static result *unused_result(handle *index)
{
    for (int i = 0; i < KEPT_RESULTS; i++)
        if (index->results[i] && Py_REFCNT(index->results[i]) == 1)
            return (result *)Py_NewRef(index->results[i]);

    result *made = new_result();
    if (made && !index->closed) {
        PyObject **oldest = &index->results[index->results_made++ % KEPT_RESULTS];
        Py_XSETREF(*oldest, Py_NewRef(made));
    }
    return made;
}

result *take_result(call *c)
{
    result *self = hold(c, unused_result(owner(c->self)));
    if (self) {
        self->type = c->self->type;
        self->flags = c->query.flags;
        self->max_entries =
            c->query.max_entries ? c->query.max_entries : CLOSEBY_DEFAULT_MAX_ENTRIES;
    }
    return self;
}

static void result_dealloc(result *self)
{
    closeby_result_destroy(self->answer);
    Py_TYPE(self)->tp_free(self);
}

static closeby_view view_of(const result *self)
{
    closeby_view view = {0};
    closeby_result_view(self->answer, &view);
    return view;
}

static bool has_ids(const result *self)
{
    return !(self->flags & CLOSEBY_COUNT_ONLY);
}

static bool has_distances(const result *self)
{
    return has_ids(self) && (self->flags & CLOSEBY_DISTANCES);
}

/// An array over the result's memory: a vector if `columns` is 0. An empty one pins nothing.
static PyObject *borrow(result *self, const void *data, npy_intp rows, npy_intp columns, int type)
{
    npy_intp shape[] = {rows, columns};
    int axes = columns ? 2 : 1;
    if (rows == 0)
        return PyArray_SimpleNew(axes, shape, type);
    PyObject *array = PyArray_SimpleNewFromData(axes, shape, type, (void *)data);
    if (array && PyArray_SetBaseObject((PyArrayObject *)array, Py_NewRef(self)) < 0)
        Py_CLEAR(array);
    return array;
}

static PyObject *borrow_distances(result *self, npy_intp count)
{
    if (!has_distances(self))
        Py_RETURN_NONE;
    closeby_view view = view_of(self);
    const void *data = self->type == NPY_DOUBLE ? (void *)view.distances64 : (void *)view.distances;
    return borrow(self, data, count, 0, self->type);
}

/// (distances, ids), taking over both references.
static PyObject *pair_up(PyObject *distances, PyObject *ids)
{
    return Py_BuildValue("NN", distances, ids);
}

static PyObject *result_total(PyObject *object, PyObject *Py_UNUSED(args))
{
    return PyLong_FromUnsignedLongLong(closeby_result_total(((result *)object)->answer));
}

static PyObject *result_pairs(PyObject *object, PyObject *Py_UNUSED(args))
{
    result *self = (result *)object;
    size_t count;
    const uint32_t *ids = closeby_result_pairs(self->answer, &count);
    return pair_up(borrow_distances(self, (npy_intp)count),
                   borrow(self, ids, (npy_intp)count, 2, NPY_UINT32));
}

static PyObject *result_rows(PyObject *object, PyObject *Py_UNUSED(args))
{
    result *self = (result *)object;
    closeby_view view = view_of(self);
    npy_intp extent = (npy_intp)view.extent;
    return Py_BuildValue("IINNN", view.first_row, self->index_rows,
                         borrow(self, view.spans, view.row_count, 2, NPY_UINT32),
                         has_ids(self) ? borrow(self, view.ids, extent, 0, NPY_UINT32)
                                       : Py_NewRef(Py_None),
                         borrow_distances(self, extent));
}

/// Copies the rows into new arrays, as closeby_result_copy does. Returns (distances, ids).
static PyObject *copy_rows(result *self, uint32_t width, uint64_t *offsets)
{
    closeby_view view = view_of(self);
    npy_intp shape[] = {width ? view.row_count : (npy_intp)view.total, width};
    int axes = width ? 2 : 1;
    PyObject *arrays = pair_up(has_distances(self) ? PyArray_SimpleNew(axes, shape, self->type)
                                                   : Py_NewRef(Py_None),
                               PyArray_SimpleNew(axes, shape, NPY_UINT32));
    if (!arrays)
        return NULL;
    void *distances = has_distances(self) ? data_of(PyTuple_GET_ITEM(arrays, 0)) : NULL;
    uint32_t *ids = data_of(PyTuple_GET_ITEM(arrays, 1));

    PyThreadState *thread = PyEval_SaveThread();
    closeby_status status = closeby_result_copy(self->answer, width, offsets, ids, distances);
    PyEval_RestoreThread(thread);
    if (status != CLOSEBY_OK) {
        fail_status(status);
        Py_CLEAR(arrays);
    }
    return arrays;
}

static PyObject *result_packed(PyObject *object, PyObject *Py_UNUSED(args))
{
    result *self = (result *)object;
    PyObject *offsets = new_vector((npy_intp)view_of(self).row_count + 1, NPY_INT64);
    return offsets ? Py_BuildValue("NN", offsets, copy_rows(self, 0, data_of(offsets))) : NULL;
}

static PyObject *result_padded(PyObject *object, PyObject *args)
{
    result *self = (result *)object;
    PyObject *value;
    uint32_t width;
    if (!PyArg_ParseTuple(args, "O", &value) || !read_integer(value, "width", 1, &width))
        return NULL;
    closeby_view view = view_of(self);
    if ((uint64_t)view.row_count * width > self->max_entries) {
        fail(CLOSEBY_ERROR_TOO_LARGE, "%u rows padded to %u are past the limit of %u (max_entries)",
             view.row_count, width, self->max_entries);
        return NULL;
    }
    return copy_rows(self, width, NULL);
}

static PyMethodDef result_methods[] = {
    {"total", result_total, METH_NOARGS, NULL},    {"pairs", result_pairs, METH_NOARGS, NULL},
    {"rows", result_rows, METH_NOARGS, NULL},      {"packed", result_packed, METH_NOARGS, NULL},
    {"padded", result_padded, METH_VARARGS, NULL}, {0},
};

PyTypeObject result_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "closeby._core.Result",
    .tp_basicsize = sizeof(result),
    .tp_dealloc = (destructor)result_dealloc,
    .tp_methods = result_methods,
};
