// What bench.py does through the binding, done through the C API. It is loaded into the same
// process, so that the two can take turns.
#include <closeby.h>
#include <scenes.h>

#include <string.h>

static closeby_index *items;
static closeby_result *answer;

/// Copies a scene out, and gives its radius. `max` is for boxes. Returns -1 on failure.
double frames_scene(const char *name, size_t count, uint64_t seed, float *min, float *max)
{
    scene made;
    if (scene_make(name, count, seed, &made) != 0)
        return -1;
    size_t bytes = made.count * made.dims * sizeof *min;
    memcpy(min, made.min, bytes);
    if (made.max)
        memcpy(max, made.max, bytes);
    double radius = made.radius;
    scene_free(&made);
    return radius;
}

/// Starts again with an empty 2D index. Returns a status.
int frames_open(double radius)
{
    closeby_index_destroy(items);
    closeby_result_destroy(answer);
    closeby_status status = closeby_index_create(&(closeby_options){.radius = radius}, &items);
    return (int)(closeby_result_create(NULL, &answer) || status);
}

static closeby_points points_of(const float *xy, size_t count)
{
    return (closeby_points){.x = xy, .y = xy + 1, .stride = 2 * sizeof *xy, .count = count};
}

static closeby_status ask(const char *job, const closeby_points *points, double radius)
{
    const closeby_query with_distances = {.flags = CLOSEBY_DISTANCES};
    if (strcmp(job, "pairs") == 0)
        return closeby_pairs(items, radius, NULL, answer);
    if (strcmp(job, "all_within") == 0)
        return closeby_all_within(items, radius, NULL, answer);
    if (strcmp(job, "all_nearest") == 0)
        return closeby_all_nearest(items, 5, &with_distances, answer);
    if (strcmp(job, "batch_nearest") == 0)
        return closeby_batch_nearest(items, points, 5, &with_distances, answer);
    if (strcmp(job, "batch_within") == 0)
        return closeby_batch_within(items, &(closeby_spheres){*points, {.all = radius}}, NULL,
                                    answer);
    return CLOSEBY_ERROR_ARGUMENT;
}

/// One frame: the build, then the query. Returns the number of entries, or -1 on failure.
int64_t frames_run(const char *job, const float *min, const float *max, size_t count, double radius)
{
    closeby_points points = points_of(min, count);
    closeby_status status =
        max ? closeby_set_boxes(items, &(closeby_boxes){points, points_of(max, count)})
            : closeby_set_points(items, &points);
    if (status == CLOSEBY_OK)
        status = ask(job, &points, radius);
    return status == CLOSEBY_OK ? (int64_t)closeby_result_total(answer) : -1;
}
