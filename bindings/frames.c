/// Whole frames through the C API, for the C# and Python benchmarks. Each loads this into its own
/// process, so that C and the binding take turns on the same arrays.
#include <closeby.h>
#include <scenes.h>

#include <string.h>

enum { SEED = 1, NEAREST = 5, ROOM = 256, SPEED = 4, FRAME_RATE = 60 };

static closeby_index *items;
static closeby_result *result;
static closeby_query query;

/// Copies out a 2D scene. `max` is for boxes. Returns the scene's radius, or -1.
double frames_scene(const char *name, uint32_t count, float *min, float *max)
{
    scene made;
    if (scene_make(name, count, SEED, &made) != 0)
        return -1;
    size_t bytes = sizeof(float[2]) * count;
    memcpy(min, made.min, bytes);
    if (made.max)
        memcpy(max, made.max, bytes);
    double radius = made.radius;
    scene_free(&made);
    return radius;
}

/// Starts again with an empty 2D index. `distances` says whether batches store them.
closeby_status frames_begin(double hint, int distances)
{
    closeby_result_destroy(result);
    closeby_index_destroy(items);
    result = NULL;
    query.flags = distances ? CLOSEBY_DISTANCES : 0;
    closeby_status status = closeby_index_create(&(closeby_options){.radius = hint}, &items);
    return status ? status : closeby_result_create(NULL, &result);
}

static closeby_points points_at(const float *xy, uint32_t count)
{
    return (closeby_points){.x = xy, .y = xy + 1, .stride = sizeof(float[2]), .count = count};
}

static int64_t step_crowd(float *xy, uint32_t count, double radius)
{
    closeby_crowd crowd = {.positions = {.x = xy, .y = xy + 1, .stride = sizeof(float[2])},
                           .count = count,
                           .radius.all = radius,
                           .speed.all = SPEED};
    return closeby_crowd_step(items, &crowd, 1.0 / FRAME_RATE) ? -1 : 0;
}

static int64_t ask_singly(const float *xy, size_t count, double radius)
{
    uint32_t ids[ROOM];
    closeby_hits hits = {.ids = ids, .capacity = ROOM};
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (closeby_within(items, (double[]){xy[2 * i], xy[2 * i + 1]}, radius, NULL, &hits))
            return -1;
        total += hits.count;
    }
    return total;
}

static closeby_status ask_batch(const char *job, const closeby_points *points, double radius)
{
    if (strcmp(job, "pairs") == 0)
        return closeby_pairs(items, radius, &query, result);
    if (strcmp(job, "all_within") == 0)
        return closeby_all_within(items, radius, &query, result);
    if (strcmp(job, "all_nearest") == 0)
        return closeby_all_nearest(items, NEAREST, &query, result);
    if (strcmp(job, "batch_nearest") == 0)
        return closeby_batch_nearest(items, points, NEAREST, &query, result);
    if (strcmp(job, "batch_within") == 0)
        return closeby_batch_within(items, &(closeby_spheres){*points, {.all = radius}}, &query,
                                    result);
    return CLOSEBY_ERROR_ARGUMENT;
}

/// One frame: the build, then closeby_`job`; "within" is asked at each item. `max` is NULL for
/// points. Returns the number of entries in the answer, or -1.
int64_t frames_run(const char *job, uint32_t count, float *min, const float *max, double radius)
{
    if (strcmp(job, "crowd_step") == 0)
        return step_crowd(min, count, radius);
    closeby_points points = points_at(min, count);
    if (max ? closeby_set_boxes(items, &(closeby_boxes){points, points_at(max, count)})
            : closeby_set_points(items, &points))
        return -1;
    if (strcmp(job, "within") == 0)
        return ask_singly(min, count, radius);
    return ask_batch(job, &points, radius) ? -1 : (int64_t)closeby_result_total(result);
}
