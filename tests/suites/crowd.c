// The crowd step, on a few agents at a time.
#include "fixtures/rig.h"
#include "fixtures/world.h"

typedef struct agent {
    float x, y, z;
    float vx, vy, vz;
} agent;

/// Radius 1 and speed 4, walking to the origin.
static closeby_crowd crowd_from(agent *agents, size_t count)
{
    return (closeby_crowd){.positions = {&agents->x, &agents->y, NULL, sizeof *agents},
                           .velocities = {&agents->vx, &agents->vy, NULL, sizeof *agents},
                           .count = count,
                           .radius = {.all = 1},
                           .speed = {.all = 4}};
}

static void run_for(closeby_index *index, const closeby_crowd *crowd, double seconds)
{
    for (long step = lround(seconds * 60); step > 0; step--)
        assert_ok(closeby_crowd_step(index, crowd, 1.0 / 60));
}

static float gap(const agent *a, const agent *b)
{
    return hypotf(hypotf(a->x - b->x, a->y - b->y), a->z - b->z);
}

TEST(an_agent_walks_at_its_speed_and_stops_at_the_target)
{
    EACH_FLOAT_SETUP (r) {
        agent walker = {.x = 30, .y = 40};
        closeby_crowd crowd = crowd_from(&walker, 1);
        run_for(r->index, &crowd, 5);
        assert_near(walker.x, 18, 0.01);
        assert_near(walker.y, 24, 0.01);
        assert_near(walker.vx, -2.4, 0.01);
        assert_near(walker.vy, -3.2, 0.01);
        run_for(r->index, &crowd, 12);
        assert_true(hypotf(walker.x, walker.y) < 0.01 && hypotf(walker.vx, walker.vy) < 0.01);
    }
}

TEST(each_agent_can_have_its_own_goal_velocity_and_speed)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.y = 0}, {.y = 50}};
        closeby_crowd crowd = crowd_from(agents, 2);
        crowd.speed.each = (const float[]){1, 3};
        crowd.goals =
            (closeby_points){.x = (const float[]){100, -100}, .y = (const float[]){0, 50}};
        crowd.seek = CLOSEBY_SEEK_EACH;
        run_for(r->index, &crowd, 1);
        assert_near(agents[0].x, 1, 0.01);
        assert_near(agents[1].x, -3, 0.01);

        crowd.goals = (closeby_points){.x = (const float[]){0, 0}, .y = (const float[]){-0.5F, 9}};
        crowd.seek = CLOSEBY_SEEK_VELOCITY;
        run_for(r->index, &crowd, 1);
        assert_near(agents[0].y, -0.5, 0.01);
        assert_near(agents[1].y, 53, 0.01);
    }
}

TEST(stacked_agents_part_in_three_dimensions)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[12] = {0};
        closeby_crowd crowd = crowd_from(agents, COUNT_OF(agents));
        crowd.positions.z = &agents->z;
        crowd.velocities.z = &agents->vz;
        crowd.seek = CLOSEBY_SEEK_NONE;
        reopen(r, (closeby_options){.dims = 3});
        run_for(r->index, &crowd, 3);
        for (size_t a = 0; a < COUNT_OF(agents); a++) {
            for (size_t b = 0; b < a; b++)
                assert_true(gap(&agents[a], &agents[b]) > 0.9);
        }
    }
}

TEST(radii_combine_by_their_mean)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.x = 0}, {.x = 0.5F}};
        closeby_crowd crowd = crowd_from(agents, 2);
        crowd.radius.each = (const float[]){1, 5};
        crowd.seek = CLOSEBY_SEEK_NONE;
        run_for(r->index, &crowd, 5);
        assert_near(gap(&agents[0], &agents[1]), 3, 0.1);
        assert_int_equal(stats_of(r->index).shape, CLOSEBY_SPHERES);
    }
}

TEST(fixed_agents_push_and_absent_ones_do_nothing)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.x = 5}, {.x = 5.25F}, {.x = 6.25F, .vx = 7}, {.x = NAN}};
        closeby_crowd crowd = crowd_from(agents, 4);
        crowd.fixed = (const uint8_t[]){1, 0, 0, 0};
        crowd.layers = (const uint32_t[]){1, 1, 0, 0};
        crowd.seek = CLOSEBY_SEEK_NONE;
        run_for(r->index, &crowd, 3);
        assert_true(agents[0].x == 5 && agents[0].y == 0 && agents[0].vx == 0);
        assert_near(agents[1].x, 6, 0.05);
        assert_true(agents[2].x == 6.25F && agents[2].vx == 7 && isnan(agents[3].x));
    }
}

TEST(without_separation_agents_merge)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.x = -3}, {.x = 3}};
        closeby_crowd crowd = crowd_from(agents, 2);
        crowd.no_separation = 1;
        run_for(r->index, &crowd, 5);
        assert_true(gap(&agents[0], &agents[1]) < 0.01);
    }
}

