// A running hash of answers, order included, as hash/README.md defines it.
#ifndef CLOSEBY_TESTS_DIGEST_H
#define CLOSEBY_TESTS_DIGEST_H

#include <closeby.h>

#define DIGEST_START 2166136261U

void digest_word(uint32_t *hash, uint32_t word);
void digest_number(uint32_t *hash, double number);

/// The rows or pairs of a result, with their distances if it has any.
void digest_result(uint32_t *hash, const closeby_result *result);

/// The distance at a position of the view, in either precision; 0 if it has none.
double view_distance(const closeby_view *view, size_t at);

#endif
