#include "base/json.h"

#include <math.h>

static void begin_value(json *out, const char *key)
{
    if (out->depth > 0)
        fprintf(out->file, "%s\n%*s", out->after_value ? "," : "", 2 * out->depth, "");
    if (key)
        fprintf(out->file, "\"%s\": ", key);
    out->after_value = true;
}

void json_open(json *out, const char *key, char bracket)
{
    begin_value(out, key);
    fputc(bracket, out->file);
    out->depth++;
    out->after_value = false;
}

void json_close(json *out, char bracket)
{
    out->depth--;
    fprintf(out->file, "\n%*s%c%s", 2 * out->depth, "", bracket, out->depth > 0 ? "" : "\n");
    out->after_value = true;
}

void json_number(json *out, const char *key, double value)
{
    begin_value(out, key);
    if (!isfinite(value))
        fputs("null", out->file);
    else if (value == floor(value)) // A count must not turn into 1e+05.
        fprintf(out->file, "%.0f", value);
    else
        fputs(exact(value).chars, out->file);
}

void json_bool(json *out, const char *key, bool value)
{
    begin_value(out, key);
    fputs(value ? "true" : "false", out->file);
}

void json_text(json *out, const char *key, text value)
{
    begin_value(out, key);
    fputc('"', out->file);
    write_json(out->file, value);
    fputc('"', out->file);
}

void json_string(json *out, const char *key, const char *value)
{
    json_text(out, key, text_of(value));
}
