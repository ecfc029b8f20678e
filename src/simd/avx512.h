// The vector operations of simd/scalar.h for AVX-512 (F, VL, DQ, BW).
#include <immintrin.h>

// clang-format off
#if REAL_BITS == 32

#define LANES 16
#define REAL_OP(name) _mm512_##name##_ps
#define UINT_OP(name) _mm512_##name
#define COMPARE(a, b, how) _mm512_cmp_ps_mask(a, b, how)
#define LANE_NUMBERS _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
typedef __m512 vreal;
typedef __m512i vuint;
typedef __mmask16 vmask;

#define SIMD_PICKS 1
KERNEL vreal v_pick(const real *window, vuint places) { return _mm512_permutex2var_ps(_mm512_loadu_ps(window), places, _mm512_loadu_ps(window + LANES)); }
KERNEL vuint u_pick(const uint32_t *window, vuint places) { return _mm512_permutex2var_epi32(_mm512_loadu_si512(window), places, _mm512_loadu_si512(window + LANES)); }
KERNEL vuint u_gather(const uint32_t *table, vuint places) { return _mm512_i32gather_epi32(places, table, 4); }

// A key above an id makes one 64-bit integer, which sorts as the two do.
#define SIMD_RANKS 1
typedef struct vrank { __m512i low, high; } vrank;
KERNEL vrank r_make(vreal keys, vuint ids) { return (vrank){_mm512_unpacklo_epi32(ids, _mm512_castps_si512(keys)), _mm512_unpackhi_epi32(ids, _mm512_castps_si512(keys))}; }
KERNEL vreal r_keys(vrank a) { return _mm512_shuffle_ps(_mm512_castsi512_ps(a.low), _mm512_castsi512_ps(a.high), 0xDD); }
KERNEL vuint r_ids(vrank a) { return _mm512_castps_si512(_mm512_shuffle_ps(_mm512_castsi512_ps(a.low), _mm512_castsi512_ps(a.high), 0x88)); }
KERNEL vrank r_sift(vrank old, vrank added, vrank *carried) { vrank kept = {_mm512_min_epi64(carried->low, old.low), _mm512_min_epi64(carried->high, old.high)}; *carried = (vrank){_mm512_max_epi64(added.low, old.low), _mm512_max_epi64(added.high, old.high)}; return kept; }

KERNEL vreal v_load_few(const real *from, uint32_t count) { return count == 4 ? _mm512_zextps128_ps512(_mm_loadu_ps(from)) : _mm512_zextps256_ps512(_mm256_loadu_ps(from)); }
KERNEL vuint u_load_few(const uint32_t *from, uint32_t count) { return count == 4 ? _mm512_zextsi128_si512(_mm_loadu_epi32(from)) : _mm512_zextsi256_si512(_mm256_loadu_epi32(from)); }
KERNEL void u_store_few(uint32_t *to, vuint a, uint32_t count) { if (count == 4) _mm_storeu_epi32(to, _mm512_castsi512_si128(a)); else _mm256_storeu_epi32(to, _mm512_castsi512_si256(a)); }
KERNEL vreal v_from_int(vuint a) { return _mm512_cvtepi32_ps(a); }
KERNEL vuint u_floor(vreal a) { return _mm512_cvt_roundps_epi32(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC); }
KERNEL vuint u_truncate(vreal a) { return _mm512_cvttps_epi32(a); }

#else

#define LANES 8
#define REAL_OP(name) _mm512_##name##_pd
#define UINT_OP(name) _mm256_##name
#define COMPARE(a, b, how) _mm512_cmp_pd_mask(a, b, how)
#define LANE_NUMBERS _mm256_set_epi32(7, 6, 5, 4, 3, 2, 1, 0)
typedef __m512d vreal;
typedef __m256i vuint;
typedef __mmask8 vmask;

KERNEL vreal v_load_few(const real *from, uint32_t count) { return count == 4 ? _mm512_zextpd256_pd512(_mm256_loadu_pd(from)) : _mm512_loadu_pd(from); }
KERNEL vuint u_load_few(const uint32_t *from, uint32_t count) { return count == 4 ? _mm256_zextsi128_si256(_mm_loadu_epi32(from)) : _mm256_loadu_epi32(from); }
KERNEL void u_store_few(uint32_t *to, vuint a, uint32_t count) { if (count == 4) _mm_storeu_epi32(to, _mm256_castsi256_si128(a)); else _mm256_storeu_epi32(to, a); }
KERNEL vreal v_from_int(vuint a) { return _mm512_cvtepi32_pd(a); }
KERNEL vuint u_floor(vreal a) { return _mm512_cvtepi64_epi32(_mm512_cvt_roundpd_epi64(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)); }
KERNEL vuint u_truncate(vreal a) { return _mm512_cvttpd_epi32(a); }

#endif

