// closeby._core.Changes: the pairs that began and ended.
#include "result.h"

typedef struct changes {
    PyObject ob_base;
    closeby_changes *memory;
    gate gate;
} changes;

static PyObject *changes_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                             PyObject *Py_UNUSED(keywords))
{
    changes *self = (changes *)type->tp_alloc(type, 0);
    if (self && closeby_changes_create(NULL, &self->memory) != CLOSEBY_OK) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    return (PyObject *)self;
}

static void changes_dealloc(changes *self)
{
    closeby_changes_destroy(self->memory);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *copy_pairs(const changes *self,
                            const uint32_t *(*list)(const closeby_changes *, size_t *))
{
    size_t count;
    const uint32_t *ids = list(self->memory, &count);
    PyObject *pairs = new_matrix((npy_intp)count, 2, NPY_UINT32);
    if (pairs && count > 0)
        memcpy(data_of(pairs), ids, 2 * count * sizeof *ids);
    return pairs;
}

static PyObject *changes_update(PyObject *object, PyObject *args)
{
    changes *self = (changes *)object;
    result *pairs;
    if (!PyArg_ParseTuple(args, "O!", &result_type, &pairs))
        return NULL;

    gate_enter(&self->gate, WRITE);
    delay_forks();
    PyThreadState *thread = PyEval_SaveThread();
    closeby_status status = closeby_changes_update(self->memory, pairs->answer);
    PyEval_RestoreThread(thread);
    allow_forks();
    PyObject *began = status == CLOSEBY_OK ? copy_pairs(self, closeby_changes_began) : NULL;
    PyObject *ended = began ? copy_pairs(self, closeby_changes_ended) : NULL;
    gate_leave(&self->gate);

    if (status != CLOSEBY_OK)
        fail_status(status);
    return Py_BuildValue("NN", began, ended);
}

static PyMethodDef changes_methods[] = {{"update", changes_update, METH_VARARGS, NULL}, {0}};

PyTypeObject changes_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "closeby._core.Changes",
    .tp_basicsize = sizeof(changes),
    .tp_new = changes_new,
    .tp_dealloc = (destructor)changes_dealloc,
    .tp_methods = changes_methods,
};
