// Choosing a structure, from the options and a sample of the items.

typedef struct plan {
    uint32_t structure;
    const char *reason;
    cell_form cell;
    double company;
    real half_size;    ///< Larger items are oversize in a grid.
    double stretch[3]; ///< Of a tree's cells.
} plan;

/// Measures sized items. Returns whether they are alike enough for a grid.
static bool measure_sizes(const sample *picked, plan *chosen)
{
    enum { IGNORED = 3 };
    const source *from = picked->from;
    double sides[3] = {0}, largest[IGNORED + 1] = {0}, total = 0;
    for (uint32_t at = 0; at < picked->count; at++) {
        bounds box = bounds_of(from->items, picked->rows[at], from->dims);
        double side = 0;
        for (int axis = 0; axis < from->dims; axis++) {
            sides[axis] += (double)box.high[axis] - box.low[axis];
            side = MAX(side, (double)box.high[axis] - box.low[axis]);
        }
        total += side;
        for (int rank = 0; rank <= IGNORED; rank++) {
            double kept = MAX(largest[rank], side);
            side = MIN(largest[rank], side);
            largest[rank] = kept;
        }
    }
    chosen->half_size = MIN(from->survey.half_size, (real)largest[IGNORED]);
    // Items that are long on one axis are parted across it first.
    double shortest = MIN(sides[0], MIN(sides[1], sides[from->dims - 1])) / MAX(picked->count, 1);
    shortest = MAX(shortest, size_for_cells(from, from->survey.valid, 0) / 64);
    for (int axis = 0; axis < from->dims; axis++) {
        int level = level_above(sides[axis] / MAX(picked->count, 1) / shortest) - 1;
        chosen->stretch[axis] =
            level > 3 && !from->index->options.min_cell_size ? power_of_two(MIN(level, 40)) : 1;
    }
    return from->survey.half_size * (double)picked->count <= total;
}

/// Whether some layer is so rare that a grid would have to search far for it.
static bool has_rare_layer(const sample *picked)
{
    const columns *items = picked->from->items;
    uint32_t rows = picked->from->roster->rows;
    if (!items->layers || picked->from->survey.valid < 1 << 14)
        return false;
    uint32_t once = 0, twice = 0, lanes[LANES];
    for (uint32_t at = 0; at < picked->count; at++) {
        twice |= once & items->layers[picked->rows[at]];
        once |= items->layers[picked->rows[at]];
    }
    vuint used = u_set(0);
    for (uint32_t row = 0; row < rows; row += LANES) {
        vmask live =
            m_and(m_first(rows - row), v_lt(v_load(items->low[0] + row), v_set(REAL_INFINITY)));
        used = u_or(used, u_select(live, u_load(items->layers + row), u_set(0)));
    }
    u_store(lanes, used);
    for (int lane = 0; lane < LANES; lane++)
        if (lanes[lane] & ~twice)
            return true;
    return false;
}

static plan choose(plan chosen, uint32_t structure, const char *reason)
{
    chosen.structure = structure;
    chosen.reason = reason;
    return chosen;
}

/// The structure that the options ask for, outright or by tuning it; or CLOSEBY_AUTO.
static uint32_t requested_structure(const closeby_options *options)
{
    if (options->structure != CLOSEBY_AUTO && options->structure != CLOSEBY_HYBRID)
        return options->structure;
    if (options->cell_size > 0)
        return CLOSEBY_GRID;
    bool tuned =
        options->capacity || options->max_depth || options->min_cell_size > 0 || options->straddle;
    return tuned && options->structure == CLOSEBY_AUTO ? CLOSEBY_TREE : CLOSEBY_AUTO;
}

/// The measured count up to which a scan beats building anything.
static uint32_t most_scanned(int dims, bool sized, cb_purpose purpose)
{
    uint32_t in_floats = purpose.crowd ? 48 : sized ? 224 : dims == 3 ? 176 : 112;
    return REAL_BITS == 32 ? in_floats : in_floats * 9 / 16;
}

static plan make_plan(const source *from, const stock *all, cb_purpose purpose)
{
    const closeby_options *options = &from->index->options;
    uint32_t requested = requested_structure(options), count = from->survey.valid;
    bool sized = from->items->boxes || from->items->radius;
    plan chosen = {.cell.size = options->cell_size > 0 ? options->cell_size
                                : purpose.radius > 0   ? purpose.radius
                                                       : 1,
                   .stretch = {1, 1, 1}};
    const char *asked = "the options ask for it";
    if (!requested && count <= most_scanned(from->dims, sized, purpose))
        return choose(chosen, CLOSEBY_SCAN, "there are so few items that a scan is quickest");
    if (requested == CLOSEBY_SCAN || !count || (requested == CLOSEBY_TREE && !from->items->boxes))
        return choose(chosen, requested, asked);

    sample picked = take_sample(from, all);
    bool alike = !sized || measure_sizes(&picked, &chosen);
    if (requested == CLOSEBY_TREE)
        return choose(chosen, requested, asked);
    if (!requested && sized && !(alike && purpose.within))
        return choose(chosen, CLOSEBY_TREE,
                      alike ? "the items have size, and there is no radius hint"
                            : "the items differ in size");
    if (!(options->cell_size > 0))
        chosen.cell =
            choose_cells((sizing){&picked, purpose, 2.0 * chosen.half_size, requested, 0});
    chosen.company = estimate_company(&picked, chosen.cell, true);
    if (requested)
        return choose(chosen, requested, asked);
    if (has_rare_layer(&picked))
        return choose(chosen, CLOSEBY_TREE, "a layer is rare, and a tree finds it quickly");
    if (purpose.within)
        return chosen.company > MAX_COMPANY
                   ? choose(chosen, CLOSEBY_TREE, "cells of the hinted size would be crowded")
                   : choose(chosen, CLOSEBY_GRID, "cells of about the hinted size are not crowded");
    return chosen.company > MAX_COMPANY / 2
               ? choose(chosen, CLOSEBY_TREE,
                        "there is no radius hint, and the density is very uneven")
               : choose(chosen, CLOSEBY_GRID,
                        "there is no radius hint, but the density is even enough for a grid");
}
