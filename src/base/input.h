// The caller's arrays in one form, whatever their shape and precision, and the rules for values.
#ifndef CLOSEBY_BASE_INPUT_H
#define CLOSEBY_BASE_INPUT_H

#include "base/status.h"

#include <float.h>
#include <math.h>
#include <string.h>

/// Strided values. A stride of 0 repeats one value; a NULL base means not given.
typedef struct cb_column {
    const char *base;
    ptrdiff_t stride;
    bool wide; ///< Doubles, not floats.
} cb_column;

/// Points, boxes or spheres: items, or the shapes of a batch of queries.
typedef struct cb_input {
    uint32_t shape, count, first_id;
    int dims;
    cb_column low[3];  ///< A point, a centre or a lower corner.
    cb_column high[3]; ///< Boxes only.
    cb_column radius;  ///< Spheres only.
    cb_column ids, layers, meets;
    bool diameters; ///< `radius` holds twice the radius, as a crowd's spacings do.
} cb_input;

KERNEL double cb_read_real(const cb_column *column, size_t row)
{
    const char *at = column->base + (ptrdiff_t)row * column->stride;
    if (column->wide) {
        double wide;
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
    float narrow;
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
}

KERNEL uint32_t cb_read_word(const cb_column *column, size_t row, uint32_t fallback)
{
    if (column->base)
        memcpy(&fallback, column->base + (ptrdiff_t)row * column->stride, sizeof fallback);
    return fallback;
}

KERNEL bool cb_is_present(const cb_input *input, uint32_t row)
{
    return cb_read_word(&input->layers, row, 1) != 0;
}

KERNEL uint32_t cb_read_id(const cb_input *input, uint32_t row)
{
    return cb_read_word(&input->ids, row, input->first_id + row);
}

KERNEL closeby_status cb_check_magnitude(double value, double limit)
{
    if (LIKELY(fabs(value) <= limit))
        return CLOSEBY_OK;
    return isfinite(value) ? CLOSEBY_ERROR_RANGE : CLOSEBY_ERROR_NOT_FINITE;
}

KERNEL closeby_status cb_check_position(const double *position, int dims)
{
    if (UNLIKELY(!position))
        return CLOSEBY_ERROR_ARGUMENT;
    CB_TRY(cb_check_magnitude(position[0], CLOSEBY_MAX_COORDINATE));
    CB_TRY(cb_check_magnitude(position[1], CLOSEBY_MAX_COORDINATE));
    return dims == 3 ? cb_check_magnitude(position[2], CLOSEBY_MAX_COORDINATE) : CLOSEBY_OK;
}

/// For the size of an item the limit is CLOSEBY_MAX_COORDINATE; a search may reach any distance.
KERNEL closeby_status cb_check_length(double value, double limit)
{
    CB_TRY(cb_check_magnitude(value, limit));
    return UNLIKELY(value < 0) ? CLOSEBY_ERROR_NEGATIVE : CLOSEBY_OK;
}

KERNEL closeby_status cb_check_box(const double *low, const double *high, int dims)
{
    CB_TRY(cb_check_position(low, dims));
    CB_TRY(cb_check_position(high, dims));
    bool inverted = low[0] > high[0] || low[1] > high[1] || (dims == 3 && low[2] > high[2]);
    return inverted ? CLOSEBY_ERROR_INVERTED_BOX : CLOSEBY_OK;
}

/// `high` counts only for a box, and `radius` for a sphere.
KERNEL closeby_status cb_check_shape(uint32_t shape, const double *low, const double *high,
                                     double radius, double radius_limit, int dims)
{
    if (shape == CLOSEBY_BOXES)
        return cb_check_box(low, high, dims);
    CB_TRY(cb_check_position(low, dims));
    return shape == CLOSEBY_SPHERES ? cb_check_length(radius, radius_limit) : CLOSEBY_OK;
}

/// Describes a closeby_points, closeby_boxes or closeby_spheres for an index with the given
/// options. It reads no values.
closeby_status cb_input_shapes(cb_input *input, closeby_shape shape, const void *shapes,
                               const closeby_options *options, cb_message *message);
closeby_status cb_input_values(cb_column *column, const closeby_values *values,
                               const closeby_options *options, cb_message *message);

/// Checks the present rows in [first, end), and names the first at fault.
closeby_status cb_check_rows(const cb_input *input, uint32_t first, uint32_t end,
                             double radius_limit, cb_message *message);

#endif
