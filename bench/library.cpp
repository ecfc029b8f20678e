/// closeby as a contender, through its public API alone.
#include "contender.h"
#include "handles.h"

#include <cstdlib>

namespace
{
/// The three calls that do one thing to the three shapes.
struct ShapeCalls {
    decltype(&closeby_set_points) points;
    decltype(&closeby_set_boxes) boxes;
    decltype(&closeby_set_spheres) spheres;
};
constexpr ShapeCalls set_calls{closeby_set_points, closeby_set_boxes, closeby_set_spheres};
constexpr ShapeCalls move_calls{closeby_move_points, closeby_move_boxes, closeby_move_spheres};
constexpr ShapeCalls insert_calls{closeby_insert_points, closeby_insert_boxes,
                                  closeby_insert_spheres};

closeby_item item_of(const Items &items, size_t row)
{
    closeby_item item{.shape = items.shape};
    const Values &position = items.shape == CLOSEBY_SPHERES ? items.centers : items.lower;
    for (uint32_t axis = 0; axis < items.dims; axis++) {
        item.position[axis] = position.wide[row * items.dims + axis];
        if (items.shape == CLOSEBY_BOXES)
            item.max[axis] = items.upper.wide[row * items.dims + axis];
    }
    if (items.shape == CLOSEBY_SPHERES)
        item.radius = items.radii.wide[row];
    return item;
}

closeby_allocator counting_allocator(uint64_t *count)
{
    return {[](void *counter, size_t size) {
                ++*static_cast<uint64_t *>(counter);
                return std::malloc(size);
            },
            [](void *, void *block, size_t) { std::free(block); }, count};
}

class Library final : public Contender
{
  public:
    Library(const Workload &workload, const Setup &setup)
        : job_(workload.task.job), dims_(workload.start().dims), wide_(workload.task.source.wide),
          allocator_(setup.counts_allocations ? &counter_ : nullptr),
          index_(make_index(options(workload, setup))),
          result_(own(closeby_result_create, closeby_result_destroy, allocator_)),
          changes_(own(closeby_changes_create, closeby_changes_destroy, allocator_)),
          query_{.layers = workload.task.source.rare_layer ? rare_layer_bit : 0,
                 .flags = job_.flags,
                 .row_count = workload.task.row_limit},
          filter_(query_.layers || query_.flags || query_.row_count ? &query_ : nullptr)
    {
        if (job_.query == Query::between)
            probe_index_ = make_index(options(workload, setup));
        if (workload.task.still_boxes)
            give(set_calls, closeby_still(index_.get()), workload.still(), nullptr,
                 workload.start().count());
        if (job_.update != Update::set && job_.update != Update::step)
            load(workload, setup);
    }

    void stage(const Frame &frame) override
    {
        if (job_.update == Update::step)
            vectors_ = frame.items->lower.narrow;
        if (job_.query == Query::separation)
            vectors_.resize(frame.items->lower.narrow.size());
    }

    void update(const Frame &frame) override
    {
        const std::vector<uint32_t> &ids = frame.edited_ids;
        if (job_.update == Update::set) {
            give(set_calls, index_.get(), *frame.items);
        } else if (job_.update == Update::step) {
            closeby_crowd crowd{.positions = vectors(),
                                .count = frame.items->count(),
                                .radius = {frame.items->radius},
                                .speed = {4}};
            check(closeby_crowd_step(index_.get(), &crowd, 1.0 / 60));
        } else if (job_.singly) {
            edit_singly(frame);
        } else if (job_.update == Update::move) {
            give(move_calls, index_.get(), frame.edited, ids.data());
        } else if (job_.update == Update::replace) {
            check(closeby_remove_ids(index_.get(), ids.data(), ids.size()));
            give(insert_calls, index_.get(), frame.edited, ids.data());
        }
    }

    void ask(const Frame &frame) override
    {
        if (job_.singly)
            ask_singly(*frame.items, *frame.probes);
        else
            check(ask_batch(*frame.items, *frame.probes));
    }

