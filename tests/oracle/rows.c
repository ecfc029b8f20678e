// Exams of the queries that give a row of ids: single ones, and batches.
#include "oracle/exam.h"
#include "support/digest.h"

#include <stdlib.h>

/// What a batch must give.
typedef struct expectation {
    question_kind kind;
    closeby_query query;
    uint32_t row_count;
    answer *rows; ///< Filled where is_sampled.
} expectation;

static bool takes_any_hit(const closeby_query *query)
{
    return query->flags & CLOSEBY_ANY_HIT;
}

static size_t right_count(const closeby_query *query, const answer *right)
{
    return takes_any_hit(query) && right->count > 1 ? 1 : right->count;
}

static likeness likeness_for(question_kind kind, const closeby_query *query)
{
    if (takes_any_hit(query))
        return SUBSET;
    return is_ordered(kind) ? SAME_ORDER : SAME_SET;
}

static void free_expectation(expectation *made)
{
    for (uint32_t row = 0; row < made->row_count; row++)
        free_answer(&made->rows[row]);
    free(made->rows);
}

// ---- Batches ------------------------------------------------------------------------------------

static void choose_range(trial *run, expectation *of)
{
    if (of->row_count == 0 || !one_in(run->choices, 4))
        return;
    of->query.first_row = choose(run->choices, of->row_count);
    of->query.row_count = choose(run->choices, of->row_count - of->query.first_row + 1);
}

static bool is_asked(const expectation *of, uint32_t row)
{
    uint32_t first = of->query.first_row;
    return row >= first &&
           row < (of->query.row_count ? first + of->query.row_count : of->row_count);
}

/// Returns the count, which without ids is all there is.
static uint32_t read_row(const trial *run, const closeby_result *result, uint32_t row,
                         uint32_t flags, answer *said)
{
    uint32_t count;
    const uint32_t *ids = closeby_result_row(result, row, &count);
    closeby_view distances = {.distances = closeby_result_distances(result, row),
                              .distances64 = closeby_result_distances64(result, row)};
    said->count = 0;
    if (count == 0)
        return 0;
    bool wanted = flags & CLOSEBY_DISTANCES;
    REQUIRE(run, !ids == !!(flags & CLOSEBY_COUNT_ONLY), "row %u has ids, or lacks them", row);
    REQUIRE(run,
            !!distances.distances == (wanted && !run->plan.in.doubles) &&
                !!distances.distances64 == (wanted && run->plan.in.doubles),
            "row %u has the wrong kind of distances", row);
    for (uint32_t i = 0; ids && i < count; i++)
        add_hit(said, (hit){.id = ids[i], .distance = view_distance(&distances, i)});
    return count;
}

static void check_rows(const trial *run, subject *one, const expectation *of)
{
    const closeby_query *query = &of->query;
    bool with_distances = query->flags & CLOSEBY_DISTANCES;
    answer said = {0};
    uint64_t total = 0;
    for (uint32_t row = 0; row <= of->row_count; row++) {
        uint32_t count = read_row(run, one->result, row, query->flags, &said);
        total += count;
        uint64_t set = takes_any_hit(query) ? 0 : digest_of_set(&said, with_distances);
        one->sets_digest = scramble(one->sets_digest + set + count);
        REQUIRE(run, count == 0 || is_asked(of, row), "row %u was not asked for", row);
        if (!is_asked(of, row) || !is_sampled(run, row))
            continue;
        const answer *right = &of->rows[row];
        if (!(query->flags & CLOSEBY_COUNT_ONLY))
            compare(run, row, &said, right, likeness_for(of->kind, query), with_distances);
        REQUIRE(run, count == right_count(query, right), "row %u counts %u, not %u", row, count,
                (uint32_t)right_count(query, right));
    }
    REQUIRE(run, closeby_result_total(one->result) == total, "the total is not that of the rows");
    REQUIRE(run, !query->trace || query->trace->candidates_tested >= total, "untested hits");
    digest_result(&one->bytes_digest, one->result);
    free_answer(&said);
}

void examine_all(trial *run, question_kind kind)
{
    const model *list = &run->parts[MOVING];
    question asked = choose_pattern(run, kind);
    asked.from_item = true;
    expectation of = {kind, asked.query, list->row_count, NEW(answer, list->row_count)};
    closeby_trace trace;
    choose_batch_options(run, &of.query, &trace);
    choose_range(run, &of);
    for (uint32_t row = 0; row < list->row_count; row++) {
        asked.from = list->rows[row];
        if (asked.from.layers != 0 && is_asked(&of, row) && is_sampled(run, row))
            of.rows[row] = right_answer(run, &asked);
    }
    EACH_SUBJECT (one, run) {
        trace = (closeby_trace){0};
        require_status(run,
                       kind == WITHIN
                           ? closeby_all_within(one->index, asked.radius, &of.query, one->result)
                           : closeby_all_nearest(one->index, asked.k, &of.query, one->result),
                       CLOSEBY_OK);
        check_rows(run, one, &of);
    }
    free_expectation(&of);
}

// ---- Single queries -----------------------------------------------------------------------------

