/// closeby: what is near this? Exact, repeatable neighbour search in 2D and 3D.
///
/// Exact.       A distance is sqrt(dx*dx + dy*dy [+ dz*dz]) in the index's precision, each step
///              rounded, with no fused multiply-add. "Within r" is distance <= r. To a box, each
///              dx is the gap on that axis, or 0. To a sphere, s = max(distance to the centre -
///              radius, 0), and the squared distance is s*s; between two, the radii are added
///              first.
/// Repeatable.  The same calls give the same bytes on every instruction set, thread count and
///              platform. After closeby_set_*, nothing depends on earlier frames. Different
///              structures give the same sets, in different orders.
/// Loud.        Bad input gives a status, and a failed call leaves the index as it was.
/// Threads.     Any number of threads may query an index while none updates it. A result, like an
///              update, belongs to one thread at a time.
/// Defaults.    Zero means default in every struct, and `reserved` must be zero. Scalar arguments
///              are rounded to the index's precision. A `double *` position has one value per axis.
///              A struct without `reserved` will never gain a field.
#ifndef CLOSEBY_H
#define CLOSEBY_H

#include <stddef.h>
#include <stdint.h>

#define CLOSEBY_VERSION "0.1.0"

#ifndef CLOSEBY_API
#if defined(_WIN32) && defined(CLOSEBY_EXPORTS)
#define CLOSEBY_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define CLOSEBY_API __attribute__((visibility("default")))
#else
#define CLOSEBY_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Limits and errors --------------------------------------------------------------------------

#define CLOSEBY_MAX_COORDINATE 1e18            ///< Also the largest radius of a sphere.
#define CLOSEBY_MAX_ITEMS (1u << 28)           ///< Also the most queries in a batch, and largest k.
#define CLOSEBY_DEFAULT_MAX_ENTRIES (1u << 28) ///< Ids or pairs that a result stores.
#define CLOSEBY_MAX_ENTRIES (1u << 31)         ///< The most that `max_entries` can allow.
#define CLOSEBY_MAX_PLANES 32
#define CLOSEBY_MAX_THREADS 64

typedef enum closeby_status {
    CLOSEBY_OK = 0,
    CLOSEBY_ERROR_ARGUMENT,     ///< A missing pointer, unknown option or nonzero reserved field.
    CLOSEBY_ERROR_MEMORY,       ///< The allocator returned NULL.
    CLOSEBY_ERROR_NOT_FINITE,   ///< NaN or infinity.
    CLOSEBY_ERROR_RANGE,        ///< Past CLOSEBY_MAX_COORDINATE.
    CLOSEBY_ERROR_NEGATIVE,     ///< A negative radius, length, speed or time.
    CLOSEBY_ERROR_INVERTED_BOX, ///< min > max on some axis.
    CLOSEBY_ERROR_UNKNOWN_ID,
    CLOSEBY_ERROR_DUPLICATE_ID,
    CLOSEBY_ERROR_TOO_MANY,  ///< Past CLOSEBY_MAX_ITEMS, _ENTRIES, _PLANES or _THREADS.
    CLOSEBY_ERROR_TOO_LARGE, ///< The answer has more than `max_entries` entries.
    CLOSEBY_ERROR_MISMATCH,  ///< The shape, dimension or precision is not that of the index.
    CLOSEBY_ERROR_THREAD,    ///< A thread could not start.
    CLOSEBY_ERROR_CONE       ///< A cone's direction is 0, or its cosine is not from -1 to 1.
} closeby_status;

/// A fixed sentence for a status. Never NULL.
CLOSEBY_API const char *closeby_status_text(closeby_status status);

/// The CLOSEBY_VERSION that the library was built with.
CLOSEBY_API const char *closeby_version(void);

// ---- The host's memory and threads --------------------------------------------------------------

/// Called only on the thread that called closeby. Blocks need no particular alignment beyond
/// malloc's. `release` gets the size that was asked for.
typedef struct closeby_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block, size_t size);
    void *context;
} closeby_allocator;

typedef void closeby_task(void *job, uint32_t worker);

