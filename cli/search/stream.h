/// An answer of any size, a range of rows at a time, in memory that follows the input.
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "search/items.h"

typedef enum search_kind { FIND_WITHIN, FIND_NEAREST, FIND_PAIRS } search_kind;

typedef struct question {
    search_kind kind;
    double radius; ///< NaN: no limit for the nearest, or each query circle's own radius.
    uint32_t k;
    const items *queries;     ///< NULL: every item asks.
    const uint32_t *skip_ids; ///< An item to leave out for each query, or NULL.
    uint32_t flags;
    closeby_trace *trace;
} question;

typedef struct stream {
    const closeby_index *index;
    question asked;
    closeby_result *result;
    uint32_t rows, done;
    uint32_t span;   ///< The rows to try next: at first, all. It at most doubles each time.
    uint32_t budget; ///< The most entries that a range may store.
    closeby_view view;
} stream;

stream stream_start(const closeby_index *index, const question *asked, closeby_result *result);

/// Puts the next range in `view`, or returns false at the end.
bool stream_next(stream *answer);

/// The options of a single or batch query that asks this.
closeby_query question_options(const question *asked);

#endif
