// Planning a batch of any kind, and handing it to the workers.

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

static uint32_t findable_items(const closeby_index *index)
{
    return index->roster.items + (index->still ? index->still->roster.items : 0);
}

static bool has_meets(const closeby_index *index)
{
    return index && items_of(part_of(index))->meets;
}

static batch_job describe_job(const closeby_index *index, const cb_batch *batch,
                              const closeby_result *result)
{
    const closeby_query *query = &batch->query;
    bool any_hit = batch->first.kind == CB_RAY && query->flags & CLOSEBY_ANY_HIT;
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
        .most = any_hit ? 1 : MIN(batch->most, MAX(findable_items(index), 1)),
        .dims = index->dims,
    };
    if (!job.spans)
        job.wanted.strict |=
            has_meets(batch->askers) || has_meets(index) || has_meets(index->still);
    return job;
}

/// The size of the answer if every row is sure to be full, and otherwise 0.
static uint64_t known_total(const batch_job *job)
{
    const cb_batch *batch = job->batch;
    uint32_t findable = findable_items(job->index);
    bool all_ask = !batch->askers || batch->askers->roster.items == batch->askers->roster.rows;
    if (batch->first.kind != CB_NEAREST || job->limit < REAL_MAX || job->wanted.strict ||
        batch->query.skip_ids || !all_ask)
        return 0;
    return (uint64_t)job->row_count * MIN(batch->most, findable - (job->own && findable));
}

static cb_work plan_work(batch_job *job)
{
    // Shapes lie anywhere, so workers lose nothing by sharing no cache. These give each about
    // 25 microseconds of work, where waking one takes 15.
    static const uint32_t shape_weights[] = {[CB_WITHIN] = 8,  [CB_NEAREST] = 48, [CB_BOX] = 16,
                                             [CB_PLANES] = 64, [CB_CONE] = 40,    [CB_RAY] = 64};
    cb_work work = {
        .task = answer_shapes,
        .job = job,
        .first = job->first_row,
        .end = job->first_row + job->row_count,
        .grain = job->row_count < 4096 ? 64 : 256,
        .expected = known_total(job),
        .max_entries = job->batch->query.max_entries,
        .workers = workers_for_queries(job->index, job->row_count,
                                       job->askers ? (job->most ? 4 : 1)
                                                   : shape_weights[job->batch->first.kind]),
    };
    if (!job->askers)
        return work;
    // Items ask in the order of their slots, and pass over those whose rows are not wanted. Pairs
    // have no rows, so for them a share of the rows means that share of the slots.
    uint64_t slots = job->askers->stock.slots, rows = MAX(job->batch->askers->roster.rows, 1);
    work.task = job->most ? nearest_of_items : join_items;
    work.first = job->spans ? 0 : (uint32_t)(slots * work.first / rows);
    work.end = (uint32_t)(job->spans ? slots : slots * work.end / rows);
    work.grain = (uint32_t)MAX(MIN(slots / 1024 * 16, 1024), 128);
    return work;
}

static closeby_status engine_batch(const closeby_index *index, const cb_batch *batch,
                                   closeby_result *result)
{
    batch_job job = describe_job(index, batch, result);
    cb_work work = plan_work(&job);
    if (result->stored && work.expected > work.max_entries)
        return CLOSEBY_ERROR_TOO_LARGE;
    job.spare_count = job.most                                         ? job.most
                      : job.own && job.spans && has_still_items(index) ? STILL_ROOM
                                                                       : 0;
    if (job.spare_count &&
        !cb_reserve(&result->heap, &result->scratch, work.workers.count * spare_size(&job), 0))
        return CLOSEBY_ERROR_MEMORY;
    job.spare = result->scratch.data;
    // No slot asks for the row of an absent item.
    if (job.spans && batch->askers && batch->askers->roster.items < batch->askers->roster.rows)
        memset(job.spans, 0, job.row_count * sizeof(cb_span));
    return batch->query.trace ? trace_batch(&job, &work, result) : cb_answer(result, &work);
}
