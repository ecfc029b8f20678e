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
    bool hinted = false; ///< For the nearest, which otherwise have an index with no hint.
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
        {"all 5 nearest, hinted", all_nearest(5), points, both, 0, true},
        {"all 50 nearest", all_nearest(50), points, both},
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
                {how + "50 nearest", ask(Query::nearest, 50, 0), points, both},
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
    const Kind *kind;
    Task task;
    Setup setup;
    Cells cells;
    double ratio = 0, goal = 1; ///< The ratio stays 0 if the trial did not finish, or had no peer.
    bool confirmed = false;     ///< These are the figures of a second, longer trial.

    double gap() const { return ratio > 0 ? goal / ratio : 1e9; }
    bool slower() const { return ratio > 0 && ratio < 1; }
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
        if (count == large && kind.job.query == Query::all_nearest && kind.job.k > 5)
            return; // The peers take too long.
        const char *scenes[2][3] = {{"roads", "settled", "plazas"},
                                    {"shell", "dam-break", "hills"}};
        Source source{.scene = kind.shape == CLOSEBY_POINTS
                                   ? scenes[dims - 2][(turn / 2 + wide) % 3]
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

    void print();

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
        std::vector<Row> rows;
        for (uint32_t structure = 0; structure < std::size(structure_names); structure++)
            for (uint32_t simd : simds_) {
                Setup setup = campaign_.setup;
                setup.structure = structure;
                setup.simd = simd;
                setup.threads = threads;
                setup.hint = kind.hinted ? 1 : setup.hint;
                std::string label = group + ", " + label_of(setup);
                if (includes(task, setup) && campaign_.wants(label))
                    rows.push_back({label, &kind, task, setup});
            }
        if (rows.empty())
            return;

        race(group, rows,
             {.seconds = 0.02,
              .least_rounds = task.source.count == 10'000 ? 2 : 1,
              .longest_turn = 2,
              .least_work = 6400,
              .cut_off = 30});
        for (Row &row : rows) {
            if (is_default(row) && row.slower())
                confirm(row);
            rows_.push_back(row);
        }
    }

    bool is_default(const Row &row) const
    {
        return row.setup.structure == CLOSEBY_AUTO && row.setup.simd == simds_[0];
    }

    /// The worst of many short trials are partly bad luck. The new figures stand, better or worse.
    void confirm(Row &row)
    {
        race(row.label, {&row, 1}, {.seconds = 0.25, .least_rounds = 5});
        row.confirmed = true;
    }

    /// Measures rows that differ in their setup alone, beside their peers.
    void race(const std::string &label, std::span<Row> rows, const Effort &effort)
    {
        const Task &task = rows[0].task;
        std::vector<Entry> entries;
        for (const Row &row : rows)
            entries.push_back({task, label_of(row.setup), library(row.setup)});
        // No peer has a crowd step, so it stands beside the separation that it includes.
        Job peer_job = task.job.update == Update::step ? beside_step(separation) : task.job;
        for (const Peer *peer : rows[0].kind->peers)
            campaign_.add_peer(entries, {peer_job, task.source}, *peer, rows[0].setup.threads);
        Trial trial = campaign_.run(label, entries, effort);
        for (size_t i = 0; i < rows.size(); i++)
            judge(rows[i], trial, i, rows.size());
    }

    static void judge(Row &row, const Trial &trial, size_t which, size_t first_peer)
    {
        row.cells = {row.label};
        row.ratio = 0;
        if (!trial)
            return row.cells.push_back(excuse(trial));
        const Job &job = row.task.job;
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
    }

    std::vector<Row *> worst(bool defaults);
    void print_counts() const;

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
                 {"Unfinished", 0},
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
        size_t unfinished = std::ranges::count(rows, 0.0, &Row::ratio);
        size_t middle = (unfinished + rows.size()) / 2;
        table.add({name, std::to_string(rows.size()),
                   count([](auto row) { return row->gap() <= 1; }),
                   count([](auto row) { return row->slower(); }), std::to_string(unfinished),
                   middle < rows.size() ? times(rows[middle]->ratio) : ""});
    }
}

/// The rows to print, once every one of them that finished is confirmed.
std::vector<Row *> Matrix::worst(bool defaults)
{
    std::vector<Row *> rows;
    for (Row &row : rows_)
        if (is_default(row) == defaults)
            rows.push_back(&row);
    if (!campaign_.with_peers)
        return rows;
    for (;;) {
        std::ranges::stable_sort(rows, std::greater(), &Row::gap);
        auto end = rows.begin() + std::min(campaign_.top, rows.size());
        auto doubtful = std::find_if(rows.begin(), end,
                                     [](Row *row) { return row->ratio > 0 && !row->confirmed; });
        if (doubtful == end)
            return {rows.begin(), end};
        confirm(**doubtful);
    }
}

void print_rows(const char *title, const std::vector<Row *> &rows)
{
    Table table({{title, 76}, {"closeby", 7}, {"Fastest peer", 21}, {"Ratio", 7}, {"Goal", 0}});
    for (const Row *row : rows)
        table.add(row->cells);
}

void Matrix::print()
{
    std::vector<Row *> defaults = worst(true), others = worst(false);
    if (campaign_.with_peers)
        print_counts();
    print_rows("Widest gaps with default options", defaults);
    print_rows("Widest gaps with a chosen structure or instruction set", others);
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
