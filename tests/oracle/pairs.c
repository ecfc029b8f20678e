// Exams of the queries that relate items two by two: pairs, and separation.
#include "oracle/exam.h"
#include "support/digest.h"

#include <math.h>
#include <stdlib.h>

static uint64_t pair_id(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/// Adds the pairs that have a sampled item of `firsts` first, and an item of `seconds` second.
static void add_pairs(const trial *run, const question *asked, const model *firsts,
                      const model *seconds, bool one_index, answer *found)
{
    space in = run->plan.in;
    closeby_query first_filter = asked->query;
    first_filter.flags = one_index ? first_filter.flags : 0;
    for (const item *a = firsts->rows; a < firsts->rows + firsts->row_count; a++) {
        if (!passes_filter(&first_filter, a) || !is_sampled(run, a->id))
            continue;
        for (const item *b = seconds->rows; b < seconds->rows + seconds->row_count; b++) {
            if ((one_index && a->id >= b->id) || !passes_filter(&asked->query, b) ||
                !(a->meets & b->layers) || !(b->meets & a->layers))
                continue;
            double distance = root(in, squared_distance(in, a, b));
            if (distance <= rounded(in, asked->radius))
                add_hit(found, (hit){.id = pair_id(a->id, b->id), .distance = distance});
        }
    }
}

/// Keeps the sampled pairs, and returns the total.
static uint64_t read_pairs(const trial *run, subject *one, uint32_t flags, answer *said)
{
    size_t count;
    const uint32_t *ids = closeby_result_pairs(one->result, &count);
    closeby_view distances = {.distances = closeby_result_distances(one->result, 0),
                              .distances64 = closeby_result_distances64(one->result, 0)};
    uint64_t total = closeby_result_total(one->result);
    REQUIRE(run, count == (flags & CLOSEBY_COUNT_ONLY ? 0 : total), "the total is not as stored");
    for (size_t i = 0; i < count; i++) {
        hit found = {pair_id(ids[2 * i], ids[2 * i + 1]), view_distance(&distances, i), 0};
        one->sets_digest += digest_of_set(&(answer){&found, 1, 1}, true);
        if (is_sampled(run, ids[2 * i]))
            add_hit(said, found);
    }
    one->sets_digest += total;
    digest_result(&one->bytes_digest, one->result);
    return total;
}

/// Asks for the pairs of the subjects of `run`, with those of `other` if it is not NULL.
static void check_pairs(trial *run, const trial *other, question asked, const answer *right)
{
    closeby_trace trace;
    closeby_query *query = &asked.query;
    choose_batch_options(run, query, &trace);
    uint32_t rows = run->parts[MOVING].row_count;
    uint32_t piece = one_in(run->choices, 4) ? rows / 4 + 1 + choose(run->choices, rows + 1) : rows;
    EACH_SUBJECT (one, run) {
        answer said = {0};
        uint64_t total = 0;
        query->first_row = 0;
        do {
            query->row_count = query->first_row + piece < rows ? piece : 0;
            const closeby_index *second = other ? other->subjects[one - run->subjects].index : NULL;
            require_status(
                run,
                second ? closeby_pairs_between(one->index, second, asked.radius, query, one->result)
                       : closeby_pairs(one->index, asked.radius, query, one->result),
                CLOSEBY_OK);
            total += read_pairs(run, one, query->flags, &said);
            query->first_row += piece;
        } while (query->first_row < rows);

        if (!(query->flags & CLOSEBY_COUNT_ONLY))
            compare(run, 0, &said, right, SAME_SET, query->flags & CLOSEBY_DISTANCES);
        REQUIRE(run, run->plan.sampling > 1 || total == right->count, "%u pairs, not %u",
                (uint32_t)total, (uint32_t)right->count);
        free_answer(&said);
    }
}

static question choose_pair_question(trial *run)
{
    question asked = choose_pattern(run, WITHIN);
    asked.radius = one_in(run->choices, 4) ? 0 : asked.radius;
    return asked;
}

void examine_pairs(trial *run)
{
    question asked = choose_pair_question(run);
    answer right = {0};
    add_pairs(run, &asked, &run->parts[MOVING], &run->parts[MOVING], true, &right);
    add_pairs(run, &asked, &run->parts[MOVING], &run->parts[STILL], true, &right);
    add_pairs(run, &asked, &run->parts[STILL], &run->parts[MOVING], true, &right);
    check_pairs(run, NULL, asked, &right);
    free_answer(&right);
}

void examine_pairs_between(trial *run)
{
    plan second = run->plan;
    second.shape = choose(run->choices, 3);
    second.hybrid = one_in(run->choices, 4);
    second.count = choose(run->choices, second.count / 2 + 1);
    trial other;
    begin_trial_on(&other, second, run->ground, run->choices);

    question asked = choose_pair_question(run);
    asked.query.skip_id = choose_id(&other);
    answer right = {0};
    add_pairs(run, &asked, &run->parts[MOVING], &other.parts[MOVING], false, &right);
    add_pairs(run, &asked, &run->parts[MOVING], &other.parts[STILL], false, &right);
    check_pairs(run, &other, asked, &right);
    free_answer(&right);
    end_trial(&other);
}

typedef struct push {
    double along[3];
    double error;
} push;

static push right_push(const trial *run, const item *agent, const question *asked)
{
    const model *list = &run->parts[MOVING];
    push sum = {{0}, 0};
    for (const item *other = list->rows; other < list->rows + list->row_count; other++) {
        if (other == agent || agent->layers == 0 || !passes_filter(&asked->query, other))
            continue;
        double spacing = (float)asked->radius + agent->radius + other->radius;
        double away[3];
        for (int axis = 0; axis < 3; axis++)
            away[axis] = agent->min[axis] - other->min[axis];
        double distance = sqrt(away[0] * away[0] + away[1] * away[1] + away[2] * away[2]);
        if (distance < 0x1p-62) {
            sum.error += 1.001; // The same spot: a push of 1 at most, in no stated direction.
        } else if (distance < spacing * 1.001) {
            sum.error += 1e-4;
            for (int axis = 0; axis < 3; axis++)
                sum.along[axis] += fmax(1 - distance / spacing, 0) * away[axis] / distance;
        }
    }
    return sum;
}

void examine_separation(trial *run)
{
    const model *list = &run->parts[MOVING];
    if (run->plan.in.doubles || list->shape == CLOSEBY_BOXES)
        return;
    question asked = choose_pattern(run, WITHIN);
    asked.query.flags = 0;
    push *right = NEW(push, list->row_count);
    for (uint32_t row = 0; row < list->row_count; row++) {
        if (is_sampled(run, row))
            right[row] = right_push(run, &list->rows[row], &asked);
    }
    float(*said)[3] = must_allocate(list->row_count, sizeof *said);
    const closeby_vectors pushes = {&said[0][0], &said[0][1],
                                    run->plan.in.dims == 3 ? &said[0][2] : NULL, sizeof *said};
    EACH_SUBJECT (one, run) {
        require_status(run, closeby_separation(one->index, asked.radius, &asked.query, &pushes),
                       CLOSEBY_OK);
        for (uint32_t row = 0; row < list->row_count; row++) {
            for (uint32_t axis = 0; axis < run->plan.in.dims; axis++) {
                double value = said[row][axis];
                REQUIRE(run,
                        !is_sampled(run, row) ||
                            fabs(value - right[row].along[axis]) <= right[row].error,
                        "row %u is pushed by %g, not %g, at radius %g", row, value,
                        right[row].along[axis], asked.radius);
                digest_number(&one->bytes_digest, value);
                said[row][axis] = NAN;
            }
        }
    }
    free(said);
    free(right);
}
