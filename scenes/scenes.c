// No expression here draws two random numbers: C leaves their order open.
#include "scenes.h"
#include "portable_math.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// Points per unit of area.
#define CROWD_DENSITY 0.382
#define HORDE_DENSITY 1.2
#define PACKED_DENSITY 3.2

// ---- Random numbers -----------------------------------------------------------------------------

uint64_t scene_next(scene_random *random) // SplitMix64
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

double scene_uniform(scene_random *random, double low, double high)
{
    double value = low + (high - low) * ((double)(scene_next(random) >> 11) * 0x1p-53);
    return value < high ? value : low;
}

typedef struct spot {
    double x, y, z;
} spot;

static double squared_length(spot at)
{
    return at.x * at.x + at.y * at.y + at.z * at.z;
}

static spot scaled(spot at, double factor)
{
    return (spot){at.x * factor, at.y * factor, at.z * factor};
}

static spot sum(spot a, spot b)
{
    return (spot){a.x + b.x, a.y + b.y, a.z + b.z};
}

static spot in_cube(scene_random *random, uint32_t dims, double low, double high)
{
    spot at = {0, 0, 0};
    at.x = scene_uniform(random, low, high);
    at.y = scene_uniform(random, low, high);
    if (dims == 3)
        at.z = scene_uniform(random, low, high);
    return at;
}

/// Never the centre itself.
static spot in_unit_ball(scene_random *random, uint32_t dims)
{
    for (;;) {
        spot at = in_cube(random, dims, -1, 1);
        if (squared_length(at) < 1 && squared_length(at) > 0)
            return at;
    }
}

static spot at_distance(scene_random *random, uint32_t dims, double distance)
{
    spot at = in_unit_ball(random, dims);
    return scaled(at, distance / sqrt(squared_length(at)));
}

double scene_normal(scene_random *random) // Marsaglia's polar method
{
    spot at = in_unit_ball(random, 2);
    double squared = squared_length(at);
    return at.x * sqrt(-2 * portable_log(squared) / squared);
}

// ---- Filling a scene ----------------------------------------------------------------------------

typedef struct builder {
    scene *made;
    scene_random *random;
    uint32_t dims;
    double count;
    size_t filled;
} builder;

static size_t room(const builder *b)
{
    return b->made->count - b->filled;
}

static void store(const builder *b, float *values, spot at)
{
    const float axes[3] = {(float)at.x, (float)at.y, (float)at.z};
    memcpy(values + b->filled * b->dims, axes, b->dims * sizeof(float));
}

/// Does nothing once the scene is full.
static void add(builder *b, spot at)
{
    if (!room(b))
        return;
    store(b, b->made->min, at);
    b->filled++;
}

static void add_jittered(builder *b, spot at, double jitter)
{
    add(b, sum(at, in_cube(b->random, b->dims, -jitter, jitter)));
}

static void add_box(builder *b, spot min, spot max)
{
    store(b, b->made->max, max);
    add(b, min);
}

static void add_disc(builder *b, size_t count, double density, spot center)
{
    double radius = sqrt((double)count / (PI * density));
    for (size_t i = 0; i < count; i++)
        add(b, sum(center, scaled(in_unit_ball(b->random, 2), radius)));
}

static void fill_lattice(builder *b, double step, double jitter)
{
    size_t side = 1;
    while (side * side * (b->dims == 3 ? side : 1) < b->made->count)
        side++;
    for (size_t i = 0; room(b); i++) {
        size_t column = i % side, row = i / side % side, level = i / side / side;
        add_jittered(b, scaled((spot){(double)column, (double)row, (double)level}, step), jitter);
    }
}

/// The side of a map that holds 1,000 points in each 1,000 x 1,000.
static double map_side(const builder *b)
{
    return 1000 * sqrt(b->count / 1000);
}

static void add_even(builder *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add(b, in_cube(b->random, 2, 0, map_side(b)));
}

static void fill_six_clusters(builder *b, double deviation)
{
    double side = map_side(b);
    spot centers[6];
    for (int i = 0; i < 6; i++)
        centers[i] = in_cube(b->random, 2, 0.1 * side, 0.9 * side);
    while (room(b)) {
        spot at = centers[b->filled % 6];
        at.x += deviation * scene_normal(b->random);
        at.y += deviation * scene_normal(b->random);
        if (at.x >= 0 && at.x < side && at.y >= 0 && at.y < side)
            add(b, at);
    }
}

// ---- Everyday scenes ----------------------------------------------------------------------------

static const spot origin = {0, 0, 0};

static void crowd(builder *b)
{
    add_disc(b, room(b), CROWD_DENSITY, origin);
}

