/// Every query and update, in every way that closeby can run it, beside the fastest peer.
#include "../campaign.h"

#include <algorithm>
#include <map>

namespace
{
using namespace jobs;
using namespace peers;

constexpr size_t large = 1'000'000;

struct Kind {
    std::string name;
    Job job;
    closeby_shape shape;
    std::vector<const Peer *> peers;
    uint32_t rare_layer = 0;
};

/// "A few" and "rare" are 1% of the items.
std::vector<Kind> kinds()
{
    constexpr auto points = CLOSEBY_POINTS, boxes = CLOSEBY_BOXES, spheres = CLOSEBY_SPHERES;
    const std::vector both{&hand_grid, &nanoflann};
    std::vector<Kind> all{
        {"all within", all_within, points, {&hand_grid}},
        {"all within, counts",
         {Update::set, Query::all_within, 0, CLOSEBY_COUNT_ONLY},
         points,
         {&hand_grid}},
        {"all within, rare layer", all_within, points, {&hand_grid}, 100},
        {"all 5 nearest", all_nearest(5), points, both},
        {"pairs", pairs, points, {&hand_grid}},
        {"pairs between", {Update::set, Query::between}, points, {&hand_grid}},
        {"began and ended", {Update::set, Query::changes}, points, {&hand_grid}},
        {"separation", separation, points, {&hand_grid}},
        {"crowd step", crowd_step, points, {&hand_grid}},
        {"set points", alone(Update::set), points, {&hand_grid}},
        {"box pairs", pairs, boxes, {&embree}},
        {"set boxes",
         {.update = Update::set, .query = Query::cast, .k = 1, .only_checks = true},
         boxes,
         {&embree}},
        {"sphere pairs", pairs, spheres, {&embree}},
    };
    for (bool singly : {true, false}) {
        std::string how = singly ? "single " : "batch ";
        auto ask = singly ? single : batch;
        all.insert(
            all.end(),
            {
                {how + "within", ask(Query::within, 0, 0), points, both},
                {how + "5 nearest", ask(Query::nearest, 5, 0), points, both},
                {how + "5 nearest, rare layer",
                 ask(Query::nearest, 5, 0),
                 points,
                 {&nanoflann},
                 100},
                {how + "in box", ask(Query::in_box, 0, 0), points, {&hand_grid}},
                {how + "in planes", ask(Query::in_planes, 0, 0), points, both},
                {how + "in cone", ask(Query::in_cone, 0, 0), points, both},
                {how + "move a few", alone(Update::move, 0.01, singly), points, {&hash_grid}},
                {how + "remove and insert a few",
                 alone(Update::replace, 0.01, singly),
                 points,
                 {&hash_grid}},
                {how + "boxes in box", ask(Query::in_box, 0, 0), boxes, {&rtree}},
                {how + "5 nearest boxes", ask(Query::nearest, 5, 0), boxes, {&rtree}},
                {how + "closest hit", ask(Query::cast, 1, 0), boxes, {&embree}},
                {how + "any hit", ask(Query::cast, 1, CLOSEBY_ANY_HIT), boxes, {&embree}},
                {how + "all hits", ask(Query::cast, 0, 0), boxes, {&embree}},
                {how + "move a few boxes", alone(Update::move, 0.01, singly), boxes, {&rtree}},
                {how + "remove and insert a few boxes",
                 alone(Update::replace, 0.01, singly),
                 boxes,
                 {&rtree}},
                {how + "spheres within", ask(Query::within, 0, 0), spheres, {&rtree}},
                {how + "move a few spheres", alone(Update::move, 0.01, singly), spheres, {&rtree}},
            });
    }
    // Neighbours that share a scene share its generation too.
    std::ranges::stable_sort(all, {}, &Kind::shape);
    return all;
}

struct Row {
    std::string label;
    Setup setup;
    size_t count;
    Cells cells;
    double ratio = 0, goal = 1; ///< The ratio stays 0 if the trial did not finish.

    double gap() const { return ratio > 0 ? goal / ratio : 1e9; }
};

std::string label_of(const Setup &setup)
{
    return fmt::format("{}, {}", structure_names[setup.structure], simd_names[setup.simd]);
}

class Matrix
{
  public:
    explicit Matrix(Campaign &campaign) : campaign_(campaign)
    {
        uint32_t best = simd_in_use(campaign.setup.simd);
        for (uint32_t simd = best; simd >= (campaign.setup.simd ? best : 1); simd--)
            if (simd_in_use(simd) == simd)
                simds_.push_back(simd);
    }

    /// `turn` rotates what a sampled matrix leaves out.
    void run(const Kind &kind, size_t count, uint32_t dims, bool wide, size_t turn)
    {
        if (wide && (kind.job.query == Query::separation || kind.job.update == Update::step))
            return; // Crowds are float only.
        const char *scenes[2][2] = {{"roads", "settled"}, {"shell", "dam-break"}};
        Source source{.scene = kind.shape == CLOSEBY_POINTS
                                   ? scenes[dims - 2][(turn / 2 + wide) % 2]
                                   : fmt::format("boxes{}d", dims),
                      .count = count,
                      .wide = wide,
                      .spheres = kind.shape == CLOSEBY_SPHERES,
                      .rare_layer = kind.rare_layer,
                      .motion = kind.job.query == Query::changes ? Motion::drift : Motion::reseed,
                      .seed = 1000};
        for (uint32_t threads : {1, 2})
            if (threads >= campaign_.setup.threads && (threads == 1 || !kind.job.singly))
                run_group(kind, {kind.job, source}, threads);
    }

    void print() const;

