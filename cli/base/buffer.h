/// Memory. Running out of it ends the program.
#ifndef CLI_BUFFER_H
#define CLI_BUFFER_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Zeroed memory, for free().
void *allocate(size_t count, size_t size);

/// Bytes that grow. Starts zeroed, and ends with free(data).
typedef struct buffer {
    void *data;
    size_t size, capacity;
} buffer;

/// Makes room for `extra` more bytes.
void buffer_reserve(buffer *bytes, size_t extra);

/// Adds `size` bytes for the caller to fill.
static inline void *buffer_extend(buffer *bytes, size_t size)
{
    if (size >= bytes->capacity - bytes->size)
        buffer_reserve(bytes, size);
    bytes->size += size;
    return (char *)bytes->data + bytes->size - size;
}

void buffer_append(buffer *bytes, const void *from, size_t size);

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
