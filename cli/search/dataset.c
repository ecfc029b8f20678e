#include "search/dataset.h"

#include "base/number.h"

#include <math.h>
#include <scenes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SCENE_COUNT = 10000 };

static dataset load_table(const char *path, const table_format *format, const workers *team)
{
    dataset data = {.scene_radius = NAN, .table = table_load(path, format, team)};
    const columns *used = &data.table.layout.columns;
    data.all = (items){.dims = used->dims,
                       .shape = used->shape,
                       .precision = CLOSEBY_DOUBLE,
                       .count = data.table.count,
                       .values = data.table.values.data};
    data.table.values = (buffer){0};
    data.labelled = used->id != NO_COLUMN;
    data.grouped = used->by != NO_COLUMN;
    if (data.grouped)
        data.groups = groups_make(&data.table.by);
    texts_free(&data.table.by);
    return data;
}

char *scene_names(const char *line_start)
{
    buffer names = {0};
    for (size_t which = 0; scene_name(which); which++) {
        const char *gap = which % 8 == 0 ? line_start : " ";
        buffer_append(&names, gap, strlen(gap));
        buffer_append(&names, scene_name(which), strlen(scene_name(which)));
    }
    buffer_append(&names, "", 1);
    return names.data;
}

dataset dataset_of_scene(const char *name, size_t count, uint32_t seed)
{
    size_t which = 0;
    while (scene_name(which) && strcmp(name, scene_name(which)) != 0)
        which++;
    if (!scene_name(which)) {
        static char *names;
        names = scene_names(" ");
        fail_usage("there is no scene \"%s\". Choose from:%s", excerpt(text_of(name)).chars, names);
    }
    scene made;
    if (scene_make(name, count, seed, &made) != 0)
        fail("out of memory");
    items model = {.dims = made.dims, .shape = made.max ? CLOSEBY_BOXES : CLOSEBY_POINTS};
    dataset data = {.all = items_like(&model, made.count), .scene_radius = made.radius};
    for (size_t item = 0; item < made.count; item++) {
        for (size_t axis = 0; axis < made.dims; axis++) {
            item_set(&data.all, item, axis, made.min[item * made.dims + axis]);
            if (made.max)
                item_set(&data.all, item, made.dims + axis, made.max[item * made.dims + axis]);
        }
    }
    scene_free(&made);
    return data;
}

dataset dataset_load(const settings *given)
{
    if (!given->scene)
        return load_table(given->file, &given->format, &given->team);
    uint32_t count = given->scene_count ? given->scene_count : DEFAULT_SCENE_COUNT;
    return dataset_of_scene(given->scene, count, given->seed);
}

static text first_axis_name(const dataset *data)
{
    const layout *found = &data->table.layout;
    return texts_get(&found->names, found->columns.values[0]);
}

dataset dataset_load_queries(const settings *given, const dataset *searched, bool own_radii)
{
    table_format format = given->format;
    if (given->query_format.column_count > 0 || format.column_count > 3) {
        format.column_count = given->query_format.column_count;
        memcpy(format.columns, given->query_format.columns, sizeof format.columns);
    }
    format.id_optional = true;
    format.ignore_boxes = true;
    format.ignore_radius = !own_radii;
    format.skip = 0;
    dataset data = load_table(given->queries, &format, &given->team);
    if (data.all.dims != searched->all.dims)
        fail("%s is %uD, but the items are %uD. Choose with --columns or --query-columns",
             given->queries, data.all.dims, searched->all.dims);
    if (format.column_count == 0 && units_differ(first_axis_name(&data), first_axis_name(searched)))
        fail("%s has \"%s\", but the items have \"%s\". Convert one, or name the columns with "
             "--query-columns to use them as they are",
             given->queries, excerpt(first_axis_name(&data)).chars,
             excerpt(first_axis_name(searched)).chars);
    if (format.id && !data.labelled)
        note("%s has no labels in a column \"%s\", so its ids are row numbers", given->queries,
             excerpt(text_of(format.id)).chars);
    return data;
}

void dataset_drop_values(dataset *data)
{
    free(data->all.values);
    data->all.values = NULL;
}

void dataset_free(dataset *data)
{
    dataset_drop_values(data);
    table_free(&data->table);
    groups_free(&data->groups);
    free(data->gathered.data);
}

double dataset_radius(const dataset *data, const settings *given)
{
    return isnan(given->radius) && given->k == 0 ? data->scene_radius : given->radius;
}

uint32_t dataset_group_count(const dataset *data)
{
    return data->grouped ? data->groups.count : 1;
}

static size_t group_size(const dataset *data, uint32_t group)
{
    return data->groups.starts[group + 1] - data->groups.starts[group];
}

subset dataset_group(dataset *data, uint32_t group)
{
    subset part = {.items = data->all};
    if (!data->grouped)
        return part;
    part.items.count = 0;
    if (group == NO_GROUP)
        return part;
    part.items.count = group_size(data, group);
    part.rows = data->groups.rows + data->groups.starts[group];
    part.name = texts_get(&data->groups.names, group);
    size_t width = items_width(&data->all);
    data->gathered.size = 0;
    for (size_t item = 0; item < part.items.count; item++)
        buffer_append(&data->gathered, (double *)data->all.values + width * part.rows[item],
                      width * sizeof(double));
    part.items.values = data->gathered.data;
    return part;
}

subset dataset_group_like(dataset *data, const subset *other)
{
    return dataset_group(data, data->grouped ? groups_find(&data->groups, other->name) : 0);
}

subset dataset_chosen_group(dataset *data, const settings *given)
{
    if (given->group) {
        uint32_t named = groups_find(&data->groups, text_of(given->group));
        if (named == NO_GROUP)
            fail("no row has \"%s\" in the column \"%s\"", excerpt(text_of(given->group)).chars,
                 excerpt(text_of(given->format.by)).chars);
        return dataset_group(data, named);
    }
    uint32_t largest = NO_GROUP;
    for (uint32_t group = 0; group < data->groups.count; group++)
        if (largest == NO_GROUP || group_size(data, group) > group_size(data, largest))
            largest = group;
    if (largest != NO_GROUP)
        note("using the largest group, \"%s\". Choose another with --group",
             excerpt(texts_get(&data->groups.names, largest)).chars);
    return dataset_group(data, largest);
}

text subset_label(const dataset *data, const subset *part, uint32_t item, phrase *room)
{
    uint32_t row = subset_row(part, item);
    if (data->labelled)
        return texts_get(&data->table.ids, row);
    return (text){room->chars, (size_t)(number_write_whole(room->chars, row) - room->chars)};
}
