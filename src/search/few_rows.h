// The commonest queries, with all in registers: those that read a few rows of a grid of points, or
// a scan's one row. Each returns false where it does not apply, and the general way takes over.

KERNEL bool is_grid_of_points(const part *whole)
{
    return whole->structure == CLOSEBY_GRID && holds_points(whole);
}

KERNEL bool is_rows_of_points(const part *whole)
{
    return whole->structure != CLOSEBY_TREE && holds_points(whole);
}

/// Whether all that an index can find is in one grid of points.
KERNEL bool is_one_grid(const closeby_index *index)
{
    return is_grid_of_points(part_of(index)) && !has_still_items(index);
}

KERNEL bool is_one_grid_or_scan(const closeby_index *index)
{
    return is_rows_of_points(part_of(index)) && !has_still_items(index);
}

/// Appends the hits of a probe whose limit lies within `reach`, or of a region.
KERNEL bool collect_few_rows(const part *whole, const probe *query, probe_kind kind, real reach,
                             cb_sink *sink, int dims)
{
    const grid *cells = &whole->grid;
    const columns items = as_points(items_of(whole), dims);
    if (whole->structure == CLOSEBY_SCAN) {
        collect_to_end(query, kind, &items, 0, whole->stock.slots, sink, dims);
        return true;
    }
    block range = {{0}, {0}};
    EACH_AXIS (axis, dims) {
        real low = kind == REGION ? query->hull.low[axis] : query->low[axis] - reach;
        real high = kind == REGION ? query->hull.high[axis]
                                   : (kind == BOX ? query->high : query->low)[axis] + reach;
        range.first[axis] = cell_of(cells, low, axis);
        range.last[axis] = cell_of(cells, high, axis);
    }
    // The general way, whose block may be a cell wider, must read the same rows in the same order.
    bool readable = kind == REGION
                        ? is_small_block(&range, kind) && is_readable(cells, &range)
                        : keys_differ(cells, block_span(&range, 0) + 2, block_span(&range, 1) + 2,
                                      block_span(&range, 2) + 2);
    if (!readable || !is_few_rows(&range))
        return false;
    const uint32_t *starts = cells->starts;
    uint32_t width = (uint32_t)block_span(&range, 0), last_key = cells->size - width;
    uint32_t rows = (uint32_t)block_span(&range, 1), sheets = (uint32_t)block_span(&range, 2);
    uint32_t mask = cells->mask, row_stride = cells->strides[1];
    uint32_t sheet_key = key_of(cells, range.first, dims);
    do {
        uint32_t key = sheet_key, row = rows;
        do {
            if (UNLIKELY(key > last_key))
                return false;
            collect_short_run(query, kind, &items, starts[key], starts[key + width], sink, dims);
            key = (key + row_stride) & mask;
        } while (--row);
        sheet_key = (sheet_key + cells->strides[2]) & mask;
    } while (--sheets);
    return true;
}

KERNEL bool within_few_rows(const part *whole, const double *center, real radius,
                            const filter *wanted, cb_sink *sink, int dims)
{
    probe query;
    init_probe(&query, wanted, NULL);
    aim_at_box(&query, center, center, dims);
    query.limit = squared_limit(radius);
    return collect_few_rows(whole, &query, POINT, padded(radius), sink, dims);
}

KERNEL bool box_in_few_rows(const part *whole, const cb_question *box, const filter *wanted,
                            cb_sink *sink, int dims)
{
    probe query;
    init_probe(&query, wanted, NULL);
    aim_at_box(&query, box->low, box->high, dims);
    query.limit = 0;
    return collect_few_rows(whole, &query, BOX, 0, sink, dims);
}

/// For a probe that has been aimed for the general way. `cone` tells the kind of a region.
KERNEL bool probe_in_few_rows(const part *whole, const probe *aimed, probe_kind kind, bool cone,
                              cb_sink *out, int dims)
{
    probe query = *aimed;
    cb_sink sink = *out;
    query.cone = cone;
    if (!collect_few_rows(whole, &query, kind, reach_of(&query), &sink, dims))
        return false;
    out->used = sink.used;
    return true;
}

/// value^power to within a few percent, which is enough for a guess.
KERNEL float rough_power(float value, float power)
{
    const int32_t one = 0x3F7A3BEA;
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (int32_t)((float)(bits - one) * power) + one;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// How many items a ball should hold on average, to hold `most` nearly always.
KERNEL float generous(uint32_t most)
{
    return (float)most + 1.5f * sqrtf((float)most) + 0.7f;
}

/// The radius of a ball that should hold `expected` items, from the cells round a position.
KERNEL real guess_reach(const grid *cells, const real *position, float expected, int dims)
{
    float density = (float)cells->company;
    if (!cells->even) {
        uint32_t key = key_at(cells, position, dims) - cells->strides[1] - 1, count = 0;
        UNROLLED_FOR (int row = 0; row < 3; row++, key += cells->strides[1]) {
            uint32_t first = MIN(key & cells->mask, cells->size - MIN(cells->size, 3));
            count += cells->starts[MIN(first + 3, cells->size)] - cells->starts[first];
        }
        density = ((float)count + 1) * (1.0f / 9);
    }
    bool cubes = cut_axes(cells, dims) == 3;
    float volume = expected / (cubes ? 4.19f : 3.14f) / density;
    return (real)cells->cell_size * rough_power(volume, cubes ? 1.0f / 3 : 0.5f);
}

/// Collects what lies within a guess at the distance of the last of the nearest, and picks from
/// that. If it is too little or too much, its amount corrects the guess.
KERNEL bool nearest_in_few_rows(const part *whole, probe *query, uint32_t most, hit_list *list,
                                int dims)
{
    const real largest = query->limit;
    const float expected = generous(most);
    real reach = guess_reach(&whole->grid, query->low, expected, dims);
    const uint32_t room = MIN(MAX(2 * most, SHORT_LIST), MAX_RANKED);
    const int attempts = is_small(whole) ? 2 : 5;
    for (int attempt = 0; attempt < attempts; attempt++) {
        cb_sink sink = {.ids = list->ids, .distances = list->keys, .room = room + 1};
        query->limit = MIN(reach * reach, largest);
        if (!collect_few_rows(whole, query, POINT, padded(reach), &sink, dims))
            break;
        uint32_t count = (uint32_t)sink.used;
        if (LIKELY(count <= room && (count >= most || query->limit == largest))) {
            list->count = count;
            return true;
        }
        reach *= rough_power((expected + 2) / ((float)count + 1),
                             1.0f / (float)cut_axes(&whole->grid, dims));
    }
    query->limit = largest;
    return false;
}

KERNEL bool nearest_to_point(const part *whole, const double *center, real limit,
                             const filter *wanted, uint32_t most, hit_list *list, int dims)
{
    probe query;
    init_probe(&query, wanted, NULL);
    aim_at_box(&query, center, center, dims);
    query.limit = limit;
    return nearest_in_few_rows(whole, &query, most, list, dims);
}