/// `run` calls task(job, w) once for each w < count, and returns when all are done. It may do so
/// in any order, on any threads, or one after another: tasks never wait for each other.
typedef struct closeby_executor {
    void (*run)(void *context, closeby_task *task, void *job, uint32_t count);
    void *context;
} closeby_executor;

/// The bundled threads, for several indexes to share. A caller that finds the pool busy, or
/// calls from a forked child, does the work itself.
typedef struct closeby_pool closeby_pool;

/// `threads` includes the calling thread, and defaults to the core count. `allocator` may be NULL.
CLOSEBY_API closeby_status closeby_pool_create(const closeby_allocator *allocator, uint32_t threads,
                                               closeby_pool **pool);
CLOSEBY_API const closeby_executor *closeby_pool_executor(closeby_pool *pool);
/// Like every destroy call, accepts NULL.
CLOSEBY_API void closeby_pool_destroy(closeby_pool *pool);
/// The cores that this process may use, from 1 to CLOSEBY_MAX_THREADS.
CLOSEBY_API uint32_t closeby_core_count(void);

// ---- The index ----------------------------------------------------------------------------------

typedef struct closeby_index closeby_index;

typedef enum closeby_structure {
    CLOSEBY_AUTO = 0, ///< Chosen at each build, from the items and the options alone.
    CLOSEBY_GRID,
    CLOSEBY_TREE,
    CLOSEBY_SCAN,
    CLOSEBY_HYBRID ///< Moving items, as with CLOSEBY_AUTO, over a tree of still ones:
                   ///< closeby_still.
} closeby_structure;

typedef enum closeby_precision { CLOSEBY_FLOAT = 0, CLOSEBY_DOUBLE } closeby_precision;

typedef enum closeby_shape { CLOSEBY_POINTS = 0, CLOSEBY_BOXES, CLOSEBY_SPHERES } closeby_shape;

/// Where the tree keeps a sized item that lies across a cell border. All give the same answers.
typedef enum closeby_straddle {
    CLOSEBY_STRADDLE_CENTER = 0, ///< In the leaf that holds its centre.
    CLOSEBY_STRADDLE_LOOSE,      ///< In the smallest cell that holds it when doubled in size.
    CLOSEBY_STRADDLE_PARENT,     ///< In the smallest cell that holds it.
    CLOSEBY_STRADDLE_EVERY       ///< In every cell of its own size that it touches: 4 or 8 at most.
} closeby_straddle;

typedef enum closeby_simd {
    CLOSEBY_SIMD_BEST = 0,
    CLOSEBY_SIMD_SCALAR,
    CLOSEBY_SIMD_SSE2,
    CLOSEBY_SIMD_NEON,
    CLOSEBY_SIMD_WASM,
    CLOSEBY_SIMD_AVX2,
    CLOSEBY_SIMD_AVX512
} closeby_simd;

typedef struct closeby_options {
    uint32_t dims;        ///< 2 (the default) or 3.
    uint32_t structure;   ///< A closeby_structure.
    double radius;        ///< The usual search distance: a hint, never a limit.
    uint32_t precision;   ///< A closeby_precision.
    uint32_t threads;     ///< Workers for builds and batches. Above 1 with no executor: own pool.
    double cell_size;     ///< Grid: the default follows `radius`, or else the items' spacing.
    uint32_t capacity;    ///< Tree: a cell that holds more splits.
    uint32_t max_depth;   ///< Tree: the root has depth 0. Default: until positions are the same.
    double min_cell_size; ///< Tree: no cell gets smaller.
    double bounds_min[3], bounds_max[3]; ///< Tree: the root cell. It grows to hold any item.
    uint32_t straddle;                   ///< Tree: a closeby_straddle.
    uint32_t simd;                       ///< A closeby_simd: use nothing later in that list.
    const closeby_allocator *allocator;  ///< Copied. Default: libc.
    const closeby_executor *executor;    ///< Copied. `threads` then defaults to the core count.
    uint64_t reserved[4];
} closeby_options;

/// `options` may be NULL. On failure `*index` is NULL.
CLOSEBY_API closeby_status closeby_index_create(const closeby_options *options,
                                                closeby_index **index);
