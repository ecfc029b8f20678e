// Ways to scatter items, most of them awkward.
#ifndef CLOSEBY_TESTS_TERRAIN_H
#define CLOSEBY_TESTS_TERRAIN_H

#include "oracle/geometry.h"
#include "support/choice.h"

typedef enum terrain_kind {
    EVEN,
    CLUSTERS,
    LATTICE,
    OUTLIERS,
    FAR_APART,
    HILLS,
    SPARSE_KINDS, ///< In those above, an item has few neighbours however many there are.
    DUPLICATES = SPARSE_KINDS,
    LINE,
    EXPONENTIAL,
    SLIVERS,
    TINY,
    VAST,
    EXTREME,
    TERRAIN_KINDS
} terrain_kind;

extern const char *const terrain_names[TERRAIN_KINDS];

typedef struct terrain {
    terrain_kind kind;
    space in;
    double unit; ///< The usual gap between neighbours.
    double side; ///< In units.
    uint32_t up; ///< The axis on which hills rise.
} terrain;

terrain make_terrain(terrain_kind kind, space in, size_t count, chooser *from);

/// Geometry alone, within the limits but not yet rounded.
item place_item(const terrain *ground, uint32_t shape, chooser *from);

/// The same item a little way off.
item nudge_item(const terrain *ground, item start, chooser *from);

/// A radius or a side, of about one unit in most terrains.
double choose_length(const terrain *ground, chooser *from);

double within_limits(double coordinate);

#endif
