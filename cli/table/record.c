#include "table/record.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

size_t line_end(text input, size_t offset)
{
    while (offset < input.size && !is_break(input.start[offset]))
        offset++;
    return offset;
}

size_t line_after(text input, size_t offset)
{
    size_t end = line_end(input, offset);
    if (end + 1 < input.size && input.start[end] == '\r' && input.start[end + 1] == '\n')
        return end + 2;
    return smaller(end + 1, input.size);
}

size_t line_number(text input, size_t offset)
{
    size_t number = 1;
    for (size_t at = 0; line_end(input, at) < offset; at = line_after(input, at))
        number++;
    return number;
}

/// As in #N/A, #DIV/0! and #NAME?, with a further field after it.
static bool is_spreadsheet_error(text line)
{
    size_t end = 1;
    while (end < line.size && (isupper((unsigned char)line.start[end]) || line.start[end] == '/' ||
                               line.start[end] == '0'))
        end++;
    bool marked = end > 1 && end < line.size && (line.start[end] == '!' || line.start[end] == '?');
    if (!marked && !text_equal((text){line.start, end}, text_of("#N/A")))
        return false;
    end += marked;
    return end < line.size && strchr(",;|\t ", line.start[end]);
}

bool line_is_comment(text input, size_t offset, comments policy)
{
    while (offset < input.size && is_blank(input.start[offset]))
        offset++;
    if (offset == input.size || input.start[offset] != '#' || policy == COMMENTS_NO)
        return false;
    return policy == COMMENTS_YES || !is_spreadsheet_error(text_from(input, offset));
}

void record_init(record *row)
{
    *row = (record){0};
    csv_init(&row->parser, 0);
    csv_set_blk_size(&row->parser, 1 << 16);
}

void record_free(record *row)
{
    free(row->slices.data);
    texts_free(&row->unquoted);
    csv_free(&row->parser);
}

static inline void add_field(record *row, text field)
{
    // Padding is a blank or, for a no-break space, a byte past ASCII.
    if (field.size > 0 &&
        ((signed char)field.start[0] <= ' ' || (signed char)field.start[field.size - 1] <= ' '))
        field = text_trim(field);
    *(text *)buffer_extend(&row->slices, sizeof field) = field;
}

/// Most lines have no quotes, so that their fields can stay where they are. False for the others.
static bool split_plain(record *row, text input, char separator)
{
    bool blanks = separator == ' ';
    char other_separator = (char)(blanks ? '\t' : separator);
    size_t start = row->start;
    for (size_t at = start;; at++) {
        char c = (char)(at < input.size ? input.start[at] : '\n');
        if (c > '"' && c != separator)
            continue;
        if (c == '"')
            return false;
        if (c != separator && c != other_separator && !is_break(c))
            continue;
        if (at > start || !blanks)
            add_field(row, (text){input.start + start, at - start});
        start = at + 1;
        if (is_break(c)) {
            row->next = line_after(input, at);
            return true;
        }
    }
}

static void take_field(void *field, size_t size, void *context)
{
    record *row = context;
    if (field || csv_get_delim(&row->parser) != ' ')
        texts_add(&row->unquoted, (text){field, size});
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    ((record *)context)->complete = true;
}

static bool feed(record *row, text bytes)
{
    size_t taken = csv_parse(&row->parser, bytes.start, bytes.size, take_field, end_record, row);
    if (taken < bytes.size && csv_error(&row->parser) != CSV_EPARSE)
        fail("out of memory");
    return taken == bytes.size;
}

static bool split_quoted(record *row, text input, char separator)
{
    row->slices.size = row->unquoted.bytes.size = row->unquoted.ends.size = 0;
    row->complete = false;
    row->next = row->start;
    csv_set_delim(&row->parser, (unsigned char)separator);
    // A stray quote, as in 5" nail, is harmless within a line. Past the end of the line it could
    // swallow whole rows, so that the rules are strict from there on.
    csv_set_opts(&row->parser, CSV_EMPTY_IS_NULL);
    bool valid = true;
    while (valid && !row->complete && row->next < input.size) {
        size_t start = row->next;
        row->next = line_after(input, start);
        valid = feed(row, (text){input.start + start, row->next - start});
        csv_set_opts(&row->parser, CSV_EMPTY_IS_NULL | CSV_STRICT);
    }
    if (valid && !row->complete)
        feed(row, text_of("\n"));
    csv_fini(&row->parser, NULL, NULL, NULL);
    for (size_t which = 0; which < texts_count(&row->unquoted); which++)
        add_field(row, texts_get(&row->unquoted, which));
    return row->complete;
}

bool record_read(record *row, text input, size_t offset, char separator)
{
    row->start = offset;
    row->slices.size = 0;
    bool valid = split_plain(row, input, separator) || split_quoted(row, input, separator);
    row->fields = row->slices.data;
    row->count = row->slices.size / sizeof(text);
    return valid;
}

size_t record_width(const record *row)
{
    size_t width = row->count;
    while (width > 0 && row->fields[width - 1].size == 0)
        width--;
    return width;
}
