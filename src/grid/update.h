// Single changes to the grid. An item that leaves makes a hole; one that arrives takes the nearest.

/// Gives the hole at `gap`, where the key's slots start or end, to that key.
static void claim_gap(const grid *cells, uint32_t key, uint32_t gap)
{
    for (uint32_t later = key + 1; later <= cells->size + 1 && cells->starts[later] <= gap; later++)
        cells->starts[later] = gap + 1;
}

static void grid_follow(const grid *cells, const spreading *moved, uint32_t key)
{
    uint32_t *starts = cells->starts;
    for (uint32_t at = key; at-- && starts[at] >= moved->first;)
        starts[at] = moved_border(moved, starts[at]);
    for (uint32_t at = key; at <= cells->size && starts[at] <= moved->end; at++)
        starts[at] = moved_border(moved, starts[at]);
}

/// Returns a free slot among those of the key.
static uint32_t grid_admit(const grid *cells, const stock *all, uint32_t key)
{
    enum { NEARBY = 12 };
    const uint32_t *rows = all->kept.items.row;
    uint32_t *starts = cells->starts, end = starts[key + 1];
    for (uint32_t slot = end; slot-- > starts[key] && end - slot <= NEARBY;)
        if (rows[slot] == HOLE)
            return slot;
    for (uint32_t hole = end; hole < MIN(end + NEARBY, all->slots); hole++) {
        if (rows[hole] != HOLE)
            continue;
        for (uint32_t slot = hole; slot > end; slot--)
            move_slot(all, slot, slot - 1);
        for (uint32_t later = key + 1; starts[later] <= hole; later++)
            starts[later]++;
        return end;
    }
    spreading moved = open_gap(all, end);
    grid_follow(cells, &moved, key);
    claim_gap(cells, key, moved.gap);
    return moved.gap;
}
