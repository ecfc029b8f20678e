#include "picture/canvas.h"

#include "picture/svg.h"

#include <math.h>
#include <stdlib.h>

enum {
    UNITS = 4,                    ///< Shapes have whole coordinates, in quarters of a pixel.
    SMALLEST_OUTLINE = 2 * UNITS, ///< Less than this is a dot.
    MANY_MARKS = 5000,            ///< From here on, whole pixels are fine enough.
    MARKS_IN_PATH = 2000,         ///< XML parsers limit the length of an attribute.
    LARGEST_RADIUS = 1000000,
};

typedef enum mark_kind { MARK_BOX, MARK_DISC, MARK_DOT } mark_kind;

typedef struct mark {
    int32_t kind, y, x;
    int32_t width, height; ///< A disc's width is its radius.
} mark;

canvas canvas_of(FILE *file, const uint32_t axes[2], const box *view, double size)
{
    canvas sheet = {.file = file, .axes = {axes[0], axes[1]}};
    for (int side = 0; side < 2; side++) {
        sheet.min[side] = view->min[axes[side]];
        sheet.max[side] = view->max[axes[side]];
    }
    double across = sheet.max[0] - sheet.min[0];
    double up = sheet.max[1] - sheet.min[1];
    sheet.scale = size / fmax(fmax(across, up), 1e-200);
    sheet.width = fmax(1, round(across * sheet.scale));
    sheet.height = fmax(1, round(up * sheet.scale));
    return sheet;
}

box view_around(const box *content, const uint32_t axes[2])
{
    double longest = 0;
    double farthest = 0;
    for (int side = 0; side < 2; side++) {
        longest = fmax(longest, content->max[axes[side]] - content->min[axes[side]]);
        farthest = fmax(farthest, fabs(content->min[axes[side]]));
    }
    longest = fmax(longest > 0 ? longest : 1, 1e-12 * farthest);
    box view = *content;
    for (int axis = 0; axis < 3; axis++) {
        double shortfall = fmax(0, longest / 4 - (view.max[axis] - view.min[axis]));
        view.min[axis] -= 0.03 * longest + shortfall / 2;
        view.max[axis] += 0.03 * longest + shortfall / 2;
    }
    return view;
}

static double pixel_x(const canvas *sheet, const double *position)
{
    return (position[sheet->axes[0]] - sheet->min[0]) * sheet->scale;
}

static double pixel_y(const canvas *sheet, const double *position)
{
    return (sheet->max[1] - position[sheet->axes[1]]) * sheet->scale;
}

static bool in_view(const canvas *sheet, const double *min, const double *max, double reach)
{
    for (int side = 0; side < 2; side++)
        if (max[sheet->axes[side]] + reach < sheet->min[side] ||
            min[sheet->axes[side]] - reach > sheet->max[side])
            return false;
    return true;
}

/// Pixels to units, pulled in to just outside the canvas.
static int32_t clipped(double pixels, double limit)
{
    return (int32_t)lround(UNITS * fmin(fmax(pixels, -4), limit + 4));
}

bool canvas_box(canvas *sheet, const double *min, const double *max)
{
    if (!in_view(sheet, min, max, 0))
        return false;
    mark made = {.kind = MARK_BOX,
                 .x = clipped(pixel_x(sheet, min), sheet->width),
                 .y = clipped(pixel_y(sheet, max), sheet->height)};
    made.width = clipped(pixel_x(sheet, max), sheet->width) - made.x;
    made.height = clipped(pixel_y(sheet, min), sheet->height) - made.y;
    if (made.width < SMALLEST_OUTLINE && made.height < SMALLEST_OUTLINE)
        made =
            (mark){.kind = MARK_DOT, .x = made.x + made.width / 2, .y = made.y + made.height / 2};
    buffer_append(&sheet->marks, &made, sizeof made);
    return true;
}

bool canvas_disc(canvas *sheet, const double *center, double radius)
{
    double reach = UNITS * radius * sheet->scale;
    if (2 * reach < SMALLEST_OUTLINE)
        return canvas_box(sheet, center, center);
    if (!in_view(sheet, center, center, radius))
        return false;
    double x = UNITS * pixel_x(sheet, center);
    double y = UNITS * pixel_y(sheet, center);
    // A vast disc gives way to a smaller one with the same nearest edge.
    double distance = hypot(x, y);
    double excess = fmax(0, reach - LARGEST_RADIUS);
    double pull = distance > excess ? fmin(distance - excess, 4.0 * LARGEST_RADIUS) / distance : 0;
    mark made = {.kind = MARK_DISC,
                 .x = (int32_t)lround(x * pull),
                 .y = (int32_t)lround(y * pull),
                 .width = (int32_t)lround(fmin(reach, LARGEST_RADIUS))};
    buffer_append(&sheet->marks, &made, sizeof made);
    return true;
}

