// Checks one back end, in one precision, against what src/simd/scalar.h specifies. The build
// compiles it once for each, and sets BACK_END, REAL_BITS and the name CHECK_OPERATIONS.
#include "base/real.h"

#include BACK_END

#include "simd/optional.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 2000 };

static int failures;

static void expect(bool holds, const char *operation)
{
    if (!holds && failures++ < 10)
        printf("%s, %d bits: wrong %s\n", BACK_END, REAL_BITS, operation);
}

static bool same_bits(real a, real b)
{
    real_bits a_bits, b_bits;
    memcpy(&a_bits, &a, sizeof a);
    memcpy(&b_bits, &b, sizeof b);
    return a_bits == b_bits || (isnan(a) && isnan(b));
}

// Both stores are unaligned, and must leave the values on either side alone.

static real real_lane(vreal a, int lane)
{
    real stored[LANES + 2] = {0};
    v_store(stored + 1, a);
    expect(stored[0] == 0 && stored[LANES + 1] == 0, "v_store");
    return stored[1 + lane];
}

static uint32_t uint_lane(vuint a, int lane)
{
    uint32_t stored[LANES + 2] = {0};
    u_store(stored + 1, a);
    expect(stored[0] == 0 && stored[LANES + 1] == 0, "u_store");
    // A back end that keeps two copies of an integer shows a stale one through a mask.
    uint32_t value = stored[1 + lane];
    vreal chosen = v_select(u_eq(a, u_set(value)), v_set((real)0.1), v_set((real)-0.3));
    expect(real_lane(chosen, lane) == (real)0.1, "mask from an integer");
    return value;
}

static bool mask_lane(vmask m, int lane)
{
    bool set = m_bits(m) >> lane & 1;
    expect(uint_lane(u_select(m, u_set(~5u), u_set(5)), lane) == (set ? ~5u : 5), "u_select");
    return set;
}

#define EACH_LANE(holds, name)                                                                     \
    for (int i = 0; i < LANES; i++)                                                                \
    expect(holds, name)
#define REALS(vector, scalar) EACH_LANE(same_bits(real_lane(vector, i), scalar), #vector)
#define UINTS(vector, scalar) EACH_LANE(uint_lane(vector, i) == (scalar), #vector)
#define MASKS(vector, scalar) EACH_LANE(mask_lane(vector, i) == (scalar), #vector)

