/// Indexes as the command line asks for them. A failed library call ends the program.
#ifndef CLI_INDEX_H
#define CLI_INDEX_H

#include "options.h"
#include "search/items.h"

/// `detail` is the library's message, which may be empty.
void check(closeby_status status, const char *detail);

/// `hint` is the usual search distance, or NaN.
closeby_options index_options(const settings *given, const items *set, double hint);

closeby_index *index_create(const closeby_options *options);
void index_fill(closeby_index *index, const items *set);
closeby_stats index_stats(const closeby_index *index);

/// The caller frees the cells.
closeby_cell *index_cells(const closeby_index *index, size_t *count);

/// An agent's top speed, in spacings a second, and the usual steps in a second.
enum { CROWD_SPEED = 4, CROWD_RATE = 60 };

/// Walks float points toward the origin, keeping `spacing` apart. `velocities` may be NULL.
void index_step(closeby_index *index, items *agents, float *velocities, double spacing,
                double seconds);

closeby_result *result_create(void);

const char *structure_name(uint32_t structure);
const char *simd_name(uint32_t simd);

#endif
