// Set, insert, move and remove: the bookkeeping of ids. The engine does the geometry.
#include "updates.h"

/// The other part of a hybrid, if an id between these two could be in it.
static const cb_roster *rival_of(const closeby_index *index, uint32_t least, uint32_t greatest)
{
    const closeby_index *other = index->still ? index->still : index->owner;
    if (!other || !other->roster.items)
        return NULL;
    const cb_roster *rival = &other->roster;
    return least <= rival->greatest_id && greatest >= rival->least_id ? rival : NULL;
}

static closeby_status check_rival(closeby_index *index, const cb_roster *rival,
                                  const cb_input *input)
{
    for (uint32_t row = 0; rival && row < input->count; row++)
        if (cb_is_present(input, row) && cb_roster_find(rival, cb_read_id(input, row)) != CB_NO_ROW)
            return cb_fail_at(&index->message, CLOSEBY_ERROR_DUPLICATE_ID,
                              "still and moving items need different ids (see first_id), but row",
                              row);
    return CLOSEBY_OK;
}

closeby_status cb_set(closeby_index *index, const cb_input *input, cb_purpose purpose)
{
    cb_roster *next = &index->next_roster;
    CB_TRY(cb_roster_fill(next, &index->heap, input, &index->message));
    CB_TRY(check_rival(index, rival_of(index, next->least_id, next->greatest_id), input));
    CB_TRY(index->engine->set(index, input, purpose));
    cb_roster old = index->roster;
    index->roster = *next;
    *next = old;
    return CLOSEBY_OK;
}

static closeby_status set_items(closeby_index *index, const cb_input *input)
{
    const closeby_options *options = &index->options;
    return cb_set(index, input,
                  (cb_purpose){options->radius, options->radius > 0 || index->still, false});
}

static uint32_t *reserve_rows(closeby_index *index, uint32_t count)
{
    if (cb_reserve(&index->heap, &index->edited_rows, (uint64_t)count * sizeof(uint32_t), 0))
        return index->edited_rows.data;
    return NULL;
}

static closeby_status insert_items(closeby_index *index, const cb_input *input)
{
    cb_roster *roster = &index->roster;
    uint32_t old_rows = roster->rows;
    if (old_rows - roster->free_count + input->count > CLOSEBY_MAX_ITEMS)
        return cb_fail(&index->message, CLOSEBY_ERROR_TOO_MANY, NULL);
    CB_TRY(check_rival(index, rival_of(index, 0, UINT32_MAX), input));
    uint32_t *rows = reserve_rows(index, input->count);
    if (!rows || !cb_roster_reserve(roster, &index->heap, input->count, 0))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);

    closeby_status status = CLOSEBY_OK;
    uint32_t done = 0;
    for (; done < input->count; done++) {
        rows[done] = CB_NO_ROW;
        if (!cb_is_present(input, done))
            continue;
        uint32_t id = cb_read_id(input, done);
        if (cb_roster_find(roster, id) != CB_NO_ROW) {
            status = cb_fail_id(&index->message, CLOSEBY_ERROR_DUPLICATE_ID, done, id);
            break;
        }
        rows[done] = cb_roster_add(roster, id);
    }
    if (!status)
        status = index->engine->edit(index, CB_INSERT, input);
    while (status && done--)
        if (rows[done] != CB_NO_ROW)
            cb_roster_undo_add(roster, rows[done], old_rows);
    return status;
}

static closeby_status move_items(closeby_index *index, const cb_input *input)
{
    uint32_t *rows = reserve_rows(index, input->count);
    if (!rows)
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    for (uint32_t at = 0; at < input->count; at++) {
        rows[at] = CB_NO_ROW;
        if (!cb_is_present(input, at))
            continue;
        uint32_t id = cb_read_id(input, at);
        rows[at] = cb_roster_find(&index->roster, id);
        if (rows[at] == CB_NO_ROW)
            return cb_fail_id(&index->message, CLOSEBY_ERROR_UNKNOWN_ID, at, id);
    }
    return index->engine->edit(index, CB_MOVE, input);
}