KERNEL vreal v_set(real value) { return REAL_OP(set1)(value); }
KERNEL vreal v_load(const real *from) { return REAL_OP(loadu)(from); }
KERNEL void v_store(real *to, vreal a) { REAL_OP(storeu)(to, a); }
KERNEL vreal v_add(vreal a, vreal b) { return REAL_OP(add)(a, b); }
KERNEL vreal v_sub(vreal a, vreal b) { return REAL_OP(sub)(a, b); }
KERNEL vreal v_mul(vreal a, vreal b) { return REAL_OP(mul)(a, b); }
KERNEL vreal v_div(vreal a, vreal b) { return REAL_OP(div)(a, b); }
KERNEL vreal v_sqrt(vreal a) { return REAL_OP(sqrt)(a); }
KERNEL vreal v_min(vreal a, vreal b) { return REAL_OP(min)(a, b); }
KERNEL vreal v_max(vreal a, vreal b) { return REAL_OP(max)(a, b); }
KERNEL vmask v_lt(vreal a, vreal b) { return COMPARE(a, b, _CMP_LT_OQ); }
KERNEL vmask v_le(vreal a, vreal b) { return COMPARE(a, b, _CMP_LE_OQ); }
KERNEL vmask v_eq(vreal a, vreal b) { return COMPARE(a, b, _CMP_EQ_OQ); }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return REAL_OP(mask_blend)(m, no, yes); }
// The zeroing form of compress waits for its old destination on AMD cores; this form does not.
KERNEL vreal v_pack(vmask m, vreal a) { return REAL_OP(mask_compress)(a, m, a); }
KERNEL real v_least(vreal a) { return REAL_OP(reduce_min)(a); }
KERNEL real v_greatest(vreal a) { return REAL_OP(reduce_max)(a); }

KERNEL vuint u_set(uint32_t value) { return UINT_OP(set1_epi32)((int)value); }
KERNEL vuint u_load(const uint32_t *from) { return UINT_OP(loadu_epi32)(from); }
KERNEL void u_store(uint32_t *to, vuint a) { UINT_OP(storeu_epi32)(to, a); }
KERNEL vuint u_add(vuint a, vuint b) { return UINT_OP(add_epi32)(a, b); }
KERNEL vuint u_sub(vuint a, vuint b) { return UINT_OP(sub_epi32)(a, b); }
KERNEL vuint u_mul(vuint a, vuint b) { return UINT_OP(mullo_epi32)(a, b); }
KERNEL vuint u_and(vuint a, vuint b) { return UINT_OP(maskz_and_epi32)((vmask)-1, a, b); }
KERNEL vuint u_or(vuint a, vuint b) { return UINT_OP(or_epi32)(a, b); }
KERNEL vuint u_shift_left(vuint a, int bits) { return UINT_OP(sllv_epi32)(a, u_set((uint32_t)bits)); }
KERNEL vuint u_shift_right(vuint a, int bits) { return UINT_OP(srlv_epi32)(a, u_set((uint32_t)bits)); }
KERNEL vmask u_lt(vuint a, vuint b) { return UINT_OP(cmplt_epu32_mask)(a, b); }
KERNEL vmask u_eq(vuint a, vuint b) { return UINT_OP(cmpeq_epi32_mask)(a, b); }
KERNEL vmask u_ne(vuint a, vuint b) { return UINT_OP(cmpneq_epi32_mask)(a, b); }
KERNEL vmask u_overlap(vuint a, vuint b) { return UINT_OP(test_epi32_mask)(a, b); }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return UINT_OP(mask_blend_epi32)(m, no, yes); }
KERNEL vuint u_pack(vmask m, vuint a) { return UINT_OP(mask_compress_epi32)(a, m, a); }
#define SIMD_LOADS_FEW 1
#define SIMD_JOINS 1
KERNEL vuint u_join(vuint a, uint32_t count, vuint b) { return UINT_OP(mask_expand_epi32)(a, (vmask)(UINT32_MAX << (count & 31)), b); }
KERNEL vuint u_last(vuint a) { return UINT_OP(permutexvar_epi32)(u_set(LANES - 1), a); }

KERNEL vmask m_first(uint32_t count) { return u_lt(LANE_NUMBERS, u_set(count)); }
KERNEL vmask m_and(vmask a, vmask b) { return a & b; }
KERNEL vmask m_or(vmask a, vmask b) { return a | b; }
KERNEL vmask m_except(vmask a, vmask b) { return a & (vmask)~b; }
// clang-format on

KERNEL uint32_t m_bits(vmask m)
{
#if defined(__GNUC__) && !defined(__clang__)
    // GCC 12 can spill a widened mask as one or two bytes and read four back, so it is not left
    // to do the widening.
    uint32_t bits;
#if LANES == 16
    __asm__("kmovw %1, %0" : "=r"(bits) : "k"(m));
#else
    __asm__("kmovb %1, %0" : "=r"(bits) : "k"(m));
#endif
    return bits;
#else
    return m;
#endif
}

KERNEL uint32_t m_count(vmask m)
{
    return (uint32_t)_mm_popcnt_u32(m_bits(m));
}

KERNEL vuint u_running_sum(vuint a)
{
    a = u_add(a, UINT_OP(alignr_epi32)(a, u_set(0), LANES - 1));
    a = u_add(a, UINT_OP(alignr_epi32)(a, u_set(0), LANES - 2));
    a = u_add(a, UINT_OP(alignr_epi32)(a, u_set(0), LANES - 4));
#if LANES == 16
    a = u_add(a, UINT_OP(alignr_epi32)(a, u_set(0), LANES - 8));
#endif
    return a;
}
