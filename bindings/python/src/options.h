/// Reads a query's keyword arguments into its call.
#ifndef CLOSEBY_PYTHON_OPTIONS_H
#define CLOSEBY_PYTHON_OPTIONS_H

#include "call.h"

/// The classes of _options.py. Each allows the options of the one before, and more.
typedef enum option_set { FILTER_OPTIONS, BATCH_OPTIONS, ROW_OPTIONS } option_set;

/// In place of a count of query shapes, for a query that has one `skip` at most.
enum { NO_SHAPES = -1 };

bool read_options(call *c, PyObject *options, option_set allowed, npy_intp shape_count);

/// Infinity means no limit.
void limit_distance(call *c, double max_distance);

#endif
