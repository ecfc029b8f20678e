// The commonest rays: thin, oblique, and among boxes in a tree or a scan. A rough test runs over
// all vectors of the leaves in reach, in one loop, and leaves the exact test the few that promise a
// hit. Each function returns false where it does not apply, and the general way takes over.

enum { MAX_CAST_VECTORS = 384 };

/// Runs of slots, cut into vectors.
typedef struct vector_list {
    uint32_t firsts[MAX_CAST_VECTORS + LANES];
    uint32_t ends[MAX_CAST_VECTORS + LANES]; ///< Of each vector's run.
} vector_list;

typedef struct casting {
    const probe *query;
    rough_ray ray;
    vector_list *list;
    size_t count;  ///< Of the vectors in the list that promise a hit.
    vreal soonest; ///< About when each lane's first such hit is.
} casting;

/// Any item may be tried for the first hit, so that reads aligned vectors, and ignores their ends.
KERNEL uint32_t first_to_read(const edge *leaf, bool first_only)
{
    return leaf->first - (first_only ? leaf->first % LANES : 0);
}

/// Puts a run in the list from position `*at` on, and advances that.
KERNEL bool list_run(vector_list *list, size_t *at, uint32_t first, uint32_t end, bool first_only)
{
    size_t next = *at, stop = *at += (end - first + LANES - 1) / LANES;
    if (UNLIKELY(stop > MAX_CAST_VECTORS))
        return false;
    vuint firsts = u_add(u_set(first), u_mul(u_lane_numbers(), u_set(LANES)));
    do {
        u_store(list->firsts + next, firsts);
        if (!first_only)
            u_store(list->ends + next, u_set(end));
        firsts = u_add(firsts, u_set(LANES * LANES));
    } while ((next += LANES) < stop);
    return true;
}

KERNEL vmask passes_filter(const probe *query, size_t at, vmask lanes)
{
    lanes = without_self(&query->filter, query->items, at, lanes);
    return query->filter.strict ? passes_strict(&query->filter, query->items, at, lanes) : lanes;
}

/// Keeps a vector in the list if it promises a hit by `limit`.
KERNEL void sift_vector(casting *cast, uint32_t first, uint32_t end, real limit, bool first_only,
                        int dims)
{
    vreal key;
    vmask lanes = passes_filter(cast->query, first, may_hit(&cast->ray, first, limit, &key, dims));
    cast->list->firsts[cast->count] = first;
    if (!first_only)
        cast->list->ends[cast->count] = end;
    cast->count += m_any(lanes);
    cast->soonest = v_select(lanes, v_min(cast->soonest, key), cast->soonest);
}

KERNEL bool sift_leaves(casting *cast, const leaf_listing *near, real limit, bool first_only,
                        int dims)
{
    vector_list all;
    size_t count = cast->count;
    for (size_t at = 0; at < near->leaf_count; at++) {
        const edge *leaf = edges_of(near->tree) + near->leaves[at];
        if (!list_run(&all, &count, first_to_read(leaf, first_only), leaf->first + leaf->count,
                      first_only))
            return false;
    }
    for (size_t at = cast->count; at < count; at++)
        sift_vector(cast, all.firsts[at], first_only ? 0 : all.ends[at], limit, first_only, dims);
    return true;
}

/// Gives the promising vectors the exact test, and empties the list.
KERNEL void rank_sifted(casting *cast, ranking *best, bool first_only, int dims)
{
    probe *query = &best->probe;
    vbest least = {v_set(REAL_INFINITY), u_set(0)};
    for (size_t at = 0; at < cast->count; at++) {
        uint32_t first = cast->list->firsts[at];
        if (!first_only) {
            query->visit(query, first, MIN(first + LANES, cast->list->ends[at]));
            continue;
        }
        vshape boxes = load_shapes(query->items, first, true, dims);
        vstretch along = cross_boxes(query, &boxes, query->limit, 0, dims);
        improve_lanes(&least, passes_filter(query, first, v_le(along.enter, along.leave)),
                      along.enter, u_load(query->items->id + first));
    }
    if (first_only)
        keep_best_lane(best, least, RAY);
    cast->count = 0;
    cast->soonest = v_set(REAL_INFINITY);
}

/// The first stretch of a ray: a share of the time that it takes to cross the leaf where it starts.
/// It is not above 0 if that leaf is empty or far away, and so tells nothing.
KERNEL real first_stretch(const tree *nodes, uint32_t leaf, const probe *query, int dims)
{
    const bounds box = summary_of(nodes, leaf, dims).box;
    real sides = 0, speeds = 0, gap = 0;
    EACH_AXIS (axis, dims) {
        sides += box.high[axis] - box.low[axis];
        speeds += real_abs(query->direction[axis]);
        gap = MAX(gap, real_abs(box.low[axis] - query->low[axis]));
    }
    return gap > 2 * sides ? 0 : sides / speeds * (dims == 2 ? (real)0.7 : (real)0.3);
}