CLOSEBY_API void closeby_index_destroy(closeby_index *index);

/// Why the latest update or crowd step failed, with the row at fault; "" if it did not.
CLOSEBY_API const char *closeby_index_message(const closeby_index *index);

/// The still part of a CLOSEBY_HYBRID index, which owns it; otherwise NULL. Updates to the hybrid
/// go to its moving items, and its rows are theirs; its queries find both kinds. No id may be in
/// both parts (see `first_id`).
CLOSEBY_API closeby_index *closeby_still(closeby_index *hybrid);

// ---- Items --------------------------------------------------------------------------------------

/// Positions in the caller's memory, which need not be aligned. Give the float pointers or the
/// double ones. A float index refuses doubles, since narrowing would change the answer.
typedef struct closeby_points {
    const float *x, *y, *z;
    ptrdiff_t stride; ///< Bytes from one value to the next. Default: the size of one value.
    size_t count;
    const double *x64, *y64, *z64;
    // The rest describes items, and is ignored for query points.
    const uint32_t *ids;    ///< Any distinct values. Default: first_id + the position in the input.
    const uint32_t *layers; ///< Default: all bits. An item with none is absent, and is not read.
    const uint32_t *meets;  ///< Default: all bits. A pair needs each to meet a layer of the other.
    ptrdiff_t tag_stride;   ///< The stride of ids, layers and meets. Default: 4.
    uint32_t first_id;
    uint32_t reserved[3];
} closeby_points;

/// One value for each row, or `all` for every row when both pointers are NULL.
typedef struct closeby_values {
    double all;
    const float *each;
    const double *each64;
    ptrdiff_t stride;
} closeby_values;

/// The count, ids, layers and meets are those of `min`. `max.count` is the same, or 0.
typedef struct closeby_boxes {
    closeby_points min, max;
} closeby_boxes;

/// Circles in 2D.
typedef struct closeby_spheres {
    closeby_points center;
    closeby_values radius;
} closeby_spheres;

/// Replaces all items with a copy of the input. An item's row is its position in the input.
CLOSEBY_API closeby_status closeby_set_points(closeby_index *index, const closeby_points *points);
CLOSEBY_API closeby_status closeby_set_boxes(closeby_index *index, const closeby_boxes *boxes);
CLOSEBY_API closeby_status closeby_set_spheres(closeby_index *index,
                                               const closeby_spheres *spheres);

/// Adds items of the shape that the index holds; an empty index takes any. Each gets the row that
/// was freed last by a removal, or else a new row at the end.
CLOSEBY_API closeby_status closeby_insert_points(closeby_index *index,
                                                 const closeby_points *points);
CLOSEBY_API closeby_status closeby_insert_boxes(closeby_index *index, const closeby_boxes *boxes);
CLOSEBY_API closeby_status closeby_insert_spheres(closeby_index *index,
                                                  const closeby_spheres *spheres);

/// Gives new geometry to the items with these ids, by patching or by rebuilding, whichever is
/// cheaper. Rows, layers and meets stay; input with no layer is passed over. If an id comes twice,
/// the last wins.
CLOSEBY_API closeby_status closeby_move_points(closeby_index *index, const closeby_points *points);
CLOSEBY_API closeby_status closeby_move_boxes(closeby_index *index, const closeby_boxes *boxes);
CLOSEBY_API closeby_status closeby_move_spheres(closeby_index *index,
                                                const closeby_spheres *spheres);

CLOSEBY_API closeby_status closeby_remove_ids(closeby_index *index, const uint32_t *ids,
                                              size_t count);

/// One item, for single updates.
typedef struct closeby_item {
    double position[3]; ///< A point, the centre of a sphere, or the lower corner of a box.
    double max[3];      ///< The upper corner of a box.
    double radius;      ///< Of a sphere.
    uint32_t shape;     ///< A closeby_shape.
    uint32_t layers;    ///< Default: all bits. Ignored by a move, like `meets`.
    uint32_t meets;     ///< Default: all bits.
    uint32_t reserved[3];
} closeby_item;