static void horde(builder *b)
{
    double row_height = sqrt(3) / 2;
    double step = sqrt(1 / (HORDE_DENSITY * row_height));
    double radius = sqrt(b->count / (PI * HORDE_DENSITY));
    while (room(b)) { // A disc of just this area can be a few points short.
        b->filled = 0;
        int reach = (int)(radius / (step * row_height)) + 1;
        for (int row = -reach; row <= reach; row++)
            for (int column = -reach; column <= reach; column++) {
                spot at = scaled((spot){column + (row % 2 ? 0.5 : 0), row * row_height, 0}, step);
                if (squared_length(at) <= radius * radius)
                    add_jittered(b, at, 0.05);
            }
        radius += 0.1;
    }
}

static void packed(builder *b)
{
    add_disc(b, room(b), PACKED_DENSITY, origin);
}

static void islands(builder *b)
{
    for (int stray = 0; stray < 3; stray++)
        add(b, at_distance(b->random, 2, 1e6));
    for (size_t left = 10; left > 0; left--)
        add_disc(b, room(b) / left, PACKED_DENSITY, in_cube(b->random, 2, -20000, 20000));
}

static void plazas(builder *b)
{
    add_even(b, room(b) / 2);
    fill_six_clusters(b, map_side(b) / 60);
}

static void fluid(builder *b)
{
    fill_lattice(b, 0.5, 0.15);
}

static void boxes(builder *b)
{
    double side = portable_pow(8 * b->count, 1.0 / b->dims);
    while (room(b)) {
        spot center = in_cube(b->random, b->dims, 0, side);
        double pareto = portable_pow(1 - scene_uniform(b->random, 0, 1), -1 / 2.5);
        spot half = scaled(in_cube(b->random, b->dims, 0.5, 1.5), fmin(0.35 * pareto, side / 8));
        add_box(b, sum(center, scaled(half, -1)), sum(center, half));
    }
}

static void even(builder *b)
{
    add_even(b, room(b));
}

static void clusters(builder *b)
{
    fill_six_clusters(b, map_side(b) / 40);
}

/// Straight roads between random places. Each has the same traffic, so short ones are jammed.
static void roads(builder *b)
{
    size_t road_count = 4 + (size_t)(sqrt(b->count) / 4);
    double side = b->count / (1.5 * (double)road_count);
    for (size_t left = road_count; left > 0; left--) {
        spot start = in_cube(b->random, 2, 0, side);
        spot way = sum(in_cube(b->random, 2, 0, side), scaled(start, -1));
        for (size_t cars = room(b) / left; cars > 0; cars--)
            add_jittered(b, sum(start, scaled(way, scene_uniform(b->random, 0, 1))), 0.4);
    }
}

static void shell(builder *b)
{
    double radius = sqrt(b->count / (4 * PI * PACKED_DENSITY));
    while (room(b))
        add_jittered(b, at_distance(b->random, 3, radius), 0.05);
}

/// Water whose surface falls as a parabola along a tank, with a twentieth of it thrown up as spray.
static void dam_break(builder *b)
{
    double height = portable_pow(b->count * 3 / 32, 1.0 / 3); // Eight particles to a unit cube.
    while (room(b)) {
        spot at = in_cube(b->random, 3, 0, 1);
        if (b->filled % 20 == 0 || at.z < (1 - at.x) * (1 - at.x))
            add(b, scaled((spot){4 * at.x, at.y, at.z}, height));
    }
}

/// From 0 up to 1 and down again, in each `length`.
static double ridge(double along, double length)
{
    double share = along / length - floor(along / length);
    return 4 * share * (1 - share);
}

/// A packed crowd on rolling ground, with y up.
static void hills(builder *b)
{
    double side = sqrt(b->count / PACKED_DENSITY);
    while (room(b)) {
        spot at = in_cube(b->random, 2, 0, side);
        add(b, (spot){at.x, 8 * ridge(at.x, 70) * ridge(at.y, 90), at.y});
    }
}

/// A horde that presses on its target: tight in the middle, loose at the rim, and in no rows.
static void settled(builder *b)
{
    const spot golden_turn = {-0.7373688780783197, 0.6754902942615238, 0};
    spot heading = {1, 0, 0};
    double area = 0;
    while (room(b)) {
        area += 0.65 + 0.3 * (double)b->filled / b->count;
        add_jittered(b, scaled(heading, sqrt(area / PI)), 0.05);
        heading = (spot){heading.x * golden_turn.x - heading.y * golden_turn.y,
                         heading.x * golden_turn.y + heading.y * golden_turn.x, 0};
    }
}

// ---- Inputs that break spatial indexes ----------------------------------------------------------

static void fill_line(builder *b, spot step)
{
    while (room(b))
        add(b, sum((spot){3, 3, 0}, scaled(step, (double)b->filled)));
}

static void one_spot(builder *b)
{
    fill_line(b, origin);
}

static void line(builder *b)
{
    fill_line(b, (spot){0.75, 0, 0});
}

static void diagonal(builder *b)
{
    fill_line(b, (spot){0.5, 0.5, 0});
}

static void fill_plane(builder *b, double rise)
{
    double side = sqrt(b->count / PACKED_DENSITY);
    while (room(b)) {
        spot at = in_cube(b->random, 2, 0, side);
        add(b, (spot){at.x, at.y, rise * (at.x + at.y)});
    }
}

