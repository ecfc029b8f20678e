// One query: aim a probe, and take it through the parts of an index.

KERNEL real nearest_limit(const closeby_query *query)
{
    bool limited = query && (query->max_distance > 0 || query->flags & CLOSEBY_MAX_DISTANCE);
    return limited ? squared_limit(narrowed(query->max_distance)) : REAL_MAX;
}

/// Gives a probe the shape of a question, and its limit. Returns its kind, with POINT for a point.
KERNEL probe_kind aim(probe *query, const cb_question *question, const closeby_query *options,
                      plane_set *planes, int dims)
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
        aim_ray(query, question->ray, dims);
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

KERNEL bool collect_from_rows(const part *whole, collector *all, probe_kind kind, int dims)
{
    probe *query = &all->probe;
    if (kind == REGION && !query->cone && whole->structure == CLOSEBY_GRID)
        enclose_planes(query, &whole->grid.centers, (real)whole->grid.cell_size, dims);
    cb_sink sink = all->sink;
    if (query->trace || query->first_slot || (all->hits && !has_room(&sink)))
        return false;
    bool answered = kind == POINT ? probe_in_few_rows(whole, query, POINT, false, &sink, dims)
                    : query->cone ? probe_in_few_rows(whole, query, REGION, true, &sink, dims)
                                  : probe_in_few_rows(whole, query, REGION, false, &sink, dims);
    if (!answered || (all->hits && !has_room(&sink)))
        return false;
    all->sink.used = sink.used;
    return true;
}

OUTLINE bool collect_quickly(const closeby_index *index, collector *all, probe_kind kind)
{
    return WITH_DIMS(index->dims, collect_from_rows, part_of(index), all, kind);
}

static void collect_from(const closeby_index *index, collector *all, probe_kind kind)
{
    const part *whole = part_of(index);
    kind = enter_as(&all->probe, whole, kind);
    if ((kind == POINT || kind == REGION) && is_rows_of_points(whole) &&
        collect_quickly(index, all, kind))
        return;
    if (kind == REGION)
        WITH_DIMS(index->dims, complete_region, &all->probe);
    begin_collecting(all, kind, index->dims);
    part_search(whole, &all->probe, kind, 0);
}

/// Takes a hybrid's moving part first: a grid may restart, which forgets all hits so far.
KERNEL void rank_from(const closeby_index *index, ranking *best, probe_kind kind)
{
    restart_ranking(&best->probe);
    for (; index && !best->probe.done; index = index->still) {
        probe_kind entered = enter_as(&best->probe, part_of(index), kind);
        begin_ranking(best, entered, index->dims);
        if (kind != RAY || !cast_through_all(part_of(index), best))
            part_search(part_of(index), &best->probe, entered, best->most);
    }
    finish_ranking(best, kind != RAY);
}

KERNEL closeby_status ask(const closeby_index *index, const cb_question *question,
                          const closeby_query *query, closeby_hits *hits, int dims)
{
    plane_set planes;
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
        rank_from(index, &best, aim(&best.probe, question, query, &planes, dims));
        hits->count = best.count;
        return CLOSEBY_OK;
    }
    collector all;
    all.sink = sink_for(hits);
    all.hits = hits;

    init_probe(&all.probe, &wanted, trace);
    probe_kind kind = aim(&all.probe, question, query, &planes, dims);
    for (; index; index = index->still)
        collect_from(index, &all, kind);
    hits->count = (uint32_t)all.sink.used;
    return CLOSEBY_OK;
}

OUTLINE closeby_status ask_in_general(const closeby_index *index, const cb_question *question,
                                      const closeby_query *query, closeby_hits *hits)
{
    return WITH_DIMS(index->dims, ask, index, question, query, hits);
}

static closeby_status engine_ask(const closeby_index *index, const cb_question *question,
                                 const closeby_query *query, closeby_hits *hits)
{
    if (question->kind == CB_RAY && hits->capacity == 1) {
        filter wanted = filter_from(query);
        if (find_closest_hit(index, question->ray, query, &wanted, hits))
            return CLOSEBY_OK;
    } else if (question->kind == CB_BOX && is_one_grid_or_scan(index) && !(query && query->trace)) {
        filter wanted = filter_from(query);
        cb_sink sink = sink_for(hits);
        if (has_room(&sink) &&
            WITH_DIMS(index->dims, box_in_few_rows, part_of(index), question, &wanted, &sink) &&
            report_if_stored(&sink, hits))
            return CLOSEBY_OK;
    }
    return ask_in_general(index, question, query, hits);
}

KERNEL bool quick_nearest(const part *whole, const double *center, const closeby_query *query,
                          const filter *wanted, closeby_hits *hits, int dims)
{
    hit_list list;
    if (!nearest_to_point(whole, center, nearest_limit(query), wanted, hits->capacity, &list, dims))
        return false;
    uint32_t count = hits->count = order_list(&list, hits->capacity), *ids = hits->ids;
    double *distances = hits->distances;
    for (uint32_t rank = 0; rank < count; rank++) {
        ids[rank] = list.ids[list.order[rank]];
        distances[rank] = real_sqrt(list.keys[list.order[rank]]);
    }
    return true;
}

static closeby_status engine_nearest(const closeby_index *index, const double *center,
                                     const closeby_query *query, closeby_hits *hits)
{
    if (is_one_grid(index) && hits->capacity - 1 < MAX_LISTED && !(query && query->trace)) {
        filter wanted = filter_from(query);
        if (WITH_DIMS(index->dims, quick_nearest, part_of(index), center, query, &wanted, hits))
            return CLOSEBY_OK;
    }
    return ask_in_general(index, &(cb_question){.kind = CB_NEAREST, .low = center}, query, hits);
}

/// For buffers that cannot take whole vectors, or that want distances.
OUTLINE bool within_through_list(const closeby_index *index, const double *center, real radius,
                                 const closeby_query *query, closeby_hits *hits)
{
    enum { ROOM = 256 };
    const filter wanted = filter_from(query);
    uint32_t ids[ROOM + LANES];
    real keys[ROOM + LANES];
    cb_sink sink = {.ids = ids, .distances = keys, .room = ROOM};
    if (!WITH_DIMS(index->dims, within_few_rows, part_of(index), center, radius, &wanted, &sink) ||
        (sink.used >= ROOM && hits->capacity >= ROOM))
        return false;
    hits->count = (uint32_t)sink.used;
    v_store(keys + MIN(sink.used, ROOM), v_set(0));
    u_store(ids + MIN(sink.used, ROOM), u_set(0));
    for (uint32_t at = 0; at < MIN(hits->count, hits->capacity); at += LANES)
        hand_over(hits, at, MIN(hits->count - at, LANES), u_load(ids + at), v_load(keys + at));
    return true;
}

static closeby_status engine_within(const closeby_index *index, const double *center, double radius,
                                    const closeby_query *query, closeby_hits *hits)
{
    if (LIKELY(is_one_grid_or_scan(index) && !(query && query->trace))) {
        cb_sink sink = sink_for(hits);
        filter wanted = filter_from(query);
        if (LIKELY(has_room(&sink))
                ? WITH_DIMS(index->dims, within_few_rows, part_of(index), center, narrowed(radius),
                            &wanted, &sink) &&
                      report_if_stored(&sink, hits)
                : within_through_list(index, center, narrowed(radius), query, hits))
            return CLOSEBY_OK;
    }
    return ask_in_general(index, &(cb_question){.kind = CB_WITHIN, .low = center, .radius = radius},
                          query, hits);
}
