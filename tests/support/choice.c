#include "support/choice.h"

// The finaliser of SplitMix64.
uint64_t scramble(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

static uint64_t next_bits(chooser *from)
{
    from->seed += 0x9E3779B97F4A7C15U;
    return scramble(from->seed);
}

uint32_t choose(chooser *from, uint32_t count)
{
    if (from->byte_count == 0)
        return (uint32_t)(next_bits(from) >> 32) % count;
    uint32_t value = 0;
    for (uint32_t left = count - 1; left > 0 && from->byte_count > 0; left >>= 8) {
        value = value << 8 | *from->bytes++;
        from->byte_count--;
    }
    return value % count;
}

bool one_in(chooser *from, uint32_t count)
{
    return choose(from, count) == count - 1;
}

double between(chooser *from, double low, double high)
{
    double share = from->byte_count > 0 ? choose(from, 1U << 16) * 0x1p-16
                                        : (double)(next_bits(from) >> 11) * 0x1p-53;
    return low + (high - low) * share;
}
