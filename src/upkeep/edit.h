// Insert, move and remove. A batch is patched in item by item, or, when that would cost more or
// the structure no longer suits the items, merged with them and built afresh.

static closeby_status rebuild(const editing *job)
{
    closeby_index *index = job->index;
    stock *all = &job->whole->stock;
    CB_TRY(stage_kept(index, all, job->form, &index->roster));
    const columns staged = all->staged.items;
    if (job->edit != CB_REMOVE)
        scatter_items(&staged, job->rows, job->edits, job->count, job->edit == CB_INSERT);
    for (uint32_t at = 0; job->edit == CB_REMOVE && at < job->count; at++)
        make_hole(&staged, job->rows[at]);
    bool growing = job->edit == CB_INSERT || job->count < index->roster.rows / 2;
    return rebuild_staged(index, &index->roster, job->whole->purpose, growing);
}

/// Compares measured costs, for a batch of which a share `leaving` changes cells.
static bool is_dearer_than_rebuild(const editing *job, double leaving)
{
    static const struct {
        double stay, leave;
    } in_items_rebuilt[] = {
        [CLOSEBY_GRID] = {2, 16}, [CLOSEBY_TREE] = {3, 30}, [CLOSEBY_SCAN] = {1, 1}};
    uint32_t structure = job->whole->structure;
    double each = in_items_rebuilt[structure].stay + leaving * in_items_rebuilt[structure].leave;
    return job->count > SMALL_BATCH && job->count * each > job->index->roster.items;
}

static bool should_rebuild(const editing *job)
{

    const part *whole = job->whole;
    const stock *all = &whole->stock;
    const layout *form = &all->kept.layout;
    uint64_t items = job->index->roster.items;
    if (job->form.shape != form->shape || memcmp(job->form.has, form->has, sizeof form->has) != 0)
        return true;
    if (is_dearer_than_rebuild(job, job->edit != CB_MOVE) ||
        all->slots > 4 * (uint64_t)all->entries + 1024)
        return true;
    if (whole->structure == CLOSEBY_TREE)
        return whole->options->max_depth && job->survey.valid &&
               !root_holds(&whole->tree.now, &job->survey.centers);
    if (whole->structure == CLOSEBY_SCAN)
        return !requested_structure(whole->options) &&
               items > most_scanned(form->dims, !holds_points(whole), whole->purpose);
    return items > 2 * (uint64_t)whole->planned_items + 8 || whole->strain > MAX_COMPANY * items;
}

static closeby_status engine_edit(closeby_index *index, cb_edit edit, const cb_input *input)
{
    part *whole = index->part;
    editing job = {index,
                   whole,
                   edit,
                   input->count,
                   index->edited_rows.data,
                   &whole->edits.items,
                   .form = whole->stock.kept.layout};
    if (!input->count)
        return CLOSEBY_OK;
    if (edit != CB_REMOVE) {
        if (input->shape != job.form.shape && whole->stock.entries)
            return cb_fail(&index->message, CLOSEBY_ERROR_MISMATCH,
                           "an index holds one shape: points, boxes or spheres");
        bool one = input->count == 1 && is_like(&whole->edits, input) && cb_is_present(input, 0);
        CB_TRY(one ? stage_one(&whole->edits, input, &job.survey, &index->message)
                   : stage_input(index, &whole->edits, input, &job.survey));
    }
    if (edit == CB_INSERT) {
        job.form.shape = input->shape;
        job.form.has[ID_WORD] = true;
        job.form.has[LAYERS_WORD] |= input->layers.base != NULL;
        job.form.has[MEETS_WORD] |= input->meets.base != NULL;
    }
    if (should_rebuild(&job))
        return rebuild(&job);
    if (!link_rows(&job))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    if (edit == CB_MOVE && is_dearer_than_rebuild(&job, 1) &&
        is_dearer_than_rebuild(&job, share_leaving(&job)))
        return rebuild(&job);
    if (!prepare_patches(&job))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    patch(&job);
    return CLOSEBY_OK;
}
