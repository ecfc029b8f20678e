// The instruction sets and threads that an index can run on here. None may change an answer.
#ifndef CLOSEBY_TESTS_SETUPS_H
#define CLOSEBY_TESTS_SETUPS_H

#include <closeby.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// The next instruction set after `simd` that this machine runs, or 0. Start from 0.
uint32_t next_simd(uint32_t simd);

#define EACH_SIMD(simd) for (uint32_t simd = next_simd(0); (simd) != 0; (simd) = next_simd(simd))

typedef enum workers { ONE_THREAD, POOL_OF_TWO, FIVE_IN_REVERSE, WORKER_KINDS } workers;

/// Sets `threads` and `executor`. Where there are no threads, the pool's tasks run in turn.
void use_workers(closeby_options *options, workers kind);

/// Both run every task on the calling thread.
extern const closeby_executor serial_executor, reverse_executor;

extern const char *const structure_names[CLOSEBY_HYBRID + 1];
extern const char *const simd_names[CLOSEBY_SIMD_AVX512 + 1];
extern const char *const worker_names[WORKER_KINDS];

/// Ends the program, naming the call, unless it gives CLOSEBY_OK.
#define MUST(call) must_succeed(call, #call, __FILE__, __LINE__)
void must_succeed(closeby_status status, const char *call, const char *file, int line);

/// Zeroed memory, or the end of the program.
#define NEW(type, count) ((type *)must_allocate(count, sizeof(type)))
void *must_allocate(size_t count, size_t size);

#endif