/// Three times as long, or endless once that would leave all items behind.
KERNEL real next_stretch(const tree *nodes, const probe *query, real length, int dims)
{
    const bounds all = summary_of(nodes, 0, dims).box;
    const vshape world = repeat_bounds(all.low, all.high, dims);
    vstretch inside = cross_boxes(query, &world, REAL_MAX, 0, dims);
    return m_any(v_lt(v_set(3 * length), inside.leave)) ? 3 * length : REAL_MAX;
}

/// With `first_only`, the leaf where the ray starts mostly holds a hit, which bounds the search of
/// the others. If not, it takes ever longer stretches: to meet an item again does no harm.
KERNEL bool cast_roughly(const part *whole, ranking *best, bool first_only, int dims)
{
    enum { STRETCHES = 6 };
    const probe *query = &best->probe;
    const tree nodes = whole->tree;
    const bool in_tree = whole->structure == CLOSEBY_TREE;
    if (!is_oblique(query, dims) || (in_tree && (has_pieces(&nodes) || !children_of(&nodes)[0])))
        return false;
    tree_path path;
    path.length = 0;
    vector_list list;
    casting cast = {query, roughen(query, dims), &list, 0, v_set(REAL_INFINITY)};
    const uint32_t start = in_tree ? find_path(&nodes, query->low, &path, dims) : 0;
    const edge own = in_tree ? edges_of(&nodes)[start] : (edge){.count = whole->stock.slots};
    if (own.count > (MAX_CAST_VECTORS - 1) * LANES)
        return false;
    for (uint32_t at = first_to_read(&own, first_only), end = own.first + own.count; at < end;
         at += LANES)
        sift_vector(&cast, at, end, query->limit, first_only, dims);

    uint32_t inner[FEW_ROOM], leaves[FEW_ROOM];
    leaf_listing near = {&nodes, &cast.ray, &query->filter, query->limit, inner, leaves, 0, 0};
    real length = in_tree && first_only ? first_stretch(&nodes, start, query, dims) : REAL_MAX;
    for (int stretch = 0; stretch < STRETCHES && length > 0; stretch++) {
        real limit = query->limit, guess = padded(v_least(cast.soonest));
        limit = first_only ? MIN(limit, guess) : limit;
        near.limit = in_tree ? MIN(limit, length) : query->limit;
        if (in_tree && !(list_leaves(&near, &path, dims) &&
                         sift_leaves(&cast, &near, limit, first_only, dims)))
            return false;
        rank_sifted(&cast, best, first_only, dims);
        if (query->limit <= near.limit)
            return true;
        length = next_stretch(&nodes, query, length, dims);
    }
    return false;
}

/// Narrow vectors are too many for lists of them to pay.
KERNEL bool suits_rough_rays(const part *whole)
{
    return LANES >= 4 && items_of(whole)->boxes && whole->structure != CLOSEBY_GRID;
}

/// For a ranking that keeps many hits. For a few, a walk that stops at the last of them does less.
OUTLINE bool cast_through_all(const part *whole, ranking *best)
{
    enum { MANY_HITS = 32 };
    return best->most >= MANY_HITS && !best->probe.trace && suits_rough_rays(whole) &&
           WITH_DIMS(whole->stock.kept.layout.dims, cast_roughly, whole, best, false);
}

KERNEL bool cast_to_first(const part *whole, const closeby_ray *ray, const filter *wanted,
                          closeby_hits *hits, int dims)
{
    ranking best;
    init_probe(&best.probe, wanted, NULL);
    enter_part(&best.probe, whole);
    aim_ray(&best.probe, ray, dims);
    best.count = 0;
    if (!cast_roughly(whole, &best, true, dims))
        return false;
    hits->count = best.count;
    if (best.count) {
        hits->ids[0] = best.list.ids[0];
        hits->distances[0] = best.list.keys[0];
    }
    return true;
}

OUTLINE bool cast_to_first_of_all(const part *whole, const closeby_ray *ray, closeby_hits *hits)
{
    const filter none = filter_from(NULL);
    return WITH_DIMS(whole->stock.kept.layout.dims, cast_to_first, whole, ray, &none, hits);
}

OUTLINE bool cast_to_first_wanted(const part *whole, const closeby_ray *ray, const filter *wanted,
                                  closeby_hits *hits)
{
    return WITH_DIMS(whole->stock.kept.layout.dims, cast_to_first, whole, ray, wanted, hits);
}

/// For a query that keeps one hit.
KERNEL bool find_closest_hit(const closeby_index *index, const closeby_ray *ray,
                             const closeby_query *query, const filter *wanted, closeby_hits *hits)
{
    const part *whole = part_of(index);
    if (!suits_rough_rays(whole) || has_still_items(index) ||
        (query && (query->trace || query->flags & CLOSEBY_ANY_HIT)))
        return false;
    return wanted->strict || wanted->has_self ? cast_to_first_wanted(whole, ray, wanted, hits)
                                              : cast_to_first_of_all(whole, ray, hits);
}
