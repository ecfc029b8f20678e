// Insert, move and remove. A batch is patched in item by item, or, when that would cost more or
// the structure no longer suits the items, merged with them and built afresh.

OUTLINE closeby_status rebuild(const editing *job)
{
    closeby_index *index = job->index;
    stock *all = &job->whole->stock;
    CB_TRY(stage_kept(index, all, layout_after(job), &index->roster));
    const columns staged = all->staged.items;
    if (job->edit != CB_REMOVE)
        scatter_items(&staged, job->rows, job->edits, job->count, job->edit == CB_INSERT);
    for (uint32_t at = 0; job->edit == CB_REMOVE && at < job->count; at++)
        make_hole(&staged, job->rows[at]);
    bool growing = job->edit == CB_INSERT || job->count < index->roster.rows / 2;
    return rebuild_staged(index, &index->roster, job->whole->purpose, growing);
}

/// Compares measured costs, for a batch of which a share `leaving` changes cells.
KERNEL bool is_dearer_than_rebuild(const editing *job, double leaving)
{
    static const struct {
        double stay, leave;
    } in_items_rebuilt[] = {
        [CLOSEBY_GRID] = {2, 16}, [CLOSEBY_TREE] = {3, 30}, [CLOSEBY_SCAN] = {1, 1}};
    uint32_t structure = job->whole->structure;
    double each = in_items_rebuilt[structure].stay + leaving * in_items_rebuilt[structure].leave;
    return job->count > SMALL_BATCH && job->count * each > job->index->roster.items;
}

KERNEL bool should_rebuild(const editing *job)
{
    const part *whole = job->whole;
    const stock *all = &whole->stock;
    const layout *form = &all->kept.layout;
    uint64_t items = job->index->roster.items;
    if (job->edit == CB_INSERT && job->shape != form->shape)
        return true;
    if (is_dearer_than_rebuild(job, job->edit != CB_MOVE) ||
        all->slots > 4 * (uint64_t)all->entries + 1024)
        return true;
    if (whole->structure == CLOSEBY_TREE)
        return whole->options->max_depth && job->centers.low[0] <= job->centers.high[0] &&
               !root_holds(&whole->tree.now, &job->centers);
    if (whole->structure == CLOSEBY_SCAN)
        return !requested_structure(whole->options) &&
               items > most_scanned(form->dims, !holds_points(whole), whole->purpose);
    return items > 2 * (uint64_t)whole->planned_items + 8 || is_strained(whole);
}

/// For a batch that is staged.
KERNEL closeby_status apply_edits(const editing *job, int dims)
{
    closeby_index *index = job->index;
    if (should_rebuild(job))
        return rebuild(job);
    if (!link_rows(index))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    if (job->edit == CB_MOVE && is_dearer_than_rebuild(job, 1) &&
        is_dearer_than_rebuild(job, share_leaving(job, dims)))
        return rebuild(job);
    if (!prepare_patches(job, dims))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    job->whole->moves_freely = job->edit == CB_MOVE && holds_points(job->whole);
    patch(job, dims);
    return CLOSEBY_OK;
}

OUTLINE closeby_status apply_any_edits(const editing *job)
{
    return WITH_DIMS(job->index->dims, apply_edits, job);
}

KERNEL editing begin_editing(closeby_index *index, cb_edit edit, uint32_t count,
                             const uint32_t *rows)
{
    part *whole = index->part;
    return (editing){index, whole, edit, count, rows, &whole->edits.items, .centers = NO_BOUNDS};
}

KERNEL closeby_status check_same_shape(closeby_index *index, uint32_t shape)
{
    const stock *all = &part_of(index)->stock;
    if (LIKELY(shape == all->kept.layout.shape) || !all->entries)
        return CLOSEBY_OK;
    return cb_fail(&index->message, CLOSEBY_ERROR_MISMATCH,
                   "an index holds one shape: points, boxes or spheres");
}

static closeby_status engine_edit(closeby_index *index, cb_edit edit, const cb_input *input,
                                  const uint32_t *rows)
{
    editing job = begin_editing(index, edit, input->count, rows);
    if (!input->count)
        return CLOSEBY_OK;
    if (edit != CB_REMOVE) {
        CB_TRY(check_same_shape(index, input->shape));
        survey staged;
        CB_TRY(stage_input(index, &job.whole->edits, input, &staged));
        job.centers = staged.centers;
        job.shape = input->shape;
        job.layers = input->layers.base;
        job.meets = input->meets.base;
    }
    return apply_any_edits(&job);
}

KERNEL closeby_status edit_item(closeby_index *index, cb_edit edit, const closeby_item *item,
                                uint32_t row, int dims)
{
    editing job = begin_editing(index, edit, 1, &row);
    if (edit != CB_REMOVE) {
        CB_TRY(check_same_shape(index, item->shape));
        if (!stage_item(&index->heap, &job.whole->edits, item, &job.centers, dims))
            return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
        job.shape = item->shape;
        job.layers = item->layers;
        job.meets = item->meets;
    }
    // The commonest moves have a way of their own, so the rest are not worth a copy of the code.
    return edit == CB_MOVE ? apply_any_edits(&job) : apply_edits(&job, dims);
}

OUTLINE closeby_status edit_any_item(closeby_index *index, cb_edit edit, const closeby_item *item,
                                     uint32_t row)
{
    return edit == CB_MOVE     ? WITH_DIMS(index->dims, edit_item, index, CB_MOVE, item, row)
           : edit == CB_INSERT ? WITH_DIMS(index->dims, edit_item, index, CB_INSERT, item, row)
                               : WITH_DIMS(index->dims, edit_item, index, CB_REMOVE, item, row);
}

/// Returns false, with nothing done, if a tree would have to change.
KERNEL bool move_point_freely(part *whole, const closeby_item *item, uint32_t row, int dims)
{
    columns items = as_points(items_of(whole), dims);
    uint32_t slot = slots_by_row(&whole->stock)[row];
    if (whole->structure == CLOSEBY_TREE) {
        real position[3];
        columns edits = {.low = {position, position + 1, position + 2},
                         .high = {position, position + 1, position + 2}};
        uint32_t leaf = leaves_by_row(&whole->tree)[row];
        write_item(&edits, 0, item, dims);
        if (!is_well_inside(&whole->tree, leaf, &items, slot, dims) ||
            !is_well_inside(&whole->tree, leaf, &edits, 0, dims))
            return false;
    }
    bounds center = write_item(&items, slot, item, dims);
    if (whole->structure == CLOSEBY_GRID) {
        widen_bounds(&whole->grid.centers, &center, dims);
        if (!key_holds(&whole->grid, key_at(&whole->grid, center.low, dims), slot))
            change_cell(whole, row);
    }
    return true;
}

static closeby_status engine_edit_one(closeby_index *index, cb_edit edit, const closeby_item *item,
                                      uint32_t row)
{
    part *whole = index->part;
    if (edit == CB_MOVE && whole->moves_freely && item->shape == CLOSEBY_POINTS &&
        WITH_DIMS(index->dims, move_point_freely, whole, item, row))
        return CLOSEBY_OK;
    return edit_any_item(index, edit, item, row);
}
