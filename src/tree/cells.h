// The tree's cells as users see them, with the chains of single children that it does not store.

static region tree_root(const tree *nodes, const closeby_options *options)
{
    if (options->max_depth)
        return nodes->now.root;
    summary all = WITH_DIMS(nodes->now.space.dims, summary_of, nodes, 0);
    return root_round(&nodes->now.space, &all.box);
}

static region child_region(const region *cell, uint32_t child, int dims)
{
    region below = {{0}, cell->level - 1, false};
    for (int axis = 0; axis < dims; axis++)
        below.corner[axis] =
            cell->corner[axis] + (child >> axis & 1 ? power_of_two(below.level) : 0);
    return below;
}

static closeby_cell tree_cell(const frame *space, const region *root, const region *cell,
                              uint32_t count, bool leaf)
{
    closeby_cell seen = {
        .depth = (uint32_t)MAX(root->level - cell->level, 0), .count = count, .leaf = leaf};
    for (int axis = 0; axis < space->dims; axis++) {
        seen.min[axis] = unframed(space, cell->corner[axis], axis);
        seen.max[axis] = unframed(space, cell->corner[axis] + power_of_two(cell->level), axis);
    }
    return seen;
}

typedef struct cell_tour {
    const tree *nodes;
    region root;
    cb_cell_visitor *visit;
    void *context;
} cell_tour;

static void show_cell(const cell_tour *tour, const region *cell, uint32_t count, bool leaf)
{
    closeby_cell seen = tree_cell(&tour->nodes->now.space, &tour->root, cell, count, leaf);
    tour->visit(tour->context, &seen);
}

/// The level of the cell that a node splits. Without a limit, items on one spot split no cell.
static int level_of_rule(const frame *space, const fork_rule *rule)
{
    bool one_spot = is_id_step(rule->step) && rule->sample.stop == FINEST_LEVEL && !space->straddle;
    return one_spot ? TOP_LEVEL : level_of_node(rule);
}

/// `kept` items stay in this cell, besides those below the edge.
static void tour_cells(const cell_tour *tour, uint32_t at, const region *cell, uint32_t kept)
{
    const frame *space = &tour->nodes->now.space;
    const edge *edges = edges_of(tour->nodes);
    const uint32_t node = children_of(tour->nodes)[at];
    const fork_rule *rule = &rules_of(tour->nodes)[node];
    int dims = space->dims;
    bool chain = node && cell->level > level_of_rule(space, rule);
    uint32_t first = node << dims;
    if (!chain && node && !is_id_step(rule->step) && rule->step & 1) {
        tour_cells(tour, first + 1, cell, kept + edges[first].count);
        return;
    }
    bool leaf = !chain && (!node || is_id_step(rule->step));
    show_cell(tour, cell, edges[at].count + kept, leaf);
    for (uint32_t child = 0; !leaf && child < 1u << dims; child++) {
        region below = child_region(cell, child, dims);
        if (!chain)
            tour_cells(tour, first + child, &below, 0);
        else if (child ==
                 child_at(&rule->sample, 2 * (cell->centered ? TOP_LEVEL : cell->level), dims))
            tour_cells(tour, at, &below, 0);
        else
            show_cell(tour, &below, 0, true);
    }
}

static void tree_visit_cells(const tree *nodes, const closeby_options *options,
                             cb_cell_visitor *visit, void *context)
{
    cell_tour tour = {nodes, tree_root(nodes, options), visit, context};
    tour_cells(&tour, 0, &tour.root, 0);
}

OUTLINE void trace_edge(const tree *nodes, const closeby_options *options, closeby_trace *trace,
                        uint32_t at)
{
    closeby_cell *seen = trace_cell(trace);
    if (!seen)
        return;
    const frame *space = &nodes->now.space;
    const fork_rule *rule = &rules_of(nodes)[at >> space->dims];
    region root = tree_root(nodes, options), cell = root;
    int level = level_of_node(rule);
    if (at && level < root.level) {
        cell = (region){{0}, level, false};
        for (int axis = 0; axis < space->dims; axis++)
            cell.corner[axis] = corner_at(rule->sample.at[axis], level);
    }
    if (at && !is_id_step(rule->step) && !(rule->step & 1))
        cell = child_region(&cell, at & ((1u << space->dims) - 1), space->dims);
    *seen = tree_cell(space, &root, &cell, edges_of(nodes)[at].count, !children_of(nodes)[at]);
}
