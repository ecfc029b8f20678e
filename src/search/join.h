// Every item's neighbours within a radius, and pairs. Neighbouring askers share the work of finding
// their candidates: in a sparse grid by working out their rows of cells as vectors, and elsewhere
// by copying what is near the whole group to a shortlist.

/// What a hot loop is compiled for. Anything else takes the general loop, which decides as it goes.
typedef enum join_mode { PLAIN_ROWS, PLAIN_PAIRS, GENERAL } join_mode;

static join_mode mode_of(const batch_job *job, const cb_sink *sink)
{
    if (job->wanted.strict || sink->distances || !job->own)
        return GENERAL;
    return job->spans ? PLAIN_ROWS : PLAIN_PAIRS;
}

/// A loop's own copies of the job and the sink, with what the mode settles made constant.
KERNEL void specialize(batch_job *job, cb_sink *sink, join_mode mode)
{
    job->dry_run = false;
    if (mode == GENERAL)
        return;
    job->wanted.strict = false;
    job->own = true;
    sink->distances = NULL;
    if (mode == PLAIN_ROWS)
        sink->owners = NULL;
    else
        job->spans = NULL;
}

#define WITH_MODE(mode, dims, kernel, ...)                                                         \
    ((mode) == PLAIN_ROWS    ? WITH_DIMS(dims, kernel, __VA_ARGS__, PLAIN_ROWS)                    \
     : (mode) == PLAIN_PAIRS ? WITH_DIMS(dims, kernel, __VA_ARGS__, PLAIN_PAIRS)                   \
                             : WITH_DIMS(dims, kernel, __VA_ARGS__, GENERAL))

enum { MAX_STENCIL_SPAN = 5, STENCIL_BLOCK = 64 };

/// The rows of cells that nearly every asker reads, as offsets from the key of its first cell.
typedef struct stencil {
    uint32_t spans[3];
    uint32_t rows, offsets[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN];
    uint32_t first_start[3], last_start[3]; ///< The cells of a dense grid where it can start.
    bool later_only;
    bool long_runs;  ///< Whether a row often has more than a vector of items.
    bool short_runs; ///< Whether it mostly has a few.
    bool forward; ///< It starts at the asker's own cell on the last axis: earlier slots lie below.
} stencil;

static bool make_stencil(const batch_job *job, const grid *cells, bool later_only, stencil *shape)
{
    // An asker within a rounding error of a border needs one more, and takes the slow way.
    double reach = (double)job->radius * cells->scale * (1 - 1e-4);
    if (!(2 * reach < MAX_STENCIL_SPAN - 1))
        return false;
    *shape =
        (stencil){{1, 1, 1}, .later_only = later_only, .forward = later_only && !cells->hashed};
    for (int axis = 0; axis < job->dims; axis++) {
        uint32_t span = (uint32_t)(shape->forward && axis == job->dims - 1 ? reach : 2 * reach) + 2;
        shape->spans[axis] =
            (uint32_t)MIN(span, (double)cells->greatest[axis] - cells->least[axis] + 1);
        shape->first_start[axis] = (uint32_t)(int64_t)cells->least[axis];
        shape->last_start[axis] = (uint32_t)(int64_t)cells->greatest[axis] - shape->spans[axis] + 1;
    }
    shape->short_runs = cells->company * shape->spans[0] < 4.5;
    shape->long_runs = cells->company * shape->spans[0] > LANES;
    for (uint32_t sheet = 0; sheet < shape->spans[2]; sheet++)
        for (uint32_t row = 0; row < shape->spans[1]; row++)
            shape->offsets[shape->rows++] = row * cells->strides[1] + sheet * cells->strides[2];
    return keys_differ(cells, shape->spans[0], shape->spans[1], shape->spans[2]);
}

