#include "base/input.h"

static closeby_status describe(cb_column *column, const float *narrow, const double *wide,
                               ptrdiff_t stride, const closeby_options *options,
                               cb_message *message)
{
    if (narrow && wide)
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "give floats or doubles, not both");
    if (wide && options->precision != CLOSEBY_DOUBLE)
        return cb_fail(message, CLOSEBY_ERROR_MISMATCH, "a float index takes floats, not doubles");
    ptrdiff_t packed = wide ? sizeof *wide : sizeof *narrow;
    *column = (cb_column){wide ? (const char *)wide : (const char *)narrow,
                          stride ? stride : packed, wide != NULL};
    return CLOSEBY_OK;
}

static closeby_status describe_axes(cb_column *axes, const closeby_points *points, size_t count,
                                    const closeby_options *options, cb_message *message)
{
    if (points->reserved[0] | points->reserved[1] | points->reserved[2])
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "a reserved field is not zero");
    CB_TRY(describe(&axes[0], points->x, points->x64, points->stride, options, message));
    CB_TRY(describe(&axes[1], points->y, points->y64, points->stride, options, message));
    CB_TRY(describe(&axes[2], points->z, points->z64, points->stride, options, message));
    if (count == 0)
        return CLOSEBY_OK;
    if (!axes[0].base || !axes[1].base)
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "x or y is missing");
    if (options->dims == 3 && !axes[2].base)
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "z is missing, and the index is 3D");
    if (options->dims == 2 && axes[2].base)
        return cb_fail(message, CLOSEBY_ERROR_MISMATCH, "z is given, but the index is 2D");
    return CLOSEBY_OK;
}

static closeby_status describe_points(cb_input *input, const closeby_points *points,
                                      const closeby_options *options, cb_message *message)
{
    if (points->count > CLOSEBY_MAX_ITEMS)
        return cb_fail(message, CLOSEBY_ERROR_TOO_MANY, NULL);
    if (!points->ids && (uint64_t)points->first_id + points->count > (uint64_t)UINT32_MAX + 1)
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "first_id + count is past 32 bits");
    ptrdiff_t tag_stride = points->tag_stride ? points->tag_stride : (ptrdiff_t)sizeof(uint32_t);
    *input = (cb_input){
        .shape = CLOSEBY_POINTS,
        .count = (uint32_t)points->count,
        .first_id = points->first_id,
        .dims = (int)options->dims,
        .ids = {(const char *)points->ids, tag_stride, false},
        .layers = {(const char *)points->layers, tag_stride, false},
        .meets = {(const char *)points->meets, tag_stride, false},
    };
    return describe_axes(input->low, points, points->count, options, message);
}

closeby_status cb_input_values(cb_column *column, const closeby_values *values,
                               const closeby_options *options, cb_message *message)
{
    if (values->each || values->each64)
        return describe(column, values->each, values->each64, values->stride, options, message);
    *column = (cb_column){(const char *)&values->all, 0, true};
    return CLOSEBY_OK;
}

closeby_status cb_input_shapes(cb_input *input, closeby_shape shape, const void *shapes,
                               const closeby_options *options, cb_message *message)
{
    if (!shapes)
        return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "the input is NULL");
    // All three structs start with a closeby_points.
    CB_TRY(describe_points(input, shapes, options, message));
    input->shape = shape;
    if (shape == CLOSEBY_SPHERES) {
        const closeby_spheres *spheres = shapes;
        return cb_input_values(&input->radius, &spheres->radius, options, message);
    }
    if (shape == CLOSEBY_BOXES) {
        const closeby_boxes *boxes = shapes;
        if (boxes->max.count && boxes->max.count != boxes->min.count)
            return cb_fail(message, CLOSEBY_ERROR_ARGUMENT, "min and max differ in count");
        return describe_axes(input->high, &boxes->max, input->count, options, message);
    }
    return CLOSEBY_OK;
}

KERNEL closeby_status check_row(const cb_input *input, uint32_t row, double radius_limit, int dims)
{
    double low[3] = {0}, high[3] = {0};
    EACH_AXIS (axis, dims) {
        low[axis] = cb_read_real(&input->low[axis], row);
        if (input->shape == CLOSEBY_BOXES)
            high[axis] = cb_read_real(&input->high[axis], row);
    }
    double radius = input->shape == CLOSEBY_SPHERES ? cb_read_real(&input->radius, row) : 0;
    return cb_check_shape(input->shape, low, high, radius, radius_limit, dims);
}

KERNEL closeby_status check_rows(const cb_input *shared, uint32_t first, uint32_t end,
                                 double radius_limit, cb_message *message, int dims)
{
    const cb_input input = *shared;
    for (uint32_t row = first; row < end; row++) {
        closeby_status status =
            cb_is_present(&input, row) ? check_row(&input, row, radius_limit, dims) : CLOSEBY_OK;
        if (UNLIKELY(status))
            return cb_fail_at(message, status, "row", row);
    }
    return CLOSEBY_OK;
}

closeby_status cb_check_rows(const cb_input *input, uint32_t first, uint32_t end,
                             double radius_limit, cb_message *message)
{
    return WITH_DIMS(input->dims, check_rows, input, first, end, radius_limit, message);
}
