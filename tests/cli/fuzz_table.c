// A libFuzzer target for the table reader. The last byte chooses the options; the rest is the file.
#include "table/table.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static table_format format_for(uint8_t bits)
{
    static const char *const names[][2] = {{"2", "1"}, {"a", "b"}};
    table_format format = {.id = bits & 1 ? "id" : NULL,
                           .by = bits & 2 ? "1" : NULL,
                           .decimal = (bits & 0xC0) == 0xC0 ? MARK_COMMA : MARK_UNSTATED,
                           .skip = (bits & 0xC0) == 0x80,
                           .separator = (bits & 0xC0) == 0x40 ? ' ' : 0,
                           .comments = (comments)((bits >> 4 & 3) % 3)};
    for (; bits & 4 && format.column_count < 2; format.column_count++)
        format.columns[format.column_count] = text_of(names[bits >> 3 & 1][format.column_count]);
    return format;
}

static bool same_bytes(buffer a, buffer b)
{
    return text_equal((text){a.data, a.size}, (text){b.data, b.size});
}

static void check_rows(const table *read)
{
    const columns *used = &read->layout.columns;
    const double *values = read->values.data;
    assert(read->values.size == read->count * used->count * sizeof(double));
    assert(texts_count(&read->ids) == (used->id == NO_COLUMN ? 0 : read->count));
    assert(texts_count(&read->by) == (used->by == NO_COLUMN ? 0 : read->count));
    for (size_t at = 0; at < read->count * used->count; at++)
        assert(fabs(values[at]) <= CLOSEBY_MAX_COORDINATE);
}

/// Without quotes and comments, every line of the body that has a digit must be a row.
static void check_none_dropped(text input, const table *read)
{
    if (memchr(input.start, '"', input.size) || memchr(input.start, '#', input.size))
        return;
    size_t lines = 0;
    for (size_t at = read->layout.body; at < input.size; at = line_after(input, at)) {
        bool digit = false;
        for (size_t end = line_end(input, at); at < end; at++)
            digit = digit || (input.start[at] >= '0' && input.start[at] <= '9');
        lines += digit;
    }
    assert(lines == read->count);
}

/// A label that is written as CSV reads back as one field, and as no formula.
static void check_labels(const texts *labels)
{
    record row;
    record_init(&row);
    buffer field = {0};
    for (size_t which = 0; which < texts_count(labels); which++) {
        text label = texts_get(labels, which);
        field.size = 0;
        append_csv(&field, label);
        bool valid = record_read(&row, (text){field.data, field.size}, 0, ',');
        assert(valid && row.count == 1 && row.next == field.size);
        assert(!text_starts_with(row.fields[0], "=") && !text_starts_with(row.fields[0], "@"));
        assert(text_equal(row.fields[0], label) || text_equal(text_from(row.fields[0], 1), label));
    }
    free(field.data);
    record_free(&row);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    text input = {(const char *)data, size - 1};
    table_format format = format_for(data[size - 1] ^ '\n'); // So that a plain file has no options.
    const workers alone = {.count = 1};
    table whole;
    table pieced;
    problem fault;
    problem pieced_fault;
    bool valid = table_parse(input, &format, &alone, 1, &whole, &fault);
    bool pieced_valid = table_parse(input, &format, &alone, 4, &pieced, &pieced_fault);
    assert(valid == pieced_valid);
    if (valid) {
        assert(same_bytes(whole.values, pieced.values));
        assert(same_bytes(whole.ids.bytes, pieced.ids.bytes));
        assert(same_bytes(whole.by.ends, pieced.by.ends));
        check_rows(&whole);
        check_none_dropped(input, &whole);
        check_labels(&whole.ids);
    } else {
        assert(fault.offset <= input.size && fault.offset == pieced_fault.offset);
        assert(fault.message[0] && strcmp(fault.message, pieced_fault.message) == 0);
    }
    table_free(&whole);
    table_free(&pieced);
    return 0;
}
