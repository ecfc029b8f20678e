// Choosing the size and form of a grid's cells.

/// With more company than this, a grid is as slow as a tree, or its hint is far too large.
enum { MAX_COMPANY = 48 };

/// Cells that are being chosen.
typedef struct sizing {
    const sample *picked;
    cb_purpose purpose;
    double item_size;
    bool requested; ///< Whether the options ask for the grid.
    int pillar_axis;
} sizing;

static double company_at(const sizing *fit, double cell_size)
{
    return estimate_company(fit->picked, (cell_form){cell_size, fit->pillar_axis}, false);
}

/// The cell size at which the items' bounds hold about so many cells.
static double size_for_cells(const source *from, double cells, int pillar_axis)
{
    double sides[3] = {0}, small = 1e-30, large = 1e-30;
    for (int axis = 0; axis < from->dims; axis++) {
        if (!axis || axis != pillar_axis)
            sides[axis] = (double)from->survey.centers.high[axis] - from->survey.centers.low[axis];
        large = MAX(large, 2 * sides[axis]);
    }
    small = MAX(small, large / (4 * cells));
    while (large > small * 1.05) {
        double size = sqrt(small * large), volume = 1;
        for (int axis = 0; axis < from->dims; axis++)
            volume *= sides[axis] / size + 1;
        *(volume > cells ? &small : &large) = size;
    }
    return large;
}

static bool is_hashed_at(const source *from, cell_form form)
{
    grid cells;
    shape_grid(&cells, form, &from->survey.centers, from->survey.valid, from->dims);
    return cells.hashed;
}

/// Cells that are nearly all empty gain nothing, and would make a wider query slow. Returns the
/// largest size that gives items little more company.
static double widen_lonely_cells(const sizing *fit, double cell_size)
{
    const source *from = fit->picked->from;
    double roomy = size_for_cells(from, 2.0 * from->survey.valid, fit->pillar_axis);
    // A small sample would mislead more often than cells this close to the hint would help.
    if (fit->picked->count < 128 && from->dims == 2 && roomy < 4 * cell_size)
        return cell_size;
    if (roomy <= cell_size || company_at(fit, roomy) < 4)
        return MAX(roomy, cell_size);
    double most = MAX(company_at(fit, cell_size) + 3, 4);
    int good = 0, bad = level_above(roomy / cell_size);
    for (int doublings = 1; good + 1 < bad; doublings = (good + bad) / 2) {
        bool lonely = company_at(fit, cell_size * power_of_two(doublings)) < most;
        *(lonely ? &good : &bad) = doublings;
    }
    return cell_size * power_of_two(good);
}

static bool has_cubes(const sizing *fit)
{
    return fit->picked->from->dims == 3 && !fit->pillar_axis;
}

static double size_from_hint(const sizing *fit, double size)
{
    cell_form hinted = {size, fit->pillar_axis};
    bool sparse = is_hashed_at(fit->picked->from, hinted);
    // A grid that was asked for keeps the hint, unless a lattice makes its cells share keys.
    if (sparse && (!fit->requested || estimate_company(fit->picked, hinted, true) > MAX_COMPANY))
        size = widen_lonely_cells(fit, size);
    // Cubes of twice the radius make a query read four runs and not nine, if longer ones.
    if (!fit->requested && !fit->purpose.crowd && has_cubes(fit) && size == fit->purpose.radius &&
        company_at(fit, 2 * size) < (sparse ? 40 : 14))
        size *= 2;
    // With whole-number positions, every search would otherwise end just over a border.
    return fit->requested ? size : size * (1 + 0x1p-10);
}

static double size_from_spacing(const sizing *fit, double least)
{
    const source *from = fit->picked->from;
    double wanted = has_cubes(fit) ? 4.0 : 2.5, cells = from->survey.valid / wanted;
    double size = MAX(least, size_for_cells(from, cells, fit->pillar_axis));
    // Where the density is uneven, most items are in the denser parts.
    if (company_at(fit, size) > 4 * wanted)
        size = MAX(fit->item_size, size_for_cells(from, 3 * cells, fit->pillar_axis));
    double smaller = size;
    for (int round = 0; fit->requested && round < 32 && smaller > fit->item_size;
         round++, smaller /= 2)
        if (company_at(fit, smaller) < 6 * wanted)
            return smaller;
    return size;
}

static cell_form fit_cells(const sizing *fit)
{
    double size = fit->purpose.radius + fit->item_size;
    bool hinted = fit->purpose.within && size > 0;
    return (cell_form){hinted ? size_from_hint(fit, size) : size_from_spacing(fit, size),
                       fit->pillar_axis};
}

/// The y or z axis, if most items are far closer to each other on it than across it; otherwise 0.
/// Their bounds would not tell, as one item may fly high or fall through the ground.
static int level_axis(const sample *picked)
{
    enum { PAIRS = 16 };
    uint32_t votes[3] = {0}, step = picked->count / (2 * PAIRS);
    for (uint32_t pair = 0; step && pair < PAIRS; pair++) {
        const columns *items = picked->from->items;
        uint32_t a = picked->rows[pair * step], b = picked->rows[(pair + PAIRS) * step];
        real gaps[3];
        for (int axis = 0; axis < 3; axis++)
            gaps[axis] = real_abs(items->low[axis][a] - items->low[axis][b]);
        for (int axis = 1; axis < 3; axis++)
            votes[axis] += 2 * gaps[axis] < MAX(gaps[0], gaps[3 - axis]);
    }
    return MAX(votes[1], votes[2]) < PAIRS * 3 / 4 ? 0 : votes[1] > votes[2] ? 1 : 2;
}

/// Items on a terrain lie in a sheet, where pillars hold little more than cubes do, and a query
/// reads three runs of them and not nine.
static cell_form choose_cells(sizing plain)
{
    sizing upright = plain;
    if (has_cubes(&plain) && !plain.requested)
        upright.pillar_axis = level_axis(plain.picked);
    if (!upright.pillar_axis)
        return fit_cells(&plain);
    cell_form pillars = fit_cells(&upright);
    double size = pillars.size, company = company_at(&upright, size);
    // The comparison needs enough pairs of the sample in one cell.
    if (company < 8)
        company = company_at(&upright, size *= 4);
    return company < 2 * company_at(&plain, size) ? pillars : fit_cells(&plain);
}
