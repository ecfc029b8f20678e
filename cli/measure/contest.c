#include "measure/contest.h"

#include "measure/samples.h"
#include "search/index.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SPAN = 16, FEWEST_RUNS = 3, RUNS_FOR_P95 = 20, MOST_RUNS = 20000 };

static const double DEFAULT_SECONDS = 0.1;
/// A contender is hopeless once it has taken this many times the default's time, and a moment.
static const double HOPELESS_FACTOR = 10, HOPELESS_SECONDS = 0.3;
/// What a contender must gain on the default to be worth more options.
static const double CLEAR_GAIN = 1.05;

/// The answer that all must give, as a sum of hashes for each row.
typedef struct reference {
    uint64_t *digests;
    uint64_t found;
    double seconds;
} reference;

static contender *enter(contest *field, closeby_options options, uint32_t structure)
{
    contender *entry = &field->contenders[field->count++];
    options.structure = structure;
    *entry = (contender){.options = options};
    snprintf(entry->name, sizeof entry->name, "%s", structure_name(structure));
    return entry;
}

/// Sizes around the one that the grid would choose, rounded so that they are fit to paste.
static numbers sizes_to_try(closeby_options options, const items *set)
{
    double usual = options.radius;
    if (usual == 0) {
        options.structure = CLOSEBY_GRID;
        closeby_index *index = index_create(&options);
        index_fill(index, set);
        phrase rounded;
        snprintf(rounded.chars, sizeof rounded.chars, "%.2g", index_stats(index).cell_size);
        usual = strtod(rounded.chars, NULL);
        closeby_index_destroy(index);
    }
    // With no radius, the best size is less sure, and the range is wider.
    double step = options.radius > 0 ? 2 : 4;
    usual = fmin(usual, CLOSEBY_MAX_COORDINATE / (step * step));
    return (numbers){{usual / 2, usual, step * usual, step * step * usual}, 4};
}

contest contest_field(const settings *given, const workload *job, bool variety)
{
    const items *set = &job->frames[0].items;
    double hint = job->asked.kind == FIND_NEAREST ? NAN : job->asked.radius;
    closeby_options tree = index_options(given, set, hint);
    tree.cell_size = 0;
    closeby_options plain = index_options(&(settings){.team = given->team}, set, hint);
    bool any = given->structure == CLOSEBY_AUTO;

    contest field = {0};
    enter(&field, plain, CLOSEBY_AUTO);
    if (any || given->structure == CLOSEBY_SCAN || !variety)
        enter(&field, plain, CLOSEBY_SCAN);
    if (any || given->structure == CLOSEBY_GRID) {
        numbers sizes = given->cell_sizes;
        if (sizes.count == 0)
            sizes = variety ? sizes_to_try(plain, set) : (numbers){.count = 1};
        for (const double *size = sizes.values; size < sizes.values + sizes.count; size++) {
            contender *entry = enter(&field, plain, CLOSEBY_GRID);
            entry->options.cell_size = *size;
            if (*size > 0)
                snprintf(entry->name, sizeof entry->name, "grid, cell %g", *size);
        }
    }
    if (any || given->structure == CLOSEBY_TREE) {
        numbers sizes = given->capacities;
        if (sizes.count == 0)
            sizes = variety ? (numbers){{8, 16, 32, 64}, 4} : (numbers){.count = 1};
        for (const double *size = sizes.values; size < sizes.values + sizes.count; size++) {
            contender *entry = enter(&field, tree, CLOSEBY_TREE);
            entry->options.capacity = (uint32_t)*size;
            if (*size > 0)
                snprintf(entry->name, sizeof entry->name, "tree, capacity %.0f", *size);
        }
    }
    return field;
}

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15U;
    return value ^ value >> 29;
}

/// Structures may list a row in any order, except for the nearest.
static uint64_t digest_row(const closeby_view *view, size_t row, bool ordered)
{
    uint64_t digest = 0;
    for (size_t rank = 0; rank < view->spans[2 * row + 1]; rank++) {
        size_t at = view->spans[2 * row] + rank;
        double distance = view->distances64 ? view->distances64[at] : view->distances[at];
        uint64_t bits;
        memcpy(&bits, &distance, sizeof bits);
        digest += mix(mix(bits) + mix(((ordered ? (uint64_t)rank : 0) << 32) + view->ids[at] + 1));
    }
    return digest;
}

/// Answers frame 0 in growing ranges, since a call cannot be interrupted. The first contender sets
/// the reference, and each later one is checked against it for as long as there is hope.
static bool audition(const contender *entry, const closeby_index *index, const workload *job,
                     closeby_result *result, reference *truth)
{
    question asked = workload_question(job, 0);
    asked.flags = CLOSEBY_DISTANCES;
    stream answer = stream_start(index, &asked, result);
    answer.span = FIRST_SPAN;
    bool first = !truth->digests;
    if (first)
        truth->digests = allocate(answer.rows, sizeof *truth->digests);
    double limit = fmax(HOPELESS_SECONDS, HOPELESS_FACTOR * truth->seconds);
    double start = now();
    while (stream_next(&answer)) {
        for (uint32_t row = 0; row < answer.view.row_count; row++) {
            uint64_t digest = digest_row(&answer.view, row, asked.kind == FIND_NEAREST);
            uint64_t *expected = &truth->digests[answer.view.first_row + row];
            if (!first && digest != *expected)
                fail("%s and the default disagree on row %u. This is a bug in closeby", entry->name,
                     answer.view.first_row + row);
            *expected = digest;
        }
        truth->found += first ? answer.view.total : 0;
        if (truth->found > CLOSEBY_DEFAULT_MAX_ENTRIES)
            fail("the answer is past the limit of %u entries. Ask for less, or use --sample",
                 CLOSEBY_DEFAULT_MAX_ENTRIES);
        if (!first && now() - start > limit)
            return false;
    }
    truth->seconds = first ? now() - start : truth->seconds;
    return true;
}

