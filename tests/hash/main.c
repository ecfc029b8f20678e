// closeby_hash: follows the recipe in README.md at every instruction set and thread count.
#include "support/digest.h"
#include "support/items.h"
#include "support/setups.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 400, CHANGED = 20, RAYS = 16, AGENTS = 200, FIRST_STILL_ID = 1000 };

typedef struct recipe {
    closeby_options options;
    layout as;
    uint32_t seed, hash;
    bool show_steps;
    closeby_result *result;
    item items[ITEMS];
} recipe;

static double draw(recipe *run, double span)
{
    run->seed = run->seed * 1664525U + 1013904223U;
    return (run->seed >> 8) / 16777216.0 * span;
}

static double side(const recipe *run)
{
    return run->as.dims == 2 ? 24 : 10;
}

static void draw_items(recipe *run, uint32_t count)
{
    for (item *next = run->items; next < run->items + count; next++) {
        for (uint32_t axis = 0; axis < run->as.dims; axis++)
            next->min[axis] = draw(run, side(run));
        for (uint32_t axis = 0; run->as.shape == CLOSEBY_BOXES && axis < run->as.dims; axis++)
            next->max[axis] = next->min[axis] + draw(run, 1);
        if (run->as.shape == CLOSEBY_SPHERES)
            next->radius = draw(run, 0.5);
    }
}

static void give(recipe *run, closeby_index *index, update how, uint32_t count, uint32_t first_id)
{
    draw_items(run, count);
    run->items[0].id = first_id;
    MUST(update_items(index, how, run->items, count, run->as));
}

static void show(const recipe *run, const char *step)
{
    static const char *const shapes[] = {"points", "boxes", "spheres"};
    if (run->show_steps)
        printf("%s %s %" PRIu32 "D %s %s %08" PRIx32 "\n", structure_names[run->options.structure],
               run->as.doubles ? "double" : "float", run->as.dims, shapes[run->as.shape], step,
               run->hash);
}

static void take(recipe *run, const char *step, closeby_status status)
{
    must_succeed(status, step, __FILE__, __LINE__);
    digest_result(&run->hash, run->result);
    show(run, step);
}

static void ask(recipe *run, const closeby_index *index)
{
    closeby_ray rays[RAYS];
    for (closeby_ray *ray = rays; ray < rays + RAYS; ray++) {
        *ray = (closeby_ray){.length = 20, .thickness = 0.25};
        for (uint32_t axis = 0; axis < run->as.dims; axis++)
            ray->origin[axis] = draw(run, side(run));
        for (uint32_t axis = 0; axis < run->as.dims; axis++)
            ray->direction[axis] = draw(run, 2) - 1;
    }
    const closeby_query query = {.flags = CLOSEBY_DISTANCES};
    take(run, "all_within", closeby_all_within(index, 1, &query, run->result));
    take(run, "pairs", closeby_pairs(index, 0.5, &query, run->result));
    take(run, "all_nearest", closeby_all_nearest(index, 3, &query, run->result));
    take(run, "batch_cast", closeby_batch_cast(index, rays, RAYS, 0, &query, run->result));
}

static closeby_index *create(recipe *run, uint32_t precision, uint32_t dims, uint32_t shape)
{
    run->options.precision = precision;
    run->options.dims = dims;
    run->as = (layout){dims, shape, precision == CLOSEBY_DOUBLE, .columns = true, .plain = true};
    closeby_index *index;
    MUST(closeby_index_create(&run->options, &index));
    return index;
}

static void hash_queries(recipe *run, uint32_t precision, uint32_t dims, uint32_t shape)
{
    closeby_index *index = create(run, precision, dims, shape);
    if (closeby_still(index))
        give(run, closeby_still(index), SET, 100, FIRST_STILL_ID);
    give(run, index, SET, ITEMS, 0);
    ask(run, index);

    uint32_t gone[CHANGED];
    for (uint32_t i = 0; i < CHANGED; i++)
        gone[i] = CHANGED + i;
    give(run, index, MOVE, CHANGED, 0);
    MUST(closeby_remove_ids(index, gone, CHANGED));
    give(run, index, INSERT, CHANGED, ITEMS);
    ask(run, index);
    closeby_index_destroy(index);
}

