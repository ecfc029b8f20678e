// The rules for query options and query shapes, which single queries and batches share.
#ifndef CLOSEBY_CHECKS_H
#define CLOSEBY_CHECKS_H

#include "base/engine.h"

static inline closeby_status cb_check_query(const closeby_query *query)
{
    if (!query)
        return CLOSEBY_OK;
    const closeby_trace *trace = query->trace;
    if (query->flags >= 2 * CLOSEBY_COUNT_ONLY || (query->reserved[0] | query->reserved[1]) ||
        (trace && trace->candidate_capacity && !trace->candidates) ||
        (trace && trace->cell_capacity && !trace->cells))
        return CLOSEBY_ERROR_ARGUMENT;
    return cb_check_length(query->max_distance, DBL_MAX);
}

static inline closeby_status cb_check_planes(const closeby_plane *planes, uint32_t count, int dims)
{
    if (count > CLOSEBY_MAX_PLANES)
        return CLOSEBY_ERROR_TOO_MANY;
    if (count && !planes)
        return CLOSEBY_ERROR_ARGUMENT;
    for (uint32_t at = 0; at < count; at++) {
        CB_TRY(cb_check_position(planes[at].normal, dims));
        CB_TRY(cb_check_magnitude(planes[at].offset, DBL_MAX));
    }
    return CLOSEBY_OK;
}

static inline closeby_status cb_check_cone(const closeby_cone *cone, int dims)
{
    if (!cone)
        return CLOSEBY_ERROR_ARGUMENT;
    CB_TRY(cb_check_position(cone->position, dims));
    CB_TRY(cb_check_position(cone->direction, dims));
    CB_TRY(cb_check_length(cone->range, DBL_MAX));
    CB_TRY(cb_check_magnitude(cone->cosine, DBL_MAX));
    const double *direction = cone->direction;
    bool aimed = direction[0] != 0 || direction[1] != 0 || (dims == 3 && direction[2] != 0);
    return aimed && fabs(cone->cosine) <= 1 ? CLOSEBY_OK : CLOSEBY_ERROR_CONE;
}

static inline closeby_status cb_check_ray(const closeby_ray *ray, int dims)
{
    if (!ray)
        return CLOSEBY_ERROR_ARGUMENT;
    CB_TRY(cb_check_position(ray->origin, dims));
    // A segment may cross the whole world.
    for (int axis = 0; axis < dims; axis++)
        CB_TRY(cb_check_magnitude(ray->direction[axis], 2 * CLOSEBY_MAX_COORDINATE));
    CB_TRY(cb_check_length(ray->length, INFINITY));
    return cb_check_length(ray->thickness, CLOSEBY_MAX_COORDINATE);
}

#endif
