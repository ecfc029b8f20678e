// Kernels that keep every hit, in the order of the slots. A pair's owner is the filter's `self`.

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
    uint64_t entered;   ///< `sink.used` when the present structure was entered.
    closeby_hits *hits; ///< A caller's buffers, which have no slack for whole vectors; or NULL.
} collector;

/// The sink for a caller's buffers. Distances are doubles there, and go through hand_over.
KERNEL cb_sink sink_for(const closeby_hits *hits)
{
    bool roomy = !hits->distances && hits->capacity >= LANES;
    return (cb_sink){.ids = hits->ids, .room = roomy ? hits->capacity - LANES + 1 : 0};
}

/// Whether all hits so far are stored, and another vector of them would be.
KERNEL bool has_room(const cb_sink *sink)
{
    return sink->used < sink->room;
}

/// Ends a quick way's query. Returns false if the caller's buffers were too short for that way.
KERNEL bool report_if_stored(const cb_sink *sink, closeby_hits *hits)
{
    hits->count = (uint32_t)sink->used;
    return has_room(sink);
}

/// Copies the first `count` lanes to a caller's buffers at `used`, as far as those reach.
KERNEL void hand_over(closeby_hits *hits, uint64_t used, uint32_t count, vuint ids, vreal keys)
{
    real distances[LANES];
    v_store(distances, v_sqrt(keys));
    if (hits->distances && used + LANES <= hits->capacity) {
        u_store(hits->ids + used, ids);
        double *to = hits->distances + used;
        for (size_t lane = 0; lane < LANES; lane++)
            to[lane] = distances[lane];
        return;
    }
    uint32_t each[LANES];
    u_store(each, ids);
    for (uint32_t lane = 0; lane < count && used < hits->capacity; lane++, used++) {
        hits->ids[used] = each[lane];
        if (hits->distances)
            hits->distances[used] = distances[lane];
    }
}

KERNEL void collect_run(probe *query, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    collector *all = (collector *)query;
    const uint32_t *ids = query->items->id;
    const uint64_t capacity = all->hits ? all->hits->capacity : 0;
    cb_sink sink = all->sink;
    for (uint32_t at = first; at < end; at += LANES) {
        vreal keys;
        vmask lanes = probe_hits(query, kind, at, end, &keys, dims);
        uint64_t used = sink.used;
        if (!append_lanes(&sink, lanes, u_load(ids + at), keys, query->filter.self) &&
            used < capacity)
            hand_over(all->hits, used, m_count(lanes), u_pack(lanes, u_load(ids + at)),
                      v_pack(lanes, keys));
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

/// One asker's ids, held in a register. Wide stores that overlap are the slowest part of a frame,
/// so where an asker has few hits, they are stored together.
typedef struct held_ids {
    vuint ids;
    uint32_t count; ///< Past LANES, ids have been lost, and the asker must start again.
} held_ids;

/// `first` tells that nothing is held yet.
KERNEL void hold_lanes(held_ids *held, vmask lanes, const uint32_t *ids, bool first)
{
    vuint packed = u_pack(lanes, u_load(ids));
    held->ids = first ? packed : u_join(held->ids, held->count, packed);
    held->count += m_count(lanes);
}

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

// The loops below are for a query and a sink that live in the caller's registers, and whose
// constant fields fold away.

KERNEL void collect_vector(const probe *query, probe_kind kind, const columns *items, size_t at,
                           vmask lanes, cb_sink *sink, int dims)
{
    vreal keys;
    lanes = filtered_hits(query, kind, items, at, lanes, &keys, dims);
    append_lanes(sink, lanes, u_load(items->id + at), keys, query->filter.self);
}

/// For a run of points. It tests one vector even of an empty run, since that costs less than a
/// wrong guess.
KERNEL void collect_short_run(const probe *query, probe_kind kind, const columns *items, size_t at,
                              size_t end, cb_sink *sink, int dims)
{
    do
        collect_vector(query, kind, items, at, m_first((uint32_t)(end - at)), sink, dims);
    while ((at += LANES) < end);
}

/// The lanes from slot `first` on, of the aligned vector that holds it.
KERNEL vmask lanes_from(size_t first)
{
    return m_except(m_first(LANES), m_first((uint32_t)(first % LANES)));
}

/// As collect_to_end for a sink that takes no distances, if the hits fit in one vector.
KERNEL bool collect_in_one_store(const probe *query, probe_kind kind, const columns *items,
                                 size_t first, size_t end, cb_sink *sink, int dims)
{
    held_ids held = {u_set(0), 0};
    vmask lanes = lanes_from(first);
    for (size_t at = first - first % LANES; at < end; at += LANES, lanes = m_first(LANES)) {
        vreal keys;
        hold_lanes(&held, filtered_hits(query, kind, items, at, lanes, &keys, dims), items->id + at,
                   false);
    }
    return append_held(sink, &held, query->filter.self);
}

/// For all slots from `first` on, of columns that are padded with holes. It reads aligned vectors.
KERNEL void collect_to_end(const probe *query, probe_kind kind, const columns *items, size_t first,
                           size_t end, cb_sink *sink, int dims)
{
    size_t at = first - first % LANES;
    vmask all = m_first(LANES), lanes = lanes_from(first);
    // Even an asker with many hits seldom has more than a vector of them in two.
    for (; SIMD_JOINS && !sink->distances && at + LANES < end; at += 2 * LANES, lanes = all) {
        vreal keys;
        held_ids held = {u_set(0), 0};
        hold_lanes(&held, filtered_hits(query, kind, items, at, lanes, &keys, dims), items->id + at,
                   true);
        hold_lanes(&held, filtered_hits(query, kind, items, at + LANES, all, &keys, dims),
                   items->id + at + LANES, false);
        if (!append_held(sink, &held, query->filter.self))
            break;
    }
    for (; at < end; at += LANES, lanes = all)
        collect_vector(query, kind, items, at, lanes, sink, dims);
}

/// Turns the squared distances that a sink holds from `first` on into distances.
static void take_roots(const cb_sink *sink, uint64_t first)
{
    real *distances = sink->distances;
    for (uint64_t at = first; distances && sink->used <= sink->room && at < sink->used; at += LANES)
        v_store(distances + at, v_sqrt(v_load(distances + at)));
}
