// Where an item belongs in the tree.
//
// Positions are measured in a frame in which a cell of level L has side 2^L and corners at
// multiples of it, so centres are exact and all trees in a frame nest: a root grows by simply
// getting a parent. The cell of TOP_LEVEL is centred on 0, and holds everything.
//
// An item's way down is a series of steps, each of which picks a child. At each level it first
// either stays or goes on (step 2L + 1), and then takes a quadrant (step 2L). Once it has stayed,
// its id picks, digit by digit, which keeps the items of an unsplittable cell in id order. A node
// exists only for a step at which the items below it part.

enum {
    TOP_LEVEL = 63,
    /// Closer than this, positions are all at distance 0, or as good as.
    FINEST_LEVEL = REAL_BITS == 32 ? -76 : -128,
    FIRST_ID_STEP = 2 * FINEST_LEVEL - 32,
    NO_STEP = FIRST_ID_STEP - 1,
    MAX_TREE_HEIGHT = 2 * (TOP_LEVEL - FINEST_LEVEL) + 20
};

typedef struct frame {
    double origin[3], unit[3];
    bool given; ///< By bounds, which become the cell from 0 to 1. Otherwise it only scales exactly.
    int finest; ///< The level at which every item stays.
    uint32_t straddle;
    int dims;
} frame;

typedef struct place {
    double at[3];
    int stop; ///< The level at which the item stays.
    uint32_t id;
} place;

/// A cell. The root may be four or eight cells round 0, which stand for the top level.
typedef struct region {
    double corner[3];
    int level;
    bool centered;
} region;

KERNEL double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

KERNEL uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/// The lowest level whose side is more than `length`.
KERNEL int level_above(double length)
{
    return (int)(bits_of(fabs(length)) >> 52) - 1022;
}

KERNEL double framed(const frame *space, real coordinate, int axis)
{
    double at = (coordinate - space->origin[axis]) / space->unit[axis];
    if (space->given) {
        // The upper edge of the bounds belongs to them.
        at = at == 1 ? 1 - DBL_EPSILON / 2 : at;
        at = MAX(MIN(at, 0x1p61), -0x1p61);
    }
    return fabs(at) < power_of_two(FINEST_LEVEL) ? 0 : at;
}

KERNEL double unframed(const frame *space, double at, int axis)
{
    return space->origin[axis] + at * space->unit[axis];
}

/// The level of the smallest cell that holds both, on one axis.
KERNEL int common_level(double a, double b)
{
    if (a == b)
        return FINEST_LEVEL;
    if ((a < 0) != (b < 0))
        return TOP_LEVEL;
    // A negative cell includes its far edge, as a magnitude one step smaller would.
    uint64_t x = bits_of(fabs(a)) - (a < 0), y = bits_of(fabs(b)) - (b < 0);
    return (int)(MAX(x, y) >> 52) - 1022 - MAX(52 - HIGHEST_BIT(x ^ y), 0);
}

KERNEL int shared_level(const double *a, const double *b, int dims)
{
    int level = FINEST_LEVEL;
    for (int axis = 0; axis < dims; axis++) {
        int common = common_level(a[axis], b[axis]);
        level = MAX(level, common);
    }
    return level;
}

KERNEL double corner_at(double at, int level)
{
    return floor(at * power_of_two(-level)) * power_of_two(level);
}

/// The low 32 bits of the number of the cell at a level.
KERNEL uint32_t cell_number(double at, int level)
{
    double scaled = at * power_of_two(-level);
    if (UNLIKELY(fabs(scaled) >= 0x1p62))
        scaled -= corner_at(scaled, 32);
    int64_t whole = (int64_t)scaled;
    return (uint32_t)(whole - ((double)whole > scaled));
}

/// The first step at which two items take different children.
KERNEL int parting_step(const place *a, const place *b, int dims)
{
    int level = shared_level(a->at, b->at, dims), stop = MAX(a->stop, b->stop);
    if (level > stop)
        return 2 * level;
    if (a->stop != b->stop)
        return 2 * stop + 1;
    return a->id == b->id ? NO_STEP : FIRST_ID_STEP + HIGHEST_BIT(a->id ^ b->id) / dims;
}

KERNEL bool is_id_step(int step)
{
    return step < 2 * FINEST_LEVEL;
}

KERNEL int level_of_step(int step)
{
    return (step - (step & 1)) / 2;
}

