// Set, insert, move and remove: the bookkeeping of ids. The engine does the geometry.
#include "updates.h"

/// Refuses an id that the other part of a hybrid has.
KERNEL closeby_status check_rival(closeby_index *index, const cb_input *input, cb_id_range ids)
{
    const closeby_index *other = index->still ? index->still : index->owner;
    if (!other || ids.least > other->roster.range.greatest ||
        ids.greatest < other->roster.range.least)
        return CLOSEBY_OK;
    for (uint32_t row = 0; row < input->count; row++)
        if (cb_is_present(input, row) &&
            cb_roster_find(&other->roster, cb_read_id(input, row)) != CB_NO_ROW)
            return cb_fail_at(&index->message, CLOSEBY_ERROR_DUPLICATE_ID,
                              "still and moving items need different ids (see first_id), but row",
                              row);
    return CLOSEBY_OK;
}

closeby_status cb_set(closeby_index *index, const cb_input *input, cb_purpose purpose)
{
    cb_roster *next = &index->next_roster;
    CB_TRY(cb_roster_fill(next, &index->heap, input, &index->message));
    CB_TRY(check_rival(index, input, next->range));
    CB_TRY(index->engine->set(index, input, purpose));
    cb_roster old = index->roster;
    index->roster = *next;
    *next = old;
    return CLOSEBY_OK;
}

/// `one` is NULL for a batch. For a single update it points to the item, and `input` has the id.
KERNEL closeby_status hand_to_engine(closeby_index *index, cb_edit edit, const cb_input *input,
                                     const closeby_item *const *one, const uint32_t *rows)
{
    return one ? index->engine->edit_one(index, edit, *one, rows[0])
               : index->engine->edit(index, edit, input, rows);
}

KERNEL closeby_status insert_items(closeby_index *index, const cb_input *input,
                                   const closeby_item *const *one, uint32_t *rows)
{
    cb_roster *roster = &index->roster;
    uint32_t old_rows = roster->rows;
    if (old_rows - roster->free_count + input->count > CLOSEBY_MAX_ITEMS)
        return cb_fail(&index->message, CLOSEBY_ERROR_TOO_MANY, NULL);
    cb_id_range ids = cb_ids_of(input);
    CB_TRY(check_rival(index, input, ids));
    if (!cb_roster_reserve(roster, &index->heap, input->count, ids, 0))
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
        status = hand_to_engine(index, CB_INSERT, input, one, rows);
    while (status && done--)
        if (rows[done] != CB_NO_ROW)
            cb_roster_undo_add(roster, rows[done], old_rows);
    return status;
}

KERNEL closeby_status move_items(closeby_index *index, const cb_input *input,
                                 const closeby_item *const *one, uint32_t *rows)
{
    for (uint32_t at = 0; at < input->count; at++) {
        rows[at] = CB_NO_ROW;
        if (!cb_is_present(input, at))
            continue;
        uint32_t id = cb_read_id(input, at);
        rows[at] = cb_roster_find(&index->roster, id);
        if (rows[at] == CB_NO_ROW)
            return cb_fail_id(&index->message, CLOSEBY_ERROR_UNKNOWN_ID, at, id);
    }
    return hand_to_engine(index, CB_MOVE, input, one, rows);
}

KERNEL closeby_status remove_items(closeby_index *index, const cb_input *input,
                                   const closeby_item *const *one, uint32_t *rows)
{
    cb_roster *roster = &index->roster;
    if (!cb_roster_reserve(roster, &index->heap, 0, CB_NO_IDS, input->count))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    uint32_t done = 0;
    for (; done < input->count &&
           (rows[done] = cb_roster_find(roster, cb_read_id(input, done))) != CB_NO_ROW;
         done++)
        cb_roster_remove(roster, rows[done]);
    closeby_status status =
        done < input->count
            ? cb_fail_id(&index->message, CLOSEBY_ERROR_UNKNOWN_ID, done, cb_read_id(input, done))
            : hand_to_engine(index, CB_REMOVE, input, one, rows);
    while (status && done--)
        cb_roster_undo_remove(roster);
    return status;
}

KERNEL closeby_status edit_items(closeby_index *index, cb_edit edit, const cb_input *input,
                                 const closeby_item *const *one, uint32_t *rows)
{
    return edit == CB_INSERT ? insert_items(index, input, one, rows)
           : edit == CB_MOVE ? move_items(index, input, one, rows)
                             : remove_items(index, input, one, rows);
}

