// Single queries. One with a small answer keeps the GIL, which costs more to get back than the
// query takes.
#include "methods.h"
#include "options.h"
#include "shapes.h"

enum { SMALL_ANSWER = 512 };

typedef struct question {
    enum { WITHIN, IN_BOX, IN_PLANES, IN_CONE, NEAREST, CAST } kind;
    double position[3], upper[3], radius;
    packed shape;
    uint32_t max_hits; ///< Of an ordered query; otherwise 0.
    int distances;
} question;

static closeby_status ask(call *c, const question *q, closeby_hits *hits)
{
    const closeby_index *index = c->self->index;
    switch (q->kind) {
    case WITHIN:
        return closeby_within(index, q->position, q->radius, &c->query, hits);
    case IN_BOX:
        return closeby_in_box(index, q->position, q->upper, &c->query, hits);
    case IN_PLANES:
        return closeby_in_planes(index, q->shape.shapes, q->shape.plane_count, &c->query, hits);
    case IN_CONE:
        return closeby_in_cone(index, q->shape.shapes, &c->query, hits);
    case NEAREST:
        return closeby_nearest(index, q->position, &c->query, hits);
    default:
        return closeby_cast(index, q->shape.shapes, &c->query, hits);
    }
}

/// An unordered query tells its full count. An ordered one that filled its room may have more.
static uint32_t room_needed(const call *c, const question *q, const closeby_hits *hits)
{
    if (q->max_hits <= SMALL_ANSWER || hits->count < hits->capacity)
        return hits->count;
    const closeby_index *still = closeby_still(c->self->index);
    uint32_t items = closeby_item_count(c->self->index) + (still ? closeby_item_count(still) : 0);
    return Py_MIN(q->max_hits, items);
}

static closeby_status ask_with_room(call *c, const question *q, uint32_t room, closeby_hits *hits)
{
    double *memory = scratch(c, room * (sizeof *hits->distances + sizeof *hits->ids));
    if (!memory)
        return CLOSEBY_ERROR_MEMORY;
    *hits = (closeby_hits){.ids = (uint32_t *)(memory + room),
                           .distances = q->distances ? memory : NULL,
                           .capacity = room};
    release_gil(c);
    return ask(c, q, hits);
}

/// The ids, or (distances, ids).
static PyObject *arrays_of(call *c, const closeby_hits *hits)
{
    PyObject *ids = hold(c, new_vector(hits->count, NPY_UINT32));
    if (!ids)
        return NULL;
    memcpy(data_of(ids), hits->ids, hits->count * sizeof *hits->ids);
    if (!hits->distances)
        return Py_NewRef(ids);

    PyObject *distances = hold(c, new_vector(hits->count, c->self->type));
    if (!distances)
        return NULL;
    if (c->self->type == NPY_DOUBLE)
        memcpy(data_of(distances), hits->distances, hits->count * sizeof *hits->distances);
    else
        for (uint32_t i = 0; i < hits->count; i++) // Exact: they were computed as floats.
            ((float *)data_of(distances))[i] = (float)hits->distances[i];
    return PyTuple_Pack(2, distances, ids);
}

static PyObject *answer(call *c, const question *q, PyObject *options)
{
    if (!read_options(c, options, FILTER_OPTIONS, NO_SHAPES) || !enter(c, READ))
        return NULL;
    uint32_t ids[SMALL_ANSWER];
    double distances[SMALL_ANSWER];
    closeby_hits hits = {
        .ids = ids,
        .distances = q->distances ? distances : NULL,
        .capacity = q->max_hits ? Py_MIN(q->max_hits, SMALL_ANSWER) : SMALL_ANSWER,
    };
    const closeby_trace trace_before = c->trace;
    closeby_status status = ask(c, q, &hits);
    uint32_t room = status == CLOSEBY_OK ? room_needed(c, q, &hits) : 0;
    if (room > hits.capacity) {
        c->trace = trace_before;
        status = ask_with_room(c, q, room, &hits);
    }
    return leave(c, status, "") ? arrays_of(c, &hits) : NULL;
}

static bool expect_one(size_t count, const char *query)
{
    return count == 1 || fail(CLOSEBY_ERROR_MISMATCH, "%s asks one query, not %zu: use batch_%s",
                              query, count, query);
}

static bool read_position(call *c, PyObject *value, const char *name, const char *query,
                          double *position)
{
    table vectors;
    if (!read_vectors(c, value, name, rule_for_query(value), &vectors) ||
        !expect_one((size_t)vectors.rows, query))
        return false;
    copy_row(&vectors, 0, c->self->dims, position);
    return true;
}

PyObject *index_within(call *c, PyObject *args)
{
    question q = {.kind = WITHIN};
    PyObject *center, *options;
    if (!PyArg_ParseTuple(args, "OdpO", &center, &q.radius, &q.distances, &options) ||
        !read_position(c, center, "center", "within", q.position))
        return NULL;
    return answer(c, &q, options);
}

PyObject *index_in_box(call *c, PyObject *args)
{
    question q = {.kind = IN_BOX};
    PyObject *lower, *upper, *options;
    if (!PyArg_ParseTuple(args, "OOO", &lower, &upper, &options) ||
        !read_position(c, lower, "lower", "in_box", q.position) ||
        !read_position(c, upper, "upper", "in_box", q.upper))
        return NULL;
    return answer(c, &q, options);
}

PyObject *index_in_planes(call *c, PyObject *args)
{
    question q = {.kind = IN_PLANES};
    PyObject *planes, *options;
    if (!PyArg_ParseTuple(args, "OO", &planes, &options) || !read_regions(c, planes, &q.shape) ||
        !expect_one(q.shape.count, "in_planes"))
        return NULL;
    return answer(c, &q, options);
}

PyObject *index_in_cone(call *c, PyObject *args)
{
    question q = {.kind = IN_CONE};
    PyObject *parts[4], *options;
    if (!PyArg_ParseTuple(args, "OOOOpO", parts, parts + 1, parts + 2, parts + 3, &q.distances,
                          &options) ||
        !read_cones(c, parts, &q.shape) || !expect_one(q.shape.count, "in_cone"))
        return NULL;
    return answer(c, &q, options);
}

PyObject *index_nearest(call *c, PyObject *args)
{
    question q = {.kind = NEAREST, .distances = true};
    PyObject *center, *k, *options;
    double max_distance;
    if (!PyArg_ParseTuple(args, "OOdO", &center, &k, &max_distance, &options) ||
        !read_position(c, center, "center", "nearest", q.position) ||
        !read_integer(k, "k", 1, &q.max_hits))
        return NULL;
    limit_distance(c, max_distance);
    return answer(c, &q, options);
}

PyObject *index_cast(call *c, PyObject *args)
{
    question q = {.kind = CAST, .distances = true};
    PyObject *parts[4], *max_hits, *options;
    int any_hit;
    if (!PyArg_ParseTuple(args, "OOOOOpO", parts, parts + 1, parts + 2, parts + 3, &max_hits,
                          &any_hit, &options) ||
        !read_rays(c, parts, &q.shape) || !expect_one(q.shape.count, "cast") ||
        !read_positive(max_hits, "max_hits", &q.max_hits))
        return NULL;
    q.max_hits = q.max_hits ? q.max_hits : UINT32_MAX;
    c->query.flags |= any_hit ? CLOSEBY_ANY_HIT : 0;
    return answer(c, &q, options);
}
