// Batches of query shapes, a row for each.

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

OUTLINE void answer_shape(const batch_job *job, const cb_question *question, const filter *wanted,
                          uint32_t worker, cb_sink *sink)
{
    const closeby_query *query = &job->batch->query;
    plane_set planes;
    ranking best;
    collector all;
    probe *asking = job->most ? &best.probe : &all.probe;
    if (job->most)
        begin_heap(job, worker, &best);
    if (question->kind == CB_RAY && job->most == 1) {
        closeby_hits first = {best.ids, best.keys, 1, 0};
        if (find_closest_hit(job->index, question->ray, query, wanted, &first)) {
            best.count = first.count;
            append_ranking(sink, &best);
            return;
        }
    }
    init_probe(asking, wanted, query->trace);
    probe_kind kind = WITH_DIMS(job->dims, aim, asking, question, query, &planes);
    if (job->most) {
        rank_from(job->index, &best, kind);
        append_ranking(sink, &best);
        return;
    }
    all.sink = *sink;
    all.hits = NULL;

    for (const closeby_index *index = job->index; index; index = index->still)
        collect_from(index, &all, kind);
    sink->used = all.sink.used;
}

KERNEL void answer_rows(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                        cb_sink *sink, int dims)
{
    const closeby_query *query = &job->batch->query;
    bool quick = job->batch->first.kind <= CB_BOX && job->most <= MAX_LISTED &&
                 (job->most ? is_one_grid(job->index) : is_one_grid_or_scan(job->index)) &&
                 !query->trace;
    filter wanted = job->wanted;
    wanted.has_self = query->skip_ids != NULL;
    for (uint32_t row = first; row < end; row++) {
        if ((row - first) % FORECAST_SIZE == 0)
            prefetch_for_shapes(job, row, end);
        double corners[6] = {0};
        cb_question question = question_at(job->batch, row, corners, dims);
        wanted.self = query->skip_ids ? query->skip_ids[row] : 0;
        uint64_t start = sink->used;
        if (!quick || !answer_quickly(job, &question, &wanted, sink, dims))
            answer_shape(job, &question, &wanted, worker, sink);
        end_row(job, row, start, sink);
    }
}

static void answer_one_by_one(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                              cb_sink *sink)
{
    WITH_DIMS(job->dims, answer_rows, job, first, end, worker, sink);
}

/// Spheres of one radius read the same stencil of a grid as its items would.
OUTLINE bool answer_by_stencil(const batch_job *shared, uint32_t first, uint32_t end, cb_sink *sink)
{
    const cb_batch *batch = shared->batch;
    const part *whole = part_of(shared->index);
    batch_job job = *shared;
    job.radius = narrowed(cb_read_real(&batch->shapes.radius, first));
    job.limit = squared_limit(job.radius);
    job.own = batch->query.skip_ids != NULL;
    stencil shape;
    if (!make_stencil(&job, &whole->grid, false, &shape))
        return false;
    real centers[3][STENCIL_BLOCK] = {{0}};
    uint32_t rows[2 * STENCIL_BLOCK] = {0}, skipped[STENCIL_BLOCK] = {0};
    const columns askers = {{centers[0], centers[1], centers[2]}, .row = rows, .id = skipped};
    stencil_block placed;
    stencil_pass pass = begin_pass(&job, whole, &shape, &askers, &placed);
    for (; first < end; first += STENCIL_BLOCK) {
        uint32_t count = MIN(end - first, STENCIL_BLOCK);
        for (int axis = 0; axis < job.dims; axis++) {
            cb_column column = batch->shapes.low[axis];
            column.base += (ptrdiff_t)first * column.stride;
            read_column(centers[axis], &column, NULL, 0, count);
        }
        for (uint32_t at = 0; at < STENCIL_BLOCK; at++)
            rows[at] = first - job.first_row + at;
        if (job.own)
            memcpy(skipped, batch->query.skip_ids + first, count * sizeof *skipped);
        place_block(&pass, &whole->grid, count, &placed);
        if (needs_prefetch(whole))
            WITH_DIMS(job.dims, prefetch_block, &pass, count);
        for (uint32_t at = 0; (at = run_to_misfit(pass, at, count, sink)) < count; at++)
            answer_one_by_one(shared, first + at, first + at + 1, 0, sink);
    }
    return true;
}

static void answer_shapes(void *context, uint32_t first, uint32_t end, uint32_t worker,
                          cb_sink *sink)
{
    const batch_job *job = context;
    const cb_batch *batch = job->batch;
    uint64_t start = sink->used;
    bool alike = batch->first.kind == CB_WITHIN && !batch->shapes.radius.stride &&
                 !batch->query.trace && is_one_grid(job->index);
    if (!alike || !answer_by_stencil(job, first, end, sink))
        answer_one_by_one(job, first, end, worker, sink);
    if (!job->most)
        take_roots(sink, start);
}
