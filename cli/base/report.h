/// What the user is told on standard error.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#define PRINTF_LIKE(position) __attribute__((format(printf, (position), (position) + 1)))

/// Prints a message and exits with status 1.
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);

/// The same for a wrong command line, with status 2.
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);

void note(const char *format, ...) PRINTF_LIKE(1);

/// Shows how far long work has come, from 0 to 1, if standard error is a terminal.
void progress(const char *work, double share);
void progress_clear(void);

/// Seconds on a clock that never jumps.
double now(void);

#endif
