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
    query->sphere = items->radius != NULL;
    query->tie_limit = REAL_INFINITY;
    vuint row = u_sub(u_load(items->row + first), u_set(job->first_row));
    vmask lanes =
        m_and(load_tile(&best->tile, items, first, end, dims), u_lt(row, u_set(job->row_count)));
    best->lanes = lanes;
    best->most = job->most;
    best->seen_first = best->seen_end = 0;
    vrank empty = r_make(v_select(lanes, v_set(stepped(job->limit, 1)), v_set(-1)), u_set(0));
    for (uint32_t rank = 0; rank < job->most; rank++)
        best->ranks[rank] = empty;
    return lanes;
}

OUTLINE void offer_still_items(const batch_job *job, nearest_tile *best)
{
    const part *still = part_of(job->index->still);
    probe *query = &best->tile.probe;
    enter_part(query, still);
    query->visit = nearest_tile_sized[job->dims - 2];
    best->seen_first = best->seen_end = 0;
    query->visit(query, 0, 0); // Brings the limits up to date.
    WITH_DIMS(job->dims, bound_tile, &best->tile, best->lanes);
    tree_search(&still->tree, still->options, query, TILE, true);
}

/// Appends the rows of these lanes, once they have seen a hybrid's still items too.
static void end_nearest_tile(const batch_job *job, nearest_tile *best, uint32_t first,
                             uint32_t lanes, cb_sink *out)
{
    if (has_still_items(job->index))
        offer_still_items(job, best);
    const uint32_t *rows = items_of(job->askers)->row;
    const uint32_t most = job->most;
    cb_sink sink = *out;
    real distances[MAX_TILE_NEAREST][LANES];
    uint32_t ids[MAX_TILE_NEAREST][LANES], counts[LANES];
    vuint found = u_set(0);
    for (uint32_t rank = 0; rank < most; rank++) {
        vreal keys = r_keys(best->ranks[rank]);
        found = u_increment(found, v_le(keys, v_set(job->limit)));
        u_store(ids[rank], r_ids(best->ranks[rank]));
        if (sink.distances)
            v_store(distances[rank], v_sqrt(v_max(keys, v_set(0))));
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
        if (!m_any(lanes))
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

/// The block of cells that holds all that these lanes could still find.
KERNEL block block_in_reach(const grid *cells, const nearest_tile *best, vreal reach, int dims)
{
    vshape hull = repeat_bounds(NO_BOUNDS.low, NO_BOUNDS.high, dims), balls = best->tile.shapes;
    EACH_AXIS (axis, dims) {
        balls.low[axis] = v_sub(balls.low[axis], reach);
        balls.high[axis] = v_add(balls.high[axis], reach);
    }
    widen_lanes(&hull, &balls, best->lanes, dims);
    bounds box = bounds_of_lanes(&hull, dims);
    return block_round(cells, &box, dims);
}

/// Widens a block round a tile in one row of cells, ring by ring. Returns false if it grows too
/// far.
KERNEL bool widen_round_tile(const grid *cells, nearest_tile *best, int dims)
{
    enum { MAX_RINGS = 5 };
    probe *query = &best->tile.probe;
    block seen = block_in_reach(cells, best, v_set(0), dims), next = seen;
    if (!is_readable(cells, &seen))
        return false;
    offer_keys(cells, query, key_of(cells, seen.first, dims), (uint32_t)block_span(&seen, 0));
    for (int ring = 0; ring < MAX_RINGS; ring++, seen = next) {
        vreal limit = v_max(last_keys(best), v_set(0));
        block needed = block_in_reach(cells, best, v_padded(v_sqrt(limit)), dims);
        bool covered = true, last = true;
        EACH_AXIS (axis, dims) {
            next.first[axis] = MIN(seen.first[axis], MAX(needed.first[axis], seen.first[axis] - 1));
            next.last[axis] = MAX(seen.last[axis], MIN(needed.last[axis], seen.last[axis] + 1));
            covered &=
                (next.first[axis] == seen.first[axis]) & (next.last[axis] == seen.last[axis]);
            last &=
                (next.first[axis] <= needed.first[axis]) & (next.last[axis] >= needed.last[axis]);
        }
        if (covered)
            return true;
        if (!is_readable(cells, &next))
            return false;
        offer_ring(cells, query, &seen, &next, dims);
        if (last)
            return true;
    }
    return false;
}

KERNEL void nearest_in_rows(const batch_job *job, uint32_t first, uint32_t end, uint32_t worker,
                            cb_sink *sink, int dims)
{
    const grid *cells = &job->askers->grid;
    const columns *items = items_of(job->askers);
    nearest_tile best;
    for (uint32_t slot = first, next; slot < end; slot = next) {
        next = slot + 1;
        if (is_hole(items, slot))
            continue;
        next = grid_group_end(cells, items, slot, MIN(slot + LANES, end), 4 * LANES, dims);
        vmask lanes = begin_nearest_tile(job, &best, slot, next, dims);
        if (!m_any(lanes))
            continue;
        best.tile.probe.visit = offer_points_to_lanes[dims - 2];
        if (widen_round_tile(cells, &best, dims))
            end_nearest_tile(job, &best, slot, m_bits(lanes), sink);
        else
            rank_one_by_one(job, slot, next, worker, sink);
    }
}

/// Appends the first `most` of a list.
KERNEL void append_nearest(cb_sink *sink, hit_list *list, uint32_t most)
{
    uint32_t count = order_list(list, most);
    uint64_t start = sink->used;
    sink->used += count;
    if (sink->used > sink->room)
        return;
    for (uint32_t rank = 0; rank < count; rank++)
        sink->ids[start + rank] = list->ids[list->order[rank]];
    for (uint32_t rank = 0; sink->distances && rank < count; rank++)
        ((real *)sink->distances)[start + rank] = real_sqrt(list->keys[list->order[rank]]);
}

KERNEL void nearest_in_grid(const batch_job *shared, uint32_t first, uint32_t end, uint32_t worker,
                            cb_sink *out, int dims)
{
    const batch_job job = *shared;
    const columns *items = items_of(job.askers);
    cb_sink sink = *out;
    hit_list list;
    probe query;
    init_probe(&query, &job.wanted, NULL);
    for (uint32_t slot = first; slot < end; slot++) {
        if (!take_asker(&job, items, slot, &query.filter))
            continue;
        aim_at_item(&query, items, slot, false, dims);
        query.limit = job.limit;
        if (UNLIKELY(!nearest_in_few_rows(job.askers, &query, job.most, &list, dims))) {
            out->used = sink.used;
            rank_one_by_one(shared, slot, slot + 1, worker, out);
            sink.used = out->used;
            continue;
        }
        uint64_t start = sink.used;
        append_nearest(&sink, &list, job.most);
        prefetch_span(&job, items->row, slot);
        end_row(&job, items->row[slot], start, &sink);
    }
    out->used = sink.used;
}

/// Past this, inserting in every lane costs more than ranking for each item alone.
#define MAX_LANE_NEAREST(dims) ((dims) == 2 ? 16u : 10u)

/// A tile looks at all still items between its lanes, which is too many if they far outnumber
/// those.
static bool tiles_suit_still_items(const closeby_index *index)
{
    return !has_still_items(index) || (index->still->roster.items / 8 <= index->roster.items &&
                                       !is_cut_in_pieces(part_of(index->still)));
}

static void nearest_of_items(void *context, uint32_t first, uint32_t end, uint32_t worker,
                             cb_sink *sink)
{
    const batch_job *job = context;
    const part *whole = job->askers;
    bool plain =
        !job->batch->query.trace && !is_cut_in_pieces(whole) && tiles_suit_still_items(job->index);
    // A tile marks its empty places with the next key past the limit, which must not be a denormal.
    bool tiles = plain && LANES > 1 && job->most <= MAX_TILE_NEAREST &&
                 job->limit >= REAL_SMALLEST && job->row_count >= whole->stock.entries / 4;
    if (tiles && whole->structure != CLOSEBY_GRID)
        WITH_DIMS(job->dims, nearest_in_tiles, job, first, end, sink);
    else if (tiles && holds_points(whole) && job->most <= MAX_LANE_NEAREST(job->dims))
        WITH_DIMS(job->dims, nearest_in_rows, job, first, end, worker, sink);
    else if (plain && is_one_grid(job->index) && job->most <= MAX_LISTED)
        WITH_DIMS(job->dims, nearest_in_grid, job, first, end, worker, sink);
    else
        rank_one_by_one(job, first, end, worker, sink);
}
