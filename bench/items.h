/// Items as a caller holds them, in both precisions.
#pragma once

#include "task.h"

#include <memory>
#include <type_traits>
#include <vector>

constexpr uint32_t rare_layer_bit = 2;

struct Values {
    std::vector<double> wide;
    std::vector<float> narrow;

    void add(double value)
    {
        wide.push_back(value);
        narrow.push_back(static_cast<float>(value));
    }
    void set(size_t at, double value)
    {
        wide[at] = value;
        narrow[at] = static_cast<float>(value);
    }
    template <class Real> std::vector<Real> &as()
    {
        if constexpr (std::is_same_v<Real, float>)
            return narrow;
        else
            return wide;
    }
    template <class Real> const Real *data() const
    {
        return const_cast<Values *>(this)->as<Real>().data();
    }
};

struct Items {
    uint32_t dims = 2;
    closeby_shape shape = CLOSEBY_POINTS;
    double radius = 0;            ///< The search distance.
    Values lower, upper;          ///< Bounds, item after item. Points have `lower` alone.
    Values centers, radii;        ///< Spheres only.
    std::vector<uint32_t> layers; ///< Empty unless queries filter.

    size_t count() const { return lower.wide.size() / dims; }
    /// The size of a probe. Sized items have no search distance of their own.
    double reach() const { return radius > 0 ? radius : 1; }

    /// No items, but of the same kind.
    Items like() const;
    void append(const Items &from, size_t item);
    /// Moves an item by `dims` distances. Unless `wide`, it stays on values that a float can hold.
    void translate(size_t item, const double *by, bool wide);
};

using Frames = std::vector<Items>;

/// The latest few sources are kept, since neighbouring rows tend to share them.
std::shared_ptr<const Frames> frames_of(const Source &source);

/// Reads columns x,y[,z], or longitude,latitude, or min_x ... max_z. A `frame` column splits the
/// rows into frames. Throws if the file is not such a table.
Frames read_csv(const std::string &path);
