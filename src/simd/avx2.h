// The operations of scalar.h in AVX2. With doubles, an integer fills both halves of its 64-bit
// lane, so that integers and reals share their masks.

#include <immintrin.h>

typedef __m256i vuint;

// clang-format off
#if REAL_BITS == 32
#define LANES 8
#define V(name) _mm256_##name##_ps
typedef __m256 vreal;
KERNEL vreal as_real(vuint a) { return _mm256_castsi256_ps(a); }
KERNEL vuint as_uint(vreal a) { return _mm256_castps_si256(a); }
KERNEL real first_lane(vreal a) { return _mm256_cvtss_f32(a); }
#else
#define LANES 4
#define V(name) _mm256_##name##_pd
typedef __m256d vreal;
KERNEL vreal as_real(vuint a) { return _mm256_castsi256_pd(a); }
KERNEL vuint as_uint(vreal a) { return _mm256_castpd_si256(a); }
KERNEL real first_lane(vreal a) { return _mm256_cvtsd_f64(a); }
#endif

typedef vreal vmask;

KERNEL vmask m_and(vmask a, vmask b) { return V(and)(a, b); }
KERNEL vmask m_or(vmask a, vmask b) { return V(or)(a, b); }
KERNEL vmask m_except(vmask a, vmask b) { return V(andnot)(b, a); }
KERNEL uint32_t m_bits(vmask m) { return (uint32_t)V(movemask)(m); }
KERNEL uint32_t m_count(vmask m) { return (uint32_t)_mm_popcnt_u32(m_bits(m)); }

/// For each 32-bit word, the number of its lane.
KERNEL vuint lane_numbers(void) { return _mm256_srli_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), REAL_BITS / 64); }
KERNEL vmask m_first(uint32_t count) { return as_real(_mm256_cmpgt_epi32(_mm256_set1_epi32((int)count), lane_numbers())); }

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
KERNEL vmask v_lt(vreal a, vreal b) { return V(cmp)(a, b, _CMP_LT_OQ); }
KERNEL vmask v_le(vreal a, vreal b) { return V(cmp)(a, b, _CMP_LE_OQ); }
KERNEL vmask v_eq(vreal a, vreal b) { return V(cmp)(a, b, _CMP_EQ_OQ); }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return V(blendv)(no, yes, m); }

KERNEL vreal swap_128(vreal a) { return V(permute2f128)(a, a, 1); }
KERNEL vreal swap_64(vreal a) { return as_real(_mm256_shuffle_epi32(as_uint(a), _MM_SHUFFLE(1, 0, 3, 2))); }
KERNEL vreal swap_32(vreal a) { return as_real(_mm256_shuffle_epi32(as_uint(a), _MM_SHUFFLE(2, 3, 0, 1))); }

KERNEL real v_least(vreal a)
{
    a = v_min(a, swap_128(a));
    a = v_min(a, swap_64(a));
    return first_lane(LANES == 8 ? v_min(a, swap_32(a)) : a);
}

KERNEL real v_greatest(vreal a)
{
    a = v_max(a, swap_128(a));
    a = v_max(a, swap_64(a));
    return first_lane(LANES == 8 ? v_max(a, swap_32(a)) : a);
}

KERNEL vuint u_set(uint32_t value) { return _mm256_set1_epi32((int)value); }
KERNEL vuint u_add(vuint a, vuint b) { return _mm256_add_epi32(a, b); }
KERNEL vuint u_sub(vuint a, vuint b) { return _mm256_sub_epi32(a, b); }
KERNEL vuint u_mul(vuint a, vuint b) { return _mm256_mullo_epi32(a, b); }
KERNEL vuint u_and(vuint a, vuint b) { return _mm256_and_si256(a, b); }
KERNEL vuint u_or(vuint a, vuint b) { return _mm256_or_si256(a, b); }
KERNEL vuint u_shift_left(vuint a, int bits) { return _mm256_sllv_epi32(a, _mm256_set1_epi32(bits)); }
KERNEL vuint u_shift_right(vuint a, int bits) { return _mm256_srlv_epi32(a, _mm256_set1_epi32(bits)); }
KERNEL vuint flip_sign(vuint a) { return _mm256_xor_si256(a, u_set(1u << 31)); }
KERNEL vmask u_lt(vuint a, vuint b) { return as_real(_mm256_cmpgt_epi32(flip_sign(b), flip_sign(a))); }
KERNEL vmask u_eq(vuint a, vuint b) { return as_real(_mm256_cmpeq_epi32(a, b)); }
KERNEL vmask u_ne(vuint a, vuint b) { return as_real(_mm256_xor_si256(_mm256_cmpeq_epi32(a, b), u_set(~0u))); }
KERNEL vmask u_overlap(vuint a, vuint b) { return u_ne(u_and(a, b), u_set(0)); }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return as_uint(v_select(m, as_real(yes), as_real(no))); }
KERNEL vuint u_last(vuint a) { return _mm256_permutevar8x32_epi32(a, u_set(7)); }

KERNEL vuint u_running_sum(vuint a)
{
    // These shifts stay within each half. The lower half's total is then added to the upper.
    if (LANES == 8)
        a = u_add(a, _mm256_slli_si256(a, 4));
    a = u_add(a, _mm256_slli_si256(a, 8));
    vuint totals = _mm256_shuffle_epi32(a, 0xff);
    return u_add(a, _mm256_permute2x128_si256(totals, totals, 0x08));
}

