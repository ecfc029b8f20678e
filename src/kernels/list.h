// A short list of hits, and putting its first few in order with no branch that depends on the keys:
// an entry's rank is the number of entries that come before it.

enum {
    MAX_RANKED = 248,
    /// The most that are worth keeping this way. Ranking takes time by the square.
    MAX_LISTED = LANES >= 4 ? 200 : 128,
    /// The same for a search that ranks its list again after each run.
    MAX_RELISTED = MIN(MAX(16 * LANES, 32), 160),
    SHORT_LIST = 64
};

typedef struct hit_list {
    real keys[MAX_RANKED + 2 * LANES + 5];
    uint32_t ids[MAX_RANKED + 2 * LANES + 5];
    uint32_t count;                ///< At most MAX_RANKED.
    uint8_t order[MAX_RANKED + 8]; ///< The position of each rank.
} hit_list;

/// Ranks `count` entries, a multiple of four. Unless ids count, entries that tie share a rank.
KERNEL void rank_entries(hit_list *list, uint32_t count, bool by_id)
{
    // A store that straddles cache lines is slow to reach the loads after it.
    _Alignas(64) uint32_t ranks[MAX_RANKED + LANES];
    for (size_t at = 0; at < count; at += LANES) {
        vreal key = v_load(list->keys + at);
        vuint id = u_load(list->ids + at), before[4] = {u_set(0), u_set(0), u_set(0), u_set(0)};
        for (size_t first = 0; first < count; first += 4)
            UNROLLED_FOR (size_t other = 0; other < 4; other++) {
                vreal other_key = v_set(list->keys[first + other]);
                before[other] = u_increment(
                    before[other],
                    by_id ? precedes(other_key, u_set(list->ids[first + other]), key, id)
                          : v_lt(other_key, key));
            }
        u_store(ranks + at, u_add(u_add(before[0], before[1]), u_add(before[2], before[3])));
    }
    for (size_t first = 0; first < count; first += 4)
        UNROLLED_FOR (size_t at = 0; at < 4; at++)
            list->order[ranks[first + at]] = (uint8_t)(first + at);
}

OUTLINE void rank_with_ties(hit_list *list)
{
    memset(list->ids + list->count, 0, MAX(LANES, 4) * sizeof *list->ids);
    rank_entries(list, (list->count + 3) & ~3u, true);
}

/// The position of the least key of a short list, or UINT8_MAX if there is a tie for it.
KERNEL uint8_t least_entry(const hit_list *list)
{
    vreal least = v_load(list->keys);
    for (uint32_t at = LANES; at < list->count; at += LANES)
        least = v_min(least, v_load(list->keys + at));
    least = v_set(v_least(least));
    uint64_t tied = 0;
    for (uint32_t at = 0; at < list->count; at += LANES)
        tied |= (uint64_t)m_bits(v_eq(v_load(list->keys + at), least)) << at;
    return tied & (tied - 1) ? UINT8_MAX : (uint8_t)HIGHEST_BIT(tied);
}

/// Sets `order` for the first `most` entries by key, then id, and returns how many there are.
KERNEL uint32_t order_list(hit_list *list, uint32_t most)
{
    uint32_t count = list->count;
    UNROLLED_FOR (uint32_t at = 0; at < MAX(LANES, 4); at += LANES)
        v_store(list->keys + count + at, v_set(REAL_INFINITY));
    if (UNLIKELY(!count))
        return 0;
    bool tied = false;
    if (most == 1) {
        tied = (list->order[0] = least_entry(list)) == UINT8_MAX;
    } else {
        memset(list->order, UINT8_MAX, SHORT_LIST);
        if (count > SHORT_LIST)
            memset(list->order + SHORT_LIST, UINT8_MAX, count - SHORT_LIST);
        if (LANES >= 8 && count <= LANES)
            rank_entries(list, LANES, false);
        else
            rank_entries(list, (count + 3) & ~3u, false);
        // A tie leaves the rank after it empty. For a few, a loop of fixed length is quicker.
        uint32_t last = most < SHORT_LIST / 4 ? most : MIN(most, count - 1);
        for (uint32_t rank = 1; rank <= last; rank++)
            tied |= (list->order[rank] == UINT8_MAX) & (rank < count);
    }
    if (UNLIKELY(tied))
        rank_with_ties(list);
    return MIN(count, most);
}
