// The leaves along a stretch of an oblique ray. A walk must guess at every node; this lists the
// nodes a level at a time, with no branch on what they hold.

/// A power of two.
enum { MAX_FEW = 128, FEW_ROOM = MAX_FEW + 8 + LANES };

/// The edges from the root down to the leaf where a ray starts.
typedef struct tree_path {
    uint32_t edges[MAX_TREE_HEIGHT];
    size_t length;
} tree_path;

/// Returns the leaf. The root must be a node.
KERNEL uint32_t find_path(const tree *nodes, const real *position, tree_path *path, int dims)
{
    const course way = course_of(position, position, dims);
    uint32_t at = 0;
    size_t length = 0;
    for (uint32_t node; (node = children_of(nodes)[at]) != 0;)
        path->edges[length++] = at = node << dims | likely_child(nodes, &way, node, dims);
    path->length = length;
    return at;
}

typedef struct leaf_listing {
    const tree *tree;
    const rough_ray *ray;
    const filter *wanted;
    real limit;
    uint32_t *nodes, *leaves; ///< Each with FEW_ROOM.
    size_t node_count, leaf_count;
} leaf_listing;

/// Adds a node's children in reach to the lists, but for the edge `passed`. Returns false if full.
KERNEL bool list_children(leaf_listing *job, uint32_t node, uint32_t passed, int dims)
{
    const uint32_t children = 1u << dims;
    UNROLLED_FOR (uint32_t child = 0; child < children; child += LANES) {
        uint32_t at = node << dims | child;
        vreal near[3], far[3], key;
        EACH_AXIS (axis, dims) {
            const real *sides = side_of(job->tree, node << dims, axis, dims) + child;
            size_t backwards = job->ray->backwards[axis] << dims;
            near[axis] = v_load_few(sides + backwards, children);
            far[axis] = v_load_few(sides + (backwards ^ children), children);
        }
        vuint below = u_load_few(children_of(job->tree) + at, children);
        vuint edges = u_add(u_set(at), u_lane_numbers());
        vmask lanes = m_and(m_and(m_first(children), u_ne(edges, u_set(passed))),
                            may_enter(job->ray, near, far, job->limit, &key, dims));
        lanes = edges_on_layers(job->tree, job->wanted, at, lanes);
        vmask leaves = m_and(lanes, u_eq(below, u_set(0))), inner = m_except(lanes, leaves);
        u_store_few(job->nodes + job->node_count, u_pack(inner, below), children);
        u_store_few(job->leaves + job->leaf_count, u_pack(leaves, edges), children);
        job->node_count += m_count(inner);
        job->leaf_count += m_count(leaves);
    }
    return (job->node_count | job->leaf_count) < MAX_FEW;
}

/// Lists the leaves in reach, but for the one at the end of the path. The nodes on the path are
/// known, so their tests need not wait for each other. Returns false if there are too many.
KERNEL bool list_leaves(leaf_listing *job, const tree_path *path, int dims)
{
    job->node_count = job->leaf_count = 0;
    for (size_t step = 0; step < path->length; step++)
        if (UNLIKELY(!list_children(job, path->edges[step] >> dims, path->edges[step], dims)))
            return false;
    for (size_t next = 0; next < job->node_count;)
        for (const size_t level_end = job->node_count; next < level_end; next++)
            if (UNLIKELY(!list_children(job, job->nodes[next], 0, dims)))
                return false;
    return true;
}
