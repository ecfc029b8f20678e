#include "measure.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <list>
#include <numeric>
#include <random>
#include <system_error>

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

double seconds_now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

const Timing *fastest(std::span<const Timing> timings)
{
    return timings.empty() ? nullptr : &*std::ranges::min_element(timings, {}, &Timing::median);
}

namespace
{
double quantile(std::vector<double> values, double share)
{
    std::ranges::sort(values);
    double position = share * (values.size() - 1);
    size_t below = position;
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                     position - below);
}

struct Runner {
    const Entry *entry;
    const Workload *workload;
    std::unique_ptr<Contender> contender;
    std::vector<double> updates, queries, totals;
    uint64_t entries = 0, warm_allocations = 0;
    Items copy; ///< For a job with warm input.

    bool tunes_with(const Runner &other) const
    {
        return workload == other.workload && entry->name == other.entry->name;
    }

    void run(const Frame &frame)
    {
        if (!entry->task.job.warm_input)
            return time(frame);
        if (copy.count() != frame.items->count())
            copy = *frame.items;
        copy.lower.narrow = frame.items->lower.narrow;
        time({&copy, frame.probes});
    }

    void time(const Frame &frame)
    {
        contender->stage(frame);
        double start = seconds_now();
        contender->update(frame);
        double middle = seconds_now();
        contender->ask(frame);
        double end = entry->task.job.only_checks ? middle : seconds_now();
        updates.push_back(middle - start);
        queries.push_back(end - middle);
        totals.push_back(end - start);
    }

    Digest digest(const Frame &frame) const
    {
        Digest digest(entry->task.job, frame);
        contender->report(digest);
        return digest;
    }

    Timing timing() const
    {
        Timing timing{.median = quantile(totals, 0.5),
                      .p95 = quantile(totals, 0.95),
                      .mean = std::reduce(totals.begin(), totals.end()) / totals.size(),
                      .update = quantile(updates, 0.5),
                      .query = quantile(queries, 0.5),
                      .items =
                          std::ranges::max_element(workload->frames(), {}, &Items::count)->count(),
                      .asked = workload->asked(),
                      .entries = entries,
                      .allocations = contender->allocations() - warm_allocations,
                      .stats = contender->stats()};
        entry->name.copy(timing.name, sizeof timing.name - 1);
        return timing;
    }
};

class Race
{
  public:
    Race(const std::vector<Entry> &entries, const Effort &effort, uint64_t seed)
        : effort_(effort), random_(seed)
    {
        for (const Entry &entry : entries) {
            auto known = std::ranges::find(workloads_, entry.task, &Workload::task);
            Workload &workload =
                known == workloads_.end() ? workloads_.emplace_back(entry.task) : *known;
            runners_.push_back({&entry, &workload, entry.make(workload)});
        }
    }

    std::vector<Timing> run()
    {
        size_t frames = workloads_.front().frames().size();
        rounds(effort_.seconds / 3, effort_.settle ? 1 + frames / turn(workloads_.front()) : 1);
        keep_best_tunings();
        rounds(effort_.seconds * 2 / 3, effort_.least_rounds);
        std::vector<Timing> timings;
        for (const Runner &runner : runners_)
            timings.push_back(runner.timing());
        return timings;
    }

