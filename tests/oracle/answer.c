#include "oracle/answer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void add_hit(answer *to, hit found)
{
    if (to->count == to->capacity) {
        to->capacity = 2 * to->capacity + 8;
        hit *larger = NEW(hit, to->capacity);
        if (to->hits)
            memcpy(larger, to->hits, to->count * sizeof(hit));
        free(to->hits);
        to->hits = larger;
    }
    to->hits[to->count++] = found;
}

void free_answer(answer *made)
{
    free(made->hits);
    *made = (answer){0};
}

static int by_id(const void *first, const void *second)
{
    const hit *a = first;
    const hit *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

static int by_rank(const void *first, const void *second)
{
    const hit *a = first;
    const hit *b = second;
    return a->rank == b->rank ? by_id(a, b) : (a->rank > b->rank) - (a->rank < b->rank);
}

static void sort(answer *hits, int (*order)(const void *, const void *))
{
    if (hits->count > 1)
        qsort(hits->hits, hits->count, sizeof(hit), order);
}

static const hit *find(const answer *sorted, uint64_t id)
{
    if (sorted->count == 0)
        return NULL;
    return bsearch(&(hit){.id = id}, sorted->hits, sorted->count, sizeof(hit), by_id);
}

static void keep_first(answer *hits, uint32_t k)
{
    sort(hits, by_rank);
    if (k > 0 && hits->count > k)
        hits->count = k;
}

bool passes_filter(const closeby_query *query, const item *target)
{
    return (target->layers & (query->layers ? query->layers : ALL_LAYERS)) != 0 &&
           !(query->flags & CLOSEBY_SKIP_ID && target->id == query->skip_id);
}

// ---- Exact answers ------------------------------------------------------------------------------

static double reach_of(space in, const question *asked)
{
    if (asked->kind == WITHIN)
        return rounded(in, asked->radius);
    if (asked->query.max_distance > 0 || asked->query.flags & CLOSEBY_MAX_DISTANCE)
        return rounded(in, asked->query.max_distance);
    return INFINITY;
}

static void add_exact_hits(space in, const model *list, const question *asked, answer *found)
{
    item from = rounded_item(in, asked->from);
    double reach = reach_of(in, asked);
    for (const item *row = list->rows; row < list->rows + list->row_count; row++) {
        if (!passes_filter(&asked->query, row) || (asked->from_item && row->id == from.id))
            continue;
        if (asked->kind == IN_BOX) {
            if (touches_box(in, &from, row))
                add_hit(found, (hit){.id = row->id});
            continue;
        }
        double squared = squared_distance(in, &from, row);
        if (root(in, squared) <= reach)
            add_hit(found, (hit){row->id, root(in, squared), squared});
        if (asked->k > 0 && found->count > 2 * (size_t)asked->k) {
            keep_first(found, asked->k);
            reach = found->hits[asked->k - 1].distance;
        }
    }
}

// ---- Answers within a band ----------------------------------------------------------------------

void refresh_witnesses(trial *run)
{
    for (model *part = run->parts; part <= &run->parts[STILL]; part++) {
        layout as = {run->plan.in.dims, part->shape, run->plan.in.doubles, .columns = true};
        MUST(update_items(part->witness, SET, part->rows, part->row_count, as));
    }
}

static answer ask_witness(const trial *run, const model *list, question asked)
{
    asked.query.flags &= ~(uint32_t)CLOSEBY_ANY_HIT;
    uint32_t room = list->item_count + 1;
    closeby_hits hits = {NEW(uint32_t, room), NEW(double, room), room, 0};
    require_status(run, ask_singly(list->witness, &asked, &hits), CLOSEBY_OK);
    REQUIRE(run, hits.count < room, "the witness found more items than there are");
    answer said = {0};
    for (uint32_t i = 0; i < hits.count; i++)
        add_hit(&said, (hit){hits.ids[i], hits.distances[i], hits.distances[i]});
    free(hits.ids);
    free(hits.distances);
    sort(&said, by_id);
    return said;
}

/// Also sets the distance, where the contract fixes it.
static verdict judge(space in, const question *asked, const item *target, double *distance)
{
    if (!passes_filter(&asked->query, target))
        return NO;
    if (asked->kind == CAST)
        return ray_touches(in, &asked->ray, target);
    if (asked->kind == IN_PLANES)
        return inside_planes(in, asked->planes, asked->plane_count, target);
    item apex = rounded_item(in, asked->from);
    *distance = root(in, squared_distance(in, &apex, target));
    return *distance <= rounded(in, asked->cone.range) ? inside_angle(in, &asked->cone, target)
                                                       : NO;
}

static void print_vector(const char *name, const double *values)
{
    fprintf(stderr, "  %s %.17g, %.17g, %.17g\n", name, values[0], values[1], values[2]);
}

static void reject_witness(const trial *run, const question *asked, const item *target,
                           const hit *said)
{
    print_vector("item from", target->min);
    print_vector("to", target->max);
    print_vector("radius, cosine, thickness",
                 (double[]){target->radius, asked->cone.cosine, asked->ray.thickness});
    print_vector("origin", asked->from.min);
    print_vector("direction", asked->kind == CAST ? asked->ray.direction : asked->cone.direction);
    fail_trial(run, "a scalar scan %s id %u at %.17g, with a ray length of %.17g",
               said ? "wrongly finds" : "misses", target->id, said ? said->distance : 0,
               asked->ray.length);
}

static void add_witnessed_hits(const trial *run, const model *list, const question *asked,
                               answer *found)
{
    space in = run->plan.in;
    answer said = ask_witness(run, list, *asked);
    size_t total = found->count + said.count;
    for (const item *row = list->rows; row < list->rows + list->row_count; row++) {
        if (row->layers == 0)
            continue;
        double distance = 0;
        verdict truth = judge(in, asked, row, &distance);
        const hit *claim = find(&said, row->id);
        if (truth == (claim ? NO : YES))
            reject_witness(run, asked, row, claim);
        if (!claim)
            continue;
        if (asked->kind == CAST ? !could_first_touch_at(in, &asked->ray, row, claim->distance)
                                : claim->distance != distance)
            reject_witness(run, asked, row, claim);
        add_hit(found, *claim);
    }
    REQUIRE(run, found->count == total, "the witness found an id twice, or one of no item");
    free_answer(&said);
}

answer right_answer(const trial *run, const question *asked)
{
    answer found = {0};
    for (const model *part = run->parts; part <= &run->parts[STILL]; part++) {
        if (asked->kind <= IN_BOX)
            add_exact_hits(run->plan.in, part, asked, &found);
        else
            add_witnessed_hits(run, part, asked, &found);
    }
    if (is_ordered(asked->kind))
        keep_first(&found, asked->query.flags & CLOSEBY_ANY_HIT ? 0 : asked->k);
    return found;
}

// ---- Comparing ----------------------------------------------------------------------------------

uint64_t digest_of_set(const answer *hits, bool with_distances)
{
    uint64_t sum = hits->count;
    for (size_t i = 0; i < hits->count; i++) {
        uint64_t bits = 0;
        if (with_distances)
            memcpy(&bits, &hits->hits[i].distance, sizeof bits);
        sum += scramble(hits->hits[i].id * 0x9E3779B97F4A7C15U + bits + 1);
    }
    return sum;
}

static answer sorted_copy(const answer *hits)
{
    answer copy = {0};
    for (size_t i = 0; i < hits->count; i++)
        add_hit(&copy, hits->hits[i]);
    sort(&copy, by_id);
    return copy;
}

static void require_subset(const trial *run, uint32_t row, const answer *part, const answer *whole,
                           bool with_distances, const char *fault)
{
    answer some = sorted_copy(part);
    answer all = sorted_copy(whole);
    for (size_t i = 0; i < some.count; i++) {
        const hit *one = &some.hits[i];
        const hit *match = find(&all, one->id);
        uint32_t upper = (uint32_t)(one->id >> 32);
        uint32_t id = (uint32_t)one->id;
        REQUIRE(run, match, "row %u %s id %u:%u at %.17g", row, fault, upper, id, one->distance);
        REQUIRE(run, i == 0 || one[-1].id != one->id, "row %u has id %u:%u twice", row, upper, id);
        REQUIRE(run, !with_distances || one->distance == match->distance,
                "row %u has id %u:%u at %.17g, not %.17g", row, upper, id, one->distance,
                match->distance);
    }
    free_answer(&some);
    free_answer(&all);
}

void compare(const trial *run, uint32_t row, const answer *said, const answer *right, likeness how,
             bool with_distances)
{
    if (how == SUBSET) {
        require_subset(run, row, said, right, with_distances, "wrongly has");
    } else if (digest_of_set(said, with_distances) != digest_of_set(right, with_distances)) {
        require_subset(run, row, right, said, false, "lacks");
        require_subset(run, row, said, right, with_distances, "wrongly has");
        fail_trial(run, "row %u has a zero of the wrong sign", row);
    }
    for (size_t i = 0; how == SAME_ORDER && i < said->count; i++)
        REQUIRE(run, said->hits[i].id == right->hits[i].id, "row %u is out of order", row);
}
