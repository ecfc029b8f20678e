// Choices that follow from a seed, or from a fuzzer's bytes, alike on every platform.
#ifndef CLOSEBY_TESTS_CHOICE_H
#define CLOSEBY_TESTS_CHOICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// The bytes are used first, and then the seed.
typedef struct chooser {
    uint64_t seed;
    const uint8_t *bytes;
    size_t byte_count;
} chooser;

/// From 0 to `count` - 1.
uint32_t choose(chooser *from, uint32_t count);
bool one_in(chooser *from, uint32_t count);
double between(chooser *from, double low, double high);

/// One of the listed numbers, which must have no side effects.
#define ONE_OF(from, ...)                                                                          \
    ((const double[]){                                                                             \
        __VA_ARGS__}[choose(from, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))])

/// A bijection that looks random.
uint64_t scramble(uint64_t value);

#endif
