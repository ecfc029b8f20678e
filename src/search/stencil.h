// Neighbours within a radius in a grid of points. Nearly every asker reads the same pattern of
// rows, so where those start is worked out for many askers at once.

enum { MAX_STENCIL_SPAN = 5, STENCIL_BLOCK = 64 };

/// The rows of cells that nearly every asker reads, as offsets from the key of its first cell.
typedef struct stencil {
    uint32_t spans[3];
    uint32_t rows, offsets[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN];
    uint32_t first_start[3], last_start[3]; ///< The cells of a dense grid where it can start.
    bool later_only;
    uint32_t vectors; ///< How many mostly hold a row's items, if 1 or 2; otherwise 0.
    bool forward; ///< It starts at the asker's own cell on the last axis: earlier slots lie below.
} stencil;

/// The vectors that nearly always hold a run of this mean length, or 0 if a loop is better. Two of
/// the widest vectors cost more than the guesses that they save.
static uint32_t vectors_for(double run)
{
    for (uint32_t vectors = 1; vectors <= (LANES <= 8 ? 2 : 1); vectors++)
        if (run < vectors * LANES - sqrt(vectors * LANES) + 1.5)
            return vectors;
    return 0;
}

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
    shape->vectors = vectors_for(cells->company * shape->spans[0] / (job->dims == 3 ? 1.5 : 1));
    for (uint32_t sheet = 0; sheet < shape->spans[2]; sheet++)
        for (uint32_t row = 0; row < shape->spans[1]; row++)
            shape->offsets[shape->rows++] = row * cells->strides[1] + sheet * cells->strides[2];
    return keys_differ(cells, shape->spans[0], shape->spans[1], shape->spans[2]);
}

/// A block of askers, with the first key of each row of cells that each of them reads.
typedef struct stencil_block {
    uint32_t keys[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN][STENCIL_BLOCK];
    uint64_t misfits; ///< A bit for each asker that the stencil does not cover.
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
    const stencil *shape;
    const stencil_block *placed;
    const columns *items;
    const uint32_t *starts;
    uint32_t width;
    uint32_t base, at, end;
} stencil_pass;

/// With `vectors` 0, reads rows of any number and length. Otherwise it reads that many vectors
/// of each of the usual rows, with no branch, and returns false if that was not enough.
KERNEL bool read_stencil(const probe *query, const columns *items, const stencil_pass *pass,
                         size_t at, bool later_only, size_t rows, uint32_t vectors, outlet to,
                         int dims)
{
    const uint32_t *starts = pass->starts, *ends = starts + pass->width;
    const uint32_t least = later_only ? pass->base + (uint32_t)at + 1 : 0;
    uint32_t lengths = 0;
    for (size_t row = 0; !vectors && row < rows; row++) {
        uint32_t key = pass->placed->keys[row][at], first = MAX(starts[key], least);
        collect_short_run(query, POINT, items, first, MAX(ends[key], first), to, dims);
    }
    if (!vectors)
        return true;
    UNROLLED_FOR (size_t row = 0; row < rows; row++) {
        uint32_t key = pass->placed->keys[row][at], first = MAX(starts[key], least);
        uint32_t length = (later_only ? MAX(ends[key], first) : ends[key]) - first;
        to.first = row == 0;
        collect_vector(query, POINT, items, first, m_first(length), to, dims);
        if (vectors == 2)
            collect_vector(query, POINT, items, (size_t)first + LANES,
                           m_first(length - MIN(length, LANES)), to, dims);
        lengths = MAX(lengths, length);
    }
    return lengths <= vectors * LANES;
}

/// The rows of the usual stencil.
KERNEL uint32_t usual_rows(join_mode mode, int dims)
{
    return dims == 3 ? 4 : mode == PLAIN_PAIRS ? 2 : 3;
}

