// Items of any shape as plain records, and the calls that hand them to an index.
#ifndef CLOSEBY_TESTS_ITEMS_H
#define CLOSEBY_TESTS_ITEMS_H

#include <closeby.h>

#include <stdbool.h>

#define ALL_LAYERS UINT32_MAX

/// A point is a box with min == max, and a sphere is such a box with a radius.
typedef struct item {
    double min[3], max[3], radius;
    uint32_t id, layers, meets;
    uint32_t shape;
} item;

/// How records are laid out for the library. No layout may change an answer.
typedef struct layout {
    uint32_t dims, shape;
    bool doubles;
    bool columns;   ///< An array for each field with the default stride, not unaligned records.
    bool backwards; ///< Records with a negative stride.
    bool plain;     ///< No tags: the ids count up from the first, and all are on every layer.
} layout;

/// The same memory, described as each shape.
typedef struct input {
    closeby_boxes boxes; ///< `min` is the points.
    closeby_spheres spheres;
    void *memory;
} input;

input make_input(const item *items, size_t count, layout as);
void free_input(input *made);

typedef enum update { SET, INSERT, MOVE } update;

/// Makes the one batch call that fits the update and the shape.
closeby_status update_items(closeby_index *index, update how, const item *items, size_t count,
                            layout as);

/// The argument of closeby_insert and closeby_move.
closeby_item single_item(const item *from);

#endif
