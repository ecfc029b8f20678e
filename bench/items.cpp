#include "items.h"
#include "handles.h"

#include <scenes.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <random>

Items Items::like() const
{
    return {.dims = dims, .shape = shape, .radius = radius};
}

void Items::append(const Items &from, size_t item)
{
    for (auto member : {&Items::lower, &Items::upper, &Items::centers})
        for (size_t axis = 0; axis < dims && !(from.*member).wide.empty(); axis++)
            (this->*member).add((from.*member).wide[item * dims + axis]);
    if (shape == CLOSEBY_SPHERES)
        radii.add(from.radii.wide[item]);
}

void Items::translate(size_t item, const double *by, bool wide)
{
    for (Values *values : {&lower, &upper, &centers})
        for (size_t axis = 0; axis < dims && !values->wide.empty(); axis++) {
            double moved = values->wide[item * dims + axis] + by[axis];
            values->set(item * dims + axis, wide ? moved : static_cast<float>(moved));
        }
}

namespace
{
size_t frame_count(const Source &source, size_t items)
{
    return source.frames ? source.frames : std::clamp<size_t>(640'000 / items, 2, 256);
}

/// Gives each sphere the mean half-size of its box, and bounds with room for rounding.
void make_spheres(Items &items)
{
    items.shape = CLOSEBY_SPHERES;
    for (size_t first = 0; first < items.lower.wide.size(); first += items.dims) {
        double radius = 0;
        for (size_t at = first; at < first + items.dims; at++)
            radius += (items.upper.wide[at] - items.lower.wide[at]) / (2 * items.dims);
        items.radii.add(static_cast<float>(radius));
        for (size_t at = first; at < first + items.dims; at++) {
            items.centers.add((items.lower.narrow[at] + items.upper.narrow[at]) / 2);
            items.lower.set(at, items.centers.wide[at] - radius - 0.01);
            items.upper.set(at, items.centers.wide[at] + radius + 0.01);
        }
    }
}

Items generate(const Source &source, uint64_t seed)
{
    scene made;
    if (scene_make(source.scene.c_str(), source.count, seed, &made) != 0)
        throw std::runtime_error("cannot make the scene " + source.scene);
    Items items{.dims = made.dims,
                .shape = made.max ? CLOSEBY_BOXES : CLOSEBY_POINTS,
                .radius = made.radius};
    for (size_t at = 0; at < made.count * made.dims; at++) {
        items.lower.add(made.min[at] * source.scale);
        if (made.max)
            items.upper.add(made.max[at] * source.scale);
    }
    scene_free(&made);

    for (size_t item = 0; item < items.count(); item++) {
        const double by[] = {source.shift + (item % 2 ? source.split : 0), source.shift,
                             source.shift};
        items.translate(item, by, source.wide);
    }
    if (source.spheres)
        make_spheres(items);
    return items;
}

Items strayed(Items items, double step, bool wide, scene_random &random)
{
    for (size_t item = 0; item < items.count(); item++) {
        double by[3];
        std::ranges::generate(by, [&] { return scene_uniform(&random, -step, step); });
        items.translate(item, by, wide);
    }
    return items;
}

Items subset(const Items &items, const std::vector<uint32_t> &rows)
{
    Items chosen = items.like();
    for (uint32_t row : rows)
        chosen.append(items, row);
    return chosen;
}

Items in_spatial_order(const Items &items)
{
    Index index = make_index({.dims = items.dims, .radius = items.radius});
    closeby_points points = points_of(items.lower, items.dims, false);
    check(closeby_set_points(index.get(), &points));
    std::vector<uint32_t> rows(items.count());
    check(closeby_order(index.get(), rows.data(), nullptr));
    return subset(items, rows);
}

Frames generate_frames(const Source &source)
{
    Frames frames;
    scene_random random{source.seed};
    while (frames.size() < frame_count(source, source.count)) {
        if (source.motion == Motion::drift && !frames.empty())
            frames.push_back(strayed(frames.back(), 0.2 * frames[0].reach(), source.wide, random));
        else
            frames.push_back(generate(source, scene_next(&random)));
        if (source.motion == Motion::ordered)
            frames.back() = strayed(in_spatial_order(frames.back()), 0.25, source.wide, random);
    }
    return frames;
}

/// A small file would be learnt by the branch predictor, so each frame is another nine tenths of
/// it.
Frames file_frames(const Source &source)
{
    Frames frames = read_csv(source.scene);
    size_t count = frames[0].count();
    if (frames.size() > 1 || count > 10'000)
        return frames;
    Frames samples;
    std::mt19937_64 random(source.seed);
    while (samples.size() < frame_count(source, count)) {
        std::vector<uint32_t> rows(count);
        std::iota(rows.begin(), rows.end(), 0);
        std::ranges::shuffle(rows, random);
        rows.resize(count - count / 10);
        samples.push_back(subset(frames[0], rows));
    }
    return samples;
}
} // namespace

std::shared_ptr<const Frames> frames_of(const Source &source)
{
    static std::deque<std::pair<Source, std::shared_ptr<const Frames>>> kept;
    for (auto &[known, frames] : kept)
        if (known == source)
            return frames;

    Frames frames = source.count ? generate_frames(source) : file_frames(source);
    for (Items &items : frames) {
        if (source.radius > 0)
            items.radius = source.radius;
        for (size_t item = 0; source.rare_layer && item < items.count(); item++)
            items.layers.push_back(item % source.rare_layer ? 1 : rare_layer_bit);
    }
    if (kept.size() == 6)
        kept.pop_front();
    return kept.emplace_back(source, std::make_shared<Frames>(std::move(frames))).second;
}
