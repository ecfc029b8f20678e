// closeby_oracle: checks every structure, instruction set and thread count against brute force.
#include "oracle/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Dimensions x precisions x shapes.
enum { FORMS = 2 * 2 * 3, FORMS_ON_TERRAINS = FORMS * TERRAIN_KINDS };

typedef struct group {
    const char *name;
    uint32_t trials, quick_trials;
    void (*run)(plan of, chooser *choices);
    uint32_t first_quick; ///< Passes over trials that are too slow for an emulator.
} group;

/// Any FORMS trials in a row have every form, and FORMS_ON_TERRAINS have it on every terrain.
static plan plan_for(uint32_t number)
{
    uint32_t round = number / FORMS;
    return (plan){.number = number,
                  .terrain = (number % FORMS + round) % TERRAIN_KINDS,
                  .in = {2 + number / 3 % 2, number / 6 % 2},
                  .shape = number % 3,
                  .hybrid = number % 5 == 4,
                  .questions = 12,
                  .sampling = 1,
                  .variants = number % 5 == 4 ? 4 : VARIANTS,
                  .twins = MAX_TWINS};
}

static void run_build(plan of, chooser *choices)
{
    of.count = choose(choices, (uint32_t)ONE_OF(choices, 4, 40, 200, 200, 400, 700));
    trial run;
    begin_trial(&run, of, choices);
    examine_fully(&run);
    end_trial(&run);
}

static void run_updates(plan of, chooser *choices, int steps)
{
    trial run;
    begin_trial(&run, of, choices);
    examine_fully(&run);
    for (int step = 0; step < steps; step++) {
        update_at_random(&run);
        if (one_in(choices, 8))
            examine_at_random(&run);
    }
    examine_fully(&run);
    end_trial(&run);
}

static void run_sequence(plan of, chooser *choices)
{
    of.count = (uint32_t)ONE_OF(choices, 10, 60, 150, 300);
    of.questions = 4;
    of.twins = 2;
    run_updates(of, choices, 150);
}

/// Sizes at which the library shares out its work, and builds in other ways.
static void run_sampled(plan of, chooser *choices, uint32_t count)
{
    of.terrain %= SPARSE_KINDS;
    of.count = count + choose(choices, count / 4);
    of.questions = 600;
    of.sampling = count / 25;
    of.variants = 3;
    of.twins = 2;
    trial run;
    begin_trial(&run, of, choices);
    examine_fully(&run);
    for (int step = 0; step < 12; step++) {
        update_at_random(&run);
        if (step % 4 == 3)
            examine_at_random(&run);
    }
    end_trial(&run);
}

static void run_medium(plan of, chooser *choices)
{
    run_sampled(of, choices, (uint32_t)ONE_OF(choices, 1500, 4000, 17000));
}

static void run_large(plan of, chooser *choices)
{
    run_sampled(of, choices, 140000);
}

/// Only the default structure makes pillars, and only for enough items on a terrain in 3D.
static void run_hills(plan of, chooser *choices)
{
    of.terrain = HILLS;
    of.in.dims = 3;
    of.default_only = true;
    of.count = 500 + choose(choices, 300);
    run_updates(of, choices, 40);
}

static const group groups[] = {
    {"builds", FORMS_ON_TERRAINS, 2 * FORMS, run_build, 18},
    {"sequences", FORMS_ON_TERRAINS / 2, FORMS, run_sequence},
    {"hills", 4 * FORMS, 1, run_hills},
    {"medium", FORMS, 2, run_medium},
    {"large", 2, 0, run_large},
};

static int usage(void)
{
    fputs("usage: closeby_oracle [--quick | GROUP [FIRST_TRIAL [TRIALS]]]\n"
          "A group is builds, sequences, hills, medium or large. Each trial number is another "
          "seed.\n",
          stderr);
    return 2;
}

static void run_trials(const group *of, uint32_t first, uint32_t count)
{
    for (uint32_t number = first; number < first + count; number++)
        of->run(plan_for(number), &(chooser){.seed = scramble(number)});
    printf("%s: %u trials agree with brute force\n", of->name, count);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc == 1 || strcmp(argv[1], "--quick") == 0) {
        for (const group *of = groups; of < groups + COUNT_OF(groups); of++) {
            if (argc == 1)
                run_trials(of, 0, of->trials);
            else if (of->quick_trials > 0)
                run_trials(of, of->first_quick, of->quick_trials);
        }
        return EXIT_SUCCESS;
    }
    for (const group *of = groups; of < groups + COUNT_OF(groups); of++) {
        if (strcmp(argv[1], of->name) != 0)
            continue;
        uint32_t first = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
        uint32_t count = argc > 2 ? 1 : of->trials;
        run_trials(of, first, argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 10) : count);
        return EXIT_SUCCESS;
    }
    return usage();
}
