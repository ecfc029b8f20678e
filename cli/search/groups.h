/// The rows that share each value of a column.
#ifndef CLI_GROUPS_H
#define CLI_GROUPS_H

#include "base/text.h"

#include <stdint.h>

#define NO_GROUP UINT32_MAX

/// Groups are numbered in the order of their first rows.
typedef struct groups {
    uint32_t count;
    texts names;
    uint32_t *starts; ///< Group g has rows[starts[g]] up to rows[starts[g + 1]], in order.
    uint32_t *rows;
    uint32_t *slots; ///< A hash table from a name to its group plus one.
    size_t slot_count;
} groups;

groups groups_make(const texts *column);
uint32_t groups_find(const groups *all, text name);
void groups_free(groups *all);

#endif