KERNEL closeby_status begin_update(closeby_index *index)
{
    if (!index)
        return CLOSEBY_ERROR_ARGUMENT;
    index->message.text[0] = '\0';
    return CLOSEBY_OK;
}

KERNEL closeby_status check_item(const closeby_item *item, int dims)
{
    if (!item || item->shape > CLOSEBY_SPHERES ||
        (item->reserved[0] | item->reserved[1] | item->reserved[2]))
        return CLOSEBY_ERROR_ARGUMENT;
    return cb_check_shape(item->shape, item->position, item->max, item->radius,
                          CLOSEBY_MAX_COORDINATE, dims);
}

KERNEL closeby_status edit_one(closeby_index *index, cb_edit edit, uint32_t id,
                               const closeby_item *item)
{
    CB_TRY(begin_update(index));
    closeby_status status = edit == CB_REMOVE ? CLOSEBY_OK : check_item(item, index->dims);
    if (status)
        return cb_fail(&index->message, status, NULL);
    uint32_t row;
    return edit_items(index, edit, &(cb_input){.count = 1, .first_id = id}, &item, &row);
}

static closeby_status edit_batch(closeby_index *index, cb_edit edit, const cb_input *input)
{
    if (!cb_reserve(&index->heap, &index->edited_rows, (uint64_t)input->count * sizeof(uint32_t),
                    0))
        return cb_fail(&index->message, CLOSEBY_ERROR_MEMORY, NULL);
    return edit_items(index, edit, input, NULL, index->edited_rows.data);
}

static closeby_status edit_shapes(closeby_index *index, cb_edit edit, closeby_shape shape,
                                  const void *shapes)
{
    cb_input input;
    CB_TRY(begin_update(index));
    CB_TRY(cb_input_shapes(&input, shape, shapes, &index->options, &index->message));
    return edit_batch(index, edit, &input);
}

static closeby_status set_shapes(closeby_index *index, closeby_shape shape, const void *shapes)
{
    cb_input input;
    CB_TRY(begin_update(index));
    CB_TRY(cb_input_shapes(&input, shape, shapes, &index->options, &index->message));
    double radius = index->options.radius;
    return cb_set(index, &input, (cb_purpose){radius, radius > 0 || index->still, false});
}

closeby_status closeby_insert(closeby_index *index, uint32_t id, const closeby_item *item)
{
    return edit_one(index, CB_INSERT, id, item);
}

closeby_status closeby_move(closeby_index *index, uint32_t id, const closeby_item *item)
{
    return edit_one(index, CB_MOVE, id, item);
}

closeby_status closeby_remove(closeby_index *index, uint32_t id)
{
    return edit_one(index, CB_REMOVE, id, NULL);
}

closeby_status closeby_remove_ids(closeby_index *index, const uint32_t *ids, size_t count)
{
    CB_TRY(begin_update(index));
    if (count && !ids)
        return cb_fail(&index->message, CLOSEBY_ERROR_ARGUMENT, "the ids are NULL");
    if (count > CLOSEBY_MAX_ITEMS)
        return cb_fail(&index->message, CLOSEBY_ERROR_TOO_MANY, NULL);
    return edit_batch(
        index, CB_REMOVE,
        &(cb_input){.count = (uint32_t)count, .ids = {(const char *)ids, sizeof *ids, false}});
}

closeby_status closeby_set_points(closeby_index *index, const closeby_points *points)
{
    return set_shapes(index, CLOSEBY_POINTS, points);
}

closeby_status closeby_set_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return set_shapes(index, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_set_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return set_shapes(index, CLOSEBY_SPHERES, spheres);
}

closeby_status closeby_insert_points(closeby_index *index, const closeby_points *points)
{
    return edit_shapes(index, CB_INSERT, CLOSEBY_POINTS, points);
}

closeby_status closeby_insert_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return edit_shapes(index, CB_INSERT, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_insert_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return edit_shapes(index, CB_INSERT, CLOSEBY_SPHERES, spheres);
}

closeby_status closeby_move_points(closeby_index *index, const closeby_points *points)
{
    return edit_shapes(index, CB_MOVE, CLOSEBY_POINTS, points);
}

closeby_status closeby_move_boxes(closeby_index *index, const closeby_boxes *boxes)
{
    return edit_shapes(index, CB_MOVE, CLOSEBY_BOXES, boxes);
}

closeby_status closeby_move_spheres(closeby_index *index, const closeby_spheres *spheres)
{
    return edit_shapes(index, CB_MOVE, CLOSEBY_SPHERES, spheres);
}
