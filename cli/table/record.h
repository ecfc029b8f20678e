/// Cuts text into lines, and lines into fields. A line ends with LF, CR or both.
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include "table/format.h"

#include <csv.h>

/// Where the line at `offset` ends, before its line break.
size_t line_end(text input, size_t offset);

/// Where the line after the one at `offset` starts.
size_t line_after(text input, size_t offset);

/// From 1.
size_t line_number(text input, size_t offset);

/// Whether the line at `offset` starts with #, blanks aside, and so is taken for a comment.
bool line_is_comment(text input, size_t offset, comments policy);

/// One row of a table, which quotes may spread over several lines. Its memory is reused.
typedef struct record {
    text *fields; ///< Trimmed and unquoted.
    size_t count;
    size_t start, next; ///< Offsets of this record and the following one.

    buffer slices;
    texts unquoted;
    struct csv_parser parser;
    bool complete;
} record;

void record_init(record *row);
void record_free(record *row);

/// Reads the record at `offset`. A space as `separator` stands for any run of blanks. Returns false
/// if a quote is not closed properly, and `count` is then the position of its field.
bool record_read(record *row, text input, size_t offset, char separator);

/// The number of fields up to the last one that is not empty.
size_t record_width(const record *row);

#endif
