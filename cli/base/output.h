/// Where results go. A named file is replaced only when the whole result has been written.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output {
    FILE *file;
    const char *name;
    char *target; ///< The file to replace; NULL when writing straight to a stream or device.
    char *draft;  ///< Its replacement, until that is complete.
} output;

/// NULL and "-" mean standard output. At most two files are open at a time.
output output_open(const char *path);

/// Ends the program after a write that failed with `error`: quietly, if a pipe was closed.
_Noreturn void output_fail(const output *out, int error);

/// Checks that everything was written, and puts the file in place.
void output_close(output *out);

/// Whether both paths lead to one existing regular file. Either may be NULL.
bool same_file(const char *a, const char *b);

#endif
