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
    uint32_t *spare_keys, *spare_values;
} sorting;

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

/// Sorts positions [first, end), whose keys all lie in [first_key, end_key).
static void count_and_place(const sorting *job, const uint32_t *keys, const uint32_t *values,
                            uint32_t *ranks, uint32_t first, uint32_t end, uint32_t first_key,
                            uint32_t end_key)
{
    uint32_t *starts = job->starts, *sorted = job->sorted;
    memset(starts + first_key, 0, (end_key - first_key) * sizeof *starts);
    for (size_t at = first; at < end; at++)
        ranks[at] = starts[keys[at]]++;
    accumulate(starts + first_key, end_key - first_key, first);
    if (values)
        for (size_t at = first; at < end; at++)
            sorted[starts[keys[at]] + ranks[at]] = values[at];
    else
        for (size_t at = first; at < end; at++)
            sorted[starts[keys[at]] + ranks[at]] = (uint32_t)at;
}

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
    for (size_t at = first; at < end; at++) {
        uint32_t key = sort.keys[at];
        size_t to = cursors[key >> shift]++;
        PREFETCH_TO_WRITE(sort.spare_keys + to + 16);
        PREFETCH_TO_WRITE(sort.spare_values + to + 16);
        sort.spare_keys[to] = key;
        sort.spare_values[to] = sort.values ? sort.values[at] : (uint32_t)at;
    }
}

static void sort_buckets(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    (void)worker;
    const dealing *job = context;
    const sorting *sort = job->sort;
    for (uint32_t bucket = first; bucket < end; bucket++) {
        uint64_t end_key = MIN(((uint64_t)bucket + 1) << job->shift, sort->key_count);
        count_and_place(sort, sort->spare_keys, sort->spare_values, sort->keys,
                        job->bucket_starts[bucket], job->bucket_starts[bucket + 1],
                        bucket << job->shift, (uint32_t)end_key);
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
    cb_for(workers, buckets, 1, sort_buckets, &job);
}

static void sort_by_key(const sorting *sort, const cb_workers *workers)
{
    if (workers->count > 1 || sort->count > DIRECT_SORT_LIMIT) {
        sort_in_buckets(sort, workers);
    } else {
        if (sort->values)
            memcpy(sort->spare_values, sort->values, sort->count * sizeof(uint32_t));
        count_and_place(sort, sort->keys, sort->values ? sort->spare_values : NULL,
                        sort->spare_keys, 0, sort->count, 0, sort->key_count);
    }
    sort->starts[sort->key_count] = sort->count;
}
