// What the tasks of a batch share, and the plain way to answer one: a probe for each asker.

typedef struct batch_job {
    const closeby_index *index;
    const cb_batch *batch;
    const part *askers; ///< NULL for query shapes.
    cb_span *spans;     ///< By row; NULL for pairs.
    uint32_t first_row, row_count;
    bool own; ///< Whether the index asks itself, and so must not find the asker.
    filter wanted;
    real radius, limit;
    uint32_t most;        ///< Hits kept by key, or 0.
    uint32_t spare_count; ///< Each worker has room for this many keys and ids in `spare`.
    char *spare;
    int dims;
    bool dry_run; ///< Leaves the spans alone.
} batch_job;

KERNEL cb_span span_since(uint64_t start, const cb_sink *sink)
{
    return (cb_span){(uint32_t)start, (uint32_t)(sink->used - start)};
}

KERNEL void end_row(const batch_job *job, uint32_t row, uint64_t start, const cb_sink *sink)
{
    if (job->spans && !job->dry_run)
        job->spans[row - job->first_row] = span_since(start, sink);
}

/// Rows lie all over the result, so their spans are fetched ahead of time.
KERNEL void prefetch_span(const batch_job *job, const uint32_t *rows, size_t slot)
{
    PREFETCH_TO_WRITE(ADDRESS_PAST(job->spans, rows[slot + 48] * sizeof(cb_span)));
}

/// Sets a filter to that of the item in a slot. Returns false if the item asks nothing.
KERNEL bool take_asker(const batch_job *job, const columns *askers, uint32_t slot, filter *wanted)
{
    uint32_t row = askers->row[slot];
    wanted->self = askers->id[slot];
    wanted->has_self = job->own;
    if (job->spans)
        return row - job->first_row < job->row_count;
    if (!wanted->strict || !is_first_piece(row))
        return is_first_piece(row);
    wanted->own_layers = askers->layers ? askers->layers[slot] : UINT32_MAX;
    wanted->meets = askers->meets ? askers->meets[slot] : UINT32_MAX;
    return wanted->own_layers & wanted->layers &&
           !(job->own && wanted->has_other && wanted->self == wanted->other);
}

/// What a hot loop is compiled for: one of the first three, with at most one of the next two.
/// Anything else takes the general loop, which decides as it goes.
typedef enum join_mode {
    OWN_ROWS = 1,
    OWN_PAIRS = 2,
    OTHERS = 4, ///< Rows or pairs of askers that are not among the items.
    BY_LAYERS = 8,
    WITH_DISTANCES = 16,
    GENERAL = 0
} join_mode;

/// `later_only` tells that items look for pairs among themselves.
static join_mode mode_of(const batch_job *job, const columns *items, const cb_sink *sink,
                         bool later_only)
{
    if ((job->wanted.strict && (job->wanted.has_other || !items->layers)) ||
        (job->own && !job->askers))
        return GENERAL;
    return (job->spans && job->askers ? OWN_ROWS
            : later_only              ? OWN_PAIRS
                                      : OTHERS) |
           (job->wanted.strict ? BY_LAYERS : 0) | (sink->distances ? WITH_DISTANCES : 0);
}

/// Makes what the mode settles constant, in a loop's own copies of these.
KERNEL void specialize(batch_job *job, const columns *items, cb_sink *sink, join_mode mode)
{
    job->dry_run = false;
    if (mode == GENERAL)
        return;
    job->own = !(mode & OTHERS);
    job->wanted.strict = mode & BY_LAYERS;
    job->wanted.has_other = false;
    job->wanted.own_layers = 0;
    if (mode & BY_LAYERS)
        ASSUME(items->layers);
    if (mode & WITH_DISTANCES)
        ASSUME(sink->distances);
    else
        sink->distances = NULL;
    if (mode & OWN_ROWS) {
        ASSUME(job->spans);
        sink->owners = NULL;
    } else if (mode & OWN_PAIRS) {
        job->spans = NULL;
    }
}

#define EACH_MODE(X, name, type, kernel)                                                           \
    X(name, type, kernel, rows, OWN_ROWS)                                                          \
    X(name, type, kernel, layered_rows, OWN_ROWS | BY_LAYERS)                                      \
    X(name, type, kernel, measured_rows, OWN_ROWS | WITH_DISTANCES)                                \
    X(name, type, kernel, pairs, OWN_PAIRS)                                                        \
    X(name, type, kernel, layered_pairs, OWN_PAIRS | BY_LAYERS)                                    \
    X(name, type, kernel, measured_pairs, OWN_PAIRS | WITH_DISTANCES)                              \
    X(name, type, kernel, others, OTHERS)

#define IN_MODE(name, suffix) name##_##suffix

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type.
#define DEFINE_MODE(name, type, kernel, suffix, constant)                                          \
    OUTLINE void IN_MODE(name, suffix)(type * work, cb_sink * sink)                                \
    {                                                                                              \
        WITH_DIMS(work->job->dims, kernel, work, sink, constant);                                  \
    }

