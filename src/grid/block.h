// Blocks of cells, and offering their items row by row.

/// Cells from `first` to `last`, inclusive.
typedef struct block {
    int64_t first[3], last[3];
} block;

KERNEL block block_round(const grid *cells, const bounds *box, int dims)
{
    block range = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        range.first[axis] = cell_of(cells, box->low[axis] - cells->margin, axis);
        range.last[axis] = cell_of(cells, box->high[axis] + cells->margin, axis);
    }
    return range;
}

KERNEL int64_t block_span(const block *range, int axis)
{
    return range->last[axis] - range->first[axis] + 1;
}

KERNEL double block_volume(const block *range)
{
    return (double)block_span(range, 0) * (double)block_span(range, 1) *
           (double)block_span(range, 2);
}

KERNEL bool is_few_rows(const block *range)
{
    return (uint64_t)(block_span(range, 1) | block_span(range, 2)) <= 64 &&
           block_span(range, 1) * block_span(range, 2) <= 64;
}

/// Whether no two cells of such a block share a key, so that no item is offered twice.
KERNEL bool keys_differ(const grid *cells, int64_t width, int64_t rows, int64_t sheets)
{
    int64_t most = MAX(rows, sheets);
    return !cells->hashed || (most <= MAX_HASHED_ROWS && width <= cells->widest[most]);
}

/// For a block that is past the table of keys_differ. It takes time by the row, as reading does.
OUTLINE bool rows_keep_apart(const grid *cells, int64_t width, int64_t rows, int64_t sheets)
{
    if ((double)width * (double)rows * (double)sheets > cells->size)
        return false;
    for (int32_t sheet = 0; sheet < sheets; sheet++)
        for (int32_t row = sheet ? 1 - (int32_t)rows : 1; row < rows; row++)
            if (keys_apart(cells, row, sheet) < width)
                return false;
    return true;
}

KERNEL bool is_readable(const grid *cells, const block *range)
{
    int64_t width = block_span(range, 0), rows = block_span(range, 1),
            sheets = block_span(range, 2);
    return LIKELY(keys_differ(cells, width, rows, sheets)) ||
           rows_keep_apart(cells, width, rows, sheets);
}

KERNEL void offer_keys(const grid *cells, probe *query, uint32_t key, uint32_t width)
{
    uint32_t end = key + width;
    offer_run(query, cells->starts[key], cells->starts[MIN(end, cells->size)]);
    if (UNLIKELY(end > cells->size))
        offer_run(query, 0, cells->starts[end - cells->size]);
}

OUTLINE void trace_row(const grid *cells, probe *query, const int64_t *first, int64_t width,
                       int dims)
{
    for (int64_t cell[3] = {first[0], first[1], first[2]}; cell[0] < first[0] + width; cell[0]++) {
        uint32_t key = key_of(cells, cell, dims);
        closeby_cell *seen = trace_cell(query->trace);
        if (seen)
            *seen = grid_cell(cells, cell, cells->starts[key + 1] - cells->starts[key], dims);
    }
}

/// Offers only the items that are truly in a row of cells, and not those that share its keys.
KERNEL void offer_row_alone(const grid *cells, probe *query, const int64_t *row, uint32_t width,
                            int dims)
{
    const columns *items = query->items;
    for (uint32_t key = key_of(cells, row, dims), left = width, keys; left; left -= keys, key = 0) {
        keys = MIN(left, cells->size - key);
        uint32_t run = cells->starts[key], end = cells->starts[key + keys];
        for (uint32_t at = run; at < end; at += LANES) {
            vshape shapes = load_shapes(items, at, true, dims);
            vmask strangers = m_first(end - at), inside = strangers;
            EACH_AXIS (axis, dims) {
                vreal scaled =
                    v_clamp(v_mul(centers_of(&shapes, axis, items->boxes), v_set(cells->scale)),
                            v_set(cells->least[axis]), v_set(cells->greatest[axis]));
                // Cell numbers wrap, so the distance has to be small as well.
                vmask near = v_lt(v_abs(v_sub(scaled, v_set((real)row[axis]))), v_set(1 << 20));
                vuint along = u_sub(u_floor(scaled), u_set((uint32_t)row[axis]));
                inside = m_and(m_and(inside, near), u_lt(along, u_set(axis ? 1 : width)));
            }
            for (uint32_t rest = m_bits(m_except(strangers, inside)); rest; rest &= rest - 1) {
                offer_run(query, run, at + LOWEST_BIT(rest));
                run = at + LOWEST_BIT(rest) + 1;
            }
        }
        offer_run(query, run, end);
    }
}

static void offer_block(const grid *cells, probe *query, const block *range, bool alone, int dims)
{
    int64_t cell[3] = {range->first[0]}, width = block_span(range, 0);
    for (cell[2] = range->first[2]; cell[2] <= range->last[2]; cell[2]++)
        for (cell[1] = range->first[1]; cell[1] <= range->last[1] && !query->done; cell[1]++) {
            if (UNLIKELY(query->trace))
                trace_row(cells, query, cell, width, dims);
            if (alone)
                WITH_DIMS(dims, offer_row_alone, cells, query, cell, (uint32_t)width);
            else
                offer_keys(cells, query, key_of(cells, cell, dims), (uint32_t)width);
        }
}

KERNEL void offer_oversize(const grid *cells, probe *query)
{
    if (!query->done)
        offer_run(query, cells->starts[cells->size], cells->starts[cells->size + 1]);
}
