/// closeby's C API with owners and exceptions.
#pragma once

#include "items.h"

#include <stdexcept>

inline void check(closeby_status status)
{
    if (status != CLOSEBY_OK) [[unlikely]]
        throw std::runtime_error(closeby_status_text(status));
}

template <class Object> using Owned = std::unique_ptr<Object, void (*)(Object *)>;
using Index = Owned<closeby_index>;

template <class Object, class Create, class... Arguments>
Owned<Object> own(Create create, void (*destroy)(Object *), Arguments... arguments)
{
    Object *object = nullptr;
    check(create(arguments..., &object));
    return {object, destroy};
}

inline Index make_index(const closeby_options &options)
{
    return own(closeby_index_create, closeby_index_destroy, &options);
}

inline closeby_points points_of(const Values &values, uint32_t dims, bool wide)
{
    closeby_points points{.count = values.wide.size() / dims};
    auto aim = [&](auto *first, auto *&x, auto *&y, auto *&z) {
        x = first;
        y = first + 1;
        z = dims == 3 ? first + 2 : nullptr;
        points.stride = dims * sizeof *first;
    };
    if (wide)
        aim(values.wide.data(), points.x64, points.y64, points.z64);
    else
        aim(values.narrow.data(), points.x, points.y, points.z);
    return points;
}
