// Neighbours within a radius, for a block of askers whose stencils have been placed.

/// Askers [at, end) of the block that starts at slot `base`.
typedef struct stencil_pass {
    const batch_job *job;
    const stencil *shape;
    const stencil_block *placed;
    const columns *askers, *items;
    const uint32_t *starts, *ends; ///< Of the row that begins with a key.
    uint32_t base, at, end;
} stencil_pass;

/// The slots that an asker reads in one row of its stencil.
typedef struct row_run {
    uint32_t first, length;
} row_run;

KERNEL row_run run_of(const stencil_pass *pass, size_t at, size_t row, bool later_only)
{
    uint32_t key = pass->placed->keys[row][at];
    uint32_t first = pass->starts[key], end = pass->ends[key];
    if (later_only) {
        first = MAX(first, pass->base + (uint32_t)at + 1);
        end = MAX(end, first);
    }
    return (row_run){first, end - first};
}

/// A loop's own copies of all that it reads, so that they stay in registers.
typedef struct stencil_state {
    stencil_pass pass;
    batch_job job;
    cb_sink sink;
    columns items, askers;
    probe query;
    bool later_only;
} stencil_state;

KERNEL void begin_stencil(stencil_state *own, const stencil_pass *pass, const cb_sink *sink,
                          join_mode mode)
{
    own->pass = *pass;
    own->job = *pass->job;
    own->sink = *sink;
    own->items = *pass->items;
    specialize(&own->job, &own->items, &own->sink, mode);
    own->askers = mode & (OWN_ROWS | OWN_PAIRS) ? own->items : *pass->askers;
    own->later_only = mode == GENERAL ? pass->shape->later_only : mode & OWN_PAIRS;
    init_probe(&own->query, &own->job.wanted, NULL);
    own->query.limit = own->job.limit;
}

/// Returns false if the item asks nothing. All rows are wanted, and a hole finds nothing.
KERNEL bool aim_stencil(stencil_state *own, size_t slot, int dims)
{
    filter *wanted = &own->query.filter;
    bool asks = own->job.spans || !wanted->strict ||
                take_asker(&own->job, &own->askers, (uint32_t)slot, wanted);
    wanted->self = own->askers.id[slot];
    wanted->has_self = own->job.own && !own->later_only;
    aim_at_item(&own->query, &own->askers, slot, false, dims);
    return asks;
}

KERNEL void end_stencil_row(stencil_state *own, size_t slot, uint64_t start)
{
    if (own->job.spans && LIKELY(own->askers.row[slot] != HOLE)) {
        prefetch_span(&own->job, own->askers.row, slot);
        own->job.spans[own->askers.row[slot]] = span_since(start, &own->sink);
    }
}

/// Reads rows of any number and length.
KERNEL void any_stencil_loop(const stencil_pass *pass, cb_sink *out, join_mode mode, int dims)
{
    stencil_state own;
    begin_stencil(&own, pass, out, mode);
    const size_t rows = pass->shape->rows;
    for (size_t at = own.pass.at, slot = own.pass.base + at; at < own.pass.end; at++, slot++) {
        if (!aim_stencil(&own, slot, dims))
            continue;
        uint64_t start = own.sink.used;
        for (size_t row = 0; row < rows; row++) {
            row_run run = run_of(&own.pass, at, row, own.later_only);
            collect_short_run(&own.query, POINT, &own.items, run.first,
                              (size_t)run.first + run.length, &own.sink, dims);
        }
        end_stencil_row(&own, slot, start);
    }
    out->used = own.sink.used;
}

enum { MAX_USUAL_ROWS = 4, TESTED_AHEAD = 16 };

/// What an asker hits in so many vectors of each row.
typedef struct stencil_hits {
    uint32_t firsts[MAX_USUAL_ROWS];
    vmask lanes[MAX_USUAL_ROWS][MAX(MAX_USUAL_VECTORS, 1)];
    vreal keys[MAX_USUAL_ROWS][MAX(MAX_USUAL_VECTORS, 1)];
} stencil_hits;

