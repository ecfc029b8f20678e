/// Reads the rows of a table. Each becomes an item, or the whole table is refused.
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "base/workers.h"
#include "table/layout.h"

typedef struct table {
    layout layout;
    size_t count;
    buffer values; ///< For each row, a double for each of the layout's value columns.
    texts ids, by; ///< For each row, or empty if there is no such column.
} table;

/// Reads `input` in `parts` pieces at once; the outcome does not depend on their number.
/// The caller frees the table, whatever the outcome.
bool table_parse(text input, const table_format *format, const workers *team, uint32_t parts,
                 table *read, problem *fault);

/// Reads a file, or standard input for "-". A problem ends the program.
table table_load(const char *path, const table_format *format, const workers *team);

void table_free(table *rows);

#endif
