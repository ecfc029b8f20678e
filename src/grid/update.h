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

enum { NEARBY_SLOTS = 16 };

/// A bit for each hole among `count` slots, which are NEARBY_SLOTS at most.
KERNEL uint32_t holes_from(const uint32_t *rows, uint32_t count)
{
    uint32_t holes = 0;
    UNROLLED_FOR (uint32_t at = 0; at < NEARBY_SLOTS; at += LANES)
        holes |= m_bits(u_eq(u_load(rows + at), u_set(HOLE))) << at;
    return holes & ((1u << count) - 1);
}

OUTLINE uint32_t grid_open_gap(const grid *cells, const stock *all, uint32_t key)
{
    spreading moved = open_gap(all, cells->starts[key + 1]);
    grid_follow(cells, &moved, key);
    claim_gap(cells, key, moved.gap);
    return moved.gap;
}

/// Returns a free slot among those of the key. The items between it and the nearest hole move up.
KERNEL uint32_t grid_admit(const grid *cells, const stock *all, uint32_t key)
{
    const uint32_t *rows = all->kept.items.row;
    uint32_t *starts = cells->starts, first = starts[key], end = starts[key + 1];
    uint32_t back = MIN(end, NEARBY_SLOTS), behind = holes_from(rows + end - back, back);
    uint32_t ahead = holes_from(rows + end, MIN(all->slots - end, NEARBY_SLOTS));
    if (UNLIKELY(!(behind | ahead)))
        return grid_open_gap(cells, all, key);
    uint32_t before = end - back + (uint32_t)HIGHEST_BIT(behind | 1);
    uint32_t after = end + LOWEST_BIT(ahead | 1u << 31);
    if (behind && before + (after - end) >= first) {
        for (uint32_t earlier = key; starts[earlier] > before; earlier--)
            starts[earlier]--;
        for (; before + 1 < first; before++)
            fill_from(all, before, before + 1);
        return before;
    }
    for (uint32_t later = key + 1; starts[later] <= after; later++)
        starts[later]++;
    for (; after > end; after--)
        fill_from(all, after, after - 1);
    return end;
}
