// Separation for a tile of agents. Pushes are added in fixed point, so that their order, which
// differs between structures and instruction sets, does not change the sum.

#define PUSH_UNIT 65536.0f
/// This many pushes of at most one unit cannot overflow a lane.
enum { PUSHES_PER_FLUSH = 1 << 14 }; // Half the room is left for windows and rounding.

typedef struct push_tile {
    tile tile;
    real spacing;     ///< Between surfaces.
    real per_spacing; ///< PUSH_UNIT over that.
    vreal heading[3]; ///< Where each agent wants to go: a unit vector, or 0.
    vreal blocked;    ///< The largest push, times 2 from ahead, 1 from the side, 0 from behind.
    vuint sums[3];
    uint32_t unflushed;
    bool flushed;
    int64_t totals[3][LANES];
} push_tile;

OUTLINE void flush_pushes(push_tile *pushes)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t sums[LANES];
        u_store(sums, pushes->sums[axis]);
        for (int lane = 0; lane < LANES; lane++)
            pushes->totals[axis][lane] =
                (pushes->flushed ? pushes->totals[axis][lane] : 0) + (int32_t)sums[lane];
        pushes->sums[axis] = u_set(0);
    }
    pushes->flushed = true;
    pushes->unflushed = 0;
}

/// A direction for each lane to part from an agent on its very spot, as a vector of odd whole
/// numbers. The other agent gets the opposite one.
KERNEL vreal parting_direction(vuint own, vuint other, int axis)
{
    vuint mixed = u_add(u_mul(u_add(own, other), u_set(0x9E3779B1u)), u_mul(own, other));
    mixed = u_mul(u_add(mixed, u_shift_right(mixed, 15)), u_set(0x85EBCA6Bu));
    vuint bits = u_and(u_shift_right(mixed, 21 - 10 * axis), u_set(0x7FF));
    vreal direction = v_from_int(u_sub(u_or(bits, u_set(1)), u_set(1024)));
    return v_select(u_lt(own, other), direction, v_sub(v_set(0), direction));
}

/// A push tile's running values, as a loop holds them in registers.
typedef struct push_sums {
    vshape own;
    vuint own_ids;
    vreal spacing, per_spacing, heading[3], blocked;
    vuint sums[3];
} push_sums;

KERNEL push_sums load_sums(const push_tile *pushes)
{
    return (push_sums){pushes->tile.shapes,
                       pushes->tile.ids,
                       v_set(pushes->spacing),
                       v_set(pushes->per_spacing),
                       {pushes->heading[0], pushes->heading[1], pushes->heading[2]},
                       pushes->blocked,
                       {pushes->sums[0], pushes->sums[1], pushes->sums[2]}};
}

KERNEL void store_sums(push_tile *pushes, const push_sums *sums, int dims)
{
    pushes->blocked = sums->blocked;
    EACH_AXIS (axis, dims)
        pushes->sums[axis] = sums->sums[axis];
}

/// Adds the push of one other agent in each of these lanes.
KERNEL void add_push(push_sums *all, const vshape *other, vuint other_id, vmask lanes, bool sized,
                     int dims)
{
    vreal spacing = all->spacing, per_spacing = all->per_spacing;
    if (sized) {
        spacing = v_add(spacing, v_add(all->own.radius, other->radius));
        per_spacing = v_div(v_set(PUSH_UNIT), spacing);
    }
    vreal away[3], squared = squared_gap(&all->own, other, false, dims);
    EACH_AXIS (axis, dims)
        away[axis] = v_sub(all->own.low[axis], other->low[axis]);
    vreal distance = v_sqrt(squared);
    // The squares decide, so that the root is off the path of the branch.
    vmask close =
        m_and(m_and(lanes, u_ne(all->own_ids, other_id)), v_lt(squared, v_mul(spacing, spacing)));
    vmask stacked = m_and(close, v_lt(squared, v_set(REAL_TINY * REAL_TINY)));
    vreal scale = v_sub(v_div(v_set(PUSH_UNIT), distance), per_spacing);
    if (UNLIKELY(m_any(stacked))) {
        vreal length = v_set(0);
        EACH_AXIS (axis, dims) {
            away[axis] =
                v_select(stacked, parting_direction(all->own_ids, other_id, axis), away[axis]);
            length = v_add(length, v_mul(away[axis], away[axis]));
        }
        distance = v_select(stacked, v_sqrt(length), distance);
        scale = v_select(stacked, v_div(v_set(PUSH_UNIT), distance), scale);
    }
    // A neighbour at the side blocks too, or a crowd that closes in on a point is squeezed.
    vreal against = distance;
    EACH_AXIS (axis, dims) {
        vreal push = v_select(close, v_mul(away[axis], scale), v_set(0));
        all->sums[axis] = u_add(all->sums[axis], u_truncate(push));
        against = v_sub(against, v_mul(away[axis], all->heading[axis]));
    }
    all->blocked = v_max(all->blocked, v_select(close, v_mul(against, scale), v_set(0)));
}

