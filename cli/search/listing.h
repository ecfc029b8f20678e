/// Writes answers as CSV lines. Several threads make the text; its order does not depend on them.
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "base/output.h"
#include "search/dataset.h"

/// The items that the ids in one column of the output stand for.
typedef struct id_column {
    texts labels; ///< As CSV fields, for each row of the file; empty to print row numbers.
    size_t longest;
    const uint32_t *rows; ///< Those of the current subset.
} id_column;

typedef struct listing {
    const output *out;
    const workers *team;
    id_column first, second;
    buffer prefix; ///< What starts every line: the current group.
    struct batch *batches;
} listing;

/// Lines hold an item of `first` and an item of `second`, which may be the same dataset.
listing listing_open(const output *out, const workers *team, const dataset *first,
                     const dataset *second);

/// Says which items the following answers are about.
void listing_select(listing *lines, const subset *first, const subset *second);

/// Writes rows or pairs, with their distances if the view has any.
void listing_write(listing *lines, const closeby_view *view);

void listing_close(listing *lines);

#endif
