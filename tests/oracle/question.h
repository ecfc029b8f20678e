// One query of any kind: how to make it up, and how to put it to an index.
#ifndef CLOSEBY_TESTS_QUESTION_H
#define CLOSEBY_TESTS_QUESTION_H

#include "oracle/trial.h"

typedef enum question_kind {
    WITHIN,
    NEAREST,
    IN_BOX,
    IN_PLANES,
    IN_CONE,
    CAST,
    QUESTION_KINDS
} question_kind;

enum { MOST_PLANES = 6 };

/// Numbers are as the caller gives them: not yet rounded.
typedef struct question {
    question_kind kind;
    item from;      ///< The centre, the box, or the item that asks.
    bool from_item; ///< `from` is in the index, and does not find itself.
    double radius;
    uint32_t k; ///< The most hits, or 0 for all.
    uint32_t plane_count;
    closeby_plane planes[MOST_PLANES];
    closeby_cone cone;
    closeby_ray ray;
    closeby_query query;
} question;

static inline bool is_ordered(question_kind kind)
{
    return kind == NEAREST || kind == CAST;
}

/// NULL must mean the same as a query of zeros, and often takes another path.
static inline const closeby_query *null_if_default(const closeby_query *query)
{
    bool is_default = !query->layers && !query->flags && query->max_distance == 0 && !query->trace;
    return is_default ? NULL : query;
}

/// Chooses what the questions of a batch share: the filter, k, a radius and the number of planes.
question choose_pattern(trial *run, question_kind kind);

/// The pattern, with a shape of its own.
question choose_question(trial *run, const question *pattern);

/// The id of an item, or at times of none.
uint32_t choose_id(trial *run);

closeby_status ask_singly(const closeby_index *index, const question *asked, closeby_hits *hits);

/// The questions in the arrays that batch calls take.
typedef struct batch {
    question pattern;
    uint32_t count;
    input shapes;
    closeby_plane *planes;
    closeby_cone *cones;
    closeby_ray *rays;
} batch;

batch make_batch(trial *run, const question *questions, uint32_t count);
void free_batch(batch *made);
closeby_status ask_batch(const closeby_index *index, const batch *asked, const closeby_query *query,
                         closeby_result *result);

#endif