  private:
    /// Contenders get the same frames, so a short turn would train the branch predictor for the
    /// next one that runs the same code.
    size_t turn(const Workload &workload) const
    {
        size_t runs = std::clamp<size_t>(400'000 / workload.asked(), 1, effort_.longest_turn);
        size_t least = std::min<size_t>((effort_.least_work - 1) / workload.work() + 1, 256);
        return runners_.size() > 1 ? std::max(runs, least) : runs;
    }

    void rounds(double seconds, size_t least)
    {
        double end = seconds_now() + seconds;
        std::vector<Workload *> order;
        for (Workload &workload : workloads_)
            order.push_back(&workload);
        for (size_t round = 0; round < least || seconds_now() < end; round++) {
            std::ranges::shuffle(order, random_);
            for (Workload *workload : order)
                take_turns(*workload);
        }
    }

    void take_turns(Workload &workload)
    {
        std::vector<Frame> frames(turn(workload));
        std::ranges::generate(frames, [&] { return workload.next(); });
        std::vector<Runner *> order;
        for (Runner &runner : runners_)
            if (runner.workload == &workload)
                order.push_back(&runner);
        // Each leaves the caches warm for the next, so none may always follow the same one.
        std::ranges::shuffle(order, random_);

        std::vector<Digest> expected;
        for (Runner *runner : order)
            for (size_t i = 0; i < frames.size(); i++) {
                runner->run(frames[i]);
                if (!warm_ && runner->totals.size() == 1)
                    runner->entries = runner->digest(frames[i]).entries();
                if (runner != order[0])
                    agree(*order[0], *runner, expected[i].difference(runner->digest(frames[i])));
                else if (order.size() > 1)
                    expected.push_back(runner->digest(frames[i]));
            }
    }

    static void agree(const Runner &first, const Runner &second, const std::string &difference)
    {
        if (!difference.empty())
            throw std::runtime_error(first.entry->name + " and " + second.entry->name +
                                     " disagree: " + difference);
    }

    void keep_best_tunings()
    {
        for (auto kept = runners_.begin(); kept != runners_.end(); ++kept) {
            for (auto other = std::next(kept);
                 other != runners_.end() && other->tunes_with(*kept);) {
                if (quantile(other->totals, 0.5) < quantile(kept->totals, 0.5))
                    std::swap(*kept, *other);
                other = runners_.erase(other);
            }
            kept->updates = kept->queries = kept->totals = {};
            kept->warm_allocations = kept->contender->allocations();
        }
        warm_ = true;
    }

    Effort effort_;
    std::mt19937_64 random_;
    std::list<Workload> workloads_;
    std::list<Runner> runners_;
    bool warm_ = false;
};

/// What the child hands back, through shared memory.
struct Mailbox {
    char problem[256];
    size_t count;
    Timing timings[64];
};

[[noreturn]] void run_child(const std::vector<Entry> &entries, const Effort &effort, uint64_t seed,
                            Mailbox &mailbox)
{
    // Processor time, so that a busy machine cuts nothing off. The alarm is for a deadlock.
    double limit = effort.cut_off + effort.seconds * closeby_core_count();
    itimerval timer{.it_value = {time_t(limit), suseconds_t(std::fmod(limit, 1) * 1e6)}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    alarm(20 * std::ceil(limit));
    try {
        std::vector<Timing> timings = Race(entries, effort, seed).run();
        mailbox.count = std::min(timings.size(), std::size(mailbox.timings));
        std::copy_n(timings.begin(), mailbox.count, mailbox.timings);
    } catch (const std::exception &error) {
        std::snprintf(mailbox.problem, sizeof mailbox.problem, "%s", error.what());
    }
    _exit(0);
}
} // namespace

Trial measure(const std::vector<Entry> &entries, const Effort &effort, uint64_t seed)
{
    for (const Entry &entry : entries) // Made here, scenes stay in the cache for the next trial.
        frames_of(entry.task.source);

    static void *shared =
        mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        throw std::system_error(errno, std::generic_category(), "cannot map memory");
    Mailbox &mailbox = *new (shared) Mailbox{};

    int status = 0;
    pid_t child = fork();
    if (child == 0)
        run_child(entries, effort, seed, mailbox);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot run a trial");

    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        return {Trial::cut_off, "cut off"};
    if (WIFSIGNALED(status))
        return {Trial::failed, strsignal(WTERMSIG(status))};
    if (mailbox.count == 0)
        return {Trial::failed, mailbox.problem};
    return {Trial::finished, "", {mailbox.timings, mailbox.timings + mailbox.count}};
}
