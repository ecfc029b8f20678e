#include "search/index.h"

#include <math.h>

void check(closeby_status status, const char *detail)
{
    if (status != CLOSEBY_OK)
        fail("%s", *detail ? detail : closeby_status_text(status));
}

closeby_options index_options(const settings *given, const items *set, double hint)
{
    closeby_options options = {.dims = set->dims,
                               .structure = given->structure,
                               .radius = isnan(hint) ? 0 : hint,
                               .precision = set->precision,
                               .threads = given->team.count,
                               .executor = given->team.executor,
                               .cell_size = given->cell_sizes.values[0],
                               .capacity = (uint32_t)given->capacities.values[0],
                               .max_depth = given->max_depth};
    if (given->bounds.count > 0 && given->bounds.count != 2 * set->dims)
        fail_usage("the items are %uD, so --bounds takes %u numbers", set->dims, 2 * set->dims);
    for (uint32_t axis = 0; axis < given->bounds.count / 2; axis++) {
        options.bounds_min[axis] = given->bounds.values[axis];
        options.bounds_max[axis] = given->bounds.values[set->dims + axis];
    }
    return options;
}

closeby_index *index_create(const closeby_options *options)
{
    closeby_index *index;
    check(closeby_index_create(options, &index), "");
    return index;
}

void index_fill(closeby_index *index, const items *set)
{
    closeby_status status;
    if (set->shape == CLOSEBY_BOXES) {
        closeby_boxes boxes = {items_points(set, 0), items_points(set, set->dims)};
        status = closeby_set_boxes(index, &boxes);
    } else if (set->shape == CLOSEBY_SPHERES) {
        closeby_spheres spheres = items_spheres(set);
        status = closeby_set_spheres(index, &spheres);
    } else {
        closeby_points points = items_points(set, 0);
        status = closeby_set_points(index, &points);
    }
    check(status, closeby_index_message(index));
}

closeby_stats index_stats(const closeby_index *index)
{
    closeby_stats stats = {0};
    check(closeby_index_stats(index, &stats), "");
    return stats;
}

closeby_cell *index_cells(const closeby_index *index, size_t *count)
{
    check(closeby_cells(index, NULL, 0, count), "");
    closeby_cell *cells = allocate(*count, sizeof *cells);
    check(closeby_cells(index, cells, *count, count), "");
    return cells;
}

static closeby_vectors vectors_in(float *values, uint32_t dims)
{
    if (!values)
        return (closeby_vectors){0};
    return (closeby_vectors){values, values + 1, dims == 3 ? values + 2 : NULL,
                             (ptrdiff_t)(dims * sizeof(float))};
}

void index_step(closeby_index *index, items *agents, float *velocities, double spacing,
                double seconds)
{
    closeby_crowd crowd = {.positions = vectors_in(agents->values, agents->dims),
                           .velocities = vectors_in(velocities, agents->dims),
                           .count = agents->count,
                           .radius.all = spacing,
                           .speed.all = CROWD_SPEED * spacing};
    closeby_status status = closeby_crowd_step(index, &crowd, seconds);
    check(status, closeby_index_message(index));
}

closeby_result *result_create(void)
{
    closeby_result *result;
    check(closeby_result_create(NULL, &result), "");
    return result;
}

const char *structure_name(uint32_t structure)
{
    static const char *const names[] = {"default", "grid", "tree", "scan"};
    return names[structure];
}

const char *simd_name(uint32_t simd)
{
    static const char *const names[] = {"best", "scalar", "sse2", "neon", "wasm", "avx2", "avx512"};
    return names[simd];
}
