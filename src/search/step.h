// The crowd step. An agent's move is its wish plus a share of its push, cut to its speed limit.
// The wish fades as a neighbour ahead pushes back, so pressure cannot build up from row to row:
// that is what lets a crowd of any depth come to rest at an even spacing.

/// The overlap with a neighbour at the side, as a share of the spacing, at which the wish is gone.
/// It fades as a cube, which leaves it too flat near that point to make agents jitter.
#define GIVE 0.06f
/// The speed that a full overlap would give, in speed limits.
#define FIRMNESS 3.0f
/// The share of an overlap that each of two agents undoes in one step, at most. With six
/// neighbours, a third would overshoot.
#define STIFFEST 0.25f

typedef struct stepping {
    const closeby_index *index;
    const cb_crowd *step;
    float *moves; ///< A vector for each row.
} stepping;

/// A value for each lane, from the row of its agent.
KERNEL vreal gather_lanes(const cb_column *column, const uint32_t *rows, vmask lanes)
{
    if (!column->stride)
        return v_set((real)cb_read_real(column, 0));
    const cb_column floats = {column->base, column->stride, false};
    real values[LANES] = {0};
    for (uint32_t rest = m_bits(lanes); rest; rest &= rest - 1) {
        uint32_t lane = LOWEST_BIT(rest);
        PREFETCH(ADDRESS_PAST(floats.base, rows[lane + 32] * (size_t)floats.stride));
        values[lane] = (real)cb_read_real(&floats, rows[lane]);
    }
    return v_load(values);
}

KERNEL vreal length_of(const vreal *vector, int dims)
{
    vreal squared = v_mul(vector[0], vector[0]);
    EACH_AXIS (axis, dims - 1)
        squared = v_add(squared, v_mul(vector[axis + 1], vector[axis + 1]));
    return v_sqrt(squared);
}

/// Sets each agent's heading, and returns how far it would like to go.
KERNEL vreal find_wishes(const cb_crowd *step, push_tile *pushes, const uint32_t *rows, vmask lanes,
                         vreal longest, int dims)
{
    const closeby_crowd *crowd = step->crowd;
    if (crowd->seek == CLOSEBY_SEEK_NONE)
        return v_set(0);
    vreal *heading = pushes->heading;
    EACH_AXIS (axis, dims) {
        heading[axis] = crowd->seek == CLOSEBY_SEEK_TARGET
                            ? v_set((real)crowd->target[axis])
                            : gather_lanes(&step->goals.low[axis], rows, lanes);
        if (crowd->seek != CLOSEBY_SEEK_VELOCITY)
            heading[axis] = v_sub(heading[axis], pushes->tile.shapes.low[axis]);
    }
    vreal length = length_of(heading, dims);
    vreal per_length = v_select(v_lt(v_set(REAL_TINY), length), v_div(v_set(1), length), v_set(0));
    EACH_AXIS (axis, dims)
        heading[axis] = v_mul(heading[axis], per_length);
    return v_min(crowd->seek == CLOSEBY_SEEK_VELOCITY ? v_mul(length, v_set((real)step->seconds))
                                                      : length,
                 longest);
}