KERNEL void add_pushes(push_tile *pushes, size_t first, size_t end, bool sized, int dims)
{
    const filter wanted = pushes->tile.probe.filter;
    const columns items = *pushes->tile.probe.items;
    push_sums sums = load_sums(pushes);
    for (size_t slot = first; slot < end; slot++) {
        if (wanted.strict && !is_wanted(&wanted, &items, slot))
            continue;
        vshape other = repeat_shape(&items, slot, sized, dims);
        add_push(&sums, &other, u_set(items.id[slot]), m_first(LANES), sized, dims);
    }
    store_sums(pushes, &sums, dims);
}

/// For a tile with no filter, whose sums are far from a flush.
KERNEL void add_window_pushes(push_tile *pushes, const window *windows, uint32_t count, bool sized,
                              int dims)
{
    const columns items = *pushes->tile.probe.items;
    push_sums sums = load_sums(pushes);
    for (uint32_t at = 0; at < count; at++) {
        window runs = windows[at];
        for (int step = 0; step < FIRST_WINDOW_STEPS || m_any(u_lt(runs.next, runs.end)); step++) {
            vshape other = pick_shapes(&items, &runs, sized, dims);
            add_push(&sums, &other, u_pick(items.id + runs.base, runs.next),
                     u_lt(runs.next, runs.end), sized, dims);
            runs.next = u_add(runs.next, u_set(1));
        }
    }
    store_sums(pushes, &sums, dims);
}

KERNEL void push_run(probe *query, uint32_t first, uint32_t end, bool sized, int dims)
{
    push_tile *pushes = (push_tile *)query;
    while (first < end) {
        uint32_t count = MIN(end - first, PUSHES_PER_FLUSH - pushes->unflushed);
        add_pushes(pushes, first, first + count, sized, dims);
        first += count;
        if (UNLIKELY((pushes->unflushed += count) == PUSHES_PER_FLUSH))
            flush_pushes(pushes);
    }
}

DEFINE_VISITORS(push_points, push_run, false);
DEFINE_VISITORS(push_spheres, push_run, true);

static void clear_pushes(probe *query)
{
    push_tile *pushes = (push_tile *)query;
    pushes->sums[0] = pushes->sums[1] = pushes->sums[2] = u_set(0);
    pushes->blocked = v_set(0);
    pushes->unflushed = 0;
    pushes->flushed = false;
}

/// The sum on one axis, in units of a full push.
KERNEL vreal total_push(const push_tile *pushes, int axis)
{
    vreal total = v_from_int(pushes->sums[axis]);
    if (UNLIKELY(pushes->flushed)) {
        uint32_t sums[LANES];
        real totals[LANES];
        u_store(sums, pushes->sums[axis]);
        for (int lane = 0; lane < LANES; lane++)
            totals[lane] = (real)(pushes->totals[axis][lane] + (int32_t)sums[lane]);
        total = v_load(totals);
    }
    return v_mul(total, v_set(1 / PUSH_UNIT));
}
