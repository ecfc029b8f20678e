#define _DEFAULT_SOURCE // Declares madvise.

#include "base/buffer.h"

#include "base/report.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *granted(void *block)
{
    if (!block)
        fail("out of memory");
    return block;
}

void *allocate(size_t count, size_t size)
{
    return granted(calloc(larger(count, 1), size));
}

void buffer_reserve(buffer *bytes, size_t extra)
{
    if (extra < bytes->capacity - bytes->size)
        return;
    bytes->capacity = larger(bytes->size + extra + 64, bytes->capacity + bytes->capacity / 2);
    bytes->data = granted(realloc(bytes->data, bytes->capacity));
#ifdef MADV_HUGEPAGE
    // With small pages, faults take a quarter of the time on a large table. The advice covers the
    // block's first page too, since realloc() has to copy a mapping that is split.
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    uintptr_t start = (uintptr_t)bytes->data;
    if (bytes->capacity >= 2 * (size_t)HUGE_PAGE)
        madvise((void *)(start - start % PAGE), start % PAGE + bytes->capacity, MADV_HUGEPAGE);
#endif
}

void buffer_append(buffer *bytes, const void *from, size_t size)
{
    void *to = buffer_extend(bytes, size);
    if (size > 0)
        memcpy(to, from, size);
}