static void hash_crowd(recipe *run)
{
    closeby_index *index = create(run, CLOSEBY_FLOAT, 2, CLOSEBY_BOXES);
    closeby_index *tree;
    MUST(closeby_index_create(
        &(closeby_options){.structure = CLOSEBY_TREE, .simd = run->options.simd}, &tree));
    closeby_index *walls = closeby_still(index) ? closeby_still(index) : tree;
    give(run, walls, SET, 30, FIRST_STILL_ID);

    float x[AGENTS];
    float y[AGENTS];
    run->as.shape = CLOSEBY_POINTS;
    draw_items(run, AGENTS);
    for (size_t i = 0; i < AGENTS; i++) {
        x[i] = (float)run->items[i].min[0];
        y[i] = (float)run->items[i].min[1];
    }
    const closeby_crowd crowd = {.positions = {.x = x, .y = y},
                                 .count = AGENTS,
                                 .radius = {.all = 1},
                                 .speed = {.all = 4},
                                 .target = {12, 12},
                                 .obstacles = walls};
    for (int step = 0; step < 600; step++)
        MUST(closeby_crowd_step(index, &crowd, 1.0 / 60));
    for (size_t i = 0; i < AGENTS; i++) {
        digest_number(&run->hash, x[i]);
        digest_number(&run->hash, y[i]);
    }
    show(run, "crowd");
    closeby_index_destroy(tree);
    closeby_index_destroy(index);
}

static uint32_t hash_of(closeby_options options, bool show_steps)
{
    static recipe run;
    options.radius = 1;
    run = (recipe){.options = options, .seed = 1, .hash = DIGEST_START, .show_steps = show_steps};
    MUST(closeby_result_create(NULL, &run.result));
    for (uint32_t precision = CLOSEBY_FLOAT; precision <= CLOSEBY_DOUBLE; precision++) {
        for (uint32_t dims = 2; dims <= 3; dims++) {
            for (uint32_t shape = CLOSEBY_POINTS; shape <= CLOSEBY_SPHERES; shape++)
                hash_queries(&run, precision, dims, shape);
        }
    }
    hash_crowd(&run);
    closeby_result_destroy(run.result);
    return run.hash;
}

static bool same_everywhere(uint32_t structure, uint32_t expected)
{
    bool same = true;
    EACH_SIMD (simd) {
        for (workers kind = ONE_THREAD; kind < WORKER_KINDS; kind++) {
            closeby_options options = {.structure = structure, .simd = simd};
            use_workers(&options, kind);
            uint32_t hash = hash_of(options, false);
            if (hash == expected)
                continue;
            fprintf(stderr, "%s on %s with %s gives %08" PRIx32 ", not %08" PRIx32 "\n",
                    structure_names[structure], simd_names[simd], worker_names[kind], hash,
                    expected);
            same = false;
        }
    }
    return same;
}

int main(int argc, char **argv)
{
    bool show_steps = argc == 2 && strcmp(argv[1], "--steps") == 0;
    FILE *expected = argc == 2 && !show_steps ? fopen(argv[1], "r") : NULL;
    if (argc > 1 && !show_steps && !expected) {
        fputs("usage: closeby_hash [READABLE_FILE_OF_EXPECTED_HASHES | --steps]\n", stderr);
        return 2;
    }

    bool passed = true;
    for (uint32_t structure = CLOSEBY_AUTO; structure <= CLOSEBY_HYBRID; structure++) {
        uint32_t hash = hash_of((closeby_options){.structure = structure}, show_steps);
        char line[32];
        int length = snprintf(line, sizeof line, "%s %08" PRIx32, structure_names[structure], hash);
        puts(line);
        passed &= show_steps || same_everywhere(structure, hash);

        char wanted[32];
        if (expected &&
            (!fgets(wanted, sizeof wanted, expected) || strncmp(line, wanted, length) != 0)) {
            fprintf(stderr, "%s does not hold \"%s\"\n", argv[1], line);
            passed = false;
        }
    }
    if (expected)
        fclose(expected);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
