// within, pairs and nearest.
#include "commands/commands.h"
#include "search/index.h"
#include "search/listing.h"
#include "search/stream.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static void write_header(FILE *to, const dataset *data, const question *asked)
{
    if (data->grouped) {
        const layout *found = &data->table.layout;
        text name = texts_get(&found->names, found->columns.by);
        buffer field = {0};
        append_csv(&field, name.size > 0 ? name : text_of("group"));
        buffer_append(&field, ",", 1);
        fwrite(field.data, 1, field.size, to);
        free(field.data);
    }
    fputs(asked->kind == FIND_PAIRS ? "a,b" : "id,neighbor", to);
    fputs(asked->flags & CLOSEBY_DISTANCES ? ",distance\n" : "\n", to);
}

static question pose(const settings *given, search_kind kind, const dataset *asking)
{
    question asked = {
        .kind = kind, .radius = given->radius, .k = given->k, .flags = CLOSEBY_DISTANCES};
    bool sized = asking->all.shape != CLOSEBY_POINTS;
    if (isnan(given->radius) && kind == FIND_PAIRS && sized) {
        asked.radius = 0;
        asked.flags = 0;
    } else if (isnan(given->radius) && kind != FIND_NEAREST && !(given->queries && sized)) {
        fail_usage("say how far to search, as in --radius 1.5");
    }
    if (given->count_only)
        asked.flags = CLOSEBY_COUNT_ONLY;
    return asked;
}

/// Answers each group of `asking` from the same group of `searched`. Returns the lines' number.
static uint64_t answer_groups(const settings *given, question asked, dataset *asking,
                              dataset *searched, const output *out)
{
    double hint = asked.kind == FIND_NEAREST ? NAN : asked.radius;
    closeby_options options = index_options(given, &searched->all, hint);
    closeby_index *index = index_create(&options);
    closeby_result *result = result_create();
    listing lines = listing_open(out, &given->team, asking, searched);
    bool listing_to_terminal = !given->count_only && isatty(fileno(out->file));
    if (!given->count_only)
        write_header(out->file, asking, &asked);

    uint64_t total = 0;
    size_t rows_done = 0;
    for (uint32_t group = 0; group < dataset_group_count(asking); group++) {
        subset first = dataset_group(asking, group);
        subset second = asking == searched ? first : dataset_group_like(searched, &first);
        asked.queries = asking == searched ? NULL : &first.items;
        index_fill(index, &second.items);
        if (!searched->grouped)
            dataset_drop_values(searched);
        listing_select(&lines, &first, &second);
        for (stream answer = stream_start(index, &asked, result); stream_next(&answer);) {
            total += answer.view.total;
            if (!given->count_only)
                listing_write(&lines, &answer.view);
            if (!listing_to_terminal)
                progress("searching", (double)(rows_done + answer.done) / asking->all.count);
        }
        rows_done += first.items.count;
    }
    listing_close(&lines);
    closeby_result_destroy(result);
    closeby_index_destroy(index);
    return total;
}

static void search(const settings *given, search_kind kind)
{
    output out = output_open(given->out);
    dataset searched = dataset_load(given);
    dataset queries = {0};
    if (given->queries)
        queries =
            dataset_load_queries(given, &searched, kind == FIND_WITHIN && isnan(given->radius));
    dataset *asking = given->queries ? &queries : &searched;

    uint64_t total = answer_groups(given, pose(given, kind, asking), asking, &searched, &out);
    progress_clear();
    if (given->count_only)
        fprintf(out.file, "%" PRIu64 "\n", total);
    output_close(&out);
    dataset_free(&queries);
    dataset_free(&searched);
}

void run_within(const settings *given)
{
    search(given, FIND_WITHIN);
}

void run_pairs(const settings *given)
{
    search(given, FIND_PAIRS);
}

void run_nearest(const settings *given)
{
    if (given->k == 0)
        fail_usage("say how many to find, as in -k 5");
    search(given, FIND_NEAREST);
}