// For each mask, the numbers of the chosen words, four bits each. A lane is left out, or put in
// front of those after it. A table beats pext, which is microcoded on AMD before Zen 3.
#if REAL_BITS == 32
#define WITH_LANE(lane, after) ((after) << 4 | (lane))
#else
#define WITH_LANE(lane, after) ((after) << 8 | (0x10 + 0x22 * (lane)))
#endif
#define ORDERS_1(after) (after), WITH_LANE(0, after)
#define ORDERS_2(after) ORDERS_1(after), ORDERS_1(WITH_LANE(1, after))
#define ORDERS_3(after) ORDERS_2(after), ORDERS_2(WITH_LANE(2, after))
#define ORDERS_4(after) ORDERS_3(after), ORDERS_3(WITH_LANE(3, after))
#define ORDERS_5(after) ORDERS_4(after), ORDERS_4(WITH_LANE(4, after))
#define ORDERS_6(after) ORDERS_5(after), ORDERS_5(WITH_LANE(5, after))
#define ORDERS_7(after) ORDERS_6(after), ORDERS_6(WITH_LANE(6, after))
#define ORDERS_8(after) ORDERS_7(after), ORDERS_7(WITH_LANE(7, after))

#if REAL_BITS == 32

static const uint32_t pack_orders[1 << LANES] = {ORDERS_8(0u)};

KERNEL vreal v_from_int(vuint a) { return _mm256_cvtepi32_ps(a); }
KERNEL vuint u_load(const uint32_t *from) { return _mm256_loadu_si256((const void *)from); }
KERNEL void u_store(uint32_t *to, vuint a) { _mm256_storeu_si256((void *)to, a); }
KERNEL vuint u_truncate(vreal a) { return _mm256_cvttps_epi32(a); }
KERNEL vuint u_floor(vreal a) { return u_truncate(V(floor)(a)); }

#define SIMD_PICKS 1
KERNEL vreal v_pick(const real *window, vuint places) { return _mm256_blendv_ps(_mm256_permutevar8x32_ps(v_load(window), places), _mm256_permutevar8x32_ps(v_load(window + LANES), places), as_real(_mm256_slli_epi32(places, 28))); }
KERNEL vuint u_pick(const uint32_t *window, vuint places) { return as_uint(v_pick((const void *)window, places)); }
KERNEL vuint u_gather(const uint32_t *table, vuint places) { return _mm256_i32gather_epi32((const void *)table, places, 4); }

// A key above an id makes one double, which sorts as the two do. The bias keeps it from being denormal.
#define SIMD_RANKS 1
#define RANK_BIAS u_set(1 << 20)
typedef struct vrank { __m256d low, high; } vrank;
KERNEL vrank r_make(vreal keys, vuint ids) { vuint top = u_add(as_uint(keys), RANK_BIAS); return (vrank){_mm256_castsi256_pd(_mm256_unpacklo_epi32(ids, top)), _mm256_castsi256_pd(_mm256_unpackhi_epi32(ids, top))}; }
KERNEL vreal r_keys(vrank a) { return as_real(u_sub(as_uint(_mm256_shuffle_ps(_mm256_castpd_ps(a.low), _mm256_castpd_ps(a.high), 0xDD)), RANK_BIAS)); }
KERNEL vuint r_ids(vrank a) { return as_uint(_mm256_shuffle_ps(_mm256_castpd_ps(a.low), _mm256_castpd_ps(a.high), 0x88)); }
KERNEL vrank r_sift(vrank old, vrank added, vrank *carried) { vrank kept = {_mm256_min_pd(carried->low, old.low), _mm256_min_pd(carried->high, old.high)}; *carried = (vrank){_mm256_max_pd(added.low, old.low), _mm256_max_pd(added.high, old.high)}; return kept; }

#else

static const uint32_t pack_orders[1 << LANES] = {ORDERS_4(0u)};

KERNEL vuint doubled_words(__m128i a) { return _mm256_permutevar8x32_epi32(_mm256_castsi128_si256(a), lane_numbers()); }
KERNEL __m128i even_words(vuint a) { return _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(a, _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6))); }
KERNEL vreal v_from_int(vuint a) { return _mm256_cvtepi32_pd(even_words(a)); }
KERNEL vuint u_load(const uint32_t *from) { return doubled_words(_mm_loadu_si128((const void *)from)); }
KERNEL void u_store(uint32_t *to, vuint a) { _mm_storeu_si128((void *)to, even_words(a)); }
KERNEL vuint u_truncate(vreal a) { return doubled_words(_mm256_cvttpd_epi32(a)); }

/// Adding 1.5 * 2^52 to a whole number leaves it in the low word.
KERNEL vuint u_floor(vreal a) { return _mm256_shuffle_epi32(as_uint(v_add(V(floor)(a), v_set(0x1.8p52))), _MM_SHUFFLE(2, 2, 0, 0)); }

#endif

KERNEL vuint u_pack(vmask m, vuint a)
{
    vuint nibbles = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    return _mm256_permutevar8x32_epi32(a, _mm256_srlv_epi32(u_set(pack_orders[m_bits(m)]), nibbles));
}

KERNEL vreal v_pack(vmask m, vreal a) { return as_real(u_pack(m, as_uint(a))); }
// clang-format on

#undef V
