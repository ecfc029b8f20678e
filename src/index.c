// The life of an index, and looking inside it.
#include "base/cpu.h"
#include "base/engine.h"

static const cb_engine *choose_engine(const closeby_options *options)
{
    bool wide = options->precision == CLOSEBY_DOUBLE;
    switch (cb_best_simd((closeby_simd)options->simd)) {
#if defined(CB_X86)
    case CLOSEBY_SIMD_AVX512:
        return wide ? &cb_double_avx512 : &cb_float_avx512;
    case CLOSEBY_SIMD_AVX2:
        return wide ? &cb_double_avx2 : &cb_float_avx2;
    case CLOSEBY_SIMD_SSE2:
        return wide ? &cb_double_sse2 : &cb_float_sse2;
#elif defined(CB_ARM)
    case CLOSEBY_SIMD_NEON:
        return wide ? &cb_double_neon : &cb_float_neon;
#elif defined(CB_WASM)
    case CLOSEBY_SIMD_WASM:
        return wide ? &cb_double_wasm : &cb_float_wasm;
#endif
    default:
        return wide ? &cb_double_scalar : &cb_float_scalar;
    }
}

static closeby_status check_options(const closeby_options *options)
{
    const uint64_t *reserved = options->reserved;
    if (options->dims < 2 || options->dims > 3 || options->structure > CLOSEBY_HYBRID ||
        options->precision > CLOSEBY_DOUBLE || options->straddle > CLOSEBY_STRADDLE_EVERY ||
        options->simd > CLOSEBY_SIMD_AVX512 || (options->executor && !options->executor->run) ||
        (reserved[0] | reserved[1] | reserved[2] | reserved[3]))
        return CLOSEBY_ERROR_ARGUMENT;
    if (options->threads > CLOSEBY_MAX_THREADS)
        return CLOSEBY_ERROR_TOO_MANY;
    CB_TRY(cb_check_length(options->radius, DBL_MAX));
    CB_TRY(cb_check_length(options->cell_size, DBL_MAX));
    CB_TRY(cb_check_length(options->min_cell_size, DBL_MAX));
    return cb_check_box(options->bounds_min, options->bounds_max, (int)options->dims);
}

static closeby_status find_workers(closeby_index *index, const closeby_options *options)
{
    const closeby_executor *executor = options->executor;
    uint32_t threads = options->threads;
    if (!threads)
        threads = executor ? closeby_core_count() : 1;
    if (!executor && threads > 1) {
        CB_TRY(closeby_pool_create(options->allocator, threads, &index->pool));
        executor = closeby_pool_executor(index->pool);
    }
    if (executor)
        index->workers.executor = *executor;
    index->workers.count = threads;
    return CLOSEBY_OK;
}

/// Makes one index, or one part of a hybrid. What it has made by a failure is left in `*made`.
static closeby_status create_part(const closeby_options *options, closeby_index **made)
{
    cb_heap heap;
    if (!cb_heap_init(&heap, options->allocator))
        return CLOSEBY_ERROR_ARGUMENT;
    closeby_index *index = *made = cb_allocate(&heap, sizeof *index);
    if (!index)
        return CLOSEBY_ERROR_MEMORY;
    index->heap = heap;
    index->engine = choose_engine(options);
    index->dims = (int)options->dims;
    index->options = *options;
    index->options.allocator = NULL;
    index->options.executor = NULL;
    index->part = cb_allocate(&index->heap, index->engine->part_size);
    if (!index->part)
        return CLOSEBY_ERROR_MEMORY;
    CB_TRY(find_workers(index, options));
    return closeby_set_points(index, &(closeby_points){0});
}

static closeby_status create_parts(closeby_options options, closeby_index **made)
{
    if (!options.dims)
        options.dims = 2;
    CB_TRY(check_options(&options));
    CB_TRY(create_part(&options, made));
    if (options.structure != CLOSEBY_HYBRID)
        return CLOSEBY_OK;
    closeby_index *hybrid = *made;
    options.structure = CLOSEBY_TREE;
    options.threads = hybrid->workers.count;
    options.executor = options.threads > 1 ? &hybrid->workers.executor : NULL;
    CB_TRY(create_part(&options, &hybrid->still));
    hybrid->still->owner = hybrid;
    return CLOSEBY_OK;
}

