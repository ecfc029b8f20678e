/// Statuses as exceptions.
#ifndef CLOSEBY_PYTHON_ERRORS_H
#define CLOSEBY_PYTHON_ERRORS_H

#include "core.h"

/// These set an exception, and return false. `format` is that of PyUnicode_FromFormat.
bool fail(closeby_status status, const char *format, ...);
bool fail_status(closeby_status status);
bool fail_closed(void);

/// Looks up closeby.Error, when the module loads.
bool find_error_class(void);

#endif
