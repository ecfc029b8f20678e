// Batches: query shapes one by one, and handing every kind of batch to the workers.

/// The question in a row of the batch. `corners` has room for its coordinates.
KERNEL cb_question question_at(const cb_batch *batch, uint32_t row, double *corners, int dims)
{
    cb_question question = batch->first;
    const cb_input *shapes = &batch->shapes;
    question.low = corners;
    question.high = corners + 3;
    for (int axis = 0; axis < dims && question.kind <= CB_BOX; axis++) {
        corners[axis] = cb_read_real(&shapes->low[axis], row);
        if (question.kind == CB_BOX)
            corners[3 + axis] = cb_read_real(&shapes->high[axis], row);
    }
    if (question.kind == CB_WITHIN)
        question.radius = cb_read_real(&shapes->radius, row);
    else if (question.kind == CB_PLANES && question.planes)
        question.planes += (size_t)row * question.plane_count;
    else if (question.kind == CB_CONE)
        question.cone += row;
    else if (question.kind == CB_RAY)
        question.ray += row;
    return question;
}

static void answer_shapes(void *context, uint32_t first, uint32_t end, uint32_t worker,
                          cb_sink *sink)
{
    const batch_job *job = context;
    const closeby_query *query = &job->batch->query;
    const uint64_t piece_start = sink->used;
    bool quick = job->batch->first.kind == CB_WITHIN && is_plain_grid(job->index) && !query->trace;
    filter wanted = job->wanted;
    wanted.has_self = query->skip_ids != NULL;
    plane planes[CLOSEBY_MAX_PLANES];
    ranking best;
    collector all = {.sink = *sink};
    probe *asking = job->most ? &best.probe : &all.probe;
    if (job->most)
        begin_heap(job, worker, &best);
    for (uint32_t row = first; row < end; row++) {
        double corners[6] = {0};
        cb_question question = question_at(job->batch, row, corners, job->dims);
        wanted.self = query->skip_ids ? query->skip_ids[row] : 0;
        uint64_t start = all.sink.used;
        cb_sink quick_sink = all.sink;
        if (quick && WITH_DIMS(job->dims, within_few_rows, part_of(job->index), corners,
                               narrowed(question.radius), &wanted, &quick_sink)) {
            all.sink.used = quick_sink.used;
        } else {
            init_probe(asking, &wanted, query->trace);
            probe_kind kind = aim(asking, &question, query, planes, job->dims);
            for (const closeby_index *index = job->index; index && !job->most; index = index->still)
                collect_from(index, &all, kind);
            if (job->most) {
                rank_from(job->index, &best, kind);
                append_ranking(&all.sink, &best);
            }
        }
        end_row(job, row, start, &all.sink);
    }
    sink->used = all.sink.used;
    if (!job->most)
        take_roots(sink, piece_start);
}

/// A trace must count each query once, though a piece of the work may be answered more often.
static closeby_status trace_batch(batch_job *job, const cb_work *work, closeby_result *result)
{
    const cb_batch *traced = job->batch;
    cb_batch plain = *traced;
    plain.query.trace = NULL;
    job->batch = &plain;
    closeby_status status = cb_answer(result, work);
    job->batch = traced;
    CB_TRY(status);
    batch_job counting = *job;
    counting.dry_run = true;
    work->task(&counting, work->first, work->end, 0, &(cb_sink){0});
    return CLOSEBY_OK;
}

static closeby_status engine_batch(const closeby_index *index, const cb_batch *batch,
                                   closeby_result *result)
{
    const closeby_query *query = &batch->query;
    const part *whole = part_of(index);
    uint32_t findable = index->roster.items + (index->still ? index->still->roster.items : 0);
    batch_job job = {
        .index = index,
        .batch = batch,
        .askers = batch->askers ? part_of(batch->askers) : NULL,
        .spans = result->form == CB_ROWS ? result->spans.data : NULL,
        .first_row = query->first_row,
        .row_count = query->row_count,
        .own = batch->askers && result->form != CB_ORDERED_PAIRS,
        .wanted = filter_from(query),
        .radius = narrowed(batch->first.radius),
        .limit = batch->most ? nearest_limit(query) : squared_limit(narrowed(batch->first.radius)),
        .most = batch->first.kind == CB_RAY && query->flags & CLOSEBY_ANY_HIT
                    ? 1
                    : MIN(batch->most, MAX(findable, 1)),
        .dims = index->dims,
    };
    cb_work work = {answer_shapes,
                    &job,
                    query->first_row,
                    query->first_row + query->row_count,
                    256,
                    .max_entries = query->max_entries};
    uint64_t asking = query->row_count;
    if (job.askers) {
        const cb_roster *roster = &batch->askers->roster;
        work.task = job.most ? nearest_of_items : join_items;
        work.first = 0;
        work.end = job.askers->stock.slots;
        work.grain = MAX(MIN(work.end / 64 / 16 * 16, 1024), 128);
        if (!job.spans && query->row_count < roster->rows) {
            // Pairs have no rows, so a share of the rows is taken to mean that share of space.
            work.first = (uint32_t)((uint64_t)work.end * query->first_row / roster->rows);
            work.end = (uint32_t)((uint64_t)work.end * (query->first_row + query->row_count) /
                                  roster->rows);
        }
        if (job.spans && roster->items < roster->rows)
            memset(job.spans, 0, query->row_count * sizeof(cb_span));
        if (!job.spans)
            job.wanted.strict |= items_of(job.askers)->meets || items_of(whole)->meets ||
                                 (index->still && items_of(part_of(index->still))->meets);
        asking -= MIN(asking, roster->rows - roster->items);
    }
    if (batch->first.kind == CB_NEAREST && job.limit == REAL_MAX && !job.wanted.strict &&
        !query->skip_ids && asking == query->row_count)
        work.expected = asking * MIN(batch->most, findable - (job.own && findable));
    if (result->stored && work.expected > work.max_entries)
        return CLOSEBY_ERROR_TOO_LARGE;

    uint64_t cost =
        (uint64_t)query->row_count * (whole->structure == CLOSEBY_SCAN ? 1 + findable / 64
                                      : job.most                       ? 4
                                                                       : 1);
    work.workers = cb_workers_for(&index->workers, cost, 1 << 12);
    uint64_t heap_size =
        ((uint64_t)job.most * (sizeof(double) + sizeof(uint32_t)) + 127) / 128 * 128;
    if (job.most && !cb_reserve(&result->heap, &result->scratch, work.workers.count * heap_size, 0))
        return CLOSEBY_ERROR_MEMORY;
    job.heaps = result->scratch.data;
    return query->trace ? trace_batch(&job, &work, result) : cb_answer(result, &work);
}
