// A trial keeps a plain list of items beside several indexes, and updates them all alike.
#ifndef CLOSEBY_TESTS_TRIAL_H
#define CLOSEBY_TESTS_TRIAL_H

#include "oracle/terrain.h"
#include "support/setups.h"

/// What an index must hold.
typedef struct model {
    uint32_t shape;
    item *rows; ///< An absent or removed one has no layers.
    uint32_t row_count, item_count;
    uint32_t *free_rows, free_count;
    closeby_index *witness; ///< A scalar scan of the rows, made afresh for each exam.
} model;

/// Subjects of one variant differ in instruction set and threads alone, so their bytes must agree.
typedef struct subject {
    closeby_options options;
    uint32_t variant;
    closeby_index *index;
    closeby_result *result;
    uint32_t bytes_digest; ///< Of all answers, order included.
    uint64_t sets_digest;  ///< Of what every structure must agree on.
} subject;

typedef struct plan {
    uint32_t number; ///< Names the trial when it fails.
    terrain_kind terrain;
    space in;
    uint32_t shape;
    bool hybrid;
    uint32_t count;     ///< Items at the start. Twice as many rows are the most there will be.
    uint32_t questions; ///< The most in one batch.
    uint32_t sampling;  ///< Brute force checks one row in this many.
    uint32_t variants;  ///< Up to VARIANTS, which is every structure and straddle option.
    uint32_t twins;     ///< The most subjects of a variant, each at another instruction set.
    bool default_only;  ///< One variant, which chooses its own structure.
} plan;

enum { VARIANTS = 7, MAX_TWINS = 4, MOVING = 0, STILL = 1 };

typedef struct trial {
    plan plan;
    chooser *choices;
    terrain ground;
    model parts[2]; ///< MOVING, and STILL for a hybrid.
    subject subjects[VARIANTS * MAX_TWINS];
    uint32_t subject_count;
    bool plain; ///< Items have no tags.
    uint32_t next_id, id_step;
    uint32_t retired_id; ///< The latest that was removed.
    bool has_retired_id;
    const subject *examined; ///< With `step`, for the report of a failure.
    const char *step;
} trial;

#define EACH_SUBJECT(one, run)                                                                     \
    for (subject *one = (run)->subjects;                                                           \
         ((run)->examined = (one) < (run)->subjects + (run)->subject_count ? (one) : NULL);        \
         (one)++)

/// Creates the subjects and fills them.
void begin_trial(trial *run, plan of, chooser *choices);
void begin_trial_on(trial *run, plan of, terrain ground, chooser *choices);
void end_trial(trial *run);

/// Makes one random update, which may be one that must be refused.
void update_at_random(trial *run);
void set_at_random(trial *run, uint32_t part, uint32_t count);

/// Asks every kind of query, or one kind, and checks each subject's answers.
void examine_fully(trial *run);
void examine_at_random(trial *run);

void create_index(subject *one);
closeby_index *part_of(const subject *one, uint32_t part);
layout choose_layout(trial *run, uint32_t shape);

/// A random item that is present, or NULL if there is none.
item *choose_item(trial *run, uint32_t part);

/// Unless `holds`, describes the trial and the subject, and aborts.
#define REQUIRE(run, holds, ...) ((holds) ? (void)0 : fail_trial(run, __VA_ARGS__))
_Noreturn void fail_trial(const trial *run, const char *format, ...);

void require_status(const trial *run, closeby_status status, closeby_status expected);

#endif