/// Has no branch, and returns false if a row was too long.
KERNEL bool test_stencil(stencil_state *own, size_t at, stencil_hits *hits, size_t rows,
                         uint32_t vectors, int dims)
{
    bool asks = aim_stencil(own, own->pass.base + at, dims);
    uint32_t longest = 0;
    UNROLLED_FOR (size_t row = 0; row < rows; row++) {
        row_run run = run_of(&own->pass, at, row, own->later_only);
        run.length *= asks;
        hits->firsts[row] = run.first;
        longest = MAX(longest, run.length);
        UNROLLED_FOR (uint32_t passed = 0; passed < vectors * LANES; passed += LANES) {
            vreal keys;
            hits->lanes[row][passed / LANES] =
                filtered_hits(&own->query, POINT, &own->items, (size_t)run.first + passed,
                              m_first(run.length - MIN(run.length, passed)), &keys, dims);
            if (own->sink.distances)
                hits->keys[row][passed / LANES] = keys;
        }
    }
    return longest <= vectors * LANES;
}

/// With `joined`, stores all hits as one vector, and returns false if they are too many.
KERNEL bool store_stencil(stencil_state *own, size_t at, const stencil_hits *hits, size_t rows,
                          uint32_t vectors, bool joined)
{
    size_t slot = own->pass.base + at;
    uint64_t start = own->sink.used;
    uint32_t owner = own->askers.id[slot];
    held_ids held = {u_set(0), 0};
    UNROLLED_FOR (size_t row = 0; row < rows; row++)
        UNROLLED_FOR (size_t vector = 0; vector < vectors; vector++) {
            vmask lanes = hits->lanes[row][vector];
            const uint32_t *ids = own->items.id + hits->firsts[row] + vector * LANES;
            if (joined)
                hold_lanes(&held, lanes, ids, row == 0);
            else
                append_lanes(&own->sink, lanes, u_load(ids),
                             own->sink.distances ? hits->keys[row][vector] : v_set(0), owner);
        }
    if (joined && !append_held(&own->sink, &held, owner))
        return false;
    end_stencil_row(own, slot, start);
    return true;
}

/// Returns where it stopped, which is early if an asker has too much company. A store whose address
/// waits for a test holds up the tests after it, so where wide stores are many, they wait.
KERNEL uint32_t usual_stencil_loop(const stencil_pass *pass, cb_sink *out, size_t rows,
                                   uint32_t vectors, join_mode mode, int dims)
{
    stencil_state own;
    begin_stencil(&own, pass, out, mode);
    const bool joined = SIMD_JOINS && vectors == 1 && !own.sink.distances;
    const bool at_once = joined || LANES < 8;
    stencil_hits hits[TESTED_AHEAD];
    size_t at = own.pass.at;
    for (; at_once && at < own.pass.end; at++) {
        stencil_hits only = {.firsts = {0}};
        if (UNLIKELY(!test_stencil(&own, at, &only, rows, vectors, dims) ||
                     !store_stencil(&own, at, &only, rows, vectors, joined)))
            break;
    }
    for (size_t tested = TESTED_AHEAD; !at_once && tested == TESTED_AHEAD;) {
        size_t count = MIN(own.pass.end - at, TESTED_AHEAD);
        for (tested = 0; tested < count && LIKELY(test_stencil(&own, at + tested, &hits[tested],
                                                               rows, vectors, dims));)
            tested++;
        for (size_t stored = 0; stored < tested; stored++, at++)
            store_stencil(&own, at, &hits[stored], rows, vectors, false);
    }
    out->used = own.sink.used;
    return (uint32_t)at;
}

DEFINE_MODES(run_any_stencil, const stencil_pass, any_stencil_loop)

KERNEL uint32_t usual_stencil_of(const stencil_pass *pass, cb_sink *sink, size_t rows,
                                 join_mode mode, int dims)
{
    return LANES > 8 || pass->shape->vectors == 1
               ? usual_stencil_loop(pass, sink, rows, 1, mode, dims)
               : usual_stencil_loop(pass, sink, rows, MAX_USUAL_VECTORS, mode, dims);
}

/// The usual stencils are those of squares or pillars of the radius, and of cells of twice that.
KERNEL bool is_usual(const stencil *shape, join_mode mode, int dims)
{
    return shape->vectors && (shape->rows == 2 || (shape->rows == 3 && !(mode & OWN_PAIRS)) ||
                              (dims == 3 && shape->rows == 4));
}

