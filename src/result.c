// Reading the answer of a batch.
#include "base/answer.h"

#include <math.h>
#include <string.h>

closeby_status closeby_result_create(const closeby_allocator *allocator, closeby_result **result)
{
    cb_heap heap;
    if (!result)
        return CLOSEBY_ERROR_ARGUMENT;
    *result = NULL;
    if (!cb_heap_init(&heap, allocator))
        return CLOSEBY_ERROR_ARGUMENT;
    *result = cb_allocate(&heap, sizeof **result);
    if (!*result)
        return CLOSEBY_ERROR_MEMORY;
    (*result)->heap = heap;
    return CLOSEBY_OK;
}

void closeby_result_destroy(closeby_result *result)
{
    if (!result)
        return;
    cb_buffer *buffers[] = {&result->spans,  &result->ids,       &result->owners,
                            &result->pairs,  &result->distances, &result->pair_distances,
                            &result->pieces, &result->scratch};
    for (size_t at = 0; at < sizeof buffers / sizeof(cb_buffer *); at++)
        cb_buffer_free(&result->heap, buffers[at]);
    closeby_index_destroy(result->mirror);
    cb_release(&result->heap, result, sizeof *result);
}

const char *closeby_result_message(const closeby_result *result)
{
    return result ? result->message.text : "";
}

uint64_t closeby_result_total(const closeby_result *result)
{
    return result ? result->total : 0;
}

static bool holds_pairs(const closeby_result *result)
{
    return result && result->stored && result->form >= CB_PAIRS;
}

static const cb_span *span_of(const closeby_result *result, uint32_t row)
{
    if (!result || row - result->first_row >= result->row_count)
        return NULL;
    return (const cb_span *)result->spans.data + (row - result->first_row);
}

const uint32_t *closeby_result_row(const closeby_result *result, uint32_t row, uint32_t *count)
{
    const cb_span *span = span_of(result, row);
    if (count)
        *count = span ? span->count : 0;
    return span && result->stored ? (const uint32_t *)result->ids.data + span->start : NULL;
}

const uint32_t *closeby_result_pairs(const closeby_result *result, size_t *count)
{
    if (count)
        *count = holds_pairs(result) ? (size_t)result->total : 0;
    return holds_pairs(result) ? result->pairs.data : NULL;
}

static const void *distances_of(const closeby_result *result, uint32_t row, size_t size)
{
    if (!result || result->distance_size != size)
        return NULL;
    if (holds_pairs(result))
        return row == 0 ? result->pair_distances.data : NULL;
    const cb_span *span = span_of(result, row);
    return span ? (const char *)result->distances.data + span->start * size : NULL;
}

const float *closeby_result_distances(const closeby_result *result, uint32_t row)
{
    return distances_of(result, row, sizeof(float));
}

const double *closeby_result_distances64(const closeby_result *result, uint32_t row)
{
    return distances_of(result, row, sizeof(double));
}

closeby_status closeby_result_view(const closeby_result *result, closeby_view *view)
{
    if (!result || !view)
        return CLOSEBY_ERROR_ARGUMENT;
    *view = (closeby_view){
        .spans = result->form == CB_ROWS ? result->spans.data : NULL,
        .total = result->total,
        .first_row = result->first_row,
        .row_count = result->row_count,
    };
    if (!result->stored)
        return CLOSEBY_OK;
    bool pairs = holds_pairs(result);
    const void *distances = pairs ? result->pair_distances.data : result->distances.data;
    view->ids = pairs ? result->pairs.data : result->ids.data;
    view->extent = pairs ? result->total : result->extent;
    view->distances = result->distance_size == sizeof(float) ? distances : NULL;
    view->distances64 = result->distance_size == sizeof(double) ? distances : NULL;
    return CLOSEBY_OK;
}

/// Copies a row of entries of `size` bytes, and pads it. A short row goes as one block of a fixed
/// size, whose excess the next row overwrites; `room` is the number of entries left.
KERNEL void copy_row(char *to, const char *from, size_t count, size_t width, size_t room,
                     size_t size, const void *padding)
{
    enum { BLOCK = 8 };
    if (count <= BLOCK && room >= BLOCK)
        memcpy(to, from, BLOCK * size);
    else
        memcpy(to, from, count * size);
    for (; count < width; count++)
        memcpy(to + count * size, padding, size);
}

KERNEL void copy_rows(const closeby_result *result, uint32_t width, uint32_t *ids, char *distances,
                      size_t size, const void *infinity)
{
    enum { AHEAD = 24 };
    const cb_span *spans = result->spans.data;
    const uint32_t *all_ids = result->ids.data, rows = result->row_count;
    const char *all_distances = result->distances.data;
    size_t at = 0, end = (size_t)(width ? (uint64_t)rows * width : result->total);
    for (size_t row = 0; row < rows; row++) {
        cb_span span = spans[row], later = spans[MIN(row + AHEAD, rows - 1)];
        size_t count = width ? MIN(span.count, width) : span.count;
        if (ids) {
            PREFETCH(all_ids + later.start);
            PREFETCH(all_ids + later.start + 7);
            copy_row((char *)(ids + at), (const char *)(all_ids + span.start), count, width,
                     end - at, sizeof *ids, &(uint32_t){UINT32_MAX});
        }
        if (distances) {
            PREFETCH(all_distances + later.start * size);
            PREFETCH(all_distances + (later.start + 7) * size);
            copy_row(distances + at * size, all_distances + span.start * size, count, width,
                     end - at, size, infinity);
        }
        at += MAX(count, width);
    }
}

closeby_status closeby_result_copy(const closeby_result *result, uint32_t width, uint64_t *offsets,
                                   uint32_t *ids, void *distances)
{
    if (!result || result->form >= CB_PAIRS)
        return CLOSEBY_ERROR_ARGUMENT;
    if (result->form == CB_ROWS &&
        ((ids && !result->stored) || (distances && !result->distance_size)))
        return CLOSEBY_ERROR_ARGUMENT;
    if (offsets) {
        const cb_span *spans = result->spans.data;
        uint64_t offset = offsets[0] = 0;
        for (uint32_t row = 0; row < result->row_count; row++)
            offsets[row + 1] = offset += width ? width : spans[row].count;
    }
    if (result->distance_size == sizeof(double))
        copy_rows(result, width, ids, distances, sizeof(double), &(double){INFINITY});
    else if (ids || distances)
        copy_rows(result, width, ids, distances, sizeof(float), &(float){INFINITY});
    return CLOSEBY_OK;
}
