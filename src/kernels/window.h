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

/// Looks up the runs of `width` keys, in a table of starts. Returns false if they do not all lie in
/// the window that begins with the run of `first_key`.
KERNEL bool open_window(window *runs, const uint32_t *starts, uint32_t first_key, vuint keys,
                        uint32_t width)
{
    runs->base = starts[first_key];
    runs->next = u_sub(u_gather(starts, keys), u_set((uint32_t)runs->base));
    runs->end = u_sub(u_gather(starts + width, keys), u_set((uint32_t)runs->base));
    return !m_any(m_or(u_lt(u_set(2 * LANES), runs->next), u_lt(u_set(2 * LANES), runs->end)));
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
