// Kernels that keep every hit, in the order of the slots.

/// Appends the chosen lanes by storing whole vectors, with no branch for each hit. Without room it
/// only counts. Returns whether it stored.
KERNEL bool append_lanes(cb_sink *sink, vmask lanes, vuint ids, vreal keys, uint32_t owner)
{
    uint64_t at = sink->used;
    sink->used += m_count(lanes);
    if (UNLIKELY(at >= sink->room))
        return false;
    u_store(sink->ids + at, u_pack(lanes, ids));
    if (sink->owners)
        u_store(sink->owners + at, u_set(owner));
    if (sink->distances)
        v_store((real *)sink->distances + at, v_pack(lanes, keys));
    return true;
}

typedef struct collector {
    probe probe;
    cb_sink sink;
    uint32_t owner;
    uint64_t entered;   ///< `sink.used` when the present structure was entered.
    closeby_hits *hits; ///< A caller's buffers, which have no slack for whole vectors; or NULL.
} collector;

/// The sink for a caller's buffers. Distances are doubles there, and go one at a time.
KERNEL cb_sink sink_for(const closeby_hits *hits)
{
    bool roomy = !hits->distances && hits->capacity >= LANES;
    return (cb_sink){.ids = hits->ids, .room = roomy ? hits->capacity - LANES + 1 : 0};
}

KERNEL void hand_over(closeby_hits *hits, uint64_t used, vmask chosen, const uint32_t *ids,
                      vreal keys)
{
    real distances[LANES];
    v_store(distances, v_sqrt(keys));
    for (uint32_t lanes = m_bits(chosen); lanes && used < hits->capacity;
         lanes &= lanes - 1, used++) {
        hits->ids[used] = ids[LOWEST_BIT(lanes)];
        if (hits->distances)
            hits->distances[used] = distances[LOWEST_BIT(lanes)];
    }
}

KERNEL void collect_run(probe *query, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    collector *all = (collector *)query;
    const uint32_t *ids = query->items->id;
    cb_sink sink = all->sink;
    for (uint32_t at = first; at < end; at += LANES) {
        vreal keys;
        vmask lanes = probe_hits(query, kind, at, end, &keys, dims);
        uint64_t used = sink.used;
        if (!append_lanes(&sink, lanes, u_load(ids + at), keys, all->owner) && all->hits)
            hand_over(all->hits, used, lanes, ids + at, keys);
    }
    all->sink.used = sink.used;
}

DEFINE_VISITORS(collect_points, collect_run, POINT);
DEFINE_VISITORS(collect_near, collect_run, NEAR);
DEFINE_VISITORS(collect_in_box, collect_run, BOX);
DEFINE_VISITORS(collect_in_region, collect_run, REGION);

static void restart_collector(probe *query)
{
    collector *all = (collector *)query;
    all->sink.used = all->entered;
}

KERNEL void begin_collecting(collector *all, probe_kind kind, int dims)
{
    run_visitor *const *visitors = kind == POINT  ? collect_points
                                   : kind == NEAR ? collect_near
                                   : kind == BOX  ? collect_in_box
                                                  : collect_in_region;
    all->probe.visit = visitors[dims - 2];
    all->probe.restart = restart_collector;
    all->entered = all->sink.used;
}

/// The innermost step of a frame: as in collect_run, but for a query and a sink that live in the
/// caller's registers, and whose constant fields fold away.
KERNEL void collect_vector(const probe *query, probe_kind kind, const columns *items, size_t at,
                           vmask lanes, cb_sink *sink, uint32_t owner, int dims)
{
    vreal keys;
    vuint ids = u_load(items->id + at);
    if (query->filter.has_self)
        lanes = m_and(lanes, u_ne(ids, u_set(query->filter.self)));
    lanes = shape_hits(query, kind, items, at, lanes, &keys, dims);
    if (query->filter.strict)
        lanes = passes_strict(&query->filter, items, at, lanes);
    append_lanes(sink, lanes, ids, keys, owner);
}

