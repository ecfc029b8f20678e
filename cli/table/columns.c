#include "table/columns.h"

#include <ctype.h>

#define FULL_WIDTH_BRACKET "\xEF\xBC\x88"

typedef struct search {
    const record *header;
    problem *fault;
    bool faulty;
} search;

size_t column_position(text name)
{
    size_t position = 0;
    for (size_t at = 0; at < name.size; at++) {
        if (at >= 6 || !isdigit((unsigned char)name.start[at]))
            return NO_COLUMN;
        position = 10 * position + (size_t)(name.start[at] - '0');
    }
    return position > 0 ? position - 1 : NO_COLUMN;
}

bool is_unit(text field)
{
    return text_starts_with(field, "(") || text_starts_with(field, "[") ||
           text_starts_with(field, "/") || text_starts_with(field, FULL_WIDTH_BRACKET);
}

static text unit_of(text name)
{
    while (name.size > 0 && !is_unit(name))
        name = text_from(name, 1);
    return name;
}

static text without_unit(text name)
{
    return text_trim((text){name.start, name.size - unit_of(name).size});
}

/// Takes the next letter in lower case, passing over word breaks and brackets. 0 at the end.
static int take_letter(text *name)
{
    while (name->size > 0) {
        unsigned char c = (unsigned char)name->start[0];
        *name = text_from(*name, 1);
        if (c > ' ' && c != '_' && c != '-' && c != '/' && c != '(' && c != ')' && c != '[' &&
            c != ']')
            return tolower(c);
    }
    return 0;
}

static bool alike(text a, text b)
{
    int letter;
    do {
        letter = take_letter(&a);
        if (letter != take_letter(&b))
            return false;
    } while (letter != 0);
    return true;
}

static bool is_called(text name, text wanted)
{
    return name.size > 0 && (alike(without_unit(name), wanted) || alike(name, wanted));
}

bool has_name(const record *row, const char *wanted)
{
    for (size_t column = 0; column < row->count; column++)
        if (is_called(row->fields[column], text_of(wanted)))
            return true;
    return false;
}

static size_t find(search *in, text wanted, bool (*same)(text, text))
{
    const record *header = in->header;
    size_t found = NO_COLUMN;
    for (size_t column = 0; column < header->count; column++) {
        if (!same(header->fields[column], wanted))
            continue;
        if (found == NO_COLUMN)
            found = column;
        else
            in->faulty = !complain(in->fault, header->start, column,
                                   "columns %zu and %zu could both be \"%s\". Rename one, or "
                                   "choose by position, as in --columns 1,2",
                                   found + 1, column + 1, excerpt(wanted).chars);
    }
    return found;
}

/// Finds a column that the user named: by its exact name, a like one, or its position.
static size_t find_named(search *in, text wanted)
{
    size_t column = find(in, wanted, text_equal);
    if (column == NO_COLUMN)
        column = find(in, wanted, is_called);
    if (column == NO_COLUMN && column_position(wanted) < in->header->count)
        column = column_position(wanted);
    return column;
}

static bool add(columns *found, size_t column)
{
    if (column != NO_COLUMN)
        found->values[found->count++] = column;
    return column != NO_COLUMN;
}

static bool add_usual(search *in, columns *found, const char *name)
{
    return add(found, find(in, text_of(name), is_called));
}

static bool find_boxes(search *in, columns *found)
{
    *found = (columns){.shape = CLOSEBY_BOXES};
    if (!add_usual(in, found, "min_x") || !add_usual(in, found, "min_y"))
        return false;
    bool lower_z = add_usual(in, found, "min_z");
    if (!add_usual(in, found, "max_x") || !add_usual(in, found, "max_y"))
        return false;
    if (add_usual(in, found, "max_z") != lower_z)
        in->faulty = !complain(in->fault, in->header->start, 0,
                               "min_z and max_z go together. Add the other, or choose with "
                               "--columns min_x,min_y,max_x,max_y");
    found->dims = found->count / 2;
    return true;
}

static bool find_points(search *in, columns *found)
{
    *found = (columns){.shape = CLOSEBY_POINTS};
    if (!add_usual(in, found, "x") || !add_usual(in, found, "y"))
        return false;
    add_usual(in, found, "z");
    found->dims = found->count;
    return true;
}

static bool holds_value(const columns *found, size_t column)
{
    for (uint32_t which = 0; which < found->count; which++)
        if (found->values[which] == column)
            return true;
    return false;
}

static bool find_chosen(search *in, const table_format *format, columns *found)
{
    bool boxes = format->column_count > 3;
    *found = (columns){.shape = boxes ? CLOSEBY_BOXES : CLOSEBY_POINTS,
                       .dims = format->column_count / (boxes ? 2 : 1)};
    for (uint32_t which = 0; which < format->column_count; which++) {
        size_t column = find_named(in, format->columns[which]);
        if (holds_value(found, column))
            in->faulty =
                !complain(in->fault, in->header->start, column,
                          "column %zu is chosen twice. Give each coordinate its own", column + 1);
        if (!add(found, column))
            return false;
    }
    return true;
}

bool units_differ(text name, text other_name)
{
    text unit = unit_of(name);
    text other = unit_of(other_name);
    return unit.size > 0 && other.size > 0 && !alike(unit, other);
}

static void check_units(search *in, const columns *found)
{
    const text *names = in->header->fields;
    for (uint32_t which = 1; which < found->count; which++) {
        size_t column = found->values[which];
        if (units_differ(names[found->values[0]], names[column]))
            in->faulty = !complain(
                in->fault, in->header->start, column,
                "\"%s\" and \"%s\" have different units. Convert one, or name the columns with "
                "--columns to use them as they are",
                excerpt(names[found->values[0]]).chars, excerpt(names[column]).chars);
    }
}

static size_t find_label(search *in, const char *option, const char *name, bool optional)
{
    size_t column = name ? find_named(in, text_of(name)) : NO_COLUMN;
    if (name && column == NO_COLUMN && !optional)
        in->faulty = !complain(in->fault, in->header->start, 0,
                               "no column is named \"%s\". Give %s a name from the header, or a "
                               "position from 1 to %zu",
                               excerpt(text_of(name)).chars, option, in->header->count);
    return column;
}

match columns_match(const table_format *format, const record *header, columns *found,
                    problem *fault)
{
    search in = {.header = header, .fault = fault};
    bool chosen = format->column_count > 0;
    if (chosen ? !find_chosen(&in, format, found)
               : (format->ignore_boxes || !find_boxes(&in, found)) && !find_points(&in, found))
        return MATCH_NONE;
    if (found->shape == CLOSEBY_POINTS && !format->ignore_radius && add_usual(&in, found, "radius"))
        found->shape = CLOSEBY_SPHERES;
    if (!chosen)
        check_units(&in, found);
    found->id = find_label(&in, "--id", format->id, format->id_optional);
    // A position that is a label in one table can be a coordinate in the next.
    if (format->id_optional && holds_value(found, found->id))
        found->id = NO_COLUMN;
    found->by = find_label(&in, "--by", format->by, false);
    return in.faulty ? MATCH_FAULTY : MATCH_FOUND;
}
