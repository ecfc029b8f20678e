#include "call.h"

#include "workers.h"

PyObject *run_method(method *body, PyObject *self, PyObject *args)
{
    call c = {.self = (handle *)self, .workers = ((handle *)self)->workers};
    PyObject *answer = body(&c, args);
    if (answer && c.trace_counts) {
        c.trace_counts[0] = c.trace.candidates_tested;
        c.trace_counts[1] = c.trace.cells_visited;
    }
    while (c.held_count > 0)
        Py_DECREF(c.held[--c.held_count]);
    return answer;
}

void *hold(call *c, void *object)
{
    assert(c->held_count < MAX_HELD);
    if (object)
        c->held[c->held_count++] = object;
    return object;
}

void *scratch(call *c, size_t bytes)
{
    PyObject *array = hold(c, new_vector((npy_intp)bytes, NPY_UINT8));
    return array ? data_of(array) : NULL;
}

bool read_other(call *c, PyObject *value)
{
    return value == Py_None || PyArg_Parse(value, "O!", &handle_type, &c->other);
}

/// The second index's owner, if it has a gate of its own to pass.
static handle *second_owner(const call *c)
{
    return c->other && owner(c->other) != owner(c->self) ? owner(c->other) : NULL;
}

static void leave_gates(call *c)
{
    handle *second = second_owner(c);
    gate_leave(&owner(c->self)->gate);
    if (second)
        gate_leave(&second->gate);
}

bool enter(call *c, gate_access access)
{
    if (!use_workers(c->workers))
        return false;
    c->access = access;

    // Gates are taken in order of address, so two calls cannot wait for each other.
    handle *first = owner(c->self), *second = second_owner(c);
    if (second && (uintptr_t)second < (uintptr_t)first)
        gate_enter(&second->gate, READ);
    gate_enter(&first->gate, access);
    if ((uintptr_t)second > (uintptr_t)first)
        gate_enter(&second->gate, READ);

    if (first->closed || (second && second->closed)) {
        leave_gates(c);
        return fail_closed();
    }
    return true;
}

void release_gil(call *c)
{
    if (c->access == WRITE)
        delay_forks();
    c->thread = PyEval_SaveThread();
}

bool leave(call *c, closeby_status status, const char *message)
{
    if (c->thread) {
        PyEval_RestoreThread(c->thread);
        c->thread = NULL;
        if (c->access == WRITE)
            allow_forks();
    }
    leave_gates(c);
    if (status == CLOSEBY_OK)
        return true;
    // The message outlives the gate: `fail` copies it before any other thread can get the GIL.
    return *message ? fail(status, "%s", message) : fail_status(status);
}
