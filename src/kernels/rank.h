// Kernels that keep the first few hits by key, then id: the nearest items, or those along a ray.
// A few are kept in a list that vectors can rank; many, in a heap in the caller's buffers.

typedef struct ranking {
    probe probe;
    uint32_t *ids;
    double *keys;
    uint32_t most; ///< At least 1.
    uint32_t count;
    bool any_will_do;
    bool in_heap;  ///< Many hits start in the list too, while there are only a few.
    bool in_order; ///< Of the list.
    hit_list list; ///< Its count is set only while it is ranked.
} ranking;

KERNEL bool comes_before(double key, uint32_t id, double other_key, uint32_t other_id)
{
    return key < other_key || (key == other_key && id < other_id);
}

/// Puts an entry in place of the heap's top, which is the one that comes last.
static void replace_top(uint32_t *ids, double *keys, uint32_t count, double key, uint32_t id)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count &&
                 comes_before(keys[child], ids[child], keys[child + 1], ids[child + 1]);
        if (!comes_before(key, id, keys[child], ids[child]))
            break;
        keys[at] = keys[child];
        ids[at] = ids[child];
        at = child;
    }
    keys[at] = key;
    ids[at] = id;
}

static void offer_to_heap(ranking *best, double key, uint32_t id)
{
    uint32_t *ids = best->ids;
    double *keys = best->keys;
    if (best->count == best->most) {
        if (comes_before(key, id, keys[0], ids[0]))
            replace_top(ids, keys, best->count, key, id);
        return;
    }
    uint32_t at = best->count++;
    for (; at && comes_before(keys[(at - 1) / 2], ids[(at - 1) / 2], key, id); at = (at - 1) / 2) {
        keys[at] = keys[(at - 1) / 2];
        ids[at] = ids[(at - 1) / 2];
    }
    keys[at] = key;
    ids[at] = id;
}

/// Sorts the list and cuts it to `most`.
static void sort_list(ranking *best)
{
    hit_list *list = &best->list;
    list->count = best->count;
    best->count = order_list(list, best->most);
    real keys[MAX_RELISTED];
    uint32_t ids[MAX_RELISTED];
    for (uint32_t rank = 0; rank < best->count; rank++) {
        keys[rank] = list->keys[list->order[rank]];
        ids[rank] = list->ids[list->order[rank]];
    }
    for (uint32_t rank = 0; rank < best->count; rank++) {
        list->keys[rank] = keys[rank];
        list->ids[rank] = ids[rank];
    }
    best->in_order = true;
}

KERNEL void tighten(ranking *best, probe_kind kind, real key, uint32_t id)
{
    set_limit(&best->probe, kind, key);
    best->probe.last_id = id;
}

KERNEL void settle_list(ranking *best, probe_kind kind)
{
    sort_list(best);
    tighten(best, kind, best->list.keys[best->most - 1], best->list.ids[best->most - 1]);
}

KERNEL void tighten_to_heap(ranking *best, probe_kind kind)
{
    if (best->count == best->most)
        tighten(best, kind, (real)best->keys[0], best->ids[0]);
}

OUTLINE void move_to_heap(ranking *best, probe_kind kind)
{
    uint32_t listed = best->count;
    best->count = 0;
    best->in_heap = best->in_order = true;
    for (uint32_t at = 0; at < listed; at++)
        offer_to_heap(best, best->list.keys[at], best->list.ids[at]);
    tighten_to_heap(best, kind);
}

/// For a `most` of 1. Each lane keeps its best, so that a run costs one guess and not one a vector.
typedef struct vbest {
    vreal keys;
    vuint ids;
} vbest;

KERNEL void improve_lanes(vbest *least, vmask lanes, vreal keys, vuint ids)
{
    lanes = m_and(lanes, precedes(keys, ids, least->keys, least->ids));
    *least = (vbest){v_select(lanes, keys, least->keys), u_select(lanes, ids, least->ids)};
}