TEST(the_index_holds_the_agents_as_they_stood)
{
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.x = 10}, {.x = 20}};
        closeby_crowd crowd = crowd_from(agents, 2);
        crowd.first_id = 40;
        assert_ok(closeby_crowd_step(r->index, &crowd, 0));
        assert_true(agents[1].x == 20 && isfinite(agents[1].vx));
        assert_ok(closeby_crowd_step(r->index, &crowd, 0.01));
        assert_true(agents[1].x < 20);
        assert_set(within(r->index, AT(20, 0), 0), IDS(41));
    }
}

/// The hybrid's still part, which the crowd takes by default, or else an index of its own.
static closeby_index *add_obstacle(rig *r, closeby_crowd *crowd, closeby_item obstacle)
{
    closeby_index *own = closeby_still(r->index) ? NULL : open_index(r->options);
    assert_ok(closeby_insert(own ? own : closeby_still(r->index), 1U << 20, &obstacle));
    crowd->obstacles = own;
    return own;
}

TEST(an_agent_slides_along_a_wall_on_its_layer)
{
    EACH_FLOAT_SETUP (r) {
        agent walker = {.x = 5, .y = 10};
        closeby_crowd crowd = crowd_from(&walker, 1);
        closeby_index *own = add_obstacle(
            r, &crowd, (closeby_item){{2, -50}, {3, 50}, .shape = CLOSEBY_BOXES, .layers = 2});
        run_for(r->index, &crowd, 10);
        assert_near(walker.x, 3.5, 0.05);
        assert_near(walker.y, 0, 0.1);
        crowd.obstacle_layers = 1;
        run_for(r->index, &crowd, 3);
        assert_true(walker.x < 1);
        closeby_index_destroy(own);
    }
}

TEST(an_agent_walks_round_a_pillar)
{
    EACH_FLOAT_SETUP (r) {
        agent walker = {.x = 12, .y = 0.5F};
        closeby_crowd crowd = crowd_from(&walker, 1);
        closeby_index *own =
            add_obstacle(r, &crowd, (closeby_item){{6, 0}, .radius = 2, .shape = CLOSEBY_SPHERES});
        for (int step = 0; step < 600; step++) {
            run_for(r->index, &crowd, 1.0 / 60);
            assert_true(hypotf(walker.x - 6, walker.y) > 2.45);
        }
        assert_true(hypotf(walker.x, walker.y) < 0.1);
        closeby_index_destroy(own);
    }
}

/// The pen's walls have no thickness, and the crowd presses into a corner, at times in long steps.
TEST(walls_are_never_crossed)
{
    const item pen[] = {{.min = {-14, -14}, .max = {14, -14}, .id = 1000},
                        {.min = {-14, 14}, .max = {14, 14}},
                        {.min = {-14, -14}, .max = {-14, 14}},
                        {.min = {14, -14}, .max = {14, 14}}};
    closeby_index *index = open_index((closeby_options){.structure = CLOSEBY_HYBRID, .radius = 1});
    assert_ok(update_items(closeby_still(index), SET, pen, COUNT_OF(pen),
                           (layout){2, CLOSEBY_BOXES, .plain = true}));
    static const double rates[] = {144, 30, 5, 0.5};
    for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
        scene world = make_scene("packed", 900, 1);
        closeby_crowd crowd = crowd_of(&world);
        crowd.speed.all = 12;
        crowd.target[0] = 40;
        crowd.target[1] = 25;
        for (int step = 0; step < 400; step++) {
            assert_ok(closeby_crowd_step(index, &crowd, 1 / rates[rate]));
            for (size_t i = 0; i < 2 * world.count; i++) {
                if (!(fabsf(world.min[i]) < 13.6F))
                    fail_msg("at %g Hz an agent reaches %g", rates[rate], world.min[i]);
            }
        }
        scene_free(&world);
    }
    closeby_index_destroy(index);
}

TEST(an_agent_of_no_size_stops_at_a_wall_of_no_thickness)
{
    EACH_FLOAT_SETUP (r) {
        agent walker = {0};
        closeby_crowd crowd = crowd_from(&walker, 1);
        crowd.radius.all = 0;
        crowd.target[0] = 5;
        closeby_index *own =
            add_obstacle(r, &crowd, (closeby_item){{1, -9}, {1, 9}, .shape = CLOSEBY_BOXES});
        run_for(r->index, &crowd, 3);
        assert_true(walker.x > 0.9 && walker.x <= 1);
        closeby_index_destroy(own);
    }
}

TEST(an_agent_inside_a_wall_comes_out)
{
    EACH_FLOAT_SETUP (r) {
        for (closeby_shape shape = CLOSEBY_POINTS; shape <= CLOSEBY_SPHERES; shape++) {
            agent walker = {.x = 1, .y = 1};
            closeby_crowd crowd = crowd_from(&walker, 1);
            crowd.seek = CLOSEBY_SEEK_NONE;
            reopen(r, (closeby_options){0});
            closeby_item wall = {{1, 1}, {3, 3}, 1, .shape = shape};
            if (shape == CLOSEBY_BOXES)
                wall.position[0] = wall.position[1] = 0;
            closeby_index *own = add_obstacle(r, &crowd, wall);
            run_for(r->index, &crowd, 3);
            const closeby_index *walls = own ? own : closeby_still(r->index);
            assert_set(within(walls, AT(walker.x, walker.y), 0.4), NO_IDS);
            closeby_index_destroy(own);
        }
    }
}

