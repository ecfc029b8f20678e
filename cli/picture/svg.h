/// The frame and the lettering of an SVG picture. Positions are in pixels from the top left.
#ifndef CLI_SVG_H
#define CLI_SVG_H

#include "base/text.h"

#define INK "#1f2937"
#define FAINT_INK "#6b7280"
#define RULE "#d7dde5"
#define BLUE "#2563eb"
#define ORANGE "#f59e0b"
#define RED "#dc2626"
#define GREEN "#059669"
#define PURPLE "#7c3aed"

enum { FONT_SIZE = 13, LINE_HEIGHT = 20 };

void svg_begin(FILE *to, double width, double height, text title);
void svg_end(FILE *to);

/// `anchor` is start, middle or end, and `y` is the baseline.
void svg_text(FILE *to, double x, double y, const char *anchor, const char *color, text content);

/// A little more than the width that the text will have.
double svg_text_width(text content);

/// Draws a patch of colour with its meaning, and returns where the next can start.
double svg_key(FILE *to, double x, double y, const char *color, const char *meaning);

#endif
