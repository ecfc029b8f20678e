// Random updates, made to the model and to every subject.
#include "oracle/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static item new_item(trial *run, uint32_t shape)
{
    item made = place_item(&run->ground, shape, run->choices);
    made.id = run->next_id;
    run->next_id += run->id_step;
    made.layers = made.meets = ALL_LAYERS;
    if (!run->plain) {
        made.layers = (uint32_t)ONE_OF(run->choices, 1, 1, 1, 2, 2, 3, 6, ALL_LAYERS);
        made.meets = (uint32_t)ONE_OF(run->choices, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, 1, 6);
        if (one_in(run->choices, 50))
            made.layers = 1U << 31;
    }
    return made;
}

/// Its position is one that would be refused, were it read.
static void make_absent(item *row)
{
    row->layers = 0;
    row->min[0] = NAN;
}

void set_at_random(trial *run, uint32_t part, uint32_t count)
{
    run->step = "set";
    model *list = &run->parts[part];
    bool has_gaps = !run->plain && one_in(run->choices, 2);
    list->row_count = count;
    list->item_count = list->free_count = 0;
    for (item *row = list->rows; row < list->rows + count; row++) {
        *row = rounded_item(run->plan.in, new_item(run, list->shape));
        if (has_gaps && one_in(run->choices, 6))
            make_absent(row);
        list->item_count += row->layers != 0;
    }
    layout as = choose_layout(run, list->shape);
    as.plain = run->plain;
    EACH_SUBJECT (one, run) {
        // A twin with no past shows that earlier frames leave no mark.
        if (!run->plan.hybrid && (one - run->subjects) % 2 == 1) {
            closeby_index_destroy(one->index);
            create_index(one);
        }
        require_status(run, update_items(part_of(one, part), SET, list->rows, count, as),
                       CLOSEBY_OK);
    }
}

typedef struct change {
    uint32_t part;
    enum { INSERTION, MOVEMENT, REMOVAL } kind;
    item *items;
    uint32_t count;
    bool singly;
    bool plain; ///< An insert of consecutive ids, with no tags.
} change;

static closeby_status apply_singly(closeby_index *index, const change *made, const item *one)
{
    closeby_item single = single_item(one);
    if (made->kind == REMOVAL)
        return closeby_remove(index, one->id);
    return (made->kind == INSERTION ? closeby_insert : closeby_move)(index, one->id, &single);
}

static closeby_status apply_to(closeby_index *index, const change *made, layout as)
{
    closeby_status status = CLOSEBY_OK;
    if (made->singly) {
        for (uint32_t i = 0; i < made->count && status == CLOSEBY_OK; i++)
            status = apply_singly(index, made, &made->items[i]);
        return status;
    }
    if (made->kind != REMOVAL)
        return update_items(index, made->kind == INSERTION ? INSERT : MOVE, made->items,
                            made->count, as);
    uint32_t *ids = NEW(uint32_t, made->count);
    for (uint32_t i = 0; i < made->count; i++)
        ids[i] = made->items[i].id;
    status = closeby_remove_ids(index, ids, made->count);
    free(ids);
    return status;
}

static void apply(trial *run, const change *made, closeby_status expected)
{
    layout as = choose_layout(run, run->parts[made->part].shape);
    as.plain = made->plain;
    EACH_SUBJECT (one, run) {
        closeby_index *index = part_of(one, made->part);
        require_status(run, apply_to(index, made, as), expected);
        REQUIRE(run, (*closeby_index_message(index) == '\0') == (expected == CLOSEBY_OK),
                "the message is \"%s\"", closeby_index_message(index));
    }
}

static void insert_into(trial *run, const change *made, item *added)
{
    model *list = &run->parts[made->part];
    *added = new_item(run, list->shape);
    if (!made->plain && !made->singly && one_in(run->choices, 20)) {
        make_absent(added);
        return;
    }
    if (!made->plain && run->has_retired_id && one_in(run->choices, 2)) {
        added->id = run->retired_id;
        run->has_retired_id = false;
    }
    uint32_t row = list->free_count > 0 ? list->free_rows[--list->free_count] : list->row_count++;
    list->rows[row] = rounded_item(run->plan.in, *added);
    list->item_count++;
}

static item moved(trial *run, const item *row, bool far)
{
    item next = far ? place_item(&run->ground, row->shape, run->choices)
                    : nudge_item(&run->ground, *row, run->choices);
    next.id = row->id;
    next.layers = row->layers;
    next.meets = row->meets;
    return next;
}