closeby_status closeby_remove_ids(closeby_index *index, const uint32_t *ids, size_t count)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->message.text[0] = '\0';
    if (count && !ids)
        return cb_fail(&index->message, CLOSEBY_ERROR_ARGUMENT, "the ids are NULL");
    if (count > CLOSEBY_MAX_ITEMS)
        return cb_fail(&index->message, CLOSEBY_ERROR_TOO_MANY, NULL);
    cb_roster *roster = &index->roster;
    uint32_t *rows = reserve_rows(index, (uint32_t)count);
    if (!rows || !cb_roster_reserve(roster, &index->heap, 0, (uint32_t)count))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);

    uint32_t done = 0;
    for (; done < count && (rows[done] = cb_roster_find(roster, ids[done])) != CB_NO_ROW; done++)
        cb_roster_remove(roster, rows[done]);
    closeby_status status =
        done < count ? cb_fail_id(&index->message, CLOSEBY_ERROR_UNKNOWN_ID, done, ids[done])
                     : index->engine->edit(index, CB_REMOVE, &(cb_input){.count = done});
    while (status && done--)
        cb_roster_undo_remove(roster);
    return status;
}

closeby_status closeby_remove(closeby_index *index, uint32_t id)
{
    return closeby_remove_ids(index, &id, 1);
}

typedef closeby_status update_call(closeby_index *index, const cb_input *input);

static closeby_status update_shapes(closeby_index *index, update_call *update, closeby_shape shape,
                                    const void *shapes)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->message.text[0] = '\0';
    cb_input input;
    CB_TRY(cb_input_shapes(&input, shape, shapes, &index->options, &index->message));
    return update(index, &input);
}

static closeby_status update_item(closeby_index *index, update_call *update, uint32_t id,
                                  const closeby_item *item)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->message.text[0] = '\0';
    if (!item || item->shape > CLOSEBY_SPHERES ||
        (item->reserved[0] | item->reserved[1] | item->reserved[2]))
        return cb_fail(&index->message, CLOSEBY_ERROR_ARGUMENT, NULL);
    cb_input input = {
        .shape = item->shape,
        .count = 1,
        .first_id = id,
        .dims = index->dims,
        .radius = {(const char *)&item->radius, 0, true},
        .layers.base = item->layers ? (const char *)&item->layers : NULL,
        .meets.base = item->meets ? (const char *)&item->meets : NULL,
    };
    for (int axis = 0; axis < 3; axis++) {
        input.low[axis] = (cb_column){(const char *)&item->position[axis], 0, true};
        input.high[axis] = (cb_column){(const char *)&item->max[axis], 0, true};
    }
    return update(index, &input);
}

closeby_status closeby_insert(closeby_index *index, uint32_t id, const closeby_item *item)
{
    return update_item(index, insert_items, id, item);
}

closeby_status closeby_move(closeby_index *index, uint32_t id, const closeby_item *item)
{
    return update_item(index, move_items, id, item);
}

closeby_status closeby_set_points(closeby_index *index, const closeby_points *points)
{
    return update_shapes(index, set_items, CLOSEBY_POINTS, points);
}

closeby_status closeby_set_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return update_shapes(index, set_items, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_set_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return update_shapes(index, set_items, CLOSEBY_SPHERES, spheres);
}

closeby_status closeby_insert_points(closeby_index *index, const closeby_points *points)
{
    return update_shapes(index, insert_items, CLOSEBY_POINTS, points);
}

closeby_status closeby_insert_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return update_shapes(index, insert_items, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_insert_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return update_shapes(index, insert_items, CLOSEBY_SPHERES, spheres);
}

closeby_status closeby_move_points(closeby_index *index, const closeby_points *points)
{
    return update_shapes(index, move_items, CLOSEBY_POINTS, points);
}

closeby_status closeby_move_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return update_shapes(index, move_items, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_move_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return update_shapes(index, move_items, CLOSEBY_SPHERES, spheres);
}
