#include "base/output.h"
#include "commands/commands.h"
#include "picture/canvas.h"
#include "picture/svg.h"
#include "search/dataset.h"
#include "search/index.h"
#include "search/stream.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define VISITED "#fde9b8"
#define CANDIDATE "#d97706"

enum { DEFAULT_SIZE = 800, MARGIN = 10, MOST_LABELS = 200 };

/// One query, and all that it looked at.
typedef struct probe {
    closeby_trace trace;
    closeby_hits hits;
    double reach;
} probe;

typedef struct drawing {
    const settings *given;
    dataset data;
    subset part;
    closeby_index *index;
    closeby_cell *cells;
    size_t cell_count;
    probe query;
    canvas sheet;
    double dot;
} drawing;

static void check_options(const settings *given, const items *set, double radius)
{
    if (given->axes[0] >= set->dims || given->axes[1] >= set->dims)
        fail_usage("the items are 2D, so --axes cannot have z");
    if (given->view.count == 6)
        fail_usage("--view takes 4 numbers: LEFT,BOTTOM,RIGHT,TOP");
    if (given->at.count > 0 && given->at.count != set->dims)
        fail_usage("the items are %uD, so --at takes %u numbers", set->dims, set->dims);
    if (given->at.count > 0 && given->k == 0 && isnan(radius))
        fail_usage("--at needs --radius or -k");
}

static void ask(const closeby_index *index, const double *center, question asked, probe *made)
{
    asked.trace = &made->trace;
    made->trace.candidates_tested = made->trace.cells_visited = 0;
    closeby_query query = question_options(&asked);
    check(asked.kind == FIND_NEAREST
              ? closeby_nearest(index, center, &query, &made->hits)
              : closeby_within(index, center, asked.radius, &query, &made->hits),
          "");
}

static probe run_probe(const closeby_index *index, const settings *given, double radius)
{
    question asked = {.kind = given->k ? FIND_NEAREST : FIND_WITHIN, .radius = radius};
    uint32_t room = (uint32_t)larger(1, closeby_item_count(index));
    room = given->k ? (uint32_t)smaller(given->k, room) : room;
    probe made = {
        .hits = {allocate(room, sizeof(uint32_t)), allocate(room, sizeof(double)), room, 0}};
    // The first run tells how long the lists are.
    ask(index, given->at.values, asked, &made);
    made.trace.candidate_capacity = made.trace.candidates_tested;
    made.trace.cell_capacity = made.trace.cells_visited;
    made.trace.candidates = allocate(made.trace.candidate_capacity, sizeof(uint32_t));
    made.trace.cells = allocate(made.trace.cell_capacity, sizeof(closeby_cell));
    ask(index, given->at.values, asked, &made);
    bool reached = given->k > 0 && made.hits.count > 0;
    made.reach = reached ? made.hits.distances[made.hits.count - 1] : fmax(radius, 0);
    return made;
}

static box choose_view(const settings *given, const items *set)
{
    box view = items_box(set);
    if (given->view.count > 0) {
        for (int side = 0; side < 2; side++) {
            view.min[given->axes[side]] = given->view.values[side];
            view.max[given->axes[side]] = given->view.values[2 + side];
        }
        return view;
    }
    box bounds = view;
    box query = view;
    for (uint32_t axis = 0; axis < given->bounds.count / 2; axis++) {
        bounds.min[axis] = given->bounds.values[axis];
        bounds.max[axis] = given->bounds.values[set->dims + axis];
    }
    for (uint32_t axis = 0; axis < given->at.count; axis++)
        query.min[axis] = query.max[axis] = given->at.values[axis];
    box_include(&view, &bounds);
    box_include(&view, &query);
    return view_around(&view, given->axes);
}

