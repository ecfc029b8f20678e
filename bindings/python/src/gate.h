/// A readers-writer lock, first come first served, whose state the GIL guards. So it costs next to
/// nothing when free, and a forked child can reset it. No Python code may run inside a gate: a
/// finaliser might ask for the same one.
#ifndef CLOSEBY_PYTHON_GATE_H
#define CLOSEBY_PYTHON_GATE_H

#include "core.h"

typedef enum gate_access { READ, WRITE } gate_access;

/// Zero is an open gate.
typedef struct gate {
    struct waiter *first, *last;
    int readers;
    bool writing;
    unsigned forks; ///< How many forks led to the process that last used it.
} gate;

/// Releases the GIL while it waits.
void gate_enter(gate *self, gate_access access);
void gate_leave(gate *self);

/// These bracket a change that is made without the GIL. A fork waits for it to end, so that the
/// child inherits nothing half done.
void delay_forks(void);
void allow_forks(void);

/// Hooks for os.register_at_fork.
void gates_before_fork(void);
void gates_after_fork(bool in_child);

#endif
