// Right answers by brute force, and their comparison with what a subject said.
#ifndef CLOSEBY_TESTS_ANSWER_H
#define CLOSEBY_TESTS_ANSWER_H

#include "oracle/question.h"

typedef struct hit {
    uint64_t id; ///< For a pair, the first id is in the upper half.
    double distance;
    double rank; ///< What ordered queries sort by.
} hit;

/// Zeroed means empty.
typedef struct answer {
    hit *hits;
    size_t count, capacity;
} answer;

void add_hit(answer *to, hit found);
void free_answer(answer *made);

/// Call this after updates, before right_answer.
void refresh_witnesses(trial *run);

/// Rays, cones and planes have no exact formula. For them the answer is the witness's, once it is
/// seen to be within the band, so that every structure must agree with it to the bit.
answer right_answer(const trial *run, const question *asked);

bool passes_filter(const closeby_query *query, const item *target);

/// The same for any order of the hits.
uint64_t digest_of_set(const answer *hits, bool with_distances);

typedef enum likeness { SAME_SET, SAME_ORDER, SUBSET } likeness;

/// Reports the first hit that is at fault. `row` is for that report.
void compare(const trial *run, uint32_t row, const answer *said, const answer *right, likeness how,
             bool with_distances);

#endif
