// A header is a line that names the coordinates, under some separator that also suits the row below
// it. Titles and comments often mention x and y too, so that the row below decides between them.
#include "table/layout.h"

#include "table/decimal.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NOWHERE SIZE_MAX

/// Lines that can come before the header, blank ones and comments aside.
enum { MAX_TITLES = 200 };

/// What speaks for a line as the header. A greater sum wins.
enum { NAMES_COLUMNS = 1, SPLITS_NEXT_ROW = 2, NO_COMMENT = 4, FITS_NEXT_ROW = 8 };

typedef struct place {
    size_t offset;
    char separator;
} place;

typedef struct scan {
    text input;
    const table_format *format;
    const char *separators; ///< In order of trust: a comma or a blank can be part of a value.
    size_t top;
    record header, row;
    problem *fault;
} scan;

bool layout_fits(const layout *plan, const record *row)
{
    return row->count >= plan->width && record_width(row) <= texts_count(&plan->names);
}

bool layout_reads(const layout *plan, const record *row)
{
    bool reads = layout_fits(plan, row);
    for (uint32_t which = 0; reads && which < plan->columns.count; which++)
        reads = is_number(row->fields[plan->columns.values[which]]);
    return reads;
}

static bool check_encoding(text input, problem *fault)
{
    static const char utf16[] = "this file is UTF-16 or UTF-32. Save it as UTF-8, or pass it "
                                "through `iconv -f UTF-16 -t UTF-8`";
    static const struct {
        const char *start, *advice;
    } signatures[] = {
        {"\xFF\xFE", utf16},
        {"\xFE\xFF", utf16},
        {"PK\3\4", "this is a workbook or a zip archive. Save the table as CSV"},
        {"\xD0\xCF\x11\xE0", "this is a workbook. Save the table as CSV"},
        {"\x1F\x8B", "this file is compressed. Pipe it in: zcat FILE | closeby COMMAND -"},
    };
    for (size_t which = 0; which < COUNT_OF(signatures); which++)
        if (text_starts_with(input, signatures[which].start))
            return complain(fault, 0, 0, "%s", signatures[which].advice);
    if (memchr(input.start, 0, smaller(input.size, 2)))
        return complain(fault, 0, 0, "%s", utf16);
    return true;
}

static text line_at(const scan *in, size_t offset)
{
    return (text){in->input.start + offset, line_end(in->input, offset) - offset};
}

static bool is_comment(const scan *in, size_t offset)
{
    return line_is_comment(in->input, offset, in->format->comments);
}

/// The first line from `offset` on that holds more than separators.
static size_t skip_blank_lines(const scan *in, size_t offset)
{
    for (; offset < in->input.size; offset = line_after(in->input, offset)) {
        text line = line_at(in, offset);
        for (size_t at = 0; at < line.size; at++)
            if (!strchr(" \t\"", line.start[at]) && !strchr(in->separators, line.start[at]))
                return offset;
    }
    return offset;
}

static size_t next_line(const scan *in, size_t offset)
{
    return skip_blank_lines(in, line_after(in->input, offset));
}

static size_t skip_comments(const scan *in, size_t offset)
{
    while (is_comment(in, offset))
        offset = next_line(in, offset);
    return offset;
}

static size_t count_numbers(const record *row)
{
    size_t numbers = 0;
    for (size_t column = 0; column < row->count; column++)
        numbers += is_number(row->fields[column]);
    return numbers;
}

static bool read_row(scan *in, place at)
{
    return record_read(&in->row, in->input, at.offset, at.separator);
}

/// Reads a line as names: without its comment mark, and without units that blanks cut off.
static bool read_names(scan *in, place at)
{
    record *header = &in->header;
    size_t start = at.offset;
    if (is_comment(in, start)) {
        start = (size_t)(text_trim(line_at(in, start)).start - in->input.start);
        while (start < in->input.size && in->input.start[start] == '#')
            start++;
    }
    if (!record_read(header, in->input, start, at.separator))
        return false;
    size_t kept = 0;
    for (size_t column = 0; column < header->count; column++)
        if (at.separator != ' ' || !is_unit(header->fields[column]))
            header->fields[kept++] = header->fields[column];
    header->count = kept;
    return true;
}

