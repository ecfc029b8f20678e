// Which leaves of the tree are worth a look. A node's children are tested in one go, as lanes.

/// An item in pieces is reported by the piece that holds the point of contact: of those that the
/// probe reaches, the one with the least key. A region or a tile has no such point, and takes the
/// first piece.
static uint32_t sift_pieces(const probe *query, probe_kind kind, uint32_t at, uint32_t lanes)
{
    const frame *space = query->sift_context;
    uint32_t reporting = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t slot = at + LOWEST_BIT(lanes), row = query->items->row[slot], chosen = 0,
                 piece = 0;
        cutting cut = cut_item(space, query->items, slot);
        real least = REAL_INFINITY;
        while (kind != REGION && cut.axes) {
            bounds box = piece_bounds(space, &cut, piece);
            real key = key_of_box(query, kind, &box, space->dims);
            if (key < least) {
                least = key;
                chosen = piece;
            }
            if (!(piece = next_piece(piece, cut.axes)))
                break;
        }
        if (row >> ROW_BITS == chosen && (row & ROW_MASK) >= query->first_row)
            reporting |= lanes & (0 - lanes);
    }
    return reporting;
}

/// Grows boxes round pieces until they hold the whole items, which are no larger than the node.
KERNEL void cover_whole_items(const tree *nodes, uint32_t node, vshape *boxes, int dims)
{
    int level = level_of_node(&rules_of(nodes)[node]);
    vmask live = live_lanes(boxes);
    EACH_AXIS (axis, dims) {
        double size =
            level < TOP_LEVEL - 1 ? power_of_two(level) * nodes->now.space.unit[axis] : 1e19;
        vreal grown = v_set(padded((real)MIN(size, 1e19)));
        boxes->low[axis] = v_select(live, v_sub(boxes->low[axis], grown), boxes->low[axis]);
        boxes->high[axis] = v_select(live, v_add(boxes->high[axis], grown), boxes->high[axis]);
    }
}

/// Of these lanes from edge `at` on, those that lead to a layer that the filter wants.
KERNEL vmask edges_on_layers(const tree *nodes, const filter *wanted, uint32_t at, vmask lanes)
{
    if (!wanted->strict)
        return lanes;
    vuint layers = u_load((const uint32_t *)nodes->layers.data + at);
    lanes = m_and(lanes, u_overlap(layers, u_set(wanted->layers)));
    return m_and(lanes, u_overlap(layers, u_set(wanted->meets)));
}

/// Returns the children that the probe reaches. `keys`, if wanted, gets theirs.
KERNEL uint32_t open_node(const tree *nodes, const probe *query, probe_kind kind, uint32_t node,
                          real *keys, int dims)
{
    uint32_t reached = 0;
    UNROLLED_FOR (uint32_t child = 0; child < 1u << dims; child += LANES) {
        uint32_t at = node << dims | child;
        vshape boxes = load_edge_boxes(nodes, at, dims);
        if ((kind == REGION || kind == TILE) && UNLIKELY(has_pieces(nodes)))
            cover_whole_items(nodes, node, &boxes, dims);
        vreal key;
        vmask lanes = probe_reaches(query, kind, &boxes, m_first(1u << dims), &key, dims);
        lanes = edges_on_layers(nodes, &query->filter, at, lanes);
        if (keys)
            v_store(keys + child, key);
        reached |= m_bits(lanes) << child;
    }
    return reached;
}

/// Asks for a leaf's start, middle and end at once, so that they do not miss the cache in turn.
KERNEL void prefetch_leaf(const columns *items, const edge *leaf, int dims)
{
    UNROLLED_FOR (size_t line = 0; line < 3; line++) {
        size_t slot = leaf->first + (size_t)(leaf->count - 1) * line / 2;
        EACH_AXIS (axis, dims) {
            PREFETCH(ADDRESS_PAST(items->low[axis], slot * sizeof(real)));
            PREFETCH(ADDRESS_PAST(items->high[axis], slot * sizeof(real)));
        }
        PREFETCH(ADDRESS_PAST(items->id, slot * sizeof(uint32_t)));
    }
}

KERNEL void prefetch_edges(const tree *nodes, uint32_t node, int dims)
{
    PREFETCH(children_of(nodes) + (node << dims));
    PREFETCH(edges_of(nodes) + (node << dims));
    PREFETCH(edges_of(nodes) + ((node + 1) << dims) - 1);
}

