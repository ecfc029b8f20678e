// The vector operations with one lane. This file is also their specification: every other back end
// does the same in each of its LANES lanes, for `real` being float or double.
//
// v_* work on reals, u_* on 32-bit unsigned integers that wrap, m_* on one truth value per lane.
// Loads and stores need no alignment. Comparisons with NaN are false; v_min and v_max may return
// anything for NaN, and either zero for zeros of both signs.

// A back end that has quick ways to do them may define more. simd/optional.h specifies those.

#define LANES 1

typedef real vreal;
typedef uint32_t vuint;
typedef bool vmask;

// clang-format off
KERNEL vreal v_set(real value) { return value; }
KERNEL vreal v_load(const real *from) { return *from; }
KERNEL void v_store(real *to, vreal a) { *to = a; }
KERNEL vreal v_add(vreal a, vreal b) { return a + b; }
KERNEL vreal v_sub(vreal a, vreal b) { return a - b; }
KERNEL vreal v_mul(vreal a, vreal b) { return a * b; }
KERNEL vreal v_div(vreal a, vreal b) { return a / b; }
KERNEL vreal v_sqrt(vreal a) { return real_sqrt(a); }
KERNEL vreal v_min(vreal a, vreal b) { return a < b ? a : b; }
KERNEL vreal v_max(vreal a, vreal b) { return a > b ? a : b; }
KERNEL vmask v_lt(vreal a, vreal b) { return a < b; }
KERNEL vmask v_le(vreal a, vreal b) { return a <= b; }
KERNEL vmask v_eq(vreal a, vreal b) { return a == b; }
KERNEL vreal v_select(vmask m, vreal yes, vreal no) { return m ? yes : no; }
/// The chosen lanes, moved to the front in order. The other lanes hold anything.
KERNEL vreal v_pack(vmask m, vreal a) { (void)m; return a; }
/// The smallest and the largest lane.
KERNEL real v_least(vreal a) { return a; }
KERNEL real v_greatest(vreal a) { return a; }
/// Reads the integer as signed.
KERNEL vreal v_from_int(vuint a) { return (real)(int32_t)a; }

KERNEL vuint u_set(uint32_t value) { return value; }
KERNEL vuint u_load(const uint32_t *from) { return *from; }
KERNEL void u_store(uint32_t *to, vuint a) { *to = a; }
KERNEL vuint u_add(vuint a, vuint b) { return a + b; }
KERNEL vuint u_sub(vuint a, vuint b) { return a - b; }
KERNEL vuint u_mul(vuint a, vuint b) { return a * b; }
KERNEL vuint u_and(vuint a, vuint b) { return a & b; }
KERNEL vuint u_or(vuint a, vuint b) { return a | b; }
/// `bits` is from 0 to 31, and need not be a constant.
KERNEL vuint u_shift_left(vuint a, int bits) { return a << bits; }
KERNEL vuint u_shift_right(vuint a, int bits) { return a >> bits; }
KERNEL vmask u_lt(vuint a, vuint b) { return a < b; }
KERNEL vmask u_eq(vuint a, vuint b) { return a == b; }
KERNEL vmask u_ne(vuint a, vuint b) { return a != b; }
/// Whether a & b is nonzero.
KERNEL vmask u_overlap(vuint a, vuint b) { return (a & b) != 0; }
KERNEL vuint u_select(vmask m, vuint yes, vuint no) { return m ? yes : no; }
KERNEL vuint u_pack(vmask m, vuint a) { (void)m; return a; }
/// Each lane plus all lanes before it.
KERNEL vuint u_running_sum(vuint a) { return a; }
/// The last lane, in every lane.
KERNEL vuint u_last(vuint a) { return a; }
/// The low 32 bits of floor(a), for |a| <= REAL_MAX_CELL: 2^30 for float, 2^50 for double.
KERNEL vuint u_floor(vreal a) { return (uint32_t)real_floor(a); }
/// Rounds toward zero, for |a| <= 2^30.
KERNEL vuint u_truncate(vreal a) { return (uint32_t)(int32_t)a; }

/// The first `count` lanes. Any count below 2^31 will do.
KERNEL vmask m_first(uint32_t count) { return count != 0; }
KERNEL vmask m_and(vmask a, vmask b) { return a & b; }
KERNEL vmask m_or(vmask a, vmask b) { return a | b; }
/// a and not b.
KERNEL vmask m_except(vmask a, vmask b) { return a & !b; }
/// Bit i is lane i.
KERNEL uint32_t m_bits(vmask m) { return m; }
KERNEL uint32_t m_count(vmask m) { return m; }
// clang-format on
