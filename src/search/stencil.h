// In a grid of points, nearly every asker reads the same pattern of rows: a stencil. Where those
// rows start is worked out for a block of askers at once.

enum {
    MAX_STENCIL_SPAN = 5,
    STENCIL_BLOCK = 64,
    MAX_USUAL_VECTORS = LANES == 1   ? 0
                        : LANES <= 8 ? 2
                                     : 1
};

/// The rows of cells that nearly every asker reads, as offsets from the key of its first cell.
typedef struct stencil {
    uint32_t spans[3];
    uint32_t rows, offsets[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN];
    uint32_t first_start[3], last_start[3]; ///< The cells of a dense grid where it can start.
    bool later_only;
    uint32_t vectors; ///< How many mostly hold a row's items, if 1 or 2; otherwise 0.
    /// On this axis it starts at the asker's own cell, since earlier slots lie below; or -1.
    int forward_axis;
} stencil;

/// The vectors that nearly always hold a run of this mean length, or 0 if a loop is better. Two of
/// the widest vectors cost more than the guesses that they save, and single lanes hold too little.
static uint32_t vectors_for(double run)
{
    for (uint32_t vectors = 1; vectors <= MAX_USUAL_VECTORS; vectors++)
        if (run < vectors * LANES - sqrt(vectors * LANES) + 1.5)
            return vectors;
    return 0;
}

static bool make_stencil(const batch_job *job, const grid *cells, bool later_only, stencil *shape)
{
    // An asker within a rounding error of a border needs one more, and takes the slow way.
    double reach = (double)job->radius * cells->scale * (1 - 1e-4);
    if (!(2 * reach < MAX_STENCIL_SPAN - 1))
        return false;
    int last_cut = job->dims == 3 && cells->pillar_axis != 2 ? 2 : 1;
    *shape = (stencil){{1, 1, 1},
                       .later_only = later_only,
                       .forward_axis = later_only && !cells->hashed ? last_cut : -1};
    for (int axis = 0; axis < job->dims; axis++) {
        uint32_t span = (uint32_t)(axis == shape->forward_axis ? reach : 2 * reach) + 2;
        shape->spans[axis] =
            (uint32_t)MIN(span, (double)cells->greatest[axis] - cells->least[axis] + 1);
        shape->first_start[axis] = (uint32_t)(int64_t)cells->least[axis];
        shape->last_start[axis] = (uint32_t)(int64_t)cells->greatest[axis] - shape->spans[axis] + 1;
    }
    shape->vectors =
        vectors_for(cells->company * shape->spans[0] / (cut_axes(cells, job->dims) == 3 ? 1.5 : 1));
    // Where the density is uneven, a few knots may account for all the company.
    if (!shape->vectors && !cells->even)
        shape->vectors = MIN(MAX_USUAL_VECTORS, 1);
    for (uint32_t sheet = 0; sheet < shape->spans[2]; sheet++)
        for (uint32_t row = 0; row < shape->spans[1]; row++)
            shape->offsets[shape->rows++] = row * cells->strides[1] + sheet * cells->strides[2];
    return keys_differ(cells, shape->spans[0], shape->spans[1], shape->spans[2]);
}

/// A block of askers, with the first key of each row of cells that each of them reads.
typedef struct stencil_block {
    uint32_t keys[MAX_STENCIL_SPAN * MAX_STENCIL_SPAN][STENCIL_BLOCK];
    uint64_t misfits; ///< A bit for each asker that the stencil does not cover.
} stencil_block;

KERNEL void place_stencils(const grid *shared, const stencil *shape, const columns *askers,
                           real reach, uint32_t first, uint32_t count, stencil_block *placed,
                           int dims)
{
    const grid cells = *shared;
    placed->misfits = 0;
    for (uint32_t at = 0; at < count; at += LANES) {
        vshape points = load_shapes(askers, first + at, false, dims);
        vmask fits = m_first(LANES);
        vuint low[3];
        EACH_AXIS (axis, dims) {
            vreal from = axis == shape->forward_axis ? points.low[axis]
                                                     : v_sub(points.low[axis], v_set(reach));
            low[axis] = cells_of(&cells, from, axis);
            if (!cells.hashed) {
                // At the far edge the stencil moves back, to stay within the table.
                vuint last = u_set(shape->last_start[axis]),
                      least = u_set(shape->first_start[axis]);
                low[axis] =
                    u_select(u_lt(u_sub(last, least), u_sub(low[axis], least)), last, low[axis]);
            }
            vuint high = cells_of(&cells, v_add(points.low[axis], v_set(reach)), axis);
            fits = m_and(fits, u_lt(u_sub(high, low[axis]), u_set(shape->spans[axis])));
        }
        vuint key = keys_of(&cells, low, dims);
        for (uint32_t row = 0; row < shape->rows; row++) {
            vuint row_key = u_and(u_add(key, u_set(shape->offsets[row])), u_set(cells.mask));
            fits = m_and(fits, u_lt(row_key, u_set(cells.size - shape->spans[0] + 1)));
            u_store(placed->keys[row] + at, row_key);
        }
        placed->misfits |= (uint64_t)m_bits(m_except(m_first(count - at), fits)) << at;
    }
}