/// Makes a layout of the names that were read last.
static match adopt_names(scan *in, const table_format *format, place at, layout *made)
{
    match outcome = columns_match(format, &in->header, &made->columns, in->fault);
    if (outcome == MATCH_NONE)
        return outcome;
    texts_free(&made->names);
    for (size_t column = 0; column < in->header.count; column++)
        texts_add(&made->names, in->header.fields[column]);
    made->separator = at.separator;
    made->model = at.offset;
    made->body = in->header.next;
    made->width = record_width(&in->header);
    const columns *used = &made->columns;
    for (uint32_t which = 0; which < used->count; which++)
        made->width = larger(made->width, used->values[which] + 1);
    made->width = larger(made->width, used->id == NO_COLUMN ? 0 : used->id + 1);
    made->width = larger(made->width, used->by == NO_COLUMN ? 0 : used->by + 1);
    return outcome;
}

/// Columns that are chosen by position are found in any line, but a header has distinct words
/// there.
static bool names_are_words(const layout *plan)
{
    const size_t *used = plan->columns.values;
    for (uint32_t which = 0; which < plan->columns.dims; which++) {
        text name = texts_get(&plan->names, used[which]);
        bool repeated = which > 0 && used[which] != used[which - 1] &&
                        text_equal(name, texts_get(&plan->names, used[which - 1]));
        if (name.size == 0 || is_number(name) || repeated)
            return false;
    }
    return true;
}

/// `first_row` is the first line from here on that is no comment.
static int rate_as_header(scan *in, place at, size_t first_row, layout *scratch)
{
    if (!read_names(in, at) || adopt_names(in, in->format, at, scratch) == MATCH_NONE ||
        !names_are_words(scratch))
        return 0;
    bool comment = at.offset != first_row;
    size_t below = comment ? first_row : skip_comments(in, skip_blank_lines(in, scratch->body));
    int rating = NAMES_COLUMNS | (comment ? 0 : NO_COMMENT);
    if (below == in->input.size)
        return rating | SPLITS_NEXT_ROW;
    if (read_row(in, (place){below, at.separator}) && in->row.count > 1)
        rating |= SPLITS_NEXT_ROW;
    if (layout_fits(scratch, &in->row) && count_numbers(&in->row) > 0)
        rating |= FITS_NEXT_ROW;
    return rating;
}

static bool by_position(const table_format *format)
{
    bool positions = format->column_count > 0;
    for (uint32_t which = 0; which < format->column_count; which++)
        positions = positions && column_position(format->columns[which]) != NO_COLUMN;
    return positions;
}

/// Whether a line can be the first of a table with no header.
static bool is_bare_row(scan *in, place at)
{
    if (!read_row(in, at))
        return false;
    size_t width = record_width(&in->row);
    if (!by_position(in->format))
        return width >= 2 && count_numbers(&in->row) == width;
    for (uint32_t which = 0; which < in->format->column_count; which++) {
        size_t column = column_position(in->format->columns[which]);
        if (column >= width || !is_number(in->row.fields[column]))
            return false;
    }
    return true;
}

typedef struct survey {
    place header, bare_row;
    int rating;
    size_t end;
} survey;

/// Reads down to the first row of data, looking for the best header on the way.
static survey survey_top(scan *in, layout *scratch)
{
    survey seen = {.bare_row.offset = NOWHERE};
    size_t offset = in->top;
    size_t first_row = skip_comments(in, offset);
    for (int titles = 0; offset < in->input.size && titles < MAX_TITLES;) {
        if (offset == first_row && seen.rating >= FITS_NEXT_ROW)
            break;
        int best_here = 0;
        for (const char *separator = in->separators; *separator; separator++) {
            place at = {offset, *separator};
            if (offset == first_row && is_bare_row(in, at)) {
                seen.bare_row = at;
                seen.end = offset;
                return seen;
            }
            int rating = rate_as_header(in, at, first_row, scratch);
            if (rating > best_here && rating >= seen.rating) {
                seen.header = at;
                seen.rating = best_here = rating;
            }
        }
        offset = next_line(in, offset);
        if (offset > first_row) {
            first_row = skip_comments(in, offset);
            titles++;
        }
    }
    seen.end = offset;
    return seen;
}

