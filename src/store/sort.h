// A stable counting sort by small keys, which puts items in spatial order for grid and tree alike.
// Large inputs are first dealt into buckets that fit the cache, which also gives threads their
// work.

enum { MAX_BUCKETS = 256, MAX_SLICES = 16, DIRECT_SORT_LIMIT = 1 << 17 };

typedef struct sorting {
    uint32_t count, key_count;
    uint32_t *keys;         ///< Overwritten.
    const uint32_t *values; ///< NULL for 0, 1, 2 and so on. May be `sorted`.
    uint32_t *sorted;
    uint32_t *starts; ///< Gets key_count + 1 positions.
    uint32_t *spare;  ///< Two words for each item, aligned for a real.
    /// Optional, where is_worth_carrying: the geometry of `from` is put in `to`, in sorted order.
    const columns *from, *to;
} sorting;

/// Whether geometry is so large that it should go through the buckets with its keys, and not be
/// gathered afterwards from all over memory.
static bool is_worth_carrying(const columns *items, uint32_t count)
{
    return count > DIRECT_SORT_LIMIT &&
           (uint64_t)count * (uint32_t)items->real_count * sizeof(real) > 4 << 20;
}

/// Turns counts into starts. It touches nothing past them, as other threads may be there.
static void accumulate(uint32_t *counts, uint32_t length, uint32_t start)
{
    uint32_t at = 0;
    if (length >= LANES) {
        vuint before = u_set(start);
        for (; at + LANES <= length; at += LANES) {
            vuint own = u_load(counts + at), sums = u_running_sum(own);
            u_store(counts + at, u_add(before, u_sub(sums, own)));
            before = u_add(before, u_last(sums));
        }
        uint32_t lanes[LANES];
        u_store(lanes, before);
        start = lanes[0];
    }
    for (; at < length; at++) {
        uint32_t own = counts[at];
        counts[at] = start;
        start += own;
    }
}

static void sort_directly(const sorting *sort)
{
    const uint32_t count = sort->count, *keys = sort->keys;
    uint32_t *starts = sort->starts, *sorted = sort->sorted, *ranks = sort->spare;
    memset(starts, 0, sort->key_count * sizeof *starts);
    for (size_t at = 0; at < count; at++)
        ranks[at] = starts[keys[at]]++;
    accumulate(starts, sort->key_count, 0);
    if (sort->values) {
        const uint32_t *values = memcpy(ranks + count, sort->values, count * sizeof *values);
        for (size_t at = 0; at < count; at++)
            sorted[starts[keys[at]] + ranks[at]] = values[at];
    } else {
        for (size_t at = 0; at < count; at++)
            sorted[starts[keys[at]] + ranks[at]] = (uint32_t)at;
    }
}

typedef struct dealt_item {
    uint32_t key, value;
} dealt_item;

typedef struct dealing {
    const sorting *sort;
    int shift;
    uint32_t slice_size;
    uint32_t bucket_starts[MAX_BUCKETS + 1];
    uint32_t cursors[MAX_SLICES][MAX_BUCKETS];
} dealing;

static void count_slice(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    dealing *job = context;
    const uint32_t *keys = job->sort->keys;
    const int shift = job->shift;
    // Two tallies, so that input in order does not wait on one counter.
    uint32_t counts[2][MAX_BUCKETS] = {{0}};
    size_t at = first;
    for (; at + 2 <= end; at += 2) {
        counts[0][keys[at] >> shift]++;
        counts[1][keys[at + 1] >> shift]++;
    }
    if (at < end)
        counts[0][keys[at] >> shift]++;
    for (int bucket = 0; bucket < MAX_BUCKETS; bucket++)
        job->cursors[first / job->slice_size][bucket] = counts[0][bucket] + counts[1][bucket];
}

