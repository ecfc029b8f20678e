// Messages that say where a call went wrong.
#ifndef CLOSEBY_BASE_STATUS_H
#define CLOSEBY_BASE_STATUS_H

#include "base/compiler.h"
#include "closeby.h"

typedef struct cb_message {
    char text[200];
} cb_message;

/// Writes "<subject> <number>: <the status's text>", and returns the status.
closeby_status cb_fail_at(cb_message *message, closeby_status status, const char *subject,
                          uint32_t number);
/// Writes "row <row>, id <id>: <the status's text>", and returns the status.
closeby_status cb_fail_id(cb_message *message, closeby_status status, uint32_t row, uint32_t id);
/// Writes the reason, or if that is NULL the status's text, and returns the status.
closeby_status cb_fail(cb_message *message, closeby_status status, const char *reason);

/// Returns from the calling function unless the status is CLOSEBY_OK.
#define CB_TRY(call)                                                                               \
    do {                                                                                           \
        closeby_status tried = (call);                                                             \
        if (UNLIKELY(tried != CLOSEBY_OK))                                                         \
            return tried;                                                                          \
    } while (0)

#endif