/// Whether a thick ray can pass over a subtree of points on one spot. Its box cannot tell, as the
/// ray enters that before it touches them; but any one of them speaks for all.
OUTLINE bool spot_is_outranked(const tree *nodes, const probe *query, uint32_t at, int dims)
{
    summary below = summary_of(nodes, at, dims);
    if (query->items->boxes || query->items->radius ||
        memcmp(below.box.low, below.box.high, (size_t)dims * sizeof(real)) != 0)
        return false;
    vreal key;
    vshape spot = repeat_bounds(below.box.low, below.box.high, dims);
    return !m_any(WITH_DIMS(dims, ray_hits, query, &spot, m_first(1), &key)) ||
           (v_lane(key, 0) == query->limit && below.least_id > query->last_id);
}

/// The last word on an edge that was reached. Returns its node, or 0 if that is all.
KERNEL uint32_t enter_edge(const tree *nodes, const closeby_options *options, probe *query,
                           probe_kind kind, uint32_t at, int dims)
{
    edge below = edges_of(nodes)[at];
    if (kind == NEAR && below.end <= query->first_slot)
        return 0;
    if (kind == TILE && at && !has_pieces(nodes)) {
        summary box = summary_of(nodes, at, dims);
        vshape boxes = repeat_bounds(box.box.low, box.box.high, dims);
        if (!tile_needs((const tile *)query, &boxes, box.least_id, dims))
            return 0;
    }
    if (kind == RAY && UNLIKELY(query->radius > 0) &&
        *side_of(nodes, at, 0, dims) == side_of(nodes, at, 0, dims)[1 << dims] &&
        spot_is_outranked(nodes, query, at, dims))
        return 0;
    if (UNLIKELY(query->trace))
        trace_edge(nodes, options, query->trace, at);
    if (children_of(nodes)[at])
        return children_of(nodes)[at];
    if (kind != TILE)
        prefetch_leaf(query->items, &below, dims);
    offer_run(query, below.first, below.first + below.count);
    return 0;
}

/// Where a box lies, in the terms of the nodes' centres.
typedef struct course {
    real_bits keys[3];
} course;

KERNEL course course_of(const real *low, const real *high, int dims)
{
    course way = {{0}};
    EACH_AXIS (axis, dims)
        way.keys[axis] = sort_key(low[axis] + high[axis]);
    return way;
}

/// The child in whose cell the probe probably starts. This is far quicker than testing all
/// children, so the CPU can run on down the tree while those tests finish.
KERNEL uint32_t likely_child(const tree *nodes, const course *way, uint32_t node, int dims)
{
    const real_bits *center = (const real_bits *)nodes->centers.data + (size_t)node * dims;
    uint32_t child = 0;
    EACH_AXIS (axis, dims)
        child = 2 * child + (way->keys[dims - 1 - axis] >= center[dims - 1 - axis]);
    return child;
}

/// The waiting child with the least key. Keys are not negative, so their bits sort as they do, and
/// the last three are given up to carry the child's number.
KERNEL uint32_t nearest_child(const real *keys, uint32_t waiting, int dims)
{
    real_bits least = (real_bits)-1;
    UNROLLED_FOR (uint32_t child = 0; child < 1u << dims; child++) {
        real_bits bits;
        memcpy(&bits, keys + child, sizeof bits);
        bits = (bits & ~(real_bits)7) | child | ((real_bits)(waiting >> child & 1) - 1);
        least = MIN(least, bits);
    }
    return (uint32_t)(least & 7);
}

KERNEL uint32_t children_in_reach(const real *keys, real limit, int dims)
{
    uint32_t children = 0;
    UNROLLED_FOR (uint32_t child = 0; child < 1u << dims; child += LANES)
        children |= m_bits(v_le(v_load(keys + child), v_set(limit))) << child;
    return children;
}

