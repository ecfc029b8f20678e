// Exams of separation and the crowd step. Every structure must give the same bytes for these.
#include "oracle/exam.h"
#include "support/digest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void digest_exactly(subject *one, double value)
{
    uint32_t hash = DIGEST_START;
    digest_number(&hash, value + 0.0);
    one->sets_digest = scramble(one->sets_digest + hash);
    digest_number(&one->bytes_digest, value);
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
                digest_exactly(one, value);
                said[row][axis] = NAN;
            }
        }
    }
    free(said);
    free(right);
}

typedef struct agent {
    float position[3], goal[3], radius, speed;
} agent;

static closeby_crowd choose_crowd(trial *run, agent *agents, uint32_t count)
{
    chooser *from = run->choices;
    bool solid = run->plan.in.dims == 3;
    for (agent *next = agents; next < agents + count; next++) {
        item place = place_item(&run->ground, CLOSEBY_POINTS, from);
        item goal = nudge_item(&run->ground, place, from);
        for (int axis = 0; axis < 3; axis++) {
            next->position[axis] = (float)place.min[axis];
            next->goal[axis] = (float)goal.min[axis];
        }
        next->radius = (float)choose_length(&run->ground, from);
        next->speed = (float)choose_length(&run->ground, from);
    }
    float *at = agents->position;
    const float *goal = agents->goal;
    closeby_crowd crowd = {
        .positions = {at, at + 1, solid ? at + 2 : NULL, sizeof *agents},
        .goals = {.x = goal, .y = goal + 1, .z = solid ? goal + 2 : NULL, .stride = sizeof *agents},
        .count = count,
        .radius = {.all = agents->radius, .stride = sizeof *agents},
        .speed = {.each = &agents->speed, .stride = sizeof *agents},
    };
    crowd.radius.each = one_in(from, 2) ? &agents->radius : NULL;
    crowd.seek = choose(from, CLOSEBY_SEEK_NONE + 1);
    crowd.obstacle_layers = (uint32_t)ONE_OF(from, 0, 0, 1, 2);
    return crowd;
}

static void check_move(const trial *run, const agent *before, const agent *after, double seconds)
{
    double squared = 0;
    double rounding = 0x1p-60;
    for (int axis = 0; axis < 3; axis++) {
        double move = (double)after->position[axis] - before->position[axis];
        squared += move * move;
        rounding += fabsf(before->position[axis]) * 0x1p-22;
    }
    REQUIRE(run, sqrt(squared) <= before->speed * seconds * 1.0001 + rounding,
            "an agent of speed %g moves %g in %g s", before->speed, sqrt(squared), seconds);
}

void examine_crowd(trial *run)
{
    if (run->plan.in.doubles)
        return;
    uint32_t count = 1 + choose(run->choices, run->plan.count / 2 + 1);
    agent *agents = NEW(agent, count);
    agent *before = NEW(agent, count);
    closeby_crowd crowd = choose_crowd(run, agents, count);
    double seconds = ONE_OF(run->choices, 0.01, 0.25, 2);
    memcpy(before, agents, count * sizeof *agents);
    EACH_SUBJECT (one, run) {
        subject walkers = *one;
        create_index(&walkers);
        crowd.obstacles = part_of(one, run->plan.hybrid ? STILL : MOVING);
        require_status(run, closeby_crowd_step(walkers.index, &crowd, seconds), CLOSEBY_OK);
        for (uint32_t row = 0; row < count; row++) {
            check_move(run, &before[row], &agents[row], seconds);
            for (int axis = 0; axis < 3; axis++)
                digest_exactly(one, agents[row].position[axis]);
            agents[row] = before[row];
        }
        closeby_index_destroy(walkers.index);
    }
    free(before);
    free(agents);
}
