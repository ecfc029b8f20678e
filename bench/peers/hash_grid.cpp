/// What game tutorials teach: a chained hash map from each cell to a list of its items.
#include "peer.h"

#include <unordered_map>

namespace
{
template <class Real, int Dims> class HashGrid
{
  public:
    static constexpr bool sized = false;

    explicit HashGrid(const Tuning &tuning) : inverse_(1 / (tuning.radius * tuning.knob)) {}

    void build(const Geometry<Real> &items)
    {
        items_ = items;
        if (cells_.size() > 4 * size_t{items.count}) // Too many are left from earlier frames.
            cells_.clear();
        for (auto &entry : cells_)
            entry.second.clear();
        for (uint32_t id = 0; id < items.count; id++)
            cells_[key_of(id)].push_back(id);
        order_.clear();
        for (auto &entry : cells_)
            order_.insert(order_.end(), entry.second.begin(), entry.second.end());
    }

    template <class Write> void relocate(uint32_t id, Write write)
    {
        uint64_t before = key_of(id);
        write();
        uint64_t after = key_of(id);
        if (before == after)
            return;
        std::vector<uint32_t> &ids = cells_[before];
        *std::ranges::find(ids, id) = ids.back();
        ids.pop_back();
        cells_[after].push_back(id);
    }

    uint32_t id_at(size_t slot) const { return order_[slot]; }

    template <class Visit> void scan(Box<Real> box, Visit visit) const
    {
        Cell low = cell_of(box.lower), high = cell_of(box.upper);
        for (int64_t z = low[2]; z <= high[2]; z++)
            for (int64_t y = low[1]; y <= high[1]; y++)
                for (int64_t x = low[0]; x <= high[0]; x++)
                    if (auto found = cells_.find(key({x, y, z})); found != cells_.end())
                        for (uint32_t id : found->second)
                            visit(id, items_.box(id, Dims));
    }

  private:
    using Cell = std::array<int64_t, 3>;

    Cell cell_of(const Real *position) const
    {
        Cell cell{};
        for (int axis = 0; axis < Dims; axis++)
            cell[axis] = std::floor(position[axis] * inverse_);
        return cell;
    }

    static uint64_t key(const Cell &cell)
    {
        return cell[0] + cell[1] * (int64_t{1} << 21) + cell[2] * (int64_t{1} << 42);
    }
    uint64_t key_of(uint32_t id) const { return key(cell_of(items_.box(id, Dims).lower)); }

    Real inverse_;
    Geometry<Real> items_;
    std::unordered_map<uint64_t, std::vector<uint32_t>> cells_;
    std::vector<uint32_t> order_;
};
} // namespace

// The knob is a cell's side in radii.
const Peer peers::hash_grid{"hash-map grid", [](const Job &job, uint32_t threads) {
                                return tunings<HashGrid>(job, threads, {1, 2});
                            }};
