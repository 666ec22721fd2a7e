// What can be grabbed: in the library's world, and in engines that cast their own rays.
#include "stage.h"

// Engines disagree on whether a ray hits the solid that it starts in. Neither of these can exclude
// the holder, so they start where the ray leaves it.
static bool cast_in_engine(const stage *s, rpb_ray ray, rpb_inside_rule inside, uint64_t *id)
{
    float exit;
    assert_true(ray.flags == RPB_RAY_IGNORE_ID && ray.ignore_id == HOLDER);
    assert_ok(rpb_holder_exit(&s->holder, ray.origin, ray.direction, ray.max_distance, &exit));
    ray.flags = 0;
    ray.min_distance = exit * (1 + 1e-5f);
    rpb_hit hit = cast_with(s->world, ray, &(rpb_cast_options){.inside = inside});
    *id = hit.id;
    return !is_miss(hit);
}

static bool cast_like_rapier(void *context, const rpb_ray *ray, uint64_t *id)
{
    return cast_in_engine(context, *ray, RPB_INSIDE_START, id);
}

static bool cast_like_bullet(void *context, const rpb_ray *ray, uint64_t *id)
{
    return cast_in_engine(context, *ray, RPB_INSIDE_SKIP, id);
}

// These report the capsule at distance 0, by its id or by one that the game does not know.
static bool cast_into_holder(void *context, const rpb_ray *ray, uint64_t *id)
{
    rpb_ray plain = ray_within(ray->origin, ray->direction, 0, ray->max_distance);
    rpb_hit hit = cast_with(((const stage *)context)->world, plain,
                            &(rpb_cast_options){.inside = RPB_INSIDE_START});
    *id = hit.id;
    return !is_miss(hit);
}

static bool cast_into_stranger(void *context, const rpb_ray *ray, uint64_t *id)
{
    bool is_hit = cast_into_holder(context, ray, id);
    if (*id == HOLDER) *id = 404;
    return is_hit;
}

typedef struct scene {
    rpb_vec3 holder, eye, prop;
    float wall; // How far along +Y from the eye a pane 0.03 thick begins; 0 for none.
} scene;

static const scene LEVEL = {{0, -1.1f, 1}, {0, -1.1f, 1.145f}, {0, 0, 1.145f}, 0};
static const scene STEEP = {
    {0.0368f, -0.9094f, 0.91f}, {0.0368f, -0.9094f, 1.61f}, {-0.0109f, 0.0044f, 0.8991f}, 0};

static void build(stage *s, scene plan)
{
    s->holder.center = plan.holder;
    s->view.eye = plan.eye;
    s->view.forward = vec3_along(plan.prop, plan.eye, -1);
    give_shape(s->world, WALL, 0, make_cylinder(0.5f, 0.5f, 0.9f),
               rpb_transform_from(V(0, 0, 0.45f), (rpb_quat){1, 0, 0, 1}, V(1, 1, 1)));
    if (plan.wall > 0)
        stage_add_wall(s, vec3_along(plan.eye, V(0, 1, 0), plan.wall + 0.015f), V(4, 0.03f, 4));
    stage_start(s, plan.prop);
}

static void assert_grabs(scene plan, bool expected)
{
    bool (*casts[])(void *, const rpb_ray *, uint64_t *) = {
        NULL, cast_like_rapier, cast_like_bullet, cast_into_holder, cast_into_stranger};
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        stage s;
        stage_init(&s);
        s.desc.cast = casts[i];
        if (casts[i]) s.desc.world = NULL;
        build(&s, plan);
        assert_int_equal(press(&s, RPB_GRAB_KEY), expected);
        assert_int_equal(s.is_ignored, expected);
        for (int k = 0; k < 4 && expected; k++)
            assert_true(tick(&s, 0.5f)); // Nor does the holder hide it.
        stage_free(&s);
    }
}

static void assert_distances(scene plan, double to_exit, double to_prop)
{
    stage s;
    stage_init(&s);
    build(&s, plan);
    float exit;
    assert_ok(rpb_holder_exit(&s.holder, s.view.eye, s.view.forward, 3, &exit));
    assert_near(exit, to_exit, 1e-4);
    assert_near(cast(s.world, s.view.eye, s.view.forward).distance, to_prop, 1e-4);
    stage_free(&s);
}