CLOSEBY_API closeby_status closeby_insert(closeby_index *index, uint32_t id,
                                          const closeby_item *item);
CLOSEBY_API closeby_status closeby_move(closeby_index *index, uint32_t id,
                                        const closeby_item *item);
CLOSEBY_API closeby_status closeby_remove(closeby_index *index, uint32_t id);

/// The number of items, and the number of rows, which includes absent and removed ones.
CLOSEBY_API uint32_t closeby_item_count(const closeby_index *index);
CLOSEBY_API uint32_t closeby_row_count(const closeby_index *index);

/// The row of the item with this id, or CLOSEBY_ERROR_UNKNOWN_ID.
CLOSEBY_API closeby_status closeby_find(const closeby_index *index, uint32_t id, uint32_t *row);

/// Lists the items in spatial order. Frames are fastest when the caller's arrays are nearly in it.
/// `rows` and `ids` each have room for closeby_item_count values, or are NULL.
CLOSEBY_API closeby_status closeby_order(const closeby_index *index, uint32_t *rows, uint32_t *ids);

// ---- Looking inside -----------------------------------------------------------------------------

typedef struct closeby_cell {
    double min[3], max[3];
    uint32_t depth;
    uint32_t count; ///< Items in this cell and the cells below it.
    uint32_t leaf;  ///< 1 if it is not split.
    uint32_t reserved;
} closeby_cell;

/// Lists a grid's occupied cells, all of a tree's cells (parents first), or a scan's one cell.
/// Stores at most `capacity`; `*count` is the full number.
CLOSEBY_API closeby_status closeby_cells(const closeby_index *index, closeby_cell *cells,
                                         size_t capacity, size_t *count);

/// Of a hybrid, this describes the moving part, though `bytes` covers both.
typedef struct closeby_stats {
    uint32_t structure; ///< The closeby_structure in use: grid, tree or scan.
    uint32_t simd;      ///< The closeby_simd in use.
    uint32_t shape;     ///< A closeby_shape.
    uint32_t items;
    uint64_t nodes;          ///< All cells that closeby_cells lists.
    uint64_t leaves;         ///< Those that are not split, empty ones too.
    uint64_t occupied_cells; ///< Leaves that hold an item.
    double mean_cell;        ///< Items in an occupied leaf.
    uint32_t largest_cell;
    uint32_t depth;
    uint64_t splits, merges; ///< Made by updates since the latest closeby_set_*.
    uint64_t bytes;          ///< All memory held, scratch included, but not a pool's.
    double cell_size;        ///< Of a grid.
    uint32_t capacity;       ///< Of a tree.
    uint32_t threads;
    const char *reason; ///< A fixed sentence: why this structure.
    uint64_t reserved[4];
} closeby_stats;

/// Takes time in proportion to the items, and never allocates.
CLOSEBY_API closeby_status closeby_index_stats(const closeby_index *index, closeby_stats *stats);

/// What queries looked at. They add to the two counts, and fill the optional lists as far as the
/// capacities allow. A traced batch asks each of its queries alone, on one thread.
typedef struct closeby_trace {
    uint64_t candidates_tested, cells_visited;
    uint32_t *candidates;
    size_t candidate_capacity;
    closeby_cell *cells;
    size_t cell_capacity;
} closeby_trace;

// ---- Query options ------------------------------------------------------------------------------

enum closeby_flags {
    CLOSEBY_SKIP_ID = 1,      ///< Leave out `skip_id`.
    CLOSEBY_MAX_DISTANCE = 2, ///< Apply `max_distance` even if it is 0.
    CLOSEBY_ANY_HIT = 4,      ///< Rays: stop at one hit, which need not be the closest.
    CLOSEBY_DISTANCES = 8,    ///< Batches: store distances too. They are 0 for boxes and planes.
    CLOSEBY_COUNT_ONLY = 16   ///< Batches: store counts alone. No limit applies.
};

