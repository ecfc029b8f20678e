#include "measure/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// This many items, over all frames, are more than a branch predictor can learn.
enum { VARIED_ITEMS = 640000 };

static const double TURN_PER_FRAME = 0.002;

/// A copy in the given precision, turned about `pivot` in the x,y plane. Boxes stay upright.
static items turned(const items *set, closeby_precision precision, const box *pivot, double angle)
{
    items model = *set;
    model.precision = precision;
    items copy = items_like(&model, set->count);
    double sine = sin(angle);
    double cosine_less_one = cos(angle) - 1;
    for (size_t item = 0; item < set->count; item++) {
        double x = item_center(set, item, 0) - (pivot->min[0] + pivot->max[0]) / 2;
        double y = item_center(set, item, 1) - (pivot->min[1] + pivot->max[1]) / 2;
        double shift[MAX_VALUES] = {cosine_less_one * x - sine * y, sine * x + cosine_less_one * y};
        if (set->shape == CLOSEBY_BOXES)
            memcpy(shift + set->dims, shift, 2 * sizeof *shift);
        for (size_t value = 0; value < items_width(set); value++) {
            double moved = item_get(set, item, value) + shift[value];
            item_set(&copy, item, value,
                     fmin(fmax(moved, -CLOSEBY_MAX_COORDINATE), CLOSEBY_MAX_COORDINATE));
        }
    }
    return copy;
}

/// The centres of evenly spaced items. `sampled` gets their ids.
static items sample_of(const items *set, size_t count, uint32_t *sampled)
{
    items centers = items_like(&(items){.dims = set->dims, .precision = set->precision}, count);
    for (size_t which = 0; which < count; which++) {
        sampled[which] = (uint32_t)((uint64_t)which * set->count / count);
        for (uint32_t axis = 0; axis < set->dims; axis++)
            item_set(&centers, which, axis, item_center(set, sampled[which], axis));
    }
    return centers;
}

workload workload_make(const settings *given, const items *set, const items *queries, double radius)
{
    workload job = {
        .asked = {.kind = given->k ? FIND_NEAREST : FIND_WITHIN, .radius = radius, .k = given->k},
        .step = given->step};
    items sample = {0};
    if (given->sample > 0) {
        size_t count = smaller(given->sample, set->count);
        job.asked.skip_ids = job.sampled = allocate(count, sizeof *job.sampled);
        sample = sample_of(set, count, job.sampled);
        queries = &sample;
    }
    job.has_queries = queries != NULL;
    size_t size = set->count + (queries ? queries->count : 0);
    job.frame_count = (uint32_t)larger(1, smaller(MAX_FRAMES, VARIED_ITEMS / size));
    box pivot = items_box(set);
    for (uint32_t which = 0; which < job.frame_count; which++) {
        double angle = TURN_PER_FRAME * which;
        job.frames[which].items = turned(set, set->precision, &pivot, angle);
        if (queries)
            job.frames[which].queries = turned(queries, set->precision, &pivot, angle);
    }
    free(sample.values);
    return job;
}

void workload_free(workload *job)
{
    for (uint32_t which = 0; which < job->frame_count; which++) {
        free(job->frames[which].items.values);
        free(job->frames[which].queries.values);
    }
    free(job->sampled);
}

question workload_question(const workload *job, uint32_t which)
{
    question asked = job->asked;
    asked.queries = job->has_queries ? &job->frames[which].queries : NULL;
    return asked;
}

phrase workload_describe(const workload *job)
{
    char askers[32] = "each item";
    if (job->has_queries)
        snprintf(askers, sizeof askers, "%zu points", job->frames[0].queries.count);
    const question *asked = &job->asked;
    phrase words;
    if (job->step)
        snprintf(words.chars, sizeof words.chars, "a crowd step at spacing %g", asked->radius);
    else if (asked->kind == FIND_WITHIN)
        snprintf(words.chars, sizeof words.chars, "all within %g of %s", asked->radius, askers);
    else if (isnan(asked->radius))
        snprintf(words.chars, sizeof words.chars, "the %u nearest of %s", asked->k, askers);
    else
        snprintf(words.chars, sizeof words.chars, "the %u nearest within %g of %s", asked->k,
                 asked->radius, askers);
    return words;
}
