// One engine: all structures and kernels, for the precision and the vector operations that have
// been included before it. Everything in it is static, except the table named ENGINE. Each file may
// use only those above it.

#include "simd/optional.h"

#include "store/columns.h"
#include "store/shapes.h"
#include "store/stage.h"
#include "store/sort.h"
#include "store/stock.h"
#include "store/gaps.h"

#include "kernels/probe.h"
#include "kernels/ray.h"
#include "kernels/region.h"
#include "kernels/enclose.h"
#include "kernels/tests.h"
#include "kernels/collect.h"
#include "kernels/shortlist.h"
#include "kernels/list.h"
#include "kernels/rank.h"
#include "kernels/tile.h"

#include "scan/scan.h"

#include "grid/grid.h"
#include "grid/cells.h"
#include "grid/block.h"
#include "grid/carve.h"
#include "grid/search.h"
#include "grid/sweep.h"
#include "grid/update.h"

#include "tree/place.h"
#include "tree/tree.h"
#include "tree/frame.h"
#include "tree/code.h"
#include "tree/build.h"
#include "tree/cells.h"
#include "tree/search.h"
#include "tree/few_leaves.h"
#include "tree/update.h"

#include "upkeep/part.h"
#include "upkeep/sample.h"
#include "upkeep/cell_form.h"
#include "upkeep/plan.h"
#include "upkeep/build.h"
#include "upkeep/prepare.h"
#include "upkeep/patch.h"
#include "upkeep/edit.h"

#include "search/few_rows.h"
#include "search/cast.h"
#include "search/single.h"
#include "search/job.h"
#include "search/stencil.h"
#include "search/stencil_pass.h"
#include "search/groups.h"
#include "search/join.h"
#include "search/nearest.h"
#include "search/questions.h"
#include "search/mirror.h"
#include "search/batch.h"

#if REAL_BITS == 32
#include "kernels/window.h"
#include "kernels/push.h"
#include "search/separate.h"
#include "search/walls.h"
#include "search/step.h"
#endif

const cb_engine ENGINE = {
    .simd = ENGINE_SIMD,
    .part_size = sizeof(part),
    .release = engine_release,
    .set = engine_set,
    .edit = engine_edit,
    .edit_one = engine_edit_one,
    .needs_tree = engine_needs_tree,
    .mirror = engine_mirror,
    .describe = engine_describe,
    .visit_cells = engine_visit_cells,
    .order = engine_order,
    .within = engine_within,
    .nearest = engine_nearest,
    .ask = engine_ask,
    .batch = engine_batch,
#if REAL_BITS == 32
    .separate = engine_separate,
    .step = engine_step,
#endif
};