  private:
    /// Short of the full product, a million items get one departure from the default at a time.
    bool includes(const Task &task, const Setup &setup) const
    {
        size_t count = task.source.count;
        int departures = (setup.structure != campaign_.setup.structure) +
                         (setup.simd != simds_[0]) + (setup.threads != campaign_.setup.threads);
        if (campaign_.setup.structure && setup.structure != campaign_.setup.structure)
            return false;
        if (setup.structure == CLOSEBY_HYBRID && task.job.update != Update::none)
            return false; // Its frames have other answers: see the updates section.
        if (setup.structure == CLOSEBY_SCAN && count > 100)
            return count < large && (campaign_.full || departures <= 1);
        return campaign_.full || count < large || departures <= 1;
    }

    void run_group(const Kind &kind, const Task &task, uint32_t threads)
    {
        std::string group =
            fmt::format("{}, {}, {}, {} thread{}", kind.name, ::label_of(task.source),
                        task.source.wide ? "double" : "float", threads, threads > 1 ? "s" : "");
        std::vector<Entry> entries;
        std::vector<Row> rows;
        for (uint32_t structure = 0; structure < std::size(structure_names); structure++)
            for (uint32_t simd : simds_) {
                Setup setup = campaign_.setup;
                setup.structure = structure;
                setup.simd = simd;
                setup.threads = threads;
                std::string label = group + ", " + label_of(setup);
                if (!includes(task, setup) || !campaign_.wants(label))
                    continue;
                entries.push_back({task, label_of(setup), library(setup)});
                rows.push_back({label, setup, task.source.count});
            }
        if (rows.empty())
            return;

        // No peer has a crowd step, so it stands beside the separation that it includes.
        Task peer_task{task.job.update == Update::step ? separation : task.job, task.source};
        for (const Peer *peer : kind.peers)
            campaign_.add_peer(entries, peer_task, *peer, threads);
        size_t count = task.source.count;
        Trial trial = campaign_.run(group, entries,
                                    {.seconds = 0.02,
                                     .least_rounds = count < large ? 2 : 1,
                                     .longest_turn = count == 100 ? 8U : 2U,
                                     .cut_off = 30});
        for (size_t i = 0; i < rows.size(); i++)
            rows_.push_back(judged(rows[i], task.job, trial, i, rows.size()));
    }

    static Row judged(Row row, const Job &job, const Trial &trial, size_t which, size_t first_peer)
    {
        row.cells = {row.label};
        if (!trial) {
            row.cells.push_back(excuse(trial));
            return row;
        }
        const Timing &ours = trial.timings[which];
        double runs = job.update == Update::none ? ours.asked : 1;
        row.cells.push_back(duration(ours.median / runs));
        if (const Timing *peer = fastest(std::span(trial.timings).subspan(first_peer))) {
            row.ratio = peer->median / ours.median;
            row.goal = job.update == Update::set || job.update == Update::step ? 5 : 2;
            row.cells.insert(row.cells.end(),
                             {fmt::format("{} {}", peer->name, duration(peer->median / runs)),
                              times(row.ratio), fmt::format("{:g}x", row.goal)});
        }
        return row;
    }

    void print_counts() const;
    void print_worst(const char *title, bool default_only) const;

    Campaign &campaign_;
    std::vector<uint32_t> simds_; ///< The widest first.
    std::vector<Row> rows_;
};

void Matrix::print_counts() const
{
    Table table({{"Structure, instruction set", 0},
                 {"Rows", 0},
                 {"At the goal", 0},
                 {"Slower than the peer", 0},
                 {"Median ratio", 0}});
    std::map<std::string, std::vector<const Row *>> groups;
    for (const Row &row : rows_)
        groups[row.setup.structure ? structure_names[row.setup.structure] : label_of(row.setup)]
            .push_back(&row);
    for (auto &[name, rows] : groups) {
        std::ranges::sort(rows, {}, &Row::ratio);
        auto count = [&group = rows](auto test) {
            return std::to_string(std::ranges::count_if(group, test));
        };
        table.add(
            {name, std::to_string(rows.size()), count([](auto row) { return row->gap() <= 1; }),
             count([](auto row) { return row->ratio < 1; }), times(rows[rows.size() / 2]->ratio)});
    }
}

void Matrix::print_worst(const char *title, bool default_only) const
{
    std::vector<Row> rows;
    std::ranges::copy_if(rows_, std::back_inserter(rows), [&](const Row &row) {
        return default_only == (row.setup.structure == CLOSEBY_AUTO && row.setup.simd == simds_[0]);
    });
    std::ranges::stable_sort(rows, std::greater(), &Row::gap);
    if (campaign_.with_peers)
        rows.resize(std::min(campaign_.top, rows.size()));
    Table table({{title, 76}, {"closeby", 7}, {"Fastest peer", 21}, {"Ratio", 7}, {"Goal", 0}});
    for (const Row &row : rows)
        table.add(row.cells);
}

void Matrix::print() const
{
    if (campaign_.with_peers)
        print_counts();
    print_worst("Widest gaps with default options", true);
    print_worst("Widest gaps with a chosen structure or instruction set", false);
}
} // namespace

void sections::matrix(Campaign &campaign)
{
    Matrix matrix(campaign);
    std::vector<Kind> all = kinds();
    for (size_t count : {size_t{100}, size_t{10'000}, large})
        for (uint32_t dims : {2, 3})
            for (bool wide : {false, true})
                for (size_t which = 0; which < all.size(); which++) {
                    // A sampled matrix gives each job one dimension and precision at a million.
                    bool sampled = (which + campaign.seed) % 4 == 2 * (dims - 2) + wide;
                    if (count < large || campaign.full || sampled || !campaign.filters.empty())
                        matrix.run(all[which], count, dims, wide, which / 2);
                }
    matrix.print();
}
