// Every item's nearest, a tile of askers at a time.

/// Returns the lanes that ask, with their lists empty.
KERNEL vmask begin_nearest_tile(const batch_job *job, nearest_tile *best, uint32_t first,
                                uint32_t end, int dims)
{
    const columns *items = items_of(job->askers);
    probe *query = &best->tile.probe;
    init_probe(query, &job->wanted, NULL);
    enter_part(query, job->askers);
    query->visit = (holds_points(job->askers) ? nearest_tile_points : nearest_tile_sized)[dims - 2];
    query->tie_limit = REAL_INFINITY;
    vuint row = u_sub(u_load(items->row + first), u_set(job->first_row));
    vmask lanes =
        m_and(load_tile(&best->tile, items, first, end, dims), u_lt(row, u_set(job->row_count)));
    best->lanes = lanes;
    best->most = job->most;
    best->seen_first = best->seen_end = 0;
    for (uint32_t rank = 0; rank < job->most; rank++) {
        best->keys[rank] = v_select(lanes, v_set(stepped(job->limit, 1)), v_set(-1));
        best->ids[rank] = u_set(0);
    }
    return lanes;
}

/// Appends the rows of these lanes.
static void end_nearest_tile(const batch_job *job, nearest_tile *best, uint32_t first,
                             uint32_t lanes, cb_sink *out)
{
    const uint32_t *rows = items_of(job->askers)->row;
    const uint32_t most = job->most;
    cb_sink sink = *out;
    real distances[MAX_TILE_NEAREST][LANES];
    uint32_t ids[MAX_TILE_NEAREST][LANES], counts[LANES];
    vuint found = u_set(0);
    for (uint32_t rank = 0; rank < most; rank++) {
        found =
            u_add(found, u_select(v_le(best->keys[rank], v_set(job->limit)), u_set(1), u_set(0)));
        u_store(ids[rank], best->ids[rank]);
        if (sink.distances)
            v_store(distances[rank], v_sqrt(v_max(best->keys[rank], v_set(0))));
    }
    u_store(counts, found);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = LOWEST_BIT(lanes), count = counts[lane];
        uint64_t start = sink.used;
        sink.used += count;
        prefetch_span(job, rows, first + lane);
        end_row(job, rows[first + lane], start, &sink);
        if (sink.used > sink.room)
            continue;
        for (uint32_t rank = 0; rank < count; rank++)
            sink.ids[start + rank] = ids[rank][lane];
        for (uint32_t rank = 0; sink.distances && rank < count; rank++)
            ((real *)sink.distances)[start + rank] = distances[rank][lane];
    }
    out->used = sink.used;
}

KERNEL void nearest_in_tiles(const batch_job *job, uint32_t first, uint32_t end, cb_sink *sink,
                             int dims)
{
    const part *whole = job->askers;
    nearest_tile best;
    probe *query = &best.tile.probe;
    for (uint32_t slot = first; slot < end; slot += LANES) {
        vmask lanes = begin_nearest_tile(job, &best, slot, end, dims);
        if (!m_bits(lanes))
            continue;
        if (whole->structure == CLOSEBY_SCAN) {
            query->visit(query, 0, whole->stock.slots);
        } else {
            // The neighbours in slot order give every lane a limit to start the walk with.
            uint32_t seen_first = slot - MIN(slot, job->most),
                     seen_end = MIN(slot + LANES + job->most, whole->stock.slots);
            query->visit(query, seen_first, seen_end);
            best.seen_first = seen_first;
            best.seen_end = seen_end;
            bound_tile(&best.tile, lanes, dims);
            tree_search(&whole->tree, whole->options, query, TILE, true);
        }
        end_nearest_tile(job, &best, slot, m_bits(lanes), sink);
    }
}

static void nearest_of_items(void *context, uint32_t first, uint32_t end, uint32_t worker,
                             cb_sink *sink)
{
    const batch_job *job = context;
    const part *whole = job->askers;
    if (job->most > MAX_TILE_NEAREST || job->batch->query.trace || job->index->still ||
        is_cut_in_pieces(whole) || whole->structure == CLOSEBY_GRID ||
        job->row_count < whole->stock.entries / 4 || LANES == 1)
        rank_one_by_one(job, first, end, worker, sink);
    else
        WITH_DIMS(job->dims, nearest_in_tiles, job, first, end, sink);
}
