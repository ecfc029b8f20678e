/// nanoflann's k-d tree, with the dimension fixed at compile time, and result sets that write
/// straight into the answer.
#include "peer.h"

#include <nanoflann.hpp>

namespace
{
template <class Real, int Dims> class KdTree
{
  public:
    static constexpr bool sized = false;

    explicit KdTree(const Tuning &tuning) : tree_(Dims, cloud_, {static_cast<size_t>(tuning.knob)})
    {
    }

    void build(const Geometry<Real> &items)
    {
        cloud_.items = items;
        tree_.buildIndex();
    }

    uint32_t id_at(size_t slot) const { return tree_.vAcc[slot]; }

    template <class Emit> void near(const Real *center, Real limit, Emit emit) const
    {
        // nanoflann's bounds are rounded sums, and it leaves out the boundary.
        Real padded = limit * Real(1.00001) + std::numeric_limits<Real>::min();
        find(center, padded, [&](uint32_t id, Real squared) { emit(id, squared <= limit); });
    }

    /// It has no box query, so this searches the ball around the box.
    template <class Visit> void scan(Box<Real> box, Visit visit) const
    {
        Real center[Dims];
        for (int axis = 0; axis < Dims; axis++)
            center[axis] = (box.lower[axis] + box.upper[axis]) / 2;
        Real reach = squared_distance(center, box.upper, Dims) * Real(1.01);
        find(center, reach, [&](uint32_t id, Real) { visit(id, cloud_.items.box(id, Dims)); });
    }

    template <class Accept> void nearest(const Real *center, Best<Real> &best, Accept accept) const
    {
        find(center, best.worst, [&](uint32_t id, Real squared) {
            if (squared < best.worst && accept(id))
                best.offer(id, squared);
        });
    }

  private:
    struct Cloud {
        Geometry<Real> items;

        size_t kdtree_get_point_count() const { return items.count; }
        Real kdtree_get_pt(size_t id, size_t axis) const { return items.lower[id * Dims + axis]; }
        template <class Bounds> bool kdtree_get_bbox(Bounds &) const { return false; }
    };

    template <class Add> struct Results {
        const Real &bound;
        Add add;

        Real worstDist() const { return bound; }
        bool full() const { return true; }
        bool addPoint(Real squared, uint32_t id)
        {
            add(id, squared);
            return true;
        }
    };

    /// `add` may lower `bound`.
    template <class Add> void find(const Real *center, const Real &bound, Add add) const
    {
        Results<Add> results{bound, add};
        tree_.findNeighbors(results, center, {});
    }

    Cloud cloud_;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<Real, Cloud>, Cloud, Dims>
        tree_;
};
} // namespace

const Peer peers::nanoflann{"nanoflann", [](const Job &job, uint32_t threads) {
                                return tunings<KdTree>(job, threads, {12, 24, 48});
                            }};