/// The filter and options of a query. Every call accepts NULL for it.
typedef struct closeby_query {
    uint32_t layers; ///< Find only items on one of these layers. In a pair, both must be.
    uint32_t flags;  ///< closeby_flags, combined with |.
    uint32_t skip_id;
    uint32_t max_entries;     ///< Batches: default CLOSEBY_DEFAULT_MAX_ENTRIES.
    double max_distance;      ///< Nearest: find nothing farther. Default: no limit.
    const uint32_t *skip_ids; ///< Batches of query shapes: an id to leave out for each.
    /// Batches: answer these rows alone, so that a huge answer can be streamed. `row_count`
    /// defaults to the rest. For pairs, ranges that cover every row once give every pair once.
    uint32_t first_row, row_count;
    closeby_trace *trace;
    uint64_t reserved[2];
} closeby_query;

// ---- Single queries: no allocation, on any number of threads ------------------------------------

/// The caller's buffers. Entries from `count` up to `capacity` may be overwritten with anything.
typedef struct closeby_hits {
    uint32_t *ids;
    double *distances; ///< Optional, except for nearest and rays, which keep their heap in it.
    uint32_t capacity;
    uint32_t count; ///< Set by the query.
} closeby_hits;

/// These four store at most `capacity` hits, in no stated order. `count` is the full number, which
/// may be larger. Boundaries are included.
CLOSEBY_API closeby_status closeby_within(const closeby_index *index, const double *center,
                                          double radius, const closeby_query *query,
                                          closeby_hits *hits);

/// Finds the items that touch the box.
CLOSEBY_API closeby_status closeby_in_box(const closeby_index *index, const double *min,
                                          const double *max, const closeby_query *query,
                                          closeby_hits *hits);

/// The inner side is where dot(normal, p) + offset >= 0. The normal need not have length 1.
typedef struct closeby_plane {
    double normal[3];
    double offset;
} closeby_plane;

/// Finds the items of which, for each plane, some part is on the inner side. A sized item just off
/// a corner of the region can pass, as in any frustum culling.
CLOSEBY_API closeby_status closeby_in_planes(const closeby_index *index,
                                             const closeby_plane *planes, uint32_t plane_count,
                                             const closeby_query *query, closeby_hits *hits);

typedef struct closeby_cone {
    double position[3];
    double direction[3]; ///< Of any length but 0.
    double cosine;       ///< Of half the opening angle, from -1 (all round) to 1.
    double range;
} closeby_cone;

/// Finds the items of which some part is within the range, and some part within the angle. The
/// apex is within the angle. Distances are from the apex.
CLOSEBY_API closeby_status closeby_in_cone(const closeby_index *index, const closeby_cone *cone,
                                           const closeby_query *query, closeby_hits *hits);

/// Finds the `capacity` nearest items, in order of squared distance, then id. `count` is the
/// number stored.
CLOSEBY_API closeby_status closeby_nearest(const closeby_index *index, const double *center,
                                           const closeby_query *query, closeby_hits *hits);

/// The points origin + t * direction, for t from 0 to `length`. With a direction of length 1, t is
/// a distance. The segment from a to b has direction b - a and length 1.
typedef struct closeby_ray {
    double origin[3];
    double direction[3];
    double length;    ///< May be INFINITY.
    double thickness; ///< The radius of a ball that is swept along the ray.
} closeby_ray;

/// Finds the first `capacity` items that the ray touches, in order of t, then id: a capacity of 1
/// gives the closest hit. `distances` gets t, which is 0 for an item that the ray starts in.
CLOSEBY_API closeby_status closeby_cast(const closeby_index *index, const closeby_ray *ray,
                                        const closeby_query *query, closeby_hits *hits);

// ---- Results of batches -------------------------------------------------------------------------

/// Reusable memory for one answer: rows of ids, or pairs. What is read from it stays valid until
/// its next query. A failed query leaves it empty.
typedef struct closeby_result closeby_result;

CLOSEBY_API closeby_status closeby_result_create(const closeby_allocator *allocator,
                                                 closeby_result **result);
CLOSEBY_API void closeby_result_destroy(closeby_result *result);

/// Why the latest query failed, with the row at fault; "" if it did not.
CLOSEBY_API const char *closeby_result_message(const closeby_result *result);

