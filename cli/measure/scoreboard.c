#include "measure/scoreboard.h"

#include "search/index.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

typedef struct source {
    char chars[1024];
    size_t size;
} source;

PRINTF_LIKE(2) static void add(source *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    code->size += (size_t)vsnprintf(code->chars + code->size, sizeof code->chars - code->size,
                                    format, arguments);
    va_end(arguments);
}

static void add_corner(source *code, const char *field, const double *corner, uint32_t dims)
{
    add(code, ", .%s = {", field);
    for (uint32_t axis = 0; axis < dims; axis++)
        add(code, "%s%s", exact(corner[axis]).chars, axis + 1 < dims ? ", " : "}");
}

static source options_in_c(const closeby_options *options)
{
    static const char *const structures[] = {"AUTO", "GRID", "TREE", "SCAN"};
    source code = {{0}, 0};
    add(&code, "closeby_options options = {.dims = %u", options->dims);
    if (options->structure != CLOSEBY_AUTO)
        add(&code, ", .structure = CLOSEBY_%s", structures[options->structure]);
    if (options->radius > 0)
        add(&code, ", .radius = %s", exact(options->radius).chars);
    if (options->precision == CLOSEBY_DOUBLE)
        add(&code, ", .precision = CLOSEBY_DOUBLE");
    if (options->threads > 1)
        add(&code, ", .threads = %u", options->threads);
    if (options->cell_size > 0)
        add(&code, ", .cell_size = %s", exact(options->cell_size).chars);
    if (options->capacity > 0)
        add(&code, ", .capacity = %u", options->capacity);
    if (options->max_depth > 0)
        add(&code, ", .max_depth = %u", options->max_depth);
    if (options->bounds_min[0] < options->bounds_max[0]) {
        add_corner(&code, "bounds_min", options->bounds_min, options->dims);
        add_corner(&code, "bounds_max", options->bounds_max, options->dims);
    }
    add(&code, "};");
    return code;
}

static const char *precision_name(const workload *job)
{
    return job->frames[0].items.precision == CLOSEBY_DOUBLE ? "double" : "float";
}

void scoreboard_intro(FILE *to, const char *subject, const workload *job, const contest *field)
{
    const contender *standard = field->contenders;
    fprintf(to, "%s: %s (%s, %s, threads: %u)\n\n", subject, workload_describe(job).chars,
            precision_name(job), simd_name(standard->stats.simd), standard->options.threads);
}

void scoreboard_heading(FILE *to, bool sizes)
{
    if (sizes)
        fprintf(to, "%8s  ", "items");
    fprintf(to, "%-18s %9s %9s %9s %9s %8s %12s %10s %10s", "structure", "build ms", "query ms",
            "frame ms", "p95 ms", "cells", "candidates", "visited", "bytes");
    fputs(sizes ? "   ns/item\n" : "\n", to);
}

static void print_time(FILE *to, double seconds)
{
    if (isnan(seconds))
        fprintf(to, " %9s", "-");
    else
        fprintf(to, " %9.*f", seconds < 1e-3 ? 4 : 2, 1e3 * seconds);
}

void scoreboard_rows(FILE *to, const contest *field, bool sizes)
{
    for (uint32_t which = 0; which < field->count; which++) {
        const contender *entry = &field->contenders[which];
        if (sizes)
            fprintf(to, "%8zu  ", field->items);
        if (which == 0)
            fprintf(to, "default (%s)    ", structure_name(entry->stats.structure));
        else
            fprintf(to, "%-18s", entry->name);
        if (entry->cut_off) {
            fputs("   cut off: far slower than the default\n", to);
            continue;
        }
        print_time(to, entry->build);
        print_time(to, entry->query);
        print_time(to, entry->frame);
        print_time(to, entry->p95);
        fprintf(to, " %8" PRIu64 " %12" PRIu64 " %10" PRIu64 " %10" PRIu64, entry->stats.nodes,
                entry->candidates, entry->visited, entry->stats.bytes);
        if (sizes)
            fprintf(to, " %9.1f", 1e9 * entry->frame / (double)field->items);
        fputc('\n', to);
    }
}

void scoreboard_verdict(FILE *to, const contest *field)
{
    const contender *winner = contest_winner(field);
    fprintf(to, "\nAll agree. At %zu items they find %" PRIu64 " neighbours, and ", field->items,
            field->found);
    if (winner == field->contenders)
        fputs("none clearly beats the default:", to);
    else
        fprintf(to, "%s is %.2f times as fast as the default:", winner->name,
                field->contenders->frame / winner->frame);
    fprintf(to, "\n\n    %s\n", options_in_c(&winner->options).chars);
}

void scoreboard_json_job(json *out, const workload *job, const contest *field)
{
    bool nearest = job->asked.kind == FIND_NEAREST;
    json_string(out, "job", job->step ? "step" : nearest ? "nearest" : "within");
    json_number(out, "radius", job->asked.radius);
    json_number(out, "k", nearest ? (double)job->asked.k : NAN);
    json_string(out, "shape", items_noun(&job->frames[0].items));
    json_number(out, "dims", job->frames[0].items.dims);
    json_string(out, "precision", precision_name(job));
    json_string(out, "simd", simd_name(field->contenders->stats.simd));
    json_number(out, "threads", field->contenders->options.threads);
}

static void json_contender(json *out, const contender *entry)
{
    const closeby_stats *stats = &entry->stats;
    json_open(out, NULL, '{');
    json_string(out, "name", entry->name);
    json_string(out, "structure", structure_name(stats->structure));
    json_bool(out, "cut_off", entry->cut_off);
    if (!entry->cut_off) {
        if (stats->structure == CLOSEBY_GRID)
            json_number(out, "cell_size", stats->cell_size);
        if (stats->structure == CLOSEBY_TREE)
            json_number(out, "capacity", stats->capacity);
        json_number(out, "build_ms", 1e3 * entry->build);
        json_number(out, "query_ms", 1e3 * entry->query);
        json_number(out, "frame_ms", 1e3 * entry->frame);
        json_number(out, "mean_ms", 1e3 * entry->mean);
        json_number(out, "p95_ms", 1e3 * entry->p95);
        json_number(out, "cells", (double)stats->nodes);
        json_number(out, "candidates_tested", (double)entry->candidates);
        json_number(out, "cells_visited", (double)entry->visited);
        json_number(out, "bytes", (double)stats->bytes);
    }
    json_close(out, '}');
}

void scoreboard_json_contest(json *out, const contest *field)
{
    json_number(out, "items", (double)field->items);
    json_number(out, "found", (double)field->found);
    json_bool(out, "agree", true); // A disagreement ends the run before anything is printed.
    json_open(out, "contenders", '[');
    for (uint32_t which = 0; which < field->count; which++)
        json_contender(out, &field->contenders[which]);
    json_close(out, ']');
    const contender *winner = contest_winner(field);
    json_string(out, "best", winner->name);
    json_string(out, "options", options_in_c(&winner->options).chars);
}
