// Batch queries: check the arguments, prepare the result, and hand over to the engine.
#include "checks.h"

static void empty_result(closeby_result *result)
{
    result->form = CB_EMPTY;
    result->stored = false;
    result->distance_size = 0;
    result->first_row = result->row_count = 0;
    result->total = 0;
}

static closeby_status check_shape(const cb_question *first, uint32_t row, int dims)
{
    switch (first->kind) {
    case CB_RAY:
        return cb_check_ray(first->ray ? first->ray + row : NULL, dims);
    case CB_CONE:
        return cb_check_cone(first->cone ? first->cone + row : NULL, dims);
    default:
        return cb_check_planes(first->planes ? first->planes + (size_t)row * first->plane_count
                                             : NULL,
                               first->plane_count, dims);
    }
}

static closeby_status check_askers(const closeby_index *index, const cb_batch *batch,
                                   cb_message *message)
{
    uint32_t first = batch->query.first_row, end = first + batch->query.row_count;
    if (batch->askers) {
        if (batch->askers->dims != index->dims ||
            batch->askers->options.precision != index->options.precision)
            return CLOSEBY_ERROR_MISMATCH;
        return cb_check_length(batch->first.radius, DBL_MAX);
    }
    if (batch->first.kind <= CB_BOX)
        return cb_check_rows(&batch->shapes, first, end, DBL_MAX, message);
    for (uint32_t row = first; row < end; row++) {
        closeby_status status = check_shape(&batch->first, row, index->dims);
        if (status)
            return cb_fail_at(message, status, "row", row);
    }
    return CLOSEBY_OK;
}

static closeby_status fill_defaults(cb_batch *batch, const closeby_query *given,
                                    cb_message *message)
{
    CB_TRY(cb_check_query(given));
    closeby_query *query = &batch->query;
    if (given)
        *query = *given;
    if (query->max_entries > CLOSEBY_MAX_ENTRIES)
        return cb_fail(message, CLOSEBY_ERROR_TOO_MANY,
                       "max_entries is past its limit of 2147483648");
    if (!query->max_entries)
        query->max_entries = CLOSEBY_DEFAULT_MAX_ENTRIES;
    uint32_t rows = batch->askers ? batch->askers->roster.rows : batch->shapes.count;
    query->first_row = MIN(query->first_row, rows);
    if (!query->row_count || query->row_count > rows - query->first_row)
        query->row_count = rows - query->first_row;
    return CLOSEBY_OK;
}

/// Answers from a tree of the same items, which the result keeps for its memory's sake.
static closeby_status ask_mirror(const closeby_index *index, cb_batch *batch,
                                 closeby_result *result)
{
    if (result->mirror &&
        (result->mirror->engine != index->engine || result->mirror->dims != index->dims)) {
        closeby_index_destroy(result->mirror);
        result->mirror = NULL;
    }
    if (!result->mirror) {
        closeby_options options = {.dims = index->options.dims,
                                   .structure = CLOSEBY_TREE,
                                   .precision = index->options.precision,
                                   .simd = index->options.simd,
                                   .allocator = &result->heap.allocator};
        CB_TRY(closeby_index_create(&options, &result->mirror));
    }
    result->mirror->workers = index->workers;
    CB_TRY(index->engine->mirror(result->mirror, index));
    closeby_index stand_in = *index;
    stand_in.part = result->mirror->part;
    if (batch->askers)
        batch->askers = &stand_in;
    closeby_status status = index->engine->batch(&stand_in, batch, result);
    batch->askers = NULL;
    return status;
}

