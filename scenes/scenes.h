/// Seeded scenes for tests, benchmarks, the command line and the playground. The same name, count
/// and seed give the same bytes on every platform.
#ifndef CLOSEBY_SCENES_H
#define CLOSEBY_SCENES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A random stream. Any state is a valid seed.
typedef struct scene_random {
    uint64_t state;
} scene_random;

uint64_t scene_next(scene_random *random);
/// Uniform in [low, high).
double scene_uniform(scene_random *random, double low, double high);
/// Mean 0, standard deviation 1.
double scene_normal(scene_random *random);

typedef struct scene {
    uint32_t dims;
    size_t count;
    double radius; ///< The scene's usual search distance.
    float *min;    ///< count * dims values, item after item: the points, or boxes' lower corners.
    float *max;    ///< Boxes' upper corners; NULL for points.
} scene;

/// The name of scene number `which`, or NULL past the last.
const char *scene_name(size_t which);

/// Returns 0, or -1 for an unknown name or lack of memory.
int scene_make(const char *name, size_t count, uint64_t seed, scene *made);
void scene_free(scene *made);

#ifdef __cplusplus
}
#endif

#endif
