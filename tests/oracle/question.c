#include "oracle/question.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// Large trials keep their answers in proportion to their items.
static bool may_reach_far(const trial *run)
{
    return run->plan.sampling == 1;
}

static const item *any_item(trial *run)
{
    return choose_item(run, run->plan.hybrid && one_in(run->choices, 2) ? STILL : MOVING);
}

uint32_t choose_id(trial *run)
{
    const item *some = any_item(run);
    return some ? some->id : 0;
}

/// Often on, or near, a corner of an item.
static item choose_place(trial *run)
{
    item place = place_item(&run->ground, CLOSEBY_POINTS, run->choices);
    const item *some = any_item(run);
    if (!some || one_in(run->choices, 3))
        return place;
    for (uint32_t axis = 0; axis < run->plan.in.dims; axis++)
        place.min[axis] = place.max[axis] = (one_in(run->choices, 2) ? some->min : some->max)[axis];
    return nudge_item(&run->ground, place, run->choices);
}

/// Often the very distance to an item, or the float just below it.
static double choose_radius(trial *run, const item *from)
{
    space in = run->plan.in;
    double radius = choose_length(&run->ground, run->choices);
    if (!from || !may_reach_far(run) || one_in(run->choices, 2))
        return radius;
    item center = rounded_item(in, *from);
    radius = CLOSEBY_MAX_COORDINATE;
    for (int tries = (int)ONE_OF(run->choices, 1, 16, 64, 64); tries > 0; tries--) {
        const item *other = any_item(run);
        double distance = other ? root(in, squared_distance(in, &center, other)) : 0;
        if (distance > 0 && distance < radius)
            radius = distance;
    }
    if (one_in(run->choices, 3))
        return in.doubles ? nextafter(radius, 0) : nextafterf((float)radius, 0);
    return radius;
}

static void choose_direction(trial *run, const double *origin, double *direction)
{
    uint32_t dims = run->plan.in.dims;
    uint32_t style = choose(run->choices, 3);
    item goal = choose_place(run);
    double scale = ONE_OF(run->choices, 1, 1, 1, 0.001, 50, 1e-25, 1e18);
    double largest = 0;
    for (uint32_t axis = 0; axis < dims; axis++) {
        if (style == 0)
            direction[axis] = scale * ONE_OF(run->choices, 0, -0.0, 1, -1);
        else if (style == 1)
            direction[axis] = scale * between(run->choices, -1, 1);
        else
            direction[axis] = within_limits(goal.min[axis] - origin[axis]);
        largest = fmax(largest, fabs(direction[axis]));
    }
    if (largest < (run->plan.in.doubles ? 1e-300 : 1e-30))
        direction[choose(run->choices, dims)] = 1;
}

static void choose_box(trial *run, item *box)
{
    item corner = may_reach_far(run) && one_in(run->choices, 3)
                      ? choose_place(run)
                      : nudge_item(&run->ground, *box, run->choices);
    box->shape = CLOSEBY_BOXES;
    for (uint32_t axis = 0; axis < run->plan.in.dims; axis++) {
        box->min[axis] = fmin(box->min[axis], corner.min[axis]);
        box->max[axis] = fmax(box->max[axis], corner.min[axis]);
    }
}

/// In a large trial, opposite planes close the region in.
static void choose_planes(trial *run, question *made)
{
    for (uint32_t i = 0; i < made->plane_count; i++) {
        closeby_plane *plane = &made->planes[i];
        if (may_reach_far(run))
            choose_direction(run, made->from.min, plane->normal);
        else
            plane->normal[i / 2 < run->plan.in.dims ? i / 2 : 0] = i % 2 ? 1 : -1;
        double offset = choose_length(&run->ground, run->choices);
        for (uint32_t axis = 0; axis < run->plan.in.dims; axis++)
            offset -= plane->normal[axis] * made->from.min[axis];
        plane->offset = within_limits(offset);
    }
}

static void choose_cone(trial *run, question *made)
{
    closeby_cone *cone = &made->cone;
    memcpy(cone->position, made->from.min, sizeof cone->position);
    choose_direction(run, cone->position, cone->direction);
    cone->cosine = one_in(run->choices, 3) ? ONE_OF(run->choices, -1, 0, 1, 0.999, sqrt(0.5))
                                           : between(run->choices, -1, 1);
    cone->range = made->radius;
}

static void choose_ray(trial *run, question *made)
{
    closeby_ray *ray = &made->ray;
    memcpy(ray->origin, made->from.min, sizeof ray->origin);
    choose_direction(run, ray->origin, ray->direction);
    ray->length = may_reach_far(run) || made->k > 0
                      ? ONE_OF(run->choices, INFINITY, INFINITY, 1, 0, made->radius)
                      : made->radius;
    ray->thickness = one_in(run->choices, 2) ? choose_length(&run->ground, run->choices) : 0;
}

