#include "oracle/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe_subject(const subject *one)
{
    const closeby_options *options = &one->options;
    fprintf(stderr,
            "  %s on %s, %u threads, straddle %u, radius %.17g, cell size %.17g, capacity %u,\n"
            "  max depth %u, min cell size %.17g, bounds %.17g to %.17g\n",
            structure_names[options->structure], simd_names[options->simd], options->threads,
            options->straddle, options->radius, options->cell_size, options->capacity,
            options->max_depth, options->min_cell_size, options->bounds_min[0],
            options->bounds_max[0]);
}

void fail_trial(const trial *run, const char *format, ...)
{
    const plan *of = &run->plan;
    fprintf(stderr, "trial %u failed in %s: ", of->number, run->step);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n  %s, unit %g, %uD, %s, %u items of shape %u, %u still ones of shape %u\n",
            terrain_names[of->terrain], run->ground.unit, of->in.dims,
            of->in.doubles ? "double" : "float", run->parts[MOVING].item_count,
            run->parts[MOVING].shape, run->parts[STILL].item_count, run->parts[STILL].shape);
    if (run->examined)
        describe_subject(run->examined);
    abort();
}

void require_status(const trial *run, closeby_status status, closeby_status expected)
{
    REQUIRE(run, status == expected, "\"%s\", not \"%s\"", closeby_status_text(status),
            closeby_status_text(expected));
}

static double choose_size(trial *run)
{
    if (run->plan.sampling > 1)
        return run->ground.unit * ONE_OF(run->choices, 0, 0, 1, 0.7, 3);
    return within_limits(run->ground.unit * ONE_OF(run->choices, 0, 0, 1, 1, 0.37, 5, 1e-3, 1e3));
}

static void choose_tree_options(trial *run, closeby_options *options)
{
    chooser *from = run->choices;
    options->capacity = (uint32_t)ONE_OF(from, 0, 0, 1, 2, 5, 16, 17, 100);
    if (run->plan.sampling == 1) {
        options->max_depth = (uint32_t)ONE_OF(from, 0, 0, 0, 0, 1, 3, 8, 40);
        options->min_cell_size = one_in(from, 4) ? choose_size(run) : 0;
    }
    if (one_in(from, 3)) {
        double half = run->ground.unit * run->ground.side * ONE_OF(from, 0.5, 0.01, 3);
        for (uint32_t axis = 0; axis < options->dims; axis++) {
            options->bounds_min[axis] = within_limits(-half);
            options->bounds_max[axis] = within_limits(half * ONE_OF(from, 1, 1, 0.3));
        }
    }
}

enum { DEFAULT_VARIANT = 5 };

static closeby_options choose_options(trial *run, uint32_t variant)
{
    static const uint32_t structures[VARIANTS] = {CLOSEBY_TREE, CLOSEBY_TREE,
                                                  CLOSEBY_TREE, CLOSEBY_TREE,
                                                  CLOSEBY_GRID, [DEFAULT_VARIANT] = CLOSEBY_AUTO,
                                                  CLOSEBY_SCAN};
    closeby_options options = {
        .dims = run->plan.in.dims,
        .precision = run->plan.in.doubles ? CLOSEBY_DOUBLE : CLOSEBY_FLOAT,
        .structure = run->plan.hybrid ? CLOSEBY_HYBRID : structures[variant],
        .straddle = variant <= CLOSEBY_STRADDLE_EVERY ? variant : 0,
        .radius = choose_size(run),
    };
    // A scan of a large trial would take minutes.
    if (options.structure == CLOSEBY_SCAN && run->plan.count > 20000)
        options.structure = CLOSEBY_GRID;
    if (options.structure == CLOSEBY_GRID)
        options.cell_size = choose_size(run);
    if (structures[variant] == CLOSEBY_TREE)
        choose_tree_options(run, &options);
    return options;
}

void create_index(subject *one)
{
    MUST(closeby_index_create(&one->options, &one->index));
}

closeby_index *part_of(const subject *one, uint32_t part)
{
    return part == STILL ? closeby_still(one->index) : one->index;
}

