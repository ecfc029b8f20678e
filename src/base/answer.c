// Each worker fills its own region of the result with whichever pieces of the work it takes. Only
// when all regions are full is the answer counted and the memory grown, on the calling thread.
#include "base/answer.h"

#include <string.h>

enum { OVERHANG = 16, SAMPLE_STEP = 16 };

#define UNANSWERED UINT64_MAX

typedef struct piece {
    uint64_t count;
    uint32_t start;
    uint32_t offset; ///< Its place among all pairs.
} piece;

typedef struct filling {
    closeby_result *result;
    const cb_work *work;
    piece *pieces;
    uint32_t piece_count;
    uint32_t step; ///< Counting: every step-th piece is taken.
    uint64_t counted;
    cb_shares shares;
    struct region {
        uint64_t used, end;
    } regions[CLOSEBY_MAX_THREADS];
} filling;

static void answer_piece(const filling *fill, uint64_t number, uint32_t worker, cb_sink *sink)
{
    const cb_work *work = fill->work;
    uint64_t first = work->first + number * work->grain;
    work->task(work->job, (uint32_t)first, (uint32_t)MIN(first + work->grain, work->end), worker,
               sink);
}

static void count_pieces(void *job, uint32_t worker)
{
    filling *fill = job;
    for (uint32_t turn = 0, number; cb_take_piece(&fill->shares, worker, &turn, &number);) {
        number = number * fill->step + fill->step / 2;
        cb_sink sink = {0};
        answer_piece(fill, number, worker, &sink);
        fill->pieces[number].count = sink.used;
        uint64_t counted = ATOMIC_ADD(&fill->counted, sink.used) + sink.used;
        if (fill->result->stored && counted > fill->work->max_entries)
            return;
    }
}

static void forget_pieces(filling *fill)
{
    for (uint32_t number = 0; number < fill->piece_count; number++)
        fill->pieces[number].count = UNANSWERED;
}

static uint64_t count_hits(filling *fill, uint32_t step)
{
    forget_pieces(fill);
    fill->step = step;
    cb_share_out(&fill->shares, fill->piece_count / step, fill->work->workers.count);
    fill->counted = 0;
    cb_run(&fill->work->workers, count_pieces, fill);
    return fill->counted;
}

static void store_pieces(void *job, uint32_t worker)
{
    filling *fill = job;
    const closeby_result *result = fill->result;
    struct region *region = &fill->regions[worker];
    for (uint32_t turn = 0, number;
         region->end && cb_take_piece(&fill->shares, worker, &turn, &number);) {
        if (fill->pieces[number].count != UNANSWERED)
            continue;
        cb_sink sink = {result->ids.data, result->form == CB_ROWS ? NULL : result->owners.data,
                        result->distance_size ? result->distances.data : NULL, region->used,
                        region->end};
        answer_piece(fill, number, worker, &sink);
        if (sink.used > region->end) {
            region->end = 0;
            return;
        }
        fill->pieces[number] = (piece){sink.used - region->used, (uint32_t)region->used, 0};
        region->used = sink.used;
    }
}

/// Returns whether everything fitted, and then sets the total.
static bool store_hits(filling *fill, const cb_workers *workers)
{
    uint64_t share = fill->result->capacity / workers->count;
    if (share <= OVERHANG)
        return false;
    for (uint32_t worker = 0; worker < workers->count; worker++)
        fill->regions[worker] = (struct region){worker * share, (worker + 1) * share - OVERHANG};
    forget_pieces(fill);
    for (;;) {
        cb_share_out(&fill->shares, fill->piece_count, workers->count);
        cb_run(workers, store_pieces, fill);
        uint64_t total = 0, extent = 0;
        uint32_t number = 0;
        for (; number < fill->piece_count && fill->pieces[number].count != UNANSWERED; number++) {
            fill->pieces[number].offset = (uint32_t)total;
            total += fill->pieces[number].count;
            extent = MAX(extent, fill->pieces[number].start + fill->pieces[number].count);
        }
        if (number == fill->piece_count) {
            fill->result->total = total;
            fill->result->extent = extent;
            return true;
        }
        bool room_left = false;
        for (uint32_t worker = 0; worker < workers->count; worker++)
            room_left |= fill->regions[worker].end != 0;
        if (!room_left)
            return false;
    }
}

/// A capacity at which `total` hits fit however the pieces fall, unless that would double it.
static uint64_t safe_capacity(const filling *fill, uint64_t total)
{
    uint64_t largest = 0, workers = fill->work->workers.count;
    for (uint32_t number = 0; number < fill->piece_count; number++)
        if (fill->pieces[number].count != UNANSWERED)
            largest = MAX(largest, fill->pieces[number].count);
    return total + MIN((workers - 1) * largest, total) + workers * 2 * OVERHANG;
}

