// Queries that span hundreds of cells, or keep hundreds of hits, which the oracle's trials are too
// small or too slow for. Every structure must find what a scalar scan finds.
#include "fixtures/rig.h"
#include "fixtures/world.h"
#include "support/choice.h"
#include "support/digest.h"

enum { COUNT = 20000, QUESTIONS = 150, GUARD = 0x5EED };

typedef enum kind { WITHIN, IN_BOX, IN_CONE, IN_PLANES, NEAREST, KINDS } kind;

static closeby_status ask(kind asked, const closeby_index *index, const scene *world, chooser *from,
                          closeby_hits *hits)
{
    const float *near = world->min + (size_t)choose(from, COUNT) * world->dims;
    closeby_cone cone = {.cosine = ONE_OF(from, -0.5, 0.5, 0.9, 0.999)};
    cone.range = world->radius * between(from, 4, 90);
    closeby_plane planes[3] = {0};
    double corner[3] = {0};
    for (uint32_t axis = 0; axis < world->dims; axis++) {
        cone.position[axis] = near[axis];
        cone.direction[axis] = between(from, -1, 1);
        corner[axis] = near[axis] + cone.range * between(from, 0, 1);
        for (size_t side = 0; side < COUNT_OF(planes); side++) {
            planes[side].normal[axis] = between(from, -1, 1);
            planes[side].offset += cone.range / 8 - planes[side].normal[axis] * near[axis];
        }
    }
    switch (asked) {
    case WITHIN:
        return closeby_within(index, cone.position, cone.range, NULL, hits);
    case IN_BOX:
        return closeby_in_box(index, cone.position, corner, NULL, hits);
    case IN_CONE:
        return closeby_in_cone(index, &cone, NULL, hits);
    case IN_PLANES:
        return closeby_in_planes(index, planes, COUNT_OF(planes), NULL, hits);
    default:
        hits->capacity = 20 + choose(from, 250);
        return closeby_nearest(index, cone.position, NULL, hits);
    }
}

/// A sum over the hits of one question, in which only the nearest have an order. The question is
/// asked again with buffers that are just long enough.
static uint64_t answer(const closeby_index *index, const scene *world, uint32_t number)
{
    static uint32_t ids[COUNT + 1];
    static double distances[COUNT + 1];
    kind asked = number % KINDS;
    closeby_hits hits = {ids, asked == NEAREST ? distances : NULL, COUNT};
    assert_ok(ask(asked, index, world, &(chooser){.seed = scramble(number)}, &hits));
    uint32_t count = hits.count;
    distances[count] = ids[count] = GUARD;
    hits = (closeby_hits){ids, distances, count};
    assert_ok(ask(asked, index, world, &(chooser){.seed = scramble(number)}, &hits));
    assert_int_equal(hits.count, count);
    assert_true(ids[count] == GUARD && distances[count] == GUARD);

    uint64_t sum = count;
    for (uint32_t at = 0; at < count; at++) {
        uint32_t hash = DIGEST_START;
        digest_word(&hash, ids[at]);
        digest_word(&hash, asked == NEAREST ? at : 0);
        digest_number(&hash, distances[at]);
        sum += hash;
    }
    return sum;
}

static closeby_index *index_of(const scene *world, closeby_options options)
{
    options.dims = world->dims;
    options.radius = world->radius;
    closeby_index *index = open_index(options);
    assert_ok(set_scene(index, world));
    return index;
}

static void compare_with_scan(const char *name, closeby_precision precision)
{
    scene world = make_scene(name, COUNT, 1);
    closeby_options options = {
        .precision = precision, .structure = CLOSEBY_SCAN, .simd = CLOSEBY_SIMD_SCALAR};
    closeby_index *index = index_of(&world, options);
    uint64_t expected[QUESTIONS];
    for (uint32_t number = 0; number < QUESTIONS; number++)
        expected[number] = answer(index, &world, number);
    closeby_index_destroy(index);
    for (options.structure = CLOSEBY_AUTO; options.structure <= CLOSEBY_TREE; options.structure++) {
        EACH_SIMD (simd) {
            options.simd = simd;
            index = index_of(&world, options);
            for (uint32_t number = 0; number < QUESTIONS; number++)
                if (answer(index, &world, number) != expected[number])
                    fail_msg("question %u on %s differs for %s on %s", number, name,
                             structure_names[options.structure], simd_names[simd]);
            closeby_index_destroy(index);
        }
    }
    scene_free(&world);
}

TEST(on_dense_grids)
{
    compare_with_scan("lattice", CLOSEBY_FLOAT);
    compare_with_scan("plane", CLOSEBY_DOUBLE);
}

TEST(on_hashed_grids)
{
    compare_with_scan("plazas", CLOSEBY_DOUBLE);
    compare_with_scan("outlier", CLOSEBY_FLOAT);
    compare_with_scan("slope", CLOSEBY_FLOAT);
}

/// At some width, rows of a tall box begin to share keys, and must not give an item twice.
TEST(a_box_of_every_width_on_a_hashed_grid)
{
    scene world = make_scene("outlier", COUNT, 1);
    closeby_index *index = index_of(&world, (closeby_options){.structure = CLOSEBY_GRID});
    for (int width = 1; width <= 200; width++) {
        const double min[2] = {-100, -70}, max[2] = {width - 100.01, 70};
        uint32_t inside = 0;
        for (const float *at = world.min; at < world.min + 2 * world.count; at += 2)
            inside +=
                at[0] >= min[0] && at[0] <= (float)max[0] && at[1] >= min[1] && at[1] <= max[1];
        closeby_hits hits = {0};
        assert_ok(closeby_in_box(index, min, max, NULL, &hits));
        assert_int_equal(hits.count, inside);
    }
    closeby_index_destroy(index);
    scene_free(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {LIST(on_dense_grids), LIST(on_hashed_grids),
                                       LIST(a_box_of_every_width_on_a_hashed_grid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
