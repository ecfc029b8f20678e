// An item's code: the children that it takes at the next few steps, as one number to sort by.

typedef struct builder {
    const source *from;
    const stock *all;
    skeleton *bones;
    uint32_t capacity, entries;
    uint32_t *order; ///< Rows, with their piece numbers.
    uint32_t *table; ///< Two words for each entry.
    uint32_t node_room, round_first;
    uint64_t nodes;
} builder;

/// How a range of entries is coded.
typedef struct coding {
    int step; ///< The first.
    region cell;
    int levels, bits;
    uint32_t first;         ///< The range's first entry.
    const uint32_t *starts; ///< For each code, counted from `first`.
} coding;

static place place_of_entry(const builder *job, uint32_t at)
{
    uint32_t row = job->order[at] & ROW_MASK;
    return place_of(&job->bones->space, job->from->items, row, job->order[at] >> ROW_BITS,
                    id_of_row(job->from->roster, row));
}

static bounds centers_of_entries(const builder *job, uint32_t first, uint32_t end)
{
    if (end - first == job->entries)
        return job->from->survey.centers;
    bounds box = NO_BOUNDS;
    const columns items = *job->from->items;
    for (int axis = 0; axis < job->from->dims; axis++) {
        real low = REAL_INFINITY, high = -REAL_INFINITY;
        for (uint32_t at = first; at < end; at++) {
            real center = center_of(&items, job->order[at], axis);
            low = MIN(low, center);
            high = MAX(high, center);
        }
        box.low[axis] = low;
        box.high[axis] = high;
    }
    return box;
}

/// Finds the first step at which entries [first, end) part, and how many more fit in a code.
static coding choose_coding(const builder *job, uint32_t first, uint32_t end)
{
    const frame *space = &job->bones->space;
    int dims = space->dims, width = dims;
    coding code = {.step = NO_STEP, .first = first};
    if (space->straddle) {
        place sample = place_of_entry(job, first);
        for (uint32_t at = first + 1; at < end; at++) {
            place other = place_of_entry(job, at);
            int step = parting_step(&sample, &other, dims);
            code.step = MAX(code.step, step);
        }
        if (!is_id_step(code.step)) {
            code.cell.level = level_of_step(code.step);
            code.step |= 1;
            width++;
        }
    } else {
        bounds box = centers_of_entries(job, first, end);
        double low[3], high[3];
        for (int axis = 0; axis < dims; axis++) {
            low[axis] = framed(space, box.low[axis], axis);
            high[axis] = framed(space, box.high[axis], axis);
        }
        code.cell = region_round(low, high, dims);
        if (code.cell.centered || code.cell.level > space->finest) {
            code.step = 2 * (code.cell.centered ? TOP_LEVEL : code.cell.level);
        } else {
            uint32_t sample = id_of_row(job->from->roster, job->order[first]), varying = 0;
            for (uint32_t at = first; at < end; at++)
                varying |= sample ^ id_of_row(job->from->roster, job->order[at]);
            code.step = FIRST_ID_STEP + HIGHEST_BIT(varying) / dims;
        }
    }
    int available = is_id_step(code.step)          ? code.step - FIRST_ID_STEP + 1
                    : code.cell.level == TOP_LEVEL ? 1
                                                   : code.cell.level - space->finest;
    code.levels = MIN(HIGHEST_BIT(2 * (uint64_t)(end - first) - 1), 28) / width;
    code.levels = MAX(MIN(code.levels, available), 1);
    code.bits = code.levels * width;
    return code;
}

/// Moves bit i to bit i * dims.
KERNEL vuint spread_bits(vuint value, int dims)
{
    static const uint32_t masks[2][4] = {{0x00FF00FF, 0x0F0F0F0F, 0x33333333, 0x55555555},
                                         {0x030000FF, 0x0300F00F, 0x030C30C3, 0x09249249}};
    UNROLLED_FOR (int round = 0; round < 4; round++) {
        value = u_or(value, u_shift_left(value, (8 >> round) * (dims - 1)));
        value = u_and(value, u_set(masks[dims - 2][round]));
    }
    return value;
}

