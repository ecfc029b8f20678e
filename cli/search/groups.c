#include "search/groups.h"

#include "base/number.h"

#include <stdlib.h>

/// Programs that hold all numbers as doubles write frame 12 as 12.0.
static text key_of(text name)
{
    size_t end = name.size;
    while (end > 0 && name.start[end - 1] == '0')
        end--;
    double value;
    bool whole =
        end > 1 && name.start[end - 1] == '.' && number_read(name.start, name.size, &value);
    return (text){name.start, whole ? end - 1 : name.size};
}

/// The slot that holds the name, or the empty one where it belongs.
static uint32_t *slot_for(const groups *all, text name)
{
    text key = key_of(name);
    uint64_t hash = 0;
    for (size_t at = 0; at < key.size; at++)
        hash = (hash + (unsigned char)key.start[at] + 1) * 0x9E3779B97F4A7C15U;
    for (size_t slot = (size_t)(hash >> 32);; slot++) {
        uint32_t *entry = &all->slots[slot & (all->slot_count - 1)];
        if (*entry == 0 || text_equal(key_of(texts_get(&all->names, *entry - 1)), key))
            return entry;
    }
}

static void resize(groups *all, size_t slot_count)
{
    free(all->slots);
    all->slots = allocate(slot_count, sizeof *all->slots);
    all->slot_count = slot_count;
    for (uint32_t group = 0; group < all->count; group++)
        *slot_for(all, texts_get(&all->names, group)) = group + 1;
}

static uint32_t find_or_add(groups *all, text name)
{
    if (2 * (size_t)all->count >= all->slot_count)
        resize(all, 2 * all->slot_count);
    uint32_t *entry = slot_for(all, name);
    if (*entry == 0) {
        texts_add(&all->names, name);
        *entry = ++all->count;
    }
    return *entry - 1;
}

groups groups_make(const texts *column)
{
    groups all = {0};
    resize(&all, 16);
    uint32_t rows = (uint32_t)texts_count(column);
    uint32_t *group_of = allocate(rows, sizeof *group_of);
    for (uint32_t row = 0; row < rows; row++)
        group_of[row] = find_or_add(&all, texts_get(column, row));

    all.starts = allocate((size_t)all.count + 1, sizeof *all.starts);
    all.rows = allocate(rows, sizeof *all.rows);
    for (uint32_t row = 0; row < rows; row++)
        all.starts[group_of[row]]++;
    for (uint32_t group = 1; group <= all.count; group++)
        all.starts[group] += all.starts[group - 1];
    for (uint32_t row = rows; row-- > 0;)
        all.rows[--all.starts[group_of[row]]] = row;
    free(group_of);
    return all;
}

uint32_t groups_find(const groups *all, text name)
{
    uint32_t entry = *slot_for(all, name);
    return entry > 0 ? entry - 1 : NO_GROUP;
}

void groups_free(groups *all)
{
    texts_free(&all->names);
    free(all->starts);
    free(all->rows);
    free(all->slots);
}