/// A block of askers, with the first key of each row of cells that each of them reads.
typedef struct stencil_block {
    uint32_t keys[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN][STENCIL_BLOCK];
    uint32_t ends[STENCIL_BLOCK + 1]; ///< The sink's use after each asker, one place on.
    uint64_t misfits;                 ///< A bit for each asker that the stencil does not cover.
} stencil_block;

KERNEL void place_stencils(const grid *shared, const stencil *shape, const columns *askers,
                           real reach, uint32_t first, uint32_t count, stencil_block *placed,
                           int dims)
{
    const grid cells = *shared;
    placed->misfits = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        vshape points = load_shapes(askers, first + at, false, dims);
        vmask fits = live_lanes(&points);
        vuint low[3];
        EACH_AXIS (axis, dims) {
            vreal from = shape->forward && axis == dims - 1 ? points.low[axis]
                                                            : v_sub(points.low[axis], v_set(reach));
            low[axis] = cells_of(&cells, from, axis);
            if (!cells.hashed) {
                // At the far edge the stencil moves back, to stay within the table.
                vuint last = u_set(shape->last_start[axis]),
                      least = u_set(shape->first_start[axis]);
                low[axis] =
                    u_select(u_lt(u_sub(last, least), u_sub(low[axis], least)), last, low[axis]);
            }
            vuint high = cells_of(&cells, v_add(points.low[axis], v_set(reach)), axis);
            fits = m_and(fits, u_lt(u_sub(high, low[axis]), u_set(shape->spans[axis])));
        }
        vuint key = keys_of(&cells, low, dims);
        for (uint32_t row = 0; row < shape->rows; row++) {
            vuint row_key = u_and(u_add(key, u_set(shape->offsets[row])), u_set(cells.mask));
            fits = m_and(fits, u_lt(row_key, u_set(cells.size - shape->spans[0] + 1)));
            u_store(placed->keys[row] + at, row_key);
        }
        placed->misfits |= (uint64_t)m_bits(m_except(m_first(count - at), fits)) << at;
    }
}

/// Askers [at, end) of the block that starts at slot `base`.
typedef struct stencil_pass {
    const batch_job *job;
    const part *target;
    const stencil *shape;
    stencil_block *placed;
    uint32_t base, at, end;
} stencil_pass;

KERNEL void stencil_loop(const stencil_pass *pass, cb_sink *out, int stride, uint32_t rows,
                         join_mode mode, int dims)
{
    batch_job job = *pass->job;
    cb_sink sink = *out;
    specialize(&job, &sink, mode);
    const columns items = *items_of(pass->target),
                  askers = mode == GENERAL ? *items_of(job.askers) : items;
    const uint32_t *starts = pass->target->grid.starts, *ends = starts + pass->shape->spans[0];
    const bool later_only = mode == GENERAL ? pass->shape->later_only : mode == PLAIN_PAIRS;
    stencil_block *placed = pass->placed;
    probe query;
    init_probe(&query, &job.wanted, NULL);
    query.limit = job.limit;
    for (size_t at = pass->at, end = pass->end, slot = pass->base + at; at < end; at++, slot++) {
        if (mode != GENERAL || take_asker(&job, &askers, (uint32_t)slot, &query.filter)) {
            uint32_t id = query.filter.self = askers.id[slot];
            query.filter.has_self = job.own && !later_only;
            aim_at_item(&query, &askers, slot, false, dims);
            _Pragma("GCC unroll 3") for (size_t row = 0; row < rows; row++)
            {
                size_t from = starts[placed->keys[row][at]], to = ends[placed->keys[row][at]];
                if (later_only)
                    from = MIN(MAX(from, slot + 1), to);
                collect_short_run(&query, &items, from, to, stride, &sink, id, dims);
            }
        }
        placed->ends[at + 1] = (uint32_t)sink.used;
        if (mode != PLAIN_PAIRS)
            prefetch_span(&job, askers.row, slot);
    }
    out->used = sink.used;
}

