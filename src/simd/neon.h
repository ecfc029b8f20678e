// The operations of scalar.h in AArch64 NEON. With doubles, an integer fills both halves of its
// 64-bit lane, so that integers and reals share their masks.

#include <arm_neon.h>

#include "simd/pack_bytes.h"

typedef uint32x4_t vuint;
typedef uint32x4_t vmask;

// clang-format off
#if REAL_BITS == 32
#define LANES 4
#define V(name) v##name##q_f32
typedef float32x4_t vreal;
KERNEL vreal as_real(vuint a) { return vreinterpretq_f32_u32(a); }
KERNEL vuint as_uint(vreal a) { return vreinterpretq_u32_f32(a); }
KERNEL vmask as_mask(uint32x4_t a) { return a; }
KERNEL vreal v_set(real value) { return vdupq_n_f32(value); }
#else
#define LANES 2
#define V(name) v##name##q_f64
typedef float64x2_t vreal;
KERNEL vreal as_real(vuint a) { return vreinterpretq_f64_u32(a); }
KERNEL vuint as_uint(vreal a) { return vreinterpretq_u32_f64(a); }
KERNEL vmask as_mask(uint64x2_t a) { return vreinterpretq_u32_u64(a); }
KERNEL vreal v_set(real value) { return vdupq_n_f64(value); }
#endif

KERNEL vuint u_set(uint32_t value) { return vdupq_n_u32(value); }
KERNEL vuint u_add(vuint a, vuint b) { return vaddq_u32(a, b); }
KERNEL vuint u_sub(vuint a, vuint b) { return vsubq_u32(a, b); }
KERNEL vuint u_mul(vuint a, vuint b) { return vmulq_u32(a, b); }
KERNEL vuint u_and(vuint a, vuint b) { return vandq_u32(a, b); }
KERNEL vuint u_or(vuint a, vuint b) { return vorrq_u32(a, b); }
KERNEL vuint u_shift_left(vuint a, int bits) { return vshlq_u32(a, vdupq_n_s32(bits)); }
KERNEL vuint u_shift_right(vuint a, int bits) { return vshlq_u32(a, vdupq_n_s32(-bits)); }
KERNEL vmask u_lt(vuint a, vuint b) { return vcltq_u32(a, b); }
KERNEL vmask u_eq(vuint a, vuint b) { return vceqq_u32(a, b); }
KERNEL vmask u_ne(vuint a, vuint b) { return vmvnq_u32(u_eq(a, b)); }
KERNEL vmask u_overlap(vuint a, vuint b) { return vtstq_u32(a, b); }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return vbslq_u32(m, yes, no); }
KERNEL vuint u_last(vuint a) { return vdupq_laneq_u32(a, 3); }

KERNEL vuint u_running_sum(vuint a)
{
    if (LANES == 4)
        a = u_add(a, vextq_u32(u_set(0), a, 3));
    return u_add(a, vextq_u32(u_set(0), a, 2));
}

/// Bit i is 32-bit word i.
KERNEL uint32_t word_bits(vmask m)
{
    static const uint32_t bit[4] = {1, 2, 4, 8};
    return vaddvq_u32(u_and(m, vld1q_u32(bit)));
}

KERNEL vuint u_pack(vmask m, vuint a)
{
    uint8x16_t bytes = vreinterpretq_u8_u32(vld1q_u32(pack_bytes[word_bits(m)]));
    return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(a), bytes));
}

KERNEL vmask m_and(vmask a, vmask b) { return u_and(a, b); }
KERNEL vmask m_or(vmask a, vmask b) { return u_or(a, b); }
KERNEL vmask m_except(vmask a, vmask b) { return vbicq_u32(a, b); }
/// The middle two words are one from each lane of doubles.
KERNEL uint32_t m_bits(vmask m) { return LANES == 4 ? word_bits(m) : word_bits(m) >> 1 & 3; }
/// A true word is -1.
KERNEL uint32_t m_count(vmask m) { return (0 - vaddvq_u32(m)) / (4 / LANES); }

KERNEL vmask m_first(uint32_t count)
{
    static const uint32_t lane[4] = {0, LANES / 4, 2 * LANES / 4, 3 * LANES / 4};
    return u_lt(vld1q_u32(lane), u_set(count));
}

KERNEL vreal v_load(const real *from) { return V(ld1)(from); }
KERNEL void v_store(real *to, vreal a) { V(st1)(to, a); }
KERNEL vreal v_add(vreal a, vreal b) { return V(add)(a, b); }
KERNEL vreal v_sub(vreal a, vreal b) { return V(sub)(a, b); }
KERNEL vreal v_mul(vreal a, vreal b) { return V(mul)(a, b); }
KERNEL vreal v_div(vreal a, vreal b) { return V(div)(a, b); }
KERNEL vreal v_sqrt(vreal a) { return V(sqrt)(a); }
KERNEL vreal v_min(vreal a, vreal b) { return V(min)(a, b); }
KERNEL vreal v_max(vreal a, vreal b) { return V(max)(a, b); }
KERNEL vmask v_lt(vreal a, vreal b) { return as_mask(V(clt)(a, b)); }
KERNEL vmask v_le(vreal a, vreal b) { return as_mask(V(cle)(a, b)); }
KERNEL vmask v_eq(vreal a, vreal b) { return as_mask(V(ceq)(a, b)); }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return as_real(u_select(m, as_uint(yes), as_uint(no))); }
KERNEL vreal v_pack(vmask m, vreal a) { return as_real(u_pack(m, as_uint(a))); }
KERNEL real v_least(vreal a) { return V(minv)(a); }
KERNEL real v_greatest(vreal a) { return V(maxv)(a); }

#if REAL_BITS == 32
KERNEL vreal v_from_int(vuint a) { return vcvtq_f32_s32(vreinterpretq_s32_u32(a)); }
KERNEL vuint u_load(const uint32_t *from) { return vld1q_u32(from); }
KERNEL void u_store(uint32_t *to, vuint a) { vst1q_u32(to, a); }
KERNEL vuint u_floor(vreal a) { return vreinterpretq_u32_s32(vcvtmq_s32_f32(a)); }
KERNEL vuint u_truncate(vreal a) { return vreinterpretq_u32_s32(vcvtq_s32_f32(a)); }
#else
KERNEL vuint low_words(int64x2_t a) { return vtrn1q_u32(vreinterpretq_u32_s64(a), vreinterpretq_u32_s64(a)); }
KERNEL vreal v_from_int(vuint a) { return vcvtq_f64_s64(vshrq_n_s64(vreinterpretq_s64_u32(a), 32)); }
KERNEL vuint u_load(const uint32_t *from) { return low_words(vreinterpretq_s64_u64(vmovl_u32(vld1_u32(from)))); }
KERNEL void u_store(uint32_t *to, vuint a) { vst1_u32(to, vmovn_u64(vreinterpretq_u64_u32(a))); }
KERNEL vuint u_floor(vreal a) { return low_words(vcvtmq_s64_f64(a)); }
KERNEL vuint u_truncate(vreal a) { return low_words(vcvtq_s64_f64(a)); }
#endif
// clang-format on

#undef V
