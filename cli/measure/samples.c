#include "measure/samples.h"

#include <math.h>
#include <stdlib.h>

void samples_add(samples *all, double value)
{
    buffer_append(&all->values, &value, sizeof value);
    all->count++;
    all->sum += value;
}

static int compare_values(const void *first, const void *second)
{
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

double samples_quantile(samples *all, double share)
{
    double *values = all->values.data;
    qsort(values, all->count, sizeof *values, compare_values);
    return values[(size_t)ceil(share * (double)all->count) - 1];
}

void samples_free(samples *all)
{
    free(all->values.data);
}
