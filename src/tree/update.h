// Single changes to the tree. They leave the very tree that a bulk build would make: a leaf that
// overflows splits, and a node whose items fit in one leaf merges. Memory has been reserved.

KERNEL uint32_t parent_edge(const tree *nodes, uint32_t at)
{
    return rules_of(nodes)[at >> nodes->now.space.dims].parent;
}

KERNEL uint32_t *leaves_by_row(const tree *nodes)
{
    return nodes->leaf_of_row.data;
}

static void link_leaf(const tree *nodes, const columns *items, uint32_t at)
{
    const edge *leaf = &edges_of(nodes)[at];
    for (uint32_t slot = leaf->first; !children_of(nodes)[at] && slot < leaf->first + leaf->count;
         slot++)
        if (is_first_piece(items->row[slot]))
            leaves_by_row(nodes)[items->row[slot]] = at;
}

/// For a tree that has just been built, and so has no free nodes.
static void tree_link(const tree *nodes, const columns *items)
{
    for (uint32_t at = 0; at < nodes->now.nodes << nodes->now.space.dims; at++)
        link_leaf(nodes, items, at);
}

static void refit_upwards(const tree *nodes, const columns *items, uint32_t at)
{
    while (refit(nodes, items, at) && at)
        at = parent_edge(nodes, at);
}

/// Refits everything below an edge.
static void refit_subtree(const tree *nodes, const columns *items, uint32_t at)
{
    int dims = nodes->now.space.dims;
    uint32_t node = children_of(nodes)[at];
    for (uint32_t child = 0; node && child < 1u << dims; child++)
        refit_subtree(nodes, items, node << dims | child);
    refit(nodes, items, at);
}

/// Whether an item is so far inside a leaf's bounds that they do not depend on it.
KERNEL bool is_well_inside(const tree *nodes, uint32_t leaf, const columns *items, uint32_t slot,
                           int dims)
{
    bool inside = !items->radius;
    EACH_AXIS (axis, dims) {
        const real *sides = side_of(nodes, leaf, axis, dims);
        inside &=
            (items->low[axis][slot] > sides[0]) & (items->high[axis][slot] < sides[1 << dims]);
    }
    return inside;
}

KERNEL void count_upwards(const tree *nodes, uint32_t at, int change, int dims)
{
    for (;; at = rules_of(nodes)[at >> dims].parent) {
        edges_of(nodes)[at].count += (uint32_t)change;
        if (!at)
            return;
    }
}

/// Hangs a new node on an edge, and returns the node's first edge.
static uint32_t add_node(tree *nodes, uint32_t at, const place *sample, int step)
{
    uint32_t node = nodes->free_node;
    if (node)
        nodes->free_node = rules_of(nodes)[node].parent;
    else
        node = nodes->now.nodes++;
    rules_of(nodes)[node] = (fork_rule){*sample, step, at};
    note_center(nodes, node);
    children_of(nodes)[at] = node;
    memset(children_of(nodes) + (node << nodes->now.space.dims), 0,
           sizeof node << nodes->now.space.dims);
    nodes->splits++;
    return node << nodes->now.space.dims;
}

static void drop_node(tree *nodes, uint32_t node)
{
    rules_of(nodes)[node].parent = nodes->free_node;
    nodes->free_node = node;
    nodes->merges++;
}

/// Moves the first `count` items from slot `from` on to the slots from `to` on.
static void pack_items(const stock *all, uint32_t to, uint32_t from, uint32_t count)
{
    for (uint32_t end = to + count; to < end; from++)
        if (all->kept.items.row[from] != HOLE)
            move_slot(all, to++, from);
}

/// Moves the borders below an edge as the items have moved, or else packs the leaves there.
static void follow_spreading(const tree *nodes, const stock *all, const spreading *moved,
                             uint32_t at, bool packing)
{
    edge *below = &edges_of(nodes)[at];
    if (below->end < moved->first || below->first > moved->end)
        return;
    if (!packing) {
        below->first = moved_border(moved, below->first);
        below->end = moved_border(moved, below->end);
    } else if (!children_of(nodes)[at]) {
        pack_items(all, below->first, below->first, below->count);
    }
    int dims = nodes->now.space.dims;
    for (uint32_t child = 0; children_of(nodes)[at] && child < 1u << dims; child++)
        follow_spreading(nodes, all, moved, children_of(nodes)[at] << dims | child, packing);
}

static void tree_follow(const tree *nodes, const stock *all, const spreading *moved)
{
    follow_spreading(nodes, all, moved, 0, false);
    follow_spreading(nodes, all, moved, 0, true);
}