static void fill_cells(drawing *work)
{
    canvas *sheet = &work->sheet;
    for (const closeby_cell *cell = work->cells; cell < work->cells + work->cell_count; cell++)
        if (cell->leaf && cell->count > 0)
            canvas_box(sheet, cell->min, cell->max);
    canvas_layer(
        sheet,
        &(style){.name = "occupied", .stroke = "none", .fill = "#f1f5fb", .fill_opacity = 1});

    // A tree's inner nodes would cover the whole picture, so only leaves are filled.
    const closeby_trace *trace = &work->query.trace;
    for (size_t which = 0; which < trace->cell_capacity; which++)
        if (trace->cells[which].leaf)
            canvas_box(sheet, trace->cells[which].min, trace->cells[which].max);
    canvas_layer(sheet,
                 &(style){.name = "visited", .stroke = "none", .fill = VISITED, .fill_opacity = 1});
}

static void outline_cells(drawing *work)
{
    canvas *sheet = &work->sheet;
    size_t shown = 0;
    for (const closeby_cell *cell = work->cells; cell < work->cells + work->cell_count; cell++)
        shown += cell->leaf && canvas_box(sheet, cell->min, cell->max);
    canvas_layer(sheet, &(style){.name = "cells",
                                 .stroke = "#64748b",
                                 .fill = "none",
                                 .line_width = shown > 2000 ? 0.3 : 0.45});

    const closeby_trace *trace = &work->query.trace;
    for (size_t which = 0; which < trace->cell_capacity; which++)
        canvas_box(sheet, trace->cells[which].min, trace->cells[which].max);
    canvas_layer(
        sheet,
        &(style){.name = "visited-outlines", .stroke = ORANGE, .fill = "none", .line_width = 1});
}

static style item_style(const char *name, const char *color, double opacity, double dot)
{
    return (style){.name = name,
                   .stroke = color,
                   .fill = color,
                   .fill_opacity = opacity,
                   .line_width = fmin(dot / 4, 1.2),
                   .dot = dot};
}

/// Returns how many are in view.
static size_t draw_items(drawing *work)
{
    size_t shown = 0;
    for (size_t item = 0; item < work->part.items.count; item++)
        shown += canvas_item(&work->sheet, &work->part.items, item);
    work->dot = canvas_dot_for(&work->sheet, shown);
    style look = item_style("items", BLUE, 0.08, work->dot);
    canvas_layer(&work->sheet, &look);
    return shown;
}

static void draw_listed(drawing *work, const uint32_t *ids, size_t count, style look)
{
    for (size_t which = 0; which < count; which++)
        canvas_item(&work->sheet, &work->part.items, ids[which]);
    canvas_layer(&work->sheet, &look);
}

static void draw_query(drawing *work)
{
    const probe *query = &work->query;
    const double *center = work->given->at.values;
    draw_listed(work, query->trace.candidates, query->trace.candidate_capacity,
                item_style("candidates", CANDIDATE, 0.2, work->dot + 1));
    draw_listed(work, query->hits.ids, query->hits.count,
                item_style("hits", RED, 0.25, work->dot + 2));
    canvas_disc(&work->sheet, center, query->reach);
    canvas_layer(&work->sheet,
                 &(style){"reach", RED, RED, .fill_opacity = 0.05, .line_width = 1.4});
    canvas_disc(&work->sheet, center, 3 / work->sheet.scale);
    canvas_layer(&work->sheet,
                 &(style){"query", INK, "#fff", .fill_opacity = 1, .line_width = 1.5});
}

/// Labels every item, or if they are too many, the hits.
static void draw_labels(const drawing *work, size_t shown)
{
    const closeby_hits *hits = &work->query.hits;
    bool all = shown <= MOST_LABELS;
    if (!all)
        note("%zu items are too many to label. Show %d or fewer with --view", shown, MOST_LABELS);
    size_t count = all ? work->part.items.count : smaller(hits->count, MOST_LABELS);
    for (uint32_t which = 0; which < count; which++) {
        uint32_t item = all ? which : hits->ids[which];
        phrase room;
        canvas_label(&work->sheet, &work->part.items, item,
                     subset_label(&work->data, &work->part, item, &room));
    }
}

