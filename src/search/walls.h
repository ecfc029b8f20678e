// Keeping agents out of obstacles. Each obstacle is convex, so the plane that touches it at its
// nearest point shields it: an agent that ends its move on the right side of that plane has not
// entered it or passed through, however long the move.

enum { MAX_WALLS = 16 };

/// The way out of an obstacle, and how far the agent may still go against that way.
typedef struct wall {
    real normal[3];
    real room; ///< Negative if the agent is too close already.
} wall;

static wall wall_of(const columns *obstacles, uint32_t slot, const real *position, real body,
                    int dims)
{
    wall side = {{0}, 0};
    real squared = 0, depth = REAL_INFINITY;
    for (int axis = 0; axis < dims; axis++) {
        real nearest =
            MAX(MIN(position[axis], obstacles->high[axis][slot]), obstacles->low[axis][slot]);
        side.normal[axis] = position[axis] - nearest;
        squared += side.normal[axis] * side.normal[axis];
    }
    real distance = real_sqrt(squared);
    if (distance > REAL_TINY) {
        for (int axis = 0; axis < dims; axis++)
            side.normal[axis] /= distance;
    } else {
        // From inside, the way out is through the nearest face.
        for (int face = 0; face < 2 * dims; face++) {
            int axis = face / 2;
            real way = face % 2 ? position[axis] - obstacles->low[axis][slot]
                                : obstacles->high[axis][slot] - position[axis];
            if (way >= depth)
                continue;
            depth = way;
            side = (wall){{0}, 0};
            side.normal[axis] = face % 2 ? -1 : 1;
        }
        distance = -depth;
    }
    side.room = distance - (obstacles->radius ? obstacles->radius[slot] : 0) - body;
    return side;
}

KERNEL real dot(const real *a, const real *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// The nearest obstacles of one agent, by room and then id.
typedef struct wall_search {
    probe probe;
    real body;
    uint32_t count;
    uint32_t ids[MAX_WALLS + 1];
    wall walls[MAX_WALLS + 1];
} wall_search;

KERNEL void keep_walls(probe *query, uint32_t first, uint32_t end, probe_kind kind, int dims)
{
    wall_search *near = (wall_search *)query;
    for (uint32_t at = first; at < end; at += LANES) {
        vreal keys;
        for (uint32_t lanes = m_bits(probe_hits(query, kind, at, end, &keys, dims)); lanes;
             lanes &= lanes - 1) {
            uint32_t slot = at + LOWEST_BIT(lanes), id = query->items->id[slot], rank = near->count;
            wall side = wall_of(query->items, slot, query->low, near->body, dims);
            for (; rank &&
                   comes_before(side.room, id, near->walls[rank - 1].room, near->ids[rank - 1]);
                 rank--) {
                near->walls[rank] = near->walls[rank - 1];
                near->ids[rank] = near->ids[rank - 1];
            }
            near->walls[rank] = side;
            near->ids[rank] = id;
            near->count += near->count < MAX_WALLS;
        }
    }
}

DEFINE_VISITORS(keep_nearest_walls, keep_walls, NEAR);

static void forget_walls(probe *query)
{
    ((wall_search *)query)->count = 0;
}

/// Turns a move so that it slides along the walls. It stays no longer than `longest`.
static void slide(const wall_search *near, real *move, real longest)
{
    enum { ROUNDS = 4 };
    for (int round = 0; round < ROUNDS; round++)
        for (const wall *side = near->walls; side < near->walls + near->count; side++) {
            real excess = MIN(-side->room, longest) - dot(move, side->normal);
            for (int axis = 0; excess > 0 && axis < 3; axis++)
                move[axis] += excess * side->normal[axis];
        }
    // Obstacles that did not fit in the list are no closer than the last that did.
    if (near->count == MAX_WALLS)
        longest = MIN(longest, MAX(near->walls[MAX_WALLS - 1].room, near->body / 8));
    real length = real_sqrt(dot(move, move)), share = length > longest ? longest / length : 1;
    // Sliding along one wall can lead into another. Going only part of the way never does.
    for (const wall *side = near->walls; side < near->walls + near->count; side++) {
        real against = -dot(move, side->normal), room = MAX(side->room, 0);
        if (against * share > room + length / 1024)
            share = room / against;
    }
    for (int axis = 0; axis < 3; axis++)
        move[axis] *= share;
}

/// A tile that only learns which of its lanes have an obstacle in reach.
typedef struct wall_tile {
    tile tile;
    uint32_t lanes;
} wall_tile;

KERNEL void mark_lanes(probe *query, uint32_t first, uint32_t end, bool sized, int dims)
{
    wall_tile *marks = (wall_tile *)query;
    for (uint32_t slot = first; slot < end; slot++) {
        vshape box = boxes_round(repeat_shape(query->items, slot, sized, dims),
                                 query->items->radius != NULL, dims);
        marks->lanes |= m_bits(
            v_le(squared_gap(&box, &marks->tile.shapes, sized, dims), marks->tile.box_limit));
    }
}

DEFINE_VISITORS(mark_lanes_near_walls, mark_lanes, true);

static void keep_marks(probe *query)
{
    (void)query;
}

/// Changes the moves of a tile's agents so that none comes closer than `body` to an obstacle.
OUTLINE void avoid_walls(const part *obstacles, uint32_t layers, const tile *agents, uint32_t lanes,
                         const vreal *bodies, const vreal *longest, vreal *moves, int dims)
{
    filter wanted = filter_from(&(closeby_query){.layers = layers});
    // Even an agent of no size keeps clear by more than rounding and sliding can lose.
    vreal body = v_mul(*longest, v_set((real)1 / 128));
    for (int axis = 0; axis < dims; axis++)
        body = v_add(body, v_mul(v_abs(agents->shapes.low[axis]), v_set(4 * REAL_EPSILON)));
    body = v_max(body, *bodies);
    vreal reach = v_add(body, *longest);
    wall_tile marks;
    marks.tile.shapes = agents->shapes;
    marks.lanes = 0;
    probe *round_tile = &marks.tile.probe;
    init_probe(round_tile, &wanted, NULL);
    enter_part(round_tile, obstacles);
    round_tile->visit = mark_lanes_near_walls[dims - 2];
    round_tile->restart = keep_marks;
    set_tile_reach(&marks.tile, m_from_bits(lanes), reach);
    WITH_DIMS(dims, bound_tile, &marks.tile, m_from_bits(lanes));
    part_search(obstacles, round_tile, TILE, 0);

    for (lanes &= marks.lanes; lanes; lanes &= lanes - 1) {
        uint32_t lane = LOWEST_BIT(lanes);
        wall_search near;
        near.body = v_lane(body, lane);
        near.count = 0;
        init_probe(&near.probe, &wanted, NULL);
        real move[3] = {0};
        for (int axis = 0; axis < dims; axis++) {
            near.probe.low[axis] = near.probe.high[axis] = v_lane(agents->shapes.low[axis], lane);
            move[axis] = v_lane(moves[axis], lane);
        }
        near.probe.limit = squared_limit(v_lane(reach, lane));
        near.probe.visit = keep_nearest_walls[dims - 2];
        near.probe.restart = forget_walls;
        part_search(obstacles, &near.probe, enter_as(&near.probe, obstacles, NEAR), 0);
        if (!near.count)
            continue;
        slide(&near, move, v_lane(*longest, lane));
        for (int axis = 0; axis < dims; axis++)
            moves[axis] = v_select(m_from_bits(1u << lane), v_set(move[axis]), moves[axis]);
    }
}
