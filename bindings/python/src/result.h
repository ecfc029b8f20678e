/// closeby._core.Result: the answer of a batch, which NumPy arrays read in place. Each such array
/// holds a reference, so a result with no reference but its index's can be filled again.
#ifndef CLOSEBY_PYTHON_RESULT_H
#define CLOSEBY_PYTHON_RESULT_H

#include "call.h"

typedef struct result {
    PyObject ob_base;
    closeby_result *answer;
    int type; ///< Of the distances.
    uint32_t flags, max_entries;
    uint32_t index_rows;
} result;

/// A result that nothing else can see, held by the call, and labelled with its query.
result *take_result(call *c);

#endif
