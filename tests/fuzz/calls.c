// A libFuzzer target: the input chooses a sequence of calls, which the oracle checks.
#include "oracle/trial.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chooser choices = {.bytes = bytes, .byte_count = size};
    plan of = {.questions = 3, .sampling = 1, .variants = 2, .twins = 2};
    of.terrain = one_in(&choices, 2) ? EXTREME : choose(&choices, TERRAIN_KINDS);
    of.in.dims = 2 + choose(&choices, 2);
    of.in.doubles = one_in(&choices, 2);
    of.shape = choose(&choices, 3);
    of.hybrid = one_in(&choices, 5);
    of.count = (uint32_t)ONE_OF(&choices, 1, 2, 4, 9, 20, 40, 100);

    trial run;
    begin_trial(&run, of, &choices);
    for (int step = 0; step < 100 && choices.byte_count > 0; step++) {
        if (one_in(&choices, 2))
            update_at_random(&run);
        else
            examine_at_random(&run);
    }
    examine_at_random(&run);
    end_trial(&run);
    return 0;
}
