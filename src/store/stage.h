// Staging: the caller's strided input is copied to columns in row order, checked and measured.

/// What a build needs to know about all items.
typedef struct survey {
    bounds centers;
    real half_size; ///< The largest.
    uint32_t valid; ///< Items with valid values.
} survey;

static void merge_surveys(survey *all, const survey *more)
{
    widen_bounds(&all->centers, &more->centers, 3);
    all->half_size = MAX(all->half_size, more->half_size);
    all->valid += more->valid;
}

KERNEL survey survey_lanes(const columns *items, uint32_t first, uint32_t end, bool sized, int dims)
{
    const vreal most = v_set((real)CLOSEBY_MAX_COORDINATE), least = v_sub(v_set(0), most);
    vshape hull = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims);
    uint32_t count = 0;
    for (uint32_t at = first; at < end; at += LANES) {
        vshape shapes = load_shapes(items, at, sized, dims), centers = shapes;
        vmask valid = m_first(end - at);
        EACH_AXIS (axis, dims) {
            valid =
                m_and(valid, m_and(v_le(least, shapes.low[axis]), v_le(shapes.high[axis], most)));
            if (sized)
                valid = m_and(valid, v_le(shapes.low[axis], shapes.high[axis]));
            centers.low[axis] = centers.high[axis] =
                centers_of(&shapes, axis, sized && items->boxes);
        }
        if (sized) {
            valid = m_and(valid, m_and(v_le(v_set(0), shapes.radius), v_le(shapes.radius, most)));
            centers.radius = half_sizes(&shapes, items, dims);
        }
        widen_lanes(&hull, &centers, valid, dims);
        count += m_count(valid);
    }
    return (survey){bounds_of_lanes(&hull, dims), sized ? v_greatest(hull.radius) + 0 : 0, count};
}

static survey survey_slots(const store *staged, uint32_t first, uint32_t end)
{
    if (staged->layout.shape == CLOSEBY_POINTS)
        return WITH_DIMS(staged->layout.dims, survey_lanes, &staged->items, first, end, false);
    return WITH_DIMS(staged->layout.dims, survey_lanes, &staged->items, first, end, true);
}

KERNEL void read_strided(real *restrict to, cb_column from, uint32_t first, uint32_t end)
{
    // Blocks of a fixed size are what compilers vectorise at -O2.
    enum { BLOCK = 8 };
    size_t row = first;
    for (; row + BLOCK <= end; row += BLOCK)
        UNROLLED_FOR (size_t lane = 0; lane < BLOCK; lane++)
            to[row + lane] = (real)cb_read_real(&from, row + lane);
    for (; row < end; row++)
        to[row] = (real)cb_read_real(&from, row);
}

static void read_column(real *to, const cb_column *from, const uint32_t *layers, uint32_t first,
                        uint32_t end)
{
    const bool wide = REAL_BITS == 64;
    const ptrdiff_t size = sizeof(real);
    if (layers || from->wide != wide) {
        const cb_column column = *from;
        for (uint32_t row = first; row < end; row++) {
            // An absent row reads a stand-in, since a branch here would be a guess.
            static const double nothing = 0;
            cb_column value = column;
            bool absent = layers && !layers[row];
            value.base =
                absent ? (const char *)&nothing : column.base + (ptrdiff_t)row * column.stride;
            to[row] = (real)cb_read_real(&value, 0) + (absent ? REAL_INFINITY : -(real)0);
        }
    } else if (from->stride == size) {
        memcpy(to + first, from->base + first * sizeof(real), (end - first) * sizeof(real));
    } else {
        read_strided(to, (cb_column){from->base, from->stride, wide}, first, end);
    }
}

typedef struct staging {
    const cb_input *input; ///< NULL if the columns are filled already.
    const store *staged;
    survey surveys[CLOSEBY_MAX_THREADS];
    uint64_t absent;
    bool shared; ///< Other cores may have read the columns.
} staging;

static void read_rows(staging *job, uint32_t first, uint32_t end)
{
    const cb_input *input = job->input;
    const columns *items = &job->staged->items;
    uint32_t absent = 0;
    if (items->layers) {
        const cb_column given = input->layers;
        uint32_t *layers = items->layers;
        ASSUME(given.base);
        UNROLLED_FOR (size_t row = first; row < end; row++)
            absent += !(layers[row] = cb_read_word(&given, row, 0));
    }
    if (absent)
        ATOMIC_ADD(&job->absent, absent);
    const uint32_t *layers = absent ? items->layers : NULL;
    for (uint32_t row = first; items->meets && row < end; row++)
        items->meets[row] = layers && !layers[row] ? 0 : cb_read_word(&input->meets, row, 0);
    for (int axis = 0; axis < input->dims; axis++) {
        read_column(items->low[axis], &input->low[axis], layers, first, end);
        if (items->boxes)
            read_column(items->high[axis], &input->high[axis], layers, first, end);
    }
    if (items->radius)
        read_column(items->radius, &input->radius, layers, first, end);
    for (uint32_t row = first; items->radius && input->diameters && row < end; row++)
        items->radius[row] *= (real)0.5;
}

