/// What the user said about a table, and what can be wrong with one.
#ifndef CLI_FORMAT_H
#define CLI_FORMAT_H

#include "base/report.h"
#include "base/text.h"

#include <closeby.h>

/// A box in 3D has the most numbers.
enum { MAX_VALUES = 6 };

typedef enum comments { COMMENTS_UNSTATED, COMMENTS_YES, COMMENTS_NO } comments;

typedef enum decimal_mark { MARK_UNSTATED, MARK_POINT, MARK_COMMA } decimal_mark;

/// Zero leaves a thing to be read from the table itself.
typedef struct table_format {
    text columns[MAX_VALUES]; ///< Each is a name, or a position from 1.
    uint32_t column_count;
    const char *id, *by;
    bool id_optional;
    bool ignore_boxes, ignore_radius;
    char separator; ///< A space stands for any run of blanks.
    decimal_mark decimal;
    comments comments;
    uint32_t skip; ///< Lines to pass over at the top.
} table_format;

typedef struct problem {
    size_t offset; ///< Of the line in the input.
    size_t column; ///< From 0.
    char message[512];
} problem;

/// Fills in a problem and returns false.
bool complain(problem *found, size_t offset, size_t column, const char *format, ...) PRINTF_LIKE(4);

#endif
