// One query: aim a probe, and take it through the parts of an index.

/// Clears what every kind of probe reads. Its shape and limit are still to come.
KERNEL void init_probe(probe *query, const filter *wanted, closeby_trace *trace)
{
    query->radius = 0;
    query->sphere = query->cone = query->done = false;
    query->last_id = UINT32_MAX;
    query->filter = *wanted;
    query->first_slot = query->first_row = 0;
    query->trace = trace;
}

KERNEL void aim_at_box(probe *query, const double *low, const double *high, int dims)
{
    EACH_AXIS (axis, 3) {
        query->low[axis] = axis < dims ? (real)low[axis] : 0;
        query->high[axis] = axis < dims ? (real)high[axis] : 0;
    }
}

KERNEL void aim_at_item(probe *query, const columns *items, size_t slot, bool sized, int dims)
{
    EACH_AXIS (axis, dims) {
        query->low[axis] = items->low[axis][slot];
        query->high[axis] = sized ? items->high[axis][slot] : query->low[axis];
    }
    query->sphere = sized && items->radius;
    query->radius = query->sphere ? items->radius[slot] : 0;
}

static real nearest_limit(const closeby_query *query)
{
    bool limited = query && (query->max_distance > 0 || query->flags & CLOSEBY_MAX_DISTANCE);
    return limited ? squared_limit(narrowed(query->max_distance)) : REAL_MAX;
}

/// Gives a probe the shape of a question, and its limit. Returns its kind, with POINT for a point.
KERNEL probe_kind aim(probe *query, const cb_question *question, const closeby_query *options,
                      plane *planes, int dims)
{
    static const double origin[3] = {0};
    switch (question->kind) {
    case CB_WITHIN:
    case CB_NEAREST:
        aim_at_box(query, question->low, question->low, dims);
        query->limit = question->kind == CB_WITHIN ? squared_limit(narrowed(question->radius))
                                                   : nearest_limit(options);
        return POINT;
    case CB_BOX:
        aim_at_box(query, question->low, question->high, dims);
        query->limit = 0;
        return BOX;
    case CB_PLANES:
        aim_at_box(query, origin, origin, dims);
        aim_planes(query, planes, question->planes, question->plane_count, dims);
        query->limit = REAL_MAX;
        return REGION;
    case CB_CONE:
        aim_at_box(query, question->cone->position, question->cone->position, dims);
        aim_cone(query, planes, question->cone, dims);
        query->limit = squared_limit(narrowed(question->cone->range));
        return REGION;
    default:
        aim_at_box(query, question->ray->origin, question->ray->origin, dims);
        EACH_AXIS (axis, 3)
            query->direction[axis] = axis < dims ? (real)question->ray->direction[axis] : 0;
        query->radius = (real)question->ray->thickness;
        query->limit = narrowed(question->ray->length);
        return RAY;
    }
}

/// POINT needs points on both sides.
KERNEL probe_kind enter_as(probe *query, const part *whole, probe_kind kind)
{
    enter_part(query, whole);
    kind = kind == POINT && !holds_points(whole) ? NEAR : kind;
    set_limit(query, kind, query->limit);
    return kind;
}

static void collect_from(const closeby_index *index, collector *all, probe_kind kind)
{
    kind = enter_as(&all->probe, part_of(index), kind);
    begin_collecting(all, kind, index->dims);
    part_search(part_of(index), &all->probe, kind, 0);
}

/// Takes a hybrid's moving part first: a grid may restart, which forgets all hits so far.
KERNEL void rank_from(const closeby_index *index, ranking *best, probe_kind kind)
{
    best->count = 0;
    best->in_order = true;
    for (; index && !best->probe.done; index = index->still) {
        probe_kind entered = enter_as(&best->probe, part_of(index), kind);
        begin_ranking(best, entered, index->dims);
        part_search(part_of(index), &best->probe, entered, best->most);
    }
    finish_ranking(best, kind != RAY);
}

