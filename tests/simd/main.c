// Runs operations.c for each back end that this CPU has. With an argument, also requires that
// back end to be the one that an index would choose.
#include "base/compiler.h"
#include "base/cpu.h"

#include <stdio.h>
#include <string.h>

#if defined(CB_X86)
#define VECTOR_BACK_ENDS(X) X(sse2, SSE2) X(avx2, AVX2) X(avx512, AVX512)
#elif defined(CB_ARM)
#define VECTOR_BACK_ENDS(X) X(neon, NEON)
#elif defined(CB_WASM)
#define VECTOR_BACK_ENDS(X) X(wasm, WASM)
#else
#define VECTOR_BACK_ENDS(X)
#endif
#define BACK_ENDS(X) X(scalar, SCALAR) VECTOR_BACK_ENDS(X)

#define DECLARE(name, set) int check_##name##_32(void), check_##name##_64(void);
BACK_ENDS(DECLARE)

#define DESCRIBE(name, set) {#name, CLOSEBY_SIMD_##set, check_##name##_32, check_##name##_64},
static const struct back_end {
    const char *name;
    closeby_simd set;
    int (*check_floats)(void), (*check_doubles)(void);
} back_ends[] = {BACK_ENDS(DESCRIBE)};

int main(int argc, char **argv)
{
    closeby_simd best = cb_best_simd(CLOSEBY_SIMD_BEST);
    const struct back_end *next = back_ends, *latest = NULL;
    const struct back_end *end = back_ends + sizeof back_ends / sizeof *back_ends;
    int failures = 0;
    for (closeby_simd cap = CLOSEBY_SIMD_SCALAR; cap <= CLOSEBY_SIMD_AVX512; cap++) {
        if (next < end && next->set == cap && cap <= best) {
            latest = next++;
            int wrong = latest->check_floats() + latest->check_doubles();
            printf("%s: %d wrong\n", latest->name, wrong);
            failures += wrong;
        }
        if (!latest || cb_best_simd(cap) != latest->set) {
            printf("cap %d chose set %d\n", cap, cb_best_simd(cap));
            return 1;
        }
    }
    if (argc > 1 && strcmp(argv[1], latest->name) != 0) {
        printf("chose %s, not %s\n", latest->name, argv[1]);
        return 1;
    }
    return failures != 0;
}
