/// Where results go. Named files are replaced only when the whole run has succeeded.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output {
    FILE *file;
    const char *name;
    const char *target; ///< The file to replace; NULL when writing straight to a stream or device.
} output;

/// NULL and "-" mean standard output. A run can write two files.
output output_open(const char *path);

/// Opens the place for a picture, which must not be that of `results`. NULL gives no `file`.
output output_open_picture(const char *path, const output *results);

/// Ends the program after a write that failed with `error`: quietly, if a pipe was closed.
_Noreturn void output_fail(const output *out, int error);

/// Checks that everything was written, or else that a pipe was closed.
void output_close(const output *out);

/// Puts the files in place, once all are closed.
void outputs_commit(void);

/// Whether both paths lead to one existing regular file. Either may be NULL.
bool same_file(const char *a, const char *b);

#endif
