/// One method call on an index: the objects that it keeps alive, its locks and the GIL. A method
/// reads its arguments, enters, calls the library, leaves, and only then builds its answer.
#ifndef CLOSEBY_PYTHON_CALL_H
#define CLOSEBY_PYTHON_CALL_H

#include "errors.h"
#include "gate.h"

enum { KEPT_RESULTS = 4, MAX_HELD = 32 };

/// closeby._core.Handle.
typedef struct handle {
    PyObject ob_base;
    closeby_index *index;
    struct handle *hybrid; ///< Of a still part: the owner of `index`, the gate and the results.
    gate gate;
    bool closed;
    int dims;
    int type; ///< NPY_FLOAT or NPY_DOUBLE.
    uint32_t workers;
    PyObject *results[KEPT_RESULTS]; ///< The latest, for reuse once nothing else refers to them.
    unsigned results_made;
} handle;

static inline handle *owner(handle *index)
{
    return index->hybrid ? index->hybrid : index;
}

typedef struct call {
    handle *self;
    handle *other; ///< A second index that the call reads, or NULL.
    gate_access access;
    uint32_t workers;
    PyThreadState *thread; ///< Set while the GIL is released.
    closeby_query query;
    closeby_trace trace;
    uint64_t *trace_counts; ///< Where the trace's two counts go back to.
    int held_count;
    PyObject *held[MAX_HELD];
} call;

typedef PyObject *method(call *c, PyObject *args);

PyObject *run_method(method *body, PyObject *self, PyObject *args);

/// Takes over a reference, which may be NULL, until the call ends. Returns it.
void *hold(call *c, void *object);

/// Memory that lasts until the call ends, or NULL with an exception.
void *scratch(call *c, size_t bytes);

/// Reads a second index, or None.
bool read_other(call *c, PyObject *value);

/// Locks the call's indexes. Fails if one is closed.
bool enter(call *c, gate_access access);

/// Lets other threads run, from now until `leave`.
void release_gil(call *c);

/// Unlocks, and raises the status if it is an error. An empty message means the status's own.
bool leave(call *c, closeby_status status, const char *message);

#endif
