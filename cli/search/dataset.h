/// The items that a command works on, from a file or a scene, with their labels and groups.
#ifndef CLI_DATASET_H
#define CLI_DATASET_H

#include "options.h"
#include "search/groups.h"
#include "search/items.h"
#include "table/table.h"

typedef struct dataset {
    items all;
    double scene_radius; ///< NaN for a file.
    table table;
    bool labelled, grouped;
    groups groups;
    buffer gathered;
} dataset;

/// Some of a dataset's items. It stays valid until the next part is taken from that dataset.
typedef struct subset {
    items items;
    const uint32_t *rows; ///< Each item's row in the file, or NULL if that is its position.
    text name;            ///< Of its group.
} subset;

/// The FILE, in double precision, or the scene, in float.
dataset dataset_load(const settings *given);
dataset dataset_of_scene(const char *name, size_t count, uint32_t seed);

/// The points of --queries, to be asked of `searched`. They are circles if each has a radius and
/// `own_radii` allows that.
dataset dataset_load_queries(const settings *given, const dataset *searched, bool own_radii);

/// Frees the coordinates early, as when an index has its copy of all. Labels stay.
void dataset_drop_values(dataset *data);

void dataset_free(dataset *data);

/// --radius, or else a scene's usual radius unless -k is given, or else NaN.
double dataset_radius(const dataset *data, const settings *given);

/// Without --by, everything is one group.
uint32_t dataset_group_count(const dataset *data);
subset dataset_group(dataset *data, uint32_t group);

/// The group that has the same name as `other`. It may have no items.
subset dataset_group_like(dataset *data, const subset *other);

/// The group that --group names, or else the largest.
subset dataset_chosen_group(dataset *data, const settings *given);

static inline uint32_t subset_row(const subset *part, uint32_t item)
{
    return part->rows ? part->rows[item] : item;
}

/// The item's --id label or row number. A number is kept in `room`.
text subset_label(const dataset *data, const subset *part, uint32_t item, phrase *room);

/// All scene names, with `line_start` before every few. The caller frees them.
char *scene_names(const char *line_start);

#endif
