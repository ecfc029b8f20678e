#include "gate.h"

typedef struct waiter {
    struct waiter *next;
    PyThread_type_lock wake;
    gate_access access;
    bool admitted;
} waiter;

static unsigned forks;
static gate fork_gate;

static bool try_to_pass(gate *self, gate_access access)
{
    if (self->writing || (access == WRITE && self->readers > 0))
        return false;
    if (access == WRITE)
        self->writing = true;
    else
        self->readers++;
    return true;
}

static void wait_in_line(gate *self, gate_access access)
{
    waiter me = {.wake = PyThread_allocate_lock(), .access = access};
    if (me.wake)
        PyThread_acquire_lock(me.wake, WAIT_LOCK);
    *(self->first ? &self->last->next : &self->first) = &me;
    self->last = &me;

    while (!me.admitted) { // With no memory for a lock, this spins.
        PyThreadState *thread = PyEval_SaveThread();
        if (me.wake)
            PyThread_acquire_lock(me.wake, WAIT_LOCK);
        PyEval_RestoreThread(thread);
    }
    if (me.wake)
        PyThread_free_lock(me.wake);
}

void gate_enter(gate *self, gate_access access)
{
    if (self->forks != forks) // The threads that held it, or waited, stayed in the parent.
        *self = (gate){.forks = forks};
    if (self->first || !try_to_pass(self, access))
        wait_in_line(self, access);
}

void gate_leave(gate *self)
{
    if (self->writing)
        self->writing = false;
    else
        self->readers--;

    while (self->first && try_to_pass(self, self->first->access)) {
        waiter *next = self->first;
        self->first = next->next;
        next->admitted = true;
        if (next->wake)
            PyThread_release_lock(next->wake);
    }
}

void delay_forks(void)
{
    gate_enter(&fork_gate, READ);
}

void allow_forks(void)
{
    gate_leave(&fork_gate);
}

void gates_before_fork(void)
{
    gate_enter(&fork_gate, WRITE);
}

void gates_after_fork(bool in_child)
{
    if (in_child)
        forks++;
    else
        gate_leave(&fork_gate);
}