question choose_pattern(trial *run, question_kind kind)
{
    chooser *from = run->choices;
    question made = {.kind = kind, .radius = choose_radius(run, any_item(run))};
    made.plane_count = may_reach_far(run) ? 1 + choose(from, MOST_PLANES) : MOST_PLANES;
    if (one_in(from, 3))
        made.query.layers = (uint32_t)ONE_OF(from, 1, 2, 6, 1U << 31, ALL_LAYERS);
    if (one_in(from, 4)) {
        made.query.flags |= CLOSEBY_SKIP_ID;
        made.query.skip_id = choose_id(run);
    }
    if (kind == NEAREST) {
        made.k = 1 + choose(from, may_reach_far(run) ? 20 : 8);
        if (may_reach_far(run) && one_in(from, 6))
            made.k =
                (uint32_t)ONE_OF(from, 32, 33, 64, 70, 128, 160, 200, 201, run->plan.count + 1);
        if (one_in(from, 3)) {
            made.query.max_distance = made.radius;
            if (rounded(run->plan.in, made.radius) == 0)
                made.query.flags |= CLOSEBY_MAX_DISTANCE;
        }
    }
    if (kind == CAST) {
        made.k = (uint32_t)ONE_OF(from, 0, 0, 1, 1, 3);
        made.query.flags |= one_in(from, 5) ? CLOSEBY_ANY_HIT : 0;
    }
    return made;
}

question choose_question(trial *run, const question *pattern)
{
    question made = *pattern;
    made.from = choose_place(run);
    made.radius = choose_radius(run, &made.from);
    if (made.kind == IN_BOX)
        choose_box(run, &made.from);
    else if (made.kind == IN_PLANES)
        choose_planes(run, &made);
    else if (made.kind == IN_CONE)
        choose_cone(run, &made);
    else if (made.kind == CAST)
        choose_ray(run, &made);
    return made;
}

closeby_status ask_singly(const closeby_index *index, const question *asked, closeby_hits *hits)
{
    const closeby_query *query = null_if_default(&asked->query);
    switch (asked->kind) {
    case WITHIN:
        return closeby_within(index, asked->from.min, asked->radius, query, hits);
    case NEAREST:
        return closeby_nearest(index, asked->from.min, query, hits);
    case IN_BOX:
        return closeby_in_box(index, asked->from.min, asked->from.max, query, hits);
    case IN_PLANES:
        return closeby_in_planes(index, asked->planes, asked->plane_count, query, hits);
    case IN_CONE:
        return closeby_in_cone(index, &asked->cone, query, hits);
    default:
        return closeby_cast(index, &asked->ray, query, hits);
    }
}

batch make_batch(trial *run, const question *questions, uint32_t count)
{
    size_t plane_count = questions->plane_count;
    batch made = {.pattern = *questions,
                  .count = count,
                  .planes = NEW(closeby_plane, count * plane_count),
                  .cones = NEW(closeby_cone, count),
                  .rays = NEW(closeby_ray, count)};
    item *shapes = NEW(item, count);
    bool one_radius = true;
    for (size_t i = 0; i < count; i++) {
        shapes[i] = questions[i].from;
        shapes[i].radius = questions[i].radius;
        one_radius &= questions[i].radius == questions->radius;
        memcpy(made.planes + i * plane_count, questions[i].planes,
               plane_count * sizeof(closeby_plane));
        made.cones[i] = questions[i].cone;
        made.rays[i] = questions[i].ray;
    }
    // The tags are all 0, and must be ignored.
    made.shapes = make_input(shapes, count, choose_layout(run, CLOSEBY_POINTS));
    if (one_radius)
        made.shapes.spheres.radius = (closeby_values){.all = questions->radius};
    free(shapes);
    return made;
}

void free_batch(batch *made)
{
    free_input(&made->shapes);
    free(made->planes);
    free(made->cones);
    free(made->rays);
}

closeby_status ask_batch(const closeby_index *index, const batch *asked, const closeby_query *query,
                         closeby_result *result)
{
    const question *pattern = &asked->pattern;
    switch (pattern->kind) {
    case WITHIN:
        return closeby_batch_within(index, &asked->shapes.spheres, query, result);
    case NEAREST:
        return closeby_batch_nearest(index, &asked->shapes.boxes.min, pattern->k, query, result);
    case IN_BOX:
        return closeby_batch_in_box(index, &asked->shapes.boxes, query, result);
    case IN_PLANES:
        return closeby_batch_in_planes(index, asked->planes, pattern->plane_count, asked->count,
                                       query, result);
    case IN_CONE:
        return closeby_batch_in_cone(index, asked->cones, asked->count, query, result);
    default:
        return closeby_batch_cast(index, asked->rays, asked->count, pattern->k, query, result);
    }
}
