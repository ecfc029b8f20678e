#ifndef CLI_PLOT_H
#define CLI_PLOT_H

#include "measure/sweep.h"

/// Draws each contender's median and p95 against the items, on log-log axes.
void plot_sweep(FILE *to, const sweep *series, const char *title);

#endif
