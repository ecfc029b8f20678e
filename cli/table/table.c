#include "table/table.h"

#include "table/decimal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { READ_SIZE = 1 << 20, SMALLEST_PART = 1 << 18 };

typedef struct sighting {
    bool seen;
    size_t offset, column;
} sighting;

/// The rows that start from `start` up to `limit`.
typedef struct part {
    text input;
    const table_format *format;
    const layout *layout;
    size_t start, limit;
    size_t end; ///< Past `limit`, if the last row has a line break in quotes.
    size_t last_row;
    table rows;
    sighting first[SPELLINGS];
    bool valid;
    problem fault;
} part;

static phrase name_of(const part *piece, size_t column)
{
    text name = texts_get(&piece->layout->names, column);
    return excerpt(name.size > 0 ? name : text_of("the value"));
}

static bool check_width(part *piece, const record *row)
{
    const layout *plan = piece->layout;
    if (layout_fits(plan, row))
        return true;
    bool is_short = row->count < plan->width;
    size_t fields = is_short ? row->count : record_width(row);
    size_t wanted = is_short ? plan->width : texts_count(&plan->names);
    return complain(&piece->fault, row->start, smaller(fields, wanted),
                    "this row has %zu field%s, but %s on line %zu has %zu. %s", fields,
                    fields == 1 ? "" : "s", plan->has_header ? "the header" : "the row",
                    line_number(piece->input, plan->model), wanted,
                    is_short ? "Complete it, or start it with # to leave it out"
                             : "Name every column, and quote values that hold the separator");
}

static bool read_value(part *piece, const record *row, size_t column, double *value)
{
    text field = row->fields[column];
    spelling found = decimal_read(field, value);
    if (found != NOT_A_NUMBER && fabs(*value) <= CLOSEBY_MAX_COORDINATE) {
        if (!piece->first[found].seen)
            piece->first[found] = (sighting){true, row->start, column};
        return true;
    }
    const char *fault = found == NOT_A_NUMBER
                            ? "not a plain number, without units or thousands separators"
                        : isfinite(*value) ? "past the limit of 1e18"
                                           : "not a finite number that a double can hold";
    if (field.size == 0)
        return complain(&piece->fault, row->start, column,
                        "%s is empty. Fill it in, or start the line with # to leave it out",
                        name_of(piece, column).chars);
    return complain(&piece->fault, row->start, column,
                    "%s is \"%s\", which is %s. Correct it, or start the line with # to leave it "
                    "out",
                    name_of(piece, column).chars, excerpt(field).chars, fault);
}

static bool check_size(part *piece, const record *row, const double *values)
{
    const columns *used = &piece->layout->columns;
    for (uint32_t which = used->dims; which < used->count; which++) {
        bool box = used->shape == CLOSEBY_BOXES;
        size_t column = used->values[which];
        if (values[which] < (box ? values[which - used->dims] : 0))
            return complain(&piece->fault, row->start, column, "%s is %s, which is %s",
                            name_of(piece, column).chars, exact(values[which]).chars,
                            box ? "below the box's minimum. Swap the two"
                                : "negative. Correct it, or ignore the column with --points");
    }
    return true;
}

static bool add_row(part *piece, const record *row)
{
    const columns *used = &piece->layout->columns;
    if (!check_width(piece, row))
        return false;
    double *values = buffer_extend(&piece->rows.values, used->count * sizeof(double));
    for (uint32_t which = 0; which < used->count; which++)
        if (!read_value(piece, row, used->values[which], &values[which]))
            return false;
    if (used->id != NO_COLUMN)
        texts_add(&piece->rows.ids, row->fields[used->id]);
    if (used->by != NO_COLUMN) {
        if (row->fields[used->by].size == 0)
            return complain(&piece->fault, row->start, used->by,
                            "%s is empty, so the row is in no group. Fill it in",
                            name_of(piece, used->by).chars);
        texts_add(&piece->rows.by, row->fields[used->by]);
    }
    piece->rows.count++;
    piece->last_row = row->start;
    return check_size(piece, row, values);
}

