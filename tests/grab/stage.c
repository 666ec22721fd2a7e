// A holder, a prop and a controller, over an engine that only stores what it is told.
#include "stage.h"

static bool get_prop(void *context, uint64_t id, rpb_prop *prop)
{
    stage *s = context;
    if (id != PROP || s->is_gone) return false;
    if (!s->has_limits) s->prop = *prop;
    s->has_limits = true;
    *prop = s->prop;
    return true;
}

static void set_velocity(void *context, uint64_t id, const rpb_vec3 *linear,
                         const rpb_vec3 *angular)
{
    stage *s = context;
    assert_true(id == PROP && !s->is_gone);
    s->prop.velocity = *linear;
    s->prop.angular_velocity = *angular;
}

static void set_groups(void *context, uint64_t id, uint32_t groups)
{
    stage *s = context;
    assert_true(id == PROP && !s->is_gone);
    s->prop.groups = groups;
}

static void set_ignored(void *context, uint64_t holder, uint64_t prop, bool is_ignored)
{
    stage *s = context;
    assert_true(prop == PROP && is_ignored != s->is_ignored);
    assert_true(is_ignored || holder == s->ignoring);
    s->is_ignored = is_ignored;
    s->ignoring = holder;
}

void stage_init(stage *s)
{
    *s = (stage){.world = make_world(),
                 .holder = {.id = HOLDER, .up = {0, 0, 1}, .radius = 0.4f, .height = 1},
                 .view = {.forward = {0, 1, 0}, .right = {1, 0, 0}, .holder = &s->holder},
                 .desc = rpb_grab_defaults()};
    s->desc.world = s->world;
    s->desc.context = s;
    s->desc.get_prop = get_prop;
    s->desc.set_velocity = set_velocity;
    s->desc.set_groups = set_groups;
    s->desc.set_ignored = set_ignored;
}

// Only a controller knows the defaults, and it shows them when it asks about a prop.
static void learn_limits(stage *s)
{
    rpb_grab_desc desc = rpb_grab_defaults();
    rpb_world *world = make_world();
    give_shape(world, PROP, 0, make_sphere(1), rpb_identity());
    desc.world = world;
    desc.context = s;
    desc.get_prop = get_prop;
    desc.set_velocity = set_velocity;
    rpb_grab *grab;
    uint64_t id;
    assert_ok(rpb_grab_create(&desc, &grab));
    assert_true(rpb_grab_find_target(grab, &(rpb_grab_view){.forward = {1, 0, 0}}, &id));
    rpb_grab_destroy(grab);
    rpb_world_destroy(world);
}

void stage_start(stage *s, rpb_vec3 position)
{
    learn_limits(s);
    give_shape(s->world, PROP, 0, make_box(PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z), rpb_identity());
    assert_ok(rpb_world_set_layers(s->world, PROP, 0, PROP_LAYER));
    stage_move_prop(s, position);
    give_shape(s->world, HOLDER, 0, make_capsule(s->holder.radius, s->holder.height),
               rpb_transform_from(s->holder.center, (rpb_quat){1, 0, 0, 1}, V(1, 1, 1)));
    assert_ok(rpb_grab_create(&s->desc, &s->grab));
}

void stage_hold(stage *s, rpb_vec3 position)
{
    stage_start(s, vec3_along(s->view.eye, s->view.forward, 1));
    assert_true(press(s, RPB_GRAB_KEY));
    stage_move_prop(s, position);
}

void stage_free(stage *s)
{
    rpb_grab_destroy(s->grab);
    assert_false(s->is_ignored);
    rpb_world_destroy(s->world);
}

void stage_add_wall(stage *s, rpb_vec3 center, rpb_vec3 size)
{
    give_shape(s->world, WALL, (uint32_t)rpb_world_list(s->world, NULL, 0),
               make_box(size.x, size.y, size.z), rpb_translation(center.x, center.y, center.z));
}

void stage_move_prop(stage *s, rpb_vec3 position)
{
    rpb_transform place = rpb_translation(position.x, position.y, position.z);
    assert_ok(rpb_world_move(s->world, PROP, 0, &place));
    s->prop.position = position;
}

bool press(stage *s, rpb_grab_button button)
{
    assert_ok(rpb_grab_press(s->grab, &s->view, button));
    return rpb_grab_held(s->grab, NULL);
}

bool tick(stage *s, float seconds)
{
    assert_ok(rpb_grab_tick(s->grab, &s->view, seconds));
    return rpb_grab_held(s->grab, NULL);
}

double distance_between(rpb_vec3 a, rpb_vec3 b)
{
    return hypot(hypot((double)a.x - b.x, (double)a.y - b.y), (double)a.z - b.z);
}
