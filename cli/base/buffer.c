#include "base/buffer.h"

#include "base/report.h"

#include <stdlib.h>
#include <string.h>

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
}

void buffer_append(buffer *bytes, const void *from, size_t size)
{
    void *to = buffer_extend(bytes, size);
    if (size > 0)
        memcpy(to, from, size);
}
