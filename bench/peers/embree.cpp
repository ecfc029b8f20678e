/// Embree's BVH over user geometry. Its bounds are floats; the exact tests are in the task's
/// precision.
#include "peer.h"

#include <embree3/rtcore.h>

#include <atomic>

namespace
{
enum Build { quick, good, best, refit };

template <class Real, int Dims> class Embree
{
  public:
    static constexpr bool sized = true;

    explicit Embree(const Tuning &tuning)
        : job_(tuning.job), threads_(tuning.threads),
          device_(rtcNewDevice(("threads=" + std::to_string(threads_)).c_str()), rtcReleaseDevice)
    {
        if (!device_)
            throw std::runtime_error("Embree cannot start on this processor");
        scene_.reset(rtcNewScene(device_.get()));
        geometry_.reset(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_USER));

        constexpr RTCBuildQuality qualities[] = {RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM,
                                                 RTC_BUILD_QUALITY_HIGH, RTC_BUILD_QUALITY_REFIT};
        auto build = static_cast<Build>(tuning.knob);
        rtcSetGeometryBuildQuality(geometry_.get(), qualities[build]);
        rtcSetSceneBuildQuality(scene_.get(), qualities[build == refit ? quick : build]);
        if (job_.update != Update::none)
            rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_DYNAMIC);
        rtcSetGeometryUserData(geometry_.get(), this);
        rtcSetGeometryBoundsFunction(geometry_.get(), bound, nullptr);
        rtcSetGeometryIntersectFunction(geometry_.get(), intersect);
        rtcSetGeometryOccludedFunction(geometry_.get(), occlude);
        rtcAttachGeometry(scene_.get(), geometry_.get());
    }

    void build(const Geometry<Real> &items)
    {
        if (items.count != items_.count)
            rtcSetGeometryUserPrimitiveCount(geometry_.get(), items.count);
        items_ = items;
        rtcCommitGeometry(geometry_.get());
        rtcCommitScene(scene_.get());
        if (rtcGetDeviceError(device_.get()) != RTC_ERROR_NONE)
            throw std::runtime_error("Embree could not build its tree");
    }

    void pairs(Answer &answer)
    {
        answer.reset(CLOSEBY_MAX_THREADS, 0);
        answer_ = &answer;
        rtcCollide(scene_.get(), scene_.get(), collide, this);
    }

    uint32_t *cast(const closeby_ray &ray, uint32_t *out) const
    {
        thread_local std::vector<std::pair<Real, uint32_t>> all_hits;
        Cast cast{{}, Ray<Real>(ray), job_.k == 0 ? &all_hits : nullptr};
        rtcInitIntersectContext(&cast.context);
        RTCRayHit query{.ray = {.org_x = float(ray.origin[0]),
                                .org_y = float(ray.origin[1]),
                                .org_z = float(ray.origin[2]),
                                .dir_x = float(ray.direction[0]),
                                .dir_y = float(ray.direction[1]),
                                .dir_z = float(ray.direction[2]),
                                .tfar = float(ray.length),
                                .mask = UINT32_MAX}};
        if (job_.flags & CLOSEBY_ANY_HIT)
            rtcOccluded1(scene_.get(), &cast.context, &query.ray);
        else
            rtcIntersect1(scene_.get(), &cast.context, &query);

        *out = cast.hit;
        if (!cast.all_hits)
            return out + (cast.hit != UINT32_MAX);
        std::ranges::sort(all_hits);
        for (auto [entry, id] : all_hits)
            *out++ = id;
        all_hits.clear();
        return out;
    }

  private:
    struct Cast {
        RTCIntersectContext context; ///< First, so that callbacks can get from it to the rest.
        Ray<Real> ray;
        std::vector<std::pair<Real, uint32_t>> *all_hits;
        uint32_t hit = UINT32_MAX;
    };

    static Box<Real> box_of(const void *self, uint32_t id)
    {
        return static_cast<const Embree *>(self)->items_.box(id, Dims);
    }

    /// Flat boxes would all have the same area to the builder's eye, so 2D ones get a height.
    static void bound(const RTCBoundsFunctionArguments *arguments)
    {
        auto [lower, upper] = box_of(arguments->geometryUserPtr, arguments->primID);
        *arguments->bounds_o = {
            float(lower[0]), float(lower[1]), Dims == 3 ? float(lower[Dims - 1]) : -0.5F, 0,
            float(upper[0]), float(upper[1]), Dims == 3 ? float(upper[Dims - 1]) : 0.5F,  0};
    }

    static void intersect(const RTCIntersectFunctionNArguments *arguments)
    {
        Cast &cast = *reinterpret_cast<Cast *>(arguments->context);
        Real entry = cast.ray.entry(box_of(arguments->geometryUserPtr, arguments->primID), Dims);
        if (entry < 0)
            return;
        if (cast.all_hits) {
            cast.all_hits->emplace_back(entry, arguments->primID);
        } else {
            cast.hit = arguments->primID;
            cast.ray.length = entry;
            reinterpret_cast<RTCRayHit *>(arguments->rayhit)->ray.tfar = entry;
        }
    }

    static void occlude(const RTCOccludedFunctionNArguments *arguments)
    {
        Cast &cast = *reinterpret_cast<Cast *>(arguments->context);
        if (cast.ray.entry(box_of(arguments->geometryUserPtr, arguments->primID), Dims) < 0)
            return;
        cast.hit = arguments->primID;
        reinterpret_cast<RTCRay *>(arguments->ray)->tfar = -INFINITY;
    }

    /// Embree offers each candidate pair in both orders, from any of its threads.
    static void collide(void *context, RTCCollision *candidates, unsigned count)
    {
        static std::atomic<uint32_t> threads_seen;
        thread_local uint32_t worker = threads_seen++;
        const Embree &self = *static_cast<Embree *>(context);
        self.answer_->append(worker, 2 * count, [&](uint32_t *out) {
            for (const RTCCollision &pair : std::span(candidates, count)) {
                uint32_t a = out[0] = pair.primID0, b = out[1] = pair.primID1;
                if (a < b && box_of(context, a).touches(box_of(context, b), Dims) &&
                    self.items_.shapes_touch(a, b, Dims))
                    out += 2;
            }
            return out;
        });
    }

    Job job_;
    uint32_t threads_;
    Owned<RTCDeviceTy> device_;
    Owned<RTCSceneTy> scene_{nullptr, rtcReleaseScene};
    Owned<RTCGeometryTy> geometry_{nullptr, rtcReleaseGeometry};
    Geometry<Real> items_;
    Answer *answer_ = nullptr;
};

std::vector<Maker> builds(const Job &job, uint32_t threads)
{
    if (job.update == Update::none)
        return tunings<Embree>(job, threads, {good, best});
    if (job.edits())
        return tunings<Embree>(job, threads, {quick, refit});
    return tunings<Embree>(job, threads, {quick, good});
}
} // namespace

const Peer peers::embree{"Embree", builds};
