// Separation and the crowd step: check the arguments, and hand over to the engine.
#include "checks.h"
#include "updates.h"

static bool has_axes(const closeby_vectors *vectors, int dims)
{
    return vectors->x && vectors->y && (vectors->z != NULL) == (dims == 3);
}

closeby_status closeby_separation(const closeby_index *index, double radius,
                                  const closeby_query *query, const closeby_vectors *pushes)
{
    if (!index || !pushes || (index->roster.rows && !has_axes(pushes, index->dims)))
        return CLOSEBY_ERROR_ARGUMENT;
    CB_TRY(cb_check_query(query));
    CB_TRY(cb_check_length(radius, CLOSEBY_MAX_COORDINATE));
    closeby_stats stats;
    index->engine->describe(index, &stats);
    if (!index->engine->separate || (stats.shape == CLOSEBY_BOXES && index->roster.items))
        return CLOSEBY_ERROR_MISMATCH;
    index->engine->separate(index, radius, query ? query->layers : 0, pushes);
    return CLOSEBY_OK;
}

typedef struct value_check {
    const cb_input *agents;
    const cb_column *column;
    double lowest;
    uint64_t faults;
} value_check;

static bool is_allowed(const value_check *check, uint32_t row)
{
    if (!cb_is_present(check->agents, row))
        return true;
    double value = cb_read_real(check->column, row);
    return value >= check->lowest && value <= CLOSEBY_MAX_COORDINATE;
}

static void count_faults(void *job, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    value_check *check = job;
    uint32_t faults = 0;
    for (uint32_t row = first; row < end; row++)
        faults += !is_allowed(check, row);
    if (faults)
        ATOMIC_ADD(&check->faults, faults);
}

/// Checks a value of each agent, which is at least `lowest`. `subject` ends in "row".
static closeby_status check_values(closeby_index *index, const cb_input *agents,
                                   const cb_column *column, double lowest, const char *subject)
{
    value_check check = {agents, column, lowest, 0};
    uint32_t row = 0;
    if (column->stride) {
        cb_workers workers = cb_workers_for(&index->workers, agents->count, 1 << 14);
        cb_for(&workers, agents->count, 1 << 13, count_faults, &check);
        if (!check.faults)
            return CLOSEBY_OK;
        while (is_allowed(&check, row))
            row++;
    }
    double value = cb_read_real(column, row);
    closeby_status status = lowest < 0 ? cb_check_magnitude(value, CLOSEBY_MAX_COORDINATE)
                                       : cb_check_length(value, CLOSEBY_MAX_COORDINATE);
    return status ? cb_fail_at(&index->message, status, subject, row) : CLOSEBY_OK;
}

static closeby_status check_settings(closeby_index *index, const cb_crowd *step)
{
    const closeby_crowd *crowd = step->crowd;
    cb_message *message = &index->message;
    const uint64_t *reserved = crowd->reserved;
    if (crowd->seek > CLOSEBY_SEEK_NONE || (reserved[0] | reserved[1] | reserved[2] | reserved[3]))
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, NULL);
    if (!index->engine->step)
        return cb_fail(message, CLOSEBY_ERROR_MISMATCH, "a crowd needs a float index");
    const closeby_vectors *velocities = &crowd->velocities;
    if ((velocities->x || velocities->y || velocities->z) && !has_axes(velocities, index->dims))
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "velocities need the axes of the index");
    const closeby_index *obstacles = step->obstacles;
    if (obstacles == index || (obstacles && obstacles->still))
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT,
                       "obstacles need an index of their own, or the still part of a hybrid");
    if (obstacles && (obstacles->dims != index->dims || !obstacles->engine->step))
        return cb_fail(message, CLOSEBY_ERROR_MISMATCH,
                       "obstacles need a float index of the crowd's dimension");
    closeby_status status = cb_check_length(step->seconds, CLOSEBY_MAX_COORDINATE);
    if (!status && crowd->seek == CLOSEBY_SEEK_TARGET)
        status = cb_check_position(crowd->target, index->dims);
    return status ? cb_fail(message, status, NULL) : CLOSEBY_OK;
}

static closeby_status describe_goals(closeby_index *index, cb_crowd *step)
{
    closeby_points goals = step->crowd->goals;
    if (goals.count && goals.count != step->agents.count)
        return cb_fail(&index->message, CLOSEBY_ERROR_ARGUMENT, "goals and agents differ in count");
    goals.count = step->agents.count;
    CB_TRY(cb_input_shapes(&step->goals, CLOSEBY_POINTS, &goals, &index->options, &index->message));
    for (int axis = 0; axis < index->dims; axis++)
        CB_TRY(check_values(index, &step->agents, &step->goals.low[axis], -CLOSEBY_MAX_COORDINATE,
                            "the goal of row"));
    return CLOSEBY_OK;
}

static closeby_status describe_agents(closeby_index *index, cb_crowd *step)
{
    const closeby_crowd *crowd = step->crowd;
    const closeby_vectors *positions = &crowd->positions;
    closeby_spheres agents = {
        .center = {.x = positions->x,
                   .y = positions->y,
                   .z = positions->z,
                   .stride = positions->stride,
                   .count = crowd->count,
                   .layers = crowd->layers,
                   .first_id = crowd->first_id},
        .radius = crowd->radius,
    };
    bool sized = crowd->radius.each || crowd->radius.each64;
    CB_TRY(cb_input_shapes(&step->agents, sized ? CLOSEBY_SPHERES : CLOSEBY_POINTS, &agents,
                           &index->options, &index->message));
    step->agents.diameters = true;
    cb_column one_radius = {(const char *)&crowd->radius.all, 0, true};
    if (!sized)
        CB_TRY(check_values(index, &step->agents, &one_radius, 0, "the radius of row"));
    CB_TRY(cb_input_values(&step->speed, &crowd->speed, &index->options, &index->message));
    CB_TRY(check_values(index, &step->agents, &step->speed, 0, "the speed of row"));
    bool has_goals = crowd->seek == CLOSEBY_SEEK_EACH || crowd->seek == CLOSEBY_SEEK_VELOCITY;
    return has_goals ? describe_goals(index, step) : CLOSEBY_OK;
}

closeby_status closeby_crowd_step(closeby_index *index, const closeby_crowd *crowd, double seconds)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->message.text[0] = '\0';
    if (!crowd)
        return cb_fail(&index->message, CLOSEBY_ERROR_ARGUMENT, "the crowd is NULL");
    cb_crowd step = {.crowd = crowd,
                     .obstacles = crowd->obstacles ? crowd->obstacles : index->still,
                     .seconds = seconds};
    CB_TRY(check_settings(index, &step));
    CB_TRY(describe_agents(index, &step));
    bool sized = step.agents.shape == CLOSEBY_SPHERES;
    CB_TRY(cb_set(index, &step.agents, (cb_purpose){sized ? 0 : crowd->radius.all, true, true}));
    index->engine->step(index, &step);
    return CLOSEBY_OK;
}
