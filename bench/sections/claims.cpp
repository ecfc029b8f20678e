/// closeby against itself, or against a fixed limit.
#include "../campaign.h"

#include <cmath>

namespace
{
using namespace jobs;

/// A number drawn from a trial's first timing and its last.
struct Figure {
    double (*of)(const Timing &subject, const Timing &base);
    const char *unit;
    double Timing::*shown = &Timing::median;
};

constexpr Figure cost{[](auto &subject, auto &base) { return subject.median / base.median; }, "x"};
constexpr Figure speedup{[](auto &subject, auto &base) { return base.median / subject.median; },
                         "x"};
/// By the mean, so that work which is put off and done now and then still counts.
constexpr Figure saving{[](auto &subject, auto &base) { return base.mean / subject.mean; }, "x",
                        &Timing::mean};
constexpr Figure cost_per_item{
    [](auto &subject, auto &base) { return cost.of(subject, base) * base.items / subject.items; },
    "x"};
constexpr Figure nodes{
    [](auto &subject, auto &base) { return 1.0 * subject.stats.nodes / base.stats.nodes; }, "x"};
constexpr Figure milliseconds{[](auto &subject, auto &) { return subject.median * 1e3; }, " ms"};
constexpr Figure jitter{[](auto &subject, auto &) { return subject.p95 / subject.median; }, "x"};
constexpr Figure bytes{[](auto &subject, auto &) { return subject.bytes_per_item(); }, " B"};
constexpr Figure allocations{[](auto &subject, auto &) { return 1.0 * subject.allocations; }, ""};

struct Limit {
    enum { none, at_most, at_least } side;
    double value;
};

constexpr Limit no_limit{Limit::none};

constexpr Limit at_most(double value)
{
    return {Limit::at_most, value};
}

constexpr Limit at_least(double value)
{
    return {Limit::at_least, value};
}

/// A task, and how closeby is set up for it.
struct Use {
    Task task;
    Setup setup;
};

class Claims
{
  public:
    explicit Claims(Campaign &campaign) : campaign_(campaign) {}

    /// The campaign's setup, with a change.
    template <class Member, class Value> Setup with(Member Setup::*member, Value value) const
    {
        Setup setup = campaign_.setup;
        setup.*member = value;
        return setup;
    }

    Use use(const Job &job, const Source &source) const { return {{job, source}, campaign_.setup}; }

    /// Measures a subject and, if there is one, its base.
    void check(const std::string &label, const std::vector<Use> &uses, Figure figure, Limit limit,
               Effort effort = {.seconds = 0.3, .least_rounds = 5})
    {
        if (!campaign_.wants(label))
            return;
        std::vector<Entry> entries;
        entries.reserve(uses.size());
        for (const Use &use : uses)
            entries.push_back({use.task, entries.empty() ? "subject" : "base", library(use.setup)});
        Trial trial = campaign_.run(label, entries, effort);
        if (!trial)
            return table_.add({label, excuse(trial)});

        auto time = [&](size_t which) {
            const Timing &timing = trial.timings[which];
            return duration(timing.*figure.shown /
                            (uses[which].task.job.update == Update::none ? timing.asked : 1));
        };
        double value = figure.of(trial.timings.front(), trial.timings.back());
        Cells cells{label, time(0), uses.size() > 1 ? time(1) : "", number(value) + figure.unit};
        bool upper = limit.side == Limit::at_most;
        if (limit.side != Limit::none)
            cells.insert(cells.end(),
                         {fmt::format("{} {:g}{}", upper ? "≤" : "≥", limit.value, figure.unit),
                          verdict(upper ? value <= limit.value : value >= limit.value)});
        table_.add(cells);
    }

  private:
    Campaign &campaign_;
    Table table_{
        {{"Check", 66}, {"Time", 7}, {"Against", 7}, {"Figure", 7}, {"Target", 7}, {"Verdict", 8}}};
};

struct Named {
    std::string name;
    Job job;
    Source source;