/// Returns where it stopped, which may be early unless `vectors` is 0.
KERNEL uint32_t stencil_loop(const stencil_pass *shared, cb_sink *out, uint32_t vectors,
                             join_mode mode, int dims)
{
    const stencil_pass pass = *shared;
    batch_job job = *pass.job;
    cb_sink sink = *out;
    specialize(&job, &sink, mode);
    const columns items = *pass.items, askers = mode == GENERAL ? *items_of(job.askers) : items;
    const bool later_only = mode == GENERAL ? pass.shape->later_only : mode == PLAIN_PAIRS;
    const bool holding = SIMD_JOINS && vectors == 1;
    const size_t rows = vectors ? usual_rows(mode, dims) : pass.shape->rows;
    probe query;
    init_probe(&query, &job.wanted, NULL);
    query.limit = job.limit;
    size_t at = pass.at;
    for (size_t slot = pass.base + at; at < pass.end; at++, slot++) {
        if (mode == GENERAL && !take_asker(&job, &askers, (uint32_t)slot, &query.filter))
            continue;
        uint32_t id = query.filter.self = askers.id[slot];
        query.filter.has_self = job.own && !later_only;
        aim_at_item(&query, &askers, slot, false, dims);
        uint64_t start = sink.used;
        held_ids held = {u_set(0), 0};
        outlet to = {.sink = &sink, .held = holding ? &held : NULL, .owner = id};
        if (UNLIKELY(
                !read_stencil(&query, &items, &pass, at, later_only, rows, vectors, to, dims) ||
                (holding && !append_held(&sink, &held, id)))) {
            sink.used = start;
            break;
        }
        if (mode == PLAIN_ROWS || job.spans) {
            prefetch_span(&job, askers.row, slot);
            job.spans[askers.row[slot]] = span_since(start, &sink);
        }
    }
    out->used = sink.used;
    return (uint32_t)at;
}

OUTLINE void run_any_stencil(const stencil_pass *pass, cb_sink *sink, join_mode mode)
{
    WITH_MODE(mode, pass->job->dims, stencil_loop, pass, sink, 0);
}

KERNEL uint32_t usual_stencil_loop(const stencil_pass *pass, cb_sink *sink, join_mode mode,
                                   int dims)
{
    return LANES > 8 || pass->shape->vectors == 1 ? stencil_loop(pass, sink, 1, mode, dims)
                                                  : stencil_loop(pass, sink, 2, mode, dims);
}

OUTLINE uint32_t run_usual_stencil(const stencil_pass *pass, cb_sink *sink, join_mode mode)
{
    return mode == PLAIN_ROWS
               ? WITH_DIMS(pass->job->dims, usual_stencil_loop, pass, sink, PLAIN_ROWS)
               : WITH_DIMS(pass->job->dims, usual_stencil_loop, pass, sink, PLAIN_PAIRS);
}

static void run_stencil(stencil_pass pass, cb_sink *sink, join_mode mode)
{
    const uint32_t end = pass.end;
    bool usual = mode != GENERAL && pass.shape->vectors &&
                 pass.shape->rows == usual_rows(mode, pass.job->dims);
    // An asker with too much company tends to have others like it next to it.
    for (uint32_t slowly = 2; usual && pass.at < end; slowly *= 2) {
        pass.at = run_usual_stencil(&pass, sink, mode);
        pass.end = MIN(pass.at + slowly, end);
        if (pass.at < end)
            run_any_stencil(&pass, sink, mode);
        pass.at = pass.end;
        pass.end = end;
    }
    if (!usual)
        run_any_stencil(&pass, sink, mode);
}

OUTLINE void join_by_stencil(const batch_job *job, const closeby_index *target,
                             const stencil *shape, uint32_t first, uint32_t end, cb_sink *sink)
{
    join_mode mode = target == job->index ? mode_of(job, sink) : GENERAL;
    const columns *askers = items_of(job->askers);
    const grid *cells = &part_of(target)->grid;
    stencil_block placed;
    stencil_pass pass = {.job = job,
                         .shape = shape,
                         .placed = &placed,
                         .items = items_of(part_of(target)),
                         .starts = cells->starts,
                         .width = shape->spans[0],
                         .base = first};
    for (; pass.base < end; pass.base += STENCIL_BLOCK) {
        uint32_t count = MIN(end - pass.base, STENCIL_BLOCK);
        WITH_DIMS(job->dims, place_stencils, cells, shape, askers, padded(job->radius), pass.base,
                  count, &placed);
        if (!(placed.misfits & 1) && needs_prefetch(part_of(target)))
            prefetch_ahead(cells, pass.items, placed.keys[shape->rows - 1][0], STENCIL_BLOCK,
                           job->dims);
        for (pass.at = 0; pass.at < count; pass.at = pass.end + 1) {
            uint64_t misfits = placed.misfits >> pass.at;
            pass.end = misfits ? pass.at + (uint32_t)HIGHEST_BIT(misfits & (0 - misfits)) : count;
            run_stencil(pass, sink, mode);
            uint32_t misfit = pass.base + pass.end;
            if (misfits && askers->row[misfit] != HOLE)
                join_one_by_one(job, target, misfit, misfit + 1, sink);
        }
    }
}
