// The operations of scalar.h in SSE2. With doubles, an integer fills both halves of its 64-bit
// lane, so that integers and reals share their masks.

#include <emmintrin.h>

typedef __m128i vuint;

// clang-format off
#if REAL_BITS == 32
#define LANES 4
#define V(name) _mm_##name##_ps
typedef __m128 vreal;
KERNEL vreal as_real(vuint a) { return _mm_castsi128_ps(a); }
KERNEL vuint as_uint(vreal a) { return _mm_castps_si128(a); }
#else
#define LANES 2
#define V(name) _mm_##name##_pd
typedef __m128d vreal;
KERNEL vreal as_real(vuint a) { return _mm_castsi128_pd(a); }
KERNEL vuint as_uint(vreal a) { return _mm_castpd_si128(a); }
#endif

typedef vreal vmask;

KERNEL vmask m_and(vmask a, vmask b) { return V(and)(a, b); }
KERNEL vmask m_or(vmask a, vmask b) { return V(or)(a, b); }
KERNEL vmask m_except(vmask a, vmask b) { return V(andnot)(b, a); }
KERNEL uint32_t m_bits(vmask m) { return (uint32_t)V(movemask)(m); }

KERNEL uint32_t m_count(vmask m)
{
    static const uint8_t ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return ones[m_bits(m)];
}

KERNEL vmask m_first(uint32_t count)
{
    vuint lane = _mm_setr_epi32(0, LANES / 4, 2 * LANES / 4, 3 * LANES / 4);
    return as_real(_mm_cmpgt_epi32(_mm_set1_epi32((int)count), lane));
}

KERNEL vreal v_set(real value) { return V(set1)(value); }
KERNEL vreal v_load(const real *from) { return V(loadu)(from); }
KERNEL void v_store(real *to, vreal a) { V(storeu)(to, a); }
KERNEL vreal v_add(vreal a, vreal b) { return V(add)(a, b); }
KERNEL vreal v_sub(vreal a, vreal b) { return V(sub)(a, b); }
KERNEL vreal v_mul(vreal a, vreal b) { return V(mul)(a, b); }
KERNEL vreal v_div(vreal a, vreal b) { return V(div)(a, b); }
KERNEL vreal v_sqrt(vreal a) { return V(sqrt)(a); }
KERNEL vreal v_min(vreal a, vreal b) { return V(min)(a, b); }
KERNEL vreal v_max(vreal a, vreal b) { return V(max)(a, b); }
KERNEL vmask v_lt(vreal a, vreal b) { return V(cmplt)(a, b); }
KERNEL vmask v_le(vreal a, vreal b) { return V(cmple)(a, b); }
KERNEL vmask v_eq(vreal a, vreal b) { return V(cmpeq)(a, b); }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return m_or(m_and(yes, m), m_except(no, m)); }

KERNEL vuint u_set(uint32_t value) { return _mm_set1_epi32((int)value); }
KERNEL vuint u_add(vuint a, vuint b) { return _mm_add_epi32(a, b); }
KERNEL vuint u_sub(vuint a, vuint b) { return _mm_sub_epi32(a, b); }
KERNEL vuint u_and(vuint a, vuint b) { return _mm_and_si128(a, b); }
KERNEL vuint u_or(vuint a, vuint b) { return _mm_or_si128(a, b); }
KERNEL vuint u_shift_left(vuint a, int bits) { return _mm_sll_epi32(a, _mm_cvtsi32_si128(bits)); }
KERNEL vuint u_shift_right(vuint a, int bits) { return _mm_srl_epi32(a, _mm_cvtsi32_si128(bits)); }
KERNEL vuint flip_sign(vuint a) { return _mm_xor_si128(a, u_set(1u << 31)); }
KERNEL vmask u_lt(vuint a, vuint b) { return as_real(_mm_cmpgt_epi32(flip_sign(b), flip_sign(a))); }
KERNEL vmask u_eq(vuint a, vuint b) { return as_real(_mm_cmpeq_epi32(a, b)); }
KERNEL vmask u_ne(vuint a, vuint b) { return as_real(_mm_xor_si128(_mm_cmpeq_epi32(a, b), u_set(~0u))); }
KERNEL vmask u_overlap(vuint a, vuint b) { return u_ne(u_and(a, b), u_set(0)); }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return as_uint(v_select(m, as_real(yes), as_real(no))); }
KERNEL vuint u_last(vuint a) { return _mm_shuffle_epi32(a, 0xff); }

/// Of four 32-bit words a b c d, these give a c a c, a a b b and c d c d.
KERNEL vuint even_words(vuint a) { return _mm_shuffle_epi32(a, _MM_SHUFFLE(2, 0, 2, 0)); }
KERNEL vuint doubled_words(vuint a) { return _mm_unpacklo_epi32(a, a); }
KERNEL vreal upper_half(vreal a) { return as_real(_mm_shuffle_epi32(as_uint(a), _MM_SHUFFLE(3, 2, 3, 2))); }

KERNEL vuint u_running_sum(vuint a)
{
    if (LANES == 4)
        a = u_add(a, _mm_slli_si128(a, 4));
    return u_add(a, _mm_slli_si128(a, 8));
}

#if REAL_BITS == 32