/// A line such as `#7,1.5,2` can be a comment, or a row whose label is #7.
static bool check_comment(part *piece, record *row, size_t offset)
{
    if (piece->format->comments == COMMENTS_YES ||
        !record_read(row, piece->input, offset, piece->layout->separator) ||
        !layout_reads(piece->layout, row))
        return true;
    return complain(&piece->fault, offset, 0,
                    "this line starts with # but also reads as a row. Pass --comments yes to leave "
                    "such lines out, or --comments no to keep them");
}

static void read_part(void *parts, uint32_t which)
{
    // A copy on the stack keeps the threads out of each other's cache lines.
    part piece = ((part *)parts)[which];
    record row;
    record_init(&row);
    piece.valid = true;
    for (piece.end = piece.start; piece.valid && piece.end < piece.limit;) {
        size_t offset = piece.end;
        if (line_is_comment(piece.input, offset, piece.format->comments)) {
            piece.valid = check_comment(&piece, &row, offset);
            piece.end = line_after(piece.input, offset);
        } else if (record_read(&row, piece.input, offset, piece.layout->separator)) {
            piece.valid = record_width(&row) == 0 || add_row(&piece, &row);
            piece.end = row.next;
        } else {
            piece.valid = complain(&piece.fault, offset, row.count,
                                   "a quote is not closed. End the field with \", and write \"\" "
                                   "for a quote inside it");
        }
    }
    record_free(&row);
    ((part *)parts)[which] = piece;
}

/// Parts start at line breaks, in the hope that those are not in quotes. Where one was, this reads
/// the part again from where the one before it really ended.
static void realign(part *piece, size_t start)
{
    if (piece->start == start)
        return;
    table_free(&piece->rows);
    memset(piece->first, 0, sizeof piece->first);
    piece->start = start;
    read_part(piece, 0);
}

static void append_texts(texts *to, const texts *from)
{
    for (size_t which = 0; which < texts_count(from); which++)
        texts_add(to, texts_get(from, which));
}

static void absorb(part *whole, const part *next)
{
    buffer_append(&whole->rows.values, next->rows.values.data, next->rows.values.size);
    append_texts(&whole->rows.ids, &next->rows.ids);
    append_texts(&whole->rows.by, &next->rows.by);
    whole->rows.count += next->rows.count;
    for (int which = 0; which < SPELLINGS; which++)
        if (!whole->first[which].seen)
            whole->first[which] = next->first[which];
    whole->last_row = larger(whole->last_row, next->rows.count > 0 ? next->last_row : 0);
    whole->end = next->end;
    whole->valid = next->valid;
    whole->fault = next->fault;
}

/// How a table uses one of the two marks.
typedef struct mark_use {
    const char *name;
    sighting example;
    bool doubtful; ///< Wherever it stands, it could also mark thousands.
} mark_use;

static mark_use use_of(const char *name, sighting sure, sighting doubtful)
{
    return (mark_use){name, sure.seen ? sure : doubtful, doubtful.seen && !sure.seen};
}

/// Semicolons between fields suggest decimal commas, and all else points. The other mark is taken
/// only if the user or some number shows that it does not mark thousands.
static bool check_decimal_marks(part *whole)
{
    const sighting *first = whole->first;
    mark_use point = use_of("point", first[WITH_POINT], first[WITH_DOUBTFUL_POINT]);
    mark_use comma = use_of("comma", first[WITH_COMMA], first[WITH_DOUBTFUL_COMMA]);
    decimal_mark stated = whole->format->decimal;
    bool expect_comma = stated ? stated == MARK_COMMA : whole->layout->separator == ';';
    mark_use expected = expect_comma ? comma : point;
    mark_use other = expect_comma ? point : comma;
    sighting at = other.example;
    if (!at.seen)
        return true;
    phrase name = name_of(whole, at.column);
    if (stated)
        return complain(&whole->fault, at.offset, at.column,
                        "%s has a %s, despite --decimal %s. Remove thousands separators",
                        name.chars, other.name, expected.name);
    if (expected.example.seen)
        return complain(&whole->fault, at.offset, at.column,
                        "%s has a %s, but line %zu has a number with a %s. Use one decimal mark, "
                        "and no thousands separators",
                        name.chars, other.name, line_number(whole->input, expected.example.offset),
                        expected.name);
    return !other.doubtful ||
           complain(&whole->fault, at.offset, at.column,
                    "the %s in %s could mark decimals or thousands. Pass --decimal %s, or remove "
                    "the thousands separators",
                    other.name, name.chars, other.name);
}

