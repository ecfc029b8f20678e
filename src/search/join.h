// Every item's neighbours within a radius, and pairs: choosing the way to find them.

static void join_part(const batch_job *job, const closeby_index *target, uint32_t first,
                      uint32_t end, cb_sink *sink)
{
    const part *whole = part_of(target);
    bool later_only = !job->spans && job->own && target == job->index;
    bool few_ask = job->spans && job->row_count < job->askers->stock.entries / 4;
    stencil shape;
    bool has_stencil = is_grid_of_points(whole) && holds_points(job->askers) &&
                       (!job->spans || job->row_count == job->index->roster.rows) &&
                       make_stencil(job, &whole->grid, later_only, &shape);
    // Groups suit crowded cells in 3D, and dense knots. The stencil then serves the lone askers.
    const grid *cells = &whole->grid;
    bool has_knots = !cells->even && cells->company >= 12 && whole == job->askers;
    if (!whole->stock.entries && !job->spans)
        return;
    if (job->batch->query.trace || few_ask || is_cut_in_pieces(whole))
        join_one_by_one(job, target, NULL, first, end, sink);
    else if (whole->structure == CLOSEBY_SCAN)
        join_group(&(group){job, first, end, items_of(whole), whole->stock.slots,
                            later_only ? first : 0, later_only, false},
                   sink);
    else if (has_stencil && !has_knots && (job->dims == 2 || cells->company < 3 || shape.rows <= 4))
        join_by_stencil(job, target, &shape, first, end, sink);
    else
        join_by_groups(job, target, has_stencil && !cells->even ? &shape : NULL, later_only, first,
                       end, sink);
}

enum { HYBRID_BLOCK = 128, STILL_HITS = 32 * HYBRID_BLOCK, STILL_ROOM = STILL_HITS + LANES };

static void move_hits(const cb_sink *to, uint64_t at, const cb_sink *from, uint64_t first,
                      uint32_t count)
{
    // Backwards, as hits only move up. Most rows are too short for a call to pay.
    while (count--) {
        to->ids[at + count] = from->ids[first + count];
        if (to->distances)
            ((real *)to->distances)[at + count] = ((const real *)from->distances)[first + count];
    }
}

/// The rows of a hybrid. Each part is joined in its own best way, the still one into spare memory,
/// and the rows are then put together from the last to the first.
OUTLINE void join_hybrid_block(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                               cb_sink *sink)
{
    const closeby_index *index = job->index;
    cb_sink still = {spare_ids(job, worker), NULL, sink->distances ? spare_keys(job, worker) : NULL,
                     0, STILL_HITS};
    if (!job->batch->query.trace)
        join_part(job, index->still, first, end, &still);
    if (job->batch->query.trace || still.used > STILL_HITS) {
        join_one_by_one(job, index, index->still, first, end, sink);
        return;
    }
    cb_span *spans[HYBRID_BLOCK];
    uint32_t still_counts[HYBRID_BLOCK], count = 0;
    for (uint32_t slot = first; slot < end; slot++) {
        uint32_t row = items_of(job->askers)->row[slot] - job->first_row;
        if (row >= job->row_count)
            continue;
        spans[count] = job->spans + row;
        still_counts[count++] = job->spans[row].count;
    }
    join_part(job, index, first, end, sink);
    sink->used += still.used;
    while (still.used) {
        cb_span *span = spans[--count], moving = *span;
        still.used -= still_counts[count];
        *span = (cb_span){moving.start + (uint32_t)still.used, moving.count + still_counts[count]};
        if (sink->used > sink->room)
            continue;
        move_hits(sink, span->start + moving.count, &still, still.used, still_counts[count]);
        move_hits(sink, span->start, sink, moving.start, moving.count);
    }
}

static void join_items(void *context, uint32_t first, uint32_t end, uint32_t worker, cb_sink *sink)
{
    const batch_job *job = context;
    uint64_t start = sink->used;
    if (job->spans && has_still_items(job->index)) {
        for (; first < end; first += HYBRID_BLOCK)
            join_hybrid_block(job, first, MIN(first + HYBRID_BLOCK, end), worker, sink);
    } else {
        join_part(job, job->index, first, end, sink);
        if (has_still_items(job->index))
            join_part(job, job->index->still, first, end, sink);
    }
    take_roots(sink, start);
}
