/// The C side of the C# benchmark. Each call is one whole frame, on the caller's memory.
#include <closeby.h>
#include <scenes.h>

#include <string.h>

/// In the order of Job in Bench.cs.
enum job { ALL_WITHIN, PAIRS, ALL_NEAREST, BOX_PAIRS, CROWD_STEP, SINGLE_WITHIN };

enum { NEAREST = 5, ROOM = 256, SPEED = 4, FRAME_RATE = 60 };

static closeby_index *items;
static closeby_result *result;

/// Copies out a 2D scene. Returns its radius, or -1.
double bench_scene(const char *name, uint32_t count, float *min, float *max)
{
    scene made;
    if (scene_make(name, count, 1, &made) != 0)
        return -1;
    size_t bytes = sizeof(float[2]) * count;
    memcpy(min, made.min, bytes);
    if (made.max)
        memcpy(max, made.max, bytes);
    double radius = made.radius;
    scene_free(&made);
    return radius;
}

closeby_status bench_begin(double hint)
{
    closeby_status status = closeby_index_create(&(closeby_options){.radius = hint}, &items);
    return status ? status : closeby_result_create(NULL, &result);
}

void bench_end(void)
{
    closeby_result_destroy(result);
    closeby_index_destroy(items);
}

static closeby_points points_at(const float *xy, uint32_t count)
{
    return (closeby_points){.x = xy, .y = xy + 1, .stride = sizeof(float[2]), .count = count};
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

/// Returns the size of the answer, or -1.
int64_t bench_frame(enum job job, uint32_t count, float *min, const float *max, double radius)
{
    if (job == CROWD_STEP) {
        closeby_crowd crowd = {.positions = {.x = min, .y = min + 1, .stride = sizeof(float[2])},
                               .count = count,
                               .radius.all = radius,
                               .speed.all = SPEED};
        return closeby_crowd_step(items, &crowd, 1.0 / FRAME_RATE) ? -1 : 0;
    }

    closeby_boxes boxes = {points_at(min, count), points_at(max, count)};
    if (job == BOX_PAIRS ? closeby_set_boxes(items, &boxes) : closeby_set_points(items, &boxes.min))
        return -1;
    if (job == SINGLE_WITHIN)
        return ask_singly(min, count, radius);
    closeby_status status = job == ALL_WITHIN    ? closeby_all_within(items, radius, NULL, result)
                            : job == ALL_NEAREST ? closeby_all_nearest(items, NEAREST, NULL, result)
                                                 : closeby_pairs(items, radius, NULL, result);
    return status ? -1 : (int64_t)closeby_result_total(result);
}