/// Moves every border below an edge past `gap`.
static void push_past(const tree *nodes, uint32_t at, uint32_t gap)
{
    edge *below = &edges_of(nodes)[at];
    if (below->first > gap)
        return;
    below->first = gap + 1;
    below->end = MAX(below->end, gap + 1);
    int dims = nodes->now.space.dims;
    for (uint32_t child = 0; children_of(nodes)[at] && child < 1u << dims; child++)
        push_past(nodes, children_of(nodes)[at] << dims | child, gap);
}

/// Gives a full leaf a hole at its end.
static void extend_leaf(const tree *nodes, const stock *all, uint32_t at)
{
    edge *edges = edges_of(nodes);
    spreading moved = open_gap(all, edges[at].end);
    follow_spreading(nodes, all, &moved, 0, false);
    uint32_t last = (1u << nodes->now.space.dims) - 1;
    for (; at; at = parent_edge(nodes, at)) {
        edges[at].end = MAX(edges[at].end, moved.gap + 1);
        for (uint32_t later = at + 1; later & last; later++)
            push_past(nodes, later, moved.gap);
    }
    edges[0].end = MAX(edges[0].end, moved.gap + 1);
    follow_spreading(nodes, all, &moved, 0, true);
}

static void swap_slots(const stock *all, uint32_t a, uint32_t b)
{
    move_slot(all, all->slots, a);
    move_slot(all, a, b);
    move_slot(all, b, all->slots);
}

static void split_leaf(tree *nodes, const stock *all, uint32_t at)
{
    const frame *space = &nodes->now.space;
    const columns *items = &all->kept.items;
    edge *edges = edges_of(nodes), leaf = edges[at];
    uint32_t end = leaf.first + leaf.count, children = 1u << space->dims;
    place sample = place_in_slot(space, items, leaf.first);
    int step = NO_STEP;
    for (uint32_t slot = leaf.first + 1; slot < end; slot++) {
        place other = place_in_slot(space, items, slot);
        int parting = parting_step(&sample, &other, space->dims);
        step = MAX(step, parting);
    }
    uint32_t *chosen = (uint32_t *)all->scratch.data,
             first_edge = add_node(nodes, at, &sample, step);
    for (uint32_t slot = leaf.first; slot < end; slot++) {
        place item = place_in_slot(space, items, slot);
        chosen[slot] = child_at(&item, step, space->dims);
    }
    for (uint32_t child = 0, next = leaf.first; child < children; child++) {
        uint32_t first = next;
        for (uint32_t slot = first; slot < end; slot++) {
            if (chosen[slot] != child)
                continue;
            chosen[slot] = chosen[next];
            if (slot != next)
                swap_slots(all, slot, next);
            next++;
        }
        edges[first_edge + child] =
            (edge){first, child + 1 < children ? next : leaf.end, next - first};
        link_leaf(nodes, items, first_edge + child);
        refit(nodes, items, first_edge + child);
    }
}

/// Puts a node above the one on this edge, for an item that leaves the skipped chain between them.
static void branch_off(tree *nodes, const columns *items, uint32_t at, int step)
{
    int dims = nodes->now.space.dims;
    edge *edges = edges_of(nodes), old = edges[at];
    uint32_t old_node = children_of(nodes)[at];
    place sample = rules_of(nodes)[old_node].sample;
    uint32_t first_edge = add_node(nodes, at, &sample, step), kept = child_at(&sample, step, dims);
    rules_of(nodes)[old_node].parent = first_edge + kept;
    children_of(nodes)[first_edge + kept] = old_node;
    for (uint32_t child = 0; child < 1u << dims; child++) {
        uint32_t border = child < kept ? old.first : old.end;
        edges[first_edge + child] = child == kept ? old : (edge){border, border, 0};
        refit(nodes, items, first_edge + child);
    }
}

/// Whether a place lies in the cell of a leaf.
KERNEL bool leaf_holds(const tree *nodes, uint32_t leaf, const place *item, int dims)
{
    const fork_rule *rule = &rules_of(nodes)[leaf >> dims];
    return !leaf || (parting_step(&rule->sample, item, dims) <= rule->step &&
                     child_at(item, rule->step, dims) == (leaf & ((1u << dims) - 1)));
}