    void report(Digest &digest) const override
    {
        size_t count = 0;
        closeby_view view;
        check(closeby_result_view(result_.get(), &view));
        if (job_.singly) {
            singles_.report(digest);
        } else if (job_.query == Query::separation) {
            digest.add_pushes(vectors_);
        } else if (job_.query == Query::changes) {
            const uint32_t *began = closeby_changes_began(changes_.get(), &count);
            digest.add_pairs({began, 2 * count});
            const uint32_t *ended = closeby_changes_ended(changes_.get(), &count);
            digest.add_pairs({ended, 2 * count}, 1);
        } else if (job_.query == Query::pairs || job_.query == Query::between) {
            digest.add_pairs({view.ids, 2 * view.total});
        } else {
            for (uint32_t row = view.first_row; row < view.first_row + view.row_count; row++) {
                uint32_t length;
                const uint32_t *ids = closeby_result_row(result_.get(), row, &length);
                digest.add_row(row, ids, length);
            }
        }
    }

    closeby_stats stats() const override
    {
        closeby_stats stats{};
        check(closeby_index_stats(index_.get(), &stats));
        return stats;
    }

    uint64_t allocations() const override { return allocations_; }

  private:
    closeby_options options(const Workload &workload, const Setup &setup) const
    {
        double radii = setup.hint >= 0 ? setup.hint : !job_.nearest();
        return {.dims = dims_,
                .structure = workload.task.still_boxes ? uint32_t{CLOSEBY_HYBRID} : setup.structure,
                .radius = radii * workload.start().radius,
                .precision = wide_ ? CLOSEBY_DOUBLE : CLOSEBY_FLOAT,
                .threads = setup.threads,
                .cell_size = setup.cell_size,
                .capacity = setup.capacity,
                .straddle = setup.straddle,
                .simd = setup.simd,
                .allocator = allocator_};
    }

    closeby_points points(const Values &values) const { return points_of(values, dims_, wide_); }

    closeby_vectors vectors()
    {
        float *first = vectors_.data();
        return {first, first + 1, dims_ == 3 ? first + 2 : nullptr, ptrdiff_t{4} * dims_};
    }

    void give(const ShapeCalls &calls, closeby_index *index, const Items &items,
              const uint32_t *ids = nullptr, uint32_t first_id = 0) const
    {
        closeby_points first = points(items.shape == CLOSEBY_SPHERES ? items.centers : items.lower);
        first.ids = ids;
        first.first_id = first_id;
        first.layers = items.layers.empty() ? nullptr : items.layers.data();
        if (items.shape == CLOSEBY_POINTS) {
            check(calls.points(index, &first));
        } else if (items.shape == CLOSEBY_BOXES) {
            closeby_boxes boxes{first, points(items.upper)};
            check(calls.boxes(index, &boxes));
        } else {
            closeby_spheres spheres{first,
                                    {.each = wide_ ? nullptr : items.radii.narrow.data(),
                                     .each64 = wide_ ? items.radii.wide.data() : nullptr}};
            check(calls.spheres(index, &spheres));
        }
    }

    void load(const Workload &workload, const Setup &setup)
    {
        if (setup.structure == CLOSEBY_HYBRID)
            return load_halves(workload.start());
        give(set_calls, index_.get(), setup.aged ? workload.frames()[0] : workload.start());
        for (size_t frame = 1; setup.aged && frame < workload.frames().size(); frame++)
            for (uint32_t id = 0; id < workload.start().count(); id++) {
                closeby_item item = item_of(workload.frames()[frame], id);
                check(closeby_move(index_.get(), id, &item));
            }
    }

    /// Half the items are moving and half are still, so that the answers stay the same.
    void load_halves(const Items &items)
    {
        Items halves[] = {items.like(), items.like()};
        size_t moving = items.count() / 2;
        for (size_t row = 0; row < items.count(); row++) {
            Items &half = halves[row >= moving];
            half.append(items, row);
            if (!items.layers.empty())
                half.layers.push_back(items.layers[row]);
        }
        give(set_calls, index_.get(), halves[0]);
        give(set_calls, closeby_still(index_.get()), halves[1], nullptr, moving);
    }

    void edit_singly(const Frame &frame)
    {
        for (size_t row = 0; row < frame.edited_ids.size(); row++) {
            uint32_t id = frame.edited_ids[row];
            closeby_item item = item_of(frame.edited, row);
            if (job_.update == Update::move) {
                check(closeby_move(index_.get(), id, &item));
            } else {
                check(closeby_remove(index_.get(), id));
                check(closeby_insert(index_.get(), id, &item));
            }
        }
    }

