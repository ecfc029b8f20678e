// closeby_hash: follows the recipe in README.md at every instruction set and thread count.
#include "support/digest.h"
#include "support/items.h"
#include "support/setups.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 400, CHANGED = 20, RAYS = 16, AGENTS = 200, FIRST_STILL_ID = 1000 };

/// A worker needs 16,384 items, so these keep three busy.
enum { LARGE = 50000, LARGE_SIDE = 270 };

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

static void digest_agents(recipe *run, const closeby_crowd *crowd)
{
    for (size_t i = 0; i < crowd->count; i++) {
        digest_number(&run->hash, crowd->positions.x[i]);
        digest_number(&run->hash, crowd->positions.y[i]);
    }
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
    digest_agents(run, &crowd);
    show(run, "crowd");
    closeby_index_destroy(tree);
    closeby_index_destroy(index);
}

static void hash_small(recipe *run)
{
    for (uint32_t precision = CLOSEBY_FLOAT; precision <= CLOSEBY_DOUBLE; precision++) {
        for (uint32_t dims = 2; dims <= 3; dims++) {
            for (uint32_t shape = CLOSEBY_POINTS; shape <= CLOSEBY_SPHERES; shape++)
                hash_queries(run, precision, dims, shape);
        }
    }
    hash_crowd(run);
}

/// Notes whether an executor is used. The bundled pool is given the same work, unwatched.
typedef struct watch {
    const closeby_executor *executor;
    bool called;
} watch;

static void run_watched(void *context, closeby_task *task, void *job, uint32_t count)
{
    watch *over = context;
    over->called |= count > 1;
    over->executor->run(over->executor->context, task, job, count);
}

static void require_workers(watch *over, const char *step)
{
    if (over->executor && !over->called) {
        fprintf(stderr, "the large %s ran on one worker\n", step);
        exit(EXIT_FAILURE);
    }
    over->called = false;
}

static void hash_large_index(recipe *run, watch *over)
{
    static float x[LARGE];
    static float y[LARGE];
    for (size_t i = 0; i < LARGE; i++) {
        x[i] = (float)draw(run, LARGE_SIDE);
        y[i] = (float)draw(run, LARGE_SIDE);
    }
    closeby_index *index = create(run, CLOSEBY_FLOAT, 2, CLOSEBY_POINTS);
    MUST(closeby_set_points(index, &(closeby_points){.x = x, .y = y, .count = LARGE}));
    require_workers(over, "build");

    const closeby_query query = {.flags = CLOSEBY_DISTANCES};
    take(run, "large all_within", closeby_all_within(index, 1, &query, run->result));
    require_workers(over, "all_within");
    take(run, "large pairs", closeby_pairs(index, 0.5, &query, run->result));
    require_workers(over, "pairs");

    const closeby_crowd crowd = {.positions = {.x = x, .y = y},
                                 .count = LARGE,
                                 .radius = {.all = 1},
                                 .speed = {.all = 4},
                                 .target = {12, 12}};
    MUST(closeby_crowd_step(index, &crowd, 1.0 / 60));
    require_workers(over, "crowd step");
    digest_agents(run, &crowd);
    show(run, "large crowd");
    closeby_index_destroy(index);
}

static void hash_large(recipe *run)
{
    watch over = {.executor = run->options.executor};
    const closeby_executor watched = {run_watched, &over};
    run->options.executor = over.executor ? &watched : NULL;
    for (uint32_t structure = CLOSEBY_GRID; structure <= CLOSEBY_TREE; structure++) {
        run->options.structure = structure;
        hash_large_index(run, &over);
    }
    run->options.executor = over.executor;
}

/// Each structure has the line of its own number.
enum { LARGE_LINE = CLOSEBY_HYBRID + 1, LINES };

static const char *name_of(uint32_t line)
{
    return line == LARGE_LINE ? "large" : structure_names[line];
}

static uint32_t hash_of(uint32_t line, closeby_options options, bool show_steps)
{
    static recipe run;
    options.radius = 1;
    run = (recipe){.options = options, .seed = 1, .hash = DIGEST_START, .show_steps = show_steps};
    MUST(closeby_result_create(NULL, &run.result));
    if (line == LARGE_LINE) {
        hash_large(&run);
    } else {
        run.options.structure = line;
        hash_small(&run);
    }
    closeby_result_destroy(run.result);
    return run.hash;
}

static bool same_everywhere(uint32_t line, uint32_t expected)
{
    bool same = true;
    EACH_SIMD (simd) {
        for (workers kind = ONE_THREAD; kind < WORKER_KINDS; kind++) {
            closeby_options options = {.simd = simd};
            use_workers(&options, kind);
            uint32_t hash = hash_of(line, options, false);
            if (hash == expected)
                continue;
            fprintf(stderr, "%s on %s with %s gives %08" PRIx32 ", not %08" PRIx32 "\n",
                    name_of(line), simd_names[simd], worker_names[kind], hash, expected);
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
    for (uint32_t line = 0; line < LINES; line++) {
        uint32_t hash = hash_of(line, (closeby_options){0}, show_steps);
        char text[32];
        int length = snprintf(text, sizeof text, "%s %08" PRIx32, name_of(line), hash);
        puts(text);
        passed &= show_steps || same_everywhere(line, hash);

        char wanted[32];
        if (expected &&
            (!fgets(wanted, sizeof wanted, expected) || strncmp(text, wanted, length) != 0)) {
            fprintf(stderr, "%s does not hold \"%s\"\n", argv[1], text);
            passed = false;
        }
    }
    if (expected)
        fclose(expected);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