/// The ids in all rows, or the number of pairs.
CLOSEBY_API uint64_t closeby_result_total(const closeby_result *result);

/// The ids for the item or query at position `row` of the input. A row that was not asked for is
/// empty. With CLOSEBY_COUNT_ONLY this sets `*count` and returns NULL.
CLOSEBY_API const uint32_t *closeby_result_row(const closeby_result *result, uint32_t row,
                                               uint32_t *count);

/// Two ids for each pair, one pair after another. `*count` is the number of pairs stored.
CLOSEBY_API const uint32_t *closeby_result_pairs(const closeby_result *result, size_t *count);

/// The distances that go with a row, or, for row 0, with all pairs. NULL unless the query asked
/// for CLOSEBY_DISTANCES on an index of this precision.
CLOSEBY_API const float *closeby_result_distances(const closeby_result *result, uint32_t row);
CLOSEBY_API const double *closeby_result_distances64(const closeby_result *result, uint32_t row);

/// A whole result at once, for loops and bindings. Row first_row + i has spans[2*i + 1] entries
/// from position spans[2*i] of `ids` and the distances. For pairs, `row_count` is 0, and `ids`
/// holds two for each distance. Where rows lie, and what lies between them, is not repeatable.
typedef struct closeby_view {
    const uint32_t *spans;
    const uint32_t *ids;
    const float *distances;
    const double *distances64;
    uint64_t total;
    uint64_t extent; ///< Entries that can be read, with the gaps between rows.
    uint32_t first_row, row_count;
} closeby_view;

CLOSEBY_API closeby_status closeby_result_view(const closeby_result *result, closeby_view *view);

/// Copies the rows out in order. With `width` 0 they follow each other, and `offsets` gets
/// row_count + 1 positions. Otherwise each is cut or padded to `width`, with UINT32_MAX and
/// infinity. `distances` has the index's precision. Any of the three may be NULL.
CLOSEBY_API closeby_status closeby_result_copy(const closeby_result *result, uint32_t width,
                                               uint64_t *offsets, uint32_t *ids, void *distances);

// ---- Batches: a row for each item ---------------------------------------------------------------

/// An item is left out of its own row. `query->layers` filters what is found, not who asks.
CLOSEBY_API closeby_status closeby_all_within(const closeby_index *index, double radius,
                                              const closeby_query *query, closeby_result *result);
CLOSEBY_API closeby_status closeby_all_nearest(const closeby_index *index, uint32_t k,
                                               const closeby_query *query, closeby_result *result);

// ---- Batches: pairs -----------------------------------------------------------------------------

/// Each pair within `radius` once, the smaller id first. Radius 0 gives the items that overlap.
/// A hybrid gives moving-moving and moving-still pairs.
CLOSEBY_API closeby_status closeby_pairs(const closeby_index *index, double radius,
                                         const closeby_query *query, closeby_result *result);

/// Each pair of an item of `a` (a hybrid's moving ones), which comes first, and an item of `b`.
/// The two have the same dimension and precision, and any shapes. `skip_id` is an id of `b`.
CLOSEBY_API closeby_status closeby_pairs_between(const closeby_index *a, const closeby_index *b,
                                                 double radius, const closeby_query *query,
                                                 closeby_result *result);

/// Remembers a frame's pairs, to tell which began and which ended in the next.
typedef struct closeby_changes closeby_changes;

CLOSEBY_API closeby_status closeby_changes_create(const closeby_allocator *allocator,
                                                  closeby_changes **changes);
CLOSEBY_API void closeby_changes_destroy(closeby_changes *changes);

/// Compares stored pairs with those of the previous update. Any other result is refused.
CLOSEBY_API closeby_status closeby_changes_update(closeby_changes *changes,
                                                  const closeby_result *pairs);

/// Two ids for each pair, sorted by the first and then the second. Valid until the next update.
CLOSEBY_API const uint32_t *closeby_changes_began(const closeby_changes *changes, size_t *count);
CLOSEBY_API const uint32_t *closeby_changes_ended(const closeby_changes *changes, size_t *count);

// ---- Batches: a row for each query shape, as its single query would give ------------------------

