#include "machine.h"
#include "measure.h"

#include <algorithm>
#include <cstring>

namespace
{
#if defined(__AVX512F__)
constexpr int lanes = 16;
#elif defined(__AVX__)
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
using Vector = float __attribute__((vector_size(4 * lanes)));

/// Makes the compiler believe that the memory is read and changed.
void touch(void *memory)
{
    asm volatile("" : : "r"(memory) : "memory");
}

template <class Work> double shortest_time(Work work)
{
    double shortest = 1e9;
    for (double end = seconds_now() + 0.1; seconds_now() < end;) {
        double start = seconds_now();
        work();
        shortest = std::min(shortest, seconds_now() - start);
    }
    return shortest;
}
} // namespace

double copy_bandwidth(size_t footprint)
{
    std::vector<char> from(footprint / 2, 1), to(from);
    return footprint / shortest_time([&] {
               std::memcpy(to.data(), from.data(), from.size());
               touch(to.data());
           });
}

double peak_float_rate()
{
    constexpr int chains = 7, steps = 100'000; // Enough chains to hide latency, in 16 registers.
    Vector memory[2 * chains + 1];
    std::fill_n(memory, std::size(memory), Vector{} + 1.0F);
    double seconds = shortest_time([&] {
        touch(memory);
        Vector sums[chains], products[chains], one = memory[2 * chains];
        for (int chain = 0; chain < chains; chain++) {
            sums[chain] = memory[chain];
            products[chain] = memory[chains + chain];
        }
        for (int step = 0; step < steps; step++)
            for (int chain = 0; chain < chains; chain++) {
                sums[chain] += one;
                products[chain] *= one;
            }
        for (int chain = 0; chain < chains; chain++)
            memory[chain] = sums[chain] + products[chain];
        touch(memory);
    });
    return 2.0 * chains * steps * lanes / seconds;
}
