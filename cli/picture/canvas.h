/// A window on the world in an SVG picture. Shapes that look the same are written once, so that the
/// file's size follows the pixels and not the items.
#ifndef CLI_CANVAS_H
#define CLI_CANVAS_H

#include "search/items.h"

typedef struct canvas {
    FILE *file;
    uint32_t axes[2]; ///< Those that point right and up.
    double min[2], max[2];
    double scale; ///< Pixels for one unit.
    double left, top, width, height;
    buffer marks;
} canvas;

/// Shows exactly `view`, with its longer side `size` pixels long.
canvas canvas_of(FILE *file, const uint32_t axes[2], const box *view, double size);

/// A box around `content` with a margin, which is never very thin.
box view_around(const box *content, const uint32_t axes[2]);

typedef struct style {
    const char *name; ///< The class of the group in the file.
    const char *stroke, *fill;
    double fill_opacity, line_width;
    double dot; ///< The diameter of what is too small for an outline; 0 leaves that out.
} style;

/// These add shapes to the next layer, and return whether they are in view.
bool canvas_box(canvas *sheet, const double *min, const double *max);
bool canvas_disc(canvas *sheet, const double *center, double radius);
bool canvas_item(canvas *sheet, const items *set, size_t item);

/// Draws the shapes that were added since the last layer.
void canvas_layer(canvas *sheet, const style *look);

/// Writes beside an item that is in view.
void canvas_label(const canvas *sheet, const items *set, size_t item, text label);

/// Draws the border and frees the canvas.
void canvas_close(canvas *sheet);

/// A dot's diameter that keeps `count` items apart on this canvas.
double canvas_dot_for(const canvas *sheet, size_t count);

#endif
