// Items lie in columns, one for each coordinate and tag. A position in them is a slot.

/// The low bits of the row column are the row; those above number the pieces of a cut item.
enum { ROW_BITS = 28 };
#define ROW_MASK ((1u << ROW_BITS) - 1)

/// A slot without an item has this row, and infinite coordinates, so that no query finds it.
#define HOLE UINT32_MAX

enum { MAX_REALS = 6 };
enum { ROW_WORD, ID_WORD, LAYERS_WORD, MEETS_WORD, MAX_WORDS };

typedef struct layout {
    uint32_t shape;
    int dims;
    bool has[MAX_WORDS];
} layout;

typedef struct columns {
    real *low[3];
    real *high[3];            ///< The same as `low`, except for boxes.
    real *radius;             ///< NULL, except for spheres.
    uint32_t *row, *id;       ///< The same column while ids are rows.
    uint32_t *layers, *meets; ///< NULL while all bits are set.
    bool boxes;
    // The same columns again, for code that treats them all alike. Unused words are NULL.
    int real_count;
    real *reals[MAX_REALS];
    uint32_t *words[MAX_WORDS];
} columns;

typedef struct store {
    columns items;
    layout layout;
    cb_buffer reals[MAX_REALS], words[MAX_WORDS];
} store;

KERNEL bool is_first_piece(uint32_t row)
{
    return row <= ROW_MASK;
}

static int count_reals(const layout *form)
{
    return form->shape == CLOSEBY_BOXES ? 2 * form->dims
                                        : form->dims + (form->shape == CLOSEBY_SPHERES);
}

/// Gives the columns in `reals` and `words` their names.
static void name_columns(columns *items, const layout *form)
{
    items->boxes = form->shape == CLOSEBY_BOXES;
    items->real_count = count_reals(form);
    for (int axis = 0; axis < form->dims; axis++) {
        items->low[axis] = items->reals[axis];
        items->high[axis] = items->reals[items->boxes ? form->dims + axis : axis];
    }
    items->radius = form->shape == CLOSEBY_SPHERES ? items->reals[form->dims] : NULL;
    for (int word = 0; word < MAX_WORDS; word++)
        if (!form->has[word])
            items->words[word] = NULL;
    items->row = items->words[ROW_WORD];
    items->id = form->has[ID_WORD] ? items->words[ID_WORD] : items->row;
    items->layers = items->words[LAYERS_WORD];
    items->meets = items->words[MEETS_WORD];
}

/// A copy of columns that hold points, in which a loop's tests for other shapes fold away.
KERNEL columns as_points(const columns *items, int dims)
{
    columns points = *items;
    points.boxes = false;
    points.radius = NULL;
    points.real_count = dims;
    EACH_AXIS (axis, dims)
        points.high[axis] = points.reals[axis] = points.low[axis];
    return points;
}

static void store_adopt(store *kept, layout form)
{
    kept->layout = form;
    for (int column = 0; column < MAX_REALS; column++)
        kept->items.reals[column] = kept->reals[column].data;
    for (int word = 0; word < MAX_WORDS; word++)
        kept->items.words[word] = kept->words[word].data;
    name_columns(&kept->items, &form);
}

/// Makes room for `slots` of a layout. The present layout and the first `keep` slots stay.
static bool store_reserve(store *kept, cb_heap *heap, const layout *form, uint64_t slots,
                          size_t keep)
{
    bool reserved = true;
    for (int column = 0; column < count_reals(form) && reserved; column++)
        reserved =
            cb_reserve(heap, &kept->reals[column], slots * sizeof(real), keep * sizeof(real));
    for (int word = 0; word < MAX_WORDS && reserved; word++)
        reserved =
            !form->has[word] ||
            cb_reserve(heap, &kept->words[word], slots * sizeof(uint32_t), keep * sizeof(uint32_t));
    store_adopt(kept, kept->layout);
    return reserved;
}

static void store_free(store *kept, cb_heap *heap)
{
    for (int column = 0; column < MAX_REALS; column++)
        cb_buffer_free(heap, &kept->reals[column]);
    for (int word = 0; word < MAX_WORDS; word++)
        cb_buffer_free(heap, &kept->words[word]);
}

KERNEL void copy_geometry(const columns *to, uint32_t slot, const columns *from, uint32_t source)
{
    for (int column = 0; column < to->real_count; column++)
        to->reals[column][slot] = from->reals[column][source];
}

KERNEL void copy_slot(const columns *items, uint32_t to, uint32_t from)
{
    copy_geometry(items, to, items, from);
    UNROLLED_FOR (int word = 0; word < MAX_WORDS; word++)
        if (items->words[word])
            items->words[word][to] = items->words[word][from];
}

/// Copies `count` items to their rows, passing over holes and later pieces. A tag that the source
/// lacks gets all bits.
static void scatter_items(const columns *to, const uint32_t *rows, const columns *from,
                          size_t count, bool with_tags)
{
    for (int column = 0; column < to->real_count; column++) {
        real *values = to->reals[column];
        const real *given = from->reals[column];
        for (size_t at = 0; at < count; at++)
            if (LIKELY(is_first_piece(rows[at])))
                values[rows[at]] = given[at];
    }
    for (int word = 0; with_tags && word < MAX_WORDS; word++)
        for (size_t at = 0; to->words[word] && at < count; at++)
            if (is_first_piece(rows[at]))
                to->words[word][rows[at]] = from->words[word] ? from->words[word][at] : UINT32_MAX;
}

KERNEL real hole_value(const columns *items, int column)
{
    return items->reals[column] == items->radius ? 0 : REAL_INFINITY;
}

KERNEL void make_hole(const columns *items, uint32_t slot)
{
    for (int column = 0; column < items->real_count; column++)
        items->reals[column][slot] = hole_value(items, column);
    if (items->row)
        items->row[slot] = HOLE;
}

/// Puts a vector of holes after the last slot, which loops may then read without a mask.
KERNEL void pad_with_holes(const columns *items, uint32_t slots)
{
    for (int column = 0; column < items->real_count; column++)
        v_store(items->reals[column] + slots, v_set(hole_value(items, column)));
    // Only the row matters, but a memory checker cannot tell that the others do not.
    for (int word = 0; word < MAX_WORDS; word++)
        if (items->words[word])
            u_store(items->words[word] + slots, u_set(HOLE));
}

KERNEL bool is_hole(const columns *items, uint32_t slot)
{
    return items->low[0][slot] == REAL_INFINITY;
}

KERNEL real center_of(const columns *items, uint32_t slot, int axis)
{
    real low = items->low[axis][slot];
    return items->boxes ? (low + items->high[axis][slot]) * (real)0.5 : low;
}