/// Goes straight down to where the probe starts, and works outward from there. With `by_key` it
/// takes the nearest children first, so that the limit shrinks early.
KERNEL void walk_tree(const tree *nodes, const closeby_options *options, probe *query,
                      probe_kind kind, bool by_key, int dims)
{
    struct {
        uint32_t first_edge, waiting;
    } stack[MAX_TREE_HEIGHT];
    real all_keys[MAX_TREE_HEIGHT * 8 + LANES];
    memset(all_keys, 0, by_key ? 8 * sizeof *all_keys : 0);
    const course way = course_of(query->low, query->high, dims);
    size_t height = 0;
    uint32_t first_edge = 0, waiting = 0, node = enter_edge(nodes, options, query, kind, 0, dims);
    for (bool descending = true;; descending = false) {
        while (node) {
            stack[height].first_edge = first_edge;
            stack[height].waiting = waiting;
            // On the way down every level is kept, so that the next need not wait to learn its
            // place.
            height += descending || waiting;
            first_edge = node << dims;
            prefetch_edges(nodes, node, dims);
            waiting = open_node(nodes, query, kind, node,
                                by_key ? all_keys + (height << dims) : NULL, dims);
            uint32_t child = descending ? likely_child(nodes, &way, node, dims) : 0;
            if (!descending || UNLIKELY(!(waiting >> child & 1)))
                break;
            waiting &= ~(1u << child);
            node = enter_edge(nodes, options, query, kind, first_edge + child, dims);
        }
        if (query->done)
            return;
        for (;;) {
            if (by_key)
                waiting &= children_in_reach(all_keys + (height << dims), query->box_limit, dims);
            if (waiting)
                break;
            if (!height--)
                return;
            first_edge = stack[height].first_edge;
            waiting = stack[height].waiting;
        }
        const real *keys = all_keys + (height << dims);
        uint32_t child = by_key ? nearest_child(keys, waiting, dims) : LOWEST_BIT(waiting);
        waiting &= ~(1u << child);
        bool outranked =
            by_key && UNLIKELY(keys[child] >= query->tie_limit) &&
            ((const uint32_t *)nodes->least_ids.data)[first_edge + child] > query->last_id;
        node = outranked ? 0 : enter_edge(nodes, options, query, kind, first_edge + child, dims);
    }
}

/// Takes several positions down the tree a level at a time, so that their cache misses overlap.
KERNEL void tree_prefetch(const tree *nodes, const columns *items, const forecast *coming, int dims)
{
    uint32_t reached[FORECAST_SIZE], going = 0;
    for (uint32_t query = 0; query < coming->count; query++)
        going |= reached[query] = children_of(nodes)[0];
    while (going) {
        going = 0;
        for (uint32_t query = 0; query < coming->count; query++) {
            if (!reached[query])
                continue;
            course way = course_of(coming->positions[query], coming->positions[query], dims);
            uint32_t at = reached[query] << dims | likely_child(nodes, &way, reached[query], dims);
            uint32_t node = reached[query] = children_of(nodes)[at];
            going |= node;
            if (!node) {
                prefetch_leaf(items, edges_of(nodes) + at, dims);
                continue;
            }
            prefetch_edges(nodes, node, dims);
            EACH_AXIS (axis, dims)
                PREFETCH(side_of(nodes, node << dims, axis, dims));
        }
    }
}

typedef void tree_searcher(const tree *nodes, const closeby_options *options, probe *query);

#define DEFINE_SEARCHER(name, kind, by_key)                                                        \
    static void name(const tree *nodes, const closeby_options *options, probe *query)              \
    {                                                                                              \
        WITH_DIMS(nodes->now.space.dims, walk_tree, nodes, options, query, kind, by_key);          \
    }

DEFINE_SEARCHER(search_near, NEAR, false)
DEFINE_SEARCHER(search_in_box, BOX, false)
DEFINE_SEARCHER(search_in_region, REGION, false)
DEFINE_SEARCHER(search_round_tile, TILE, false)
DEFINE_SEARCHER(search_nearest, NEAR, true)
DEFINE_SEARCHER(search_along_ray, RAY, true)
DEFINE_SEARCHER(search_nearest_to_tile, TILE, true)

KERNEL void tree_search(const tree *nodes, const closeby_options *options, probe *query,
                        probe_kind kind, bool by_key)
{
    query->sift = has_pieces(nodes) ? sift_pieces : NULL;
    query->sift_context = &nodes->now.space;
    tree_searcher *search = kind == BOX      ? search_in_box
                            : kind == REGION ? search_in_region
                            : kind == RAY    ? search_along_ray
                            : kind == TILE   ? (by_key ? search_nearest_to_tile : search_round_tile)
                                             : (by_key ? search_nearest : search_near);
    search(nodes, options, query);
}
