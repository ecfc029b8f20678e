#include "support/items.h"

#include "support/setups.h"

#include <stdlib.h>
#include <string.h>

enum {
    MIN_FIELD = 0,
    MAX_FIELD = 3,
    RADIUS_FIELD = 6,
    ID_FIELD,
    LAYERS_FIELD,
    MEETS_FIELD,
    FIELDS
};

/// An odd size, so that records are not aligned.
enum { RECORD_SIZE = FIELDS * sizeof(double) + 1 };

typedef struct table {
    char *memory;
    size_t count;
    layout as;
} table;

static void *cell_of(const table *in, size_t field, size_t row)
{
    if (in->as.columns) {
        size_t size = in->as.doubles && field < ID_FIELD ? sizeof(double) : sizeof(float);
        return in->memory + field * in->count * sizeof(double) + row * size;
    }
    if (in->as.backwards && in->count > 0)
        row = in->count - 1 - row;
    return in->memory + row * RECORD_SIZE + field * sizeof(double);
}

static ptrdiff_t stride_of(layout as)
{
    if (as.columns)
        return 0;
    return as.backwards ? -RECORD_SIZE : RECORD_SIZE;
}

static void put_number(const table *in, size_t field, size_t row, double value)
{
    if (in->as.doubles)
        memcpy(cell_of(in, field, row), &value, sizeof value);
    else
        memcpy(cell_of(in, field, row), &(float){(float)value}, sizeof(float));
}

static closeby_points points_at(const table *in, size_t field)
{
    closeby_points points = {.count = in->count, .stride = stride_of(in->as)};
    const void *x = cell_of(in, field, 0);
    const void *y = cell_of(in, field + 1, 0);
    const void *z = in->as.dims == 3 ? cell_of(in, field + 2, 0) : NULL;
    if (in->as.doubles)
        points.x64 = x, points.y64 = y, points.z64 = z;
    else
        points.x = x, points.y = y, points.z = z;
    return points;
}

input make_input(const item *items, size_t count, layout as)
{
    table in = {NEW(char, (count + 1) * RECORD_SIZE), count, as};
    for (size_t row = 0; row < count; row++) {
        const item *from = &items[row];
        for (size_t axis = 0; axis < as.dims; axis++) {
            put_number(&in, MIN_FIELD + axis, row, from->min[axis]);
            put_number(&in, MAX_FIELD + axis, row, from->max[axis]);
        }
        put_number(&in, RADIUS_FIELD, row, from->radius);
        memcpy(cell_of(&in, ID_FIELD, row), &from->id, sizeof from->id);
        memcpy(cell_of(&in, LAYERS_FIELD, row), &from->layers, sizeof from->layers);
        memcpy(cell_of(&in, MEETS_FIELD, row), &from->meets, sizeof from->meets);
    }

    closeby_points points = points_at(&in, MIN_FIELD);
    if (as.plain) {
        points.first_id = count > 0 ? items[0].id : 0;
    } else {
        points.ids = cell_of(&in, ID_FIELD, 0);
        points.layers = cell_of(&in, LAYERS_FIELD, 0);
        points.meets = cell_of(&in, MEETS_FIELD, 0);
        points.tag_stride = stride_of(as);
    }
    closeby_values radius = {.stride = stride_of(as)};
    if (as.doubles)
        radius.each64 = cell_of(&in, RADIUS_FIELD, 0);
    else
        radius.each = cell_of(&in, RADIUS_FIELD, 0);
    return (input){{points, points_at(&in, MAX_FIELD)}, {points, radius}, in.memory};
}

void free_input(input *made)
{
    free(made->memory);
}

closeby_status update_items(closeby_index *index, update how, const item *items, size_t count,
                            layout as)
{
    static const struct {
        closeby_status (*points)(closeby_index *, const closeby_points *);
        closeby_status (*boxes)(closeby_index *, const closeby_boxes *);
        closeby_status (*spheres)(closeby_index *, const closeby_spheres *);
    } calls[] = {
        [SET] = {closeby_set_points, closeby_set_boxes, closeby_set_spheres},
        [INSERT] = {closeby_insert_points, closeby_insert_boxes, closeby_insert_spheres},
        [MOVE] = {closeby_move_points, closeby_move_boxes, closeby_move_spheres},
    };
    input made = make_input(items, count, as);
    closeby_status status;
    if (as.shape == CLOSEBY_POINTS)
        status = calls[how].points(index, &made.boxes.min);
    else if (as.shape == CLOSEBY_BOXES)
        status = calls[how].boxes(index, &made.boxes);
    else
        status = calls[how].spheres(index, &made.spheres);
    free_input(&made);
    return status;
}

closeby_item single_item(const item *from)
{
    closeby_item single = {.shape = from->shape, .layers = from->layers, .meets = from->meets};
    memcpy(single.position, from->min, sizeof single.position);
    memcpy(single.max, from->max, sizeof single.max);
    single.radius = from->radius;
    return single;
}