static void destroy_part(closeby_index *index)
{
    if (!index)
        return;
    if (index->part)
        index->engine->release(index);
    closeby_pool_destroy(index->pool);
    cb_roster_free(&index->roster, &index->heap);
    cb_roster_free(&index->next_roster, &index->heap);
    cb_buffer_free(&index->heap, &index->edited_rows);
    cb_release(&index->heap, index->part, index->engine->part_size);
    cb_release(&index->heap, index, sizeof *index);
}

void closeby_index_destroy(closeby_index *index)
{
    if (!index || index->owner)
        return;
    destroy_part(index->still);
    destroy_part(index);
}

closeby_status closeby_index_create(const closeby_options *options, closeby_index **index)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    *index = NULL;
    closeby_status status = create_parts(options ? *options : (closeby_options){0}, index);
    if (status) {
        closeby_index_destroy(*index);
        *index = NULL;
    }
    return status;
}

const char *closeby_index_message(const closeby_index *index)
{
    return index ? index->message.text : "";
}

closeby_index *closeby_still(closeby_index *hybrid)
{
    return hybrid ? hybrid->still : NULL;
}

uint32_t closeby_item_count(const closeby_index *index)
{
    return index ? index->roster.items : 0;
}

uint32_t closeby_row_count(const closeby_index *index)
{
    return index ? index->roster.rows : 0;
}

closeby_status closeby_find(const closeby_index *index, uint32_t id, uint32_t *row)
{
    if (!index || !row)
        return CLOSEBY_ERROR_ARGUMENT;
    *row = cb_roster_find(&index->roster, id);
    return *row == CB_NO_ROW ? CLOSEBY_ERROR_UNKNOWN_ID : CLOSEBY_OK;
}

closeby_status closeby_order(const closeby_index *index, uint32_t *rows, uint32_t *ids)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->engine->order(index, rows, ids);
    return CLOSEBY_OK;
}

typedef struct cell_list {
    closeby_cell *cells;
    size_t capacity, count;
} cell_list;

static void list_cell(void *context, const closeby_cell *cell)
{
    cell_list *list = context;
    if (list->count < list->capacity)
        list->cells[list->count] = *cell;
    list->count++;
}

closeby_status closeby_cells(const closeby_index *index, closeby_cell *cells, size_t capacity,
                             size_t *count)
{
    if (!index || !count || (capacity && !cells))
        return CLOSEBY_ERROR_ARGUMENT;
    cell_list list = {cells, capacity, 0};
    index->engine->visit_cells(index, list_cell, &list);
    *count = list.count;
    return CLOSEBY_OK;
}

static void tally_cell(void *context, const closeby_cell *cell)
{
    closeby_stats *stats = context;
    stats->nodes++;
    stats->depth = MAX(stats->depth, cell->depth);
    if (!cell->leaf)
        return;
    stats->leaves++;
    stats->occupied_cells += cell->count != 0;
    stats->largest_cell = MAX(stats->largest_cell, cell->count);
    stats->mean_cell += cell->count;
}

closeby_status closeby_index_stats(const closeby_index *index, closeby_stats *stats)
{
    if (!index || !stats)
        return CLOSEBY_ERROR_ARGUMENT;
    *stats = (closeby_stats){
        .simd = index->engine->simd,
        .items = index->roster.items,
        .bytes = index->heap.bytes + (index->still ? index->still->heap.bytes : 0),
        .threads = index->workers.count,
    };
    index->engine->describe(index, stats);
    index->engine->visit_cells(index, tally_cell, stats);
    if (stats->occupied_cells)
        stats->mean_cell /= (double)stats->occupied_cells;
    return CLOSEBY_OK;
}
