// A probe is a query on its way through a structure. The structure asks which boxes it can reach,
// and hands it the runs of slots that are worth a look; its kernel decides what to do with them.

typedef enum probe_kind {
    POINT,  ///< Distance from a point to points: NEAR, with nothing to spare.
    NEAR,   ///< Distance from any shape to any shape.
    BOX,    ///< Overlap with a box.
    RAY,    ///< The first touch of a ray.
    REGION, ///< The inside of planes, or of a cone.
    TILE    ///< NEAR for a vector of items at once.
} probe_kind;

typedef struct plane_set {
    real normal[3][CLOSEBY_MAX_PLANES], offset[CLOSEBY_MAX_PLANES];
    real length[CLOSEBY_MAX_PLANES]; ///< Of the normals. Set only for spheres.
    uint32_t count;
} plane_set;

/// Which items count, whatever their place.
typedef struct filter {
    uint32_t self; ///< An id to leave out, if `has_self`.
    bool has_self;
    bool strict; ///< Whether any of the fields below applies.
    bool has_other;
    uint32_t other;  ///< A second id to leave out.
    uint32_t layers; ///< The item must be on one of these, and on one of `meets`.
    uint32_t meets;
    uint32_t own_layers; ///< In pairs, the item must meet one of these; otherwise 0.
} filter;

typedef struct probe probe;
typedef void run_visitor(probe *query, uint32_t first, uint32_t end);

struct probe {
    // The shape. A centre, an origin or an apex is both `low` and `high`.
    real low[3], high[3];
    real radius; ///< Of a sphere, or the thickness of a ray.
    bool sphere;
    bool cone;
    real direction[3], cosine, sine;
    plane_set *sides; ///< Of a region, relative to `low`.
    bounds hull;      ///< No point in a region lies outside it.

    // Every item has a key: its squared distance, or t along a ray.
    real limit;       ///< The largest key that counts.
    real box_limit;   ///< No box with a larger key holds an item that counts.
    real tie_limit;   ///< No box with this key or more does, if all its ids are above `last_id`.
    uint32_t last_id; ///< The largest id that counts at exactly the limit.
    bool done;
    filter filter;
    uint32_t first_slot; ///< In pairs, earlier slots do not count.
    uint32_t first_row;  ///< Takes its place where items are cut in pieces.

    const columns *items;
    run_visitor *visit;
    void (*restart)(probe *query); ///< Forgets the hits since the structure was entered.
    /// Where items are cut in pieces: of these lanes at slot `at`, those that report their item.
    uint32_t (*sift)(const probe *query, probe_kind kind, uint32_t at, uint32_t lanes);
    const void *sift_context;
    closeby_trace *trace;
};

enum { FORECAST_SIZE = 16 };

/// Where the next few probes will start, for a structure to fetch what they will need.
typedef struct forecast {
    uint32_t count;
    real positions[FORECAST_SIZE][3];
} forecast;

/// The nearest finite real.
KERNEL real narrowed(double value)
{
    return (real)MAX(MIN(value, (double)REAL_MAX), -(double)REAL_MAX);
}

