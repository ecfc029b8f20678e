#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): declares madvise.
#endif

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum { CACHE_LINE = 64, OVERHEAD = CACHE_LINE + CB_SLACK };

static void *libc_allocate(void *context, size_t size)
{
    (void)context;
    char *block = malloc(size);
#ifdef MADV_HUGEPAGE
    // With small pages, the first frame of a large index is mostly page faults.
    const size_t page = 4096, huge_page = 2 << 20;
    size_t skip = -(uintptr_t)block & (page - 1);
    if (block && size >= huge_page + page)
        madvise(block + skip, (size - skip) & ~(page - 1), MADV_HUGEPAGE);
#endif
    return block;
}

static void libc_release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}

bool cb_heap_init(cb_heap *heap, const closeby_allocator *allocator)
{
    heap->allocator = allocator ? *allocator : (closeby_allocator){libc_allocate, libc_release, 0};
    heap->bytes = 0;
    return heap->allocator.allocate && heap->allocator.release;
}

static void *borrow(cb_heap *heap, size_t size)
{
    void *block = heap->allocator.allocate(heap->allocator.context, size);
    if (block)
        heap->bytes += size;
    return block;
}

void *cb_allocate(cb_heap *heap, size_t size)
{
    void *object = borrow(heap, size);
    return object ? memset(object, 0, size) : NULL;
}

void cb_release(cb_heap *heap, void *object, size_t size)
{
    if (!object)
        return;
    heap->bytes -= size;
    heap->allocator.release(heap->allocator.context, object, size);
}

bool cb_buffer_grow(cb_heap *heap, cb_buffer *buffer, uint64_t size, size_t keep)
{
    // Headroom lets counts waver from frame to frame without another allocation.
    size += size / 8 + CACHE_LINE;
    if (size > SIZE_MAX / 2)
        return false;
    char *block = borrow(heap, (size_t)size + OVERHEAD);
    if (!block)
        return false;
    char *data = block + (-(uintptr_t)block & (CACHE_LINE - 1));
    if (buffer->data)
        memcpy(data, buffer->data, MIN(keep, buffer->size));
    cb_buffer_free(heap, buffer);
    *buffer = (cb_buffer){data, (size_t)size, block};
    return true;
}

void cb_buffer_free(cb_heap *heap, cb_buffer *buffer)
{
    cb_release(heap, buffer->block, buffer->size + OVERHEAD);
    *buffer = (cb_buffer){0};
}