OUTLINE void run_stencil(const stencil_pass *pass, cb_sink *sink, join_mode mode)
{
    uint32_t rows = pass->shape->rows;
    int dims = pass->job->dims;
    if (dims == 2 && mode == PLAIN_ROWS && rows == 3 && !pass->shape->long_runs)
        stencil_loop(pass, sink, 1, 3, PLAIN_ROWS, 2);
    else if (dims == 2 && mode != GENERAL && pass->shape->long_runs)
        mode == PLAIN_ROWS ? stencil_loop(pass, sink, 2, rows, PLAIN_ROWS, 2)
                           : stencil_loop(pass, sink, 2, rows, PLAIN_PAIRS, 2);
    else
        WITH_MODE(mode, dims, stencil_loop, pass, sink, 1, rows);
}

/// Answers a pass of one whole vector of askers through windows, or returns false.
KERNEL bool window_pass(const stencil_pass *pass, cb_sink *out, join_mode mode, int dims)
{
    batch_job job = *pass->job;
    cb_sink sink = *out;
    specialize(&job, &sink, mode);
    const columns items = *items_of(pass->target);
    const uint32_t *starts = pass->target->grid.starts, slot = pass->base + pass->at;
    const vshape askers = load_shapes(&items, slot, false, dims);
    vuint counts = u_set(0);
    lane_hits hits;
    hits.count = 0;
    for (uint32_t row = 0; row < pass->shape->rows; row++) {
        const uint32_t *keys = pass->placed->keys[row] + pass->at;
        window runs;
        if (!open_window(&runs, starts, keys[0], u_load(keys), pass->shape->spans[0]) ||
            hits.count > MAX_WINDOW_HITS)
            return false;
        if (mode != PLAIN_ROWS && pass->shape->later_only) {
            vuint later = u_add(u_lane_numbers(), u_set(slot + 1)),
                  base = u_set((uint32_t)runs.base);
            runs.next =
                u_select(u_lt(u_add(runs.next, base), later), u_sub(later, base), runs.next);
        }
        collect_window(&items, runs, &askers, u_load(items.id + slot), job.limit, sink.distances,
                       &hits, &counts, dims);
    }
    append_by_lane(&sink, &hits, counts, items.id + slot, pass->placed->ends + pass->at + 1);
    out->used = sink.used;
    return true;
}

OUTLINE bool run_windows(const stencil_pass *pass, cb_sink *sink, join_mode mode)
{
    return WITH_MODE(mode, pass->job->dims, window_pass, pass, sink);
}

OUTLINE void join_by_stencil(const batch_job *job, const closeby_index *target,
                             const stencil *shape, uint32_t first, uint32_t end, cb_sink *sink)
{
    join_mode mode = target == job->index ? mode_of(job, sink) : GENERAL;
    const columns *askers = items_of(job->askers);
    cb_span *spans = job->spans;
    stencil_block placed;
    stencil_pass pass = {job, part_of(target), shape, &placed, first, 0, 0};
    // Windows are given up where they keep overflowing.
    int patience =
        SIMD_PICKS && shape->short_runs && job->own && target == job->index && !job->wanted.strict
            ? 8
            : 0;
    for (; pass.base < end; pass.base += STENCIL_BLOCK) {
        uint32_t count = MIN(end - pass.base, STENCIL_BLOCK);
        const uint32_t *rows = askers->row + pass.base;
        WITH_DIMS(job->dims, place_stencils, &pass.target->grid, shape, askers, padded(job->radius),
                  pass.base, count, &placed);
        if (!(placed.misfits & 1))
            prefetch_ahead(&pass.target->grid, items_of(pass.target),
                           placed.keys[shape->rows - 1][0], STENCIL_BLOCK, job->dims);
        for (pass.at = 0; pass.at < count; pass.at = pass.end) {
            uint64_t misfits = placed.misfits >> pass.at;
            pass.end = misfits ? pass.at + (uint32_t)HIGHEST_BIT(misfits & (0 - misfits)) : count;
            if (pass.end == pass.at) {
                if (rows[pass.end++] != HOLE)
                    join_one_by_one(job, target, pass.base + pass.at, pass.base + pass.end, sink);
                continue;
            }
            bool windows = patience > 0;
            if (windows)
                pass.end = MIN(pass.end, (pass.at / LANES + 1) * LANES);
            placed.ends[pass.at] = (uint32_t)sink->used;
            bool done = windows && pass.end - pass.at == LANES && run_windows(&pass, sink, mode);
            patience += done ? 1 : -3;
            if (!done)
                run_stencil(&pass, sink, mode);
            for (size_t at = pass.at, stop = pass.end; spans && at < stop; at++) {
                if (windows)
                    prefetch_span(job, rows, at + 16);
                spans[rows[at]] = (cb_span){placed.ends[at], placed.ends[at + 1] - placed.ends[at]};
            }
        }
    }
}

