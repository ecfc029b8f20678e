// A horde walks round walls toward a player at the origin, who sprays bullets. A trigger zone
// counts the enemies that come and go. One hybrid index holds it all.
#include <closeby.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ENEMIES = 2000, BULLETS = 64, FRAMES = 1200, FIRST_WALL = ENEMIES, ZONE = FIRST_WALL + 4 };
enum { ENEMY_LAYER = 1, WALL_LAYER = 2, ZONE_LAYER = 4 };

static const double frame_time = 1.0 / 60;

typedef struct game {
    closeby_index *world;
    closeby_result *pairs;
    closeby_changes *visits;
    struct {
        float x, y;
    } enemies[ENEMIES];
    uint32_t enemy_layers[ENEMIES]; ///< 0 for the dead, whom closeby passes over.
    closeby_ray bullets[BULLETS];   ///< Each is one frame's flight. A spent one has length 0.
    size_t shot, in_walls, entered, left;
} game;

static void check(closeby_status status)
{
    if (status != CLOSEBY_OK) {
        fprintf(stderr, "closeby: %s\n", closeby_status_text(status));
        exit(EXIT_FAILURE);
    }
}

static void build_level(game *g)
{
    const closeby_item level[] = {
        {{-4, 12}, {8, 13}, .shape = CLOSEBY_BOXES, .layers = WALL_LAYER},
        {{-8, -13}, {4, -12}, .shape = CLOSEBY_BOXES, .layers = WALL_LAYER},
        {{12, -8}, {13, 4}, .shape = CLOSEBY_BOXES, .layers = WALL_LAYER},
        {{-13, -4}, {-12, 8}, .shape = CLOSEBY_BOXES, .layers = WALL_LAYER},
        {{-6, -6}, {6, 6}, .shape = CLOSEBY_BOXES, .layers = ZONE_LAYER},
    };
    for (uint32_t id = FIRST_WALL; id <= ZONE; id++)
        check(closeby_insert(closeby_still(g->world), id, &level[id - FIRST_WALL]));

    for (int i = 0; i < ENEMIES; i++) {
        float distance = 30 + 0.02F * (float)i;
        g->enemies[i].x = distance * cosf(2.4F * (float)i);
        g->enemies[i].y = distance * sinf(2.4F * (float)i);
        g->enemy_layers[i] = ENEMY_LAYER;
    }
}

/// This also refills the moving part of the index, with ids from 0.
static void move_horde(game *g)
{
    const closeby_crowd horde = {
        .positions = {.x = &g->enemies->x, .y = &g->enemies->y, .stride = sizeof *g->enemies},
        .count = ENEMIES,
        .layers = g->enemy_layers,
        .radius = {.all = 1},
        .speed = {.all = 4},
        .target = {0, 0},
        .obstacle_layers = WALL_LAYER,
    };
    check(closeby_crowd_step(g->world, &horde, frame_time));
}

/// A ray over the whole step, so that a fast bullet cannot skip a thin wall.
static void fly(game *g, closeby_ray *bullet)
{
    uint32_t id;
    double time;
    closeby_hits hit = {.ids = &id, .distances = &time, .capacity = 1};
    check(
        closeby_cast(g->world, bullet, &(closeby_query){.layers = ENEMY_LAYER | WALL_LAYER}, &hit));
    if (hit.count == 0) {
        bullet->origin[0] += bullet->direction[0] * frame_time;
        bullet->origin[1] += bullet->direction[1] * frame_time;
        return;
    }
    bullet->length = 0;
    if (id >= FIRST_WALL) {
        g->in_walls++;
    } else if (g->enemy_layers[id] != 0) {
        g->enemy_layers[id] = 0;
        g->shot++;
    }
}

static void shoot(game *g, int frame)
{
    g->bullets[frame % BULLETS] = (closeby_ray){
        .direction = {40 * cos(frame), 40 * sin(frame)}, .length = frame_time, .thickness = 0.4};
    for (closeby_ray *bullet = g->bullets; bullet < g->bullets + BULLETS; bullet++) {
        if (bullet->length > 0)
            fly(g, bullet);
    }
}

/// Enemies are points that keep apart, so the only pairs that touch are an enemy and the zone.
static void watch_zone(game *g)
{
    size_t began;
    size_t ended;
    check(
        closeby_pairs(g->world, 0, &(closeby_query){.layers = ENEMY_LAYER | ZONE_LAYER}, g->pairs));
    check(closeby_changes_update(g->visits, g->pairs));
    closeby_changes_began(g->visits, &began);
    closeby_changes_ended(g->visits, &ended);
    g->entered += began;
    g->left += ended;
}

int main(void)
{
    static game g;
    check(closeby_index_create(&(closeby_options){.structure = CLOSEBY_HYBRID, .radius = 1},
                               &g.world));
    check(closeby_result_create(NULL, &g.pairs));
    check(closeby_changes_create(NULL, &g.visits));
    build_level(&g);

    for (int frame = 0; frame < FRAMES; frame++) {
        move_horde(&g);
        shoot(&g, frame);
        watch_zone(&g);
    }
    printf("%zu enemies shot, %zu bullets in walls, %zu entered the zone, %zu left it or died\n",
           g.shot, g.in_walls, g.entered, g.left);

    closeby_changes_destroy(g.visits);
    closeby_result_destroy(g.pairs);
    closeby_index_destroy(g.world);
}
