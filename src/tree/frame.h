// The frame and the root that the options ask for.

/// The smallest cell that holds a box, and the given bounds if there are any.
static region root_round(const frame *space, const bounds *box)
{
    double low[3] = {0}, high[3] = {0};
    bool empty = box->low[0] > box->high[0];
    for (int axis = 0; axis < space->dims; axis++) {
        low[axis] = empty ? 0 : framed(space, box->low[axis], axis);
        high[axis] = empty ? 0 : framed(space, box->high[axis], axis);
        if (space->given) {
            low[axis] = MIN(low[axis], 0);
            high[axis] = MAX(high[axis], 1 - DBL_EPSILON / 2);
        }
    }
    return region_round(low, high, space->dims);
}

static bool root_holds(const skeleton *bones, const bounds *box)
{
    for (int axis = 0; axis < bones->space.dims; axis++) {
        double corner = bones->root.corner[axis];
        if (framed(&bones->space, box->low[axis], axis) < corner ||
            framed(&bones->space, box->high[axis], axis) >=
                corner + power_of_two(bones->root.level))
            return false;
    }
    return true;
}

static double longest_side(const double *low, const double *high, int dims)
{
    double longest = 0;
    for (int axis = 0; axis < dims; axis++)
        longest = MAX(longest, high[axis] - low[axis]);
    return longest;
}

/// `stretch` scales each axis by a power of two. With `roomy`, a root that has to be fixed leaves
/// space for items to come.
static void choose_frame(skeleton *bones, const source *from, const double *stretch, bool roomy)
{
    const closeby_options *options = &from->index->options;
    const bounds *centers = &from->survey.centers;
    int dims = from->dims;
    double low[3] = {0}, high[3] = {0};
    for (int axis = 0; axis < dims; axis++) {
        low[axis] = (real)options->bounds_min[axis];
        high[axis] = (real)options->bounds_max[axis];
    }
    double side = longest_side(low, high, dims);
    if (side == 0 && options->max_depth && from->survey.valid) {
        // A depth limit needs a root to count from: the square round the items.
        for (int axis = 0; axis < dims; axis++)
            side = MAX(side, (double)centers->high[axis] - centers->low[axis]);
        for (int axis = 0; axis < dims; axis++)
            low[axis] = high[axis] = centers->low[axis] - (roomy ? side / 2 : 0);
        side *= roomy ? 2 : 1;
    }
    frame *space = &bones->space;
    bool sized = from->items->boxes || from->items->radius;
    *space = (frame){.given = side > 0,
                     .finest = FINEST_LEVEL,
                     .dims = dims,
                     .straddle = sized ? options->straddle : 0};
    for (int axis = 0; axis < dims; axis++) {
        space->origin[axis] = space->given ? low[axis] : 0;
        space->unit[axis] = !space->given            ? stretch[axis]
                            : high[axis] > low[axis] ? high[axis] - low[axis]
                                                     : side;
        if (options->min_cell_size > 0) {
            int level = level_above(options->min_cell_size / space->unit[axis] * (1 - DBL_EPSILON));
            space->finest = MAX(space->finest, MIN(level, TOP_LEVEL - 1));
        }
    }
    if (options->max_depth) {
        bones->root = root_round(space, centers);
        space->finest = MAX(space->finest, bones->root.level - (int)MIN(options->max_depth, 1000));
    }
}
