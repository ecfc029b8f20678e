// Pairs that began and ended: each frame's pairs are sorted, then merged with the last frame's.
#include "base/answer.h"

#include <string.h>

struct closeby_changes {
    cb_heap heap;
    cb_buffer known, fresh, spare; ///< Pairs as 64-bit keys: the first id above the second.
    cb_buffer began, ended;
    size_t known_count, began_count, ended_count;
};

closeby_status closeby_changes_create(const closeby_allocator *allocator, closeby_changes **changes)
{
    cb_heap heap;
    if (!changes)
        return CLOSEBY_ERROR_ARGUMENT;
    *changes = NULL;
    if (!cb_heap_init(&heap, allocator))
        return CLOSEBY_ERROR_ARGUMENT;
    *changes = cb_allocate(&heap, sizeof **changes);
    if (!*changes)
        return CLOSEBY_ERROR_MEMORY;
    (*changes)->heap = heap;
    return CLOSEBY_OK;
}

void closeby_changes_destroy(closeby_changes *changes)
{
    if (!changes)
        return;
    cb_buffer_free(&changes->heap, &changes->known);
    cb_buffer_free(&changes->heap, &changes->fresh);
    cb_buffer_free(&changes->heap, &changes->spare);
    cb_buffer_free(&changes->heap, &changes->began);
    cb_buffer_free(&changes->heap, &changes->ended);
    cb_release(&changes->heap, changes, sizeof *changes);
}

/// A radix sort into `fresh`, which skips the bits that no id uses.
static void sort_pairs(closeby_changes *changes, const uint32_t *pairs, size_t count)
{
    enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };
    uint64_t *keys = changes->fresh.data, varying = 0;
    for (size_t at = 0; at < count; at++) {
        keys[at] = (uint64_t)pairs[2 * at] << 32 | pairs[2 * at + 1];
        varying |= keys[at] ^ keys[0];
    }
    for (int shift = 0; shift < 64;) {
        if (!(varying >> shift & 1)) {
            shift++;
            continue;
        }
        const uint64_t *from = changes->fresh.data;
        uint64_t *to = changes->spare.data;
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t at = 0; at < count; at++)
            starts[(from[at] >> shift & (DIGITS - 1)) + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t at = 0; at < count; at++)
            to[starts[from[at] >> shift & (DIGITS - 1)]++] = from[at];
        cb_buffer_swap(&changes->fresh, &changes->spare);
        shift += DIGIT_BITS;
    }
}

/// Writes the pairs that are in `these` and not in `those`, and returns their number.
static size_t subtract(const uint64_t *these, size_t count, const uint64_t *those,
                       size_t those_count, uint32_t *pairs)
{
    size_t kept = 0;
    for (size_t at = 0, other = 0; at < count; at++) {
        while (other < those_count && those[other] < these[at])
            other++;
        if (other < those_count && those[other] == these[at]) {
            other++;
            continue;
        }
        pairs[2 * kept] = (uint32_t)(these[at] >> 32);
        pairs[2 * kept++ + 1] = (uint32_t)these[at];
    }
    return kept;
}

closeby_status closeby_changes_update(closeby_changes *changes, const closeby_result *pairs)
{
    size_t count;
    const uint32_t *ids = closeby_result_pairs(pairs, &count);
    if (!changes || !ids)
        return CLOSEBY_ERROR_ARGUMENT;
    // The buffers trade places, so they settle only if all have one size.
    uint64_t size = MAX(pairs->capacity, changes->known_count) * sizeof(uint64_t);
    cb_heap *heap = &changes->heap;
    if (!cb_reserve(heap, &changes->fresh, size, 0) ||
        !cb_reserve(heap, &changes->spare, size, 0) ||
        !cb_reserve(heap, &changes->known, size, changes->known_count * sizeof(uint64_t)) ||
        !cb_reserve(heap, &changes->began, size, changes->began_count * sizeof(uint64_t)) ||
        !cb_reserve(heap, &changes->ended, size, changes->ended_count * sizeof(uint64_t)))
        return CLOSEBY_ERROR_MEMORY;
    sort_pairs(changes, ids, count);
    const uint64_t *fresh = changes->fresh.data, *known = changes->known.data;
    changes->began_count = subtract(fresh, count, known, changes->known_count, changes->began.data);
    changes->ended_count = subtract(known, changes->known_count, fresh, count, changes->ended.data);
    cb_buffer_swap(&changes->known, &changes->fresh);
    changes->known_count = count;
    return CLOSEBY_OK;
}

const uint32_t *closeby_changes_began(const closeby_changes *changes, size_t *count)
{
    if (count)
        *count = changes ? changes->began_count : 0;
    return changes ? changes->began.data : NULL;
}

const uint32_t *closeby_changes_ended(const closeby_changes *changes, size_t *count)
{
    if (count)
        *count = changes ? changes->ended_count : 0;
    return changes ? changes->ended.data : NULL;
}
