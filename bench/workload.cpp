#include "workload.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace
{
using Vector = std::array<double, 3>;

Vector random_direction(scene_random &random, uint32_t dims)
{
    Vector way{};
    for (uint32_t axis = 0; axis < dims; axis++)
        way[axis] = scene_normal(&random);
    double length = std::hypot(way[0], way[1], way[2]);
    for (double &part : way)
        part = static_cast<float>(part / length);
    return way;
}

/// Two planes that face each other across `center`.
void add_slab(Probes &probes, const Vector &center, const Vector &normal, double half_width)
{
    double middle = std::inner_product(normal.begin(), normal.end(), center.begin(), 0.0);
    for (double side : {1.0, -1.0})
        probes.planes.push_back({{side * normal[0], side * normal[1], side * normal[2]},
                                 static_cast<float>(half_width - side * middle)});
}

size_t probe_count(const Task &task, size_t items)
{
    if (task.row_limit)
        return task.row_limit;
    if (task.job.only_checks)
        return 64;
    return std::clamp<size_t>(items / (task.job.singly ? 1 : 10), 256,
                              task.job.singly ? 2048 : 16384);
}
} // namespace

Workload::Workload(const Task &wanted)
    : task(wanted), frames_(frames_of(task.source)), random_{~task.source.seed}
{
    if (task.still_boxes)
        still_ = frames_of({.scene = "boxes2d", .count = task.still_boxes, .frames = 1});
    size_t count = task.job.probes() ? probe_count(task, start().count()) : 0;
    size_t sets = count ? std::clamp<size_t>(131072 / count, 8, 64) : 1;
    while (probes_.size() < sets)
        probes_.push_back(make_probes(count));
    if (task.job.edits()) {
        current_ = start();
        ids_.resize(start().count());
        std::iota(ids_.begin(), ids_.end(), 0);
    }
}

size_t Workload::asked() const
{
    if (task.job.probes() && !task.job.only_checks)
        return probes_[0].count;
    return start().count();
}

size_t Workload::work() const
{
    return task.job.edits() && task.job.only_checks ? edit_count() : asked();
}

Frame Workload::next()
{
    bool renewed = task.job.update == Update::set || task.job.update == Update::step;
    Frame frame{renewed ? &frames()[served_ % frames().size()] : &start(),
                &probes_[served_ % probes_.size()]};
    served_++;
    if (task.job.edits())
        edit(frame);
    return frame;
}

size_t Workload::edit_count() const
{
    constexpr size_t least = 16; // Fewer are done within a tick of the clock.
    return std::max<size_t>(least, std::llround(task.job.share * ids_.size()));
}

void Workload::edit(Frame &frame)
{
    size_t count = edit_count();
    frame.edited = current_.like();
    for (size_t chosen = 0; chosen < count; chosen++) {
        std::swap(ids_[chosen], ids_[chosen + scene_next(&random_) % (ids_.size() - chosen)]);
        uint32_t id = ids_[chosen], dims = current_.dims;
        size_t host = scene_next(&random_) % ids_.size();
        double by[] = {uniform(0.2), uniform(0.2), uniform(0.2)};
        for (uint32_t axis = 0; axis < dims && task.job.update == Update::replace; axis++)
            by[axis] +=
                start().lower.wide[host * dims + axis] - current_.lower.wide[id * dims + axis];
        current_.translate(id, by, task.source.wide);
        frame.edited_ids.push_back(id);
        frame.edited.append(current_, id);
    }
}

Probes Workload::make_probes(size_t count)
{
    Probes probes{.plane_count = 2 * start().dims + 2};
    for (; probes.count < count; probes.count++)
        add_probe(probes);
    return probes;
}

void Workload::add_probe(Probes &probes)
{
    const Items &items = start();
    Query query = task.job.query;
    bool sized = items.shape != CLOSEBY_POINTS;
    double reach = items.reach();
    double half = reach * (query == Query::in_box ? 1 : 2);
    size_t first = scene_next(&random_) % items.count() * items.dims;

    Vector at{};
    for (uint32_t axis = 0; axis < items.dims; axis++) {
        double lower = items.lower.wide[first + axis];
        double upper = sized ? items.upper.wide[first + axis] : lower;
        at[axis] = static_cast<float>((lower + upper) / 2 + uniform(sized ? 2 : reach));
        bool own_box = sized && query == Query::in_box;
        probes.centers.add(at[axis]);
        probes.lower.add(static_cast<float>(own_box ? lower : at[axis] - half));
        probes.upper.add(static_cast<float>(own_box ? upper : at[axis] + half));
    }
    if (query < Query::in_planes)
        return;

    Vector way = random_direction(random_, items.dims);
    if (query == Query::cast) // A ray needs some thickness to hit points.
        probes.rays.push_back(
            {{at[0], at[1], at[2]}, {way[0], way[1], way[2]}, 50, sized ? 0 : reach / 4});
    if (query == Query::in_cone)
        probes.cones.push_back({{at[0], at[1], at[2]}, {way[0], way[1], way[2]}, 0.5, half});
    if (query == Query::in_planes) { // A box, cut by a slanted slab.
        for (uint32_t axis = 0; axis < items.dims; axis++) {
            Vector normal{};
            normal[axis] = 1;
            add_slab(probes, at, normal, half);
        }
        add_slab(probes, at, way, half / 2);
    }
}
