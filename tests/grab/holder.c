// The holder's capsule: where rays leave it, and how the hold point keeps clear of it.
#include "stage.h"

static float exit_of(const rpb_holder *holder, rpb_vec3 origin, rpb_vec3 direction, float reach)
{
    float distance = NAN;
    assert_ok(rpb_holder_exit(holder, origin, direction, reach, &distance));
    return distance;
}

static void exit_has_no_skin_and_leaves_some_reach(void **state)
{
    (void)state;
    rpb_holder holder = {.up = {0, 0, 1}, .radius = 0.3f, .height = 1};
    assert_near(exit_of(&holder, V(0, 0, 0), V(0, 1, 0), 3), 0.3, 1e-7);
    assert_near(exit_of(&holder, V(0, -1, 0), V(0, 1, 0), 3), 0, 0);
    holder.radius = 1;
    assert_near(exit_of(&holder, V(0, 0, 0), V(0, 1, 0), 1), 0.9, 1e-7);
}

static void exit_from_the_top_cap_is_exact_at_any_pitch(void **state)
{
    (void)state;
    rpb_holder holder = {.up = {0, 0, 1}, .radius = 0.4f, .height = 1};
    const float degrees[] = {0, 45, 60, 80}, exits[] = {0.346410f, 0.565685f, 0.8f, 1.523206f};
    for (size_t i = 0; i < COUNT_OF(degrees); i++) {
        float pitch = degrees[i] * acosf(-1) / 180;
        rpb_vec3 direction = {0, cosf(pitch), -sinf(pitch)};
        assert_near(exit_of(&holder, V(0, 0, 0.7f), direction, 3), exits[i], 1e-6);
    }
}

static void ray_down_from_the_pole_does_not_stall(void **state)
{
    (void)state;
    rpb_holder holder = {.up = {0, 0, 1}, .radius = 0.4f, .height = 1};
    for (int i = 0; i < 100; i++) {
        holder.center.z = 0.1f * (float)i;
        rpb_vec3 pole = {0, 0, holder.center.z + 0.9f};
        assert_near(exit_of(&holder, pole, V(0, 0, -1), 3), 1.8, 1e-6);
        assert_near(exit_of(&holder, pole, V(0, 0, 1), 3), 0, 1e-6);
    }
}

static void exit_agrees_with_the_capsule_shape(void **state)
{
    (void)state;
    rng random = {1};
    int inside = 0;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        rpb_transform place = placed(rng_vec3(&random, -5, 5), seed, V(1, 1, 1));
        rpb_holder holder = {.center = place.position, .up = vec3_scale(place.y, 3)};
        holder.radius = rng_float(&random, 0.2f, 1);
        holder.height = seed % 10 ? rng_float(&random, 0, 2) : 0;
        rpb_world *world = world_of(make_capsule(holder.radius, holder.height), place);
        for (int i = 0; i < 200; i++) {
            rpb_vec3 origin = rpb_transform_point(&place, rng_vec3(&random, -1, 1));
            rpb_ray ray = rpb_ray_from(origin, i % 10 ? rng_direction(&random) : place.y);
            rpb_hit hit = cast_with(world, ray, &(rpb_cast_options){.inside = RPB_INSIDE_EXIT});
            bool is_exit = hit.flags & RPB_HIT_EXIT;
            assert_near(exit_of(&holder, origin, ray.direction, INFINITY),
                        is_exit ? hit.distance : 0, 1e-5);
            inside += is_exit;
        }
        rpb_world_destroy(world);
    }
    assert_true(inside > 5000);
}

// The hold point for a holder of radius 0.3, with the whole scene turned by `seed`.
static void assert_hold_point(uint64_t seed, rpb_vec3 eye, rpb_vec3 forward, rpb_vec3 expected)
{
    rpb_transform turn = placed(V(0, 0, 0), seed, V(1, 1, 1));
    stage s;
    stage_init(&s);
    stage_start(&s, V(0, 0, 0));
    s.holder.radius = 0.3f;
    s.holder.up = turn.z;
    s.view.eye = rpb_transform_point(&turn, eye);
    s.view.forward = rpb_transform_point(&turn, forward);
    s.view.right = turn.x;
    rpb_hold hold = {0};
    assert_ok(rpb_grab_hold_point(s.grab, &s.view, &hold));
    assert_near(distance_between(hold.point, rpb_transform_point(&turn, expected)), 0, 2e-6);
    stage_free(&s);
}

static void hold_point_is_pushed_out_of_the_holder_whichever_way_is_up(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        assert_hold_point(seed, V(0, 0, 1.6f), V(0, 0, -1), V(0.6f, 0, 0.1f));
        assert_hold_point(seed, V(3, 0, 1.6f), V(0, 0, -1), V(3, 0, 0.1f));
        assert_hold_point(seed, V(0, -0.2f, 1.6f), V(0, 0, -1), V(0, -0.6f, 0.1f));
        assert_hold_point(seed, V(0, -1.5f, 0), V(0, 1, 0), V(0, 0.6f, 0));
        assert_hold_point(seed, V(0, 0, 0), V(0, 0, 1), V(0, 0, 1.5f));
    }
}

static void hold_point_is_pushed_out_even_with_no_right(void **state)
{
    (void)state;
    stage s;
    stage_init(&s);
    stage_start(&s, V(0, 0, 0));
    s.holder.up = V(1, 0, 0);
    s.view = (rpb_grab_view){.eye = {1.5f, 0, 0}, .forward = {-1, 0, 0}, .holder = &s.holder};
    rpb_hold hold = {0};
    assert_ok(rpb_grab_hold_point(s.grab, &s.view, &hold));
    assert_near(hold.point.x, 0, 0);
    assert_near(distance_between(hold.point, V(0, 0, 0)), 0.7, 1e-6);
    stage_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exit_has_no_skin_and_leaves_some_reach),
        cmocka_unit_test(exit_from_the_top_cap_is_exact_at_any_pitch),
        cmocka_unit_test(ray_down_from_the_pole_does_not_stall),
        cmocka_unit_test(exit_agrees_with_the_capsule_shape),
        cmocka_unit_test(hold_point_is_pushed_out_of_the_holder_whichever_way_is_up),
        cmocka_unit_test(hold_point_is_pushed_out_even_with_no_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
