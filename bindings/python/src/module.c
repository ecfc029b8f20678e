// The module closeby._core.
#define OWNS_NUMPY_API
#include "errors.h"
#include "gate.h"
#include "workers.h"

static PyObject *before_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    gates_before_fork();
    Py_RETURN_NONE;
}

static PyObject *after_fork_in_parent(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    gates_after_fork(false);
    Py_RETURN_NONE;
}

static PyObject *after_fork_in_child(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args))
{
    gates_after_fork(true);
    abandon_pool();
    Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    {"before_fork", before_fork, METH_NOARGS, NULL},
    {"after_fork_in_parent", after_fork_in_parent, METH_NOARGS, NULL},
    {"after_fork_in_child", after_fork_in_child, METH_NOARGS, NULL},
    {0},
};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "closeby._core",
    .m_size = -1,
    .m_methods = functions,
};

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();
    if (!find_error_class())
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module &&
        (PyModule_AddType(module, &handle_type) < 0 || PyModule_AddType(module, &result_type) < 0 ||
         PyModule_AddType(module, &changes_type) < 0 ||
         PyModule_AddStringConstant(module, "VERSION", closeby_version()) < 0))
        Py_CLEAR(module);
    return module;
}
