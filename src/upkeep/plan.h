// Choosing a structure and a cell size, from a fixed sample of the items. A sample of about the
// square root of their number has enough pairs in one cell to tell how crowded cells would be.

enum {

    /// With more company than this, a grid is as slow as a tree, or its hint is far too large.
    MAX_COMPANY = 48
};

typedef struct plan {
    uint32_t structure;
    const char *reason;
    double cell_size, company;
    real half_size;    ///< Larger items are oversize in a grid.
    double stretch[3]; ///< Of a tree's cells.
} plan;

typedef struct sample {
    const source *from;
    uint32_t *rows, count;
    uint32_t *table, table_bits; ///< A tag and a count for each entry.
} sample;

/// Steps through the rows by gaps of about a geometric distribution. Any two rows are then as
/// likely to be taken as any others, though input in spatial order has its neighbours side by side.
static sample take_sample(const source *from, const stock *all)
{
    uint32_t rows = from->roster->rows, most = rows / 4 + 16, random = 0;
    sample picked = {from, all->scratch.data, 0, NULL, 1};
    double mean_gap = MAX(sqrt(from->survey.valid) / 2, 2);
    for (uint64_t row = 0; picked.count < most; row++) {
        random = random * 0x2C9277B5u + 0xAC564B05u;
        // The bits of a number are close to its logarithm.
        double halvings = 1023 + 32 - (double)(int64_t)bits_of(random + 1.0) * 0x1p-52;
        if ((row += (uint32_t)(halvings * 0.667 * (mean_gap - 0.5))) >= rows)
            break;
        picked.rows[picked.count] = (uint32_t)row;
        for (int column = 1; column < from->items->real_count; column++)
            PREFETCH(from->items->reals[column] + row);
        picked.count += !is_hole(from->items, (uint32_t)row);
    }
    picked.table = picked.rows + picked.count;
    while (1u << picked.table_bits < 2 * picked.count)
        picked.table_bits++;
    return picked;
}

/// Estimates how many others share an item's cell; or with `by_key`, its key.
static double estimate_company(const sample *picked, double cell_size, bool by_key)
{
    const source *from = picked->from;
    grid cells;
    shape_grid(&cells, cell_size, &from->survey.centers, from->survey.valid, from->dims);
    uint32_t mask = (1u << picked->table_bits) - 1;
    uint32_t *tags = picked->table, *counts = tags + mask + 1;
    memset(counts, 0, ((size_t)mask + 1) * sizeof *counts);
    uint64_t pairs = 0;
    for (uint32_t at = 0; at < picked->count; at++) {
        int64_t cell[3];
        item_cell(&cells, from->items, picked->rows[at], cell, from->dims);
        uint64_t mixed = by_key ? key_of(&cells, cell, from->dims)
                                : (uint64_t)cell[0] + (uint64_t)cell[1] * 0xD1B54A32D192ED03u +
                                      (uint64_t)cell[2] * 0x8CB92BA72F3D8DD7u;
        uint32_t tag = (uint32_t)((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15u >> 32);
        uint32_t entry = tag >> (32 - picked->table_bits);
        while (counts[entry] && tags[entry] != tag)
            entry = (entry + 1) & mask;
        tags[entry] = tag;
        pairs += counts[entry]++;
    }
    double count = MAX(picked->count, 2);
    return 2.0 * (double)pairs * from->survey.valid / (count * (count - 1));
}

/// The cell size at which the items' bounds hold about so many cells.
static double size_for_cells(const source *from, double cells)
{
    const bounds *box = &from->survey.centers;
    double small = 1e-30, large = 1e-30;
    for (int axis = 0; axis < from->dims; axis++)
        large = MAX(large, 2 * ((double)box->high[axis] - box->low[axis]));
    small = MAX(small, large / (4 * cells));
    while (large > small * 1.05) {
        double size = sqrt(small * large), volume = 1;
        for (int axis = 0; axis < from->dims; axis++)
            volume *= ((double)box->high[axis] - box->low[axis]) / size + 1;
        *(volume > cells ? &small : &large) = size;
    }
    return large;
}

static bool is_hashed_at(const source *from, double cell_size)
{
    grid cells;
    shape_grid(&cells, cell_size, &from->survey.centers, from->survey.valid, from->dims);
    return cells.hashed;
}

/// Cells that are nearly all empty gain nothing, and would make a wider query slow. Returns the
/// largest size that gives items little more company.
static double widen_lonely_cells(const sample *picked, double cell_size)
{
    double roomy = size_for_cells(picked->from, 2.0 * picked->from->survey.valid);
    // A small sample would mislead more often than cells this close to the hint would help.
    if (picked->count < 128 && picked->from->dims == 2 && roomy < 4 * cell_size)
        return cell_size;
    if (roomy <= cell_size || estimate_company(picked, roomy, false) < 4)
        return MAX(roomy, cell_size);
    double most = MAX(estimate_company(picked, cell_size, false) + 3, 4);
    int good = 0, bad = level_above(roomy / cell_size);
    for (int doublings = 1; good + 1 < bad; doublings = (good + bad) / 2) {
        bool lonely = estimate_company(picked, cell_size * power_of_two(doublings), false) < most;
        *(lonely ? &good : &bad) = doublings;
    }
    return cell_size * power_of_two(good);
}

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
    shortest = MAX(shortest, size_for_cells(from, from->survey.valid) / 64);
    for (int axis = 0; axis < from->dims; axis++) {
        int level = level_above(sides[axis] / MAX(picked->count, 1) / shortest) - 1;
        chosen->stretch[axis] =
            level > 3 && !from->index->options.min_cell_size ? power_of_two(MIN(level, 40)) : 1;
    }
    return from->survey.half_size * (double)picked->count <= total;
}

static void choose_cell_size(const sample *picked, cb_purpose purpose, bool fixed_structure,
                             plan *chosen)
{
    const source *from = picked->from;
    double wanted = from->dims == 2 ? 2.5 : 4.0;
    double size = purpose.radius + 2.0 * chosen->half_size;
    if (purpose.within && size > 0) {
        // A grid that was asked for keeps the hint, unless a lattice makes its cells share keys.
        bool sparse = is_hashed_at(from, size);
        if (sparse && (!fixed_structure || estimate_company(picked, size, true) > MAX_COMPANY))
            size = widen_lonely_cells(picked, size);
        // Cells of twice the radius make a query read four runs and not nine, if longer ones.
        if (!fixed_structure && !purpose.crowd && from->dims == 3 && size == purpose.radius &&
            estimate_company(picked, 2 * size, false) < (sparse ? 40 : 14))
            size *= 2;
    } else {
        size = MAX(size, size_for_cells(from, from->survey.valid / wanted));
        // Where the density is uneven, most items are in the denser parts.
        if (estimate_company(picked, size, false) > 4 * wanted)
            size =
                MAX(2.0 * chosen->half_size, size_for_cells(from, from->survey.valid * 3 / wanted));
        double smaller = size;
        for (int round = 0; fixed_structure && round < 32 && smaller > 2.0 * chosen->half_size;
             round++, smaller /= 2)
            if (estimate_company(picked, smaller, false) < 6 * wanted) {
                size = smaller;
                break;
            }
    }
    chosen->cell_size = size;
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
    plan chosen = {.cell_size = options->cell_size > 0 ? options->cell_size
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
        choose_cell_size(&picked, purpose, requested, &chosen);
    chosen.company = estimate_company(&picked, chosen.cell_size, true);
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
