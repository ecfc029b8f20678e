// When a batch is better answered from a mirror: a tree of the items that a grid holds.

/// Measured costs of one asker, in units of the time that one item adds to a tree's build.
typedef struct asking_costs {
    uint32_t in_tree; ///< More than in a grid that suits.
    uint32_t wide;    ///< In a grid, when its nearest are more than `wide_cells` away.
    uint32_t wide_cells;
} asking_costs;

static asking_costs costs_of(const cb_batch *batch, int dims)
{
    // An item that has to search widely also breaks up its tile.
    if (batch->askers && batch->most <= MAX_LANE_NEAREST(dims))
        return (asking_costs){4, 100, 3};
    return (asking_costs){3 + 2 * batch->most, 15 + 4 * batch->most, 4 + batch->most / 2};
}

/// A hashed grid knows nothing of its empty space, pillars nothing of height, and no grid where a
/// layer lies, so a search that goes far may cost it a scan.
KERNEL bool may_scan(const part *whole, const cb_batch *batch)
{
    return whole->grid.hashed || whole->grid.pillar_axis || batch->query.layers;
}

/// What it costs a grid that the nearest to one asker of a batch lie many cells away, or 0.
static uint32_t cost_of_distance(const closeby_index *index, const cb_batch *batch, uint32_t asker)
{
    enum { SCANNED_PER_UNIT = 50 };
    const part *whole = part_of(index);
    double center[6] = {0};
    if (!batch->askers)
        question_at(batch, batch->query.first_row + asker, center, index->dims);
    for (int axis = 0; batch->askers && axis < index->dims; axis++)
        center[axis] = center_of(items_of(whole), asker, axis);
    if (center[0] == INFINITY)
        return 0;
    filter wanted = filter_from(&batch->query);
    hit_list list;
    const asking_costs costs = costs_of(batch, index->dims);
    real limit = nearest_limit(&batch->query);
    real near = squared_limit((real)costs.wide_cells * (real)whole->grid.cell_size);
    if (!WITH_DIMS(index->dims, nearest_to_point, whole, center, limit, &wanted, batch->most + 1,
                   &list))
        return costs.wide + (may_scan(whole, batch) ? whole->stock.slots / SCANNED_PER_UNIT : 0);
    uint32_t close = 0;
    for (uint32_t at = 0; at < list.count; at++)
        close += list.keys[at] <= near;
    return close <= batch->most && limit > near ? costs.wide : 0;
}

static bool engine_needs_tree(const closeby_index *index, const cb_batch *batch)
{
    const part *whole = part_of(index);
    const grid *cells = &whole->grid;
    uint32_t rows = batch->query.row_count, askers = batch->askers ? whole->stock.slots : rows;
    if (whole->structure != CLOSEBY_GRID || requested_structure(&index->options))
        return false;
    // This decides the order of pairs, so it must be the same for every range of rows.
    if (!batch->most)
        return batch->askers == index && cells->hashed &&
               batch->first.radius > 4 * cells->cell_size;
    // Only a tree has tiles for items with size.
    if (batch->askers && !holds_points(whole) && batch->most <= MAX_TILE_NEAREST &&
        rows >= askers / 2)
        return true;
    if (batch->first.kind == CB_RAY || !holds_points(whole) || batch->most >= MAX_LISTED)
        return (batch->first.kind == CB_RAY ? cells->hashed : may_scan(whole, batch)) &&
               rows >= 256 && rows > whole->stock.entries / 16;
    // Cells that follow a hint may be far smaller than the gaps between items.
    bool small_cells = cells->even ? batch->most > 16 * cells->company : whole->purpose.within;
    if (rows < 64 || !(small_cells || may_scan(whole, batch)))
        return false;
    uint32_t samples = (uint32_t)sqrt(askers);
    uint64_t cost = 0;
    for (uint32_t turn = 0; turn < samples; turn++)
        cost += cost_of_distance(index, batch, (uint32_t)((uint64_t)askers * turn / samples));
    return cost / samples * rows >
           whole->stock.entries + (uint64_t)costs_of(batch, index->dims).in_tree * rows;
}