static uint32_t random_bits(void)
{
    static uint64_t state;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

static uint32_t random_uint(void)
{
    static const uint32_t edges[] = {0, 1, 2, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff};
    return random_bits() % 2 ? edges[random_bits() % 7] : random_bits();
}

/// At most `limit` in size: often whole, halfway between two whole numbers, or the limit itself.
static real random_real(real limit)
{
    const real edges[] = {0, 0.5, 1, 1.5, 2.5, REAL_TINY * REAL_TINY / 16, limit};
    real size = random_bits() % 2 ? edges[random_bits() % 7]
                                  : (real)ldexp(random_bits(), (int)(random_bits() % 64) - 40);
    size = MIN(size, limit);
    return random_bits() % 2 ? size : -size;
}

static void check_reals(void)
{
    real x[LANES], y[LANES], least = REAL_INFINITY, greatest = -REAL_INFINITY;
    for (int i = 0; i < LANES; i++) {
        x[i] = random_real(REAL_INFINITY);
        y[i] = random_bits() % 16 ? random_real(REAL_INFINITY) : (real)NAN;
        least = MIN(least, x[i]);
        greatest = MAX(greatest, x[i]);
    }
    vreal a = v_load(x), b = v_load(y);
    REALS(v_set(x[0]), x[0]);
    REALS(v_add(a, b), x[i] + y[i]);
    REALS(v_sub(a, b), x[i] - y[i]);
    REALS(v_mul(a, b), x[i] * y[i]);
    REALS(v_div(a, b), x[i] / y[i]);
    REALS(v_sqrt(a), real_sqrt(x[i]));
    REALS(v_select(v_lt(a, b), b, a), x[i] < y[i] ? y[i] : x[i]);
    MASKS(v_lt(a, b), x[i] < y[i]);
    MASKS(v_le(a, b), x[i] <= y[i]);
    MASKS(v_eq(a, b), x[i] == y[i]);
    EACH_LANE(isnan(y[i]) || real_lane(v_min(a, b), i) == MIN(x[i], y[i]), "v_min");
    EACH_LANE(isnan(y[i]) || real_lane(v_max(a, b), i) == MAX(x[i], y[i]), "v_max");
    expect(v_least(a) == least, "v_least");
    expect(v_greatest(a) == greatest, "v_greatest");
}

static void check_integers(void)
{
    uint32_t x[LANES], y[LANES], sums[LANES], sum = 0;
    for (int i = 0; i < LANES; i++) {
        x[i] = random_uint();
        y[i] = random_uint();
        sums[i] = sum += x[i];
    }
    vuint a = u_load(x), b = u_load(y);
    int bits = (int)(random_bits() % 32);
    UINTS(u_set(x[0]), x[0]);
    UINTS(u_add(a, b), x[i] + y[i]);
    UINTS(u_sub(a, b), x[i] - y[i]);
    UINTS(u_mul(a, b), x[i] * y[i]);
    UINTS(u_and(a, b), x[i] & y[i]);
    UINTS(u_or(a, b), x[i] | y[i]);
    UINTS(u_shift_left(a, bits), x[i] << bits);
    UINTS(u_shift_right(a, bits), x[i] >> bits);
    UINTS(u_running_sum(a), sums[i]);
    UINTS(u_last(a), x[LANES - 1]);
    MASKS(u_lt(a, b), x[i] < y[i]);
    MASKS(u_eq(a, b), x[i] == y[i]);
    MASKS(u_ne(a, b), x[i] != y[i]);
    MASKS(u_overlap(a, b), (x[i] & y[i]) != 0);
    REALS(v_from_int(a), (real)(int32_t)x[i]);
}

static void check_rounding(void)
{
    real x[LANES], y[LANES];
    for (int i = 0; i < LANES; i++) {
        x[i] = random_real(REAL_MAX_CELL);
        y[i] = random_real(1 << 30);
    }
    UINTS(u_floor(v_load(x)), (uint32_t)(int64_t)floor((double)x[i]));
    UINTS(u_truncate(v_load(y)), (uint32_t)(int32_t)y[i]);
}

static void check_picks(void)
{
#if SIMD_PICKS
    real reals[2 * LANES];
    uint32_t words[2 * LANES], places[LANES];
    for (int i = 0; i < 2 * LANES; i++) {
        reals[i] = random_real(REAL_INFINITY);
        words[i] = random_bits();
        places[i / 2] = random_uint();
    }
    vuint anywhere = u_load(places), inside = u_and(anywhere, u_set(2 * LANES - 1));
    REALS(v_pick(reals, anywhere), reals[places[i] % (2 * LANES)]);
    UINTS(u_pick(words, anywhere), words[places[i] % (2 * LANES)]);
    UINTS(u_gather(words, inside), words[places[i] % (2 * LANES)]);
#endif
}

static void check_joins_and_short_loads(void)
{
    real reals[LANES];
    uint32_t x[LANES], y[LANES];
    for (int i = 0; i < LANES; i++) {
        reals[i] = random_real(REAL_INFINITY);
        x[i] = random_bits();
        y[i] = random_bits();
    }
    for (int i = 0; i < MIN(8, LANES); i++) {
        expect(real_lane(v_load_few(reals, 8), i) == reals[i], "v_load_few");
        expect(i >= 4 || real_lane(v_load_few(reals, 4), i) == reals[i], "v_load_few");
    }
    for (uint32_t count = 0; SIMD_JOINS && count <= LANES; count++)
        UINTS(u_join(u_load(x), count, u_load(y)), (uint32_t)i < count ? x[i] : y[i - count]);
}

static void check_ranks(void)
{
    const real choices[] = {-1, 0, REAL_SMALLEST / 4, REAL_SMALLEST, 1, REAL_MAX, REAL_INFINITY};
    real keys[2][LANES];
    uint32_t ids[2][LANES];
    int later[LANES];
    for (int i = 0; i < LANES; i++) {
        keys[0][i] = choices[random_bits() % 7];
        keys[1][i] = choices[1 + random_bits() % 6];
        ids[0][i] = random_uint();
        ids[1][i] = random_uint();
        later[i] = keys[0][i] == keys[1][i] ? ids[0][i] < ids[1][i] : keys[0][i] < keys[1][i];
    }
    vrank added = r_make(v_load(keys[1]), u_load(ids[1])), carried = added;
    vrank kept = r_sift(r_make(v_load(keys[0]), u_load(ids[0])), added, &carried);
    REALS(r_keys(kept), keys[!later[i]][i]);
    UINTS(r_ids(kept), ids[!later[i]][i]);
    REALS(r_keys(carried), keys[later[i]][i]);
    UINTS(r_ids(carried), ids[later[i]][i]);
}

static vmask mask_of(uint32_t bits)
{
    uint32_t lanes[LANES];
    for (int i = 0; i < LANES; i++)
        lanes[i] = bits >> i & 1;
    return u_eq(u_load(lanes), u_set(1));
}

static void check_mask(uint32_t bits)
{
    uint32_t other = random_bits() % (1u << LANES);
    vmask m = mask_of(bits);
    expect(m_bits(m) == bits, "m_bits");
    expect(m_bits(m_and(m, mask_of(other))) == (bits & other), "m_and");
    expect(m_bits(m_or(m, mask_of(other))) == (bits | other), "m_or");
    expect(m_bits(m_except(m, mask_of(other))) == (bits & ~other), "m_except");

    real x[LANES];
    uint32_t ids[LANES];
    for (int i = 0; i < LANES; i++) {
        ids[i] = random_bits();
        x[i] = (real)ids[i] / 3;
    }
    int count = 0;
    for (int i = 0; i < LANES; i++) {
        if (bits >> i & 1) {
            expect(real_lane(v_pack(m, v_load(x)), count) == x[i], "v_pack");
            expect(uint_lane(u_pack(m, u_load(ids)), count) == ids[i], "u_pack");
            count++;
        }
    }
    expect(m_count(m) == (uint32_t)count, "m_count");
}

int CHECK_OPERATIONS(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        check_reals();
        check_integers();
        check_rounding();
        check_picks();
        check_joins_and_short_loads();
        check_ranks();
    }
    for (uint32_t bits = 0; bits < 1u << LANES; bits++)
        check_mask(bits);
    for (uint32_t count = 0; count < 1000; count++)
        MASKS(m_first(count), (uint32_t)i < count);
    MASKS(m_first(0x7fffffff), true);
    return failures;
}
