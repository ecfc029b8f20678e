#include "picture/svg.h"

void svg_begin(FILE *to, double width, double height, text title)
{
    fprintf(to,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-size=\"%d\">\n<title>",
            width, height, width, height, FONT_SIZE);
    write_xml(to, title);
    fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", to);
}

void svg_end(FILE *to)
{
    fputs("</svg>\n", to);
}

void svg_text(FILE *to, double x, double y, const char *anchor, const char *color, text content)
{
    fprintf(to, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">", x, y, anchor, color);
    write_xml(to, content);
    fputs("</text>\n", to);
}

double svg_text_width(text content)
{
    return 0.56 * FONT_SIZE * (double)content.size;
}

double svg_key(FILE *to, double x, double y, const char *color, const char *meaning)
{
    fprintf(to, "<rect x=\"%.1f\" y=\"%.1f\" width=\"11\" height=\"11\" rx=\"2\" fill=\"%s\"/>\n",
            x, y - 10, color);
    svg_text(to, x + 16, y, "start", INK, text_of(meaning));
    return x + 30 + svg_text_width(text_of(meaning));
}
