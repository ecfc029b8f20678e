// The memory of a batch's answer, and how workers fill it without allocating.
#ifndef CLOSEBY_BASE_ANSWER_H
#define CLOSEBY_BASE_ANSWER_H

#include "base/memory.h"
#include "base/status.h"
#include "base/workers.h"

/// Where a query writes its hits. `used` counts them all, stored or not.
typedef struct cb_sink {
    uint32_t *ids;
    uint32_t *owners; ///< For pairs: who asked.
    void *distances;  ///< Reals, or NULL.
    uint64_t used;
    uint64_t room; ///< While `used` is below this, a whole vector can be stored.
} cb_sink;

typedef struct cb_span {
    uint32_t start, count;
} cb_span;

typedef enum cb_form { CB_EMPTY, CB_ROWS, CB_PAIRS, CB_ORDERED_PAIRS } cb_form;

struct closeby_result {
    cb_heap heap;
    cb_form form;
    bool stored;          ///< False for CLOSEBY_COUNT_ONLY.
    size_t distance_size; ///< 0 without distances.
    uint32_t first_row, row_count;
    uint64_t total;
    uint64_t extent;   ///< The end of the last stored row.
    uint64_t capacity; ///< Of `ids`, and of `owners` and `distances` if they are in use.
    cb_buffer spans;   ///< A cb_span for each row. Rows lie in whatever order they were answered.
    cb_buffer ids, owners, distances;
    cb_buffer pairs, pair_distances;
    cb_buffer pieces;      ///< Where each piece of the work put its hits.
    cb_buffer scratch;     ///< The query's own.
    closeby_index *mirror; ///< A tree of the items, for a batch that does not suit their grid.
    cb_message message;
};

/// Answers askers [first, end). It may be called again for the same ones, and gives the same hits.
typedef void cb_answer_task(void *job, uint32_t first, uint32_t end, uint32_t worker,
                            cb_sink *sink);

typedef struct cb_work {
    cb_answer_task *task;
    void *job;
    uint32_t first, end; ///< The askers.
    uint32_t grain;      ///< It may decide the order of hits, so it must not follow the workers.
    uint64_t expected;   ///< The total, if that is known; else 0.
    uint64_t max_entries;
    cb_workers workers;
} cb_work;

/// Fills a result whose form, rows and spans are set, growing its memory as needed.
closeby_status cb_answer(closeby_result *result, const cb_work *work);

#endif
