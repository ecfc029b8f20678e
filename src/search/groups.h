// Neighbours within a radius, for a group of askers that lie together. What is near the whole group
// is copied to a shortlist, which each asker then reads as one run.

/// Askers [first, end) and their `count` candidates. With `later_only`, the candidates start with
/// the askers themselves, at position `own_start`, and each asker reads those after itself.
typedef struct group {
    const batch_job *job;
    uint32_t first, end;
    const columns *candidates;
    uint32_t count, own_start;
    bool later_only;
    bool few_hits; ///< A guess that an asker's hits fit in a vector. It changes no answer.
} group;

KERNEL void group_loop(const group *members, cb_sink *out, probe_kind kind, join_mode mode,
                       int dims)
{
    batch_job job = *members->job;
    cb_sink sink = *out;
    columns items = *members->candidates, askers = *items_of(job.askers);
    specialize(&job, &items, &sink, mode);
    if (mode != GENERAL)
        items.radius = askers.radius = NULL;
    const uint32_t count = members->count;
    const bool later_only = mode == GENERAL ? members->later_only : mode & OWN_PAIRS;
    probe query;
    init_probe(&query, &job.wanted, NULL);
    query.limit = job.limit;
    const bool holding = SIMD_JOINS && !sink.distances && members->few_hits;
    uint32_t from = members->own_start;
    for (uint32_t slot = members->first, end = members->end; slot < end; slot++) {
        from += later_only;
        if (!take_asker(&job, &askers, slot, &query.filter))
            continue;
        aim_at_item(&query, &askers, slot, kind != POINT, dims);
        uint64_t start = sink.used;
        query.filter.has_self = job.own && !later_only;
        if (!holding || !collect_in_one_store(&query, kind, &items, from, count, &sink, dims))
            collect_to_end(&query, kind, &items, from, count, &sink, dims);
        if (job.spans)
            prefetch_span(&job, askers.row, slot);
        end_row(&job, askers.row[slot], start, &sink);
    }
    out->used = sink.used;
}

KERNEL void points_group_loop(const group *members, cb_sink *sink, join_mode mode, int dims)
{
    group_loop(members, sink, POINT, mode, dims);
}

DEFINE_MODES(join_group_of_points, const group, points_group_loop)

OUTLINE void join_group(const group *members, cb_sink *sink)
{
    const batch_job *job = members->job;
    join_mode mode = mode_of(job, members->candidates, sink, members->later_only);
    if (holds_points(job->askers) && !members->candidates->boxes && !members->candidates->radius)
        join_group_of_points(members, sink, mode);
    else if (mode == OWN_PAIRS && members->candidates->boxes)
        WITH_DIMS(job->dims, group_loop, members, sink, NEAR, OWN_PAIRS);
    else if (mode == (OWN_PAIRS | BY_LAYERS) && members->candidates->boxes)
        WITH_DIMS(job->dims, group_loop, members, sink, NEAR, OWN_PAIRS | BY_LAYERS);
    else
        WITH_DIMS(job->dims, group_loop, members, sink, NEAR, GENERAL);
}

static uint32_t group_end(const part *askers, uint32_t slot)
{
    enum { GROUP_SIZE = 32 };
    int dims = askers->stock.kept.layout.dims;
    if (askers->structure == CLOSEBY_TREE)
        return tree_group_end(&askers->tree, slot, GROUP_SIZE);
    if (askers->structure == CLOSEBY_SCAN || is_hole(items_of(askers), slot))
        return slot + 1;
    uint32_t width = (uint32_t)MIN(1 + 14 / (askers->grid.company + 0.25), 32);
    return WITH_DIMS(dims, grid_group_end, &askers->grid, items_of(askers), slot, slot + GROUP_SIZE,
                     width);
}

/// Aims a probe at the box round askers [first, end). Returns false if all are holes.
KERNEL bool aim_at_group(probe *query, const columns *askers, uint32_t first, uint32_t end,
                         int dims)
{
    vshape hull = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims);
    for (uint32_t at = first; at < end; at += LANES) {
        vshape shapes = load_shapes(askers, at, true, dims);
        widen_lanes(&hull, &shapes, m_and(m_first(end - at), live_lanes(&shapes)), dims);
    }
    aim_at_hull(query, &hull, dims);
    query->sphere = askers->radius != NULL;
    query->radius = query->sphere ? v_greatest(hull.radius) : 0;
    return query->low[0] <= query->high[0];
}

/// Starts a shortlist with the askers themselves, holes too, so that their places are known.
static void shortlist_askers(shortlist *list, const columns *askers, uint32_t first, uint32_t end)
{
    for (uint32_t at = 0; at < end - first; at += LANES) {
        for (int column = 0; column < askers->real_count; column++)
            v_store(list->near.reals[column] + at, v_load(askers->reals[column] + first + at));
        for (int word = 0; word < MAX_WORDS; word++)
            if (list->near.words[word])
                u_store(list->near.words[word] + at, u_load(askers->words[word] + first + at));
    }
    list->count = end - first;
    list->probe.first_slot = end;
}

/// `shape`, if not NULL, serves the askers that have too little company to form a group.
OUTLINE void join_by_groups(const batch_job *job, const closeby_index *target, const stencil *shape,
                            bool later_only, uint32_t first, uint32_t end, cb_sink *sink)
{
    const part *whole = part_of(target);
    const columns *askers = items_of(job->askers);
    shortlist list;
    bool few_hits = true;
    init_shortlist(&list, &whole->stock.kept.layout);
    bool bare = holds_points(whole) && !askers->radius && !job->wanted.strict &&
                !list.near.layers && !list.near.meets;
    for (uint32_t slot = first, next; slot < end; slot = next) {
        next = group_end(job->askers, slot);
        if (shape && next - slot < (shape->rows <= 4 ? 16 : 4)) {
            next = MIN(slot + (shape->rows <= 4 ? 64 : 16), end);
            join_by_stencil(job, target, shape, slot, next, sink);
            continue;
        }
        next = MIN(next, end);
        init_probe(&list.probe, &job->wanted, NULL);
        if (!WITH_DIMS(job->dims, aim_at_group, &list.probe, askers, slot, next))
            continue;
        list.count = 0;
        if (later_only)
            shortlist_askers(&list, askers, slot, next);
        list.probe.limit = job->limit;
        list.probe.visit = (bare ? shortlist_points : shortlist_any)[job->dims - 2];
        list.probe.restart = abandon_shortlist;
        list.probe.done = next - slot == 1;
        if (!list.probe.done)
            part_search(whole, &list.probe, enter_as(&list.probe, whole, NEAR), 0);
        uint64_t before = sink->used;
        if (list.probe.done) {
            join_one_by_one(job, target, NULL, slot, next, sink);
        } else {
            pad_with_holes(&list.near, list.count);
            join_group(&(group){job, slot, next, &list.near, list.count, 0, later_only, few_hits},
                       sink);
            few_hits = sink->used - before <= (uint64_t)(next - slot) * LANES / 2;
        }
        // Askers that lie far apart among the items of another part have little in common.
        if (whole != job->askers &&
            list.count > 4 * (sink->used - before) + 4 * (uint64_t)(next - slot) + 16) {
            uint32_t stop = MIN(next + 256, end);
            join_one_by_one(job, target, NULL, next, stop, sink);
            next = stop;
        }
    }
}
