// Exams of the queries that give pairs.
#include "oracle/exam.h"
#include "support/digest.h"

static uint64_t pair_id(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/// Adds the pairs that have a sampled item of `firsts` first, and an item of `seconds` second.
static void add_pairs(const trial *run, const question *asked, const model *firsts,
                      const model *seconds, bool one_index, answer *found)
{
    space in = run->plan.in;
    closeby_query first_filter = asked->query;
    first_filter.flags = one_index ? first_filter.flags : 0;
    for (const item *a = firsts->rows; a < firsts->rows + firsts->row_count; a++) {
        if (!passes_filter(&first_filter, a) || !is_sampled(run, a->id))
            continue;
        for (const item *b = seconds->rows; b < seconds->rows + seconds->row_count; b++) {
            if ((one_index && a->id >= b->id) || !passes_filter(&asked->query, b) ||
                !(a->meets & b->layers) || !(b->meets & a->layers))
                continue;
            double distance = root(in, squared_distance(in, a, b));
            if (distance <= rounded(in, asked->radius))
                add_hit(found, (hit){.id = pair_id(a->id, b->id), .distance = distance});
        }
    }
}

/// Keeps the sampled pairs, and returns the total.
static uint64_t read_pairs(const trial *run, subject *one, uint32_t flags, answer *said)
{
    size_t count;
    const uint32_t *ids = closeby_result_pairs(one->result, &count);
    closeby_view distances = {.distances = closeby_result_distances(one->result, 0),
                              .distances64 = closeby_result_distances64(one->result, 0)};
    uint64_t total = closeby_result_total(one->result);
    REQUIRE(run, count == (flags & CLOSEBY_COUNT_ONLY ? 0 : total), "the total is not as stored");
    for (size_t i = 0; i < count; i++) {
        hit found = {pair_id(ids[2 * i], ids[2 * i + 1]), view_distance(&distances, i), 0};
        one->sets_digest += digest_of_set(&(answer){&found, 1, 1}, true);
        if (is_sampled(run, ids[2 * i]))
            add_hit(said, found);
    }
    one->sets_digest += total;
    digest_result(&one->bytes_digest, one->result);
    return total;
}

/// Asks for the pairs of the subjects of `run`, with those of `other` if it is not NULL.
static void check_pairs(trial *run, const trial *other, question asked, const answer *right)
{
    closeby_trace trace;
    closeby_query *query = &asked.query;
    choose_batch_options(run, query, &trace);
    uint32_t rows = run->parts[MOVING].row_count;
    uint32_t piece = one_in(run->choices, 4) ? rows / 4 + 1 + choose(run->choices, rows + 1) : rows;
    EACH_SUBJECT (one, run) {
        answer said = {0};
        uint64_t total = 0;
        query->first_row = 0;
        do {
            query->row_count = query->first_row + piece < rows ? piece : 0;
            const closeby_index *second = other ? other->subjects[one - run->subjects].index : NULL;
            require_status(
                run,
                second ? closeby_pairs_between(one->index, second, asked.radius, query, one->result)
                       : closeby_pairs(one->index, asked.radius, query, one->result),
                CLOSEBY_OK);
            total += read_pairs(run, one, query->flags, &said);
            query->first_row += piece;
        } while (query->first_row < rows);

        if (!(query->flags & CLOSEBY_COUNT_ONLY))
            compare(run, 0, &said, right, SAME_SET, query->flags & CLOSEBY_DISTANCES);
        REQUIRE(run, run->plan.sampling > 1 || total == right->count, "%u pairs, not %u",
                (uint32_t)total, (uint32_t)right->count);
        free_answer(&said);
    }
}

static question choose_pair_question(trial *run)
{
    question asked = choose_pattern(run, WITHIN);
    asked.radius = one_in(run->choices, 4) ? 0 : asked.radius;
    return asked;
}

void examine_pairs(trial *run)
{
    question asked = choose_pair_question(run);
    answer right = {0};
    add_pairs(run, &asked, &run->parts[MOVING], &run->parts[MOVING], true, &right);
    add_pairs(run, &asked, &run->parts[MOVING], &run->parts[STILL], true, &right);
    add_pairs(run, &asked, &run->parts[STILL], &run->parts[MOVING], true, &right);
    check_pairs(run, NULL, asked, &right);
    free_answer(&right);
}

void examine_pairs_between(trial *run)
{
    plan second = run->plan;
    second.shape = choose(run->choices, 3);
    second.hybrid = one_in(run->choices, 4);
    second.count = choose(run->choices, second.count / 2 + 1);
    trial other;
    begin_trial_on(&other, second, run->ground, run->choices);

    question asked = choose_pair_question(run);
    asked.query.skip_id = choose_id(&other);
    answer right = {0};
    add_pairs(run, &asked, &run->parts[MOVING], &other.parts[MOVING], false, &right);
    add_pairs(run, &asked, &run->parts[MOVING], &other.parts[STILL], false, &right);
    check_pairs(run, &other, asked, &right);
    free_answer(&right);
    end_trial(&other);
}
