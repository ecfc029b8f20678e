/// Repeated measurements of one thing.
#ifndef CLI_SAMPLES_H
#define CLI_SAMPLES_H

#include "base/buffer.h"

/// Starts zeroed.
typedef struct samples {
    buffer values;
    size_t count;
    double sum;
} samples;

void samples_add(samples *all, double value);

/// The smallest value that at least this share of the samples do not exceed. There must be one.
double samples_quantile(samples *all, double share);

void samples_free(samples *all);

#endif
