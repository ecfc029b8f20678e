// What the library needs from the compiler, in one spelling.
#ifndef CLOSEBY_BASE_COMPILER_H
#define CLOSEBY_BASE_COMPILER_H

#include <float.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(_M_FP_FAST)
#error "closeby needs IEEE arithmetic for exact answers: compile it without -ffast-math"
#endif

#if FLT_EVAL_METHOD == 2
#error "closeby needs SSE arithmetic for exact answers: compile it with -msse2 -mfpmath=sse"
#endif

// A fused multiply-add rounds once where the contract rounds twice.
#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define CB_X86 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define CB_ARM 1
#elif defined(__wasm_simd128__)
#define CB_WASM 1
#endif

#if defined(CB_X86) && defined(_WIN32) && defined(__GNUC__) && !defined(__clang__)
// GCC on Windows spills wide vectors with aligned moves to a stack that it has not aligned (GCC bug
// 54412). Have the assembler turn each into its unaligned twin, which is as fast.
#define UNALIGN(from, to) ".macro " #from " operands:vararg\n" #to " \\operands\n.endm\n"
__asm__(UNALIGN(vmovaps, vmovups) UNALIGN(vmovapd, vmovupd) UNALIGN(vmovdqa, vmovdqu)
            UNALIGN(vmovdqa32, vmovdqu32) UNALIGN(vmovdqa64, vmovdqu64));
#endif

#if defined(__GNUC__) || defined(__clang__)

#ifdef __NO_INLINE__
// At -O0 or with -fno-inline. Debug and instrumented builds then compile many times faster.
#define KERNEL static inline
#else
/// Always inlined, so that constant arguments such as `dims` fold away.
#define KERNEL static inline __attribute__((always_inline))
#endif
#define OUTLINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define PREFETCH(address) __builtin_prefetch(address)
#define PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)

/// Both need a nonzero argument.
#define LOWEST_BIT(bits) ((uint32_t)__builtin_ctz(bits))
#define HIGHEST_BIT(bits) (63 - __builtin_clzll(bits))

/// Returns the value from before the addition. Orders nothing else.
#define ATOMIC_ADD(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)

#else

#include <intrin.h>

#define KERNEL static __forceinline
#define OUTLINE static __declspec(noinline)
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define ASSUME(condition) __assume(condition)
#define PREFETCH(address) ((void)(address))
#define PREFETCH_TO_WRITE(address) ((void)(address))

KERNEL uint32_t LOWEST_BIT(uint32_t bits)
{
    unsigned long position;
    _BitScanForward(&position, bits);
    return position;
}

KERNEL int HIGHEST_BIT(uint64_t bits)
{
    unsigned long position;
    _BitScanReverse64(&position, bits);
    return (int)position;
}

#define ATOMIC_ADD(counter, amount)                                                                \
    ((uint64_t)_InterlockedExchangeAdd64((volatile __int64 *)(counter), (__int64)(amount)))

#endif

/// The functions between these may use more instructions than the compiler's flags allow.
#define CB_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define BEGIN_TARGET(features)                                                                     \
    CB_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET _Pragma("clang attribute pop")
#elif defined(__GNUC__)
#define BEGIN_TARGET(features) _Pragma("GCC push_options") CB_PRAGMA(GCC target(features))
#define END_TARGET _Pragma("GCC pop_options")
#else
#define BEGIN_TARGET(features)
#define END_TARGET
#endif
#define AVX2_FEATURES "avx2,popcnt,bmi,bmi2,prfchw"
#define AVX512_FEATURES "avx2,popcnt,bmi,bmi2,prfchw,avx512f,avx512vl,avx512dq,avx512bw"

/// For prefetching, which may be aimed anywhere.
#define ADDRESS_PAST(base, bytes)                                                                  \
    ((const void *)((uintptr_t)(base) + (uintptr_t)(bytes))) // NOLINT(performance-no-int-to-ptr)

/// Fetches entries [first, first + count) of an array, or of the memory after it, to overwrite
/// them. The hardware fetches ahead only for reading, and then waits for each line that another
/// core has.
#define CLAIM(array, first, count)                                                                 \
    cb_claim(array, (first) * sizeof *(array), (count) * sizeof *(array))

KERNEL void cb_claim(const void *base, size_t first_byte, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += 64)
        PREFETCH_TO_WRITE(ADDRESS_PAST(base, first_byte + at));
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/// A loop with a few turns, known once it is inlined. Clang unrolls those by itself, and with the
/// pragma does so too early, which halves its speed.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__NO_INLINE__)
#define UNROLLED_FOR(...) _Pragma("GCC unroll 9") for (__VA_ARGS__)
#else
#define UNROLLED_FOR(...) for (__VA_ARGS__)
#endif
#define EACH_AXIS(axis, dims) UNROLLED_FOR (int axis = 0; (axis) < (dims); (axis)++)

/// Calls a KERNEL with `dims` as a constant, after the other arguments.
#define WITH_DIMS(dims, kernel, ...) ((dims) == 2 ? kernel(__VA_ARGS__, 2) : kernel(__VA_ARGS__, 3))

#endif
