/// What is timed: a job, on some items.
#pragma once

#include <closeby.h>

#include <cstdint>
#include <string>

enum class Update {
    none,    ///< The index is built once, outside the clock.
    set,     ///< Built anew from the next frame.
    move,    ///< A share of the items moves by up to 0.2 on each axis.
    replace, ///< A share of the items is removed, and inserted elsewhere.
    step,    ///< A crowd step.
};

enum class Query {
    none,
    all_within,
    all_nearest,
    pairs,
    changes, ///< Pairs, and which of them began and ended.
    separation,
    // The rest are asked at probes: random places near the items.
    between, ///< Pairs of a probe and an item.
    within,
    nearest,
    in_box,
    in_planes,
    in_cone,
    cast,
};

struct Job {
    Update update = Update::none;
    Query query = Query::none;
    uint32_t k = 0;           ///< Neighbours, or ray hits (0 for all).
    uint32_t flags = 0;       ///< closeby_flags.
    bool singly = false;      ///< A call for each probe or changed item, in place of one batch.
    double share = 0;         ///< Of the items, for a move or a replacement.
    bool only_checks = false; ///< The query is outside the clock, and only checks the update.
    bool warm_input = false;  ///< See beside_step.

    bool operator==(const Job &) const = default;
    bool probes() const { return query >= Query::between; }
    bool nearest() const { return query == Query::nearest || query == Query::all_nearest; }
    bool edits() const { return update == Update::move || update == Update::replace; }
};

namespace jobs
{
constexpr Job all_within{Update::set, Query::all_within};
constexpr Job pairs{Update::set, Query::pairs};
constexpr Job separation{Update::set, Query::separation};
constexpr Job crowd_step{Update::step};

constexpr Job all_nearest(uint32_t k)
{
    return {Update::set, Query::all_nearest, k};
}

constexpr Job batch(Query query, uint32_t k = 0, uint32_t flags = 0)
{
    return {Update::none, query, k, flags};
}

constexpr Job single(Query query, uint32_t k = 0, uint32_t flags = 0)
{
    return {Update::none, query, k, flags, true};
}

/// A crowd step moves its input, so it gets a copy that is made just before the clock starts. This
/// gives a frame of float points the same warm input.
constexpr Job beside_step(Job job)
{
    job.warm_input = true;
    return job;
}

/// An update with no query on the clock.
constexpr Job alone(Update update, double share = 0, bool singly = false)
{
    return {update, Query::within, 0, 0, singly, share, true};
}
} // namespace jobs

enum class Motion {
    reseed,  ///< Each frame is the scene from another seed.
    drift,   ///< Each frame is the one before, with every item a small step away.
    ordered, ///< As reseed, but sorted by closeby_order, after which each item strays a little.
};

/// Where the items come from, and what is done to them first.
struct Source {
    std::string scene; ///< A scene's name, or the path of a CSV file if `count` is 0.
    size_t count = 0;
    double radius = 0;    ///< Default: the scene's.
    bool wide = false;    ///< Double precision.
    bool spheres = false; ///< Turn boxes into spheres.
    double scale = 1;
    double shift = 0;        ///< Added to every coordinate.
    double split = 0;        ///< Added to the x of every second item.
    uint32_t rare_layer = 0; ///< Queries find only one item in this many.
    Motion motion = Motion::reseed;
    size_t frames = 0; ///< Default: at least 64 up to 10,000 items, fewer above.
    uint64_t seed = 0;

    bool operator==(const Source &) const = default;
};

struct Task {
    Job job;
    Source source;
    size_t still_boxes = 0; ///< The still part of a hybrid.
    uint32_t row_limit = 0; ///< Ask only this many rows or probes, where the answer is quadratic.

    bool operator==(const Task &) const = default;
};
