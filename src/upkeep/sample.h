// A fixed sample of the items. One of about the square root of their number has enough pairs in
// one cell to tell how crowded cells would be.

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
static double estimate_company(const sample *picked, cell_form form, bool by_key)
{
    const source *from = picked->from;
    grid cells;
    shape_grid(&cells, form, &from->survey.centers, from->survey.valid, from->dims);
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
