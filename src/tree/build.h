// The bulk build. A crowded leaf is given a code for each item: the children that it takes at the
// next few steps. One counting sort by code orders the items, and its table of starts gives the
// nodes. Leaves that are still crowded go round again, measured afresh, so no outlier uses up bits.

static int step_after(const builder *job, const coding *code, int step)
{
    if (is_id_step(step) || job->bones->space.straddle)
        return step - 1;
    return step == 2 * TOP_LEVEL ? 2 * code->cell.level - 2 : step - 2;
}

/// Makes the nodes below an edge whose entries have the codes from `base` with `bits` to go.
static void make_nodes(builder *job, const coding *code, uint32_t at, uint32_t base, int bits,
                       int step)
{
    int dims = job->from->dims;
    edge *edges = job->bones->edges.data;
    uint32_t *below = job->bones->children.data;
    const uint32_t *starts = code->starts;
    uint32_t count = edges[at].count, children = 0;
    // Skip the steps at which all take the same child.
    for (;; step = step_after(job, code, step)) {
        if (bits == 0)
            return;
        int width = !is_id_step(step) && step & 1 ? 1 : dims;
        children = 1u << width;
        bits -= width;
        uint32_t only = 0;
        while (starts[base + ((only + 1) << bits)] == starts[base])
            only++;
        if (starts[base + ((only + 1) << bits)] - starts[base] != count)
            break;
        base += only << bits;
    }
    uint64_t node = ATOMIC_ADD(&job->nodes, 1);
    if (node >= job->node_room)
        return;
    below[at] = (uint32_t)node;
    ((fork_rule *)job->bones->rules.data)[node] = (fork_rule){.step = step, .parent = at};
    at = (uint32_t)node << dims;
    for (uint32_t child = 0; child < 1u << dims; child++) {
        uint32_t first = code->first + starts[base + (MIN(child, children) << bits)];
        uint32_t end = code->first + starts[base + (MIN(child + 1, children) << bits)];
        edges[at + child] = (edge){first, end, end - first};
        below[at + child] = 0;
    }
    for (uint32_t child = 0; child < children; child++)
        if (edges[at + child].count > job->capacity)
            make_nodes(job, code, at + child, base + (child << bits), bits,
                       step_after(job, code, step));
}

static void split_crowded(builder *job, uint32_t at, const cb_workers *workers)
{
    enum { SMALL_TABLE = 32 };
    edge leaf = ((edge *)job->bones->edges.data)[at];
    coding code = choose_coding(job, leaf.first, leaf.end);
    uint32_t small_table[SMALL_TABLE + 1];
    sorting sort = {
        .count = leaf.count,
        .key_count = 1u << code.bits,
        .keys = scratch_words(job->all, job->entries, 0) + leaf.first,
        .values = job->order + leaf.first,
        .sorted = job->order + leaf.first,
        .starts =
            1u << code.bits <= SMALL_TABLE ? small_table : job->table + 2 * (size_t)leaf.first,
        .spare = scratch_words(job->all, job->entries, 1) + 2 * (size_t)leaf.first,
    };
    cb_for(workers, leaf.count, PASS_GRAIN, code_entries, &(coding_job){job, &code});
    sort_by_key(&sort, workers);
    code.starts = sort.starts;
    make_nodes(job, &code, at, 0, code.bits, code.step);
}

/// Large leaves are split by all workers together, and the others by one each.
static void split_leaves(builder *job, uint32_t first, uint32_t end, bool large)
{
    const edge *edges = job->bones->edges.data;
    const uint32_t *children = job->bones->children.data;
    for (uint32_t at = first; at < end; at++) {
        if (children[at] || edges[at].count <= job->capacity)
            continue;
        cb_workers workers = workers_for_pass(job->from->index, edges[at].count);
        if ((workers.count > 1) == large)
            split_crowded(job, at, &workers);
    }
}

static void split_small_leaves(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    builder *job = context;
    split_leaves(job, job->round_first + first, job->round_first + end, false);
}

static uint32_t cut_entries(const builder *job, uint32_t *entries)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < job->from->roster->rows; row++) {
        if (is_hole(job->from->items, row))
            continue;
        uint32_t axes = cut_item(&job->bones->space, job->from->items, row).axes, piece = 0;
        do {
            if (entries)
                entries[count] = row | piece << ROW_BITS;
            count++;
        } while ((piece = next_piece(piece, axes)) != 0);
    }
    return count;
}