static void describe(const drawing *work, char *caption, size_t room)
{
    closeby_stats stats = index_stats(work->index);
    phrase detail = {"one cell"};
    if (stats.structure == CLOSEBY_GRID)
        snprintf(detail.chars, sizeof detail.chars, "%" PRIu64 " occupied cells of side %.4g",
                 stats.occupied_cells, stats.cell_size);
    if (stats.structure == CLOSEBY_TREE)
        snprintf(detail.chars, sizeof detail.chars, "%" PRIu64 " leaves, depth %u, capacity %u",
                 stats.leaves, stats.depth, stats.capacity);
    const uint32_t *axes = work->given->axes;
    phrase projection = {""};
    if (work->part.items.dims == 3)
        snprintf(projection.chars, sizeof projection.chars, ", seen on %c and %c", "xyz"[axes[0]],
                 "xyz"[axes[1]]);
    snprintf(caption, room, "%s%s; %s: %s", items_describe(&work->part.items).chars,
             projection.chars, structure_name(stats.structure), detail.chars);
}

static void draw_keys(const drawing *work, double y)
{
    const struct {
        const char *color, *meaning;
        uint64_t count;
    } keys[] = {{VISITED, "cells visited", work->query.trace.cells_visited},
                {CANDIDATE, "candidates", work->query.trace.candidates_tested},
                {RED, "hits", work->query.hits.count}};
    double x = MARGIN;
    for (size_t which = 0; which < COUNT_OF(keys); which++) {
        phrase key;
        snprintf(key.chars, sizeof key.chars, "%s: %" PRIu64, keys[which].meaning,
                 keys[which].count);
        x = svg_key(work->sheet.file, x, y, keys[which].color, key.chars);
    }
}

static void draw(drawing *work, FILE *to)
{
    const settings *given = work->given;
    bool has_query = given->at.count > 0;
    box view = choose_view(given, &work->part.items);
    canvas *sheet = &work->sheet;
    *sheet = canvas_of(to, given->axes, &view, given->size ? given->size : DEFAULT_SIZE);
    char caption[512];
    describe(work, caption, sizeof caption);
    double width = fmax(sheet->width, svg_text_width(text_of(caption))) + 2 * MARGIN;
    double baseline = MARGIN + sheet->height + LINE_HEIGHT;
    sheet->left = floor((width - sheet->width) / 2);
    sheet->top = MARGIN;

    svg_begin(to, width, baseline + (has_query ? LINE_HEIGHT : 0) + MARGIN, text_of(caption));
    fill_cells(work);
    size_t shown = draw_items(work);
    outline_cells(work);
    if (has_query) {
        draw_query(work);
        draw_keys(work, baseline + LINE_HEIGHT);
    }
    if (work->data.labelled)
        draw_labels(work, shown);
    canvas_close(sheet);
    svg_text(to, MARGIN, baseline, "start", FAINT_INK, text_of(caption));
    svg_end(to);
}

void run_draw(const settings *given)
{
    output out = output_open(given->out);
    drawing work = {.given = given, .data = dataset_load(given)};
    work.part = dataset_chosen_group(&work.data, given);
    double radius = dataset_radius(&work.data, given);
    check_options(given, &work.part.items, radius);
    closeby_options options = index_options(given, &work.part.items, given->k ? NAN : radius);
    work.index = index_create(&options);
    index_fill(work.index, &work.part.items);
    work.cells = index_cells(work.index, &work.cell_count);
    if (given->at.count > 0)
        work.query = run_probe(work.index, given, radius);

    draw(&work, out.file);
    output_close(&out);
    free(work.cells);
    free(work.query.trace.candidates);
    free(work.query.trace.cells);
    free(work.query.hits.ids);
    free(work.query.hits.distances);
    closeby_index_destroy(work.index);
    dataset_free(&work.data);
}
