#include "base/status.h"

#include <string.h>

const char *closeby_version(void)
{
    return CLOSEBY_VERSION;
}

const char *closeby_status_text(closeby_status status)
{
    switch (status) {
    case CLOSEBY_OK:
        return "no error";
    case CLOSEBY_ERROR_ARGUMENT:
        return "a pointer is missing, an option is invalid, or a reserved field is not zero";
    case CLOSEBY_ERROR_MEMORY:
        return "out of memory";
    case CLOSEBY_ERROR_NOT_FINITE:
        return "a value is NaN or infinite";
    case CLOSEBY_ERROR_RANGE:
        return "a value is past the limit of 1e18";
    case CLOSEBY_ERROR_NEGATIVE:
        return "a radius, length, speed or time is negative";
    case CLOSEBY_ERROR_INVERTED_BOX:
        return "a box is inverted: its min is above its max";
    case CLOSEBY_ERROR_UNKNOWN_ID:
        return "no item has this id";
    case CLOSEBY_ERROR_DUPLICATE_ID:
        return "another item has this id";
    case CLOSEBY_ERROR_TOO_MANY:
        return "a count is past its limit: 268435456 items, queries or k, 32 planes, 64 threads, "
               "2147483648 entries";
    case CLOSEBY_ERROR_TOO_LARGE:
        return "the answer is past the limit on stored entries (max_entries, by default "
               "268435456): raise it, count only, or ask for a range of rows";
    case CLOSEBY_ERROR_MISMATCH:
        return "the shape, dimension or precision is not that of the index";
    case CLOSEBY_ERROR_THREAD:
        return "a thread could not start";
    case CLOSEBY_ERROR_CONE:
        return "a cone needs a direction that is not 0, and a cosine from -1 to 1";
    }
    return "unknown status";
}

// snprintf would bring all of stdio into a WebAssembly module, and depends on the locale.
static void append(cb_message *message, const char *text)
{
    size_t used = strlen(message->text);
    size_t length = MIN(strlen(text), sizeof message->text - 1 - used);
    memcpy(message->text + used, text, length);
    message->text[used + length] = '\0';
}

static void append_number(cb_message *message, uint32_t number)
{
    char digits[12] = {0};
    char *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    *--first = ' ';
    append(message, first);
}

static closeby_status append_status(cb_message *message, closeby_status status)
{
    append(message, ": ");
    append(message, closeby_status_text(status));
    return status;
}

closeby_status cb_fail(cb_message *message, closeby_status status, const char *reason)
{
    message->text[0] = '\0';
    append(message, reason ? reason : closeby_status_text(status));
    return status;
}

closeby_status cb_fail_at(cb_message *message, closeby_status status, const char *subject,
                          uint32_t number)
{
    cb_fail(message, status, subject);
    append_number(message, number);
    return append_status(message, status);
}

closeby_status cb_fail_id(cb_message *message, closeby_status status, uint32_t row, uint32_t id)
{
    cb_fail(message, status, "row");
    append_number(message, row);
    append(message, ", id");
    append_number(message, id);
    return append_status(message, status);
}