/// `shapes` is the caller's struct for the kinds that take one, and `count` is for the others.
static closeby_status try_batch(const closeby_index *index, cb_batch *batch, const void *shapes,
                                size_t count, const closeby_query *query, closeby_result *result)
{
    static const closeby_shape shape_of[] = {
        [CB_WITHIN] = CLOSEBY_SPHERES, [CB_NEAREST] = CLOSEBY_POINTS, [CB_BOX] = CLOSEBY_BOXES};
    cb_kind kind = batch->first.kind;
    if (!index || (result->form != CB_ROWS && !batch->askers))
        return CLOSEBY_ERROR_ARGUMENT;
    if (count > CLOSEBY_MAX_ITEMS || batch->most > CLOSEBY_MAX_ITEMS)
        return CLOSEBY_ERROR_TOO_MANY;
    if (kind == CB_NEAREST && !batch->most)
        return cb_fail(&result->message, CLOSEBY_ERROR_ARGUMENT, "k must be at least 1");
    batch->shapes.count = (uint32_t)count;
    if (!batch->askers && kind <= CB_BOX) {
        CB_TRY(cb_input_shapes(&batch->shapes, shape_of[kind], shapes, &index->options,
                               &result->message));
        batch->shapes.layers.base = NULL;
    }
    CB_TRY(fill_defaults(batch, query, &result->message));
    CB_TRY(check_askers(index, batch, &result->message));

    result->stored = !(batch->query.flags & CLOSEBY_COUNT_ONLY);
    if (result->stored && batch->query.flags & CLOSEBY_DISTANCES)
        result->distance_size =
            index->options.precision == CLOSEBY_DOUBLE ? sizeof(double) : sizeof(float);
    if (result->form == CB_ROWS) {
        result->first_row = batch->query.first_row;
        result->row_count = batch->query.row_count;
        if (!cb_reserve(&result->heap, &result->spans,
                        (uint64_t)result->row_count * sizeof(cb_span), 0))
            return CLOSEBY_ERROR_MEMORY;
    }
    // A trace describes the index, and which hit is any hit follows its order.
    bool may_mirror =
        !batch->query.trace && !(kind == CB_RAY && batch->query.flags & CLOSEBY_ANY_HIT);
    if (may_mirror && index->engine->needs_tree(index, batch))
        return ask_mirror(index, batch, result);
    return index->engine->batch(index, batch, result);
}

static closeby_status run_batch(const closeby_index *index, cb_batch *batch, cb_form form,
                                const void *shapes, size_t count, const closeby_query *query,
                                closeby_result *result)
{
    if (!result)
        return CLOSEBY_ERROR_ARGUMENT;
    empty_result(result);
    result->form = form;
    result->message.text[0] = '\0';
    closeby_status status = try_batch(index, batch, shapes, count, query, result);
    if (status) {
        empty_result(result);
        if (!result->message.text[0])
            cb_fail(&result->message, status, NULL);
    }
    return status;
}

closeby_status closeby_all_within(const closeby_index *index, double radius,
                                  const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_WITHIN, .radius = radius}, .askers = index};
    return run_batch(index, &batch, CB_ROWS, NULL, 0, query, result);
}

closeby_status closeby_all_nearest(const closeby_index *index, uint32_t k,
                                   const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first.kind = CB_NEAREST, .askers = index, .most = k};
    return run_batch(index, &batch, CB_ROWS, NULL, 0, query, result);
}

closeby_status closeby_pairs(const closeby_index *index, double radius, const closeby_query *query,
                             closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_WITHIN, .radius = radius}, .askers = index};
    return run_batch(index, &batch, CB_PAIRS, NULL, 0, query, result);
}

closeby_status closeby_pairs_between(const closeby_index *a, const closeby_index *b, double radius,
                                     const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_WITHIN, .radius = radius}, .askers = a};
    return run_batch(b, &batch, CB_ORDERED_PAIRS, NULL, 0, query, result);
}

closeby_status closeby_batch_within(const closeby_index *index, const closeby_spheres *spheres,
                                    const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first.kind = CB_WITHIN};
    return run_batch(index, &batch, CB_ROWS, spheres, 0, query, result);
}

closeby_status closeby_batch_in_box(const closeby_index *index, const closeby_boxes *boxes,
                                    const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first.kind = CB_BOX};
    return run_batch(index, &batch, CB_ROWS, boxes, 0, query, result);
}

closeby_status closeby_batch_nearest(const closeby_index *index, const closeby_points *centers,
                                     uint32_t k, const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first.kind = CB_NEAREST, .most = k};
    return run_batch(index, &batch, CB_ROWS, centers, 0, query, result);
}

closeby_status closeby_batch_in_planes(const closeby_index *index, const closeby_plane *planes,
                                       uint32_t plane_count, size_t count,
                                       const closeby_query *query, closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_PLANES, .planes = planes, .plane_count = plane_count}};
    return run_batch(index, &batch, CB_ROWS, NULL, count, query, result);
}

closeby_status closeby_batch_in_cone(const closeby_index *index, const closeby_cone *cones,
                                     size_t count, const closeby_query *query,
                                     closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_CONE, .cone = cones}};
    return run_batch(index, &batch, CB_ROWS, NULL, count, query, result);
}

closeby_status closeby_batch_cast(const closeby_index *index, const closeby_ray *rays, size_t count,
                                  uint32_t max_hits, const closeby_query *query,
                                  closeby_result *result)
{
    cb_batch batch = {.first = {.kind = CB_RAY, .ray = rays},
                      .most = max_hits ? max_hits : CLOSEBY_MAX_ITEMS};
    return run_batch(index, &batch, CB_ROWS, NULL, count, query, result);
}
