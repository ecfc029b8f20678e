#include "errors.h"

static PyObject *error_class;

static const char *const status_names[] = {
    [CLOSEBY_ERROR_ARGUMENT] = "argument",
    [CLOSEBY_ERROR_NOT_FINITE] = "not_finite",
    [CLOSEBY_ERROR_RANGE] = "range",
    [CLOSEBY_ERROR_NEGATIVE] = "negative",
    [CLOSEBY_ERROR_INVERTED_BOX] = "inverted_box",
    [CLOSEBY_ERROR_UNKNOWN_ID] = "unknown_id",
    [CLOSEBY_ERROR_DUPLICATE_ID] = "duplicate_id",
    [CLOSEBY_ERROR_TOO_MANY] = "too_many",
    [CLOSEBY_ERROR_TOO_LARGE] = "too_large",
    [CLOSEBY_ERROR_MISMATCH] = "mismatch",
    [CLOSEBY_ERROR_THREAD] = "thread",
    [CLOSEBY_ERROR_CONE] = "cone",
};

/// Takes over the reference to `message`, which may be NULL.
static bool raise_error(const char *status, PyObject *message)
{
    PyObject *error = PyObject_CallFunction(error_class, "Ns", message, status);
    if (error) {
        PyErr_SetObject(error_class, error);
        Py_DECREF(error);
    }
    return false;
}

bool fail(closeby_status status, const char *format, ...)
{
    if (status == CLOSEBY_ERROR_MEMORY) {
        PyErr_NoMemory();
        return false;
    }
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    return raise_error(status_names[status], message);
}

bool fail_status(closeby_status status)
{
    return fail(status, "%s", closeby_status_text(status));
}

bool fail_closed(void)
{
    return raise_error("closed", PyUnicode_FromString("the index is closed"));
}

bool find_error_class(void)
{
    PyObject *module = PyImport_ImportModule("closeby._error");
    error_class = module ? PyObject_GetAttrString(module, "Error") : NULL;
    Py_XDECREF(module);
    return error_class != NULL;
}