CLOSEBY_API closeby_status closeby_batch_within(const closeby_index *index,
                                                const closeby_spheres *spheres,
                                                const closeby_query *query, closeby_result *result);
CLOSEBY_API closeby_status closeby_batch_in_box(const closeby_index *index,
                                                const closeby_boxes *boxes,
                                                const closeby_query *query, closeby_result *result);
/// `planes` holds `plane_count` planes for each of `count` regions.
CLOSEBY_API closeby_status closeby_batch_in_planes(const closeby_index *index,
                                                   const closeby_plane *planes,
                                                   uint32_t plane_count, size_t count,
                                                   const closeby_query *query,
                                                   closeby_result *result);
CLOSEBY_API closeby_status closeby_batch_in_cone(const closeby_index *index,
                                                 const closeby_cone *cones, size_t count,
                                                 const closeby_query *query,
                                                 closeby_result *result);
CLOSEBY_API closeby_status closeby_batch_nearest(const closeby_index *index,
                                                 const closeby_points *centers, uint32_t k,
                                                 const closeby_query *query,
                                                 closeby_result *result);
/// `max_hits` is 1 for the closest hit of each ray, and 0 for all hits.
CLOSEBY_API closeby_status closeby_batch_cast(const closeby_index *index, const closeby_ray *rays,
                                              size_t count, uint32_t max_hits,
                                              const closeby_query *query, closeby_result *result);

// ---- Crowds: float indexes only -----------------------------------------------------------------

/// Vectors in the caller's memory that closeby writes.
typedef struct closeby_vectors {
    float *x, *y, *z;
    ptrdiff_t stride; ///< Default: 4.
} closeby_vectors;

/// Writes a push for each of the index's rows: the sum, over the neighbours closer than the wanted
/// spacing s, of (1 - distance / s) times the unit vector away from that neighbour. Between points,
/// s is `radius`; spheres add their two radii to it. Items on the same spot get opposite pushes, in
/// a direction that follows from their ids. Of `query`, only `layers` applies. A hybrid's still
/// items do not push. Boxes are refused.
CLOSEBY_API closeby_status closeby_separation(const closeby_index *index, double radius,
                                              const closeby_query *query,
                                              const closeby_vectors *pushes);

typedef enum closeby_seek {
    CLOSEBY_SEEK_TARGET = 0, ///< All walk to `target`.
    CLOSEBY_SEEK_EACH,       ///< Each walks to its own point in `goals`.
    CLOSEBY_SEEK_VELOCITY,   ///< `goals` holds the velocity that each wants.
    CLOSEBY_SEEK_NONE        ///< Agents only part.
} closeby_seek;

typedef struct closeby_crowd {
    closeby_vectors positions;  ///< Read, then moved.
    closeby_vectors velocities; ///< Optional. Written, never read: agents have no inertia.
    size_t count;
    closeby_values radius; ///< The spacing wanted between centres; a pair uses the mean of its two.
    closeby_values speed;  ///< The limit, in units a second.
    double target[3];
    closeby_points goals; ///< Its count is that of the crowd, or 0.
    const uint8_t *fixed; ///< Optional, packed. Where nonzero, the agent pushes but does not move.
    const uint32_t *layers; ///< Optional, packed. Where 0, the agent is absent, and left alone.
    /// Agents slide along these items, keeping half their radius clear. Default: the still part,
    /// if the index is a hybrid. It may be neither a hybrid nor the index that is stepped.
    const closeby_index *obstacles;
    uint32_t obstacle_layers; ///< Default: all.
    uint32_t seek;            ///< A closeby_seek.
    uint32_t no_separation;   ///< 1: agents walk through each other.
    uint32_t first_id;        ///< The id that the first agent gets in the index.
    uint64_t reserved[4];
} closeby_crowd;

/// Moves the crowd on by `seconds`. It fills `index` with the agents as they stood before the
/// step, as points or, with a radius each, as spheres of half that radius.
CLOSEBY_API closeby_status closeby_crowd_step(closeby_index *index, const closeby_crowd *crowd,
                                              double seconds);

#ifdef __cplusplus
}
#endif

#endif
