// Looking inside an index.
#include "methods.h"
#include "names.h"
#include "numbers.h"

/// Leaves the call. Returns the array if all went well; it is NULL if there was no memory for it.
static PyObject *leave_with(call *c, closeby_status status, PyObject *array)
{
    return leave(c, array ? status : CLOSEBY_ERROR_MEMORY, "") ? Py_XNewRef(array) : NULL;
}

PyObject *index_counts(call *c, PyObject *Py_UNUSED(args))
{
    if (!enter(c, READ))
        return NULL;
    uint32_t items = closeby_item_count(c->self->index), rows = closeby_row_count(c->self->index);
    leave(c, CLOSEBY_OK, "");
    return Py_BuildValue("II", items, rows);
}

PyObject *index_find(call *c, PyObject *args)
{
    PyObject *value;
    uint32_t id, row;
    if (!PyArg_ParseTuple(args, "O", &value) || !read_integer(value, "id", 0, &id) ||
        !enter(c, READ))
        return NULL;
    closeby_status status = closeby_find(c->self->index, id, &row);
    if (status == CLOSEBY_ERROR_UNKNOWN_ID)
        return leave_with(c, CLOSEBY_OK, Py_None);
    return leave(c, status, "") ? PyLong_FromUnsignedLong(row) : NULL;
}

PyObject *index_order(call *c, PyObject *args)
{
    int as_ids;
    if (!PyArg_ParseTuple(args, "p", &as_ids) || !enter(c, READ))
        return NULL;
    PyObject *order = hold(c, new_vector(closeby_item_count(c->self->index), NPY_UINT32));
    uint32_t *values = order ? data_of(order) : NULL;
    release_gil(c);
    return leave_with(
        c, closeby_order(c->self->index, as_ids ? NULL : values, as_ids ? values : NULL), order);
}

PyObject *index_cells(call *c, PyObject *Py_UNUSED(args))
{
    if (!enter(c, READ))
        return NULL;
    size_t count = 0;
    closeby_status status = closeby_cells(c->self->index, NULL, 0, &count);
    PyObject *bytes = hold(c, new_vector((npy_intp)(count * sizeof(closeby_cell)), NPY_UINT8));
    if (bytes && status == CLOSEBY_OK) {
        release_gil(c);
        status = closeby_cells(c->self->index, data_of(bytes), count, &count);
    }
    return leave_with(c, status, bytes);
}

PyObject *index_stats(call *c, PyObject *Py_UNUSED(args))
{
    if (!enter(c, READ))
        return NULL;
    release_gil(c);
    closeby_stats stats;
    if (!leave(c, closeby_index_stats(c->self->index, &stats), ""))
        return NULL;

#define NAME(field) #field, field##_names[stats.field]
#define COUNT(field) #field, (unsigned long long)stats.field
#define AS_IS(field) #field, stats.field
    return Py_BuildValue("{ss ss ss ss sK sK sK sK sK sK sK sK sK sK sd sd}", NAME(structure),
                         NAME(simd), NAME(shape), AS_IS(reason), COUNT(items), COUNT(nodes),
                         COUNT(leaves), COUNT(occupied_cells), COUNT(largest_cell), COUNT(depth),
                         COUNT(splits), COUNT(merges), COUNT(bytes), COUNT(capacity),
                         AS_IS(mean_cell), AS_IS(cell_size));
}
