/// The header's enums, by the names that Python uses.
#ifndef CLOSEBY_PYTHON_NAMES_H
#define CLOSEBY_PYTHON_NAMES_H

#include "core.h"

/// Each is indexed by its enum, and ends with NULL.
extern const char *const structure_names[], *const shape_names[], *const straddle_names[],
                                                                      *const simd_names[];

bool read_name(const char *name, const char *option, const char *const names[], uint32_t *value);

#endif