/// A spreadsheet's row of totals would pass for a far item. It has both the name and the sums.
static bool check_totals(part *whole)
{
    size_t count = whole->rows.count;
    if (count < 3)
        return true;
    record last;
    record_init(&last);
    record_read(&last, whole->input, whole->last_row, whole->layout->separator);
    bool totals = has_name(&last, "total") || has_name(&last, "totals") ||
                  has_name(&last, "grand total") || has_name(&last, "sum");
    record_free(&last);
    const columns *used = &whole->layout->columns;
    const double *values = whole->rows.values.data;
    for (uint32_t axis = 0; totals && axis < used->dims; axis++) {
        double sum = 0;
        double size = 0;
        for (size_t row = 0; row < count - 1; row++) {
            sum += values[row * used->count + axis];
            size += fabs(values[row * used->count + axis]);
        }
        totals = fabs(sum - values[(count - 1) * used->count + axis]) <= 1e-3 * size;
    }
    return !totals || complain(&whole->fault, whole->last_row, 0,
                               "this row holds the totals of those above it. Delete it, or rename "
                               "it if it is an item");
}

bool table_parse(text input, const table_format *format, const workers *team, uint32_t parts,
                 table *read, problem *fault)
{
    *read = (table){0};
    if (!layout_find(input, format, &read->layout, fault))
        return false;
    layout found = read->layout;

    part *pieces = allocate(parts, sizeof *pieces);
    size_t start = found.body;
    for (uint32_t which = 0; which < parts; which++) {
        size_t limit = line_after(input, start + (input.size - start) / (parts - which));
        pieces[which] = (part){
            .input = input, .format = format, .layout = &found, .start = start, .limit = limit};
        start = limit;
    }
    workers_run(team, read_part, pieces, parts);

    part *whole = &pieces[0];
    for (uint32_t which = 1; which < parts; which++) {
        if (whole->valid) {
            realign(&pieces[which], whole->end);
            absorb(whole, &pieces[which]);
        }
        table_free(&pieces[which].rows);
    }
    bool valid = whole->valid && check_decimal_marks(whole) && check_totals(whole);
    *read = whole->rows;
    read->layout = found;
    *fault = whole->fault;
    free(pieces);
    return valid;
}

static buffer read_all(FILE *file, const char *name)
{
    buffer bytes = {0};
    struct stat about;
    if (file && fstat(fileno(file), &about) == 0)
        buffer_reserve(&bytes, (size_t)about.st_size + READ_SIZE);
    while (file && !feof(file) && !ferror(file)) {
        buffer_reserve(&bytes, READ_SIZE);
        bytes.size += fread((char *)bytes.data + bytes.size, 1, READ_SIZE, file);
    }
    if (!file || ferror(file))
        fail("cannot read %s: %s", name, strerror(errno));
    return bytes;
}

table table_load(const char *path, const table_format *format, const workers *team)
{
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    FILE *file = piped ? stdin : fopen(path, "rb");
    buffer bytes = read_all(file, name);
    fclose(file);

    text input = {bytes.data, bytes.size};
    uint32_t parts = (uint32_t)smaller(team->count, 1 + input.size / SMALLEST_PART);
    table read;
    problem fault;
    if (!table_parse(input, format, team, parts, &read, &fault))
        fail("%s, line %zu, column %zu: %s", name, line_number(input, fault.offset),
             fault.column + 1, fault.message);
    if (read.count > CLOSEBY_MAX_ITEMS)
        fail("%s has %zu rows, and the limit is %u", name, read.count, CLOSEBY_MAX_ITEMS);
    if (!read.layout.has_header && format->column_count == 0)
        note("%s has no header, so its columns are read as %s", name,
             read.layout.columns.dims == 2 ? "x,y" : "x,y,z");
    free(bytes.data);
    return read;
}

void table_free(table *rows)
{
    texts_free(&rows->layout.names);
    free(rows->values.data);
    texts_free(&rows->ids);
    texts_free(&rows->by);
    *rows = (table){0};
}