TEST(a_bad_crowd_is_refused_and_left_alone)
{
    const float bad[] = {1, NAN};
    const float negative[] = {1, -1};
    closeby_index *solid = open_index((closeby_options){.dims = 3});
    EACH_FLOAT_SETUP (r) {
        agent agents[] = {{.x = 5}, {.x = 9}};
        closeby_crowd crowds[12];
        for (size_t i = 0; i < COUNT_OF(crowds); i++)
            crowds[i] = crowd_from(agents, 2);
        const closeby_status statuses[COUNT_OF(crowds)] = {
            CLOSEBY_ERROR_NEGATIVE,   CLOSEBY_ERROR_NEGATIVE,   CLOSEBY_ERROR_NEGATIVE,
            CLOSEBY_ERROR_NOT_FINITE, CLOSEBY_ERROR_NOT_FINITE, CLOSEBY_ERROR_NOT_FINITE,
            CLOSEBY_ERROR_ARGUMENT,   CLOSEBY_ERROR_ARGUMENT,   CLOSEBY_ERROR_ARGUMENT,
            CLOSEBY_ERROR_ARGUMENT,   CLOSEBY_ERROR_MISMATCH,   CLOSEBY_ERROR_TOO_MANY};
        crowds[0].radius.all = -1;
        crowds[1].radius.each = negative;
        crowds[2].speed.each = negative;
        crowds[3].speed.all = NAN;
        crowds[4].target[1] = INFINITY;
        crowds[5].goals = (closeby_points){.x = bad, .y = bad};
        crowds[5].seek = crowds[6].seek = CLOSEBY_SEEK_EACH;
        crowds[7].seek = CLOSEBY_SEEK_NONE + 1;
        crowds[8].positions.y = NULL;
        crowds[9].reserved[3] = 1;
        crowds[10].obstacles = solid;
        crowds[11].count = CLOSEBY_MAX_ITEMS + 1;

        set_points(r, POINTS({1, 1}));
        for (size_t i = 0; i < COUNT_OF(crowds); i++) {
            closeby_status status = closeby_crowd_step(r->index, &crowds[i], 0.1);
            if (status != statuses[i])
                fail_msg("crowd %zu gives \"%s\"", i, closeby_status_text(status));
            assert_string_not_equal(closeby_index_message(r->index), "");
        }
        closeby_crowd crowd = crowd_from(agents, 2);
        assert_int_equal(closeby_crowd_step(r->index, &crowd, -1), CLOSEBY_ERROR_NEGATIVE);
        agents[1].y = NAN;
        assert_int_equal(closeby_crowd_step(r->index, &crowd, 0.1), CLOSEBY_ERROR_NOT_FINITE);
        assert_mentions(closeby_index_message(r->index), "row 1");
        assert_true(agents[0].x == 5 && agents[1].x == 9);
        assert_set(within(r->index, AT(1, 1), 99), IDS(0));
    }
    closeby_index_destroy(solid);
}

TEST(extreme_crowds_stay_finite_and_within_the_limits)
{
    static const double sizes[] = {0, 1e-40, 1e-20, 1, 1e18};
    closeby_index *index = open_index((closeby_options){0});
    for (size_t i = 0; i < 5 * 5 * 5 * 5; i++) {
        float spread = (float)sizes[i % 5];
        agent agents[] = {{.x = spread}, {.x = spread}, {.x = -spread, .y = spread}, {.x = 0}};
        closeby_crowd crowd = crowd_from(agents, COUNT_OF(agents));
        crowd.radius.all = sizes[i / 5 % 5];
        crowd.speed.all = sizes[i / 25 % 5];
        for (int step = 0; step < 3; step++)
            assert_ok(closeby_crowd_step(index, &crowd, sizes[i / 125]));
        for (size_t a = 0; a < COUNT_OF(agents); a++) {
            if (!isfinite(agents[a].x + agents[a].y + agents[a].vx + agents[a].vy))
                fail_msg("case %zu is not finite", i);
        }
    }
    closeby_index_destroy(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIST(an_agent_walks_at_its_speed_and_stops_at_the_target),
        LIST(each_agent_can_have_its_own_goal_velocity_and_speed),
        LIST(stacked_agents_part_in_three_dimensions),
        LIST(radii_combine_by_their_mean),
        LIST(fixed_agents_push_and_absent_ones_do_nothing),
        LIST(without_separation_agents_merge),
        LIST(the_index_holds_the_agents_as_they_stood),
        LIST(an_agent_slides_along_a_wall_on_its_layer),
        LIST(an_agent_walks_round_a_pillar),
        LIST(walls_are_never_crossed),
        LIST(an_agent_of_no_size_stops_at_a_wall_of_no_thickness),
        LIST(an_agent_inside_a_wall_comes_out),
        LIST(a_bad_crowd_is_refused_and_left_alone),
        LIST(extreme_crowds_stay_finite_and_within_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
