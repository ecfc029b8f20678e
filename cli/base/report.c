#include "base/report.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const double PROGRESS_INTERVAL = 0.2;

static double next_progress;
static bool progress_shown;

static void say(const char *format, va_list arguments)
{
    progress_clear();
    fputs("closeby: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(1);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(2);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void progress(const char *work, double share)
{
    double time = now();
    if (time < next_progress)
        return;
    // The first call only starts the clock, so that quick work shows nothing.
    if (next_progress > 0 && isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %.0f%%\033[K", work, 100 * share);
        progress_shown = true;
    }
    next_progress = time + PROGRESS_INTERVAL;
}

void progress_clear(void)
{
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