static void remove_from(trial *run, model *list, item *row)
{
    run->retired_id = row->id;
    run->has_retired_id = true;
    list->free_rows[list->free_count++] = (uint32_t)(row - list->rows);
    list->item_count--;
    make_absent(row);
}

/// Updates the model, and leaves in `made` the input that does the same to an index.
static void plan_change(trial *run, change *made, uint32_t wanted)
{
    model *list = &run->parts[made->part];
    uint32_t far_share = (uint32_t)ONE_OF(run->choices, 1, 4, 1000);
    for (; made->count < wanted; made->count++) {
        item *next = &made->items[made->count];
        if (made->kind == INSERTION) {
            if (list->free_count == 0 && list->row_count == 2 * run->plan.count)
                return;
            insert_into(run, made, next);
            continue;
        }
        item *row = choose_item(run, made->part);
        if (!row)
            return;
        *next = moved(run, row, one_in(run->choices, far_share));
        if (made->kind == REMOVAL)
            remove_from(run, list, row);
        else if (!made->singly && one_in(run->choices, 20))
            make_absent(next);
        else
            *row = rounded_item(run->plan.in, *next);
    }
}

/// Spoils one input of a change, and says how it must be refused.
static closeby_status spoil(trial *run, const change *made, item *bad)
{
    uint32_t axis = choose(run->choices, run->plan.in.dims);
    uint32_t fault = made->kind == REMOVAL ? 0 : choose(run->choices, 4);
    if (fault == 0 && made->kind == INSERTION) {
        bad->id = choose_item(run, made->part)->id;
        return CLOSEBY_ERROR_DUPLICATE_ID;
    }
    if (fault == 0) {
        bad->id = run->next_id;
        return CLOSEBY_ERROR_UNKNOWN_ID;
    }
    if (fault == 1 && bad->shape != CLOSEBY_POINTS) {
        bad->radius = -1;
        bad->min[axis] = 2;
        bad->max[axis] = 1;
        return bad->shape == CLOSEBY_BOXES ? CLOSEBY_ERROR_INVERTED_BOX : CLOSEBY_ERROR_NEGATIVE;
    }
    double value = ONE_OF(run->choices, NAN, INFINITY, -INFINITY, 1.1e18, -3e38);
    bad->min[axis] = bad->max[axis] = value;
    return isfinite(value) ? CLOSEBY_ERROR_RANGE : CLOSEBY_ERROR_NOT_FINITE;
}

/// The model stays as it is, and later exams show whether the subjects did.
static void refuse_change(trial *run, change *made, uint32_t wanted)
{
    run->step = "a refused update";
    const model *list = &run->parts[made->part];
    if (made->singly)
        wanted = 1;
    for (uint32_t row = 0; row < list->row_count && made->count < wanted; row++) {
        if (list->rows[row].layers != 0)
            made->items[made->count++] = made->kind == INSERTION
                                             ? new_item(run, list->shape)
                                             : moved(run, &list->rows[row], true);
    }
    if (made->count > 0)
        apply(run, made, spoil(run, made, &made->items[choose(run->choices, made->count)]));
}

void update_at_random(trial *run)
{
    chooser *from = run->choices;
    uint32_t part = run->plan.hybrid && one_in(from, 4) ? STILL : MOVING;
    uint32_t count = run->plan.count;
    // Tags then arrive in an index that has none.
    run->plain &= !one_in(from, 200);
    if (one_in(from, 40)) {
        run->parts[part].shape = choose(from, 3);
        set_at_random(run, part, choose(from, count + 1));
        return;
    }
    uint32_t most = (uint32_t)ONE_OF(from, 1, 4, 4, count / 50.0, count / 8.0, count / 8.0, count);
    uint32_t wanted = 1 + choose(from, most + 1);
    change made = {.part = part, .kind = choose(from, 3), .items = NEW(item, wanted)};
    made.singly = one_in(from, 2);
    if (one_in(from, 10)) {
        refuse_change(run, &made, wanted);
    } else {
        run->step = (const char *[]){"insert", "move", "remove"}[made.kind];
        made.plain = made.kind == INSERTION && run->plain && one_in(from, 2);
        if (made.kind == INSERTION && run->parts[part].item_count == 0)
            run->parts[part].shape = choose(from, 3);
        plan_change(run, &made, wanted);
        if (made.count > 0)
            apply(run, &made, CLOSEBY_OK);
    }
    free(made.items);
}