KERNEL vreal next_lane(vreal a) { return as_real(_mm_shuffle_epi32(as_uint(a), _MM_SHUFFLE(3, 3, 2, 1))); }
KERNEL real v_least(vreal a) { a = v_min(a, upper_half(a)); return _mm_cvtss_f32(v_min(a, next_lane(a))); }
KERNEL real v_greatest(vreal a) { a = v_max(a, upper_half(a)); return _mm_cvtss_f32(v_max(a, next_lane(a))); }
KERNEL vreal v_from_int(vuint a) { return _mm_cvtepi32_ps(a); }
KERNEL vuint u_load(const uint32_t *from) { return _mm_loadu_si128((const void *)from); }
KERNEL void u_store(uint32_t *to, vuint a) { _mm_storeu_si128((void *)to, a); }
KERNEL vuint u_truncate(vreal a) { return _mm_cvttps_epi32(a); }

/// A true mask is -1.
KERNEL vuint u_floor(vreal a) { return u_add(u_truncate(a), as_uint(v_lt(a, v_from_int(u_truncate(a))))); }

KERNEL vuint u_mul(vuint a, vuint b)
{
    vuint odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_unpacklo_epi32(even_words(_mm_mul_epu32(a, b)), even_words(odd));
}

/// SSE2 has no variable shuffle, so a chosen lane moves down by one, by two, or by both. For each
/// mask, these are the lanes that are filled in the first step and in the second.
static const int32_t pack_steps[16][2][4] = {
    {{ 0,  0,  0,  0}, { 0,  0,  0,  0}}, {{ 0,  0,  0,  0}, { 0,  0,  0,  0}},
    {{-1,  0,  0,  0}, { 0,  0,  0,  0}}, {{ 0,  0,  0,  0}, { 0,  0,  0,  0}},
    {{ 0,  0,  0,  0}, {-1,  0,  0,  0}}, {{ 0, -1,  0,  0}, { 0,  0,  0,  0}},
    {{-1, -1,  0,  0}, { 0,  0,  0,  0}}, {{ 0,  0,  0,  0}, { 0,  0,  0,  0}},
    {{ 0,  0, -1,  0}, {-1,  0,  0,  0}}, {{ 0,  0,  0,  0}, { 0, -1,  0,  0}},
    {{-1,  0,  0,  0}, { 0, -1,  0,  0}}, {{ 0,  0, -1,  0}, { 0,  0,  0,  0}},
    {{ 0,  0,  0,  0}, {-1, -1,  0,  0}}, {{ 0, -1, -1,  0}, { 0,  0,  0,  0}},
    {{-1, -1, -1,  0}, { 0,  0,  0,  0}}, {{ 0,  0,  0,  0}, { 0,  0,  0,  0}},
};

KERNEL vreal v_pack(vmask m, vreal a)
{
    const int32_t(*step)[4] = pack_steps[m_bits(m)];
    a = v_select(as_real(u_load((const uint32_t *)step[0])), next_lane(a), a);
    return v_select(as_real(u_load((const uint32_t *)step[1])), upper_half(a), a);
}

#else

KERNEL vuint low_words(vuint a) { return _mm_shuffle_epi32(a, _MM_SHUFFLE(2, 2, 0, 0)); }
KERNEL real v_least(vreal a) { return _mm_cvtsd_f64(v_min(a, upper_half(a))); }
KERNEL real v_greatest(vreal a) { return _mm_cvtsd_f64(v_max(a, upper_half(a))); }
KERNEL vreal v_from_int(vuint a) { return _mm_cvtepi32_pd(even_words(a)); }
KERNEL vreal v_pack(vmask m, vreal a) { return v_select(m, a, upper_half(a)); }
KERNEL vuint u_load(const uint32_t *from) { return doubled_words(_mm_loadl_epi64((const void *)from)); }
KERNEL void u_store(uint32_t *to, vuint a) { _mm_storel_epi64((void *)to, even_words(a)); }
KERNEL vuint u_truncate(vreal a) { return doubled_words(_mm_cvttpd_epi32(a)); }
KERNEL vuint u_mul(vuint a, vuint b) { return low_words(_mm_mul_epu32(a, b)); }

/// Adding 1.5 * 2^52 leaves the nearest integer in the low word. A true mask is -1.
KERNEL vuint u_floor(vreal a)
{
    vreal shift = v_set(0x1.8p52), shifted = v_add(a, shift);
    return u_add(low_words(as_uint(shifted)), as_uint(v_lt(a, v_sub(shifted, shift))));
}

#endif

#if REAL_BITS == 32
// As in avx2.h.
#define SIMD_RANKS 1
#define RANK_BIAS u_set(1 << 20)
typedef struct vrank { __m128d low, high; } vrank;
KERNEL vrank r_make(vreal keys, vuint ids) { vuint top = u_add(as_uint(keys), RANK_BIAS); return (vrank){_mm_castsi128_pd(_mm_unpacklo_epi32(ids, top)), _mm_castsi128_pd(_mm_unpackhi_epi32(ids, top))}; }
KERNEL vreal r_keys(vrank a) { return as_real(u_sub(as_uint(_mm_shuffle_ps(_mm_castpd_ps(a.low), _mm_castpd_ps(a.high), 0xDD)), RANK_BIAS)); }
KERNEL vuint r_ids(vrank a) { return as_uint(_mm_shuffle_ps(_mm_castpd_ps(a.low), _mm_castpd_ps(a.high), 0x88)); }
KERNEL vrank r_sift(vrank old, vrank added, vrank *carried) { vrank kept = {_mm_min_pd(carried->low, old.low), _mm_min_pd(carried->high, old.high)}; *carried = (vrank){_mm_max_pd(added.low, old.low), _mm_max_pd(added.high, old.high)}; return kept; }
#endif

KERNEL vuint u_pack(vmask m, vuint a) { return as_uint(v_pack(m, as_real(a))); }
// clang-format on

#undef V