/// The child that an item takes at a step.
KERNEL uint32_t child_at(const place *item, int step, int dims)
{
    if (is_id_step(step))
        return item->id >> dims * (step - FIRST_ID_STEP) & ((1u << dims) - 1);
    int level = level_of_step(step);
    if (step & 1)
        return item->stop < level;
    uint32_t child = 0;
    for (int axis = 0; axis < dims; axis++)
        child |=
            (level == TOP_LEVEL ? item->at[axis] >= 0 : cell_number(item->at[axis], level - 1) & 1)
            << axis;
    return child;
}

/// The smallest cell that holds both corners of a box.
static region region_round(const double *low, const double *high, int dims)
{
    region cell = {{0}, shared_level(low, high, dims), false};
    if (cell.level == TOP_LEVEL) {
        int half = FINEST_LEVEL;
        for (int axis = 0; axis < dims; axis++) {
            int below = common_level(MIN(low[axis], -DBL_MIN), -DBL_MIN),
                above = level_above(MAX(high[axis], 0));
            half = MAX(half, MAX(below, above));
        }
        return (region){
            {-power_of_two(half), -power_of_two(half), -power_of_two(half)}, half + 1, true};
    }
    for (int axis = 0; axis < dims; axis++)
        cell.corner[axis] = corner_at(low[axis], cell.level);
    return cell;
}

/// How an item is cut along the borders of cells of its own size.
typedef struct cutting {
    bounds box;
    double low[3], high[3]; ///< The box, framed.
    int level;
    uint32_t axes; ///< Those on which it is cut. Each piece's number is a subset of these bits.
} cutting;

static cutting cut_item(const frame *space, const columns *items, uint32_t slot)
{
    cutting cut = {.box = bounds_of(items, slot, space->dims), .level = space->finest};
    for (int axis = 0; axis < space->dims; axis++) {
        cut.low[axis] = framed(space, cut.box.low[axis], axis);
        cut.high[axis] = framed(space, cut.box.high[axis], axis);
        int level =
            level_above(((double)cut.box.high[axis] - cut.box.low[axis]) / space->unit[axis]);
        cut.level = MIN(MAX(cut.level, level), TOP_LEVEL - 1);
    }
    for (int axis = 0; axis < space->dims; axis++)
        cut.axes |= (uint32_t)(common_level(cut.low[axis], cut.high[axis]) > cut.level) << axis;
    return cut;
}

static bounds piece_bounds(const frame *space, const cutting *cut, uint32_t piece)
{
    bounds box = cut->box;
    for (uint32_t rest = cut->axes; rest; rest &= rest - 1) {
        int axis = (int)LOWEST_BIT(rest);
        double border = unframed(space, corner_at(cut->high[axis], cut->level), axis);
        (piece >> axis & 1 ? box.low : box.high)[axis] =
            (real)MAX(MIN(border, box.high[axis]), box.low[axis]);
    }
    return box;
}

/// Steps through the pieces of an item, starting from 0. Returns 0 after the last.
KERNEL uint32_t next_piece(uint32_t piece, uint32_t axes)
{
    return (piece - axes) & axes;
}

OUTLINE void place_straddler(const frame *space, const columns *items, uint32_t slot,
                             uint32_t piece, place *item)
{
    cutting cut = cut_item(space, items, slot);
    item->stop = cut.level;
    if (space->straddle == CLOSEBY_STRADDLE_PARENT) {
        int level = shared_level(cut.low, cut.high, space->dims);
        item->stop = MAX(level, space->finest);
    }
    for (int axis = 0; space->straddle == CLOSEBY_STRADDLE_EVERY && axis < space->dims; axis++)
        item->at[axis] = piece >> axis & 1 ? cut.high[axis] : cut.low[axis];
}

KERNEL place place_of(const frame *space, const columns *items, uint32_t slot, uint32_t piece,
                      uint32_t id)
{
    place item = {{0}, space->finest, id};
    EACH_AXIS (axis, 3)
        item.at[axis] =
            axis < 2 || space->dims == 3 ? framed(space, center_of(items, slot, axis), axis) : 0;
    if (UNLIKELY(space->straddle))
        place_straddler(space, items, slot, piece, &item);
    return item;
}

static place place_in_slot(const frame *space, const columns *items, uint32_t slot)
{
    return place_of(space, items, slot, items->row[slot] >> ROW_BITS, items->id[slot]);
}
