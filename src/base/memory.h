// Reusable blocks from the host's allocator.
#ifndef CLOSEBY_BASE_MEMORY_H
#define CLOSEBY_BASE_MEMORY_H

#include "base/compiler.h"
#include "closeby.h"

/// An allocator, and the bytes that are out on loan from it.
typedef struct cb_heap {
    closeby_allocator allocator;
    size_t bytes;
} cb_heap;

/// Memory that is kept from frame to frame. Zeroed means empty.
typedef struct cb_buffer {
    void *data;  ///< Aligned to a cache line.
    size_t size; ///< Usable bytes. CB_SLACK more follow, so that a whole vector can overhang.
    void *block;
} cb_buffer;

enum { CB_SLACK = 256 };

/// NULL gives libc. Fails if the allocator lacks a function.
bool cb_heap_init(cb_heap *heap, const closeby_allocator *allocator);

/// Zeroed memory for an object, or NULL.
void *cb_allocate(cb_heap *heap, size_t size);
/// `heap` may lie inside `object`.
void cb_release(cb_heap *heap, void *object, size_t size);

bool cb_buffer_grow(cb_heap *heap, cb_buffer *buffer, uint64_t size, size_t keep);
void cb_buffer_free(cb_heap *heap, cb_buffer *buffer);

/// Makes room for `size` bytes, preserving the first `keep`. On failure nothing changes.
static inline bool cb_reserve(cb_heap *heap, cb_buffer *buffer, uint64_t size, size_t keep)
{
    return (buffer->data && size <= buffer->size) || cb_buffer_grow(heap, buffer, size, keep);
}

static inline void cb_buffer_swap(cb_buffer *a, cb_buffer *b)
{
    cb_buffer first = *a;
    *a = *b;
    *b = first;
}

#endif
