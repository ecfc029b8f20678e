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

static void prefetch_for_shapes(const batch_job *job, uint32_t first, uint32_t end)
{
    for (const closeby_index *index = job->index; index; index = index->still) {
        if (!needs_prefetch(part_of(index)) || job->batch->first.kind == CB_PLANES)
            continue;
        forecast coming = {.count = MIN(end - first, FORECAST_SIZE)};
        for (uint32_t at = 0; at < coming.count; at++) {
            double corners[6] = {0};
            cb_question question = question_at(job->batch, first + at, corners, job->dims);
            const double *start = question.ray    ? question.ray->origin
                                  : question.cone ? question.cone->position
                                                  : corners;
            for (int axis = 0; axis < job->dims; axis++)
                coming.positions[at][axis] = (real)start[axis];
        }
        part_prefetch(part_of(index), &coming);
    }
}

/// Answers a question through few_rows.h, or returns false.
KERNEL bool answer_quickly(const batch_job *job, const cb_question *question, const filter *wanted,
                           cb_sink *out, int dims)
{
    const part *whole = part_of(job->index);
    cb_sink sink = *out;
    sink.owners = NULL;
    if (job->most) {
        hit_list list;
        if (!nearest_to_point(whole, question->low, job->limit, wanted, job->most, &list, dims))
            return false;
        append_nearest(&sink, &list, job->most);

    } else if (question->kind == CB_BOX
                   ? !box_in_few_rows(whole, question, wanted, &sink, dims)
                   : !within_few_rows(whole, question->low, narrowed(question->radius), wanted,
                                      &sink, dims)) {
        return false;
    }
    out->used = sink.used;
    return true;
}

static bool ask_quickly(const batch_job *job, const cb_question *question, const filter *wanted,
                        cb_sink *sink)
{
    return WITH_DIMS(job->dims, answer_quickly, job, question, wanted, sink);
}

OUTLINE void answer_shape(const batch_job *job, const cb_question *question, const filter *wanted,
                          uint32_t worker, cb_sink *sink)
{
    const closeby_query *query = &job->batch->query;
    plane planes[CLOSEBY_MAX_PLANES];
    ranking best;
    collector all;
    probe *asking = job->most ? &best.probe : &all.probe;
    init_probe(asking, wanted, query->trace);
    probe_kind kind = aim(asking, question, query, planes, job->dims);
    if (job->most) {
        begin_heap(job, worker, &best);
        rank_from(job->index, &best, kind);
        append_ranking(sink, &best);
        return;
    }
    all.sink = *sink;
    all.hits = NULL;
    all.owner = 0;
    for (const closeby_index *index = job->index; index; index = index->still)
        collect_from(index, &all, kind);
    sink->used = all.sink.used;
}

KERNEL void answer_rows(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                        cb_sink *sink, int dims)
{
    const closeby_query *query = &job->batch->query;
    bool quick = job->batch->first.kind <= CB_BOX && job->most <= MAX_LISTED &&
                 is_plain_grid(job->index) && !query->trace;
    filter wanted = job->wanted;
    wanted.has_self = query->skip_ids != NULL;
    for (uint32_t row = first; row < end; row++) {
        if ((row - first) % FORECAST_SIZE == 0)
            prefetch_for_shapes(job, row, end);
        double corners[6] = {0};
        cb_question question = question_at(job->batch, row, corners, dims);
        wanted.self = query->skip_ids ? query->skip_ids[row] : 0;
        uint64_t start = sink->used;
        if (!quick || !ask_quickly(job, &question, &wanted, sink))
            answer_shape(job, &question, &wanted, worker, sink);
        end_row(job, row, start, sink);
    }
}

static void answer_shapes(void *context, uint32_t first, uint32_t end, uint32_t worker,
                          cb_sink *sink)
{
    const batch_job *job = context;
    uint64_t start = sink->used;
    WITH_DIMS(job->dims, answer_rows, job, first, end, worker, sink);
    if (!job->most)
        take_roots(sink, start);
}

/// Whether the nearest to one asker of a batch lie beyond the few rows round it.
static bool is_lonely(const closeby_index *index, const cb_batch *batch, uint32_t asker)
{
    const part *whole = part_of(index);
    double center[6] = {0};
    if (!batch->askers)
        question_at(batch, batch->query.first_row + asker, center, index->dims);
    for (int axis = 0; batch->askers && axis < index->dims; axis++)
        center[axis] = center_of(items_of(whole), asker, axis);
    if (center[0] == INFINITY)
        return false;
    batch_job job = {.index = index,
                     .limit = nearest_limit(&batch->query),
                     .most = batch->most + 1,
                     .dims = index->dims};
    filter wanted = filter_from(&batch->query);
    return !ask_quickly(&job, &(cb_question){.low = center}, &wanted, &(cb_sink){0});
}

/// A hashed grid knows nothing of its empty space, and no grid knows where a layer lies, so a
/// search that goes far may cost it a scan.
static bool engine_needs_tree(const closeby_index *index, const cb_batch *batch)
{
    enum { SCANS_WORTH_A_BUILD = 256 };
    const part *whole = part_of(index);
    const grid *cells = &whole->grid;
    uint32_t rows = batch->query.row_count, askers = batch->askers ? whole->stock.slots : rows;
    if (whole->structure != CLOSEBY_GRID || requested_structure(&index->options))
        return false;
    // This decides the order of pairs, so it must be the same for every range of rows.
    if (!batch->most) {
        return batch->askers == index && cells->hashed &&
               batch->first.radius > 4 * cells->cell_size;
    }
    if (!(cells->hashed || batch->query.layers) || rows < SCANS_WORTH_A_BUILD)
        return false;
    if (batch->first.kind == CB_RAY || !holds_points(whole) || batch->most >= MAX_LISTED)
        return (cells->hashed || batch->first.kind != CB_RAY) && rows > whole->stock.entries / 16;
    uint32_t samples = (uint32_t)sqrt(askers), lonely = 0;
    for (uint32_t turn = 0; turn < samples; turn++)
        lonely += is_lonely(index, batch, (uint32_t)((uint64_t)askers * turn / samples));
    return (uint64_t)lonely * rows > (uint64_t)SCANS_WORTH_A_BUILD * samples;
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

    work.workers = workers_for_queries(index, query->row_count, job.most || !job.askers ? 4 : 1);
    uint64_t heap_size =
        ((uint64_t)job.most * (sizeof(double) + sizeof(uint32_t)) + 127) / 128 * 128;
    if (job.most && !cb_reserve(&result->heap, &result->scratch, work.workers.count * heap_size, 0))
        return CLOSEBY_ERROR_MEMORY;
    job.heaps = result->scratch.data;
    return query->trace ? trace_batch(&job, &work, result) : cb_answer(result, &work);
}
