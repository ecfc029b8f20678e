// Set, insert, move and remove.
#include "methods.h"
#include "names.h"
#include "shapes.h"

typedef union items {
    closeby_points points; ///< Every shape begins with these, and they carry its tags.
    closeby_boxes boxes;
    closeby_spheres spheres;
} items;

typedef struct verb {
    closeby_status (*points)(closeby_index *, const closeby_points *);
    closeby_status (*boxes)(closeby_index *, const closeby_boxes *);
    closeby_status (*spheres)(closeby_index *, const closeby_spheres *);
} verb;

enum { SET, INSERT, MOVE };
static const char *const verb_names[] = {[SET] = "set", [INSERT] = "insert", [MOVE] = "move", NULL};
static const verb verbs[] = {
    [SET] = {closeby_set_points, closeby_set_boxes, closeby_set_spheres},
    [INSERT] = {closeby_insert_points, closeby_insert_boxes, closeby_insert_spheres},
    [MOVE] = {closeby_move_points, closeby_move_boxes, closeby_move_spheres},
};

static bool read_items(call *c, uint32_t shape, PyObject *first, PyObject *second, items *input)
{
    return shape == CLOSEBY_POINTS  ? read_points(c, first, "points", &input->points)
           : shape == CLOSEBY_BOXES ? read_boxes(c, first, second, &input->boxes)
                                    : read_spheres(c, first, second, &input->spheres);
}

static closeby_status apply(const verb *action, closeby_index *index, uint32_t shape,
                            const items *input)
{
    return shape == CLOSEBY_POINTS  ? action->points(index, &input->points)
           : shape == CLOSEBY_BOXES ? action->boxes(index, &input->boxes)
                                    : action->spheres(index, &input->spheres);
}

/// One item takes less time than it would to hand the GIL over and get it back.
static bool begin_update(call *c, npy_intp count)
{
    if (!enter(c, WRITE))
        return false;
    if (count > 1)
        release_gil(c);
    return true;
}

static PyObject *end_update(call *c, closeby_status status)
{
    return leave(c, status, closeby_index_message(c->self->index)) ? Py_NewRef(Py_None) : NULL;
}

PyObject *index_update(call *c, PyObject *args)
{
    const char *verb_name, *shape_name;
    PyObject *first, *second, *ids, *layers, *meets, *first_id;
    uint32_t action, shape;
    items input;
    if (!PyArg_ParseTuple(args, "s(sOO)OOOO", &verb_name, &shape_name, &first, &second, &ids,
                          &layers, &meets, &first_id) ||
        !read_name(verb_name, "verb", verb_names, &action) ||
        !read_name(shape_name, "shape", shape_names, &shape) ||
        !read_items(c, shape, first, second, &input))
        return NULL;

    // One id does not stand for all rows, as one mask does.
    npy_intp count = (npy_intp)input.points.count;
    npy_intp id_count = action == SET && ids == Py_None ? count : -1;
    if (!read_tags(c, ids, "ids", IDS, &id_count, &input.points.ids) ||
        !expect_rows("ids", id_count, count) ||
        !read_tags(c, layers, "layers", MASKS, &count, &input.points.layers) ||
        !read_tags(c, meets, "meets", MASKS, &count, &input.points.meets) ||
        !read_integer(first_id, "first_id", 0, &input.points.first_id) || !begin_update(c, count))
        return NULL;
    return end_update(c, apply(&verbs[action], c->self->index, shape, &input));
}

PyObject *index_remove(call *c, PyObject *args)
{
    PyObject *value;
    const uint32_t *ids = NULL;
    npy_intp count = -1;
    if (!PyArg_ParseTuple(args, "O", &value) || !read_tags(c, value, "ids", IDS, &count, &ids) ||
        !begin_update(c, count))
        return NULL;
    return end_update(c, closeby_remove_ids(c->self->index, ids, (size_t)count));
}
