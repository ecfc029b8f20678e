/// The default structure against the best explicit choice, for the query that its hint favours.
#include "../campaign.h"

#include <algorithm>

namespace
{
constexpr double limit = 1.25;

struct Outcome {
    double ratio;
    Cells cells;
};

std::vector<Entry> choices(const Task &task, const Setup &base)
{
    std::vector<Entry> entries{{task, "default", library(base)}};
    auto add = [&](uint32_t structure, const std::string &detail, double cell_size,
                   uint32_t capacity) {
        Setup setup = base;
        setup.structure = structure;
        setup.cell_size = cell_size;
        setup.capacity = capacity;
        entries.push_back({task, structure_names[structure] + detail, library(setup)});
    };
    add(CLOSEBY_GRID, "", 0, 0);
    add(CLOSEBY_TREE, "", 0, 0);
    double reach = frames_of({task.source.scene, 1, 0})->front().reach();
    for (double radii : {2, 4})
        add(CLOSEBY_GRID, fmt::format(", cell {:g}", radii * reach), radii * reach, 0);
    for (uint32_t capacity : {8, 16, 32, 64})
        add(CLOSEBY_TREE, fmt::format(", capacity {}", capacity), 0, capacity);
    if (task.source.count <= 1000)
        add(CLOSEBY_SCAN, "", 0, 0);
    return entries;
}
} // namespace

void sections::defaults(Campaign &campaign)
{
    const std::vector points{"crowd", "packed", "islands", "plazas", "fluid"};
    const struct {
        std::string name;
        Job job;
        std::vector<const char *> scenes;
    } groups[] = {{"all within", jobs::all_within, points},
                  {"all 5 nearest", jobs::all_nearest(5), points},
                  {"box pairs", jobs::pairs, {"boxes2d", "boxes3d"}}};

    std::vector<Outcome> outcomes;
    for (const auto &[name, job, scenes] : groups)
        for (const char *recipe : scenes)
            for (size_t count : {100, 1000, 10'000, 100'000}) {
                Task task{job, {recipe, count}};
                std::string label = name + ", " + label_of(task.source);
                if (!campaign.wants(label))
                    continue;
                Trial trial = campaign.run(label, choices(task, campaign.setup),
                                           {.seconds = 0.15,
                                            .least_rounds = 7,
                                            .longest_turn = count > 10'000 ? 1U : 4U,
                                            .cut_off = 20});
                if (!trial) {
                    outcomes.push_back({1e9, {label, excuse(trial)}});
                    continue;
                }
                const Timing &ours = trial.timings[0],
                             &best = *fastest(std::span(trial.timings).subspan(1));
                double ratio = ours.median / best.median;
                outcomes.push_back(
                    {ratio,
                     {label, structure_names[ours.stats.structure], duration(ours.median),
                      best.name, duration(best.median), times(ratio), verdict(ratio <= limit)}});
            }
    if (outcomes.empty())
        return;

    std::ranges::sort(outcomes, std::greater(), &Outcome::ratio);
    fmt::print(
        "The default is within {}x of the best explicit choice in {} of {} cases. The worst:\n\n",
        limit,
        std::ranges::count_if(outcomes, [](auto &outcome) { return outcome.ratio <= limit; }),
        outcomes.size());
    Table table({{"Job", 28},
                 {"Default", 0},
                 {"Time", 7},
                 {"Best explicit", 17},
                 {"Time", 7},
                 {"Ratio", 6},
                 {"Verdict", 8}});
    for (const Outcome &outcome :
         std::span(outcomes).first(std::min(campaign.top, outcomes.size())))
        table.add(outcome.cells);
}
