// The operations of scalar.h in WebAssembly SIMD. With doubles, an integer fills both halves of its
// 64-bit lane, so that integers and reals share their masks.

#include <wasm_simd128.h>

#include "simd/pack_bytes.h"

typedef v128_t vreal;
typedef v128_t vuint;
typedef v128_t vmask;

// clang-format off
#if REAL_BITS == 32
#define LANES 4
#define V(name) wasm_f32x4_##name
KERNEL uint32_t m_bits(vmask m) { return wasm_i32x4_bitmask(m); }
#else
#define LANES 2
#define V(name) wasm_f64x2_##name
KERNEL uint32_t m_bits(vmask m) { return wasm_i64x2_bitmask(m); }
#endif

KERNEL vuint u_set(uint32_t value) { return wasm_i32x4_splat((int32_t)value); }
KERNEL vuint u_add(vuint a, vuint b) { return wasm_i32x4_add(a, b); }
KERNEL vuint u_sub(vuint a, vuint b) { return wasm_i32x4_sub(a, b); }
KERNEL vuint u_mul(vuint a, vuint b) { return wasm_i32x4_mul(a, b); }
KERNEL vuint u_and(vuint a, vuint b) { return wasm_v128_and(a, b); }
KERNEL vuint u_or(vuint a, vuint b) { return wasm_v128_or(a, b); }
KERNEL vuint u_shift_left(vuint a, int bits) { return wasm_i32x4_shl(a, bits); }
KERNEL vuint u_shift_right(vuint a, int bits) { return wasm_u32x4_shr(a, bits); }
KERNEL vmask u_lt(vuint a, vuint b) { return wasm_u32x4_lt(a, b); }
KERNEL vmask u_eq(vuint a, vuint b) { return wasm_i32x4_eq(a, b); }
KERNEL vmask u_ne(vuint a, vuint b) { return wasm_i32x4_ne(a, b); }
KERNEL vmask u_overlap(vuint a, vuint b) { return u_ne(u_and(a, b), u_set(0)); }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return wasm_v128_bitselect(yes, no, m); }
KERNEL vuint u_pack(vmask m, vuint a) { return wasm_i8x16_swizzle(a, wasm_v128_load(pack_bytes[wasm_i32x4_bitmask(m)])); }
KERNEL vuint u_last(vuint a) { return wasm_i32x4_shuffle(a, a, 3, 3, 3, 3); }

KERNEL vuint u_running_sum(vuint a)
{
    if (LANES == 4)
        a = u_add(a, wasm_i32x4_shuffle(u_set(0), a, 3, 4, 5, 6));
    return u_add(a, wasm_i32x4_shuffle(u_set(0), a, 2, 3, 4, 5));
}

KERNEL vmask m_first(uint32_t count) { return wasm_i32x4_gt(u_set(count), wasm_i32x4_make(0, LANES / 4, 2 * LANES / 4, 3 * LANES / 4)); }
KERNEL vmask m_and(vmask a, vmask b) { return u_and(a, b); }
KERNEL vmask m_or(vmask a, vmask b) { return u_or(a, b); }
KERNEL vmask m_except(vmask a, vmask b) { return wasm_v128_andnot(a, b); }
KERNEL uint32_t m_count(vmask m) { return (uint32_t)__builtin_popcount(m_bits(m)); }

KERNEL vreal v_set(real value) { return V(splat)(value); }
KERNEL vreal v_load(const real *from) { return wasm_v128_load(from); }
KERNEL void v_store(real *to, vreal a) { wasm_v128_store(to, a); }
KERNEL vreal v_add(vreal a, vreal b) { return V(add)(a, b); }
KERNEL vreal v_sub(vreal a, vreal b) { return V(sub)(a, b); }
KERNEL vreal v_mul(vreal a, vreal b) { return V(mul)(a, b); }
KERNEL vreal v_div(vreal a, vreal b) { return V(div)(a, b); }
KERNEL vreal v_sqrt(vreal a) { return V(sqrt)(a); }
// The pseudo-minimum and -maximum are one instruction on x86, where the true ones are several.
KERNEL vreal v_min(vreal a, vreal b) { return V(pmin)(b, a); }
KERNEL vreal v_max(vreal a, vreal b) { return V(pmax)(b, a); }
KERNEL vmask v_lt(vreal a, vreal b) { return V(lt)(a, b); }
KERNEL vmask v_le(vreal a, vreal b) { return V(le)(a, b); }
KERNEL vmask v_eq(vreal a, vreal b) { return V(eq)(a, b); }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return u_select(m, yes, no); }
KERNEL vreal v_pack(vmask m, vreal a) { return u_pack(m, a); }

KERNEL vreal swap_64(vreal a) { return wasm_i32x4_shuffle(a, a, 2, 3, 0, 1); }
KERNEL vreal swap_32(vreal a) { return wasm_i32x4_shuffle(a, a, 1, 0, 3, 2); }

KERNEL real v_least(vreal a)
{
    a = v_min(a, swap_64(a));
    return V(extract_lane)(LANES == 4 ? v_min(a, swap_32(a)) : a, 0);
}

KERNEL real v_greatest(vreal a)
{
    a = v_max(a, swap_64(a));
    return V(extract_lane)(LANES == 4 ? v_max(a, swap_32(a)) : a, 0);
}

#if REAL_BITS == 32
KERNEL vreal v_from_int(vuint a) { return wasm_f32x4_convert_i32x4(a); }
KERNEL vuint u_load(const uint32_t *from) { return wasm_v128_load(from); }
KERNEL void u_store(uint32_t *to, vuint a) { wasm_v128_store(to, a); }
KERNEL vuint u_truncate(vreal a) { return wasm_i32x4_trunc_sat_f32x4(a); }
KERNEL vuint u_floor(vreal a) { return u_truncate(V(floor)(a)); }
#else
KERNEL vuint doubled_words(vuint a) { return wasm_i32x4_shuffle(a, a, 0, 0, 1, 1); }
KERNEL vuint even_words(vuint a) { return wasm_i32x4_shuffle(a, a, 0, 2, 0, 2); }
KERNEL vreal v_from_int(vuint a) { return wasm_f64x2_convert_low_i32x4(even_words(a)); }
KERNEL vuint u_load(const uint32_t *from) { return doubled_words(wasm_v128_load64_splat(from)); }
KERNEL void u_store(uint32_t *to, vuint a) { wasm_v128_store64_lane(to, even_words(a), 0); }
KERNEL vuint u_truncate(vreal a) { return doubled_words(wasm_i32x4_trunc_sat_f64x2_zero(a)); }

/// Adding 1.5 * 2^52 to a whole number leaves it in the low word.
KERNEL vuint u_floor(vreal a)
{
    vuint shifted = v_add(V(floor)(a), v_set(0x1.8p52));
    return wasm_i32x4_shuffle(shifted, shifted, 0, 0, 2, 2);
}
#endif
// clang-format on

#undef V