KERNEL void step_tiles(const stepping *job, uint32_t first, uint32_t end, int dims)
{
    const cb_crowd *step = job->step;
    const closeby_crowd *crowd = step->crowd;
    const part *whole = part_of(job->index);
    push_tile pushes;
    init_push_tile(whole, &pushes, holds_points(whole) ? (real)crowd->radius.all : 0, 0);
    float *out = job->moves;
    const closeby_vectors by_row = {out, out + 1, out + 2, dims * (ptrdiff_t)sizeof *out};
    for (uint32_t slot = first; slot < end; slot += LANES) {
        const uint32_t *rows = items_of(whole)->row + slot;
        vmask lanes = begin_push_tile(whole, &pushes, slot, end, dims);
        if (!m_any(lanes))
            continue;
        vreal longest = v_mul(gather_lanes(&step->speed, rows, lanes), v_set((real)step->seconds));
        longest = v_min(longest, v_set((real)CLOSEBY_MAX_COORDINATE));
        vreal wish = find_wishes(step, &pushes, rows, lanes, longest, dims);
        if (!crowd->no_separation)
            find_pushes(whole, &pushes, m_bits(lanes), dims);

        // Both forces scale with the longest move, so the step's length does not change their
        // balance, until it is so long that they would overshoot.
        vreal spacing = v_add(v_set(pushes.spacing),
                              v_add(pushes.tile.shapes.radius, pushes.tile.shapes.radius));
        vreal ease = v_sub(v_set(1), v_mul(pushes.blocked, v_set(1 / (PUSH_UNIT * GIVE))));
        ease = v_max(ease, v_set(0));
        wish = v_mul(v_mul(wish, ease), v_mul(ease, ease));
        vreal stiffness = v_min(v_mul(longest, v_set(FIRMNESS)), v_mul(spacing, v_set(STIFFEST)));
        vreal moves[3];
        EACH_AXIS (axis, dims) {
            vreal push = v_mul(total_push(&pushes, axis), stiffness);
            push = v_clamp(push, v_set(-(real)CLOSEBY_MAX_COORDINATE),
                           v_set((real)CLOSEBY_MAX_COORDINATE));
            moves[axis] = v_add(v_mul(pushes.heading[axis], wish), push);
        }
        vreal length = length_of(moves, dims);
        vreal share = v_select(v_lt(longest, length), v_div(longest, length), v_set(1));
        EACH_AXIS (axis, dims)
            moves[axis] = v_mul(moves[axis], share);
        if (step->obstacles && step->obstacles->roster.items) {
            vreal bodies = v_mul(spacing, v_set(0.5f)), limits = longest,
                  turned[3] = {moves[0], moves[1], moves[dims - 1]};
            avoid_walls(part_of(step->obstacles), crowd->obstacle_layers, &pushes.tile,
                        m_bits(lanes), &bodies, &limits, turned, dims);
            EACH_AXIS (axis, dims)
                moves[axis] = turned[axis];
        }
        // Nobody leaves the world.
        EACH_AXIS (axis, dims) {
            vreal there = v_abs(v_add(pushes.tile.shapes.low[axis], moves[axis]));
            moves[axis] =
                v_select(v_le(there, v_set((real)CLOSEBY_MAX_COORDINATE)), moves[axis], v_set(0));
        }
        scatter_lanes(by_row, rows, lanes, moves, dims);
    }
}

static void step_slots(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const stepping *job = context;
    WITH_DIMS(job->index->dims, step_tiles, job, first, end);
}

KERNEL void apply_moves(const stepping *job, size_t first, size_t end, int dims)
{
    const closeby_crowd crowd = *job->step->crowd;
    const closeby_vectors positions = with_stride(crowd.positions),
                          velocities = with_stride(crowd.velocities);
    const columns staged = part_of(job->index)->stock.staged.items;
    const float per_second = job->step->seconds > REAL_TINY ? (float)(1 / job->step->seconds) : 0;
    float *moves = job->moves;
    for (size_t row = first; crowd.fixed && row < end; row++)
        EACH_AXIS (axis, dims)
            moves[row * dims + axis] = crowd.fixed[row] ? 0 : moves[row * dims + axis];
    for (size_t row = first; row < end; row++) {
        if (crowd.layers && !crowd.layers[row])
            continue;
        float move[3];
        memcpy(move, moves + row * dims, (size_t)dims * sizeof *move);
        EACH_AXIS (axis, dims)
            write_axis(&positions, row, axis, staged.low[axis][row] + move[axis]);
        if (velocities.x)
            EACH_AXIS (axis, dims)
                write_axis(&velocities, row, axis, move[axis] * per_second);
    }
}

static void move_rows(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const stepping *job = context;
    WITH_DIMS(job->index->dims, apply_moves, job, first, end);
}

/// Moves are found in spatial order and applied in row order, so that the caller's arrays are
/// written in one sweep. Between the two they wait in the scratch that the build has left.
static void engine_step(closeby_index *index, const cb_crowd *step)
{
    stepping job = {index, step, part_of(index)->stock.scratch.data};
    for_each_slot(index, step_slots, &job);
    cb_workers workers = workers_for_pass(index, index->roster.rows);
    cb_for(&workers, index->roster.rows, PASS_GRAIN, move_rows, &job);
}