/// Runs askers [first, end) over `count` candidates. With `later_only`, the candidates start with
/// the askers themselves, at position `own_start`, and each asker reads those after itself.
typedef struct group {
    uint32_t first, end;
    const columns *candidates;
    uint32_t count, own_start;
    bool later_only;
} group;

KERNEL void group_loop(const batch_job *shared, const group *members, cb_sink *out, probe_kind kind,
                       join_mode mode, int dims)
{
    batch_job job = *shared;
    cb_sink sink = *out;
    specialize(&job, &sink, mode);
    columns items = *members->candidates, askers = *items_of(job.askers);
    if (mode != GENERAL)
        items.radius = askers.radius = NULL;
    const uint32_t count = members->count;
    const bool later_only = mode == GENERAL ? members->later_only : mode == PLAIN_PAIRS;
    probe query;
    init_probe(&query, &job.wanted, NULL);
    query.limit = job.limit;
    uint32_t from = members->own_start;
    for (uint32_t slot = members->first, end = members->end; slot < end; slot++) {
        from += later_only;
        if (!take_asker(&job, &askers, slot, &query.filter))
            continue;
        aim_at_item(&query, &askers, slot, kind != POINT, dims);
        uint64_t start = sink.used;
        query.filter.has_self = job.own && !later_only;
        collect_to_end(&query, kind, &items, from, count, &sink, query.filter.self, dims);
        if (job.spans)
            prefetch_span(&job, askers.row, slot);
        end_row(&job, askers.row[slot], start, &sink);
    }
    out->used = sink.used;
}

OUTLINE void join_group(const batch_job *job, const group *members, cb_sink *sink)
{
    join_mode mode = job->spans || members->later_only ? mode_of(job, sink) : GENERAL;
    if (holds_points(job->askers) && !members->candidates->boxes && !members->candidates->radius)
        WITH_MODE(mode, job->dims, group_loop, job, members, sink, POINT);
    else if (mode == PLAIN_PAIRS && members->candidates->boxes)
        WITH_DIMS(job->dims, group_loop, job, members, sink, NEAR, PLAIN_PAIRS);
    else
        WITH_DIMS(job->dims, group_loop, job, members, sink, NEAR, GENERAL);
}

static uint32_t group_end(const part *askers, uint32_t slot)
{
    enum { GROUP_SIZE = 32 };
    int dims = askers->stock.kept.layout.dims;
    if (askers->structure == CLOSEBY_TREE)
        return tree_group_end(&askers->tree, slot, GROUP_SIZE);
    if (askers->structure == CLOSEBY_SCAN || is_hole(items_of(askers), slot))
        return slot + 1;
    uint32_t width = (uint32_t)MIN(1 + 8 / (askers->grid.company + 0.25), 32);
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
    bounds box = bounds_of_lanes(&hull, dims);
    memcpy(query->low, box.low, sizeof box.low);
    memcpy(query->high, box.high, sizeof box.high);
    query->sphere = askers->radius != NULL;
    query->radius = query->sphere ? v_greatest(hull.radius) : 0;
    return box.low[0] <= box.high[0];
}