KERNEL closeby_status ask(const closeby_index *index, const cb_question *question,
                          const closeby_query *query, closeby_hits *hits)
{
    plane planes[CLOSEBY_MAX_PLANES];
    filter wanted = filter_from(query);
    closeby_trace *trace = query ? query->trace : NULL;
    if (question->kind == CB_NEAREST || question->kind == CB_RAY) {
        ranking best;
        best.ids = hits->ids;
        best.keys = hits->distances;
        best.any_will_do = question->kind == CB_RAY && query && query->flags & CLOSEBY_ANY_HIT;
        best.most = best.any_will_do ? 1 : hits->capacity;
        if (!hits->capacity)
            return CLOSEBY_OK;
        init_probe(&best.probe, &wanted, trace);
        rank_from(index, &best, aim(&best.probe, question, query, planes, index->dims));
        hits->count = best.count;
        return CLOSEBY_OK;
    }
    collector all;
    all.sink = sink_for(hits);
    all.hits = hits;
    all.owner = 0;
    init_probe(&all.probe, &wanted, trace);
    probe_kind kind = aim(&all.probe, question, query, planes, index->dims);
    for (; index; index = index->still)
        collect_from(index, &all, kind);
    hits->count = (uint32_t)all.sink.used;
    return CLOSEBY_OK;
}

static closeby_status engine_ask(const closeby_index *index, const cb_question *question,
                                 const closeby_query *query, closeby_hits *hits)
{
    return ask(index, question, query, hits);
}

static closeby_status engine_nearest(const closeby_index *index, const double *center,
                                     const closeby_query *query, closeby_hits *hits)
{
    return ask(index, &(cb_question){.kind = CB_NEAREST, .low = center}, query, hits);
}

/// The commonest query, with all in registers: a few rows of a grid of points. Returns false if
/// the query is not of that sort, or the sink ran out of room.
KERNEL bool within_few_rows(const part *whole, const double *center, real radius,
                            const filter *wanted, cb_sink *sink, int dims)
{
    const grid *cells = &whole->grid;
    const columns items = *items_of(whole);
    probe query;
    init_probe(&query, wanted, NULL);
    aim_at_box(&query, center, center, dims);
    query.limit = squared_limit(radius);
    real reach = padded(radius);
    block range = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        range.first[axis] = cell_of(cells, query.low[axis] - reach, axis);
        range.last[axis] = cell_of(cells, query.low[axis] + reach, axis);
    }
    if (!is_readable(cells, &range))
        return false;
    const uint32_t *starts = cells->starts;
    uint32_t width = (uint32_t)block_span(&range, 0), mask = cells->mask,
             last_key = cells->size - width;
    uint32_t rows = (uint32_t)block_span(&range, 1), sheets = (uint32_t)block_span(&range, 2);
    uint32_t row_stride = cells->strides[1], sheet_key = key_of(cells, range.first, dims);
    do {
        uint32_t key = sheet_key, row = rows;
        do {
            if (UNLIKELY(key > last_key))
                return false;
            collect_inline(&query, POINT, &items, starts[key], starts[key + width], 1, sink, 0,
                           dims);
            key = (key + row_stride) & mask;
        } while (--row);
        sheet_key = (sheet_key + cells->strides[2]) & mask;
    } while (--sheets);
    return true;
}

KERNEL bool is_plain_grid(const closeby_index *index)
{
    return part_of(index)->structure == CLOSEBY_GRID && holds_points(part_of(index)) &&
           !index->still;
}

static closeby_status engine_within(const closeby_index *index, const double *center, double radius,
                                    const closeby_query *query, closeby_hits *hits)
{
    cb_sink sink = sink_for(hits);
    if (LIKELY(is_plain_grid(index) && sink.room && !(query && query->trace))) {
        filter wanted = filter_from(query);
        if (WITH_DIMS(index->dims, within_few_rows, part_of(index), center, narrowed(radius),
                      &wanted, &sink) &&
            sink.used < sink.room) {
            hits->count = (uint32_t)sink.used;
            return CLOSEBY_OK;
        }
    }
    return engine_ask(index, &(cb_question){.kind = CB_WITHIN, .low = center, .radius = radius},
                      query, hits);
}
