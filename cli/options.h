/// The command line.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/workers.h"
#include "table/format.h"

enum { MAX_LIST = 8 };

typedef struct numbers {
    double values[MAX_LIST];
    uint32_t count;
} numbers;

/// What was not given is zero, except for the radius, which is then NaN.
typedef struct settings {
    const char *file, *scene, *queries, *group;
    table_format format;
    table_format query_format; ///< Only its columns are given.
    uint32_t scene_count, seed;

    double radius;
    uint32_t k, sample;
    bool count_only, sweep, step;

    uint32_t structure, max_depth, threads;
    numbers cell_sizes, capacities, bounds;

    uint32_t agents, rate;
    double seconds;

    const char *out, *picture;
    bool json;
    numbers at, view;
    uint32_t axes[2], size;

    workers team; ///< Started once the options are read.
} settings;

typedef enum command_bit {
    WITHIN = 1 << 0,
    PAIRS = 1 << 1,
    NEAREST = 1 << 2,
    CROWD = 1 << 3,
    COMPARE = 1 << 4,
    STATS = 1 << 5,
    DRAW = 1 << 6
} command_bit;

typedef struct command {
    const char *name;
    command_bit bit;
    void (*run)(const settings *);
    const char *usage, *summary, *details;
} command;

/// Reads the arguments after the command's name, which is argv[0]. Returns false if they ask for
/// help. A wrong one ends the program.
bool options_read(const command *chosen, int argc, char **argv, settings *given);

void options_describe(const command *chosen, FILE *to);

#endif