/// Starts a shortlist with the askers themselves, holes too, so that their places are known.
static void shortlist_askers(shortlist *list, const columns *askers, uint32_t first, uint32_t end)
{
    for (uint32_t at = 0; at < end - first; at += LANES) {
        for (int column = 0; column < askers->real_count; column++)
            v_store(list->reals[column] + at, v_load(askers->reals[column] + first + at));
        for (int word = 0; word < MAX_WORDS; word++)
            if (list->near.words[word])
                u_store(list->words[word] + at, u_load(askers->words[word] + first + at));
    }
    list->count = end - first;
    list->probe.first_slot = end;
}

/// With a stencil, that serves the askers who have too little company to form a group.
OUTLINE void join_by_groups(const batch_job *job, const closeby_index *target, const stencil *shape,
                            bool later_only, uint32_t first, uint32_t end, cb_sink *sink)
{
    const part *whole = part_of(target);
    const columns *askers = items_of(job->askers);
    shortlist list;
    init_shortlist(&list, &whole->stock.kept.layout);
    for (uint32_t slot = first, next; slot < end; slot = next) {
        next = group_end(job->askers, slot);
        if (shape && next - slot < 4) {
            next = MIN(slot + 16, end);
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
        list.probe.visit =
            (holds_points(whole) ? shortlist_points : shortlist_sized)[job->dims - 2];
        list.probe.restart = abandon_shortlist;
        list.probe.done = next - slot == 1;
        if (!list.probe.done)
            part_search(whole, &list.probe, enter_as(&list.probe, whole, NEAR), 0);
        uint64_t before = sink->used;
        if (list.probe.done) {
            join_one_by_one(job, target, slot, next, sink);
        } else {
            pad_with_holes(&list.near, list.count);
            join_group(job, &(group){slot, next, &list.near, list.count, 0, later_only}, sink);
        }
        // Askers that lie far apart among the items of another part have little in common.
        if (whole != job->askers &&
            list.count > 4 * (sink->used - before) + 4 * (uint64_t)(next - slot) + 16) {
            uint32_t stop = MIN(next + 256, end);
            join_one_by_one(job, target, next, stop, sink);
            next = stop;
        }
    }
}

static void join_part(const batch_job *job, const closeby_index *target, uint32_t first,
                      uint32_t end, cb_sink *sink)
{
    const part *whole = part_of(target);
    bool later_only = !job->spans && job->own && target == job->index;
    bool few_rows = job->spans && job->row_count < job->askers->stock.entries / 4;
    stencil shape;
    bool has_stencil = whole->structure == CLOSEBY_GRID && holds_points(whole) &&
                       holds_points(job->askers) &&
                       (!job->spans || job->row_count == job->index->roster.rows) &&
                       make_stencil(job, &whole->grid, later_only, &shape);
    if (!whole->stock.entries && !job->spans)
        return;
    if (job->batch->query.trace || few_rows || is_cut_in_pieces(whole) ||
        (job->spans && target->still))
        join_one_by_one(job, target, first, end, sink);
    else if (whole->structure == CLOSEBY_SCAN)
        join_group(job,
                   &(group){first, end, items_of(whole), whole->stock.slots, later_only ? first : 0,
                            later_only},
                   sink);
    else if (has_stencil && (job->dims == 2 || whole->grid.company < 3 || shape.rows <= 4))
        join_by_stencil(job, target, &shape, first, end, sink);
    else
        join_by_groups(job, target, has_stencil ? &shape : NULL, later_only, first, end, sink);
}

static void join_items(void *context, uint32_t first, uint32_t end, uint32_t worker, cb_sink *sink)
{
    (void)worker;
    const batch_job *job = context;
    uint64_t start = sink->used;
    join_part(job, job->index, first, end, sink);
    if (!job->spans && job->index->still)
        join_part(job, job->index->still, first, end, sink);
    take_roots(sink, start);
}
