/// The user's text: slices of it, lists of it, and safe ways to write it.
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdio.h>

/// Bytes that something else owns, with no terminator.
typedef struct text {
    const char *start;
    size_t size;
} text;

text text_of(const char *string);
bool text_equal(text a, text b);
bool text_starts_with(text whole, const char *prefix);

static inline text text_from(text whole, size_t offset)
{
    return (text){whole.start + offset, whole.size - offset};
}

/// Without the spaces, tabs and no-break spaces at its ends.
text text_trim(text padded);

/// Cuts `*list` at its first comma and returns what came before. After the last part,
/// `list->start` is NULL.
text text_next_part(text *list);

/// A list that owns its texts. Starts zeroed.
typedef struct texts {
    buffer bytes, ends;
} texts;

void texts_add(texts *list, text added);
void texts_free(texts *list);

static inline size_t texts_count(const texts *list)
{
    return list->ends.size / sizeof(size_t);
}

static inline text texts_get(const texts *list, size_t which)
{
    const size_t *ends = list->ends.data;
    size_t start = which > 0 ? ends[which - 1] : 0;
    return (text){(const char *)list->bytes.data + start, ends[which] - start};
}

/// A short string that can be returned, for use within one expression.
typedef struct phrase {
    char chars[128];
} phrase;

/// The start of a text, fit for a terminal.
phrase excerpt(text whole);

/// The shortest digits that read back as `value`.
phrase exact(double value);

/// Adds a CSV field that no spreadsheet takes for a formula.
void append_csv(buffer *to, text field);

/// These write U+FFFD for what the format cannot hold. Neither adds quotes.
void write_xml(FILE *to, text content);
void write_json(FILE *to, text content);

#endif
