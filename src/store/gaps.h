// Room for updates. Items stay in spatial order with holes among them, as in a packed-memory array:
// to open a gap, the smallest window that is empty enough has its items spread out evenly. Larger
// windows must be emptier, which keeps the amortised cost low. Structures then move their borders.

/// How the borders in a window of slots have moved.
typedef struct spreading {
    uint32_t first, end;
    uint32_t gap;            ///< A hole, where the border that asked for it now lies.
    const uint32_t *borders; ///< By old position, from `first` to `end` inclusive.
} spreading;

KERNEL uint32_t moved_border(const spreading *moved, uint32_t border)
{
    bool inside = border - moved->first <= moved->end - moved->first;
    return inside ? moved->borders[border - moved->first] : border;
}

static uint32_t count_entries(const stock *all, uint32_t first, uint32_t end)
{
    const uint32_t *rows = all->kept.items.row;
    uint32_t count = 0;
    for (uint32_t at = first; at < end; at += LANES)
        count += m_count(m_and(m_first(end - at), u_ne(u_load(rows + at), u_set(HOLE))));
    return count;
}

typedef struct slot_move {
    uint32_t to, from;
} slot_move;

/// As move_slot for each, but a column at a time.
static void move_slots(const stock *all, const slot_move *first, const slot_move *end)
{
    const columns *items = &all->kept.items;
    for (int column = 0; column < items->real_count; column++) {
        real *values = items->reals[column], hole = hole_value(items, column);
        for (const slot_move *move = first; move < end; move++) {
            values[move->to] = values[move->from];
            values[move->from] = hole;
        }
    }
    for (int word = 0; word < MAX_WORDS; word++) {
        uint32_t *values = items->words[word];
        for (const slot_move *move = first; values && move < end; move++) {
            values[move->to] = values[move->from];
            values[move->from] = HOLE;
        }
    }
    for (const slot_move *move = first; move < end; move++)
        link_slot(all, move->to);
}

/// Spreads the `entries` items of [first, end) evenly, with a gap before slot `border`.
static spreading spread_window(const stock *all, uint32_t first, uint32_t end, uint32_t entries,
                               uint32_t border)
{
    const uint32_t *rows = all->kept.items.row;
    uint32_t *borders = all->scratch.data;
    // Moves down are listed forwards and moves up backwards, so that each finds its slot free.
    slot_move *moves = (slot_move *)(borders + (end - first) + 1), *down = moves;
    slot_move *moves_end = moves + entries + 1, *up = moves_end;
    // Places advance in fixed point, rounded up so that the last border lands on the end.
    uint64_t step = (((uint64_t)(end - first) << 32) + entries) / (entries + 1);
    uint64_t place = (uint64_t)first << 32;
    uint32_t gap = first;
    bool before_gap = false;
    for (uint32_t slot = first; slot <= end; slot++) {
        if (slot == border) {
            gap = (uint32_t)(place >> 32);
            before_gap = true;
            place += step;
        }
        uint32_t target = MIN((uint32_t)(place >> 32), end);
        bool filled = (slot < end) & (rows[slot] != HOLE);
        borders[slot - first] = before_gap ? gap : target;
        *down = up[-1] = (slot_move){target, slot};
        down += filled & (target < slot);
        up -= filled & (target > slot);
        before_gap &= !filled;
        place += filled * step;
    }
    move_slots(all, moves, down);
    move_slots(all, up, moves_end);
    return (spreading){first, end, gap, borders};
}

/// Opens a gap before slot `border`. There must be a hole somewhere.
static spreading open_gap(const stock *all, uint32_t border)
{
    enum { SMALLEST_WINDOW_BITS = 4 };
    int levels = MAX(HIGHEST_BIT(all->slots) + 1 - SMALLEST_WINDOW_BITS, 1);
    uint64_t holes = all->slots - all->entries;
    for (int level = 0;; level++) {
        uint64_t size = (uint64_t)1 << (SMALLEST_WINDOW_BITS + level);
        uint32_t first = (uint32_t)(MIN(border, all->slots - 1) & ~(size - 1));
        uint32_t end = (uint32_t)MIN(first + size, all->slots);
        uint32_t entries = count_entries(all, first, end);
        // The largest window must have half the mean share of holes, the smallest just one hole.
        uint64_t needed =
            (end - first) * holes / all->slots * (uint64_t)level / (2 * (uint64_t)levels);
        if (end - first - entries > needed || end - first == all->slots)
            return spread_window(all, first, end, entries, border);
    }
}

/// The slots to have for `entries`, if those at hand are too few; otherwise 0. An index that is
/// growing gets more holes, since new items often arrive side by side.
KERNEL uint64_t slots_wanted(const stock *all, uint64_t entries, bool growing)
{
    if (entries + entries / (growing ? 5 : 8) < all->slots)
        return 0;
    return entries + entries / (growing ? 2 : 4) + 16;
}

/// Adds holes at the end, in memory that has been reserved.
static void append_holes(stock *all, uint32_t slots)
{
    for (uint32_t slot = all->slots; slot < slots; slot += LANES)
        pad_with_holes(&all->kept.items, slot);
    all->slots = slots;
    pad_columns(all);
}
