#include "answer.h"
#include "geometry.h"

#include <fmt/core.h>

namespace
{
/// Small enough that sums of them are exact, in any order.
double scramble(uint64_t key)
{
    scene_random random{key};
    return static_cast<double>(scene_next(&random) >> 40);
}

struct Tolerance {
    double error; ///< In a row's number.
    double share; ///< Of rows that may differ by more.
};

/// Sets by distance or by box must be equal. Peers round in their own way where a ray grazes a
/// box, or an item lies on the edge of a region, so a few such rows may differ.
Tolerance tolerance(const Job &job)
{
    switch (job.query) {
    case Query::all_nearest:
    case Query::nearest:
        return {1e-6, 0};
    case Query::separation:
        return {1e-2, 1e-4};
    case Query::in_planes:
    case Query::in_cone:
    case Query::cast:
        return {1e-6, 1e-2};
    default:
        return {0, 0};
    }
}
} // namespace

Digest::Digest(const Job &job, const Frame &frame)
    : job_(job), items_(frame.items), probes_(frame.probes),
      rows_(job.probes() ? probes_->count : items_->count())
{
}

double Digest::weight(size_t row, uint32_t id) const
{
    int dims = items_->dims;
    if (job_.nearest()) {
        const Values &centers = job_.probes() ? probes_->centers : items_->lower;
        Box<double> box = Geometry<double>(*items_).box(id, dims);
        return std::sqrt(box.squared_gap(&centers.wide[row * dims], dims));
    }
    if (job_.query == Query::cast && job_.k == 1 && items_->shape == CLOSEBY_BOXES)
        return 1 +
               Ray<double>(probes_->rays[row]).entry(Geometry<double>(*items_).box(id, dims), dims);
    return scramble(id);
}

void Digest::add_row(size_t row, const uint32_t *ids, size_t count)
{
    entries_ += count;
    if (!ids || job_.flags & CLOSEBY_ANY_HIT)
        rows_[row] += count;
    else
        for (uint32_t id : std::span(ids, count))
            rows_[row] += weight(row, id);
}

void Digest::add_pairs(std::span<const uint32_t> ids, uint32_t kind)
{
    entries_ += ids.size() / 2;
    for (size_t at = 0; at < ids.size(); at += 2)
        rows_[ids[at] % rows_.size()] += scramble(uint64_t{ids[at] + kind} << 32 | ids[at + 1]);
}

void Digest::add_pushes(const std::vector<float> &pushes)
{
    for (size_t at = 0; at < pushes.size(); at++)
        rows_[at / items_->dims] += pushes[at] * static_cast<double>(1 + at % items_->dims);
}

std::string Digest::difference(const Digest &other) const
{
    auto [error, share] = tolerance(job_);
    size_t differing = 0, example = 0;
    for (size_t row = 0; row < rows_.size(); row++) {
        double size = job_.nearest() ? rows_[row] : 1;
        if (!(std::abs(rows_[row] - other.rows_[row]) <= error * size)) {
            differing++;
            example = row;
        }
    }
    if (differing <= share * rows_.size())
        return "";
    return fmt::format("{} of {} rows differ, such as row {}; {} entries against {}", differing,
                       rows_.size(), example, entries_, other.entries_);
}

void Answer::report(Digest &digest) const
{
    if (spans_.empty())
        each_part([&](std::span<const uint32_t> ids) { digest.add_pairs(ids); });
    for (size_t row = 0; row < spans_.size(); row++) {
        Span span = spans_[row];
        const uint32_t *ids = counts_only ? nullptr : parts_[span.worker].ids.data() + span.start;
        digest.add_row(row, ids, span.count);
    }
}
