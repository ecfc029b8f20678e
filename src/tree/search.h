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
            vshape boxes = repeat_bounds(box.low, box.high, space->dims);
            vreal key;
            if (m_bits(probe_reaches(query, kind, &boxes, m_first(1), &key, space->dims)) &&
                v_lane(key, 0) < least) {
                least = v_lane(key, 0);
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
    const fork_rule *rule = &rules_of(nodes)[node];
    int level = is_id_step(rule->step) ? rule->sample.stop : level_of_step(rule->step);
    vmask live = live_lanes(boxes);
    EACH_AXIS (axis, dims) {
        double size =
            level < TOP_LEVEL - 1 ? power_of_two(level) * nodes->now.space.unit[axis] : 1e19;
        vreal grown = v_set(padded((real)MIN(size, 1e19)));
        boxes->low[axis] = v_select(live, v_sub(boxes->low[axis], grown), boxes->low[axis]);
        boxes->high[axis] = v_select(live, v_add(boxes->high[axis], grown), boxes->high[axis]);
    }
}

/// Returns the children that the probe reaches. `keys`, if wanted, gets infinity for the others.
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
        if (query->filter.strict) {
            vuint layers = u_load((const uint32_t *)nodes->layers.data + at);
            lanes = m_and(lanes, u_overlap(layers, u_set(query->filter.layers)));
            lanes = m_and(lanes, u_overlap(layers, u_set(query->filter.meets)));
        }
        if (keys)
            v_store(keys + child, v_select(lanes, key, v_set(REAL_INFINITY)));
        reached |= m_bits(lanes) << child;
    }
    return reached;
}

/// The last word on an edge that was reached. Returns its node, or 0 if that is all.
KERNEL uint32_t enter_edge(const tree *nodes, const closeby_options *options, probe *query,
                           probe_kind kind, uint32_t at, int dims)
{
    edge below = edges_of(nodes)[at];
    if (kind == TILE && at && !has_pieces(nodes)) {
        summary box = summary_of(nodes, at, dims);
        vshape boxes = repeat_bounds(box.box.low, box.box.high, dims);
        if (!tile_needs((const tile *)query, &boxes, box.least_id, dims))
            return 0;
    }
    if (UNLIKELY(query->trace))
        trace_edge(nodes, options, query->trace, at);
    if (!below.node)
        offer_run(query, below.first, below.first + below.count);
    return below.node;
}

/// Visits leaves in the order of their slots.
KERNEL void search_in_order(const tree *nodes, const closeby_options *options, probe *query,
                            probe_kind kind, int dims)
{
    struct {
        uint32_t first_edge, waiting;
    } stack[MAX_TREE_HEIGHT];
    uint32_t height = 0, first_edge = 0, waiting = 1;
    for (;;) {
        uint32_t at = first_edge + LOWEST_BIT(waiting), node = 0;
        waiting &= waiting - 1;
        if (edges_of(nodes)[at].end > query->first_slot)
            node = enter_edge(nodes, options, query, kind, at, dims);
        if (node) {
            stack[height].first_edge = first_edge;
            stack[height].waiting = waiting;
            height += waiting != 0;
            first_edge = node << dims;
            waiting = open_node(nodes, query, kind, node, NULL, dims);
        } else if (query->done) {
            return;
        }
        if (!waiting) {
            if (!height--)
                return;
            first_edge = stack[height].first_edge;
            waiting = stack[height].waiting;
        }
    }
}

/// The child with the least key. Keys are not negative, so their bits sort as they do, and the
/// last three are given up to carry the child's number.
KERNEL uint32_t nearest_child(const real *keys, int dims)
{
    real_bits least = (real_bits)-1;
    UNROLLED_FOR (uint32_t child = 0; child < 1u << dims; child++) {
        real_bits bits;
        memcpy(&bits, keys + child, sizeof bits);
        bits = (bits & ~(real_bits)7) | child;
        least = MIN(least, bits);
    }
    return (uint32_t)(least & 7);
}

/// Visits the nearest leaves first, so that the limit shrinks early.
KERNEL void search_by_key(const tree *nodes, const closeby_options *options, probe *query,
                          probe_kind kind, int dims)
{
    struct {
        uint32_t first_edge, waiting;
    } stack[MAX_TREE_HEIGHT];
    real all_keys[MAX_TREE_HEIGHT * 8 + LANES];
    uint32_t height = 0, first_edge = 0, waiting = 0;
    uint32_t node = enter_edge(nodes, options, query, kind, 0, dims);
    for (;;) {
        if (node) {
            stack[height].first_edge = first_edge;
            stack[height].waiting = waiting;
            height += waiting != 0;
            first_edge = node << dims;
            waiting = open_node(nodes, query, kind, node, all_keys + (height << dims), dims);
        } else if (query->done) {
            return;
        }
        while (!waiting) {
            if (!height--)
                return;
            first_edge = stack[height].first_edge;
            waiting = stack[height].waiting;
            uint32_t in_reach = 0;
            UNROLLED_FOR (uint32_t child = 0; child < 1u << dims; child += LANES)
                in_reach |= m_bits(v_le(v_load(all_keys + (height << dims) + child),
                                        v_set(query->box_limit)))
                            << child;
            waiting &= in_reach;
        }
        real *keys = all_keys + (height << dims);
        uint32_t child = waiting & (waiting - 1) ? nearest_child(keys, dims) : LOWEST_BIT(waiting);
        real key = keys[child];
        keys[child] = REAL_INFINITY;
        waiting &= ~(1u << child);
        bool outranked =
            key > query->box_limit ||
            (UNLIKELY(key >= query->tie_limit) &&
             ((const uint32_t *)nodes->least_ids.data)[first_edge + child] > query->last_id);
        node = outranked ? 0 : enter_edge(nodes, options, query, kind, first_edge + child, dims);
    }
}

typedef void tree_searcher(const tree *nodes, const closeby_options *options, probe *query);

#define DEFINE_SEARCHER(name, kernel, kind)                                                        \
    static void name(const tree *nodes, const closeby_options *options, probe *query)              \
    {                                                                                              \
        WITH_DIMS(nodes->now.space.dims, kernel, nodes, options, query, kind);                     \
    }

DEFINE_SEARCHER(search_near, search_in_order, NEAR)
DEFINE_SEARCHER(search_in_box, search_in_order, BOX)
DEFINE_SEARCHER(search_in_region, search_in_order, REGION)
DEFINE_SEARCHER(search_round_tile, search_in_order, TILE)
DEFINE_SEARCHER(search_nearest, search_by_key, NEAR)
DEFINE_SEARCHER(search_along_ray, search_by_key, RAY)
DEFINE_SEARCHER(search_nearest_to_tile, search_by_key, TILE)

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
