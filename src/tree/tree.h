// The quadtree and octree. A node has 1 << dims edges, numbered node << dims | child, and an edge
// leads to a leaf or to another node. Node 0 is there for its first edge, which leads to the root.
// The items below an edge are a range of slots, and each edge has tight bounds round them.

typedef struct edge {
    uint32_t first, end; ///< A leaf's items come first in its range, and holes after them.
    uint32_t count;
} edge;

/// The step at which a node's items part, and the place of any one that got so far.
typedef struct fork_rule {
    place sample;
    int step;
    uint32_t parent; ///< The edge that leads here; for a free node, the next free one.
} fork_rule;

/// What a build works out before it may touch the tree in use.
typedef struct skeleton {
    frame space;
    region root; ///< Only with a depth limit, which is counted from it.
    cb_buffer edges, rules;
    cb_buffer children; ///< The node that each edge leads to, or 0 for a leaf.
    uint32_t nodes;
} skeleton;

typedef struct tree {
    skeleton now, next;
    uint32_t capacity;
    uint32_t free_node;
    cb_buffer boxes;   ///< For each node and axis, its edges' low sides and then their high sides.
    cb_buffer centers; ///< For each node and axis, the sort_key of twice the coordinate at which it
                       ///< splits.
    cb_buffer layers;  ///< The union below each edge.
    cb_buffer least_ids; ///< No id below an edge is smaller.
    cb_buffer leaf_of_row;
    cb_buffer order, table; ///< A build's scratch.
    uint64_t splits, merges;
} tree;

KERNEL edge *edges_of(const tree *nodes)
{
    return nodes->now.edges.data;
}

KERNEL uint32_t *children_of(const tree *nodes)
{
    return nodes->now.children.data;
}

KERNEL fork_rule *rules_of(const tree *nodes)
{
    return nodes->now.rules.data;
}

/// The level of the cell that holds a node's items.
KERNEL int level_of_node(const fork_rule *rule)
{
    return is_id_step(rule->step) ? rule->sample.stop : level_of_step(rule->step);
}

KERNEL bool has_pieces(const tree *nodes)
{
    return nodes->now.space.straddle == CLOSEBY_STRADDLE_EVERY;
}

/// Where an edge's low side on an axis is kept. Its high side is 1 << dims further on.
KERNEL real *side_of(const tree *nodes, uint32_t at, int axis, int dims)
{
    size_t node = at >> dims;
    return (real *)nodes->boxes.data + (((node * dims + axis) * 2) << dims) +
           (at & ((1u << dims) - 1));
}

/// An integer that sorts as the value does, and is quicker to branch on.
KERNEL real_bits sort_key(real value)
{
    const real_bits sign = (real_bits)1 << (REAL_BITS - 1);
    real_bits bits;
    value += 0;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (sign | (0 - (bits >> (REAL_BITS - 1))));
}

/// Notes where a node splits. Only the order of a walk depends on it.
static void note_center(const tree *nodes, uint32_t node)
{
    const frame *space = &nodes->now.space;
    const fork_rule *rule = &rules_of(nodes)[node];
    real_bits *center = (real_bits *)nodes->centers.data + (size_t)node * space->dims;
    for (int axis = 0; axis < space->dims; axis++) {
        if (is_id_step(rule->step) || rule->step & 1) {
            // Towards the first ids, or the items that go on.
            center[axis] =
                sort_key(is_id_step(rule->step) || axis ? REAL_INFINITY : -REAL_INFINITY);
            continue;
        }
        int level = level_of_step(rule->step);
        double at = level == TOP_LEVEL
                        ? 0
                        : corner_at(rule->sample.at[axis], level) + power_of_two(level - 1);
        center[axis] = sort_key(narrowed(2 * unframed(space, at, axis)));
    }
}

KERNEL vshape load_edge_boxes(const tree *nodes, uint32_t at, int dims)
{
    vshape boxes = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, 0);
    EACH_AXIS (axis, dims) {
        boxes.low[axis] = v_load_few(side_of(nodes, at, axis, dims), 1u << dims);
        boxes.high[axis] = v_load_few(side_of(nodes, at, axis, dims) + (1 << dims), 1u << dims);
    }
    return boxes;
}

/// What an edge tells a query about the items below it.
typedef struct summary {
    bounds box;
    uint32_t layers, least_id;
} summary;

KERNEL summary summary_of(const tree *nodes, uint32_t at, int dims)
{
    summary below = {.layers = ((uint32_t *)nodes->layers.data)[at],
                     .least_id = ((uint32_t *)nodes->least_ids.data)[at]};
    EACH_AXIS (axis, dims) {
        below.box.low[axis] = side_of(nodes, at, axis, dims)[0];
        below.box.high[axis] = side_of(nodes, at, axis, dims)[1 << dims];
    }
    return below;
}

KERNEL void set_summary(const tree *nodes, uint32_t at, const summary *below, int dims)
{
    ((uint32_t *)nodes->layers.data)[at] = below->layers;
    ((uint32_t *)nodes->least_ids.data)[at] = below->least_id;
    EACH_AXIS (axis, dims) {
        side_of(nodes, at, axis, dims)[0] = below->box.low[axis];
        side_of(nodes, at, axis, dims)[1 << dims] = below->box.high[axis];
    }
}

OUTLINE bounds bounds_of_pieces(const frame *space, const columns *items, uint32_t first,
                                uint32_t end)
{
    bounds box = NO_BOUNDS;
    for (uint32_t slot = first; slot < end; slot++) {
        cutting cut = cut_item(space, items, slot);
        bounds piece = piece_bounds(space, &cut, items->row[slot] >> ROW_BITS);
        widen_bounds(&box, &piece, space->dims);
    }
    return box;
}