KERNEL void keep_best_lane(ranking *best, vbest least, probe_kind kind)
{
    const probe *query = &best->probe;
    real key = v_least(least.keys);
    if (key > query->limit)
        return;
    uint32_t ids[LANES], tied = m_bits(v_eq(least.keys, v_set(key)));
    u_store(ids, least.ids);
    uint32_t id = ids[LOWEST_BIT(tied)];
    while (UNLIKELY(tied &= tied - 1))
        id = MIN(id, ids[LOWEST_BIT(tied)]);
    if (UNLIKELY(key == query->limit && id > query->last_id))
        return;
    best->list.keys[0] = key;
    best->list.ids[0] = id;
    best->count = 1;
    tighten(best, kind, key, id);
}

KERNEL void keep_first(ranking *best, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    vbest least = {v_set(REAL_INFINITY), u_set(0)};
    for (uint32_t at = first; at < end; at += LANES) {
        vreal keys;
        vmask lanes = probe_hits(&best->probe, kind, at, end, &keys, dims);
        improve_lanes(&least, lanes, keys, u_load(best->probe.items->id + at));
    }
    keep_best_lane(best, least, kind);
}

enum { STRIPES = 16 };

/// Gives a ranking with no hits yet a limit, which spares it most of its sorting. The run is dealt
/// into stripes; the best of `most` different stripes are that many hits, and seldom far from the
/// best.
KERNEL void limit_by_stripes(ranking *best, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    probe *query = &best->probe;
    vreal least[STRIPES / LANES], limit = v_set(REAL_INFINITY);
    UNROLLED_FOR (int part = 0; part < STRIPES / LANES; part++)
        least[part] = limit;
    for (uint32_t at = first; at < end; at += STRIPES)
        for (uint32_t part = 0; part < STRIPES / LANES; part++) {
            vreal keys;
            vmask lanes = probe_hits(query, kind, MIN(at + part * LANES, end), end, &keys, dims);
            least[part] = v_min(least[part], v_select(lanes, keys, limit));
        }
    real each[STRIPES];
    UNROLLED_FOR (size_t part = 0; part < STRIPES / LANES; part++)
        v_store(each + part * LANES, least[part]);
    for (int part = 0; part < STRIPES / LANES; part++) {
        vuint counts[2] = {u_set(0), u_set(0)};
        UNROLLED_FOR (int pair = 0; pair < STRIPES; pair += 2)
            UNROLLED_FOR (int one = 0; one < 2; one++)
                counts[one] = u_increment(counts[one], v_le(v_set(each[pair + one]), least[part]));
        limit = v_select(u_lt(u_add(counts[0], counts[1]), u_set(best->most)), limit,
                         v_min(limit, least[part]));
    }
    if (v_least(limit) < query->limit)
        tighten(best, kind, v_least(limit), UINT32_MAX);
}

/// Keeps the hit in the earliest slot, and ends the search.
KERNEL void keep_any(ranking *best, uint32_t first, uint32_t end, int dims)
{
    probe *query = &best->probe;
    for (uint32_t at = first; at < end && !query->done; at += LANES) {
        vreal keys;
        uint32_t lanes = m_bits(probe_hits(query, RAY, at, end, &keys, dims));
        if (!lanes)
            continue;
        best->list.keys[0] = v_lane(keys, LOWEST_BIT(lanes));
        best->list.ids[0] = query->items->id[at + LOWEST_BIT(lanes)];
        best->count = 1;
        query->done = true;
    }
}

