#include "base/cpu.h"

#include "base/compiler.h"

#if defined(CB_X86) && defined(_WIN32)

// Microsoft's linker has no run-time library behind __builtin_cpu_supports, so ask the CPU.

#include <immintrin.h>
#include <intrin.h>

static bool has_all(uint64_t bits, uint64_t wanted)
{
    return (bits & wanted) == wanted;
}

#if defined(__GNUC__) || defined(__clang__)
#define WITH_XSAVE __attribute__((target("xsave")))
#else
#define WITH_XSAVE
#endif

WITH_XSAVE static uint64_t registers_saved_by_os(void)
{
    return (uint64_t)_xgetbv(0);
}

static closeby_simd widest_x86_set(void)
{
    enum { EAX, EBX, ECX };
    const uint32_t popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    const uint32_t bmi = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8;
    const uint32_t avx512_f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;
    const uint32_t ymm_state = 0x06, zmm_state = 0xe0;

    int leaf[4];
    __cpuidex(leaf, 0, 0);
    if (leaf[EAX] < 7)
        return CLOSEBY_SIMD_SSE2;
    __cpuidex(leaf, 1, 0);
    if (!has_all((uint32_t)leaf[ECX], popcnt | osxsave | avx))
        return CLOSEBY_SIMD_SSE2;

    __cpuidex(leaf, 7, 0);
    uint32_t features = (uint32_t)leaf[EBX];
    uint64_t saved = registers_saved_by_os();
    if (!has_all(features, avx2 | bmi | bmi2) || !has_all(saved, ymm_state))
        return CLOSEBY_SIMD_SSE2;
    if (!has_all(features, avx512_f_dq_bw_vl) || !has_all(saved, zmm_state))
        return CLOSEBY_SIMD_AVX2;
    return CLOSEBY_SIMD_AVX512;
}

#elif defined(CB_X86)

// The compiler's run-time library runs CPUID and XGETBV once per process. That matters in a
// virtual machine, where each CPUID traps.
static closeby_simd widest_x86_set(void)
{
    __builtin_cpu_init(); // The caller may be a static constructor.
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("popcnt") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return CLOSEBY_SIMD_SSE2;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512bw"))
        return CLOSEBY_SIMD_AVX2;
    return CLOSEBY_SIMD_AVX512;
}

#endif

closeby_simd cb_best_simd(closeby_simd cap)
{
    if (cap == CLOSEBY_SIMD_BEST)
        cap = CLOSEBY_SIMD_AVX512;
#if defined(CB_X86)
    if (cap >= CLOSEBY_SIMD_AVX2) {
        closeby_simd widest = widest_x86_set();
        return MIN(cap, widest);
    }
    const closeby_simd baseline = CLOSEBY_SIMD_SSE2;
#elif defined(CB_ARM)
    const closeby_simd baseline = CLOSEBY_SIMD_NEON;
#elif defined(CB_WASM)
    const closeby_simd baseline = CLOSEBY_SIMD_WASM;
#else
    const closeby_simd baseline = CLOSEBY_SIMD_SCALAR;
#endif
    return cap >= baseline ? baseline : CLOSEBY_SIMD_SCALAR;
}
