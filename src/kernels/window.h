// Where cells hold an item or two, a vector of askers reads its runs side by side. Their runs in
// one row of cells lie within two vectors of slots, a window, from which each lane picks its own
// next candidate: a few steps then serve all lanes.

/// Each lane's run, counted from slot `base`.
typedef struct window {
    size_t base;
    vuint next, end;
} window;

/// table[place] in each lane, where no place is above `most`. Two picks are quicker than a gather.
KERNEL vuint look_up(const uint32_t *table, vuint places, uint32_t most)
{
    if (most >= 4 * LANES)
        return u_gather(table, places);
    return u_select(u_lt(places, u_set(2 * LANES)), u_pick(table, places),
                    u_pick(table + 2 * LANES, places));
}

/// Looks up each lane's run of `width` keys, from its place in a table of starts. They must all lie
/// in the window that begins with the first start.
KERNEL window open_window(const uint32_t *starts, vuint places, uint32_t most, uint32_t width)
{
    vuint base = u_set(*starts);
    return (window){*starts, u_sub(look_up(starts, places, most), base),
                    u_sub(look_up(starts + width, places, most), base)};
}

KERNEL vshape pick_shapes(const columns *items, const window *runs, bool spheres, int dims)
{
    vshape shapes = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, 0);
    EACH_AXIS (axis, dims)
        shapes.low[axis] = shapes.high[axis] = v_pick(items->low[axis] + runs->base, runs->next);
    if (spheres)
        shapes.radius = v_pick(items->radius + runs->base, runs->next);
    return shapes;
}

/// Steps taken unchecked. Runs differ in length, and a step costs less than a wrong guess.
enum { FIRST_WINDOW_STEPS = 4 };
