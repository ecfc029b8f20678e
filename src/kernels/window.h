// Where cells hold an item or two, a vector of askers reads its runs side by side. Their runs in
// one row of cells lie within two vectors of slots, a window, from which each lane picks its own
// next candidate: a few steps then serve all lanes.

#ifndef SIMD_PICKS
/// Without instructions for it, picking would be slower than what it replaces, and is never
/// reached.
#define SIMD_PICKS 0
#define v_pick(window, places) ((void)(places), v_load(window))
#define u_pick(window, places) ((void)(places), u_load(window))
#define u_gather(table, places) ((void)(places), u_load(table))
#endif

/// Each lane's run, counted from slot `base`.
typedef struct window {
    size_t base;
    vuint next, end;
} window;

/// Looks up the runs of `width` keys, in a table of starts. Returns false if they do not all lie in
/// the window that begins with the run of `first_key`.
KERNEL bool open_window(window *runs, const uint32_t *starts, uint32_t first_key, vuint keys,
                        uint32_t width)
{
    runs->base = starts[first_key];
    runs->next = u_sub(u_gather(starts, keys), u_set((uint32_t)runs->base));
    runs->end = u_sub(u_gather(starts + width, keys), u_set((uint32_t)runs->base));
    return !m_any(m_or(u_lt(u_set(2 * LANES), runs->next), u_lt(u_set(2 * LANES), runs->end)));
}

KERNEL vshape pick_shapes(const columns *items, const window *runs, bool spheres, int dims)
{
    vshape shapes = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, 0);
    EACH_AXIS (axis, dims)
        shapes.low[axis] = shapes.high[axis] = v_pick(items->low[axis] + runs->base, runs->next);
    if (spheres)
        shapes.radius = v_pick(items->radius + runs->base, runs->next);
    return shapes;
}

/// Steps taken between checks. Runs differ in length, and a step costs less than a wrong guess.
enum { WINDOW_STEPS = 2, FIRST_WINDOW_STEPS = 4, MAX_WINDOW_HITS = 16 * LANES };

/// The hits of a vector of askers, in the order that they were found.
typedef struct lane_hits {
    size_t count;
    uint32_t lanes[MAX_WINDOW_HITS + (2 * LANES + 5) * LANES],
        ids[MAX_WINDOW_HITS + (2 * LANES + 5) * LANES];
    real keys[MAX_WINDOW_HITS + (2 * LANES + 5) * LANES];
} lane_hits;

/// Adds the hits in a window to the list, and their number in each lane to `counts`.
KERNEL void collect_window(const columns *items, window runs, const vshape *askers, vuint own_ids,
                           real limit, bool keep_keys, lane_hits *hits, vuint *counts, int dims)
{
    size_t count = hits->count;
    for (int steps = FIRST_WINDOW_STEPS;; steps = WINDOW_STEPS) {
        for (int pair = 0; pair < steps; pair += WINDOW_STEPS)
            UNROLLED_FOR (int step = 0; step < WINDOW_STEPS; step++) {
                vshape others = pick_shapes(items, &runs, false, dims);
                vuint ids = u_pick(items->id + runs.base, runs.next);
                vreal keys = squared_gap(&others, askers, false, dims);
                vmask lanes = m_and(m_and(u_lt(runs.next, runs.end), u_ne(ids, own_ids)),
                                    v_le(keys, v_set(limit)));
                u_store(hits->lanes + count, u_pack(lanes, u_lane_numbers()));
                u_store(hits->ids + count, u_pack(lanes, ids));
                if (keep_keys)
                    v_store(hits->keys + count, v_pack(lanes, keys));
                count += m_count(lanes);
                *counts = u_increment(*counts, lanes);
                runs.next = u_add(runs.next, u_set(1));
            }
        if (!m_any(u_lt(runs.next, runs.end)))
            break;
    }
    hits->count = count;
}

/// Appends the hits lane by lane. `ends` gets the sink's use after each lane.
KERNEL void append_by_lane(cb_sink *sink, const lane_hits *hits, vuint counts,
                           const uint32_t *owners, uint32_t *ends)
{
    uint32_t cursors[LANES];
    vuint after = u_add(u_running_sum(counts), u_set((uint32_t)sink->used));
    u_store(ends, after);
    u_store(cursors, u_sub(after, counts));
    sink->used += hits->count;
    for (size_t at = 0, count = sink->used <= sink->room ? hits->count : 0; at < count; at++) {
        size_t to = cursors[hits->lanes[at]]++;
        sink->ids[to] = hits->ids[at];
        if (sink->owners)
            sink->owners[to] = owners[hits->lanes[at]];
        if (sink->distances)
            ((real *)sink->distances)[to] = hits->keys[at];
    }
}
