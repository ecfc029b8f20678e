/// closeby beside its peers, each row with a target ratio to the first peer.
#include "../handles.h"
#include "../campaign.h"

#include <algorithm>
#include <sstream>

namespace
{
using namespace jobs;
using namespace peers;

struct Race {
    std::string name;
    Task task;
    std::vector<const Peer *> peers;
    double target; ///< With AVX-512.
};

/// The share of a target that holds for narrower vectors; 0 where none is set.
double target_share(uint32_t simd)
{
    return simd == CLOSEBY_SIMD_AVX512 ? 1
           : simd == CLOSEBY_SIMD_AVX2 ? 0.7
           : simd == CLOSEBY_SIMD_NEON ? 0.5
                                       : 0;
}

Cells figures(const Race &race, const std::vector<Timing> &timings)
{
    const Timing &ours = timings[0];
    double runs = race.task.job.probes() ? ours.asked : 1;
    auto time = [&](double seconds) { return duration(seconds / runs); };
    Cells cells{time(ours.median)};
    if (!race.task.job.probes())
        cells.insert(cells.end(), {time(ours.update) + " + " + time(ours.query), time(ours.p95)});
    cells.push_back(
        fmt::format("{} {:.0f}", structure_names[ours.stats.structure], ours.bytes_per_item()));
    if (timings.size() == 1)
        return cells;

    auto time_of = [&](const Peer &peer) {
        auto found = std::ranges::find(timings, std::string(peer.name), &Timing::name);
        return found == timings.end() ? "" : time(found->median);
    };
    double ratio = timings[1].median / ours.median;
    double target = race.target * target_share(ours.stats.simd);
    cells.insert(cells.end(), {fmt::format("{} {}", timings[1].name, time(timings[1].median)),
                               time_of(hand_grid), time_of(hash_grid), times(ratio)});
    if (target > 0)
        cells.insert(cells.end(), {fmt::format("{:g}x", target), verdict(ratio >= target)});
    return cells;
}

/// The races are all frames, or all single queries. Those are timed in sets, so they have no p95.
void run(Campaign &campaign, const std::vector<Race> &races)
{
    std::vector<Table::Column> columns{{"Job", 32}, {"closeby", 7}};
    if (!races.empty() && !races[0].task.job.probes())
        columns.insert(columns.end(), {{"Build + query", 17}, {"p95", 7}});
    columns.push_back({"Bytes/item", 0});
    if (campaign.with_peers)
        columns.insert(columns.end(), {{"Peer", 19},
                                       {"Hand grid", 0},
                                       {"Hash map", 0},
                                       {"Ratio", 6},
                                       {"Target", 0},
                                       {"Verdict", 8}});
    Table table(columns);
    for (const Race &race : races) {
        std::string label = race.name + ", " + label_of(race.task.source);
        if (!campaign.wants(label))
            continue;
        std::vector<Entry> entries{{race.task, "closeby", library(campaign.setup)}};
        for (const Peer *peer : race.peers)
            campaign.add_peer(entries, race.task, *peer, campaign.setup.threads);
        Trial trial = campaign.run(label, entries, {.seconds = campaign.with_peers ? 0.8 : 0.4});
        Cells cells = trial ? figures(race, trial.timings) : Cells{excuse(trial)};
        cells.insert(cells.begin(), label);
        table.add(cells);
    }
}

/// For a file that comes with no radius: the median distance to the k-th nearest.
double typical_spacing(const Items &items, uint32_t k)
{
    Index index = make_index({.dims = items.dims});
    auto result = own(closeby_result_create, closeby_result_destroy, nullptr);
    closeby_points points = points_of(items.lower, items.dims, false);
    closeby_query query{.flags = CLOSEBY_DISTANCES};
    check(closeby_set_points(index.get(), &points));
    check(closeby_all_nearest(index.get(), k, &query, result.get()));
    std::vector<float> spacings(items.count());
    for (uint32_t row = 0, count = 0; row < items.count(); row++)
        if (closeby_result_row(result.get(), row, &count) && count)
            spacings[row] = closeby_result_distances(result.get(), row)[count - 1];
    std::ranges::sort(spacings);
    return spacings[spacings.size() / 2];
}

void add_file(std::vector<Race> &races, const std::string &argument)
{
    size_t end = argument.rfind(".csv") + 4;
    Source source{argument.substr(0, end)};
    uint32_t k = 5;
    std::istringstream rest(argument.substr(end));
    auto read = [&](auto &value) {
        return rest.peek() == EOF || (rest.get() == ':' && rest >> value && value > 0);
    };
    if (!read(source.radius) || !read(k) || rest.peek() != EOF || k > 64)
        throw std::runtime_error("'" + argument +
                                 "' is not FILE.csv[:RADIUS[:K]], with K up to 64");

    Items items = frames_of(source)->front();
    if (items.shape == CLOSEBY_BOXES) {
        races.push_back({"box pairs", {pairs, {source.scene}}, {&embree}, 5});
        return;
    }
    if (source.radius == 0)
        source.radius = typical_spacing(items, k);
    const std::vector grid{&nanoflann, &hand_grid};
    if (source.radius > 0)
        races.push_back(
            {fmt::format("all within {:.4g}", source.radius), {all_within, source}, grid, 15});
    races.push_back({fmt::format("all {} nearest", k), {all_nearest(k), source}, grid, 5});
}
} // namespace

