/// Numbers as text: exact, and the same in every locale.
#ifndef CLI_NUMBER_H
#define CLI_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The most characters that any function here writes.
enum { NUMBER_ROOM = 32 };

/// True if all the characters are one number. One that no double can hold reads as NaN.
bool number_read(const char *start, size_t size, double *value);

/// These write the shortest text that reads back as the same value, and return its end.
char *number_write(char *to, double value);
char *number_write_whole(char *to, uint32_t value);

#ifdef __cplusplus
}
#endif

#endif
