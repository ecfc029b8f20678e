// 10,000 agents walk to one spot for a minute, and must come to rest as an even disc.
#include "fixtures/rig.h"
#include "support/choice.h"

enum { AGENTS = 10000, SPAWN_RADIUS = 100, SPEED = 4 };

typedef struct figures {
    double smallest_gap, mean_speed, mean_distance, farthest;
    uint32_t occupied_cells;
} figures;

static float at[AGENTS][2];
static float velocity[AGENTS][2];

static void spawn(void)
{
    chooser from = {.seed = 1};
    for (size_t i = 0; i < AGENTS; i++) {
        do {
            at[i][0] = (float)between(&from, -SPAWN_RADIUS, SPAWN_RADIUS);
            at[i][1] = (float)between(&from, -SPAWN_RADIUS, SPAWN_RADIUS);
        } while (hypotf(at[i][0], at[i][1]) > SPAWN_RADIUS);
    }
}

/// By brute force, so that the library does not judge itself.
static figures measure(void)
{
    bool occupied[2 * SPAWN_RADIUS][2 * SPAWN_RADIUS] = {0};
    figures seen = {0};
    float least = INFINITY;
    for (size_t a = 0; a < AGENTS; a++) {
        double distance = hypotf(at[a][0], at[a][1]);
        assert_true(distance < SPAWN_RADIUS - 1);
        bool *cell = &occupied[(int)(at[a][0] + SPAWN_RADIUS)][(int)(at[a][1] + SPAWN_RADIUS)];
        seen.occupied_cells += !*cell;
        *cell = true;
        seen.mean_speed += hypotf(velocity[a][0], velocity[a][1]) / AGENTS;
        seen.mean_distance += distance / AGENTS;
        seen.farthest = fmax(seen.farthest, distance);
        for (size_t b = 0; b < a; b++) {
            float x = at[a][0] - at[b][0];
            float y = at[a][1] - at[b][1];
            least = x * x + y * y < least ? x * x + y * y : least;
        }
    }
    seen.smallest_gap = sqrtf(least);
    return seen;
}

static void run_for(closeby_index *index, int seconds, int rate)
{
    const closeby_crowd crowd = {.positions = {&at[0][0], &at[0][1], NULL, sizeof *at},
                                 .velocities = {&velocity[0][0], &velocity[0][1], NULL, sizeof *at},
                                 .count = AGENTS,
                                 .radius = {.all = 1},
                                 .speed = {.all = SPEED}};
    for (int step = 0; step < seconds * rate; step++)
        assert_ok(closeby_crowd_step(index, &crowd, 1.0 / rate));
    for (size_t i = 0; i < AGENTS; i++)
        assert_true(hypotf(velocity[i][0], velocity[i][1]) <= SPEED * 1.001);
}

TEST(the_crowd_settles_alike_at_30_60_and_144_hz)
{
    static const int rates[] = {60, 30, 144};
    closeby_index *index = open_index((closeby_options){.radius = 1});
    figures midway[COUNT_OF(rates)];
    figures end[COUNT_OF(rates)];
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        spawn();
        run_for(index, 8, rates[i]);
        midway[i] = measure();
        run_for(index, 52, rates[i]);
        end[i] = measure();
        print_message("%d Hz: smallest gap %.3f, %u cells, %.2f%% of full speed, radius %.1f\n",
                      rates[i], end[i].smallest_gap, end[i].occupied_cells,
                      100 * end[i].mean_speed / SPEED, end[i].farthest);
        assert_true(end[i].smallest_gap >= 0.75);
        assert_true(end[i].occupied_cells >= 8000);
        assert_true(end[i].mean_speed < 0.02 * SPEED);
        // In an even disc, the mean distance from the centre is two thirds of the radius.
        assert_near(end[i].mean_distance / end[i].farthest, 2.0 / 3, 0.05);
        assert_true(end[i].farthest < 62);
        assert_near(midway[i].mean_distance / midway[0].mean_distance, 1, 0.05);
        assert_near(end[i].mean_distance / end[0].mean_distance, 1, 0.05);
    }
    closeby_index_destroy(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(the_crowd_settles_alike_at_30_60_and_144_hz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
