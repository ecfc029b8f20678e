#include "search/stream.h"

#include "search/index.h"

#include <math.h>

/// Every range costs a pass over the index, so that a range may store several entries an item.
enum { ENTRIES_PER_ROW = 4, LEAST_ENTRIES = 1 << 20 };

stream stream_start(const closeby_index *index, const question *asked, closeby_result *result)
{
    uint32_t items_held = closeby_item_count(index);
    stream answer = {.index = index, .asked = *asked, .result = result};
    answer.rows = asked->queries ? (uint32_t)asked->queries->count : items_held;
    answer.span = answer.rows;
    answer.budget =
        (uint32_t)larger(LEAST_ENTRIES, ENTRIES_PER_ROW * larger(answer.rows, items_held));
    answer.done = items_held == 0 ? answer.rows : 0;
    if (asked->kind == FIND_NEAREST && items_held > 0) {
        answer.asked.k = (uint32_t)smaller(asked->k, items_held);
        answer.span = answer.budget / answer.asked.k;
    }
    return answer;
}

closeby_query question_options(const question *asked)
{
    closeby_query query = {
        .flags = asked->flags, .skip_ids = asked->skip_ids, .trace = asked->trace};
    if (asked->kind == FIND_NEAREST && !isnan(asked->radius)) {
        query.flags |= CLOSEBY_MAX_DISTANCE;
        query.max_distance = asked->radius;
    }
    return query;
}

static closeby_status ask_range(const stream *answer, uint32_t row_count)
{
    const question *asked = &answer->asked;
    closeby_query query = question_options(asked);
    query.first_row = answer->done;
    query.row_count = row_count;
    query.max_entries = answer->budget;
    if (asked->kind == FIND_PAIRS)
        return closeby_pairs(answer->index, asked->radius, &query, answer->result);
    if (!asked->queries)
        return asked->kind == FIND_NEAREST
                   ? closeby_all_nearest(answer->index, asked->k, &query, answer->result)
                   : closeby_all_within(answer->index, asked->radius, &query, answer->result);
    closeby_spheres around = {items_points(asked->queries, 0), {.all = asked->radius}};
    if (asked->kind == FIND_NEAREST)
        return closeby_batch_nearest(answer->index, &around.center, asked->k, &query,
                                     answer->result);
    if (isnan(asked->radius))
        around = items_spheres(asked->queries);
    return closeby_batch_within(answer->index, &around, &query, answer->result);
}

bool stream_next(stream *answer)
{
    if (answer->done == answer->rows)
        return false;
    closeby_trace *trace = answer->asked.trace;
    closeby_trace traced = trace ? *trace : (closeby_trace){0};
    uint32_t span = (uint32_t)smaller(answer->span, answer->rows - answer->done);
    // Backing off, unlike counting first, gets the start of an endless answer out at once.
    closeby_status status;
    while ((status = ask_range(answer, span)) == CLOSEBY_ERROR_TOO_LARGE && span > 1) {
        span = (span + 3) / 4;
        if (trace)
            *trace = traced;
    }
    check(status, closeby_result_message(answer->result));
    check(closeby_result_view(answer->result, &answer->view), "");
    answer->done += span;

    // Aim a little below the budget, since the next rows may have more neighbours.
    double growth = 0.8 * answer->budget / ((double)answer->view.total + 1);
    answer->span = (uint32_t)ceil(span * fmin(growth, 2));
    return true;
}