/// Returns false if the nodes did not fit.
static bool grow_skeleton(builder *job)
{
    int dims = job->from->dims;
    if (job->bones->space.straddle == CLOSEBY_STRADDLE_EVERY)
        cut_entries(job, job->order);
    else
        list_rows(job->from, job->order);
    edge *edges = job->bones->edges.data;
    memset(edges, 0, sizeof(edge) << dims);
    memset(job->bones->children.data, 0, sizeof(uint32_t) << dims);
    edges[0] = (edge){0, job->entries, job->entries};
    *(fork_rule *)job->bones->rules.data = (fork_rule){.step = 2 * TOP_LEVEL + 2};
    job->nodes = 1;
    cb_workers workers = workers_for_pass(job->from->index, job->entries);
    for (uint32_t first = 0, end; first < job->nodes << dims; first = end) {
        end = (uint32_t)job->nodes << dims;
        job->round_first = first;
        if (workers.count > 1)
            split_leaves(job, first, end, true);
        if (job->nodes <= job->node_room)
            cb_for(&workers, end - first, 128, split_small_leaves, job);
        if (job->nodes > job->node_room)
            return false;
    }
    job->bones->nodes = (uint32_t)job->nodes;
    return true;
}

typedef struct fitting {
    const tree *nodes;
    const columns *items;
} fitting;

KERNEL void fit_lanes(const fitting *job, uint32_t first, uint32_t end, int dims)
{
    const tree *nodes = job->nodes;
    for (uint32_t node = first; node < end; node++) {
        const edge *edges = edges_of(nodes) + (node << dims);
        if (node) {
            rules_of(nodes)[node].sample =
                place_in_slot(&nodes->now.space, job->items, edges[0].first);
            note_center(nodes, node);
        }
        for (uint32_t child = 0; child < 1u << dims; child++) {
            if (children_of(nodes)[node << dims | child])
                continue;
            summary below = summarize_leaf(nodes, job->items, node << dims | child, dims);
            set_summary(nodes, node << dims | child, &below, dims);
        }
    }
}

static void fit_leaves(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const fitting *job = context;
    WITH_DIMS(job->nodes->now.space.dims, fit_lanes, job, first, end);
}

/// A node is made after its parent, so going backwards is going up.
KERNEL void fit_nodes(const tree *nodes, int dims)
{
    for (uint32_t node = nodes->now.nodes; --node;) {
        summary below = summarize_node(nodes, node, dims);
        set_summary(nodes, rules_of(nodes)[node].parent, &below, dims);
    }
}

/// Builds in the frame that `next` has been given.
static closeby_status tree_build(tree *nodes, stock *all, const source *from, uint32_t capacity)
{
    cb_heap *heap = &from->index->heap;
    int dims = from->dims;
    bool pieces = nodes->next.space.straddle == CLOSEBY_STRADDLE_EVERY;
    builder job = {.from = from, .all = all, .bones = &nodes->next, .capacity = capacity};
    job.entries = pieces ? cut_entries(&job, NULL) : from->survey.valid;
    uint32_t slots = MAX(job.entries, from->roster->rows);
    layout form = kept_layout(all, from->roster, pieces);
    if (!stock_reserve(all, heap, &form, slots) ||
        !cb_reserve(heap, &nodes->order, (uint64_t)slots * sizeof(uint32_t), 0) ||
        !cb_reserve(heap, &nodes->table, (uint64_t)slots * 2 * sizeof(uint32_t), 0))
        return CLOSEBY_ERROR_MEMORY;
    job.order = nodes->order.data;
    job.table = nodes->table.data;
    uint64_t room = (uint64_t)slots / capacity + 8;
    do {
        if (!reserve_skeleton(&nodes->next, heap, room, dims, 0))
            return CLOSEBY_ERROR_MEMORY;
        job.node_room = room_for_nodes(&nodes->next, dims);
        room = (uint64_t)job.node_room * 3 / 2;
    } while (!grow_skeleton(&job));
    // The two skeletons take turns, so both must have room before frames can settle.
    room = MAX((uint64_t)slots / capacity + 8, job.nodes);
    if (!reserve_summaries(nodes, heap, job.node_room, dims) ||
        !reserve_skeleton(&nodes->now, heap, room, dims, SIZE_MAX))
        return CLOSEBY_ERROR_MEMORY;

    skeleton old = nodes->now;
    nodes->now = nodes->next;
    nodes->next = old;
    nodes->capacity = capacity;
    nodes->free_node = 0;
    cb_buffer_swap(&nodes->order, &all->kept.words[ROW_WORD]);
    store_adopt(&all->kept, form);
    stock_commit(all, from, job.entries, false);
    cb_workers workers = workers_for_pass(from->index, job.entries);
    cb_for(&workers, nodes->now.nodes, 64, fit_leaves, &(fitting){nodes, &all->kept.items});
    WITH_DIMS(dims, fit_nodes, nodes);
    return CLOSEBY_OK;
}
