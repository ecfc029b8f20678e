#include "support/setups.h"

#include <stdio.h>
#include <stdlib.h>

const char *const structure_names[] = {"auto", "grid", "tree", "scan", "hybrid"};
const char *const simd_names[] = {"best", "scalar", "sse2", "neon", "wasm", "avx2", "avx512"};
const char *const worker_names[] = {"one thread", "a pool of two", "five workers in reverse"};

static uint32_t simd_under(uint32_t cap)
{
    closeby_index *index;
    closeby_stats stats = {0};
    MUST(closeby_index_create(&(closeby_options){.simd = cap}, &index));
    MUST(closeby_index_stats(index, &stats));
    closeby_index_destroy(index);
    return stats.simd;
}

uint32_t next_simd(uint32_t simd)
{
    // Remembered, since asking the CPU is slow in a virtual machine.
    static uint32_t under[CLOSEBY_SIMD_AVX512 + 1];
    while (++simd <= CLOSEBY_SIMD_AVX512) {
        under[simd] = under[simd] ? under[simd] : simd_under(simd);
        if (under[simd] == simd)
            return simd;
    }
    return 0;
}

static void run_serially(void *context, closeby_task *task, void *job, uint32_t count)
{
    (void)context;
    for (uint32_t worker = 0; worker < count; worker++)
        task(job, worker);
}

static void run_in_reverse(void *context, closeby_task *task, void *job, uint32_t count)
{
    (void)context;
    while (count > 0)
        task(job, --count);
}

const closeby_executor serial_executor = {.run = run_serially};
const closeby_executor reverse_executor = {.run = run_in_reverse};

void use_workers(closeby_options *options, workers kind)
{
    static const uint32_t threads[WORKER_KINDS] = {1, 2, 5};
    options->threads = threads[kind];
    options->executor = kind == FIVE_IN_REVERSE ? &reverse_executor : NULL;
#ifdef __wasm__
    if (kind == POOL_OF_TWO)
        options->executor = &serial_executor;
#endif
}

void must_succeed(closeby_status status, const char *call, const char *file, int line)
{
    if (status == CLOSEBY_OK)
        return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, closeby_status_text(status));
    abort();
}

void *must_allocate(size_t count, size_t size)
{
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block) {
        fputs("the test itself is out of memory\n", stderr);
        abort();
    }
    return block;
}