static bool use_header(scan *in, place header, layout *made)
{
    read_names(in, header);
    if (adopt_names(in, in->format, header, made) != MATCH_FOUND)
        return false;
    made->has_header = true;
    for (size_t at = in->top; at < header.offset; at = next_line(in, at))
        if (!is_comment(in, at) && read_row(in, (place){at, header.separator}) &&
            layout_reads(made, &in->row))
            return complain(in->fault, at, 0,
                            "this looks like a row, but the header is on line %zu. Move the "
                            "header up, or pass over the lines above it with --skip %zu",
                            line_number(in->input, header.offset),
                            line_number(in->input, header.offset) - 1);
    return true;
}

/// The header's names for longitude and latitude, or NULL.
static const char *const *degree_names(const record *header)
{
    static const char *const spellings[][2] = {
        {"longitude", "latitude"}, {"lon", "lat"}, {"lng", "lat"}, {"long", "lat"}};
    for (size_t which = 0; which < COUNT_OF(spellings); which++)
        if (has_name(header, spellings[which][0]) && has_name(header, spellings[which][1]))
            return spellings[which];
    return NULL;
}

static phrase advice_on_columns(const record *header)
{
    phrase advice = {"Name the coordinates with --columns A,B, or give positions: --columns 1,2"};
    if (header->count == 1)
        return (phrase){
            "If that is the header, give the character between its names to --separator"};
    const char *const *degrees = degree_names(header);
    if (degrees)
        snprintf(advice.chars, sizeof advice.chars,
                 "To treat degrees as a flat plane, pass --columns %s,%s", degrees[0], degrees[1]);
    return advice;
}

static bool complain_of_names(scan *in, place at)
{
    read_names(in, at);
    const table_format *format = in->format;
    phrase line = excerpt(line_at(in, at.offset));
    if (format->column_count == 0)
        return complain(in->fault, at.offset, 0, "no columns are named x and y%s in \"%s\". %s",
                        format->ignore_boxes ? "" : ", or min_x, min_y, max_x and max_y,",
                        line.chars, advice_on_columns(&in->header).chars);
    // Find the first name that is missing, by asking for each alone.
    table_format single = {.column_count = 1};
    columns unused;
    for (uint32_t which = 0; which < format->column_count; which++) {
        single.columns[0] = format->columns[which];
        if (columns_match(&single, &in->header, &unused, in->fault) == MATCH_NONE)
            return complain(in->fault, at.offset, 0,
                            "there is no column \"%s\" in \"%s\". Give --columns names from the "
                            "header, or positions from 1",
                            excerpt(single.columns[0]).chars, line.chars);
    }
    return complain(in->fault, at.offset, 0,
                    "\"%s\" has neither names nor numbers in the chosen columns. Correct it, or "
                    "pass over it with --skip %zu",
                    line.chars, line_number(in->input, at.offset));
}

/// The line up to `end` that is most like a header, to show in a message.
static place widest_line(scan *in, size_t end)
{
    place widest = {in->top, in->separators[0]};
    size_t best = 0;
    for (size_t at = in->top; at <= end && at < in->input.size; at = next_line(in, at)) {
        for (const char *separator = in->separators; *separator; separator++) {
            if (!read_names(in, (place){at, *separator}) || in->header.count < 2)
                continue;
            // Any sentence splits at blanks, so that says the least.
            size_t score = 1 + (*separator == ' ' ? (size_t)!is_comment(in, at) : in->header.count);
            if (score > best) {
                best = score;
                widest = (place){at, *separator};
            }
        }
    }
    return widest;
}

/// Whether the names that were read last, at `at`, could be a header for the rows from `first` on.
static bool could_be_header(const scan *in, place at, place first, size_t width)
{
    size_t fields = record_width(&in->header);
    bool words = count_numbers(&in->header) == 0;
    if (!is_comment(in, at.offset))
        return words && (fields == width || (fields > 1 && at.separator != ' '));
    if (by_position(in->format))
        return false;
    // Two columns can hardly be misread, and many a remark has two words.
    bool remark = width == 2 && at.separator == ' ';
    return degree_names(&in->header) ||
           (words && fields == width && !remark && next_line(in, at.offset) == first.offset);
}

