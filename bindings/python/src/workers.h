/// `workers=` for each call. Every index has the same executor, which spreads the tasks over as
/// many threads of one shared pool as the calling thread asked for.
#ifndef CLOSEBY_PYTHON_WORKERS_H
#define CLOSEBY_PYTHON_WORKERS_H

#include "core.h"

extern const closeby_executor shared_executor;

/// Reads a count from 1 up, or -1 for all cores.
bool read_workers(PyObject *value, uint32_t *workers);

/// Applies to this thread's next calls. Starts the pool when it is first needed.
bool use_workers(uint32_t workers);

/// For a forked child, which has none of the pool's threads.
void abandon_pool(void);

#endif