KERNEL real stepped(real value, int steps)
{
    real_bits bits;
    memcpy(&bits, &value, sizeof bits);
    bits += (real_bits)steps;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/// The largest squared distance whose root is at most `radius`.
KERNEL real squared_limit(real radius)
{
    real limit = radius * radius;
    if (UNLIKELY(!(limit < REAL_MAX / 2)))
        return REAL_MAX;
    // Denormals are slow, and a host may flush them, so that all their roots are 0.
    if (UNLIKELY(limit < REAL_SMALLEST)) {
        if (radius == 0)
            return 0;
        return real_sqrt(limit) > radius && limit > 0   ? stepped(limit, -1)
               : real_sqrt(stepped(limit, 1)) <= radius ? stepped(limit, 1)
                                                        : limit;
    }
    // The root of a rounded square is the radius again, and at most two more values share it.
    int more = (real_sqrt(stepped(limit, 1)) <= radius) + (real_sqrt(stepped(limit, 2)) <= radius);
    return stepped(limit, more);
}

/// Whether distances involve a radius, and so a root, whose rounding a box cannot foresee.
KERNEL bool is_round(const probe *query)
{
    return query->sphere || query->items->radius;
}

KERNEL void set_limit(probe *query, probe_kind kind, real limit)
{
    query->limit = query->box_limit = query->tie_limit = limit;
    if (kind != POINT && kind != RAY && is_round(query)) {
        real reach = padded(real_sqrt(limit) + query->radius);
        query->box_limit = MIN(reach * reach, REAL_MAX);
        query->tie_limit = limit == 0 ? 0 : REAL_INFINITY;
    }
}

/// No item that counts has a box farther than this on any axis.
KERNEL real reach_of(const probe *query)
{
    return padded(real_sqrt(query->box_limit));
}

KERNEL vreal squared_gap(const vshape *a, const vshape *b, bool sized, int dims)
{
    vreal sum = v_set(0);
    EACH_AXIS (axis, dims) {
        vreal gap = v_sub(a->low[axis], b->high[axis]);
        if (sized)
            gap = v_max(v_max(gap, v_sub(b->low[axis], a->high[axis])), v_set(0));
        sum = axis ? v_add(sum, v_mul(gap, gap)) : v_mul(gap, gap);
    }
    return sum;
}

/// The squared distance of the contract, between surfaces.
KERNEL vreal squared_distance(const vshape *a, const vshape *b, bool sized, bool round, int dims)
{
    vreal squared = squared_gap(a, b, sized, dims);
    if (!round)
        return squared;
    vreal apart = v_max(v_sub(v_sqrt(squared), v_add(a->radius, b->radius)), v_set(0));
    return v_mul(apart, apart);
}

KERNEL vshape probe_shape(const probe *query, bool sized, int dims)
{
    vshape shape = repeat_bounds(query->low, sized ? query->high : query->low, dims);
    shape.radius = v_set(sized ? query->radius : 0);
    return shape;
}

/// Clears what every kind of probe reads. Its shape and limit are still to come.
KERNEL void init_probe(probe *query, const filter *wanted, closeby_trace *trace)
{
    query->radius = 0;
    query->sphere = query->cone = query->done = false;
    query->last_id = UINT32_MAX;
    query->filter = *wanted;
    query->first_slot = query->first_row = 0;
    query->trace = trace;
}

KERNEL void aim_at_box(probe *query, const double *low, const double *high, int dims)
{
    EACH_AXIS (axis, 3) {
        query->low[axis] = axis < dims ? (real)low[axis] : 0;
        query->high[axis] = axis < dims ? (real)high[axis] : 0;
    }
}

/// Aims at the box round all lanes of a hull.
KERNEL void aim_at_hull(probe *query, const vshape *hull, int dims)
{
    bounds box = bounds_of_lanes(hull, dims);
    EACH_AXIS (axis, 3) {
        query->low[axis] = box.low[axis];
        query->high[axis] = box.high[axis];
    }
}

KERNEL void aim_at_item(probe *query, const columns *items, size_t slot, bool sized, int dims)
{
    EACH_AXIS (axis, dims) {
        query->low[axis] = items->low[axis][slot];
        query->high[axis] = sized ? items->high[axis][slot] : query->low[axis];
    }
    query->sphere = sized && items->radius;
    query->radius = query->sphere ? items->radius[slot] : 0;
}

KERNEL filter filter_from(const closeby_query *query)
{
    filter wanted = {.layers = UINT32_MAX, .meets = UINT32_MAX};
    if (query) {
        wanted.layers = query->layers ? query->layers : UINT32_MAX;
        wanted.has_other = query->flags & CLOSEBY_SKIP_ID;
        wanted.other = query->skip_id;
        wanted.strict = query->layers || wanted.has_other;
    }
    return wanted;
}

/// The part of the filter that holds when `strict` is set, for a vector of items.
KERNEL vmask passes_strict(const filter *wanted, const columns *items, size_t at, vmask lanes)
{
    vuint layers = items->layers ? u_load(items->layers + at) : u_set(UINT32_MAX);
    lanes = m_and(lanes, u_overlap(layers, u_set(wanted->layers)));
    if (wanted->own_layers) {
        lanes = m_and(lanes, u_overlap(layers, u_set(wanted->meets)));
        if (items->meets)
            lanes = m_and(lanes, u_overlap(u_load(items->meets + at), u_set(wanted->own_layers)));
    }
    return wanted->has_other ? m_and(lanes, u_ne(u_load(items->id + at), u_set(wanted->other)))
                             : lanes;
}

OUTLINE void trace_candidates(const probe *query, uint32_t first, uint32_t end)
{
    closeby_trace *trace = query->trace;
    for (uint32_t slot = first; slot < end; slot++) {
        if (query->items->row[slot] == HOLE)
            continue;
        if (trace->candidates_tested < trace->candidate_capacity)
            trace->candidates[trace->candidates_tested] = query->items->id[slot];
        trace->candidates_tested++;
    }
}

/// Counts a visit to a cell. Returns where to describe it, or NULL if nobody wants that.
static closeby_cell *trace_cell(closeby_trace *trace)
{
    uint64_t at = trace->cells_visited++;
    return at < trace->cell_capacity ? &trace->cells[at] : NULL;
}

/// What a structure calls for each run of slots that is worth a look.
KERNEL void offer_run(probe *query, uint32_t first, uint32_t end)
{
    first = MAX(first, query->first_slot);
    if (first >= end)
        return;
    if (UNLIKELY(query->trace))
        trace_candidates(query, first, end);
    query->visit(query, first, end);
}
