// The border between the public calls and an engine: the structures and kernels compiled for one
// precision and one instruction set. What crosses it has been checked, except the values of items.
#ifndef CLOSEBY_BASE_ENGINE_H
#define CLOSEBY_BASE_ENGINE_H

#include "base/answer.h"
#include "base/roster.h"

typedef struct cb_engine cb_engine;

struct closeby_index {
    const cb_engine *engine;
    void *part;           ///< The engine's items and structure. All engines of a precision read it.
    closeby_index *still; ///< Of a hybrid.
    int dims;
    closeby_options options; ///< With defaults filled in, and pointers cleared.
    closeby_index *owner;    ///< Of a still part: its hybrid.
    closeby_pool *pool;      ///< If it has its own.
    cb_workers workers;
    cb_heap heap;
    cb_roster roster;
    cb_roster next_roster; ///< Filled by a set, and swapped in when nothing can fail any more.
    cb_buffer edited_rows; ///< For a batch of updates.
    cb_message message;
};

typedef enum cb_edit { CB_INSERT, CB_MOVE, CB_REMOVE } cb_edit;

/// What a build should favour.
typedef struct cb_purpose {
    double radius;
    bool within; ///< Searches within about that radius, and not for the nearest.
    bool crowd;
} cb_purpose;

typedef enum cb_kind { CB_WITHIN, CB_NEAREST, CB_BOX, CB_PLANES, CB_CONE, CB_RAY } cb_kind;

/// One query shape. Only the fields of its kind are set.
typedef struct cb_question {
    cb_kind kind;
    const double *low, *high; ///< A centre is `low`.
    double radius;
    const closeby_plane *planes;
    uint32_t plane_count;
    const closeby_cone *cone;
    const closeby_ray *ray;
} cb_question;

/// The askers of a batch are the items of an index, or else query shapes.
typedef struct cb_batch {
    cb_question first;           ///< The kind; and the radius, or the first planes, cone or ray.
    const closeby_index *askers; ///< The index itself, or for pairs another.
    cb_input shapes;             ///< Spheres, boxes or points. Always has the count of shapes.
    uint32_t most;               ///< k, or the most hits of a ray; 0 if hits have no order.
    closeby_query query;         ///< With defaults filled in.
} cb_batch;

/// A crowd in the engine's terms.
typedef struct cb_crowd {
    const closeby_crowd *crowd;
    const closeby_index *obstacles; ///< Or NULL.
    cb_input agents, goals;
    cb_column speed;
    double seconds;
} cb_crowd;

typedef void cb_cell_visitor(void *context, const closeby_cell *cell);

struct cb_engine {
    closeby_simd simd;
    size_t part_size;
    void (*release)(closeby_index *index);

    /// Builds from the input and `next_roster`. On failure the index is as it was.
    closeby_status (*set)(closeby_index *index, const cb_input *input, cb_purpose purpose);
    /// Applies an update that `roster` already shows. `rows` has the row of each input row, or
    /// CB_NO_ROW. The input of a removal is a count alone.
    closeby_status (*edit)(closeby_index *index, cb_edit edit, const cb_input *input,
                           const uint32_t *rows);
    /// The same for one item, which has been checked. A removal has none.
    closeby_status (*edit_one)(closeby_index *index, cb_edit edit, const closeby_item *item,
                               uint32_t row);
    /// Whether a batch would be worth a tree of the same items.
    bool (*needs_tree)(const closeby_index *index, const cb_batch *batch);
    /// Builds `mirror` from the items of `index`, whose roster it then shares.
    closeby_status (*mirror)(closeby_index *mirror, const closeby_index *index);

    /// Fills in what is known without a look at the cells.
    void (*describe)(const closeby_index *index, closeby_stats *stats);
    void (*visit_cells)(const closeby_index *index, cb_cell_visitor *visit, void *context);
    void (*order)(const closeby_index *index, uint32_t *rows, uint32_t *ids);

    /// `query` may be NULL. The first two are short cuts for the third.
    closeby_status (*within)(const closeby_index *index, const double *center, double radius,
                             const closeby_query *query, closeby_hits *hits);
    closeby_status (*nearest)(const closeby_index *index, const double *center,
                              const closeby_query *query, closeby_hits *hits);
    closeby_status (*ask)(const closeby_index *index, const cb_question *question,
                          const closeby_query *query, closeby_hits *hits);
    closeby_status (*batch)(const closeby_index *index, const cb_batch *batch,
                            closeby_result *result);

    /// NULL for doubles.
    void (*separate)(const closeby_index *index, double radius, uint32_t layers,
                     const closeby_vectors *pushes);
    /// Moves the agents that the index was just filled with.
    void (*step)(closeby_index *index, const cb_crowd *crowd);
};

#define CB_DECLARE_ENGINES(set) extern const cb_engine cb_float_##set, cb_double_##set

CB_DECLARE_ENGINES(scalar);
#if defined(CB_X86)
CB_DECLARE_ENGINES(sse2);
CB_DECLARE_ENGINES(avx2);
CB_DECLARE_ENGINES(avx512);
#elif defined(CB_ARM)
CB_DECLARE_ENGINES(neon);
#elif defined(CB_WASM)
CB_DECLARE_ENGINES(wasm);
#endif

#endif