KERNEL summary summarize_leaf(const tree *nodes, const columns *items, uint32_t at, int dims)
{
    uint32_t first = edges_of(nodes)[at].first, end = first + edges_of(nodes)[at].count;
    vshape hull = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims);
    uint32_t slot = first;
    do {
        vshape boxes =
            boxes_round(load_shapes(items, slot, true, dims), items->radius != NULL, dims);
        widen_lanes(&hull, &boxes, m_first(end - slot), dims);
    } while ((slot += LANES) < end);
    summary below = {bounds_of_lanes(&hull, dims), items->layers ? 0 : UINT32_MAX, 0};
    if (UNLIKELY(has_pieces(nodes)))
        below.box = bounds_of_pieces(&nodes->now.space, items, first, end);
    for (slot = first; items->layers && slot < end; slot++)
        below.layers |= items->layers[slot];
    // Points that lie apart tie too seldom to be worth this.
    if (items->boxes || items->radius || is_id_step(rules_of(nodes)[at >> dims].step)) {
        below.least_id = UINT32_MAX;
        for (slot = first; slot < end; slot++)
            below.least_id = MIN(below.least_id, items->id[slot]);
    }
    return below;
}

KERNEL summary summarize_node(const tree *nodes, uint32_t node, int dims)
{
    summary all = summary_of(nodes, node << dims, dims);
    UNROLLED_FOR (uint32_t child = 1; child < 1u << dims; child++) {
        summary below = summary_of(nodes, node << dims | child, dims);
        widen_bounds(&all.box, &below.box, dims);
        all.layers |= below.layers;
        all.least_id = MIN(all.least_id, below.least_id);
    }
    return all;
}

/// Works out an edge's summary from what is directly below it. Returns whether it changed.
KERNEL bool refit_lanes(const tree *nodes, const columns *items, uint32_t at, int dims)
{
    uint32_t node = children_of(nodes)[at];
    summary old = summary_of(nodes, at, dims);
    summary below =
        node ? summarize_node(nodes, node, dims) : summarize_leaf(nodes, items, at, dims);
    set_summary(nodes, at, &below, dims);
    bool changed = (old.layers != below.layers) | (old.least_id != below.least_id);
    EACH_AXIS (axis, dims)
        changed |= (old.box.low[axis] != below.box.low[axis]) |
                   (old.box.high[axis] != below.box.high[axis]);
    return changed;
}

static bool refit(const tree *nodes, const columns *items, uint32_t at)
{
    return WITH_DIMS(nodes->now.space.dims, refit_lanes, nodes, items, at);
}

static bool reserve_skeleton(skeleton *bones, cb_heap *heap, uint64_t count, int dims, size_t keep)
{
    return count << dims <= UINT32_MAX &&
           cb_reserve(heap, &bones->edges, (count << dims) * sizeof(edge), keep) &&
           cb_reserve(heap, &bones->children, (count << dims) * sizeof(uint32_t), keep) &&
           cb_reserve(heap, &bones->rules, count * sizeof(fork_rule), keep);
}

static uint32_t room_for_nodes(const skeleton *bones, int dims)
{
    size_t edges = MIN(bones->edges.size / sizeof(edge), bones->children.size / sizeof(uint32_t));
    return (uint32_t)MIN(bones->rules.size / sizeof(fork_rule), edges >> dims);
}

static bool reserve_summaries(tree *nodes, cb_heap *heap, uint64_t count, int dims)
{
    uint64_t edges = count << dims;
    return cb_reserve(heap, &nodes->centers, count * (uint64_t)dims * sizeof(real), SIZE_MAX) &&
           cb_reserve(heap, &nodes->boxes, edges * 2 * (uint64_t)dims * sizeof(real), SIZE_MAX) &&
           cb_reserve(heap, &nodes->layers, edges * sizeof(uint32_t), SIZE_MAX) &&
           cb_reserve(heap, &nodes->least_ids, edges * sizeof(uint32_t), SIZE_MAX);
}

static void tree_free(tree *nodes, cb_heap *heap)
{
    cb_buffer *buffers[] = {&nodes->now.edges,    &nodes->now.rules, &nodes->next.edges,
                            &nodes->next.rules,   &nodes->boxes,     &nodes->layers,
                            &nodes->least_ids,    &nodes->order,     &nodes->table,
                            &nodes->leaf_of_row,  &nodes->centers,   &nodes->now.children,
                            &nodes->next.children};
    for (size_t at = 0; at < sizeof buffers / sizeof(cb_buffer *); at++)
        cb_buffer_free(heap, buffers[at]);
}

/// The end of a compact group of about `most` items that starts at a slot: the rest of the largest
/// subtree there that is small enough, and as many of its next siblings as fit.
static uint32_t tree_group_end(const tree *nodes, uint32_t slot, uint32_t most)
{
    const edge *edges = edges_of(nodes);
    int dims = nodes->now.space.dims;
    uint32_t at = 0, last = 0;
    while (children_of(nodes)[at] && edges[at].count > most) {
        at = children_of(nodes)[at] << dims;
        last = at + (1u << dims) - 1;
        for (uint32_t child = at, stop = last; child < stop; child++)
            at += edges[child].end <= slot;
    }
    for (uint32_t count = edges[at].count; at < last && (count += edges[at + 1].count) <= most;)
        at++;
    return MIN(MAX(edges[at].end, slot + 1), slot + 2 * most);
}