KERNEL void rank_slots(ranking *best, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    probe *query = &best->probe;
    if (best->most == 1) {
        keep_first(best, first, end, kind, dims);
        return;
    }
    if (kind != RAY && !best->count && best->most <= 3 * STRIPES / 4 && end - first > STRIPES)
        limit_by_stripes(best, first, MIN(end, first + 16 * STRIPES), kind, dims);
    const uint32_t *ids = query->items->id;
    for (uint32_t at = first; at < end; at += LANES) {
        vreal keys;
        vmask lanes = probe_hits(query, kind, at, end, &keys, dims);
        vuint id = u_load(ids + at);
        lanes = m_except(lanes,
                         m_and(v_eq(keys, v_set(query->limit)), u_lt(u_set(query->last_id), id)));
        if (!best->in_heap) {
            v_store(best->list.keys + best->count, v_pack(lanes, keys));
            u_store(best->list.ids + best->count, u_pack(lanes, id));
            best->count += m_count(lanes);
            best->in_order &= !m_any(lanes);
            if (best->most > MAX_RELISTED && best->count > MAX_RELISTED)
                move_to_heap(best, kind);
            else if (best->count >=
                     MIN(best->most + MAX(LANES, best->most / 2), MAX_RANKED - LANES))
                settle_list(best, kind);
        } else if (m_any(lanes)) {
            real each[LANES];
            v_store(each, keys);
            for (uint32_t rest = m_bits(lanes); rest; rest &= rest - 1)
                offer_to_heap(best, each[LOWEST_BIT(rest)], ids[at + LOWEST_BIT(rest)]);
            tighten_to_heap(best, kind);
        }
    }
}

/// For a run of boxes so long that a rough pass saves many divisions.
KERNEL void rank_promising(probe *query, uint32_t first, uint32_t end, int dims)
{
    for (; first < end; first += 32 * LANES)
        for (uint32_t rest = promising_vectors(query, first, MIN(end, first + 32 * LANES), dims);
             rest; rest &= rest - 1) {
            uint32_t at = first + LOWEST_BIT(rest) * LANES;
            rank_slots((ranking *)query, at, MIN(at + LANES, end), RAY, dims);
        }
}

KERNEL void rank_run(probe *query, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    ranking *best = (ranking *)query;
    if (kind == RAY && best->any_will_do)
        keep_any(best, first, end, dims);
    else if (kind == RAY && end - first > (dims == 2 ? 7 : 3) * LANES && query->items->boxes &&
             is_oblique(query, dims))
        rank_promising(query, first, end, dims);
    else
        rank_slots(best, first, end, kind, dims);
    // After each run the limit is the same on every instruction set, and so is the walk.
    if (!best->in_order && best->count >= best->most)
        settle_list(best, kind);
}

DEFINE_VISITORS(rank_points, rank_run, POINT);
DEFINE_VISITORS(rank_near, rank_run, NEAR);
DEFINE_VISITORS(rank_along_ray, rank_run, RAY);

/// The limit stays: what was found lies within it, and will be found again.
static void restart_ranking(probe *query)
{
    ranking *best = (ranking *)query;
    best->count = 0;
    best->in_order = true;
    best->in_heap = false;
}

KERNEL void begin_ranking(ranking *best, probe_kind kind, int dims)
{
    run_visitor *const *visitors = kind == POINT  ? rank_points
                                   : kind == NEAR ? rank_near
                                                  : rank_along_ray;
    best->probe.visit = visitors[dims - 2];
    best->probe.restart = restart_ranking;
}

/// Leaves the hits in `ids` and `keys`, in order; squared keys become distances.
static void finish_ranking(ranking *best, bool squared)
{
    uint32_t *ids = best->ids;
    double *keys = best->keys;
    if (!best->in_heap) {
        hit_list *list = &best->list;
        list->count = best->count;
        if (!best->in_order)
            best->count = order_list(list, best->most);
        for (uint32_t rank = 0; rank < best->count; rank++) {
            uint32_t at = best->in_order ? rank : list->order[rank];
            ids[rank] = list->ids[at];
            keys[rank] = squared ? real_sqrt(list->keys[at]) : list->keys[at];
        }
        return;
    }
    for (uint32_t rest = best->count; rest--;) {
        double key = keys[0];
        uint32_t id = ids[0];
        replace_top(ids, keys, rest, keys[rest], ids[rest]);
        keys[rest] = squared ? real_sqrt((real)key) : key;
        ids[rest] = id;
    }
}
