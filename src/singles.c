// Single queries: check the arguments, and hand over to the engine.
#include "checks.h"

KERNEL closeby_status begin_single(const closeby_index *index, const closeby_query *query,
                                   closeby_hits *hits, bool ordered)
{
    if (UNLIKELY(!hits))
        return CLOSEBY_ERROR_ARGUMENT;
    hits->count = 0;
    if (UNLIKELY(!index || (hits->capacity && (!hits->ids || (ordered && !hits->distances)))))
        return CLOSEBY_ERROR_ARGUMENT;
    if (UNLIKELY(ordered && hits->capacity > CLOSEBY_MAX_ITEMS))
        return CLOSEBY_ERROR_TOO_MANY;
    return query ? cb_check_query(query) : CLOSEBY_OK;
}

closeby_status closeby_within(const closeby_index *index, const double *center, double radius,
                              const closeby_query *query, closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, false));
    CB_TRY(cb_check_position(center, index->dims));
    CB_TRY(cb_check_length(radius, DBL_MAX));
    return index->engine->within(index, center, radius, query, hits);
}

closeby_status closeby_nearest(const closeby_index *index, const double *center,
                               const closeby_query *query, closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, true));
    CB_TRY(cb_check_position(center, index->dims));
    return index->engine->nearest(index, center, query, hits);
}

closeby_status closeby_in_box(const closeby_index *index, const double *min, const double *max,
                              const closeby_query *query, closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, false));
    CB_TRY(cb_check_box(min, max, index->dims));
    cb_question question = {.kind = CB_BOX, .low = min, .high = max};
    return index->engine->ask(index, &question, query, hits);
}

closeby_status closeby_in_planes(const closeby_index *index, const closeby_plane *planes,
                                 uint32_t plane_count, const closeby_query *query,
                                 closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, false));
    CB_TRY(cb_check_planes(planes, plane_count, index->dims));
    cb_question question = {.kind = CB_PLANES, .planes = planes, .plane_count = plane_count};
    return index->engine->ask(index, &question, query, hits);
}

closeby_status closeby_in_cone(const closeby_index *index, const closeby_cone *cone,
                               const closeby_query *query, closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, false));
    CB_TRY(cb_check_cone(cone, index->dims));
    return index->engine->ask(index, &(cb_question){.kind = CB_CONE, .cone = cone}, query, hits);
}

closeby_status closeby_cast(const closeby_index *index, const closeby_ray *ray,
                            const closeby_query *query, closeby_hits *hits)
{
    CB_TRY(begin_single(index, query, hits, true));
    CB_TRY(cb_check_ray(ray, index->dims));
    return index->engine->ask(index, &(cb_question){.kind = CB_RAY, .ray = ray}, query, hits);
}
