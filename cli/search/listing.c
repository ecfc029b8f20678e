#include "search/listing.h"

#include "base/number.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 19, BLOCKS_PER_THREAD = 8 };

/// A place in an answer: an entry of a row. Pairs all count as row 0.
typedef struct cursor {
    uint32_t row;
    size_t entry;
} cursor;

/// A run of lines, for one thread to make.
typedef struct block {
    cursor from;
    size_t lines;
    buffer bytes;
} block;

typedef struct batch {
    block *blocks;
    uint32_t count;
} batch;

/// While the threads make one batch, the first of them writes the batch before.
typedef struct relay {
    const listing *lines;
    const closeby_view *view;
    batch *making, *writing;
    int error;
} relay;

static id_column column_for(const dataset *data)
{
    id_column column = {.longest = NUMBER_ROOM};
    buffer field = {0};
    for (size_t row = 0; row < texts_count(&data->table.ids); row++) {
        field.size = 0;
        append_csv(&field, texts_get(&data->table.ids, row));
        texts_add(&column.labels, (text){field.data, field.size});
        column.longest = larger(column.longest, field.size);
    }
    free(field.data);
    return column;
}

static uint32_t blocks_in_batch(const listing *lines)
{
    return BLOCKS_PER_THREAD * lines->team->count;
}

listing listing_open(const output *out, const workers *team, const dataset *first,
                     const dataset *second)
{
    listing lines = {.out = out, .team = team, .batches = allocate(2, sizeof(batch))};
    lines.first = column_for(first);
    lines.second = first == second ? lines.first : column_for(second);
    for (int which = 0; which < 2; which++)
        lines.batches[which].blocks = allocate(blocks_in_batch(&lines), sizeof(block));
    return lines;
}

void listing_select(listing *lines, const subset *first, const subset *second)
{
    lines->first.rows = first->rows;
    lines->second.rows = second->rows;
    lines->prefix.size = 0;
    if (first->name.size > 0) {
        append_csv(&lines->prefix, first->name);
        buffer_append(&lines->prefix, ",", 1);
    }
}

static size_t longest_line(const listing *lines)
{
    return lines->prefix.size + lines->first.longest + lines->second.longest + NUMBER_ROOM + 3;
}

static char *write_id(char *to, const id_column *column, uint32_t item)
{
    uint32_t row = column->rows ? column->rows[item] : item;
    if (column->labels.ends.size == 0)
        return number_write_whole(to, row);
    text label = texts_get(&column->labels, row);
    memcpy(to, label.start, label.size);
    return to + label.size;
}

static char *write_line(char *to, const listing *lines, uint32_t first, uint32_t second,
                        const double *distance)
{
    if (lines->prefix.size > 0)
        memcpy(to, lines->prefix.data, lines->prefix.size);
    to = write_id(to + lines->prefix.size, &lines->first, first);
    *to++ = ',';
    to = write_id(to, &lines->second, second);
    if (distance) {
        *to++ = ',';
        to = number_write(to, *distance);
    }
    *to++ = '\n';
    return to;
}

static size_t row_size(const closeby_view *view, uint32_t row)
{
    return view->row_count > 0 ? view->spans[2 * (size_t)row + 1] : view->total;
}

static void make_block(const listing *lines, const closeby_view *view, block *run)
{
    run->bytes.size = 0;
    buffer_reserve(&run->bytes, run->lines * longest_line(lines));
    char *to = run->bytes.data;
    cursor at = run->from;
    for (size_t left = run->lines; left > 0; left--, at.entry++) {
        while (at.entry == row_size(view, at.row))
            at = (cursor){at.row + 1, 0};
        bool pairs = view->row_count == 0;
        size_t entry = pairs ? at.entry : view->spans[2 * (size_t)at.row] + at.entry;
        to = write_line(to, lines, pairs ? view->ids[2 * entry] : view->first_row + at.row,
                        view->ids[pairs ? 2 * entry + 1 : entry],
                        view->distances64 ? &view->distances64[entry] : NULL);
    }
    run->bytes.size = (size_t)(to - (char *)run->bytes.data);
}

static void run_leg(void *context, uint32_t piece)
{
    relay *work = context;
    uint32_t writers = work->writing->count > 0;
    if (piece >= writers) {
        make_block(work->lines, work->view, &work->making->blocks[piece - writers]);
        return;
    }
    for (uint32_t which = 0; which < work->writing->count && !work->error; which++) {
        const buffer *bytes = &work->writing->blocks[which].bytes;
        if (fwrite(bytes->data, 1, bytes->size, work->lines->out->file) < bytes->size)
            work->error = errno;
    }
}

static cursor advance(const closeby_view *view, cursor at, size_t entries)
{
    at.entry += entries;
    for (; at.entry > row_size(view, at.row); at.row++)
        at.entry -= row_size(view, at.row);
    return at;
}

void listing_write(listing *lines, const closeby_view *view)
{
    size_t lines_in_block = 1 + BLOCK_BYTES / longest_line(lines);
    relay work = {lines, view, &lines->batches[0], &lines->batches[1], 0};
    work.writing->count = 0;
    cursor at = {0, 0};
    for (size_t left = view->total; left > 0 || work.writing->count > 0;) {
        batch *making = work.making;
        for (making->count = 0; left > 0 && making->count < blocks_in_batch(lines);) {
            block *run = &making->blocks[making->count++];
            run->from = at;
            run->lines = smaller(left, lines_in_block);
            at = advance(view, at, run->lines);
            left -= run->lines;
        }
        workers_run(lines->team, run_leg, &work, making->count + (work.writing->count > 0));
        if (work.error)
            output_fail(lines->out, work.error);
        work.making = work.writing;
        work.writing = making;
    }
}

void listing_close(listing *lines)
{
    for (int which = 0; which < 2; which++) {
        for (uint32_t run = 0; run < blocks_in_batch(lines); run++)
            free(lines->batches[which].blocks[run].bytes.data);
        free(lines->batches[which].blocks);
    }
    free(lines->batches);
    if (lines->second.labels.ends.data != lines->first.labels.ends.data)
        texts_free(&lines->second.labels);
    texts_free(&lines->first.labels);
    free(lines->prefix.data);
}