static void prop_on_a_pedestal_is_grabbed_from_inside_the_holder(void **state)
{
    (void)state;
    assert_grabs(LEVEL, true);
    assert_distances(LEVEL, 0.4, 0.985);
}

static void half_sunk_prop_is_grabbed_from_the_top_cap(void **state)
{
    (void)state;
    assert_grabs(STEEP, true);
    assert_distances(STEEP, 0.5065, 1.0129);
}

static void wall_near_or_far_blocks_a_grab(void **state)
{
    (void)state;
    scene plan = LEVEL;
    plan.prop.y = plan.eye.y + 2.5f;
    assert_grabs(plan, true);
    plan.wall = 1.5f;
    assert_grabs(plan, false);
    plan.wall = 0.7f;
    assert_grabs(plan, false);
}

static void pane_just_outside_the_holder_is_not_jumped(void **state)
{
    (void)state;
    scene plan = LEVEL;
    plan.wall = 0.41f;
    assert_grabs(plan, false);
}

static void reach_is_measured_to_the_surface(void **state)
{
    (void)state;
    scene plan = LEVEL;
    plan.prop.y = plan.eye.y + 2.9f + PROP_SIZE.y / 2;
    assert_grabs(plan, true);
    plan.prop.y += 0.2f;
    assert_grabs(plan, false);
}

static void miss_or_refusing_prop_grabs_nothing(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_start(&s, V(2, 0, 0));
    assert_false(press(&s, RPB_GRAB_KEY));
    stage_move_prop(&s, V(0, 2, 0));
    s.prop.can_grab = false;
    assert_false(press(&s, RPB_GRAB_KEY));
    s.prop.can_grab = true;
    assert_true(press(&s, RPB_GRAB_KEY));
    stage_free(&s);
}

static void masked_or_too_near_walls_are_not_in_the_way(void **state)
{
    (void)state;
    for (int is_masked = 0; is_masked < 2; is_masked++) {
        stage s;
        stage_init(&s);
        if (is_masked) s.desc.mask = PROP_LAYER;
        s.view.min_distance = is_masked ? 0 : 0.8f;
        stage_add_wall(&s, V(0, 0.7f, 0), V(4, 0.1f, 4));
        stage_start(&s, V(0, 1.5f, 0));
        assert_true(press(&s, RPB_GRAB_KEY));
        for (int i = 0; i < 120; i++)
            assert_true(tick(&s, TICK));
        stage_free(&s);
    }
}

static bool find_behind_too(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                            uint64_t *id)
{
    (void)context;
    rpb_grab_view turned = *view;
    turned.forward = vec3_scale(view->forward, -1);
    return rpb_grab_find_target(grab, view, id) || rpb_grab_find_target(grab, &turned, id);
}

static void hold_behind(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                        rpb_hold *hold)
{
    (void)context;
    assert_vec3_near(hold->point, 0, 1.5, 0, 0);
    rpb_grab_view turned = *view;
    turned.forward = vec3_scale(view->forward, -1);
    assert_ok(rpb_grab_hold_point(grab, &turned, hold));
}

static void replaced_steps_can_call_the_defaults(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    s.desc.find_target = find_behind_too;
    s.desc.hold_point = hold_behind;
    stage_start(&s, V(0, -2, 0));
    assert_true(press(&s, RPB_GRAB_KEY) && s.is_ignored && tick(&s, 0));
    assert_vec3_near(s.prop.velocity, 0, 6, 0, 1e-6);
    assert_false(press(&s, RPB_GRAB_THROW));
    assert_vec3_near(s.prop.velocity, 0, -12, 0, 0);
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prop_on_a_pedestal_is_grabbed_from_inside_the_holder),
        cmocka_unit_test(half_sunk_prop_is_grabbed_from_the_top_cap),
        cmocka_unit_test(wall_near_or_far_blocks_a_grab),
        cmocka_unit_test(pane_just_outside_the_holder_is_not_jumped),
        cmocka_unit_test(reach_is_measured_to_the_surface),
        cmocka_unit_test(miss_or_refusing_prop_grabs_nothing),
        cmocka_unit_test(masked_or_too_near_walls_are_not_in_the_way),
        cmocka_unit_test(replaced_steps_can_call_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
