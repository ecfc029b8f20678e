#include "base/json.h"
#include "base/output.h"
#include "commands/commands.h"
#include "search/dataset.h"
#include "search/index.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define NO_ITEM UINT32_MAX

/// Bucket 0 is for empty cells, and bucket b for those with 2^(b-1) to 2^b - 1 items.
enum { BUCKETS = 33, BAR_WIDTH = 40 };

typedef struct summary {
    const items *set;
    closeby_stats stats;
    uint64_t histogram[BUCKETS];
    uint32_t first_bucket, end_bucket;
    closeby_cell fullest;
    text example; ///< The label of an item in the fullest cell.
    phrase example_room;
} summary;

static uint64_t bucket_start(uint32_t bucket)
{
    return ((uint64_t)1 << bucket) / 2;
}

static void tally_cells(const closeby_index *index, summary *facts)
{
    size_t count;
    closeby_cell *cells = index_cells(index, &count);
    facts->first_bucket = BUCKETS;
    for (const closeby_cell *cell = cells; cell < cells + count; cell++) {
        if (!cell->leaf)
            continue;
        uint32_t bucket = 0;
        while (cell->count >= bucket_start(bucket + 1))
            bucket++;
        facts->histogram[bucket]++;
        facts->first_bucket = (uint32_t)smaller(facts->first_bucket, bucket);
        facts->end_bucket = (uint32_t)larger(facts->end_bucket, bucket + 1);
        if (cell->count > facts->fullest.count)
            facts->fullest = *cell;
    }
    free(cells);
}

/// The first item whose centre is in the cell, or NO_ITEM.
static uint32_t item_in(const items *set, const closeby_cell *cell)
{
    for (uint32_t item = 0; item < set->count; item++) {
        bool inside = true;
        for (uint32_t axis = 0; inside && axis < set->dims; axis++) {
            double center = item_center(set, item, axis);
            inside = center >= cell->min[axis] && center <= cell->max[axis];
        }
        if (inside)
            return item;
    }
    return NO_ITEM;
}

static void print_corner(FILE *to, const double *corner, uint32_t dims)
{
    for (uint32_t axis = 0; axis < dims; axis++)
        fprintf(to, "%s%.9g", axis > 0 ? "," : "", corner[axis]);
}

static void print_histogram(FILE *to, const summary *facts)
{
    uint64_t tallest = 1;
    for (uint32_t bucket = 0; bucket < BUCKETS; bucket++)
        tallest = larger(tallest, facts->histogram[bucket]);
    fprintf(to, "\n%15s %10s\n", "items in a cell", "cells");
    for (uint32_t bucket = facts->first_bucket; bucket < facts->end_bucket; bucket++) {
        char range[48];
        snprintf(range, sizeof range, bucket < 2 ? "%" PRIu64 : "%" PRIu64 "-%" PRIu64,
                 bucket_start(bucket), bucket_start(bucket + 1) - 1);
        uint64_t cells = facts->histogram[bucket];
        fprintf(to, "%15s %10" PRIu64 "%s", range, cells, cells > 0 ? " " : "");
        for (uint64_t mark = 0; mark * tallest < cells * BAR_WIDTH; mark++)
            fputc('#', to);
        fputc('\n', to);
    }
}

static void print_text(FILE *to, const summary *facts)
{
    const closeby_stats *stats = &facts->stats;
    fprintf(to, "items           %s\n", items_describe(facts->set).chars);
    fprintf(to, "structure       %s\n", structure_name(stats->structure));
    fprintf(to, "reason          %s\n", stats->reason);
    if (stats->structure == CLOSEBY_GRID)
        fprintf(to, "cell size       %g\n", stats->cell_size);
    if (stats->structure == CLOSEBY_TREE)
        fprintf(to, "capacity        %u\nnodes           %" PRIu64 "\n", stats->capacity,
                stats->nodes);
    fprintf(to, "leaves          %" PRIu64 "\n", stats->leaves);
    fprintf(to, "depth           %u\n", stats->depth);
    fprintf(to, "occupied cells  %" PRIu64 "\n", stats->occupied_cells);
    fprintf(to, "mean cell       %.2f\n", stats->mean_cell);
    fprintf(to, "largest cell    %u", stats->largest_cell);
    if (facts->example.start) {
        fputs(", from ", to);
        print_corner(to, facts->fullest.min, facts->set->dims);
        fputs(" to ", to);
        print_corner(to, facts->fullest.max, facts->set->dims);
        fprintf(to, " (where item %s is)", excerpt(facts->example).chars);
    }
    fprintf(to, "\nbytes           %" PRIu64 "\n", stats->bytes);
    fprintf(to, "instructions    %s\n", simd_name(stats->simd));
    print_histogram(to, facts);
}

static void json_corner(json *out, const char *key, const double *corner, uint32_t dims)
{
    json_open(out, key, '[');
    for (uint32_t axis = 0; axis < dims; axis++)
        json_number(out, NULL, corner[axis]);
    json_close(out, ']');
}

static void print_json(FILE *to, const summary *facts)
{
    const closeby_stats *stats = &facts->stats;
    json *out = &(json){.file = to};
    json_open(out, NULL, '{');
    json_number(out, "items", stats->items);
    json_string(out, "shape", items_noun(facts->set));
    json_number(out, "dims", facts->set->dims);
    json_string(out, "structure", structure_name(stats->structure));
    json_string(out, "reason", stats->reason);
    json_number(out, "cell_size", stats->structure == CLOSEBY_GRID ? stats->cell_size : NAN);
    json_number(out, "capacity", stats->structure == CLOSEBY_TREE ? (double)stats->capacity : NAN);
    json_number(out, "nodes", (double)stats->nodes);
    json_number(out, "leaves", (double)stats->leaves);
    json_number(out, "depth", stats->depth);
    json_number(out, "occupied_cells", (double)stats->occupied_cells);
    json_number(out, "mean_cell", stats->mean_cell);
    json_number(out, "largest_cell", stats->largest_cell);
    json_number(out, "bytes", (double)stats->bytes);
    json_string(out, "simd", simd_name(stats->simd));
    if (facts->example.start) {
        json_open(out, "fullest", '{');
        json_corner(out, "min", facts->fullest.min, facts->set->dims);
        json_corner(out, "max", facts->fullest.max, facts->set->dims);
        json_text(out, "item", facts->example);
        json_close(out, '}');
    }
    json_open(out, "histogram", '[');
    for (uint32_t bucket = facts->first_bucket; bucket < facts->end_bucket; bucket++) {
        json_open(out, NULL, '{');
        json_number(out, "min_items", (double)bucket_start(bucket));
        json_number(out, "max_items", (double)(bucket_start(bucket + 1) - 1));
        json_number(out, "cells", (double)facts->histogram[bucket]);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

void run_stats(const settings *given)
{
    output out = output_open(given->out);
    dataset data = dataset_load(given);
    subset part = dataset_chosen_group(&data, given);
    closeby_options options = index_options(given, &part.items, dataset_radius(&data, given));
    closeby_index *index = index_create(&options);
    index_fill(index, &part.items);

    summary facts = {.set = &part.items, .stats = index_stats(index)};
    tally_cells(index, &facts);
    uint32_t example = item_in(&part.items, &facts.fullest);
    if (example != NO_ITEM)
        facts.example = subset_label(&data, &part, example, &facts.example_room);
    (given->json ? print_json : print_text)(out.file, &facts);
    output_close(&out);
    closeby_index_destroy(index);
    dataset_free(&data);
}
