// When a batch is better answered from a mirror: a tree of the items that a grid holds.

/// Whether the nearest to one asker of a batch lie beyond the few rows round it.
static bool is_lonely(const closeby_index *index, const cb_batch *batch, uint32_t asker)
{
    const part *whole = part_of(index);
    double center[6] = {0};
    if (!batch->askers)
        question_at(batch, batch->query.first_row + asker, center, index->dims);
    for (int axis = 0; batch->askers && axis < index->dims; axis++)
        center[axis] = center_of(items_of(whole), asker, axis);
    if (center[0] == INFINITY)
        return false;
    filter wanted = filter_from(&batch->query);
    hit_list list;
    return !WITH_DIMS(index->dims, nearest_to_point, whole, center, nearest_limit(&batch->query),
                      &wanted, batch->most + 1, &list);
}

/// A hashed grid knows nothing of its empty space, and no grid knows where a layer lies, so a
/// search that goes far may cost it a scan.
static bool engine_needs_tree(const closeby_index *index, const cb_batch *batch)
{
    enum { SCANS_WORTH_A_BUILD = 256 };
    const part *whole = part_of(index);
    const grid *cells = &whole->grid;
    uint32_t rows = batch->query.row_count, askers = batch->askers ? whole->stock.slots : rows;
    if (whole->structure != CLOSEBY_GRID || requested_structure(&index->options))
        return false;
    // This decides the order of pairs, so it must be the same for every range of rows.
    if (!batch->most)
        return batch->askers == index && cells->hashed &&
               batch->first.radius > 4 * cells->cell_size;
    if (!(cells->hashed || batch->query.layers) || rows < SCANS_WORTH_A_BUILD)
        return false;
    if (batch->first.kind == CB_RAY || !holds_points(whole) || batch->most >= MAX_LISTED)
        return (cells->hashed || batch->first.kind != CB_RAY) && rows > whole->stock.entries / 16;
    uint32_t samples = (uint32_t)sqrt(askers), lonely = 0;
    for (uint32_t turn = 0; turn < samples; turn++)
        lonely += is_lonely(index, batch, (uint32_t)((uint64_t)askers * turn / samples));
    return (uint64_t)lonely * rows > (uint64_t)SCANS_WORTH_A_BUILD * samples;
}