void sections::frames(Campaign &campaign)
{
    const std::vector grids{&nanoflann, &hand_grid, &hash_grid}, grid{&nanoflann, &hand_grid};
    const Job move_and_pairs{.update = Update::move, .query = Query::pairs, .share = 0.1};
    run(campaign, {
                      {"all within", {all_within, {"crowd", 1000}}, grids, 12},
                      {"all within", {all_within, {"crowd", 10'000}}, grids, 15},
                      {"all within", {all_within, {"packed", 100'000}}, grids, 30},
                      {"all within", {all_within, {"islands", 100'000}}, grids, 25},
                      {"all within", {all_within, {"crowd", 1'000'000}}, grids, 15},
                      {"all within", {all_within, {"fluid", 262'144}}, grids, 22},
                      {"all 5 nearest", {all_nearest(5), {"plazas", 1000}}, grid, 6},
                      {"all 5 nearest", {all_nearest(5), {"plazas", 100'000}}, grid, 8},
                      {"all 5 nearest", {all_nearest(5), {"crowd", 1'000'000}}, grid, 8},
                      {"all 16 nearest", {all_nearest(16), {"fluid", 262'144}}, grid, 6},
                      {"box pairs", {pairs, {"boxes2d", 100'000}}, {&embree}, 5},
                      {"box pairs", {pairs, {"boxes3d", 100'000}}, {&embree}, 4},
                      {"move 10% and pairs", {move_and_pairs, {"boxes2d", 100'000}}, {&embree}, 3},
                      {"move 10% and pairs", {move_and_pairs, {"boxes3d", 100'000}}, {&embree}, 4},
                  });
}

void sections::singles(Campaign &campaign)
{
    std::vector<Race> races;
    for (Source source : {Source{"crowd", 10'000}, {"plazas", 100'000}, {"fluid", 262'144}}) {
        source.frames = 1; // The probes vary instead.
        const std::vector grid{&nanoflann, &hand_grid};
        races.push_back({"within", {single(Query::within), source}, grid, 6});
        races.push_back({"1 nearest", {single(Query::nearest, 1), source}, grid, 3});
        races.push_back({"5 nearest", {single(Query::nearest, 5), source}, grid, 3});
    }
    for (const char *recipe : {"boxes2d", "boxes3d"}) {
        Source source{.scene = recipe, .count = 100'000, .frames = 1};
        races.push_back({"in box", {single(Query::in_box), source}, {&rtree}, 3});
        races.push_back({"closest ray hit", {single(Query::cast, 1), source}, {&embree}, 2});
    }
    run(campaign, races);
}

void sections::files(Campaign &campaign)
{
    std::vector<Race> races;
    for (const std::string &argument : campaign.files)
        add_file(races, argument);
    run(campaign, races);
}
