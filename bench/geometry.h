/// Exact tests, for the peers and for comparing answers. Distances round as closeby's do.
#pragma once

#include "items.h"

#include <algorithm>
#include <cmath>
#include <limits>

/// The largest squared distance whose root is within `radius`.
template <class Real> Real squared_limit(Real radius)
{
    constexpr Real far = std::numeric_limits<Real>::infinity();
    Real limit = radius * radius;
    while (std::sqrt(limit) <= radius)
        limit = std::nextafter(limit, far);
    while (std::sqrt(limit) > radius)
        limit = std::nextafter(limit, Real{0});
    return limit;
}

template <class Real> Real squared_distance(const Real *a, const Real *b, int dims)
{
    Real sum = (a[0] - b[0]) * (a[0] - b[0]);
    for (int axis = 1; axis < dims; axis++)
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

/// A point is a box whose corners are the same.
template <class Real> struct Box {
    const Real *lower, *upper;

    bool touches(const Box &other, int dims) const
    {
        bool all = true;
        for (int axis = 0; axis < dims; axis++)
            all &= (lower[axis] <= other.upper[axis]) & (upper[axis] >= other.lower[axis]);
        return all;
    }

    Real squared_gap(const Real *point, int dims) const
    {
        Real sum = 0;
        for (int axis = 0; axis < dims; axis++) {
            Real gap = std::max({lower[axis] - point[axis], point[axis] - upper[axis], Real{0}});
            sum += gap * gap;
        }
        return sum;
    }

    bool passes(const closeby_plane *planes, uint32_t count, int dims) const
    {
        return std::all_of(planes, planes + count, [&](const closeby_plane &plane) {
            Real sum = 0;
            for (int axis = 0; axis < dims; axis++)
                sum += Real(plane.normal[axis]) * (plane.normal[axis] < 0 ? lower : upper)[axis];
            return sum + Real(plane.offset) >= 0;
        });
    }
};

/// For a cone whose direction has length 1.
template <class Real> bool in_cone(const closeby_cone &cone, const Real *point, int dims)
{
    Real along = 0, squared = 0;
    for (int axis = 0; axis < dims; axis++) {
        Real offset = point[axis] - Real(cone.position[axis]);
        along += offset * Real(cone.direction[axis]);
        squared += offset * offset;
    }
    Real distance = std::sqrt(squared);
    return (distance <= Real(cone.range)) & (along >= Real(cone.cosine) * distance);
}

/// A ray with no thickness, ready for slab tests.
template <class Real> struct Ray {
    Real origin[3], inverse[3], length;

    explicit Ray(const closeby_ray &ray) : length(ray.length)
    {
        for (int axis = 0; axis < 3; axis++) {
            origin[axis] = ray.origin[axis];
            inverse[axis] = 1 / Real(ray.direction[axis]);
        }
    }

    /// Where it enters the box, or a negative number.
    Real entry(const Box<Real> &box, int dims) const
    {
        Real enter = 0, leave = length;
        for (int axis = 0; axis < dims; axis++) {
            Real a = (box.lower[axis] - origin[axis]) * inverse[axis];
            Real b = (box.upper[axis] - origin[axis]) * inverse[axis];
            enter = std::max(enter, std::min(a, b));
            leave = std::min(leave, std::max(a, b));
        }
        return enter <= leave ? enter : -1;
    }
};

/// Items in one precision.
template <class Real> struct Geometry {
    const Real *lower = nullptr, *upper = nullptr, *centers = nullptr, *radii = nullptr;
    uint32_t count = 0;

    Geometry() = default;
    explicit Geometry(const Items &items)
        : lower(items.lower.data<Real>()),
          upper(items.shape == CLOSEBY_POINTS ? lower : items.upper.data<Real>()),
          centers(items.centers.data<Real>()),
          radii(items.shape == CLOSEBY_SPHERES ? items.radii.data<Real>() : nullptr),
          count(items.count())
    {
    }

    Box<Real> box(size_t id, int dims) const { return {lower + id * dims, upper + id * dims}; }

    /// For two items whose bounds touch.
    bool shapes_touch(size_t a, size_t b, int dims) const
    {
        return !radii || std::sqrt(squared_distance(centers + a * dims, centers + b * dims,
                                                    dims)) <= radii[a] + radii[b];
    }
};