/// Whether a line could be a row of a table like `plan`, though broken or behind a #.
static bool could_be_row(scan *in, place at, const layout *plan)
{
    const record *line = &in->row;
    if (!read_row(in, at) || line->count == 0)
        return false;
    if (is_comment(in, at.offset))
        return layout_reads(plan, line);
    if (is_number(line->fields[0]) ||
        (count_numbers(line) > 0 && record_width(line) == plan->width))
        return true;
    // A label with empty coordinates.
    bool unfilled = layout_fits(plan, line);
    for (uint32_t which = 0; unfilled && which < plan->columns.count; which++)
        unfilled = line->fields[plan->columns.values[which]].size == 0;
    return unfilled;
}

/// Passes over the titles above a table with no header. What could be a row starts the body, to be
/// reported there. What could be a header with other names is an error.
static bool find_bare_body(scan *in, place first, layout *made)
{
    for (made->body = in->top; made->body < first.offset; made->body = next_line(in, made->body)) {
        place at = {made->body, first.separator};
        if (could_be_row(in, at, made))
            return true;
        if (read_names(in, at) && in->header.count > 0 &&
            could_be_header(in, at, first, made->width))
            return complain_of_names(in, at);
    }
    return true;
}

static bool use_bare_rows(scan *in, place first, layout *made)
{
    table_format format = *in->format;
    if (format.column_count > 0 && !by_position(&format))
        return complain_of_names(in, widest_line(in, first.offset));
    record_read(&in->header, in->input, first.offset, first.separator);
    size_t width = record_width(&in->header);
    bool guessed = format.column_count == 0;
    for (; guessed && format.column_count < smaller(width, 3); format.column_count++)
        format.columns[format.column_count] = (text){&"123"[format.column_count], 1};
    for (size_t column = 0; column < in->header.count; column++)
        in->header.fields[column].size = 0;

    match outcome = adopt_names(in, &format, first, made);
    made->width = larger(made->width, width);
    // A header with other names comes first, since it explains any other fault.
    if (!find_bare_body(in, first, made) || outcome != MATCH_FOUND)
        return false;
    bool labelled = made->columns.id != NO_COLUMN || made->columns.by != NO_COLUMN;
    if (guessed && (width > 3 || labelled))
        return complain(in->fault, first.offset, 0,
                        "there are %zu columns and no header. Say which hold the coordinates, as "
                        "in --columns %s",
                        width, labelled ? "2,3" : "1,2");
    return true;
}

static bool find(scan *in, layout *found)
{
    in->top = text_starts_with(in->input, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (size_t line = 0; line < in->format->skip && in->top < in->input.size; line++)
        in->top = line_after(in->input, in->top);
    in->top = skip_blank_lines(in, in->top);
    if (in->top == in->input.size)
        return complain(in->fault, 0, 0, "there is no table here. It needs a header such as x,y");

    survey seen = survey_top(in, found);
    bool bare = seen.bare_row.offset != NOWHERE;
    // A comment that mentions the columns yields to rows that it says nothing about.
    bool mere_mention = seen.rating <= NAMES_COLUMNS;
    bool mere_title = by_position(in->format) && seen.rating < FITS_NEXT_ROW;
    if (bare && (mere_mention || mere_title))
        return use_bare_rows(in, seen.bare_row, found);
    if (seen.rating > NAMES_COLUMNS)
        return use_header(in, seen.header, found);
    return complain_of_names(in, widest_line(in, seen.end));
}

bool layout_find(text input, const table_format *format, layout *found, problem *fault)
{
    *found = (layout){0};
    const char given[] = {format->separator, 0};
    scan in = {.input = input,
               .format = format,
               .separators = format->separator ? given : "\t;, ",
               .fault = fault};
    record_init(&in.header);
    record_init(&in.row);
    bool success = check_encoding(input, fault) && find(&in, found);
    record_free(&in.header);
    record_free(&in.row);
    return success;
}