static void plane(builder *b)
{
    fill_plane(b, 0);
}

static void slope(builder *b)
{
    fill_plane(b, 0.5);
}

static void lattice(builder *b)
{
    fill_lattice(b, 1, 0);
}

/// Distances from the origin grow by a constant factor, over eleven orders of magnitude.
static void exponential(builder *b)
{
    double rate = 25 / b->count;
    double first = sqrt(1 / (2 * PI * rate)); // Here there is one point to a unit of area.
    while (room(b))
        add(b, at_distance(b->random, 2, first * portable_exp(rate * (double)b->filled)));
}

static void outlier(builder *b)
{
    add(b, (spot){1e17, -1e17, 0});
    crowd(b);
}

/// Boxes nearly as wide as the map, and so thin that each overlaps about one other.
static void slivers(builder *b)
{
    double side = sqrt(8 * b->count);
    while (room(b)) {
        spot margins = in_cube(b->random, 2, 0, side / 10);
        double y = scene_uniform(b->random, 0, side);
        add_box(b, (spot){margins.x, y, 0}, (spot){side - margins.y, y + side / b->count / 2, 0});
    }
}

// ---- The list -----------------------------------------------------------------------------------

typedef enum scene_kind { POINTS, SORTED_POINTS, BOXES } scene_kind;

static const struct recipe {
    const char *name;
    void (*fill)(builder *);
    uint32_t dims;
    scene_kind kind;
    double radius;
} recipes[] = {
    {"crowd", crowd, 2, POINTS, 1},
    {"horde", horde, 2, POINTS, 1},
    {"packed", packed, 2, POINTS, 1},
    {"islands", islands, 2, POINTS, 1},
    {"plazas", plazas, 2, POINTS, 10},
    {"fluid", fluid, 3, POINTS, 1},
    {"boxes2d", boxes, 2, BOXES, 0},
    {"boxes3d", boxes, 3, BOXES, 0},
    {"even", even, 2, POINTS, 30},
    {"clusters", clusters, 2, POINTS, 30},
    {"roads", roads, 2, POINTS, 1},
    {"shell", shell, 3, POINTS, 1},
    {"dam-break", dam_break, 3, POINTS, 1},
    {"settled", settled, 2, POINTS, 1},
    {"hills", hills, 3, POINTS, 1},
    {"spot", one_spot, 2, POINTS, 1},
    {"line", line, 2, POINTS, 1},
    {"diagonal", diagonal, 2, POINTS, 1},
    {"plane", plane, 3, POINTS, 1},
    {"slope", slope, 3, POINTS, 1},
    {"lattice", lattice, 2, POINTS, 1},
    {"sorted", crowd, 2, SORTED_POINTS, 1},
    {"exponential", exponential, 2, POINTS, 1},
    {"outlier", outlier, 2, POINTS, 1},
    {"slivers", slivers, 2, BOXES, 0},
};

const char *scene_name(size_t which)
{
    return which < sizeof recipes / sizeof recipes[0] ? recipes[which].name : NULL;
}

static const struct recipe *find_recipe(const char *name)
{
    for (size_t which = 0; name && scene_name(which); which++)
        if (strcmp(name, scene_name(which)) == 0)
            return &recipes[which];
    return NULL;
}

static void swap_items(float *values, uint32_t dims, size_t a, size_t b)
{
    for (uint32_t axis = 0; values && axis < dims; axis++) {
        float held = values[a * dims + axis];
        values[a * dims + axis] = values[b * dims + axis];
        values[b * dims + axis] = held;
    }
}

static void shuffle(scene *made, scene_random *random)
{
    for (size_t left = made->count; left > 1; left--) {
        size_t other = (size_t)(scene_next(random) % left);
        swap_items(made->min, made->dims, left - 1, other);
        swap_items(made->max, made->dims, left - 1, other);
    }
}

static int by_x_then_y(const void *first, const void *second)
{
    const float *a = first, *b = second;
    int axis = a[0] == b[0];
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

int scene_make(const char *name, size_t count, uint64_t seed, scene *made)
{
    *made = (scene){0};
    const struct recipe *recipe = find_recipe(name);
    if (!recipe)
        return -1;

    size_t item_size = recipe->dims * sizeof(float), slots = count ? count : 1;
    bool sized = recipe->kind == BOXES;
    *made = (scene){recipe->dims, count, recipe->radius, calloc(slots, item_size),
                    sized ? calloc(slots, item_size) : NULL};
    if (!made->min || (sized && !made->max)) {
        scene_free(made);
        return -1;
    }

    scene_random random = {seed};
    recipe->fill(&(builder){made, &random, recipe->dims, (double)slots, 0});
    if (recipe->kind == SORTED_POINTS)
        qsort(made->min, count, item_size, by_x_then_y);
    else
        shuffle(made, &random);
    return 0;
}

void scene_free(scene *made)
{
    free(made->min);
    free(made->max);
    *made = (scene){0};
}