    std::string label() const { return name + ", " + label_of(source); }
};

Named within(const char *recipe, size_t count)
{
    return {"all within", all_within, {recipe, count}};
}

Named nearest(const char *recipe, size_t count)
{
    return {"all 5 nearest", all_nearest(5), {recipe, count}};
}

Named box_pairs(const char *recipe, size_t count)
{
    return {"box pairs", pairs, {recipe, count}};
}

/// The share of items at which moving them costs as much as a rebuild, for each way to move.
void print_break_even(Campaign &campaign)
{
    constexpr double shares[] = {0.01, 0.03, 0.1, 0.3, 1};
    Table table({{"Cost of a move, in rebuilds", 38},
                 {"1%", 7},
                 {"3%", 6},
                 {"10%", 6},
                 {"30%", 5},
                 {"100%", 5},
                 {"Rebuilding wins from", 0}});
    for (uint32_t structure : {CLOSEBY_GRID, CLOSEBY_TREE})
        for (bool singly : {false, true}) {
            Source source{"crowd", 100'000};
            std::string label = fmt::format("{}, {}, {}", singly ? "singly" : "in a batch",
                                            structure_names[structure], label_of(source));
            if (!campaign.wants(label))
                continue;
            Setup setup = campaign.setup;
            setup.structure = structure;
            std::vector<Entry> entries{{{alone(Update::set), source}, "rebuild", library(setup)}};
            for (double share : shares)
                entries.push_back(
                    {{alone(Update::move, share, singly), source}, "move", library(setup)});
            Trial trial = campaign.run(label, entries, {.seconds = 1.5});
            if (!trial) {
                table.add({label, excuse(trial)});
                continue;
            }

            Cells cells{label};
            std::string break_even;
            double last_share = 0, last_cost = 0;
            for (size_t i = 0; i < std::size(shares); i++) {
                double rebuilds = trial.timings[i + 1].mean / trial.timings[0].mean;
                cells.push_back(number(rebuilds));
                if (rebuilds >= 1 && break_even.empty())
                    break_even = fmt::format(
                        "{:.0f}%", 100 * std::lerp(last_share, shares[i],
                                                   (1 - last_cost) / (rebuilds - last_cost)));
                last_share = shares[i];
                last_cost = rebuilds;
            }
            cells.push_back(break_even.empty() ? "never" : break_even);
            table.add(cells);
        }
}

void check_updates(Claims &claims)
{
    for (uint32_t structure : {CLOSEBY_GRID, CLOSEBY_TREE}) {
        std::string name = structure_names[structure];
        Setup fresh = claims.with(&Setup::structure, structure), aged = fresh;
        aged.aged = true;
        Source crowd{"crowd", 100'000};
        claims.check(
            "moving 1% is cheaper than a rebuild: " + name + ", crowd 100k",
            {{{alone(Update::move, 0.01), crowd}, fresh}, {{alone(Update::set), crowd}, fresh}},
            saving, at_least(10));

        for (Motion motion : {Motion::drift, Motion::reseed}) {
            Source plazas{.scene = "plazas", .count = 100'000, .motion = motion, .frames = 11};
            Task task{structure == CLOSEBY_GRID ? single(Query::within) : single(Query::nearest, 5),
                      plazas};
            std::string after = fmt::format(" after a million {}: {}, plazas 100k",
                                            motion == Motion::drift ? "steps" : "jumps", name);
            claims.check("query time" + after, {{task, aged}, {task, fresh}}, cost, at_most(1.2));
            if (structure == CLOSEBY_TREE)
                claims.check("nodes" + after, {{task, aged}, {task, fresh}}, nodes, at_most(1.2),
                             {0});
        }
    }

    auto hybrid = [&](size_t boxes, size_t roamed) { // Units roam the ground of this many boxes.
        Use use = claims.use(pairs, {.scene = "even",
                                     .count = 10'000,
                                     .radius = 1,
                                     .scale = std::sqrt(8.0 * roamed / 1e7)});
        use.task.still_boxes = boxes;
        return use;
    };
    for (size_t roamed : {10'000, 1'000'000})
        claims.check(fmt::format("hybrid: 10k units {} 1m boxes, against 10k boxes",
                                 roamed > 10'000 ? "spread over" : "in a corner of"),
                     {hybrid(1'000'000, roamed), hybrid(10'000, 10'000)}, cost, at_most(3));
}
} // namespace

void sections::scaling(Campaign &campaign)
{
    Claims claims(campaign);
    for (const char *recipe : {"crowd", "horde"})
        claims.check(
            fmt::format("time per item at 1m against 10k: all within, {}", recipe),
            {claims.use(all_within, {recipe, 1'000'000}), claims.use(all_within, {recipe, 10'000})},
            cost_per_item, at_most(1.6));

    for (const Named &row :
         {within("crowd", 1000), within("crowd", 10'000), within("crowd", 100'000),
          within("packed", 100'000), within("crowd", 1'000'000), within("fluid", 262'144),
          nearest("plazas", 1000), nearest("plazas", 100'000), box_pairs("boxes2d", 100'000)})
        claims.check("speed-up on two threads: " + row.label(),
                     {{{row.job, row.source}, claims.with(&Setup::threads, 2)},
                      {{row.job, row.source}, claims.with(&Setup::threads, 1)}},
                     speedup, at_least(row.source.count >= 100'000 ? 1.7 : 0.95));

    for (const Named &row :
         {within("crowd", 10'000), within("crowd", 1'000'000), nearest("plazas", 100'000)})
        claims.check("p95 against the median: " + row.label(), {claims.use(row.job, row.source)},
                     jitter, at_most(1.25), {.seconds = 0.4, .least_rounds = 40});

    const Effort settled{.seconds = 0, .settle = true};
    for (const Named &row :
         {within("crowd", 10'000), nearest("plazas", 100'000), box_pairs("boxes2d", 100'000)})
        claims.check("allocations in settled frames: " + row.label(),
                     {{{row.job, row.source}, claims.with(&Setup::counts_allocations, true)}},
                     allocations, at_most(0), settled);

    for (auto [row, most] : {std::pair{within("crowd", 10'000), 64},
                             {nearest("plazas", 10'000), 64},
                             {within("fluid", 10'000), 80},
                             {nearest("fluid", 10'000), 80},
                             {box_pairs("boxes2d", 10'000), 128},
                             {box_pairs("boxes3d", 10'000), 128}})
        claims.check("memory per item: " + row.label(), {claims.use(row.job, row.source)}, bytes,
                     at_most(most), settled);
}

void sections::crowds(Campaign &campaign)
{
    Claims claims(campaign);
    Setup two_threads = claims.with(&Setup::threads, 2);
    for (const char *recipe : {"crowd", "horde"}) {
        for (const Source &source : {Source{recipe, 10'000}, {recipe, 1'000'000}})
            claims.check(
                "a step against an all-within frame: " + label_of(source),
                {claims.use(crowd_step, source), claims.use(beside_step(all_within), source)}, cost,
                at_most(1.5));
        for (const Source &source :
             {Source{recipe, 1'000'000},
              {recipe, 2'000'000},
              {.scene = recipe, .count = 2'000'000, .motion = Motion::ordered}})
            claims.check(
                fmt::format("a step on two threads: {}, {}", label_of(source),
                            source.motion == Motion::ordered ? "nearly in order" : "shuffled"),
                {{{crowd_step, source}, two_threads}}, milliseconds, at_most(16),
                {.seconds = 0.5, .least_rounds = 10});
    }
}

void sections::updates(Campaign &campaign)
{
    {
        Claims claims(campaign);
        check_updates(claims);
    }
    print_break_even(campaign);
}

void sections::variants(Campaign &campaign)
{
    Claims claims(campaign);
    for (const Named &row :
         {nearest("islands", 100'000), nearest("spot", 200'000), nearest("line", 200'000)})
        claims.check("time per item against plazas 100k: " + row.label(),
                     {claims.use(row.job, row.source), claims.use(row.job, {"plazas", 100'000})},
                     cost_per_item, at_most(3));

    const char *straddles[] = {"center", "loose", "parent", "every"};
    for (const Named &row : {box_pairs("boxes2d", 100'000), box_pairs("boxes3d", 100'000),
                             Named{"in box", single(Query::in_box), {"boxes2d", 100'000}}})
        for (uint32_t straddle = CLOSEBY_STRADDLE_LOOSE; straddle < std::size(straddles);
             straddle++) {
            Use center{{row.job, row.source}, claims.with(&Setup::structure, CLOSEBY_TREE)},
                other = center;
            other.setup.straddle = straddle;
            claims.check(
                fmt::format("straddle {} against center: {}", straddles[straddle], row.label()),
                {other, center}, cost, no_limit, {.seconds = 0.2, .least_rounds = 2});
        }

    auto check_double = [&](const std::string &label, const Named &row, Source source) {
        source.wide = true;
        claims.check(label + row.label(),
                     {claims.use(row.job, source), claims.use(row.job, row.source)}, cost,
                     at_most(2));
    };
    for (const Named &row :
         {within("crowd", 10'000), within("fluid", 262'144), box_pairs("boxes2d", 100'000)})
        check_double("double against float: ", row, row.source);
    for (const Named &row : {within("packed", 100'000), nearest("packed", 100'000)}) {
        check_double("double against float: ", row, row.source);
        Source far{
            .scene = "packed", .count = 100'000, .radius = 1e-3, .scale = 1e-3, .shift = 1e9};
        check_double("double, millimetres at 1e9: ", row, far);
        far.split = 1e9;
        far.scale /= std::sqrt(2); // Each cluster has half the items, at the same density.
        check_double("double, two clusters 1e9 apart: ", row, far);
    }
}