enum { GUARD = 0x5AFE, TRACE_ROOM = 4096 };

static void check_trace(const trial *run, const closeby_trace *trace, const answer *said)
{
    REQUIRE(run, trace->candidates_tested >= said->count, "more hits than candidates");
    for (size_t i = 0; i < said->count && i < 8 && trace->candidates_tested <= TRACE_ROOM; i++) {
        size_t at = 0;
        while (at < trace->candidates_tested && trace->candidates[at] != said->hits[i].id)
            at++;
        REQUIRE(run, at < trace->candidates_tested, "a hit is not among the candidates");
    }
}

typedef struct single {
    question asked;
    uint32_t capacity;
    bool with_distances, traced;
} single;

static single choose_single(trial *run, const question *asked, const answer *right)
{
    single made = {*asked, (uint32_t)right->count + choose(run->choices, 20), true, false};
    if (is_ordered(asked->kind)) {
        made.capacity = asked->k > 0 ? asked->k : made.capacity + 1;
    } else {
        made.with_distances = one_in(run->choices, 2);
        if (one_in(run->choices, 4))
            made.capacity = choose(run->choices, (uint32_t)right->count + 1);
    }
    made.traced = one_in(run->choices, 6);
    return made;
}

static void check_single(const trial *run, subject *one, uint32_t row, single how,
                         const answer *right)
{
    static uint32_t candidates[TRACE_ROOM];
    closeby_cell cells[2];
    closeby_trace trace = {0, 0, candidates, TRACE_ROOM, cells, COUNT_OF(cells)};
    how.asked.query.trace = how.traced ? &trace : NULL;
    uint32_t *ids = NEW(uint32_t, how.capacity + 1);
    double *distances = NEW(double, how.capacity + 1);
    distances[how.capacity] = ids[how.capacity] = GUARD;

    closeby_hits hits = {ids, how.with_distances ? distances : NULL, how.capacity, UINT32_MAX};
    require_status(run, ask_singly(one->index, &how.asked, &hits), CLOSEBY_OK);
    REQUIRE(run, ids[how.capacity] == GUARD && distances[how.capacity] == GUARD,
            "single query %u wrote past its buffer", row);

    answer said = {0};
    for (uint32_t i = 0; i < hits.count && i < how.capacity; i++) {
        double distance = how.with_distances ? distances[i] : 0;
        add_hit(&said, (hit){.id = ids[i], .distance = distance});
        digest_word(&one->bytes_digest, ids[i]);
    }
    const closeby_query *query = &how.asked.query;
    likeness like = hits.count > how.capacity ? SUBSET : likeness_for(how.asked.kind, query);
    compare(run, row, &said, right, like, how.with_distances);
    REQUIRE(run, hits.count == right_count(query, right), "single query %u counts %u, not %u", row,
            hits.count, (uint32_t)right_count(query, right));
    if (how.traced)
        check_trace(run, &trace, &said);
    free_answer(&said);
    free(distances);
    free(ids);
}

void examine_shapes(trial *run, question_kind kind)
{
    uint32_t count = run->plan.questions - choose(run->choices, run->plan.questions / 2 + 1);
    question pattern = choose_pattern(run, kind);
    expectation of = {kind, pattern.query, count, NEW(answer, count)};
    question *questions = NEW(question, count);
    uint32_t *skip_ids = NEW(uint32_t, count);
    bool one_radius = kind == WITHIN && one_in(run->choices, 3);
    if (!(pattern.query.flags & CLOSEBY_SKIP_ID) && one_in(run->choices, 3))
        of.query.skip_ids = skip_ids;

    for (uint32_t row = 0; row < count; row++) {
        question *asked = &questions[row];
        *asked = choose_question(run, &pattern);
        asked->radius = one_radius ? pattern.radius : asked->radius;
        skip_ids[row] = choose_id(run);
        if (!is_sampled(run, row))
            continue;
        of.rows[row] = right_answer(run, asked);
        if (of.query.skip_ids) {
            skip_ids[row] = of.rows[row].count > 0 ? (uint32_t)of.rows[row].hits->id : 0;
            asked->query.skip_id = skip_ids[row];
            asked->query.flags |= CLOSEBY_SKIP_ID;
            free_answer(&of.rows[row]);
            of.rows[row] = right_answer(run, asked);
        }
        single how = choose_single(run, asked, &of.rows[row]);
        EACH_SUBJECT (one, run)
            check_single(run, one, row, how, &of.rows[row]);
    }

    run->step = (const char *[]){"batch_within",    "batch_nearest", "batch_in_box",
                                 "batch_in_planes", "batch_in_cone", "batch_cast"}[kind];
    batch all = make_batch(run, questions, count);
    closeby_trace trace;
    choose_batch_options(run, &of.query, &trace);
    choose_range(run, &of);
    EACH_SUBJECT (one, run) {
        trace = (closeby_trace){0};
        require_status(run, ask_batch(one->index, &all, &of.query, one->result), CLOSEBY_OK);
        check_rows(run, one, &of);
    }
    free_batch(&all);
    free(skip_ids);
    free(questions);
    free_expectation(&of);
}
