#include "base/output.h"
#include "commands/commands.h"
#include "measure/samples.h"
#include "picture/canvas.h"
#include "picture/svg.h"
#include "search/index.h"
#include "search/stream.h"

#include <math.h>
#include <scenes.h>
#include <stdlib.h>

enum { DEFAULT_AGENTS = 10000, DEFAULT_SECONDS = 60, MOST_STEPS = 100000000 };
enum { PANEL_SIZE = 480, MARGIN = 10 };

static const double SPACING = 1;

/// At random in a disc, whose radius is 100 for 10,000 agents.
static items spawn(size_t count, uint32_t seed)
{
    items agents = items_like(&(items){.dims = 2}, count);
    double radius = sqrt((double)count);
    scene_random random = {seed};
    for (size_t agent = 0; agent < count;) {
        double x = scene_uniform(&random, -1, 1);
        double y = scene_uniform(&random, -1, 1);
        item_set(&agents, agent, 0, radius * x);
        item_set(&agents, agent, 1, radius * y);
        agent += x * x + y * y <= 1;
    }
    return agents;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/// Counted apart from the index, whose cells follow the options.
static size_t occupied_unit_cells(const items *agents)
{
    uint64_t *keys = allocate(agents->count, sizeof *keys);
    for (size_t agent = 0; agent < agents->count; agent++)
        for (size_t axis = 0; axis < 2; axis++)
            keys[agent] =
                keys[agent] << 32 | (uint32_t)(int32_t)floor(item_get(agents, agent, axis));
    qsort(keys, agents->count, sizeof *keys, compare_keys);
    size_t cells = 0;
    for (size_t agent = 0; agent < agents->count; agent++)
        cells += agent == 0 || keys[agent] != keys[agent - 1];
    free(keys);
    return cells;
}

static double smallest_gap(closeby_index *index, const items *agents)
{
    index_fill(index, agents);
    closeby_result *result = result_create();
    question asked = {.kind = FIND_NEAREST, .k = 1, .radius = NAN, .flags = CLOSEBY_DISTANCES};
    double gap = INFINITY;
    for (stream answer = stream_start(index, &asked, result); stream_next(&answer);) {
        const closeby_view *view = &answer.view;
        for (size_t row = 0; row < view->row_count; row++)
            if (view->spans[2 * row + 1] > 0)
                gap = fmin(gap, view->distances[view->spans[2 * row]]);
    }
    closeby_result_destroy(result);
    return gap;
}

static double mean_speed(const float *velocities, size_t count)
{
    double sum = 0;
    for (size_t agent = 0; agent < count; agent++)
        sum += hypotf(velocities[2 * agent], velocities[2 * agent + 1]);
    return sum / (double)count;
}

static void write_positions(FILE *to, const items *agents)
{
    fputs("x,y\n", to);
    for (size_t agent = 0; agent < agents->count; agent++)
        fprintf(to, "%s,%s\n", exact(item_get(agents, agent, 0)).chars,
                exact(item_get(agents, agent, 1)).chars);
}

static void draw_panels(FILE *to, const items *before, const items *after, double seconds)
{
    static const uint32_t axes[2] = {0, 1};
    box both = items_box(before);
    box final = items_box(after);
    box_include(&both, &final);
    box view = view_around(&both, axes);
    canvas blank = canvas_of(to, axes, &view, PANEL_SIZE);
    double baseline = MARGIN + blank.height + LINE_HEIGHT;
    svg_begin(to, 2 * PANEL_SIZE + 3 * MARGIN, baseline + MARGIN,
              text_of("A crowd, before and after"));
    for (int panel = 0; panel < 2; panel++) {
        const items *agents = panel == 0 ? before : after;
        canvas sheet = blank;
        sheet.left = MARGIN + panel * (PANEL_SIZE + MARGIN);
        sheet.top = MARGIN;
        for (size_t agent = 0; agent < agents->count; agent++)
            canvas_item(&sheet, agents, agent);
        canvas_layer(&sheet, &(style){panel == 0 ? "before" : "after", BLUE, "none",
                                      .dot = fmax(0.7 * SPACING * sheet.scale, 1)});
        canvas_close(&sheet);
        phrase caption;
        snprintf(caption.chars, sizeof caption.chars, "%zu agents at %g s, in %zu unit cells",
                 agents->count, panel * seconds, occupied_unit_cells(agents));
        svg_text(to, sheet.left, baseline, "start", FAINT_INK, text_of(caption.chars));
    }
    svg_end(to);
}

/// Walks the agents and reports on them.
static void simulate(const settings *given, items *agents, double seconds, FILE *report)
{
    double rate = given->rate ? given->rate : CROWD_RATE;
    if (seconds * rate > MOST_STEPS)
        fail_usage("--seconds times --rate is past the limit of %d steps", MOST_STEPS);
    size_t steps = larger(1, (size_t)lround(seconds * rate));
    closeby_options options = index_options(given, agents, SPACING);
    closeby_index *index = index_create(&options);
    float *velocities = allocate(agents->count, 2 * sizeof(float));
    samples times = {0};
    for (size_t step = 0; step < steps; step++) {
        progress("walking", (double)step / (double)steps);
        double start = now();
        index_step(index, agents, velocities, SPACING, 1 / rate);
        samples_add(&times, now() - start);
    }
    progress_clear();

    closeby_stats stats = index_stats(index);
    fprintf(report, "agents          %zu\n", agents->count);
    fprintf(report, "steps           %zu at %g Hz (%s, %s, threads: %u)\n", steps, rate,
            structure_name(stats.structure), simd_name(stats.simd), given->team.count);
    fprintf(report, "mean step       %.3f ms\n", 1e3 * times.sum / (double)steps);
    fprintf(report, "p95 step        %.3f ms\n", 1e3 * samples_quantile(&times, 0.95));
    fprintf(report, "occupied cells  %zu\n", occupied_unit_cells(agents));
    if (agents->count > 1)
        fprintf(report, "smallest gap    %.3f\n", smallest_gap(index, agents));
    fprintf(report, "mean speed      %.2f%% of the limit\n",
            100 * mean_speed(velocities, agents->count) / (CROWD_SPEED * SPACING));
    samples_free(&times);
    free(velocities);
    closeby_index_destroy(index);
}

void run_crowd(const settings *given)
{
    output positions = given->out ? output_open(given->out) : (output){0};
    output picture = output_open_picture(given->picture, &positions);
    size_t count = given->agents ? given->agents : DEFAULT_AGENTS;
    double seconds = given->seconds > 0 ? given->seconds : DEFAULT_SECONDS;
    items agents = spawn(count, given->seed);
    bool stdout_taken = positions.file == stdout || picture.file == stdout;
    simulate(given, &agents, seconds, stdout_taken ? stderr : stdout);

    if (picture.file) {
        items before = spawn(count, given->seed);
        draw_panels(picture.file, &before, &agents, seconds);
        free(before.values);
        output_close(&picture);
    }
    if (positions.file) {
        write_positions(positions.file, &agents);
        output_close(&positions);
    }
    free(agents.values);
}