    closeby_status ask_batch(const Items &items, const Probes &probes)
    {
        const closeby_index *index = index_.get();
        closeby_result *result = result_.get();
        closeby_spheres balls{job_.probes() ? points(probes.centers) : closeby_points{},
                              {items.reach()}};
        switch (job_.query) {
        case Query::none:
            return CLOSEBY_OK;
        case Query::all_within:
            return closeby_all_within(index, items.radius, filter_, result);
        case Query::all_nearest:
            return closeby_all_nearest(index, job_.k, filter_, result);
        case Query::pairs:
            return closeby_pairs(index, items.radius, filter_, result);
        case Query::changes:
            check(closeby_pairs(index, items.radius, filter_, result));
            return closeby_changes_update(changes_.get(), result);
        case Query::separation: {
            closeby_vectors pushes = vectors();
            return closeby_separation(index, items.reach(), filter_, &pushes);
        }
        case Query::between:
            check(closeby_set_points(probe_index_.get(), &balls.center));
            return closeby_pairs_between(probe_index_.get(), index, items.reach(), filter_, result);
        case Query::within:
            return closeby_batch_within(index, &balls, filter_, result);
        case Query::nearest:
            return closeby_batch_nearest(index, &balls.center, job_.k, filter_, result);
        case Query::in_box: {
            closeby_boxes boxes{points(probes.lower), points(probes.upper)};
            return closeby_batch_in_box(index, &boxes, filter_, result);
        }
        case Query::in_planes:
            return closeby_batch_in_planes(index, probes.planes.data(), probes.plane_count,
                                           probes.count, filter_, result);
        case Query::in_cone:
            return closeby_batch_in_cone(index, probes.cones.data(), probes.count, filter_, result);
        case Query::cast:
            return closeby_batch_cast(index, probes.rays.data(), probes.count, job_.k, filter_,
                                      result);
        }
        return CLOSEBY_ERROR_ARGUMENT;
    }

    void ask_singly(const Items &items, const Probes &probes)
    {
        uint32_t room = job_.k ? job_.k : items.count();
        bool ordered = job_.query == Query::nearest || job_.query == Query::cast;
        distances_.resize(ordered ? room : 0);
        singles_.reset(1, probes.count);
        auto each = [&](auto call) {
            for (size_t row = 0; row < probes.count; row++)
                singles_.add_row(0, row, room, [&](uint32_t *out) {
                    closeby_hits hits{out, ordered ? distances_.data() : nullptr, room};
                    check(call(row, &hits));
                    return out + hits.count;
                });
        };

        const closeby_index *index = index_.get();
        auto at = [&](const Values &values, size_t row) { return &values.wide[row * dims_]; };
        double radius = items.reach();
        switch (job_.query) {
        case Query::within:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_within(index, at(probes.centers, row), radius, filter_, hits);
            });
        case Query::nearest:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_nearest(index, at(probes.centers, row), filter_, hits);
            });
        case Query::in_box:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_in_box(index, at(probes.lower, row), at(probes.upper, row), filter_,
                                      hits);
            });
        case Query::in_planes:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_in_planes(index, &probes.planes[row * probes.plane_count],
                                         probes.plane_count, filter_, hits);
            });
        case Query::in_cone:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_in_cone(index, &probes.cones[row], filter_, hits);
            });
        case Query::cast:
            return each([&](size_t row, closeby_hits *hits) {
                return closeby_cast(index, &probes.rays[row], filter_, hits);
            });
        default:
            throw std::logic_error("this query has no single form");
        }
    }

    Job job_;
    uint32_t dims_;
    bool wide_;
    uint64_t allocations_ = 0;
    closeby_allocator counter_ = counting_allocator(&allocations_);
    const closeby_allocator *allocator_;
    Index index_;
    Index probe_index_{nullptr, closeby_index_destroy};
    Owned<closeby_result> result_;
    Owned<closeby_changes> changes_;
    closeby_query query_;
    const closeby_query *filter_;
    Answer singles_;
    std::vector<double> distances_;
    std::vector<float> vectors_; ///< A crowd's positions, or the pushes.
};
} // namespace

Maker library(const Setup &setup)
{
    return [setup](const Workload &workload) { return std::make_unique<Library>(workload, setup); };
}
