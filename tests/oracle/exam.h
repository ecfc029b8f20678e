// Each exam works out the right answers once, and holds every subject to them.
#ifndef CLOSEBY_TESTS_EXAM_H
#define CLOSEBY_TESTS_EXAM_H

#include "oracle/answer.h"

/// A batch of query shapes, and each of them singly.
void examine_shapes(trial *run, question_kind kind);
/// closeby_all_within or closeby_all_nearest.
void examine_all(trial *run, question_kind kind);
void examine_pairs(trial *run);
void examine_pairs_between(trial *run);
void examine_separation(trial *run);
/// One step of a new crowd, with the items as obstacles.
void examine_crowd(trial *run);
/// Counts, rows, order, cells and statistics.
void examine_contents(trial *run);

/// Adds what a batch may ask for besides its filter: distances, counts alone, a trace.
void choose_batch_options(trial *run, closeby_query *query, closeby_trace *trace);

/// Whether brute force checks this row or id. The first few always count, for short batches.
static inline bool is_sampled(const trial *run, uint32_t key)
{
    return run->plan.sampling <= 1 || key < 4 || scramble(key) % run->plan.sampling == 0;
}

#endif
