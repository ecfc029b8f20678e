// A copy of the items near a group of askers, so that each asker reads one short run.

enum { SHORTLIST_BYTES = 544 * (MAX_REALS * sizeof(real) + MAX_WORDS * sizeof(uint32_t)) };

typedef struct shortlist {
    probe probe;
    columns near;
    uint32_t count, room;
    _Alignas(64) char memory[SHORTLIST_BYTES];
} shortlist;

/// The fewer columns the items have, the more of them fit.
static void init_shortlist(shortlist *list, const layout *form)
{
    layout copied = *form;
    copied.has[ROW_WORD] = !form->has[ID_WORD];
    size_t item_size = (size_t)count_reals(form) * sizeof(real);
    for (int word = 0; word < MAX_WORDS; word++)
        item_size += copied.has[word] * sizeof(uint32_t);
    // What fits may decide the order of hits, so it must not follow the lanes.
    size_t length = (SHORTLIST_BYTES / item_size - 16) / 32 * 32 + 16;
    list->room = (uint32_t)length - 32;
    char *next = list->memory;
    for (int column = 0; column < count_reals(form); column++, next += length * sizeof(real))
        list->near.reals[column] = (real *)(void *)next;
    for (int word = 0; word < MAX_WORDS; word++) {
        list->near.words[word] = (uint32_t *)(void *)next;
        next += copied.has[word] * length * sizeof(uint32_t);
    }
    name_columns(&list->near, &copied);
}

/// Sets `done` if the list overflows. Unless `general`, the items are points with no tags, and the
/// askers have no radius.
KERNEL void shortlist_run(probe *query, size_t first, size_t end, bool general, int dims)
{
    shortlist *list = (shortlist *)query;
    const columns items = *query->items, near = list->near;
    const vshape own = probe_shape(query, true, dims);
    const vreal limit = v_set(query->limit);
    const size_t room = list->room;
    size_t count = list->count;
    for (size_t at = first; at < end && count <= room; at += LANES) {
        vshape shapes = load_shapes(&items, at, general, dims);
        vreal keys = squared_distance(&shapes, &own, true, general && is_round(query), dims);
        vmask lanes = m_and(m_first((uint32_t)(end - at)), v_le(keys, limit));
        if (general && query->filter.strict)
            lanes = passes_strict(&query->filter, &items, at, lanes);
        EACH_AXIS (axis, dims) {
            v_store(near.low[axis] + count, v_pack(lanes, shapes.low[axis]));
            if (general && items.boxes)
                v_store(near.high[axis] + count, v_pack(lanes, shapes.high[axis]));
        }
        u_store(near.id + count, u_pack(lanes, u_load(items.id + at)));
        if (general && items.radius)
            v_store(near.radius + count, v_pack(lanes, shapes.radius));
        if (general && items.layers)
            u_store(near.layers + count, u_pack(lanes, u_load(items.layers + at)));
        if (general && items.meets)
            u_store(near.meets + count, u_pack(lanes, u_load(items.meets + at)));
        count += m_count(lanes);
    }
    // The next group reads on from here, in more rows than the hardware follows.
    EACH_AXIS (axis, dims)
        PREFETCH(ADDRESS_PAST(items.low[axis], end * sizeof(real) + 128));
    PREFETCH(ADDRESS_PAST(items.id, end * sizeof(uint32_t) + 128));
    query->done = count > room;
    list->count = (uint32_t)MIN(count, room + 1);
}

DEFINE_VISITORS(shortlist_points, shortlist_run, false);
DEFINE_VISITORS(shortlist_any, shortlist_run, true);

static void abandon_shortlist(probe *query)
{
    query->done = true;
}
