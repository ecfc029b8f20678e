#include "oracle/exam.h"

void choose_batch_options(trial *run, closeby_query *query, closeby_trace *trace)
{
    query->flags |= (uint32_t)ONE_OF(run->choices, 0, 0, CLOSEBY_DISTANCES, CLOSEBY_DISTANCES,
                                     CLOSEBY_DISTANCES, CLOSEBY_COUNT_ONLY);
    *trace = (closeby_trace){0};
    if (run->plan.sampling == 1 && one_in(run->choices, 10))
        query->trace = trace;
}

static void require_agreement(trial *run)
{
    EACH_SUBJECT (one, run) {
        if (one == run->subjects)
            continue;
        REQUIRE(run, one->sets_digest == one[-1].sets_digest, "%s on %s gives other sets",
                structure_names[one[-1].options.structure], simd_names[one[-1].options.simd]);
        REQUIRE(run, one->variant != one[-1].variant || one->bytes_digest == one[-1].bytes_digest,
                "its twin on %s with %u threads gives other bytes",
                simd_names[one[-1].options.simd], one[-1].options.threads);
    }
}

enum {
    ALL_WITHIN = QUESTION_KINDS,
    ALL_NEAREST,
    PAIRS,
    BETWEEN,
    SEPARATION,
    CROWD,
    CONTENTS,
    EXAMS
};

static void examine(trial *run, uint32_t exam)
{
    static const char *const names[EXAMS] = {
        "within",     "nearest",    "in_box",      "in_planes", "in_cone",
        "cast",       "all_within", "all_nearest", "pairs",     "pairs_between",
        "separation", "crowd_step", "the contents"};
    run->step = names[exam];
    if (exam < QUESTION_KINDS)
        examine_shapes(run, exam);
    else if (exam == ALL_WITHIN || exam == ALL_NEAREST)
        examine_all(run, exam == ALL_WITHIN ? WITHIN : NEAREST);
    else if (exam == PAIRS)
        examine_pairs(run);
    else if (exam == BETWEEN)
        examine_pairs_between(run);
    else if (exam == SEPARATION)
        examine_separation(run);
    else if (exam == CROWD)
        examine_crowd(run);
    else
        examine_contents(run);
    require_agreement(run);
}

void examine_fully(trial *run)
{
    refresh_witnesses(run);
    for (uint32_t exam = 0; exam < EXAMS; exam++)
        examine(run, exam);
}

void examine_at_random(trial *run)
{
    refresh_witnesses(run);
    examine(run, choose(run->choices, EXAMS));
}
