/// Finds a table's separator and header among the titles and comments at its top.
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include "table/columns.h"

typedef struct layout {
    char separator;
    columns columns;
    texts names;  ///< One for each column; empty texts if there is no header.
    size_t width; ///< The fewest fields that a row has.
    bool has_header;
    size_t model; ///< The offset of the header, or else of the row that gave the width.
    size_t body;  ///< The offset of the rows.
} layout;

/// The caller frees `names`, whatever the outcome.
bool layout_find(text input, const table_format *format, layout *found, problem *fault);

/// Whether a record has the right number of fields. Empty ones at its end do not count.
bool layout_fits(const layout *plan, const record *row);

/// Whether it also has numbers for coordinates.
bool layout_reads(const layout *plan, const record *row);

#endif
