// A prop that is given no shape is swept by its own colliders, over an engine with no contacts.
#include "stage.h"

enum { PROP_KINDS = 6, LOOSE = 9 };

typedef struct carried {
    stage s;
    rpb_transform parts[2]; // From the body.
    size_t part_count;
    rpb_quat rotation;
} carried;

static void place_parts(carried *c)
{
    rpb_transform body = rpb_transform_from(c->s.prop.position, c->rotation, V(1, 1, 1));
    for (uint32_t i = 0; i < c->part_count; i++) {
        rpb_transform place = rpb_transform_multiply(&body, &c->parts[i]);
        assert_ok(rpb_world_move(c->s.world, PROP, 5 * i, &place));
    }
}

// A box; a scaled one that is off its body; a ball; a closed mesh; a flat one; and two parts.
static void pick_up(carried *c, int kind, rng *random)
{
    stage *s = &c->s;
    rpb_vec3 ball[12 * 4 * 3];
    write_ball(2, ball);
    stage_init(s);
    stage_start(s, V(0, 1.5f, 0));
    c->part_count = kind == 5 ? 2 : 1;
    c->rotation = rng_rotation(random);
    c->parts[0] = kind == 1   ? placed(V(0.05f, 0, 0.05f), 0, V(1.5f, 2, 0.5f))
                  : kind >= 3 ? placed(V(0, 0, 0), 0, V(0.25f, 0.2f, 0.3f))
                              : rpb_identity();
    c->parts[1] = rpb_translation(0.3f, 0, 0);
    rpb_shape *shape = kind == 2   ? make_sphere(0.1f)
                       : kind == 3 ? make_mesh(ball, COUNT_OF(ball) / 3)
                       : kind == 4 ? make_square()
                                   : make_box(PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z);
    assert_ok(rpb_world_set_shape(s->world, PROP, 0, shape));
    rpb_shape_release(shape);
    if (kind == 5) give_shape(s->world, PROP, 5, make_sphere(0.1f), rpb_identity());
    place_parts(c);
    assert_true(press(s, RPB_GRAB_KEY));
}

// How far the prop's parts are from the wall, which is 0 once any touches it.
static double gap_to_wall(const carried *c, const rpb_shape *wall, rpb_transform place)
{
    rpb_probe probe = {.shape = wall, .transform = place};
    rpb_cast_options others = {.ignored_ids = (uint64_t[]){WALL, HOLDER}, .ignored_count = 2};
    rpb_hit nearest;
    return rpb_find_contacts(c->s.world, &probe, 9, RPB_ALL_LAYERS, &others, &nearest, 1)
               ? nearest.distance - nearest.depth
               : 9;
}

static void quick_turn_never_takes_a_prop_through_a_thin_wall(void **state)
{
    (void)state;
    rng random = {7};
    rpb_shape *pane = make_box(0.02f, 40, 40);
    rpb_transform at = rpb_translation(0.8f, 0, 0);
    for (int turn = 0; turn < 20 * PROP_KINDS; turn++) {
        carried c;
        stage *s = &c.s;
        pick_up(&c, turn % PROP_KINDS, &random);
        give_shape(s->world, WALL, 0, rpb_shape_retain(pane), at);
        s->view.forward = V(1, rng_float(&random, -0.5f, 0.5f), rng_float(&random, -0.3f, 0.3f));
        float step = turn % 4 ? TICK : 0.1f;
        for (int i = 0; i < 9; i++) {
            assert_true(tick(s, step));
            s->prop.position = vec3_along(s->prop.position, s->prop.velocity, step);
            if (turn % 5 == 0 && i % 3 < 2) continue; // The world is behind by some substeps.
            place_parts(&c);
            assert_true(s->prop.position.x < 0.8 && gap_to_wall(&c, pane, at) > -1e-4);
        }
        assert_true(gap_to_wall(&c, pane, at) < 1e-3);
        stage_free(s);
    }
    rpb_shape_release(pane);
}

static bool (*get_stage_prop)(void *context, uint64_t id, rpb_prop *prop);

static bool get_either_prop(void *context, uint64_t id, rpb_prop *prop)
{
    return id == LOOSE || get_stage_prop(context, id, prop);
}

static void other_props_are_left_for_the_engine_to_push(void **state)
{
    (void)state;
    for (uint64_t id = LOOSE; id <= LOOSE + 1; id++) {
        stage s;
        stage_init(&s);
        get_stage_prop = s.desc.get_prop;
        s.desc.get_prop = get_either_prop;
        stage_hold(&s, V(-1, 1.5f, 0));
        give_shape(s.world, id, 0, make_box(0.2f, 1, 1), rpb_translation(-0.5f, 1.5f, 0));
        assert_true(tick(&s, 1));
        assert_near(s.prop.velocity.x, id == LOOSE ? 1 : 0.4 - PROP_SIZE.x / 2, 1e-4);
        stage_free(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quick_turn_never_takes_a_prop_through_a_thin_wall),
        cmocka_unit_test(other_props_are_left_for_the_engine_to_push),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
