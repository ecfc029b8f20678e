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

#ifndef SIMD_JOINS
#define SIMD_JOINS 0
#define u_join(a, count, b) (b)
#endif

/// One asker's ids, held in a register. Wide stores that overlap are the slowest part of a frame,
/// so where an asker has few hits, they are stored together.
typedef struct held_ids {
    vuint ids;
    uint32_t count; ///< Past LANES, ids have been lost, and the asker must start again.
} held_ids;

/// Appends held ids to a sink that takes no distances. Returns false if some were lost.
KERNEL bool append_held(cb_sink *sink, const held_ids *held, uint32_t owner)
{
    if (UNLIKELY(held->count > LANES))
        return false;
    if (LIKELY(sink->used < sink->room)) {
        u_store(sink->ids + sink->used, held->ids);
        if (sink->owners)
            u_store(sink->owners + sink->used, u_set(owner));
    }
    sink->used += held->count;
    return true;
}

/// Where a loop puts hits: in `held` if that is not NULL, or else in the sink.
typedef struct outlet {
    cb_sink *sink;
    held_ids *held;
    uint32_t owner;
    bool first;   ///< Nothing is held yet.
    bool in_twos; ///< A long run may hold ids on its way to the sink, which takes no distances.
} outlet;

/// The innermost step of a frame: as in collect_run, but for a query and a sink that live in the
/// caller's registers, and whose constant fields fold away.
KERNEL void collect_vector(const probe *query, probe_kind kind, const columns *items, size_t at,
                           vmask lanes, outlet out, int dims)
{
    vreal keys;
    vuint ids = u_load(items->id + at);
    if (query->filter.has_self)
        lanes = m_and(lanes, u_ne(ids, u_set(query->filter.self)));
    lanes = shape_hits(query, kind, items, at, lanes, &keys, dims);
    if (query->filter.strict)
        lanes = passes_strict(&query->filter, items, at, lanes);
    if (out.held) {
        ids = u_pack(lanes, ids);
        out.held->ids = out.first ? ids : u_join(out.held->ids, out.held->count, ids);
        out.held->count += m_count(lanes);
    } else {
        append_lanes(out.sink, lanes, ids, keys, out.owner);
    }
}

/// For a run of points. It tests one vector even of an empty run, since that costs less than a
/// wrong guess.
KERNEL void collect_short_run(const probe *query, probe_kind kind, const columns *items, size_t at,
                              size_t end, outlet out, int dims)
{
    do
        collect_vector(query, kind, items, at, m_first((uint32_t)(end - at)), out, dims);
    while ((at += LANES) < end);
}

/// For all slots from `first` on, of columns that are padded with holes. It reads aligned vectors.
KERNEL void collect_to_end(const probe *query, probe_kind kind, const columns *items, size_t first,
                           size_t end, outlet out, int dims)
{
    size_t at = first - first % LANES;
    vmask all = m_first(LANES), lanes = m_except(all, m_first((uint32_t)(first % LANES)));
    // Even an asker with many hits seldom has more than a vector of them in two.
    for (; SIMD_JOINS && out.in_twos && at + LANES < end; at += 2 * LANES, lanes = all) {
        held_ids held = {u_set(0), 0};
        collect_vector(query, kind, items, at, lanes, (outlet){.held = &held, .first = true}, dims);
        collect_vector(query, kind, items, at + LANES, all, (outlet){.held = &held}, dims);
        if (!append_held(out.sink, &held, out.owner))
            break;
    }
    for (; at < end; at += LANES, lanes = all)
        collect_vector(query, kind, items, at, lanes, out, dims);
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

/// Sets `done` if the list overflows. Unless `general`, the items are points with no tags, and the
/// askers have no radius.
KERNEL void shortlist_run(probe *query, size_t first, size_t end, bool general, int dims)
{
    shortlist *list = (shortlist *)query;
    const columns items = *query->items;
    const vshape own = probe_shape(query, true, dims);
    const vreal limit = v_set(query->limit);
    uint32_t *ids = list->near.id;
    size_t count = list->count;
    for (size_t at = first; at < end && count <= SHORTLIST_SIZE; at += LANES) {
        vshape shapes = load_shapes(&items, at, general, dims);
        vreal keys = squared_distance(&shapes, &own, true, general && is_round(query), dims);
        vmask lanes = m_and(m_first((uint32_t)(end - at)), v_le(keys, limit));
        if (general && query->filter.strict)
            lanes = passes_strict(&query->filter, &items, at, lanes);
        EACH_AXIS (axis, dims) {
            v_store(list->reals[axis] + count, v_pack(lanes, shapes.low[axis]));
            if (general && items.boxes)
                v_store(list->reals[dims + axis] + count, v_pack(lanes, shapes.high[axis]));
        }
        u_store(ids + count, u_pack(lanes, u_load(items.id + at)));
        if (general && items.radius)
            v_store(list->reals[dims] + count, v_pack(lanes, shapes.radius));
        if (general && items.layers)
            u_store(list->near.layers + count, u_pack(lanes, u_load(items.layers + at)));
        if (general && items.meets)
            u_store(list->near.meets + count, u_pack(lanes, u_load(items.meets + at)));
        count += m_count(lanes);
    }
    query->done = count > SHORTLIST_SIZE;
    list->count = (uint32_t)MIN(count, SHORTLIST_SIZE + 1);
}

DEFINE_VISITORS(shortlist_points, shortlist_run, false);
DEFINE_VISITORS(shortlist_any, shortlist_run, true);

static void abandon_shortlist(probe *query)
{
    query->done = true;
}