static void stage_rows(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    // Small enough that all columns are read while the caller's structs are in the first cache.
    enum { BLOCK = 512 };
    staging *job = context;
    const columns *items = &job->staged->items;
    for (uint32_t at = first; job->input && at < end; at += BLOCK) {
        for (int column = 0; job->shared && column < items->real_count; column++)
            CLAIM(items->reals[column], at + BLOCK, BLOCK);
        read_rows(job, at, MIN(at + BLOCK, end));
    }
    survey more = survey_slots(job->staged, first, end);
    merge_surveys(&job->surveys[worker], &more);
}

/// Workers that pay for themselves on a quick pass over `count` items.
static cb_workers workers_for_pass(const closeby_index *index, uint32_t count)
{
    return cb_workers_for(&index->workers, count, 1 << 14);
}

enum { PASS_GRAIN = 1 << 12 };

/// Reads the input, if there is one, and measures the rows. Returns how many of them are absent.
static uint32_t stage_and_survey(const closeby_index *index, const store *staged,
                                 const cb_input *input, uint32_t rows, survey *all)
{
    cb_workers workers = workers_for_pass(index, rows);
    staging job;
    job.input = input;
    job.staged = staged;
    job.absent = 0;
    job.shared = workers.count > 1;
    *all = (survey){NO_BOUNDS, 0, 0};
    for (uint32_t worker = 0; worker < workers.count; worker++)
        job.surveys[worker] = *all;
    cb_for(&workers, rows, PASS_GRAIN, stage_rows, &job);
    for (uint32_t worker = 0; worker < workers.count; worker++)
        merge_surveys(all, &job.surveys[worker]);
    return (uint32_t)job.absent;
}

/// Absent rows become holes.
static closeby_status stage_input(closeby_index *index, store *staged, const cb_input *input,
                                  survey *all)
{
    cb_message *message = &index->message;

    // One radius for all comes as a double, and must be checked before it is narrowed.
    if (REAL_BITS == 32 && input->radius.wide) {
        uint32_t row = 0;
        while (row < input->count && !cb_is_present(input, row))
            row++;
        CB_TRY(
            cb_check_rows(input, row, MIN(row + 1, input->count), CLOSEBY_MAX_COORDINATE, message));
    }
    layout form = {
        input->shape, index->dims, {false, false, input->layers.base, input->meets.base}};
    if (!store_reserve(staged, &index->heap, &form, input->count, 0))
        return cb_fail(message, CLOSEBY_ERROR_MEMORY, NULL);
    store_adopt(staged, form);
    uint32_t absent = stage_and_survey(index, staged, input, input->count, all);
    if (absent + all->valid == input->count)
        return CLOSEBY_OK;
    return cb_check_rows(input, 0, input->count, CLOSEBY_MAX_COORDINATE, message);
}

/// Writes the geometry of a single update, which vectors would only slow down. Returns its centre.
KERNEL bounds write_item(const columns *items, uint32_t slot, const closeby_item *item, int dims)
{
    bounds center = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        items->low[axis][slot] = (real)item->position[axis];
        if (items->boxes)
            items->high[axis][slot] = (real)item->max[axis];
        center.low[axis] = center.high[axis] = center_of(items, slot, axis) + 0;
    }
    if (items->radius)
        items->radius[slot] = (real)item->radius;
    return center;
}

KERNEL bool stage_item(cb_heap *heap, store *staged, const closeby_item *item, bounds *center,
                       int dims)
{
    const columns *items = &staged->items;
    if (UNLIKELY(staged->layout.shape != item->shape || !items->layers || !items->meets)) {
        layout form = {item->shape, dims, {[LAYERS_WORD] = true, [MEETS_WORD] = true}};
        if (!store_reserve(staged, heap, &form, 1, 0))
            return false;
        store_adopt(staged, form);
    }
    *center = write_item(items, 0, item, dims);
    items->layers[0] = item->layers ? item->layers : UINT32_MAX;
    items->meets[0] = item->meets ? item->meets : UINT32_MAX;
    return true;
}
