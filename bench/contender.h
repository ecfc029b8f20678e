/// Something that can do a task: closeby with some options, or a peer.
#pragma once

#include "answer.h"

#include <functional>

class Contender
{
  public:
    virtual ~Contender() = default;

    /// Outside the clock: readies memory that stands for the caller's own.
    virtual void stage(const Frame &) {}
    virtual void update(const Frame &frame) = 0;
    virtual void ask(const Frame &frame) = 0;
    virtual void report(Digest &digest) const = 0;

    virtual closeby_stats stats() const { return {}; }
    virtual uint64_t allocations() const { return 0; }
};

using Maker = std::function<std::unique_ptr<Contender>(const Workload &)>;

/// How closeby is used. The dimension, precision and hint come from the task.
struct Setup {
    uint32_t structure = CLOSEBY_AUTO;
    uint32_t simd = CLOSEBY_SIMD_BEST;
    uint32_t threads = 1;
    double cell_size = 0;
    uint32_t capacity = 0;
    uint32_t straddle = CLOSEBY_STRADDLE_CENTER;
    double hint = -1;  ///< In radii. Default: 1, or none for a search for the nearest.
    bool aged = false; ///< Reach the start by moving items singly through all the earlier frames.
    bool counts_allocations = false;
};

Maker library(const Setup &setup);

/// A peer comes in several tunings, of which the fastest on a task is the one that counts.
struct Peer {
    const char *name;
    std::vector<Maker> (*tunings)(const Job &job, uint32_t threads);
};

namespace peers
{
extern const Peer nanoflann, hand_grid, hash_grid; // For points.
extern const Peer embree, rtree;                   // For boxes and spheres.
} // namespace peers