/// The leaf that the centres of the nodes lead to. It is nearly always the right one.
KERNEL uint32_t likely_leaf(const tree *nodes, const columns *items, uint32_t slot, int dims)
{
    real low[3], high[3];
    EACH_AXIS (axis, dims) {
        low[axis] = items->low[axis][slot];
        high[axis] = items->high[axis][slot];
    }
    const course way = course_of(low, high, dims);
    uint32_t at = 0;
    for (uint32_t node; (node = children_of(nodes)[at]) != 0;)
        at = node << dims | likely_child(nodes, &way, node, dims);
    return at;
}

/// The leaf for a place, made if need be.
static uint32_t find_leaf(tree *nodes, const columns *items, const place *item)
{
    int dims = nodes->now.space.dims;
    uint32_t at = 0;
    while (children_of(nodes)[at]) {
        const fork_rule *rule = &rules_of(nodes)[children_of(nodes)[at]];
        int step = parting_step(&rule->sample, item, dims);
        if (step > rule->step)
            branch_off(nodes, items, at, step);
        at = children_of(nodes)[at] << dims | child_at(item, MAX(step, rule->step), dims);
    }
    return at;
}

/// Returns a free slot at the end of a leaf's items. Call tree_settle once it is filled.
KERNEL uint32_t tree_admit(const tree *nodes, const stock *all, uint32_t leaf)
{
    const edge *range = &edges_of(nodes)[leaf];
    if (range->first + range->count == range->end)
        extend_leaf(nodes, all, leaf);
    return range->first + range->count;
}

/// Whether a leaf's summary already covers the item that has just joined it.
KERNEL bool adds_nothing(const tree *nodes, const columns *items, uint32_t leaf, uint32_t slot,
                         int dims)
{
    uint32_t layers = items->layers ? items->layers[slot] : 0;
    return !has_pieces(nodes) && is_well_inside(nodes, leaf, items, slot, dims) &&
           !(layers & ~((uint32_t *)nodes->layers.data)[leaf]) &&
           items->id[slot] >= ((uint32_t *)nodes->least_ids.data)[leaf];
}

KERNEL void tree_settle(tree *nodes, const stock *all, uint32_t leaf, uint32_t slot, int dims)
{
    const columns *items = &all->kept.items;
    if (is_first_piece(items->row[slot]))
        leaves_by_row(nodes)[items->row[slot]] = leaf;
    count_upwards(nodes, leaf, 1, dims);
    if (edges_of(nodes)[leaf].count > nodes->capacity)
        split_leaf(nodes, all, leaf);
    else if (adds_nothing(nodes, items, leaf, slot, dims))
        return;
    refit_upwards(nodes, items, leaf);
}

/// Takes the node off an edge if it is no longer needed. Returns whether it did.
static bool simplify(tree *nodes, const stock *all, uint32_t at)
{
    int dims = nodes->now.space.dims;
    edge *edges = edges_of(nodes), whole = edges[at];
    uint32_t *children = children_of(nodes), node = children[at];
    const edge *child = &edges[node << dims], *end = child + (1 << dims);
    while (!child->count)
        child++;
    if (whole.count <= nodes->capacity) {
        uint32_t next = child->first;
        edges[at] = (edge){next, whole.end, whole.count};
        children[at] = 0;
        for (; child < end; next += child++->count)
            pack_items(all, next, child->first, child->count);
        link_leaf(nodes, &all->kept.items, at);
    } else if (child->count == whole.count) {
        edges[at] = *child;
        children[at] = children[child - edges];
        rules_of(nodes)[children[at]].parent = at;
    } else {
        return false;
    }
    drop_node(nodes, node);
    return true;
}

KERNEL void evict_from_leaf(tree *nodes, const stock *all, uint32_t leaf, uint32_t slot, int dims)
{
    const columns *items = &all->kept.items;
    const edge *range = &edges_of(nodes)[leaf];
    bool unnoticed =
        !has_pieces(nodes) && !items->layers && is_well_inside(nodes, leaf, items, slot, dims);
    uint32_t last = range->first + range->count - 1;
    fill_from(all, slot, last);
    make_hole(items, last);
    count_upwards(nodes, leaf, -1, dims);
    uint32_t above = parent_edge(nodes, leaf);
    bool may_merge = leaf && (!range->count || edges_of(nodes)[above].count <= nodes->capacity);
    if (may_merge && simplify(nodes, all, above))
        refit_upwards(nodes, items, above);
    else if (!unnoticed)
        refit_upwards(nodes, items, leaf);
}

static void tree_evict(tree *nodes, const stock *all, uint32_t leaf, uint32_t slot)
{
    WITH_DIMS(nodes->now.space.dims, evict_from_leaf, nodes, all, leaf, slot);
}
