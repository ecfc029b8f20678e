// Operations that a back end defines only if it has a quick way. It then sets their macro to 1.

#ifndef SIMD_LOADS_FEW
/// These move the first `count` lanes, 4 or 8, and so may touch one cache line less.
#define v_load_few(from, count) v_load(from)
#define u_load_few(from, count) u_load(from)
#define u_store_few(to, a, count) u_store(to, a)
#endif

// Without instructions for them, these would be slower than what they replace. Kernels test the
// macro, so the stand-ins are never reached.

#ifndef SIMD_PICKS
#define SIMD_PICKS 0
/// window[place % (2 * LANES)] in each lane.
#define v_pick(window, places) ((void)(places), v_load(window))
#define u_pick(window, places) ((void)(places), u_load(window))
/// table[place], for places below 2^31.
#define u_gather(table, places) ((void)(places), u_load(table))
#endif

#ifndef SIMD_JOINS
#define SIMD_JOINS 0
/// The first `count` lanes of a, and then b.
#define u_join(a, count, b) (b)
#endif

/// Whether (key, id) comes before (other_key, other_id).
KERNEL vmask precedes(vreal key, vuint id, vreal other_key, vuint other_id)
{
    return m_or(v_lt(key, other_key), m_and(v_eq(key, other_key), u_lt(id, other_id)));
}

#ifndef SIMD_RANKS
/// A key and an id in each lane, to be ordered by the one and then the other. Keys are -1, or else
/// not negative.
typedef struct vrank {
    vreal keys;
    vuint ids;
} vrank;

KERNEL vrank r_make(vreal keys, vuint ids)
{
    return (vrank){keys, ids};
}

KERNEL vreal r_keys(vrank a)
{
    return a.keys;
}

KERNEL vuint r_ids(vrank a)
{
    return a.ids;
}

/// One place of a sorted insert. It keeps its entry or takes `*carried`, which starts as `added`;
/// what it does not keep is carried to the next.
KERNEL vrank r_sift(vrank old, vrank added, vrank *carried)
{
    vmask displaced = precedes(added.keys, added.ids, old.keys, old.ids);
    vrank kept = {v_min(carried->keys, old.keys), u_select(displaced, carried->ids, old.ids)};
    *carried = (vrank){v_max(added.keys, old.keys), u_select(displaced, old.ids, added.ids)};
    return kept;
}
#endif
