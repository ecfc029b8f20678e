// Every item's neighbours within a radius, and pairs: choosing the way to find them.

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
                            later_only, false},
                   sink);
    else if (has_stencil && (job->dims == 2 || whole->grid.company < 3 || shape.rows <= 4) &&
             (whole->grid.even || whole->grid.company < 12 || whole != job->askers))
        join_by_stencil(job, target, &shape, first, end, sink);
    else
        join_by_groups(job, target, has_stencil && !whole->grid.even ? &shape : NULL, later_only,
                       first, end, sink);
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
