#include "arguments.h"

#include "base/number.h"
#include "options.h"
#include "search/index.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

static bool read_list(const char *argument, double low, double high, numbers *list)
{
    list->count = 0;
    for (text rest = text_of(argument); rest.start;) {
        text part = text_next_part(&rest);
        double value;
        if (list->count == MAX_LIST || !number_read(part.start, part.size, &value) ||
            !(value >= low && value <= high))
            return false;
        list->values[list->count++] = value;
    }
    return true;
}

static bool all_whole(const numbers *list)
{
    for (uint32_t which = 0; which < list->count; which++)
        if (list->values[which] != floor(list->values[which]))
            return false;
    return true;
}

static bool read_real(const char *argument, double high, double *target)
{
    return number_read(argument, strlen(argument), target) && *target >= 0 && *target <= high;
}

static bool read_integer(const char *argument, uint32_t low, uint32_t high, uint32_t *target)
{
    double value;
    if (!read_real(argument, high, &value) || value < low || value != floor(value))
        return false;
    *target = (uint32_t)value;
    return true;
}

const char *read_flag(const char *argument, void *target)
{
    (void)argument;
    *(bool *)target = true;
    return NULL;
}

const char *read_string(const char *argument, void *target)
{
    *(const char **)target = argument;
    return *argument ? NULL : "a name";
}

const char *read_distance(const char *argument, void *target)
{
    return read_real(argument, CLOSEBY_MAX_COORDINATE, target)
               ? NULL
               : "a number from 0 to 1e18, such as 0.5";
}

const char *read_seconds(const char *argument, void *target)
{
    return read_real(argument, 86400, target) && *(double *)target > 0
               ? NULL
               : "a number above 0, up to 86400";
}

const char *read_whole(const char *argument, void *target)
{
    return read_integer(argument, 0, UINT32_MAX, target) ? NULL
                                                         : "a whole number from 0 to 4294967295";
}

const char *read_count(const char *argument, void *target)
{
    return read_integer(argument, 1, CLOSEBY_MAX_ITEMS, target)
               ? NULL
               : "a whole number from 1 to 268435456";
}

const char *read_threads(const char *argument, void *target)
{
    return read_integer(argument, 1, CLOSEBY_MAX_THREADS, target) ? NULL
                                                                  : "a whole number from 1 to 64";
}

const char *read_pixels(const char *argument, void *target)
{
    return read_integer(argument, 200, 10000, target) ? NULL : "a whole number from 200 to 10000";
}

const char *read_structure(const char *argument, void *target)
{
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_SCAN; structure++) {
        if (strcmp(argument, structure_name(structure)) == 0) {
            *(uint32_t *)target = structure;
            return NULL;
        }
    }
    return "grid, tree, scan or default";
}

const char *read_axes(const char *argument, void *target)
{
    uint32_t *axes = target;
    bool valid = strlen(argument) == 3 && argument[1] == ',';
    for (int which = 0; valid && which < 2; which++) {
        axes[which] = (uint32_t)(tolower((unsigned char)argument[2 * which]) - 'x');
        valid = axes[which] < 3;
    }
    return valid && axes[0] != axes[1] ? NULL : "two of x, y and z, such as x,z";
}

const char *read_sizes(const char *argument, void *target)
{
    return read_list(argument, DBL_MIN, CLOSEBY_MAX_COORDINATE, target)
               ? NULL
               : "a number above 0, up to 1e18 (compare takes up to 8)";
}

const char *read_counts(const char *argument, void *target)
{
    return read_list(argument, 1, CLOSEBY_MAX_ITEMS, target) && all_whole(target)
               ? NULL
               : "a whole number from 1 to 268435456 (compare takes up to 8)";
}

static bool read_coordinates(const char *argument, numbers *list)
{
    return read_list(argument, -CLOSEBY_MAX_COORDINATE, CLOSEBY_MAX_COORDINATE, list);
}

const char *read_position(const char *argument, void *target)
{
    numbers *list = target;
    return read_coordinates(argument, list) && (list->count == 2 || list->count == 3)
               ? NULL
               : "X,Y or X,Y,Z";
}

const char *read_bounds(const char *argument, void *target)
{
    numbers *list = target;
    bool valid = read_coordinates(argument, list) && (list->count == 4 || list->count == 6);
    for (uint32_t axis = 0; valid && axis < list->count / 2; axis++)
        valid = list->values[axis] < list->values[list->count / 2 + axis];
    return valid ? NULL : "MINX,MINY,MAXX,MAXY, with each minimum below its maximum";
}

const char *read_columns(const char *argument, void *target)
{
    static const char expected[] = "2 or 3 different columns for points, or 4 or 6 for boxes";
    table_format *format = target;
    format->column_count = 0;
    for (text rest = text_of(argument); rest.start;) {
        text name = text_next_part(&rest);
        if (format->column_count == MAX_VALUES || name.size == 0)
            return expected;
        for (uint32_t earlier = 0; earlier < format->column_count; earlier++)
            if (text_equal(name, format->columns[earlier]))
                return expected;
        format->columns[format->column_count++] = name;
    }
    return format->column_count == 1 || format->column_count == 5 ? expected : NULL;
}

const char *read_separator(const char *argument, void *target)
{
    const char *separator = strcmp(argument, "tab") == 0     ? "\t"
                            : strcmp(argument, "blank") == 0 ? " "
                                                             : argument;
    *(char *)target = *separator;
    return strlen(separator) == 1 && strchr(",;|:\t ", *separator)
               ? NULL
               : "tab, blank, or one of , ; | :";
}

const char *read_decimal(const char *argument, void *target)
{
    bool point = strcmp(argument, "point") == 0;
    *(decimal_mark *)target = point ? MARK_POINT : MARK_COMMA;
    return point || strcmp(argument, "comma") == 0 ? NULL : "point or comma";
}

const char *read_comments(const char *argument, void *target)
{
    bool yes = strcmp(argument, "yes") == 0;
    *(comments *)target = yes ? COMMENTS_YES : COMMENTS_NO;
    return yes || strcmp(argument, "no") == 0 ? NULL : "yes or no";
}