static void deal_slice(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const dealing *job = context;
    const sorting sort = *job->sort;
    const int shift = job->shift;
    uint32_t cursors[MAX_BUCKETS];
    memcpy(cursors, job->cursors[first / job->slice_size], sizeof cursors);
    enum { BLOCK = 512 };
    for (size_t count; first < end; first += (uint32_t)count) {
        uint32_t places[BLOCK];
        count = MIN(end - first, BLOCK);
        for (size_t at = 0; at < count; at++) {
            uint32_t key = sort.keys[first + at];
            dealt_item *item = (dealt_item *)sort.spare + (places[at] = cursors[key >> shift]++);
            CLAIM(item, 8, 1);
            item->key = key;
            item->value = sort.values ? sort.values[first + at] : first + (uint32_t)at;
        }
        for (int column = 0; sort.to && column < sort.to->real_count; column++) {
            real *dealt = sort.to->reals[column];
            const real *given = sort.from->reals[column] + first;
            UNROLLED_FOR (size_t at = 0; at < count; at++) {
                CLAIM(dealt + places[at], 16, 1);
                PREFETCH(ADDRESS_PAST(given, (at + BLOCK) * sizeof *given));
                dealt[places[at]] = given[at];
            }
        }
    }
}

/// A bucket is written at random, so each pass fetches in order what the next will write.
static void sort_bucket(void *context, uint32_t bucket, uint32_t next, uint32_t worker)
{
    enum { BLOCK = 16, AHEAD = 256 };
    (void)worker;
    const dealing *job = context;
    const sorting sort = *job->sort;
    const uint32_t first = job->bucket_starts[bucket], end = job->bucket_starts[next];
    const uint32_t first_key = bucket << job->shift;
    const uint32_t key_count = MIN(1u << job->shift, sort.key_count - first_key);
    const dealt_item *items = (const dealt_item *)sort.spare;
    uint32_t *places = sort.keys, *starts = sort.starts;

    memset(starts + first_key, 0, key_count * sizeof *starts);
    for (size_t at = first; at < end;) {
        CLAIM(items, at + AHEAD, BLOCK);
        CLAIM(places, at + AHEAD, BLOCK);
        CLAIM(sort.sorted, at, BLOCK);
        UNROLLED_FOR (size_t stop = MIN(at + BLOCK, end); at < stop; at++)
            places[at] = starts[items[at].key]++;
    }
    accumulate(starts + first_key, key_count, first);
    for (size_t at = first; at < end;) {
        for (int column = 0; sort.to && column < sort.to->real_count; column++)
            CLAIM(sort.to->reals[column], at, BLOCK);
        UNROLLED_FOR (size_t stop = MIN(at + BLOCK, end); at < stop; at++)
            sort.sorted[places[at] += starts[items[at].key]] = items[at].value;
    }
    for (int column = 0; sort.to && column < sort.to->real_count; column++) {
        real *values = sort.to->reals[column];
        const real *dealt =
            memcpy(sort.spare + 2 * (size_t)first, values + first, (end - first) * sizeof(real));
        UNROLLED_FOR (size_t at = first; at < end; at++)
            values[places[at]] = dealt[at - first];
    }
}

OUTLINE void sort_in_buckets(const sorting *sort, const cb_workers *workers)
{
    dealing job;
    job.sort = sort;
    uint32_t wanted = MIN(MAX(sort->count >> 14, 8 * workers->count), MAX_BUCKETS);
    for (job.shift = 0; (sort->key_count - 1) >> job.shift >= wanted;)
        job.shift++;
    uint32_t buckets = ((sort->key_count - 1) >> job.shift) + 1;
    uint32_t slices = MIN(workers->count, MAX_SLICES);
    job.slice_size = (sort->count + slices - 1) / slices;
    slices = (sort->count + job.slice_size - 1) / job.slice_size;

    cb_for(workers, sort->count, job.slice_size, count_slice, &job);
    uint32_t start = 0;
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        job.bucket_starts[bucket] = start;
        for (uint32_t slice = 0; slice < slices; slice++) {
            uint32_t count = job.cursors[slice][bucket];
            job.cursors[slice][bucket] = start;
            start += count;
        }
    }
    job.bucket_starts[buckets] = start;
    cb_for(workers, sort->count, job.slice_size, deal_slice, &job);
    cb_for(workers, buckets, 1, sort_bucket, &job);
}

static void sort_by_key(const sorting *sort, const cb_workers *workers)
{
    if (workers->count > 1 || sort->count > DIRECT_SORT_LIMIT)
        sort_in_buckets(sort, workers);
    else
        sort_directly(sort);
    sort->starts[sort->key_count] = sort->count;
}
