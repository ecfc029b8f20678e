/// Turns another library's index into a contender.
///
/// An index is made from its Tuning, and has `build(geometry)` and what it can of these:
///   id_at(slot)                    the items in the order of its leaves
///   scan(box, visit)               visit(id, bounds) for at least the items that touch the box
///   near(center, limit, emit)      emit(id, hit), if it can do better than a scan
///   later(slot, box, visit)        a scan of the slots after this one
///   nearest(center, best, accept)  offers the accepted candidates to `best`
///   pairs(answer), cast(ray, out)  whole jobs
///   relocate(id, write)            calls write(), which changes the item, and patches itself
#pragma once

#include "../contender.h"
#include "../geometry.h"
#include "../handles.h"

#include <array>

struct Tuning {
    Job job;
    uint32_t threads;
    double knob; ///< A leaf size, or whatever else the index can be tuned by.
    double radius = 0;
};

/// The k nearest so far, in order.
template <class Real> struct Best {
    uint32_t *ids;
    Real *squared;
    uint32_t k, count = 0;
    Real worst = std::numeric_limits<Real>::max();

    /// For a candidate nearer than `worst`.
    void offer(uint32_t id, Real distance)
    {
        uint32_t at = count < k ? count++ : k - 1;
        for (; at > 0 && squared[at - 1] > distance; at--) {
            squared[at] = squared[at - 1];
            ids[at] = ids[at - 1];
        }
        squared[at] = distance;
        ids[at] = id;
        if (count == k)
            worst = squared[k - 1];
    }
};

/// A cube that holds every point within `radius`, whatever the rounding.
template <class Real, int Dims> struct Around {
    Real lower[Dims], upper[Dims];

    Around(const Real *center, Real radius)
    {
        for (int axis = 0; axis < Dims; axis++) {
            lower[axis] = center[axis] - radius * Real(1.00001);
            upper[axis] = center[axis] + radius * Real(1.00001);
        }
    }
    operator Box<Real>() const { return {lower, upper}; }
};