static void center_of(const items *set, size_t item, double center[3])
{
    for (uint32_t axis = 0; axis < 3; axis++)
        center[axis] = axis < set->dims ? item_center(set, item, axis) : 0;
}

bool canvas_item(canvas *sheet, const items *set, size_t item)
{
    if (set->shape == CLOSEBY_SPHERES) {
        double center[3];
        center_of(set, item, center);
        return canvas_disc(sheet, center, item_get(set, item, set->dims));
    }
    box around = item_box(set, item);
    return canvas_box(sheet, around.min, around.max);
}

static int compare_marks(const void *first, const void *second)
{
    const mark *a = first;
    const mark *b = second;
    const int32_t differences[] = {a->kind - b->kind, a->y - b->y, a->x - b->x, a->width - b->width,
                                   a->height - b->height};
    for (size_t which = 0; which < COUNT_OF(differences); which++)
        if (differences[which] != 0)
            return differences[which];
    return 0;
}

/// Sorts the marks and drops those that would not be seen. Returns how many are left.
static size_t thin_out(mark *marks, size_t count, bool keep_dots)
{
    for (mark *each = marks; count >= MANY_MARKS && each < marks + count; each++) {
        if (each->kind == MARK_DOT) {
            each->x += UNITS / 2 - each->x % UNITS;
            each->y += UNITS / 2 - each->y % UNITS;
        }
    }
    qsort(marks, count, sizeof *marks, compare_marks);
    size_t kept = 0;
    for (size_t which = 0; which < count; which++)
        if ((keep_dots || marks[which].kind != MARK_DOT) &&
            (kept == 0 || compare_marks(&marks[kept - 1], &marks[which]) != 0))
            marks[kept++] = marks[which];
    return kept;
}

/// Writes marks of one kind as a path, with each move relative to the last. Returns their number.
static size_t write_path(FILE *to, const mark *marks, size_t count, const style *look)
{
    fputs("<path ", to);
    if (marks->kind == MARK_DOT)
        fprintf(to, "stroke-width=\"%.3g\" stroke-linecap=\"round\" ", UNITS * look->dot);
    fputs("d=\"", to);
    mark last = {0};
    size_t written = 0;
    for (; written < smaller(count, MARKS_IN_PATH) && marks[written].kind == marks->kind;) {
        mark next = marks[written++];
        fprintf(to, "m%d %d", next.x - last.x, next.y - last.y);
        if (next.kind == MARK_DOT)
            fputs("h0", to);
        else
            fprintf(to, "h%dv%dh%dz", next.width, next.height, -next.width);
        last = next;
    }
    fputs("\"/>\n", to);
    return written;
}

void canvas_layer(canvas *sheet, const style *look)
{
    if (sheet->marks.size == 0)
        return;
    mark *marks = sheet->marks.data;
    size_t count = thin_out(marks, sheet->marks.size / sizeof *marks, look->dot > 0);
    sheet->marks.size = 0;
    // An inner <svg> both scales and clips.
    fprintf(sheet->file,
            "<svg class=\"%s\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" stroke=\"%s\" stroke-width=\"%.3g\" fill=\"%s\" "
            "fill-opacity=\"%.3g\">\n",
            look->name, sheet->left, sheet->top, sheet->width, sheet->height, UNITS * sheet->width,
            UNITS * sheet->height, look->stroke, UNITS * look->line_width, look->fill,
            look->fill_opacity);
    for (size_t at = 0; at < count;) {
        if (marks[at].kind != MARK_DISC) {
            at += write_path(sheet->file, marks + at, count - at, look);
            continue;
        }
        fprintf(sheet->file, "<circle cx=\"%d\" cy=\"%d\" r=\"%d\"/>\n", marks[at].x, marks[at].y,
                marks[at].width);
        at++;
    }
    fputs("</svg>\n", sheet->file);
}

void canvas_label(const canvas *sheet, const items *set, size_t item, text label)
{
    double center[3];
    center_of(set, item, center);
    if (!in_view(sheet, center, center, 0))
        return;
    double x = pixel_x(sheet, center);
    bool fits = x + 6 + svg_text_width(label) < sheet->width || x < sheet->width / 2;
    svg_text(sheet->file, sheet->left + x + (fits ? 6 : -6),
             sheet->top + fmax(pixel_y(sheet, center) - 5, FONT_SIZE), fits ? "start" : "end", INK,
             label);
}

void canvas_close(canvas *sheet)
{
    fprintf(sheet->file,
            "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" fill=\"none\" "
            "stroke=\"" RULE "\"/>\n",
            sheet->left, sheet->top, sheet->width, sheet->height);
    free(sheet->marks.data);
}

double canvas_dot_for(const canvas *sheet, size_t count)
{
    double spacing = sqrt(sheet->width * sheet->height / (double)larger(count, 1));
    return fmin(fmax(0.22 * spacing, 1), 7);
}