/// Advances `at`.
KERNEL void pick_usual_stencil(stencil_pass *pass, cb_sink *sink, join_mode mode, int dims)
{
    uint32_t rows = pass->shape->rows;
    pass->at = dims == 3 && rows == 4             ? usual_stencil_of(pass, sink, 4, mode, dims)
               : !(mode & OWN_PAIRS) && rows == 3 ? usual_stencil_of(pass, sink, 3, mode, dims)
                                                  : usual_stencil_of(pass, sink, 2, mode, dims);
}

DEFINE_MODES(run_usual_stencil, stencil_pass, pick_usual_stencil)

static void run_stencil(stencil_pass pass, cb_sink *sink, join_mode mode)
{
    const uint32_t end = pass.end;
    bool usual = is_usual(pass.shape, mode, pass.job->dims);
    // An asker with too much company tends to have others like it next to it.
    for (uint32_t slowly = 2; MAX_USUAL_VECTORS > 0 && usual && pass.at < end; slowly *= 2) {
        run_usual_stencil(&pass, sink, mode);
        pass.end = MIN(pass.at + slowly, end);
        if (pass.at < end)
            run_any_stencil(&pass, sink, mode);
        pass.at = pass.end;
        pass.end = end;
    }
    if (!usual)
        run_any_stencil(&pass, sink, mode);
}

KERNEL stencil_pass begin_pass(const batch_job *job, const part *target, const stencil *shape,
                               const columns *askers, const stencil_block *placed)
{
    return (stencil_pass){job,
                          shape,
                          placed,
                          askers,
                          items_of(target),
                          target->grid.starts,
                          .ends = target->grid.starts + shape->spans[0]};
}

static void place_block(const stencil_pass *pass, const grid *cells, uint32_t count,
                        stencil_block *placed)
{
    WITH_DIMS(pass->job->dims, place_stencils, cells, pass->shape, pass->askers,
              padded(pass->job->radius), pass->base, count, placed);
}

/// Answers the askers of a block from `at` on. Returns the first that does not fit, or `count`.
static uint32_t run_to_misfit(stencil_pass pass, uint32_t at, uint32_t count, cb_sink *sink)
{
    uint64_t misfits = at < count ? pass.placed->misfits >> at : 0;
    pass.at = at;
    pass.end = misfits ? at + (uint32_t)HIGHEST_BIT(misfits & (0 - misfits)) : count;
    run_stencil(pass, sink, mode_of(pass.job, pass.items, sink, pass.shape->later_only));
    return pass.end;
}

/// For askers that lie all over a large grid: fetches the starts of their rows, and then the items.
KERNEL void prefetch_block(const stencil_pass *pass, uint32_t count, int dims)
{
    const columns items = *pass->items;
    for (int round = 0; round < 2; round++)
        for (uint32_t row = 0; row < pass->shape->rows; row++)
            for (uint32_t at = 0; at < count; at++) {
                if (pass->placed->misfits >> at & 1)
                    continue;
                const uint32_t *start = pass->starts + pass->placed->keys[row][at];
                if (!round) {
                    PREFETCH(start);
                    continue;
                }
                EACH_AXIS (axis, dims)
                    PREFETCH(items.low[axis] + *start);
                PREFETCH(items.id + *start);
            }
}

OUTLINE void join_by_stencil(const batch_job *job, const closeby_index *target,
                             const stencil *shape, uint32_t first, uint32_t end, cb_sink *sink)
{
    const part *whole = part_of(target);
    stencil_block placed;
    stencil_pass pass = begin_pass(job, whole, shape, items_of(job->askers), &placed);
    uint64_t before = sink->used;
    for (pass.base = first; pass.base < end; pass.base += STENCIL_BLOCK) {
        uint32_t count = MIN(end - pass.base, STENCIL_BLOCK);
        place_block(&pass, &whole->grid, count, &placed);
        // The caller has read the last answer, perhaps on another core. Expect as many hits again.
        if (job->index->workers.count > 1 && has_room(sink))
            CLAIM(sink->ids, 2 * sink->used - before, sink->used - before);
        before = sink->used;
        if (!(placed.misfits & 1) && needs_prefetch(whole))
            prefetch_ahead(&whole->grid, pass.items, placed.keys[shape->rows - 1][0], STENCIL_BLOCK,
                           job->dims);
        for (uint32_t at = 0; (at = run_to_misfit(pass, at, count, sink)) < count; at++)
            if (pass.askers->row[pass.base + at] != HOLE)
                join_one_by_one(job, target, NULL, pass.base + at, pass.base + at + 1, sink);
    }
}