/// Asks in one call, as a game would.
static void answer_whole(const closeby_index *index, const question *asked, closeby_result *result)
{
    stream answer = stream_start(index, asked, result);
    answer.span = answer.rows;
    answer.budget = CLOSEBY_DEFAULT_MAX_ENTRIES;
    while (stream_next(&answer))
        continue;
}

static void count_work(contender *entry, const closeby_index *index, const workload *job,
                       closeby_result *result)
{
    closeby_trace trace = {0};
    question asked = workload_question(job, 0);
    asked.trace = &trace;
    answer_whole(index, &asked, result);
    entry->candidates = trace.candidates_tested;
    entry->visited = trace.cells_visited;
}

typedef struct timings {
    samples build, query, frame;
} timings;

static void time_search(timings *times, closeby_index *index, const workload *job, uint32_t which,
                        closeby_result *result)
{
    question asked = workload_question(job, which);
    double start = now();
    index_fill(index, &job->frames[which].items);
    double built = now();
    answer_whole(index, &asked, result);
    double end = now();
    samples_add(&times->build, built - start);
    samples_add(&times->query, end - built);
    samples_add(&times->frame, end - start);
}

static void time_step(timings *times, closeby_index *index, const workload *job, uint32_t which,
                      items *agents)
{
    memcpy(agents->values, job->frames[which].items.values,
           agents->count * agents->dims * sizeof(float));
    double start = now();
    index_step(index, agents, NULL, job->asked.radius, 1.0 / CROWD_RATE);
    samples_add(&times->frame, now() - start);
}

static bool wants_more(const samples *frames, double seconds)
{
    if (frames->count < RUNS_FOR_P95)
        return frames->count < FEWEST_RUNS || frames->sum < 10 * seconds;
    return frames->sum < seconds && frames->count < MOST_RUNS;
}

static void time_frames(contender *entry, closeby_index *index, const workload *job,
                        closeby_result *result, double seconds)
{
    const items *model = &job->frames[0].items;
    items agents = items_like(model, job->step ? model->count : 0);
    timings times = {0};
    // The untimed step sizes the memory, as the audition did for a search.
    if (job->step) {
        time_step(&times, index, job, 0, &agents);
        samples_free(&times.frame);
        times.frame = (samples){0};
    }
    for (uint32_t run = 1; wants_more(&times.frame, seconds); run++) {
        if (job->step)
            time_step(&times, index, job, run % job->frame_count, &agents);
        else
            time_search(&times, index, job, run % job->frame_count, result);
    }
    entry->build = job->step ? NAN : samples_quantile(&times.build, 0.5);
    entry->query = job->step ? NAN : samples_quantile(&times.query, 0.5);
    entry->frame = samples_quantile(&times.frame, 0.5);
    entry->p95 = samples_quantile(&times.frame, 0.95);
    entry->mean = times.frame.sum / (double)times.frame.count;
    samples_free(&times.build);
    samples_free(&times.query);
    samples_free(&times.frame);
    free(agents.values);
}

void contest_run(contest *field, const settings *given, const workload *job, double done,
                 double share)
{
    reference truth = {0};
    closeby_result *result = result_create();
    for (uint32_t which = 0; which < field->count; which++) {
        progress("measuring", done + share * which / field->count);
        contender *entry = &field->contenders[which];
        if (entry->cut_off)
            continue;
        closeby_index *index = index_create(&entry->options);
        index_fill(index, &job->frames[0].items);
        entry->cut_off = !audition(entry, index, job, result, &truth);
        entry->stats = index_stats(index);
        if (!entry->cut_off) {
            count_work(entry, index, job, result);
            time_frames(entry, index, job, result,
                        given->seconds > 0 ? given->seconds : DEFAULT_SECONDS);
        }
        closeby_index_destroy(index);
    }
    field->items = job->frames[0].items.count;
    field->found = truth.found;
    closeby_result_destroy(result);
    free(truth.digests);
}

static bool is_about(uint64_t value, uint64_t other)
{
    return fabs((double)value - (double)other) <= 0.03 * (double)other;
}

/// Between two that built nearly the same structure, any difference in time is noise.
static bool is_twin(const contender *a, const contender *b)
{
    return a->stats.structure == b->stats.structure && is_about(a->stats.nodes, b->stats.nodes) &&
           is_about(a->candidates, b->candidates);
}

const contender *contest_winner(const contest *field)
{
    const contender *standard = field->contenders;
    const contender *best = standard;
    for (const contender *entry = standard; entry < standard + field->count; entry++)
        if (!entry->cut_off && entry->frame < best->frame && !is_twin(entry, standard))
            best = entry;
    return best->frame * CLEAR_GAIN < standard->frame ? best : standard;
}
