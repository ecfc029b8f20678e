/// The methods of closeby._core.Handle. _core.pyi gives their arguments.
#ifndef CLOSEBY_PYTHON_METHODS_H
#define CLOSEBY_PYTHON_METHODS_H

#include "call.h"

// clang-format off
#define EACH_METHOD(X)                                                                             \
    /* inspect.c */ X(counts) X(find) X(order) X(cells) X(stats)                                   \
    /* updates.c */ X(update) X(remove)                                                            \
    /* single.c  */ X(within) X(in_box) X(in_planes) X(in_cone) X(nearest) X(cast)                 \
    /* batch.c   */ X(all_within) X(all_nearest) X(pairs) X(batch_within) X(batch_in_box)          \
                    X(batch_in_planes) X(batch_in_cone) X(batch_nearest) X(batch_cast)             \
    /* crowd.c   */ X(separation) X(crowd_step)
// clang-format on

#define DECLARE_METHOD(name) method index_##name;
EACH_METHOD(DECLARE_METHOD)

#endif
