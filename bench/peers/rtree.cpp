/// Boost.Geometry's R-tree, bulk loaded by its packing algorithm.
#include "peer.h"

#include <boost/geometry/algorithms/comparable_distance.hpp>
#include <boost/geometry/algorithms/covered_by.hpp>
#include <boost/geometry/algorithms/equals.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

namespace
{
namespace bg = boost::geometry;
namespace bgi = boost::geometry::index;

template <class Real, int Dims, size_t NodeSize> class RTree
{
  public:
    static constexpr bool sized = true;

    explicit RTree(const Tuning &tuning) : needs_order_(tuning.job.query == Query::pairs) {}

    void build(const Geometry<Real> &items)
    {
        items_ = items;
        values_.clear();
        for (uint32_t id = 0; id < items.count; id++)
            values_.push_back(value_of(id));
        tree_ = Tree(values_);
        if (needs_order_)
            std::copy(tree_.begin(), tree_.end(), values_.begin());
    }

    template <class Write> void relocate(uint32_t id, Write write)
    {
        tree_.remove(value_of(id));
        write();
        tree_.insert(value_of(id));
    }

    uint32_t id_at(size_t slot) const { return values_[slot].second; }

    template <class Visit> void scan(Box<Real> box, Visit visit) const
    {
        query(bgi::intersects(bounds_of(box)), visit);
    }

    template <class Accept> void nearest(const Real *center, Best<Real> &best, Accept accept) const
    {
        auto accepted = bgi::satisfies([&](const Value &value) { return accept(value.second); });
        query(bgi::nearest(point_of(center), best.k) && accepted,
              [&](uint32_t id, Box<Real> box) { best.offer(id, box.squared_gap(center, Dims)); });
    }

  private:
    using Point = bg::model::point<Real, Dims, bg::cs::cartesian>;
    using Bounds = bg::model::box<Point>;
    using Value = std::pair<Bounds, uint32_t>;
    using Tree = bgi::rtree<Value, bgi::linear<NodeSize>>;

    static Point point_of(const Real *position)
    {
        if constexpr (Dims == 2)
            return {position[0], position[1]};
        else
            return {position[0], position[1], position[2]};
    }
    static Bounds bounds_of(Box<Real> box) { return {point_of(box.lower), point_of(box.upper)}; }
    Value value_of(uint32_t id) const { return {bounds_of(items_.box(id, Dims)), id}; }

    template <class Predicate, class Visit>
    void query(const Predicate &predicate, Visit visit) const
    {
        tree_.query(predicate, boost::make_function_output_iterator([&](const Value &value) {
                        visit(value.second, Box<Real>{&value.first.min_corner().template get<0>(),
                                                      &value.first.max_corner().template get<0>()});
                    }));
    }

    bool needs_order_;
    Geometry<Real> items_;
    std::vector<Value> values_;
    Tree tree_;
};

template <class Real, int Dims> using SmallNodes = RTree<Real, Dims, 8>;
template <class Real, int Dims> using LargeNodes = RTree<Real, Dims, 16>;
} // namespace

const Peer peers::rtree{"Boost rtree", [](const Job &job, uint32_t threads) {
                            return std::vector{tunings<SmallNodes>(job, threads, {0})[0],
                                               tunings<LargeNodes>(job, threads, {0})[0]};
                        }};
