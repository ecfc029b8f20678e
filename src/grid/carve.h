// A query that is long, vast or far from any item treats the grid as a tree that is not stored: it
// cuts a block into parts, tests them as lanes, and goes on with those that it can reach.

enum { MAX_PARTS = 16 };

/// In items that a scan would read in the same time.
enum { CUT_COST = 1024, ROW_COST = 192, EMPTY_ROW_COST = 16 };

typedef struct carving {
    const grid *cells;
    probe *query;
    probe_kind kind;
    int dims;
    block whole; ///< The cells that hold items.
    bool alone;  ///< Whether cells in reach may share keys.
    int64_t budget;
} carving;

/// How many times a block is halved on each axis. Returns the number of parts.
static uint32_t plan_cuts(const block *range, int *halvings, int dims)
{
    // A part this small is read. Rows cost more than cells along a row.
    static const int64_t weights[3] = {1, 4, 4}, small = 16;
    uint32_t parts = 1;
    for (; parts < MAX_PARTS; parts *= 2) {
        int widest = 0;
        int64_t most = 0;
        for (int axis = 0; axis < dims; axis++) {
            int64_t size = (block_span(range, axis) >> halvings[axis]) * weights[axis];
            widest = size > most ? axis : widest;
            most = MAX(most, size);
        }
        if (most <= small)
            break;
        halvings[widest]++;
    }
    return parts;
}

KERNEL block part_of_block(const block *range, const int *halvings, uint32_t number)
{
    block cut;
    EACH_AXIS (axis, 3) {
        int64_t along = number & ((1u << halvings[axis]) - 1), span = block_span(range, axis);
        cut.first[axis] = range->first[axis] + (span * along >> halvings[axis]);
        cut.last[axis] = range->first[axis] + (span * (along + 1) >> halvings[axis]) - 1;
        number >>= halvings[axis];
    }
    return cut;
}

/// Returns the parts that the probe reaches, and gives their keys.
KERNEL uint32_t test_parts(const carving *job, const block *range, const int *halvings,
                           uint32_t parts, real *keys, int dims)
{
    const grid *cells = job->cells;
    const double size = 1 / (double)cells->scale;
    real lows[3][MAX_PARTS], highs[3][MAX_PARTS];
    int shift = 0;
    EACH_AXIS (axis, dims) {
        real low[MAX_PARTS], high[MAX_PARTS];
        uint32_t count = 1u << halvings[axis];
        for (uint32_t cut = 0; cut <= count; cut++) {
            int64_t cell = range->first[axis] + (block_span(range, axis) * cut >> halvings[axis]);
            real border = (real)((double)cell * size),
                 slack = 8 * REAL_EPSILON * real_abs(border) + REAL_TINY;
            // The outermost cells also hold what was clamped into them.
            if (cut < count)
                low[cut] =
                    (cell > job->whole.first[axis] ? border - slack : cells->centers.low[axis]) -
                    cells->margin;
            if (cut)
                high[cut - 1] =
                    (cell <= job->whole.last[axis] ? border + slack : cells->centers.high[axis]) +
                    cells->margin;
        }
        for (uint32_t part = 0; part < MAX_PARTS; part++) {
            lows[axis][part] = low[part >> shift & (count - 1)];
            highs[axis][part] = high[part >> shift & (count - 1)];
        }
        shift += halvings[axis];
    }
    uint32_t reached = 0;
    for (uint32_t part = 0; part < parts; part += LANES) {
        vshape boxes = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, 0);
        EACH_AXIS (axis, dims) {
            boxes.low[axis] = v_load(lows[axis] + part);
            boxes.high[axis] = v_load(highs[axis] + part);
        }
        vreal key;
        reached |=
            m_bits(probe_reaches(job->query, job->kind, &boxes, m_first(parts - part), &key, dims))
            << part;
        v_store(keys + part, key);
    }
    return reached;
}

OUTLINE uint32_t reach_parts(const carving *job, const block *range, const int *halvings,
                             uint32_t parts, real *keys)
{
    return WITH_DIMS(job->dims, test_parts, job, range, halvings, parts, keys);
}

/// Looks at the rows of a dense grid's block until one holds something.
static bool is_empty(carving *job, const block *range)
{
    const grid *cells = job->cells;
    int64_t cell[3] = {range->first[0]};
    for (cell[2] = range->first[2]; cell[2] <= range->last[2]; cell[2]++)
        for (cell[1] = range->first[1]; cell[1] <= range->last[1]; cell[1]++) {
            const uint32_t *run = cells->starts + key_of(cells, cell, job->dims);
            if (run[0] != run[block_span(range, 0)])
                return false;
            job->budget -= EMPTY_ROW_COST;
        }
    return true;
}

static void carve(carving *job, const block *range)
{
    probe *query = job->query;
    int halvings[3] = {0};
    uint32_t parts = plan_cuts(range, halvings, job->dims);
    if (parts == 1) {
        job->budget -= ROW_COST * block_span(range, 1) * block_span(range, 2);
        offer_block(job->cells, query, range, job->alone, job->dims);
        return;
    }
    if (!job->cells->hashed && is_empty(job, range))
        return;
    job->budget -= CUT_COST;
    real keys[MAX_PARTS];
    uint32_t waiting = reach_parts(job, range, halvings, parts, keys);
    while (waiting && job->budget > 0 && !query->done) {
        uint32_t nearest = LOWEST_BIT(waiting);
        for (uint32_t rest = waiting; job->kind != REGION && (rest &= rest - 1);)
            nearest = keys[LOWEST_BIT(rest)] < keys[nearest] ? LOWEST_BIT(rest) : nearest;
        if (keys[nearest] > query->box_limit)
            return;
        waiting &= ~(1u << nearest);
        block cut = part_of_block(range, halvings, nearest);
        carve(job, &cut);
    }
}

/// Gives up for a scan once it has taken as long as one.
OUTLINE void carve_grid(const grid *cells, probe *query, probe_kind kind, int dims)
{
    uint32_t slots = cells->starts[cells->size + 1];
    carving job = {cells, query, kind, dims, .budget = (int64_t)slots + 8 * CUT_COST};
    bounds box = probe_bounds(query, kind, dims);
    block range = block_round(cells, &box, dims);
    bool in_reach = true;
    for (int axis = 0; axis < dims; axis++) {
        job.whole.first[axis] = cell_of(cells, cells->centers.low[axis], axis);
        job.whole.last[axis] = cell_of(cells, cells->centers.high[axis], axis);
        range.first[axis] = MAX(range.first[axis], job.whole.first[axis]);
        range.last[axis] = MIN(range.last[axis], job.whole.last[axis]);
        in_reach &= block_span(&range, axis) > 0;
    }
    job.alone = in_reach && !keys_differ(cells, block_span(&range, 0), block_span(&range, 1),
                                         block_span(&range, 2));
    if (in_reach)
        carve(&job, &range);
    if (job.budget > 0 || query->done) {
        offer_oversize(cells, query);
        return;
    }
    query->restart(query);
    closeby_cell *cell = query->trace ? trace_cell(query->trace) : NULL;
    if (cell)
        *cell = span_cell(&cells->centers, slots, dims);
    if (!query->done)
        offer_run(query, 0, slots);
}
