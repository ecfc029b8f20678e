/// Every query on the inputs that break spatial indexes. A figure is the time for each item (or
/// probe) plus each entry of the answer, over the same on an ordinary scene.
#include "../campaign.h"

#include <map>
#include <set>

namespace
{
using namespace jobs;

constexpr double limit = 5;

const struct Column {
    const char *name;
    Job job;
} columns[] = {
    {"all within", all_within},        {"pairs", pairs},
    {"all nearest", all_nearest(5)},   {"separation", separation},
    {"within", single(Query::within)}, {"nearest", single(Query::nearest, 5)},
    {"box", single(Query::in_box)},    {"planes", single(Query::in_planes)},
    {"cone", single(Query::in_cone)},  {"ray", single(Query::cast, 1)},
};

const Source flat{"crowd"}, solid{.scene = "fluid", .scale = 1.4}, boxes{"boxes2d"};

const struct Input {
    const char *name;
    Source source;
    const Source *ordinary = &flat;
    double hint = -1;
} inputs[] = {
    {"one spot", {"spot"}},
    {"line", {"line"}},
    {"diagonal line", {"diagonal"}},
    {"plane in 3D", {"plane"}, &solid},
    {"slope in 3D", {"slope"}, &solid},
    {"lattice, stride 1", {"lattice"}},
    {"lattice, stride 37", {.scene = "lattice", .scale = 37}},
    {"lattice, stride 1024", {.scene = "lattice", .scale = 1024}},
    {"sorted", {"sorted"}},
    {"exponential", {"exponential"}},
    {"far outlier", {"outlier"}},
    {"slivers", {"slivers"}, &boxes},
    {"rare layer", {.scene = "crowd", .rare_layer = 10'000}},
    {"hint x 1000", flat, &flat, 1000},
    {"hint / 1000", flat, &flat, 0.001},
};

/// No task where the job does not apply to the input.
std::optional<Task> task_for(const Job &job, Source source, size_t count)
{
    source.count = count;
    source.frames = 1; // Far too many items for a branch predictor to learn.
    Task task{job, source};
    bool one_spot = source.scene == "spot";
    if (job.query == Query::separation && (one_spot || source.scene == "slivers"))
        return {}; // Every pair on one spot is in range, and boxes do not push.
    if (one_spot && !job.nearest())
        task.row_limit = 16;
    return task;
}

class Cliffs
{
  public:
    explicit Cliffs(Campaign &campaign) : campaign_(campaign) {}

    /// Returns "" for a case that is not run.
    std::string cell(const Input &input, const Column &column, size_t count)
    {
        std::string name = fmt::format("{}, {}", column.name, input.name);
        std::string label = name + " " + amount(count);
        std::optional<Task> task = task_for(column.job, input.source, count);
        if (!task || !campaign_.wants(label))
            return "";
        cases++;
        if (hopeless_.contains(name))
            return "**cut off**";

        auto [known, fresh] = ordinary_.try_emplace({&column, input.ordinary, count});
        if (fresh)
            known->second = run(label, *task_for(column.job, *input.ordinary, count), -1, 7);
        Trial trial = known->second ? run(label, *task, input.hint, 3) : known->second;
        if (trial.outcome == Trial::cut_off)
            hopeless_.insert(name);
        if (!trial)
            return excuse(trial);
        double factor = unit_cost(trial) / unit_cost(known->second);
        passes += factor <= limit;
        return fmt::format(fmt::runtime(factor <= limit ? "{:.1f}" : "**{:.1f}**"), factor);
    }

    int cases = 0, passes = 0;

  private:
    Trial run(const std::string &label, const Task &task, double hint, int rounds)
    {
        Setup setup = campaign_.setup;
        setup.hint = hint;
        return campaign_.run(label, {{task, "closeby", library(setup)}},
                             {.seconds = 0.1,
                              .least_rounds = rounds,
                              .longest_turn = 1,
                              .cut_off = task.source.count > 100'000 ? 6.0 : 1.0});
    }

    static double unit_cost(const Trial &trial)
    {
        const Timing &timing = trial.timings[0];
        return timing.median / (timing.asked + timing.entries);
    }

    Campaign &campaign_;
    std::map<std::tuple<const Column *, const Source *, size_t>, Trial> ordinary_;
    std::set<std::string> hopeless_;
};
} // namespace

void sections::cliffs(Campaign &campaign)
{
    Cliffs cliffs(campaign);
    std::vector<Table::Column> titles{{"Input (100k / 1m)", 20}};
    for (const Column &column : columns)
        titles.push_back({column.name, 11});
    {
        Table table(titles);
        for (const Input &input : inputs) {
            Cells cells{input.name};
            int before = cliffs.cases;
            for (const Column &column : columns) {
                std::string small = cliffs.cell(input, column, 100'000);
                std::string large = cliffs.cell(input, column, 1'000'000);
                const char *between = small.empty() || large.empty() ? "" : " / ";
                cells.push_back(fmt::format("{}{}{}", small, between, large));
            }
            if (cliffs.cases > before)
                table.add(cells);
        }
    }
    if (cliffs.cases)
        fmt::print("{} of {} cases are within {}x.\n\n", cliffs.passes, cliffs.cases, limit);
}
