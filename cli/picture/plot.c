#include "picture/plot.h"

#include "picture/svg.h"

#include <math.h>

enum { LEFT = 70, TOP = 44, PLOT_WIDTH = 660, PLOT_HEIGHT = 380, RIGHT = 30, BELOW = 56 };

/// Each axis runs between two powers of ten, given by their exponents.
typedef struct axes {
    int low_items, high_items, low_time, high_time;
} axes;

static const char *color_of(uint32_t entry)
{
    static const char *const colors[] = {INK,    RED,    BLUE,      GREEN,
                                         ORANGE, PURPLE, "#0891b2", "#db2777"};
    return colors[entry % COUNT_OF(colors)];
}

static axes axes_for(const sweep *series)
{
    double fastest = INFINITY;
    double slowest = 0;
    for (uint32_t entry = 0; entry < series->contests->count; entry++) {
        for (uint32_t size = 0; size < sweep_reach(series, entry); size++) {
            fastest = fmin(fastest, series->contests[size].contenders[entry].frame);
            slowest = fmax(slowest, series->contests[size].contenders[entry].p95);
        }
    }
    axes made = {(int)floor(log10((double)series->contests->items)),
                 (int)ceil(log10((double)series->contests[series->count - 1].items)),
                 (int)floor(log10(fmax(fastest, 1e-9))), (int)ceil(log10(fmax(slowest, 1e-9)))};
    made.high_items += made.high_items == made.low_items;
    made.high_time += made.high_time == made.low_time;
    return made;
}

static double x_of(const axes *range, double count)
{
    return LEFT +
           PLOT_WIDTH * (log10(count) - range->low_items) / (range->high_items - range->low_items);
}

static double y_of(const axes *range, double seconds)
{
    return TOP + PLOT_HEIGHT * (range->high_time - log10(fmax(seconds, 1e-9))) /
                     (range->high_time - range->low_time);
}

/// 10^exponent, where `units` names the powers of a thousand from 10^first on.
static phrase power_of_ten(int exponent, int first, const char *const units[4])
{
    size_t unit = smaller((size_t)(exponent - first) / 3, 3);
    phrase label;
    snprintf(label.chars, sizeof label.chars, "%.0f%s", pow(10, exponent - first - 3 * (int)unit),
             units[unit]);
    return label;
}

static void draw_axes(FILE *to, const axes *range)
{
    static const char *const counts[] = {"", "k", "M", "G"};
    static const char *const times[] = {" ns", " \xC2\xB5s", " ms", " s"};
    for (int exponent = range->low_items; exponent <= range->high_items; exponent++) {
        double x = x_of(range, pow(10, exponent));
        fprintf(to, "<path d=\"M%.1f %dv%d\" stroke=\"" RULE "\"/>\n", x, TOP, PLOT_HEIGHT);
        svg_text(to, x, TOP + PLOT_HEIGHT + 18, "middle", FAINT_INK,
                 text_of(power_of_ten(exponent, 0, counts).chars));
    }
    for (int exponent = range->low_time; exponent <= range->high_time; exponent++) {
        double y = y_of(range, pow(10, exponent));
        fprintf(to, "<path d=\"M%d %.1fh%d\" stroke=\"" RULE "\"/>\n", LEFT, y, PLOT_WIDTH);
        svg_text(to, LEFT - 8, y + 4, "end", FAINT_INK,
                 text_of(power_of_ten(exponent, -9, times).chars));
    }
    svg_text(to, LEFT + PLOT_WIDTH / 2.0, TOP + PLOT_HEIGHT + 38, "middle", FAINT_INK,
             text_of("items (solid: median frame, dashed: p95)"));
}

static void draw_line(FILE *to, const axes *range, const sweep *series, uint32_t entry, bool p95)
{
    fprintf(to, "<polyline fill=\"none\" stroke=\"%s\" %s points=\"", color_of(entry),
            p95 ? "stroke-dasharray=\"3 3\"" : "stroke-width=\"2\" stroke-linejoin=\"round\"");
    for (uint32_t size = 0; size < sweep_reach(series, entry); size++) {
        const contender *measured = &series->contests[size].contenders[entry];
        fprintf(to, "%.1f,%.1f ", x_of(range, (double)series->contests[size].items),
                y_of(range, p95 ? measured->p95 : measured->frame));
    }
    fputs("\"/>\n", to);
}

static void draw_key(FILE *to, const sweep *series, uint32_t entry)
{
    phrase key;
    size_t size = (size_t)snprintf(key.chars, sizeof key.chars, "%s",
                                   series->contests->contenders[entry].name);
    double slope = sweep_slope(series, entry);
    double break_even = sweep_break_even(series, entry);
    if (!isnan(slope))
        size += (size_t)snprintf(key.chars + size, sizeof key.chars - size, ": slope %.2f", slope);
    if (!isnan(break_even))
        snprintf(key.chars + size, sizeof key.chars - size, ", matches the scan from %.0f items",
                 break_even);
    svg_key(to, LEFT, TOP + PLOT_HEIGHT + BELOW + 10 + LINE_HEIGHT * entry, color_of(entry),
            key.chars);
}

void plot_sweep(FILE *to, const sweep *series, const char *title)
{
    uint32_t entries = series->contests->count;
    axes range = axes_for(series);
    svg_begin(to, LEFT + PLOT_WIDTH + RIGHT, TOP + PLOT_HEIGHT + BELOW + LINE_HEIGHT * entries + 6,
              text_of(title));
    svg_text(to, LEFT, TOP - 18, "start", INK, text_of(title));
    draw_axes(to, &range);
    for (uint32_t entry = 0; entry < entries; entry++) {
        draw_line(to, &range, series, entry, true);
        draw_line(to, &range, series, entry, false);
        draw_key(to, series, entry);
    }
    svg_end(to);
}