template <class Index, class Real, int Dims> class PeerOf final : public Contender
{
    static constexpr bool scans = requires(Index index) { index.id_at(0); };

  public:
    PeerOf(const Workload &workload, const Tuning &tuning)
        : job_(tuning.job), workers_(tuning.threads), radius_(workload.start().reach()),
          limit_(squared_limit(radius_)), index_(tuning),
          pool_(own(closeby_pool_create, closeby_pool_destroy, nullptr, workers_))
    {
        answer_.counts_only = job_.flags & CLOSEBY_COUNT_ONLY;
        if (job_.edits())
            edited_ = workload.start();
        if (job_.update != Update::set)
            build(job_.edits() ? edited_ : workload.start());
    }

    void update(const Frame &frame) override
    {
        if (job_.update == Update::set)
            build(*frame.items);
        else if (job_.edits())
            edit(frame);
    }

    void ask(const Frame &frame) override
    {
        const uint32_t *layers = frame.items->layers.data();
        if (job_.query == Query::pairs || job_.query == Query::changes)
            find_pairs();
        else if (job_.query == Query::cast)
            cast(*frame.probes);
        else if constexpr (!scans)
            unable();
        else if (frame.items->layers.empty())
            search(*frame.probes, [](uint32_t) { return true; });
        else
            search(*frame.probes, [=](uint32_t id) { return (layers[id] & rare_layer_bit) != 0; });
        if (job_.query == Query::changes)
            find_changes();
    }

    void report(Digest &digest) const override
    {
        if (job_.query == Query::separation) {
            digest.add_pushes(pushes_);
        } else if (job_.query == Query::changes) {
            for (uint32_t kind : {0, 1})
                for (uint64_t key : changed_[kind])
                    digest.add_pairs(std::array{uint32_t(key >> 32), uint32_t(key)}, kind);
        } else {
            answer_.report(digest);
        }
    }

  private:
    static void unable() { throw std::logic_error("this peer cannot do this job"); }

    void build(const Items &items)
    {
        items_ = Geometry<Real>(items);
        index_.build(items_);
    }

    void edit(const Frame &frame)
    {
        constexpr bool patches = requires
        {
            index_.relocate(0, unable);
        };
        for (size_t row = 0; row < frame.edited_ids.size(); row++) {
            uint32_t id = frame.edited_ids[row];
            auto write = [&] {
                for (auto member : {&Items::lower, &Items::upper, &Items::centers})
                    if (std::vector<Real> &to = (edited_.*member).template as<Real>(); !to.empty())
                        std::copy_n((frame.edited.*member).template data<Real>() + row * Dims, Dims,
                                    &to[id * Dims]);
            };
            if constexpr (patches)
                index_.relocate(id, write);
            else
                write();
        }
        if constexpr (!patches)
            index_.build(items_);
    }

    /// Calls work(worker, i) for each i, on the same kind of thread pool as closeby has.
    template <class Work> void each(size_t count, Work work)
    {
        auto share = [&](uint32_t worker) {
            size_t end = count * (worker + 1) / workers_;
            for (size_t i = count * worker / workers_; i < end; i++)
                work(worker, i);
        };
        if (workers_ == 1)
            return share(0);
        const closeby_executor *executor = closeby_pool_executor(pool_.get());
        auto task = [](void *job, uint32_t worker) {
            (*static_cast<decltype(share) *>(job))(worker);
        };
        executor->run(executor->context, task, &share, workers_);
    }

    /// A row for each probe, from write(row, out).
    template <class Write> void probe_rows(const Probes &probes, Write write)
    {
        answer_.reset(workers_, probes.count);
        each(probes.count, [&](uint32_t worker, size_t row) {
            answer_.add_row(worker, row, items_.count + 1,
                            [&](uint32_t *out) { return write(row, out); });
        });
    }

    /// A row for each item, in leaf order, from write(id, position, out).
    template <class Write> void item_rows(Write write)
    {
        answer_.reset(workers_, items_.count);
        each(items_.count, [&](uint32_t worker, size_t slot) {
            uint32_t id = index_.id_at(slot);
            answer_.add_row(worker, id, items_.count + 1,
                            [&](uint32_t *out) { return write(id, position(slot), out); });
        });
    }

    /// Pairs from find(i, emit), which calls emit(first, second, hit).
    template <class Find> void pair_lists(size_t count, Find find)
    {
        answer_.reset(workers_, 0);
        each(count, [&](uint32_t worker, size_t i) {
            answer_.append(worker, 2 * items_.count + 2, [&](uint32_t *out) {
                find(i, [&](uint32_t first, uint32_t second, bool hit) {
                    out[0] = first;
                    out[1] = second;
                    out += 2 * hit;
                });
                return out;
            });
        });
    }

    const Real *position(size_t slot) const
    {
        if constexpr (requires { index_.position_at(slot); })
            return index_.position_at(slot);
        else
            return items_.box(index_.id_at(slot), Dims).lower;
    }

    template <class Emit> void near(const Real *center, Emit emit) const
    {
        if constexpr (requires { index_.near(center, limit_, emit); })
            index_.near(center, limit_, emit);
        else
            index_.scan(Around<Real, Dims>(center, radius_), [&](uint32_t id, Box<Real> bounds) {
                emit(id, squared_gap(id, bounds, center) <= limit_);
            });
    }

    Real squared_gap(uint32_t id, Box<Real> bounds, const Real *center) const
    {
        if constexpr (!Index::sized)
            return squared_distance(bounds.lower, center, Dims);
        if (!items_.radii)
            return bounds.squared_gap(center, Dims);
        Real distance = std::sqrt(squared_distance(items_.centers + id * Dims, center, Dims));
        Real gap = std::max(distance - items_.radii[id], Real{0});
        return gap * gap;
    }

    template <class Accept> uint32_t *within(const Real *center, Accept accept, uint32_t *out) const
    {
        near(center, [&](uint32_t id, bool hit) {
            *out = id;
            out += hit & accept(id);
        });
        return out;
    }

    template <class Accept>
    uint32_t *nearest(const Real *center, Accept accept, uint32_t *out) const
    {
        Real squared[64];
        Best<Real> best{out, squared, job_.k};
        if (job_.k > std::size(squared))
            unable();
        if constexpr (requires { index_.nearest(center, best, accept); })
            index_.nearest(center, best, accept);
        else
            unable();
        return out + best.count;
    }

    /// Rows of the items in each probe's box that pass test(row, bounds).
    template <class Accept, class Test>
    void in_regions(const Probes &probes, Accept accept, Test test)
    {
        probe_rows(probes, [&](size_t row, uint32_t *out) {
            Box<Real> box{at(probes.lower, row), at(probes.upper, row)};
            index_.scan(box, [&](uint32_t id, Box<Real> bounds) {
                *out = id;
                bool inside = test(row, box, bounds);
                out += inside & accept(id);
            });
            return out;
        });
    }

    static const Real *at(const Values &values, size_t row)
    {
        return values.data<Real>() + row * Dims;
    }

    template <class Accept> void search(const Probes &probes, Accept accept)
    {
        auto except = [=](uint32_t self) {
            return [=](uint32_t id) -> bool { return (id != self) & accept(id); };
        };
        switch (job_.query) {
        case Query::all_within:
            return item_rows([&](uint32_t id, const Real *center, uint32_t *out) {
                return within(center, except(id), out);
            });
        case Query::all_nearest:
            return item_rows([&](uint32_t id, const Real *center, uint32_t *out) {
                return nearest(center, except(id), out);
            });
        case Query::separation:
            return separate();
        case Query::between:
            return pair_lists(probes.count, [&](uint32_t row, auto emit) {
                near(at(probes.centers, row), [&](uint32_t id, bool hit) { emit(row, id, hit); });
            });
        case Query::within:
            return probe_rows(probes, [&](size_t row, uint32_t *out) {
                return within(at(probes.centers, row), accept, out);
            });
        case Query::nearest:
            return probe_rows(probes, [&](size_t row, uint32_t *out) {
                return nearest(at(probes.centers, row), accept, out);
            });
        case Query::in_box:
            return in_regions(probes, accept, [](size_t, Box<Real> box, Box<Real> bounds) {
                return bounds.touches(box, Dims);
            });
        case Query::in_planes:
            return in_regions(probes, accept, [&](size_t row, Box<Real>, Box<Real> bounds) {
                return bounds.passes(&probes.planes[row * probes.plane_count], 2 * Dims + 2, Dims);
            });
        case Query::in_cone:
            return in_regions(probes, accept, [&](size_t row, Box<Real>, Box<Real> bounds) {
                return in_cone(probes.cones[row], bounds.lower, Dims);
            });
        default:
            unable();
        }
    }

    void find_pairs()
    {
        if constexpr (requires { index_.pairs(answer_); })
            index_.pairs(answer_);
        else
            pair_lists(items_.count, [&](size_t slot, auto emit) { pairs_of(slot, emit); });
    }

    template <class Emit> void pairs_of(size_t slot, Emit emit) const
    {
        uint32_t self = index_.id_at(slot);
        const Real *center = position(slot);
        auto once = [&](uint32_t id, Box<Real> bounds) {
            emit(std::min(self, id), std::max(self, id), squared_gap(id, bounds, center) <= limit_);
        };
        if constexpr (Index::sized)
            index_.scan(items_.box(self, Dims), [&](uint32_t id, Box<Real>) {
                emit(self, id, self < id && items_.shapes_touch(self, id, Dims));
            });
        else if constexpr (requires { index_.later(slot, Box<Real>{}, once); })
            index_.later(slot, Around<Real, Dims>(center, radius_), once);
        else
            near(center, [&](uint32_t id, bool hit) { emit(self, id, hit & (self < id)); });
    }

    void find_changes()
    {
        std::swap(keys_, old_keys_);
        keys_.clear();
        answer_.each_part([&](std::span<const uint32_t> ids) {
            for (size_t i = 0; i < ids.size(); i += 2)
                keys_.push_back(uint64_t{ids[i]} << 32 | ids[i + 1]);
        });
        std::ranges::sort(keys_);
        changed_[0].clear();
        changed_[1].clear();
        std::ranges::set_difference(keys_, old_keys_, std::back_inserter(changed_[0]));
        std::ranges::set_difference(old_keys_, keys_, std::back_inserter(changed_[1]));
    }

    void separate()
    {
        pushes_.resize(items_.count * Dims);
        each(items_.count, [&](uint32_t, size_t slot) {
            const Real *center = position(slot);
            Real push[Dims] = {}, inverse = 1 / radius_;
            index_.scan(Around<Real, Dims>(center, radius_), [&](uint32_t, Box<Real> other) {
                Real squared = squared_distance(center, other.lower, Dims) + Real(1e-30);
                Real weight = std::max(1 / std::sqrt(squared) - inverse, Real{0});
                for (int axis = 0; axis < Dims; axis++)
                    push[axis] += weight * (center[axis] - other.lower[axis]);
            });
            std::copy_n(push, Dims, &pushes_[index_.id_at(slot) * Dims]);
        });
    }

    void cast(const Probes &probes)
    {
        if constexpr (requires { index_.cast(probes.rays[0], nullptr); })
            probe_rows(probes, [&](size_t row, uint32_t *out) {
                return index_.cast(probes.rays[row], out);
            });
        else
            unable();
    }

    Job job_;
    uint32_t workers_;
    Real radius_, limit_;
    Index index_;
    Owned<closeby_pool> pool_;
    Geometry<Real> items_;
    Items edited_; ///< The caller's arrays, for a job that edits them.
    Answer answer_;
    std::vector<float> pushes_;
    std::vector<uint64_t> keys_, old_keys_, changed_[2];
};

/// A maker for each knob, which picks the precision and dimension of its workload.
template <template <class, int> class Index>
std::vector<Maker> tunings(const Job &job, uint32_t threads, std::initializer_list<double> knobs)
{
    std::vector<Maker> makers;
    for (double knob : knobs)
        makers.push_back([=](const Workload &workload) {
            Tuning tuning{job, threads, knob, workload.start().reach()};
            auto make = [&]<class Real>(Real) -> std::unique_ptr<Contender> {
                if (workload.start().dims == 2)
                    return std::make_unique<PeerOf<Index<Real, 2>, Real, 2>>(workload, tuning);
                return std::make_unique<PeerOf<Index<Real, 3>, Real, 3>>(workload, tuning);
            };
            return workload.task.source.wide ? make(0.0) : make(0.0F);
        });
    return makers;
}