/// Twins get memory that holds different rubbish, so that reading it shows in their bytes.
static void *allocate_dirty(void *rubbish, size_t size)
{
    void *block = malloc(size);
    return block ? memset(block, *(unsigned char *)rubbish, size) : NULL;
}

static void release_dirty(void *rubbish, void *block, size_t size)
{
    (void)rubbish, (void)size;
    free(block);
}

static const closeby_allocator *dirty_allocator(uint32_t twin)
{
    static unsigned char rubbish[MAX_TWINS] = {0x00, 0xFF, 0x3F, 0x01};
    static closeby_allocator allocators[MAX_TWINS];
    allocators[twin] = (closeby_allocator){allocate_dirty, release_dirty, &rubbish[twin]};
    return &allocators[twin];
}

static void add_variant(trial *run, uint32_t variant)
{
    uint32_t sets[CLOSEBY_SIMD_AVX512];
    uint32_t set_count = 0;
    EACH_SIMD (simd)
        sets[set_count++] = simd;

    closeby_options options = choose_options(run, variant);
    uint32_t turn = choose(run->choices, 12);
    for (uint32_t twin = 0; twin < run->plan.twins && twin < set_count; twin++) {
        options.simd = sets[(turn + twin) % set_count];
        use_workers(&options, (turn + twin) % WORKER_KINDS);
        options.allocator = dirty_allocator((turn + twin) % MAX_TWINS);
        subject *one = &run->subjects[run->subject_count++];
        *one = (subject){.options = options, .variant = variant};
        create_index(one);
        MUST(closeby_result_create(options.allocator, &one->result));
    }
}

void begin_trial(trial *run, plan of, chooser *choices)
{
    begin_trial_on(run, of, make_terrain(of.terrain, of.in, of.count, choices), choices);
}

void begin_trial_on(trial *run, plan of, terrain ground, chooser *choices)
{
    *run = (trial){.plan = of, .choices = choices, .ground = ground, .step = "the start"};
    run->plain = one_in(choices, 3);
    run->next_id = (uint32_t)ONE_OF(choices, 0, 0, 1000, 0x7FFFFFF0);
    run->id_step = run->plain ? 1 : (uint32_t)ONE_OF(choices, 1, UINT32_MAX, 65537, 0x9E3779B1);

    uint32_t first = choose(choices, VARIANTS);
    if (of.default_only)
        add_variant(run, DEFAULT_VARIANT);
    for (uint32_t i = 0; i < of.variants && !of.default_only; i++)
        add_variant(run, (first + 3 * i) % VARIANTS);
    for (model *part = run->parts; part <= &run->parts[STILL]; part++) {
        part->rows = NEW(item, 2 * (size_t)of.count);
        part->free_rows = NEW(uint32_t, 2 * (size_t)of.count);
        MUST(closeby_index_create(&(closeby_options){.dims = of.in.dims,
                                                     .precision = of.in.doubles,
                                                     .structure = CLOSEBY_SCAN,
                                                     .simd = CLOSEBY_SIMD_SCALAR},
                                  &part->witness));
    }
    run->parts[MOVING].shape = of.shape;
    run->parts[STILL].shape = choose(choices, 3);
    if (of.hybrid)
        set_at_random(run, STILL, choose(choices, of.count + 1));
    set_at_random(run, MOVING, of.count);
}

void end_trial(trial *run)
{
    EACH_SUBJECT (one, run) {
        closeby_result_destroy(one->result);
        closeby_index_destroy(one->index);
    }
    for (model *part = run->parts; part <= &run->parts[STILL]; part++) {
        closeby_index_destroy(part->witness);
        free(part->free_rows);
        free(part->rows);
    }
}

layout choose_layout(trial *run, uint32_t shape)
{
    layout as = {run->plan.in.dims, shape, run->plan.in.doubles,
                 .columns = one_in(run->choices, 2)};
    as.backwards = one_in(run->choices, 4);
    return as;
}

item *choose_item(trial *run, uint32_t part)
{
    model *list = &run->parts[part];
    if (list->item_count == 0)
        return NULL;
    uint32_t row = choose(run->choices, list->row_count);
    while (list->rows[row].layers == 0)
        row = (row + 1) % list->row_count;
    return &list->rows[row];
}
