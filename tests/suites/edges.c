// Queries whose very edges run through items, where the oracle's band leaves the answer open. No
// short cut may lose an item that a tree with one item in each leaf finds.
#include "fixtures/rig.h"
#include "support/choice.h"

enum { COUNT = 400, QUERIES = 150, SIDE = 20 };

typedef struct edge_query {
    closeby_plane planes[8];
    uint32_t plane_count;
    closeby_cone cone;
    closeby_ray ray;
} edge_query;

typedef enum query_kind { PLANES, CONE, RAY } query_kind;

/// Whole coordinates lie on the borders of cells.
static void place_items(item *items, closeby_shape shape, double origin, uint32_t dims)
{
    chooser random = {.seed = dims};
    for (uint32_t id = 0; id < COUNT; id++) {
        items[id] = (item){.id = id, .shape = shape};
        for (uint32_t axis = 0; axis < dims; axis++) {
            items[id].min[axis] = origin + choose(&random, dims == 2 ? SIDE : SIDE / 2);
            items[id].max[axis] = items[id].min[axis] + (shape == CLOSEBY_BOXES ? 0.5 : 0);
        }
    }
}

/// Planes that meet in a corner at `tip`, a cone that ends there, and a ray that grazes it.
static edge_query aim_at(const double *tip, uint32_t dims, chooser *random)
{
    edge_query made = {.plane_count = dims + choose(random, 9 - dims), .ray.length = 3};
    for (uint32_t side = 0; side < made.plane_count; side++) {
        closeby_plane *plane = &made.planes[side];
        plane->offset = side < dims ? 0 : 2;
        for (uint32_t axis = 0; axis < dims; axis++) {
            plane->normal[axis] = between(random, -1, 1);
            plane->offset -= plane->normal[axis] * tip[axis];
        }
    }
    double range = between(random, 0.5, 4), cosine = between(random, -1, 1);
    uint32_t along = choose(random, dims);
    made.cone = (closeby_cone){.cosine = cosine, .range = range};
    made.cone.direction[along] = one_in(random, 2) ? cosine : 1;
    made.cone.direction[(along + 1) % dims] = sqrt(1 - pow(made.cone.direction[along], 2));
    for (uint32_t axis = 0; axis < dims; axis++) {
        made.cone.position[axis] = tip[axis] - (axis == along ? range : 0);
        made.ray.direction[axis] = (1 + choose(random, 60)) * ONE_OF(random, -0.125, 0.125);
        made.ray.origin[axis] = tip[axis] - 3 * made.ray.direction[axis];
    }
    return made;
}

static uint64_t sum_hits(const closeby_index *index, const edge_query *query, query_kind kind)
{
    uint32_t ids[COUNT];
    double distances[COUNT];
    closeby_hits hits = {ids, kind == RAY ? distances : NULL, COUNT, 0};
    assert_ok(kind == PLANES
                  ? closeby_in_planes(index, query->planes, query->plane_count, NULL, &hits)
              : kind == CONE ? closeby_in_cone(index, &query->cone, NULL, &hits)
                             : closeby_cast(index, &query->ray, NULL, &hits));
    uint64_t sum = 0;
    for (uint32_t at = 0; at < hits.count; at++)
        sum += scramble(ids[at] + 1);
    return sum;
}

static void assert_loses_nothing(rig *r, query_kind kind, uint32_t dims, double origin)
{
    static item items[COUNT];
    closeby_shape shape = kind == RAY ? CLOSEBY_BOXES : CLOSEBY_POINTS;
    place_items(items, shape, origin, dims);
    reopen(r, (closeby_options){.dims = dims, .cell_size = 1});
    set_shapes(r, shape, items, COUNT);
    closeby_index *reference = open_index((closeby_options){
        .dims = dims, .structure = CLOSEBY_TREE, .precision = r->options.precision, .capacity = 1});
    assert_ok(update_items(reference, SET, items, COUNT, plain_layout(r, shape)));
    chooser random = {.seed = kind};
    uint32_t answered = 0;
    for (uint32_t turn = 0; turn < QUERIES; turn++) {
        edge_query query = aim_at(items[turn].min, dims, &random);
        uint64_t expected = sum_hits(reference, &query, kind);
        assert_int_equal(sum_hits(r->index, &query, kind), expected);
        answered += expected != 0;
    }
    assert_true(answered > QUERIES / 2);
    closeby_index_destroy(reference);
}

static void try_everywhere(query_kind kind)
{
    EACH_SETUP (r) {
        for (uint32_t dims = 2; dims <= 3; dims++) {
            assert_loses_nothing(r, kind, dims, -5);
            assert_loses_nothing(r, kind, dims, 100000);
        }
    }
}

TEST(planes_keep_their_corners)
{
    try_everywhere(PLANES);
}

TEST(cones_keep_their_tips_and_rims)
{
    try_everywhere(CONE);
}

TEST(rays_keep_the_corners_that_they_graze)
{
    try_everywhere(RAY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(planes_keep_their_corners),
        LIST(cones_keep_their_tips_and_rims),
        LIST(rays_keep_the_corners_that_they_graze),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
