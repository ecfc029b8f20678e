/// The best that a game programmer would write for one use: a scalar counting-sort grid whose
/// cells follow each other along x, read with a branch-free append.
#include "peer.h"

#include <bit>
#include <numeric>

namespace
{
template <class Real, int Dims> class HandGrid
{
  public:
    static constexpr bool sized = false;

    explicit HandGrid(const Tuning &tuning) : tuning_(tuning) {}

    void build(const Geometry<Real> &items)
    {
        lay_out(items);
        keys_.resize(items.count);
        entries_.resize(items.count);
        starts_.assign(size_t{sides_[0]} * sides_[1] * sides_[2] + 2, 0);
        for (uint32_t id = 0; id < items.count; id++) {
            uint32_t key = 0;
            for (int axis = Dims - 1; axis >= 0; axis--)
                key = key * sides_[axis] + (cell(items.lower[id * Dims + axis], axis) & mask_);
            keys_[id] = key;
            starts_[key + 2]++;
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (uint32_t id = 0; id < items.count; id++) {
            Entry &entry = entries_[starts_[keys_[id] + 1]++];
            std::copy_n(items.lower + id * Dims, Dims, entry.position);
            entry.id = id;
        }
    }

    uint32_t id_at(size_t slot) const { return entries_[slot].id; }
    const Real *position_at(size_t slot) const { return entries_[slot].position; }

    template <class Visit> void scan(Box<Real> box, Visit visit) const { scan_from(0, box, visit); }

    template <class Visit> void later(size_t slot, Box<Real> box, Visit visit) const
    {
        scan_from(slot + 1, box, visit);
    }

    /// Widens a block of cells until it holds the ball that reaches the k-th nearest.
    template <class Accept> void nearest(const Real *center, Best<Real> &best, Accept accept) const
    {
        auto offer = [&](uint32_t begin, uint32_t end) {
            for (const Entry &entry : std::span(entries_.data() + begin, end - begin))
                if (Real squared = squared_distance(center, entry.position, Dims);
                    squared < best.worst && accept(entry.id))
                    best.offer(entry.id, squared);
        };
        Block done{.low = {1, 1, 1}};
        Real reach = Real(0.5) / inverse_;
        for (bool last = false;;) {
            Block block = cells_of(Around<Real, Dims>(center, reach));
            for (uint32_t z = block.low[2]; z <= block.high[2]; z++)
                for (uint32_t y = block.low[1]; y <= block.high[1]; y++) {
                    const uint32_t *row = &starts_[(z * sides_[1] + y) * sides_[0]];
                    if (done.spans(y, 1) && done.spans(z, 2)) {
                        offer(row[block.low[0]], row[done.low[0]]);
                        offer(row[done.high[0] + 1], row[block.high[0] + 1]);
                    } else {
                        offer(row[block.low[0]], row[block.high[0] + 1]);
                    }
                }
            if (last || best.worst <= reach * reach ||
                reach > diameter_ + std::sqrt(squared_distance(center, origin_, Dims)))
                return;
            done = block;
            last = best.count == best.k;
            reach = last ? std::sqrt(best.worst) : reach * Real(1.5) + Real(0.25) / inverse_;
        }
    }

  private:
    struct Entry {
        Real position[Dims];
        uint32_t id;
    };

    struct Block {
        uint32_t low[3], high[3];

        bool spans(uint32_t cell, int axis) const
        {
            return cell >= low[axis] && cell <= high[axis];
        }
    };

    /// Covers the items' bounds with cells. If a radius makes too many, the grid wraps around.
    void lay_out(const Geometry<Real> &items)
    {
        Real far[Dims];
        std::copy_n(items.lower, Dims, origin_);
        std::copy_n(items.lower, Dims, far);
        for (uint32_t id = 0; id < items.count; id++)
            for (int axis = 0; axis < Dims; axis++) {
                origin_[axis] = std::min(origin_[axis], items.lower[id * Dims + axis]);
                far[axis] = std::max(far[axis], items.lower[id * Dims + axis]);
            }
        diameter_ = std::sqrt(squared_distance(origin_, far, Dims));
        double volume = 1, cells = 1;
        for (int axis = 0; axis < Dims; axis++)
            volume *= std::max<double>(far[axis] - origin_[axis], tuning_.radius);
        double per_cell = tuning_.knob * (tuning_.job.k + 1);
        inverse_ = tuning_.job.nearest() ? std::pow(items.count / (volume * per_cell), 1.0 / Dims)
                                         : 1 / (tuning_.radius * tuning_.knob);
        for (int axis = 0; axis < Dims; axis++) {
            last_[axis] = std::min(std::floor((far[axis] - origin_[axis]) * inverse_), Real(1e9));
            sides_[axis] = last_[axis] + 1;
            cells *= sides_[axis];
        }
        mask_ = UINT32_MAX;
        if (!tuning_.job.nearest() && cells > 16.0 * items.count + 4096) {
            mask_ = std::bit_ceil(uint32_t(std::pow(2.0 * items.count, 1.0 / Dims)) + 8) - 1;
            std::fill_n(sides_, Dims, mask_ + 1);
        }
    }

    uint32_t cell(Real value, int axis) const
    {
        return int32_t(
            std::min(std::max((value - origin_[axis]) * inverse_, Real{0}), last_[axis]));
    }

    Block cells_of(Box<Real> box) const
    {
        Block block{};
        for (int axis = 0; axis < Dims; axis++) {
            block.low[axis] = cell(box.lower[axis], axis);
            block.high[axis] =
                std::min(cell(box.upper[axis], axis), block.low[axis] + sides_[axis] - 1);
        }
        return block;
    }

    template <class Visit> void scan_from(uint32_t first_slot, Box<Real> box, Visit visit) const
    {
        const auto [low, high] = cells_of(box);
        const uint32_t mask = mask_, width = sides_[0], height = sides_[1];
        const uint32_t from = low[0] & mask, to = from + high[0] - low[0] + 1;
        const Entry *entries = entries_.data();
        auto run = [&](uint32_t begin, uint32_t end) {
            for (uint32_t slot = std::max(begin, first_slot); slot < end; slot++)
                visit(entries[slot].id, Box<Real>{entries[slot].position, entries[slot].position});
        };
        for (uint32_t z = low[2]; z <= high[2]; z++)
            for (uint32_t y = low[1]; y <= high[1]; y++) {
                const uint32_t *row = &starts_[((z & mask) * height + (y & mask)) * width];
                run(row[from], row[std::min(to, width)]);
                if (to > width) [[unlikely]]
                    run(row[0], row[to - width]);
            }
    }

    Tuning tuning_;
    Real origin_[Dims] = {}, last_[Dims] = {}, inverse_ = 1, diameter_ = 0;
    uint32_t sides_[3] = {1, 1, 1}, mask_ = 0;
    std::vector<uint32_t> keys_, starts_;
    std::vector<Entry> entries_;
};
} // namespace

// The knob is a cell's side in radii, or for the nearest its share of the k + 1 items sought.
const Peer peers::hand_grid{
    "hand grid", [](const Job &job, uint32_t threads) {
        return job.nearest() ? tunings<HandGrid>(job, threads, {0.015, 0.05, 0.15, 0.5, 1.5})
                             : tunings<HandGrid>(job, threads, {1, 2});
    }};
