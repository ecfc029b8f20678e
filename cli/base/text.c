#include "base/text.h"

#include "base/number.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define REPLACEMENT "\xEF\xBF\xBD"

text text_of(const char *string)
{
    return (text){string, strlen(string)};
}

bool text_equal(text a, text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.start, b.start, a.size) == 0);
}

bool text_starts_with(text whole, const char *prefix)
{
    size_t size = strlen(prefix);
    return whole.size >= size && memcmp(whole.start, prefix, size) == 0;
}

text text_trim(text padded)
{
    text rest = padded;
    while (rest.size > 0) {
        char last = rest.start[rest.size - 1];
        if (rest.start[0] == ' ' || rest.start[0] == '\t')
            rest = text_from(rest, 1);
        else if (text_starts_with(rest, NO_BREAK_SPACE))
            rest = text_from(rest, 2);
        else if (last == ' ' || last == '\t')
            rest.size -= 1;
        else if (rest.size > 1 && text_starts_with(text_from(rest, rest.size - 2), NO_BREAK_SPACE))
            rest.size -= 2;
        else
            break;
    }
    return rest;
}

text text_next_part(text *list)
{
    const char *comma = memchr(list->start, ',', list->size);
    text part = {list->start, comma ? (size_t)(comma - list->start) : list->size};
    *list = comma ? text_from(*list, part.size + 1) : (text){NULL, 0};
    return text_trim(part);
}

void texts_add(texts *list, text added)
{
    buffer_append(&list->bytes, added.start, added.size);
    *(size_t *)buffer_extend(&list->ends, sizeof(size_t)) = list->bytes.size;
}

void texts_free(texts *list)
{
    free(list->bytes.data);
    free(list->ends.data);
    *list = (texts){0};
}

/// Takes one character from the front. A byte that is not UTF-8 gives REPLACEMENT.
static text take_character(text *rest, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)rest->start;
    size_t size = 1 + (size_t)(bytes[0] >= 0xC0) + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    bool valid = size <= rest->size && (size > 1 ? bytes[0] < 0xF8 : bytes[0] < 0x80);
    *code = size > 1 ? bytes[0] & (0x7FU >> size) : bytes[0];
    for (size_t at = 1; valid && at < size; at++) {
        valid = (bytes[at] & 0xC0) == 0x80;
        *code = *code << 6 | (bytes[at] & 0x3FU);
    }
    valid = valid && *code >= least[size] && *code <= 0x10FFFF && (*code & ~0x7FFU) != 0xD800;
    text taken = valid ? (text){rest->start, size} : text_of(REPLACEMENT);
    *rest = text_from(*rest, valid ? size : 1);
    *code = valid ? *code : 0xFFFD;
    return taken;
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

phrase excerpt(text whole)
{
    phrase shown = {{0}};
    size_t size = 0;
    while (whole.size > 0 && size < 100) {
        uint32_t code;
        text character = take_character(&whole, &code);
        if (is_control(code))
            character = text_of(code == '\t' ? " " : "?");
        memcpy(shown.chars + size, character.start, character.size);
        size += character.size;
    }
    if (whole.size > 0)
        memset(shown.chars + size, '.', 3);
    return shown;
}

phrase exact(double value)
{
    phrase digits = {{0}};
    number_write(digits.chars, value);
    return digits;
}

static bool looks_like_formula(text field)
{
    double value;
    if (number_read(field.start, field.size, &value) && isfinite(value))
        return false;
    for (size_t at = 0; at < field.size; at++)
        if ((unsigned char)field.start[at] > ' ')
            return strchr("=+-@", field.start[at]) != NULL;
    return false;
}

void append_csv(buffer *to, text field)
{
    bool formula = looks_like_formula(field);
    bool plain = !formula && field.size > 0;
    for (size_t at = 0; plain && at < field.size; at++)
        plain = (unsigned char)field.start[at] >= ' ' && !strchr("\",;#", field.start[at]);
    if (plain) {
        buffer_append(to, field.start, field.size);
        return;
    }
    // A leading apostrophe is how spreadsheets mark text.
    buffer marked = {0};
    buffer_append(&marked, "'", formula);
    buffer_append(&marked, field.start, field.size);
    size_t size = csv_write(NULL, 0, marked.data, marked.size);
    csv_write(buffer_extend(to, size), size, marked.data, marked.size);
    free(marked.data);
}

void write_xml(FILE *to, text content)
{
    while (content.size > 0) {
        uint32_t code;
        text character = take_character(&content, &code);
        if (code == '<' || code == '>' || code == '&' || code == '"' || code == '\t' ||
            code == '\n' || code == '\r')
            fprintf(to, "&#%u;", code);
        else if (is_control(code) || code == 0xFFFE || code == 0xFFFF)
            fputs(REPLACEMENT, to);
        else
            fwrite(character.start, 1, character.size, to);
    }
}

void write_json(FILE *to, text content)
{
    while (content.size > 0) {
        uint32_t code;
        text character = take_character(&content, &code);
        if (is_control(code) || code == '"' || code == '\\')
            fprintf(to, "\\u%04x", code);
        else
            fwrite(character.start, 1, character.size, to);
    }
}
