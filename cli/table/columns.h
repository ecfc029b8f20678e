/// Which columns hold what, going by their names.
#ifndef CLI_COLUMNS_H
#define CLI_COLUMNS_H

#include "table/format.h"
#include "table/record.h"

#define NO_COLUMN SIZE_MAX

typedef struct columns {
    uint32_t dims;
    closeby_shape shape;
    uint32_t count;
    size_t values[MAX_VALUES]; ///< The position, then a box's upper corner or a circle's radius.
    size_t id, by;
} columns;

typedef enum match {
    MATCH_NONE,   ///< The coordinates are not named here.
    MATCH_FAULTY, ///< They are, but there is a problem.
    MATCH_FOUND
} match;

/// Looks in `header` for the columns that the format names, or else for the usual ones. Case,
/// word breaks and units do not count.
match columns_match(const table_format *format, const record *header, columns *found,
                    problem *fault);

/// The position that a name such as "2" stands for, from 0, or NO_COLUMN.
size_t column_position(text name);

/// Whether a field starts as units do: (m) or [m].
bool is_unit(text field);

/// Whether both column names state a unit, and not the same one.
bool units_differ(text name, text other_name);

/// Whether some field is like `wanted`, by the rules for names.
bool has_name(const record *row, const char *wanted);

#endif
