// A tile is a vector of neighbouring items that ask together, one in each lane. Candidates come
// one at a time, so no lane waits for a sum or a sort across lanes.

typedef struct tile {
    probe probe; ///< Round all lanes.
    vshape shapes;
    vuint ids;
    vreal box_limit, tie_limit; ///< As in a probe. A lane that asks nothing has a limit below 0.
    vuint last_id;
} tile;

KERNEL bool tile_needs(const tile *askers, const vshape *box, uint32_t least_id, int dims)
{
    vreal key = squared_gap(box, &askers->shapes, true, dims);
    vmask outranked = m_and(v_le(askers->tie_limit, key), u_lt(askers->last_id, u_set(least_id)));
    return m_any(m_except(v_le(key, askers->box_limit), outranked));
}

/// Takes the items of slots [first, end) as lanes, and returns those that ask.
KERNEL vmask load_tile(tile *askers, const columns *items, uint32_t first, uint32_t end, int dims)
{
    vmask lanes =
        m_and(m_first(end - first), u_lt(u_load(items->row + first), u_set(ROW_MASK + 1)));
    vshape shapes = load_shapes(items, first, true, dims);
    EACH_AXIS (axis, dims) {
        shapes.low[axis] = v_select(lanes, shapes.low[axis], v_set(0));
        shapes.high[axis] = v_select(lanes, shapes.high[axis], v_set(0));
    }
    shapes.radius = v_select(lanes, shapes.radius, v_set(0));
    askers->shapes = shapes;
    askers->ids = u_load(items->id + first);
    return lanes;
}

/// Gives the tile's probe the bounds of these lanes.
KERNEL void bound_tile(tile *askers, vmask lanes, int dims)
{
    vshape hull = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims);
    widen_lanes(&hull, &askers->shapes, lanes, dims);
    aim_at_hull(&askers->probe, &hull, dims);
}

/// Lets each of these lanes reach boxes up to a distance from its core.
KERNEL void set_tile_reach(tile *askers, vmask lanes, vreal reach)
{
    reach = v_padded(reach);
    askers->box_limit = v_select(lanes, v_min(v_mul(reach, reach), v_set(REAL_MAX)), v_set(-1));
    askers->tie_limit = v_set(REAL_INFINITY);
    askers->last_id = u_set(UINT32_MAX);
    askers->probe.box_limit = v_greatest(askers->box_limit);
}

/// Whether one item passes a tile's filter.
KERNEL bool is_wanted(const filter *wanted, const columns *items, size_t slot)
{
    return (!items->layers || items->layers[slot] & wanted->layers) &&
           !(wanted->has_other && items->id[slot] == wanted->other) &&
           is_first_piece(items->row[slot]);
}

enum { MAX_TILE_NEAREST = 64 };

/// The nearest so far of each lane, in order. An unused place has the next key past the limit.
typedef struct nearest_tile {
    tile tile;
    vmask lanes;
    uint32_t most;
    uint32_t seen_first, seen_end; ///< Slots that were offered before the walk.
    vrank ranks[MAX_TILE_NEAREST];
} nearest_tile;

KERNEL vreal last_keys(const nearest_tile *best)
{
    return r_keys(best->ranks[best->most - 1]);
}

enum { OFFERED_AT_ONCE = 31, INSERTED_AT_ONCE = 2 };

/// A sorted insert in every lane, with no branch, of the candidates in a bit set. Several go down
/// the list together, so that each place is loaded and stored once for them all.
KERNEL void insert_in_lanes(nearest_tile *best, const vreal *keys, const uint32_t *ids,
                            uint32_t wanted)
{
    const uint32_t most = best->most;
    while (wanted) {
        vrank added[INSERTED_AT_ONCE], carried[INSERTED_AT_ONCE];
        UNROLLED_FOR (int turn = 0; turn < INSERTED_AT_ONCE; turn++, wanted &= wanted - 1) {
            uint32_t at = LOWEST_BIT(wanted | 1u << OFFERED_AT_ONCE);
            added[turn] = carried[turn] = r_make(keys[at], u_set(ids[wanted ? at : 0]));
        }
        for (uint32_t place = 0; place < most; place++) {
            vrank kept = best->ranks[place];
            UNROLLED_FOR (int turn = 0; turn < INSERTED_AT_ONCE; turn++)
                kept = r_sift(kept, added[turn], &carried[turn]);
            best->ranks[place] = kept;
        }
    }
}

KERNEL void offer_to_lanes(nearest_tile *best, size_t first, size_t end, bool sized, bool strict,
                           int dims)
{
    const columns items = *best->tile.probe.items;
    const vshape own = best->tile.shapes;
    const vuint own_ids = best->tile.ids;
    vreal keys[OFFERED_AT_ONCE + 1];
    keys[OFFERED_AT_ONCE] = v_set(REAL_INFINITY);
    while (first < end) {
        // Many candidates interest no lane. Sorting them out first saves a guess for each.
        vreal last_key = last_keys(best);
        uint32_t wanted = 0, stop = (uint32_t)MIN(OFFERED_AT_ONCE, end - first);
        for (size_t at = stop; at--;) {
            vshape other = repeat_shape(&items, first + at, sized, dims);
            vreal key =
                squared_distance(&other, &own, sized, sized && is_round(&best->tile.probe), dims);
            keys[at] = key =
                v_select(u_eq(u_set(items.id[first + at]), own_ids), v_set(REAL_INFINITY), key);
            wanted =
                2 * wanted + (m_any(v_le(key, last_key)) &&
                              (!strict || is_wanted(&best->tile.probe.filter, &items, first + at)));
        }
        insert_in_lanes(best, keys, items.id + first, wanted);
        first += stop;
    }
}

/// Offers the slots of a run, less those that were offered before.
KERNEL void offer_unseen(probe *query, uint32_t first, uint32_t end, bool sized, int dims)
{
    nearest_tile *best = (nearest_tile *)query;
    while (first < end) {
        uint32_t stop = first < best->seen_first ? MIN(end, best->seen_first) : end;
        if (first - best->seen_first < best->seen_end - best->seen_first)
            stop = best->seen_end;
        else if (sized || query->filter.strict)
            offer_to_lanes(best, first, stop, true, true, dims);
        else
            offer_to_lanes(best, first, stop, false, false, dims);
        first = stop;
    }
}

DEFINE_VISITORS(offer_points_to_lanes, offer_unseen, false);

/// Also brings the limits up to date, for a structure that prunes by them.
KERNEL void nearest_tile_run(probe *query, uint32_t first, uint32_t end, bool sized, int dims)
{
    nearest_tile *best = (nearest_tile *)query;
    tile *askers = &best->tile;
    offer_unseen(query, first, end, sized, dims);
    vreal limit = last_keys(best);
    if (sized && is_round(query)) {
        set_tile_reach(askers, best->lanes,
                       v_add(v_sqrt(v_max(limit, v_set(0))), askers->shapes.radius));
        askers->tie_limit = v_select(v_eq(limit, v_set(0)), limit, v_set(REAL_INFINITY));
    } else {
        askers->box_limit = askers->tie_limit = v_min(limit, v_set(REAL_MAX));
        query->box_limit = v_greatest(askers->box_limit);
    }
    askers->last_id = r_ids(best->ranks[best->most - 1]);
}

DEFINE_VISITORS(nearest_tile_points, nearest_tile_run, false);
DEFINE_VISITORS(nearest_tile_sized, nearest_tile_run, true);
