/// Storing an answer, and reducing it to something that can be compared.
#pragma once

#include "workload.h"

#include <span>

/// One number for each row of an answer. It ignores the order of a row, and which of two equally
/// distant items was chosen.
class Digest
{
  public:
    Digest(const Job &job, const Frame &frame);

    /// `ids` is null if they were only counted.
    void add_row(size_t row, const uint32_t *ids, size_t count);
    /// Two ids for each pair. Pairs with different `kind`s never match.
    void add_pairs(std::span<const uint32_t> ids, uint32_t kind = 0);
    void add_pushes(const std::vector<float> &pushes);

    uint64_t entries() const { return entries_; }
    /// How the two differ, or "" if they agree.
    std::string difference(const Digest &other) const;

  private:
    double weight(size_t row, uint32_t id) const;

    Job job_;
    const Items *items_;
    const Probes *probes_;
    std::vector<double> rows_;
    uint64_t entries_ = 0;
};

/// Rows or pairs in the caller's ids, in memory that is reused. Each worker has its own part.
class Answer
{
  public:
    /// With no rows, it holds pairs.
    void reset(size_t workers, size_t rows)
    {
        parts_.resize(workers);
        for (Part &part : parts_)
            part.used = 0;
        spans_.resize(rows);
    }

    /// `write(out)` stores at most `room` ids and returns their end. Returns how many it stored.
    template <class Write> size_t append(uint32_t worker, size_t room, Write write)
    {
        Part &part = parts_[worker];
        if (part.ids.size() < part.used + room) [[unlikely]]
            part.ids.resize(2 * part.used + room);
        uint32_t *out = part.ids.data() + part.used;
        size_t count = write(out) - out;
        part.used += count;
        return count;
    }

    template <class Write> void add_row(uint32_t worker, size_t row, size_t room, Write write)
    {
        uint32_t start = parts_[worker].used;
        uint32_t count = append(worker, room, write);
        spans_[row] = {start, count, worker};
        if (counts_only)
            parts_[worker].used = start;
    }

    /// Calls `visit` with the ids of each worker's pairs.
    template <class Visit> void each_part(Visit visit) const
    {
        for (const Part &part : parts_)
            visit(std::span(part.ids.data(), part.used));
    }

    void report(Digest &digest) const;

    bool counts_only = false;

  private:
    struct alignas(64) Part {
        std::vector<uint32_t> ids;
        size_t used = 0;
    };
    struct Span {
        uint32_t start;
        uint32_t count : 26, worker : 6;
    };
    std::vector<Part> parts_;
    std::vector<Span> spans_;
};