/// For a run of points that mostly fits in `stride` vectors. It tests them even if the run is
/// empty, since an idle vector costs less than a wrong guess about the run's length.
KERNEL void collect_short_run(const probe *query, const columns *items, size_t at, size_t end,
                              int stride, cb_sink *sink, uint32_t owner, int dims)
{
    do {
        UNROLLED_FOR (int vector = 0; vector < stride; vector++, at += LANES)
            collect_vector(query, POINT, items, at,
                           m_first((uint32_t)(vector && at > end ? 0 : end - at)), sink, owner,
                           dims);
    } while (UNLIKELY(at < end));
}

/// For all slots from `first` on, of columns that are padded with holes. It reads aligned vectors.
KERNEL void collect_to_end(const probe *query, probe_kind kind, const columns *items, size_t first,
                           size_t end, cb_sink *sink, uint32_t owner, int dims)
{
    size_t at = first - first % LANES;
    vmask all = m_first(LANES), lanes = m_except(all, m_first((uint32_t)(first % LANES)));
    for (; at < end; at += LANES, lanes = all)
        collect_vector(query, kind, items, at, lanes, sink, owner, dims);
}

/// Turns the squared distances that a sink holds from `first` on into distances.
static void take_roots(const cb_sink *sink, uint64_t first)
{
    real *distances = sink->distances;
    for (uint64_t at = first; distances && sink->used <= sink->room && at < sink->used; at += LANES)
        v_store(distances + at, v_sqrt(v_load(distances + at)));
}

enum { SHORTLIST_SIZE = 512 };

/// A copy of the items near a group of askers, so that each asker reads one short run.
typedef struct shortlist {
    probe probe;
    columns near;
    uint32_t count;
    _Alignas(64) real reals[MAX_REALS][SHORTLIST_SIZE + 32];
    uint32_t words[MAX_WORDS][SHORTLIST_SIZE + 32];
} shortlist;

static void init_shortlist(shortlist *list, const layout *form)
{
    layout copied = *form;
    copied.has[ROW_WORD] = !form->has[ID_WORD];
    for (int column = 0; column < MAX_REALS; column++)
        list->near.reals[column] = list->reals[column];
    for (int word = 0; word < MAX_WORDS; word++)
        list->near.words[word] = list->words[word];
    name_columns(&list->near, &copied);
}

/// Sets `done` if the list overflows.
KERNEL void shortlist_run(probe *query, uint32_t first, uint32_t end, bool sized, int dims)
{
    shortlist *list = (shortlist *)query;
    const columns *items = query->items;
    uint32_t count = list->count;
    for (uint32_t at = first; at < end && count <= SHORTLIST_SIZE; at += LANES) {
        vshape shapes = load_shapes(items, at, sized, dims), own = probe_shape(query, true, dims);
        vreal keys = squared_distance(&shapes, &own, true, is_round(query), dims);
        vmask lanes = m_and(m_first(end - at), v_le(keys, v_set(query->limit)));
        if (query->filter.strict)
            lanes = passes_strict(&query->filter, items, at, lanes);
        EACH_AXIS (axis, dims) {
            v_store(list->reals[axis] + count, v_pack(lanes, shapes.low[axis]));
            if (sized && items->boxes)
                v_store(list->reals[dims + axis] + count, v_pack(lanes, shapes.high[axis]));
        }
        if (sized && items->radius)
            v_store(list->reals[dims] + count, v_pack(lanes, shapes.radius));
        u_store(list->near.id + count, u_pack(lanes, u_load(items->id + at)));
        if (items->layers)
            u_store(list->near.layers + count, u_pack(lanes, u_load(items->layers + at)));
        if (items->meets)
            u_store(list->near.meets + count, u_pack(lanes, u_load(items->meets + at)));
        count += m_count(lanes);
    }
    query->done = count > SHORTLIST_SIZE;
    list->count = MIN(count, SHORTLIST_SIZE + 1);
}

DEFINE_VISITORS(shortlist_points, shortlist_run, false);
DEFINE_VISITORS(shortlist_sized, shortlist_run, true);

static void abandon_shortlist(probe *query)
{
    query->done = true;
}