/// Keeps what is stored if `keep` is SIZE_MAX.
static bool reserve_hits(closeby_result *result, uint64_t capacity, size_t keep)
{
    cb_heap *heap = &result->heap;
    if (!cb_reserve(heap, &result->ids, MIN(capacity, UINT32_MAX) * sizeof(uint32_t), keep))
        return false;
    capacity = MIN(result->ids.size / sizeof(uint32_t), UINT32_MAX);
    result->capacity = capacity;
    return (result->form == CB_ROWS ||
            cb_reserve(heap, &result->owners, capacity * sizeof(uint32_t), keep)) &&
           (!result->distance_size ||
            cb_reserve(heap, &result->distances, capacity * result->distance_size, keep));
}

static closeby_status store_answer(filling *fill)
{
    closeby_result *result = fill->result;
    const cb_work *work = fill->work;
    uint64_t guess = work->expected;
    forget_pieces(fill);
    if (!guess && !result->ids.data && fill->piece_count >= SAMPLE_STEP)
        guess = count_hits(fill, SAMPLE_STEP) * SAMPLE_STEP * 9 / 8;
    if (!guess && !result->ids.data)
        guess = MIN(8 * (uint64_t)(work->end - work->first), 1 << 16);
    if (guess <= work->max_entries) {
        uint64_t imbalance = work->workers.count > 1 ? guess / 8 : 0;
        if (!reserve_hits(result, safe_capacity(fill, guess + imbalance), 0))
            return CLOSEBY_ERROR_MEMORY;
        if (store_hits(fill, &work->workers)) {
            if (result->total > work->max_entries)
                return CLOSEBY_ERROR_TOO_LARGE;
            // It may have fitted by luck, and the same frame must never allocate later.
            bool safe = reserve_hits(result, safe_capacity(fill, result->total), SIZE_MAX);
            return safe ? CLOSEBY_OK : CLOSEBY_ERROR_MEMORY;
        }
    }
    uint64_t total = work->expected ? work->expected : count_hits(fill, 1);
    if (total > work->max_entries)
        return CLOSEBY_ERROR_TOO_LARGE;
    if (!reserve_hits(result, safe_capacity(fill, total + total / 8), 0))
        return CLOSEBY_ERROR_MEMORY;
    if (!store_hits(fill, &work->workers))
        store_hits(fill, &(cb_workers){.count = 1});
    return CLOSEBY_OK;
}

KERNEL void interleave(uint32_t *restrict pairs, const uint32_t *restrict owners,
                       const uint32_t *restrict ids, size_t count, bool ordered)
{
    // Blocks of a fixed size are what compilers vectorise at -O2.
    enum { BLOCK = 8 };
    size_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK, pairs += 2 * BLOCK)
        for (size_t lane = 0; lane < BLOCK; lane++) {
            uint32_t a = owners[at + lane], b = ids[at + lane];
            pairs[2 * lane] = ordered ? a : MIN(a, b);
            pairs[2 * lane + 1] = ordered ? b : MAX(a, b);
        }
    for (; at < count; at++) {
        *pairs++ = ordered ? owners[at] : MIN(owners[at], ids[at]);
        *pairs++ = ordered ? ids[at] : MAX(owners[at], ids[at]);
    }
}

static void join_pieces(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const filling *fill = job;
    const closeby_result *result = fill->result;
    for (const piece *from = fill->pieces + first; from < fill->pieces + end; from++) {
        uint32_t *pairs = (uint32_t *)result->pairs.data + 2 * (size_t)from->offset;
        const uint32_t *owners = (const uint32_t *)result->owners.data + from->start;
        const uint32_t *ids = (const uint32_t *)result->ids.data + from->start;
        if (result->form == CB_ORDERED_PAIRS)
            interleave(pairs, owners, ids, (size_t)from->count, true);
        else
            interleave(pairs, owners, ids, (size_t)from->count, false);
        size_t size = result->distance_size;
        if (size)
            memcpy((char *)result->pair_distances.data + from->offset * size,
                   (const char *)result->distances.data + from->start * size,
                   (size_t)from->count * size);
    }
}

closeby_status cb_answer(closeby_result *result, const cb_work *work)
{
    filling fill;
    fill.result = result;
    fill.work = work;
    fill.piece_count =
        (uint32_t)(((uint64_t)work->end - work->first + work->grain - 1) / work->grain);
    if (!cb_reserve(&result->heap, &result->pieces, (uint64_t)fill.piece_count * sizeof(piece), 0))
        return CLOSEBY_ERROR_MEMORY;
    fill.pieces = result->pieces.data;
    if (!result->stored) {
        result->total = count_hits(&fill, 1);
        return CLOSEBY_OK;
    }
    CB_TRY(store_answer(&fill));
    if (result->form == CB_ROWS)
        return CLOSEBY_OK;
    // Sized by the capacity, which settles, and not by the total, which wavers.
    if (!cb_reserve(&result->heap, &result->pairs, result->capacity * 2 * sizeof(uint32_t), 0) ||
        !cb_reserve(&result->heap, &result->pair_distances,
                    result->capacity * result->distance_size, 0))
        return CLOSEBY_ERROR_MEMORY;
    cb_for(&work->workers, fill.piece_count, 4, join_pieces, &fill);
    return CLOSEBY_OK;
}