enum { CODE_BLOCK = 256 };

/// The number of the code's smallest cell that holds each coordinate, as cell_number would give it.
static void number_cells(const frame *space, const coding *code, int axis, const real *centers,
                         uint32_t count, uint32_t *numbers)
{
    int level = code->cell.level - code->levels;
    double corner = code->cell.corner[axis];
    if (space->given) {
        for (uint32_t at = 0; at < count; at++)
            numbers[at] =
                cell_number(framed(space, centers[at], axis), level) - cell_number(corner, level);
        return;
    }
    // Subtracting the corner is exact, except from the coordinates just below 0.
    double origin = corner < 0 && -corner <= power_of_two(code->cell.level) ? 0 : corner;
    vreal per_unit = v_set((real)(1 / space->unit[axis])),
          scale = v_set((real)power_of_two(-level));
    vuint bias = u_set(cell_number(origin - corner, level));
    for (uint32_t at = 0; at < count; at += LANES) {
        vreal framed_at = v_mul(v_load(centers + at), per_unit);
        framed_at = v_select(v_lt(v_abs(framed_at), v_set((real)power_of_two(FINEST_LEVEL))),
                             v_set(0), framed_at);
        u_store(numbers + at,
                u_add(u_floor(v_mul(v_sub(framed_at, v_set((real)origin)), scale)), bias));
    }
}

KERNEL void code_centers(const builder *job, const coding *code, uint32_t first, uint32_t count,
                         uint32_t *codes, int dims)
{
    const columns items = *job->from->items;
    const uint32_t *rows = job->order + first;
    bool in_order = rows[count - 1] - rows[0] == count - 1 && !items.boxes;
    uint32_t numbers[3][CODE_BLOCK];
    for (int axis = 0; axis < dims; axis++) {
        real centers[CODE_BLOCK + LANES];
        for (uint32_t at = 0; !in_order && at < count; at++)
            centers[at] = center_of(&items, rows[at], axis);
        if (in_order)
            memcpy(centers, items.low[axis] + rows[0], count * sizeof(real));
        v_store(centers + count, v_set(centers[0]));
        number_cells(&job->bones->space, code, axis, centers, count, numbers[axis]);
    }
    for (uint32_t at = 0; at < count; at += LANES) {
        vuint joined = u_set(0);
        EACH_AXIS (axis, dims)
            joined =
                u_or(joined, u_shift_left(spread_bits(u_load(numbers[axis] + at), dims), axis));
        u_store(numbers[0] + at, joined);
    }
    memcpy(codes, numbers[0], count * sizeof *codes);
}

static uint32_t code_straddler(const place *item, const coding *code, int dims)
{
    uint32_t bits = 0;
    for (int level = code->cell.level; level > code->cell.level - code->levels; level--)
        bits = bits << (dims + 1) |
               (item->stop < level ? 1u << dims | child_at(item, 2 * level, dims) : 0);
    return bits;
}

typedef struct coding_job {
    const builder *build;
    const coding *code;
} coding_job;

static void code_entries(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const builder *job = ((const coding_job *)context)->build;
    const coding *code = ((const coding_job *)context)->code;
    int dims = job->from->dims;
    uint32_t *codes = scratch_words(job->all, job->entries, 0);
    first += code->first;
    end += code->first;
    if (is_id_step(code->step)) {
        int shift = dims * (code->step - FIRST_ID_STEP + 1) - code->bits;
        for (uint32_t at = first; at < end; at++)
            codes[at] = id_of_row(job->from->roster, job->order[at] & ROW_MASK) >> shift &
                        ((1u << code->bits) - 1);
    } else if (job->bones->space.straddle) {
        for (uint32_t at = first; at < end; at++) {
            place item = place_of_entry(job, at);
            codes[at] = code_straddler(&item, code, dims);
        }
    } else {
        for (uint32_t at = first; at < end; at += CODE_BLOCK)
            WITH_DIMS(dims, code_centers, job, code, at, MIN(end - at, CODE_BLOCK), codes + at);
    }
}
