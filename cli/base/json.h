/// Writes one indented JSON value. `key` is NULL for the outermost value and inside arrays.
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "base/text.h"

typedef struct json {
    FILE *file;
    int depth;
    bool after_value;
} json;

/// `bracket` is one of {[ to open and one of ]} to close.
void json_open(json *out, const char *key, char bracket);
void json_close(json *out, char bracket);

/// NaN is written as null.
void json_number(json *out, const char *key, double value);
void json_bool(json *out, const char *key, bool value);
void json_text(json *out, const char *key, text value);
void json_string(json *out, const char *key, const char *value);

#endif
