#include "base/output.h"
#include "commands/commands.h"
#include "measure/scoreboard.h"
#include "picture/plot.h"
#include "search/dataset.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_LARGEST = 100000 };

static void check_options(const settings *given)
{
    if ((given->sweep || given->step) && !given->scene)
        fail_usage("--sweep and --step go with --scene");
    if (given->picture && !given->sweep)
        fail_usage("--plot goes with --sweep");
    if (given->queries && (given->sample || given->scene))
        fail_usage("--queries goes with a FILE, and without --sample");
    if (given->step && (given->k || given->sample))
        fail_usage("--step moves every agent, so it takes neither -k nor --sample");
}

static workload prepare(const settings *given, dataset *data)
{
    subset part = dataset_chosen_group(data, given);
    bool sized = part.items.shape != CLOSEBY_POINTS;
    double radius = dataset_radius(data, given);
    if (isnan(radius) && given->k == 0 && !sized)
        fail_usage("say what to compare, as in --radius 1.5 or -k 5");
    if (isnan(radius) && given->k == 0)
        radius = 0;
    if (given->step && (sized || radius == 0))
        fail_usage("--step needs a scene of points and a radius above 0");
    if (part.items.count == 0)
        fail("there are no items to compare on");
    if (!given->queries)
        return workload_make(given, &part.items, NULL, radius);

    dataset queries = dataset_load_queries(given, data, false);
    subset asking = dataset_group_like(&queries, &part);
    workload job = workload_make(given, &part.items, &asking.items, radius);
    dataset_free(&queries);
    return job;
}

static void compare_once(const settings *given, FILE *to)
{
    dataset data = dataset_load(given);
    workload job = prepare(given, &data);
    dataset_free(&data);
    contest field = contest_field(given, &job, true);
    contest_run(&field, given, &job, 0, 1);
    progress_clear();

    if (given->json) {
        json out = {.file = to};
        json_open(&out, NULL, '{');
        scoreboard_json_job(&out, &job, &field);
        scoreboard_json_contest(&out, &field);
        json_close(&out, '}');
    } else {
        scoreboard_intro(to, items_describe(&job.frames[0].items).chars, &job, &field);
        scoreboard_heading(to, false);
        scoreboard_rows(to, &field, false);
        scoreboard_verdict(to, &field);
    }
    workload_free(&job);
}

/// Returns the workload of the largest size.
static workload run_sweep(const settings *given, sweep *series)
{
    size_t largest = given->scene_count ? given->scene_count : DEFAULT_LARGEST;
    uint32_t sizes = 0;
    for (size_t size = 0; (size = sweep_next_size(size, largest)) > 0;)
        sizes++;
    workload job = {0};
    for (size_t size = 0; (size = sweep_next_size(size, largest)) > 0; series->count++) {
        dataset data = dataset_of_scene(given->scene, size, given->seed);
        workload_free(&job);
        job = prepare(given, &data);
        dataset_free(&data);
        // A contender that was cut off stays so.
        contest *field = &series->contests[series->count];
        *field = series->count > 0 ? field[-1] : contest_field(given, &job, false);
        contest_run(field, given, &job, (double)series->count / sizes, 1.0 / sizes);
    }
    progress_clear();
    return job;
}

static void print_figure(FILE *to, int decimals, double value)
{
    if (isnan(value))
        fprintf(to, " %16s", "-");
    else
        fprintf(to, " %16.*f", decimals, value);
}

static void print_sweep(FILE *to, const char *scene, const workload *job, const sweep *series)
{
    const contest *last = &series->contests[series->count - 1];
    scoreboard_intro(to, scene, job, last);
    scoreboard_heading(to, true);
    for (const contest *field = series->contests; field <= last; field++)
        scoreboard_rows(to, field, true);
    fprintf(to, "\n%-18s %16s %16s %16s\n", "structure", "log-log slope", "worst p95/mean",
            "break-even");
    for (uint32_t entry = 0; entry < last->count; entry++) {
        fprintf(to, "%-18s", last->contenders[entry].name);
        print_figure(to, 2, sweep_slope(series, entry));
        print_figure(to, 2, sweep_unevenness(series, entry));
        print_figure(to, 0, sweep_break_even(series, entry));
        fputc('\n', to);
    }
    scoreboard_verdict(to, last);
}

static void json_sweep(json *out, const char *scene, const workload *job, const sweep *series)
{
    json_open(out, NULL, '{');
    json_string(out, "scene", scene);
    scoreboard_json_job(out, job, series->contests);
    json_open(out, "sizes", '[');
    for (uint32_t size = 0; size < series->count; size++) {
        json_open(out, NULL, '{');
        scoreboard_json_contest(out, &series->contests[size]);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_open(out, "growth", '[');
    for (uint32_t entry = 0; entry < series->contests->count; entry++) {
        json_open(out, NULL, '{');
        json_string(out, "name", series->contests->contenders[entry].name);
        json_number(out, "slope", sweep_slope(series, entry));
        json_number(out, "p95_over_mean", sweep_unevenness(series, entry));
        json_number(out, "break_even", sweep_break_even(series, entry));
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void compare_sizes(const settings *given, const output *out)
{
    FILE *to = out->file;
    output picture = output_open_picture(given->picture, out);
    sweep *series = allocate(1, sizeof *series);
    workload job = run_sweep(given, series);
    if (given->json)
        json_sweep(&(json){.file = to}, given->scene, &job, series);
    else
        print_sweep(to, given->scene, &job, series);
    if (picture.file) {
        char title[256];
        snprintf(title, sizeof title, "%s: %s (threads: %u)", given->scene,
                 workload_describe(&job).chars, given->team.count);
        plot_sweep(picture.file, series, title);
        output_close(&picture);
    }
    workload_free(&job);
    free(series);
}

void run_compare(const settings *given)
{
    check_options(given);
    output out = output_open(given->out);
    if (given->sweep)
        compare_sizes(given, &out);
    else
        compare_once(given, out.file);
    output_close(&out);
}
