// Where cells hold an item or two, a vector of askers reads its runs side by side. Their runs in
// one row of cells lie within two vectors of slots, a window, from which each lane picks its own
// next candidate: a few steps then serve all lanes.

#ifndef SIMD_PICKS
/// Without instructions for it, picking would be slower than what it replaces, and is never
/// reached.
#define SIMD_PICKS 0
#define v_pick(window, places) ((void)(places), v_load(window))
#define u_pick(window, places) ((void)(places), u_load(window))
#define u_gather(table, places) ((void)(places), u_load(table))
#endif

/// Each lane's run, counted from slot `base`.
typedef struct window {
    size_t base;
    vuint next, end;
} window;

/// Looks up the runs of `width` keys, in a table of starts. They must all lie in the window that
/// begins with the run of `first_key`.
KERNEL window open_window(const uint32_t *starts, uint32_t first_key, vuint keys, uint32_t width)
{
    vuint base = u_set(starts[first_key]);
    return (window){starts[first_key], u_sub(u_gather(starts, keys), base),
                    u_sub(u_gather(starts + width, keys), base)};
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