#define PICK_MODE(name, type, kernel, suffix, constant) mode == (constant) ? IN_MODE(name, suffix):

/// Defines name(work, sink, mode) from a KERNEL. Each mode gets a function of its own, as compilers
/// give up on registers in a vast one; those of browsers above all.
#define DEFINE_MODES(name, type, kernel)                                                           \
    EACH_MODE(DEFINE_MODE, name, type, kernel)                                                     \
    DEFINE_MODE(name, type, kernel, general, GENERAL)                                              \
    static void name(type *work, cb_sink *sink, join_mode mode)                                    \
    {                                                                                              \
        (EACH_MODE(PICK_MODE, name, type, kernel) IN_MODE(name, general))(work, sink);             \
    }
// NOLINTEND(bugprone-macro-parentheses)

/// In whole cache lines, so that workers share none.
static uint64_t spare_size(const batch_job *job)
{
    return ((uint64_t)job->spare_count * (sizeof(double) + sizeof(uint32_t)) + 127) / 128 * 128;
}

static double *spare_keys(const batch_job *job, uint32_t worker)
{
    return (double *)(void *)(job->spare + worker * spare_size(job));
}

static uint32_t *spare_ids(const batch_job *job, uint32_t worker)
{
    return (uint32_t *)(spare_keys(job, worker) + job->spare_count);
}

static void begin_heap(const batch_job *job, uint32_t worker, ranking *best)
{
    best->keys = spare_keys(job, worker);
    best->ids = spare_ids(job, worker);
    best->most = job->most;
    best->any_will_do =
        job->batch->first.kind == CB_RAY && job->batch->query.flags & CLOSEBY_ANY_HIT;
}

static void append_ranking(cb_sink *sink, const ranking *best)
{
    for (uint32_t at = 0; sink->used + best->count <= sink->room && at < best->count; at++) {
        sink->ids[sink->used + at] = best->ids[at];
        if (sink->distances)
            ((real *)sink->distances)[sink->used + at] = (real)best->keys[at];
    }
    sink->used += best->count;
}

/// Appends what the item in a slot finds in one part. In its own part, a pair is found by the item
/// that comes first.
static void collect_for_item(const batch_job *job, const closeby_index *target, uint32_t slot,
                             const filter *wanted, cb_sink *sink)
{
    const columns *askers = items_of(job->askers);
    collector all;
    all.sink = *sink;
    all.hits = NULL;

    init_probe(&all.probe, wanted, job->batch->query.trace);
    aim_at_item(&all.probe, askers, slot, true, job->dims);
    all.probe.limit = job->limit;
    if (!job->spans && job->own && target == job->index) {
        if (is_cut_in_pieces(job->askers))
            all.probe.first_row = askers->row[slot] + 1;
        else
            all.probe.first_slot = slot + 1;
    }
    collect_from(target, &all, holds_points(job->askers) ? POINT : NEAR);
    sink->used = all.sink.used;
}

/// For askers that look in another part, where they may lie far apart.
static void prefetch_for_askers(const batch_job *job, const closeby_index *target, uint32_t first,
                                uint32_t end)
{
    if (part_of(target) == job->askers || !needs_prefetch(part_of(target)))
        return;
    forecast coming = {.count = MIN(end - first, FORECAST_SIZE)};
    for (uint32_t at = 0; at < coming.count; at++)
        for (int axis = 0; axis < job->dims; axis++)
            coming.positions[at][axis] = center_of(items_of(job->askers), first + at, axis);
    part_prefetch(part_of(target), &coming);
}

/// Appends what askers [first, end) find in `target`, and in `also` unless that is NULL.
OUTLINE void join_one_by_one(const batch_job *job, const closeby_index *target,
                             const closeby_index *also, uint32_t first, uint32_t end, cb_sink *sink)
{
    const columns *askers = items_of(job->askers);
    filter wanted = job->wanted;
    for (uint32_t slot = first; slot < end; slot++) {
        if ((slot - first) % FORECAST_SIZE == 0)
            prefetch_for_askers(job, also ? also : target, slot, end);
        if (!take_asker(job, askers, slot, &wanted))
            continue;
        uint64_t start = sink->used;
        collect_for_item(job, target, slot, &wanted, sink);
        if (also)
            collect_for_item(job, also, slot, &wanted, sink);
        end_row(job, askers->row[slot], start, sink);
    }
}

OUTLINE void rank_one_by_one(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                             cb_sink *sink)
{
    const columns *askers = items_of(job->askers);
    filter wanted = job->wanted;
    ranking best;
    begin_heap(job, worker, &best);
    for (uint32_t slot = first; slot < end; slot++) {
        if (!take_asker(job, askers, slot, &wanted))
            continue;
        init_probe(&best.probe, &wanted, job->batch->query.trace);
        aim_at_item(&best.probe, askers, slot, true, job->dims);
        best.probe.limit = job->limit;
        rank_from(job->index, &best, holds_points(job->askers) ? POINT : NEAR);
        uint64_t start = sink->used;
        append_ranking(sink, &best);
        end_row(job, askers->row[slot], start, sink);
    }
}
