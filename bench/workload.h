/// The inputs of a task, frame after frame. Every contender gets the same ones.
#pragma once

#include "items.h"

#include <scenes.h>

/// Query shapes. Only those that the job needs are filled in.
struct Probes {
    Values centers;
    Values lower, upper; ///< The box to search, or one around the region or cone.
    std::vector<closeby_ray> rays;
    std::vector<closeby_cone> cones;
    std::vector<closeby_plane> planes; ///< `plane_count` for each probe.
    uint32_t plane_count = 0;
    size_t count = 0;
};

struct Frame {
    const Items *items;
    const Probes *probes;
    std::vector<uint32_t> edited_ids;
    Items edited; ///< The new geometry of those ids.
};

class Workload
{
  public:
    explicit Workload(const Task &wanted);

    const Task task;

    const Frames &frames() const { return *frames_; }
    /// What an index holds before the first frame, and throughout if the job has no update.
    const Items &start() const { return frames_->back(); }
    /// The items of the task's still part.
    const Items &still() const { return still_->front(); }

    /// The probes of one run, or else the items.
    size_t asked() const;
    /// The items, probes or edits that one run has on the clock.
    size_t work() const;

    Frame next();

  private:
    Probes make_probes(size_t count);
    void add_probe(Probes &probes);
    size_t edit_count() const;
    void edit(Frame &frame);
    double uniform(double size) { return scene_uniform(&random_, -size, size); }

    std::shared_ptr<const Frames> frames_, still_;
    std::vector<Probes> probes_;
    Items current_; ///< With all edits so far.
    std::vector<uint32_t> ids_;
    scene_random random_;
    size_t served_ = 0;
};
