// A walker picks up a crate, carries it up some stairs, and stops where it meets a wall. A boom
// keeps a third-person camera behind.
//
// The crate is weightless, so that two lines can stand in for a physics engine.
#include <rayprobe/character.h>
#include <rayprobe/grab.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HERO = 1, CRATE, FLOOR, WALL, FIRST_STEP, STEP_COUNT = 6 };

static const float TICK = 1.0f / 60, SPEED = 3, GRAVITY = 9.81f, RISE = 0.2f;
static const float RADIUS = 0.3f, HEIGHT = 1.2f, CRATE_SIZE = 0.4f;

// How near the eye the middle of a held prop may be pressed.
static const float CLEARANCE = 0.8f;

typedef struct game {
    rpb_world *world;
    rpb_shape *body;
    rpb_grab *grab;
    rpb_boom *boom;
    rpb_character hero;
    float fall_speed;
    rpb_boom_pose camera;
    rpb_vec3 crate_position, crate_velocity;
} game;

static void require(bool is_true, const char *what)
{
    if (is_true) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static void check(rpb_status status)
{
    require(status == RPB_OK, rpb_status_text(status));
}

static rpb_vec3 along(rpb_vec3 from, rpb_vec3 way, float t)
{
    return (rpb_vec3){from.x + way.x * t, from.y + way.y * t, from.z + way.z * t};
}

static bool get_prop(void *context, uint64_t id, rpb_prop *prop)
{
    prop->position = ((game *)context)->crate_position;
    prop->velocity = ((game *)context)->crate_velocity;
    return id == CRATE;
}

static void set_velocity(void *context, uint64_t id, const rpb_vec3 *linear, const rpb_vec3 *spin)
{
    (void)id, (void)spin;
    ((game *)context)->crate_velocity = *linear;
}

static void add_box(rpb_world *world, uint64_t id, rpb_vec3 centre, rpb_vec3 size)
{
    rpb_shape *box;
    check(rpb_shape_box(&(rpb_box_desc){.size = size}, &box));
    rpb_collider_desc collider = rpb_collider(id, box);
    collider.transform.position = centre;
    check(rpb_world_add(world, &collider));
    rpb_shape_release(box);
}

// Along +X lie the crate, the stairs from 4 on, and the wall at 10.
static void set_up(game *g)
{
    check(rpb_world_create(NULL, &g->world));
    g->crate_position = (rpb_vec3){2, 1.5f, 0};
    add_box(g->world, CRATE, g->crate_position, (rpb_vec3){CRATE_SIZE, CRATE_SIZE, CRATE_SIZE});
    add_box(g->world, FLOOR, (rpb_vec3){0, -0.5f, 0}, (rpb_vec3){40, 1, 40});
    add_box(g->world, WALL, (rpb_vec3){10.5f, 3, 0}, (rpb_vec3){1, 6, 8});
    for (uint32_t i = 0; i < STEP_COUNT; i++) {
        float start = 4 + 0.3f * (float)i;
        add_box(g->world, FIRST_STEP + i, (rpb_vec3){(start + 10) / 2, RISE * ((float)i + 0.5f), 0},
                (rpb_vec3){10 - start, RISE, 4});
    }

    // The hero has a collider too, for others to hit, and passes through it by its id.
    check(rpb_shape_capsule(&(rpb_capsule_desc){.radius = RADIUS, .height = HEIGHT}, &g->body));
    g->hero = rpb_character_from(g->body, (rpb_vec3){0, 0.9f, 0});
    g->hero.id = HERO;
    rpb_collider_desc own = rpb_collider(HERO, g->body);
    own.transform = rpb_character_transform(&g->hero);
    check(rpb_world_add(g->world, &own));

    rpb_grab_desc desc = rpb_grab_defaults();
    desc.world = g->world;
    desc.context = g;
    desc.get_prop = get_prop;
    desc.set_velocity = set_velocity;
    check(rpb_grab_create(&desc, &g->grab));
    check(rpb_boom_create(NULL, &g->boom));
}

// The hero passes through what it holds. So that a wall cannot press that into the camera, each
// step slides as the crate would if it were held up close.
static rpb_vec3 leave_room(const game *g, rpb_vec3 step, const rpb_cast_options *past_prop)
{
    rpb_collider_desc crate;
    check(rpb_world_get(g->world, CRATE, 0, &crate));
    rpb_probe probe = rpb_probe_from(crate.shape);
    rpb_ray ray = rpb_ray_between((rpb_vec3){0, 0, 0}, step);
    ray.origin = along(g->camera.pivot, g->camera.forward, CLEARANCE);
    rpb_hit wall;
    if (!rpb_sweep(g->world, &probe, &ray, past_prop, &wall)) return step;
    rpb_vec3 away = {wall.normal.x, 0, wall.normal.z};
    return along(step, away, fmaxf(-(step.x * away.x + step.z * away.z), 0));
}

static void tick(game *g, rpb_vec3 forward, float speed, bool presses_key)
{
    uint64_t held;
    rpb_cast_options past_prop = {.ignored_ids = &held,
                                  .ignored_count = rpb_grab_held(g->grab, &held)};

    rpb_vec3 step = along((rpb_vec3){0, 0, 0}, forward, speed * TICK);
    if (past_prop.ignored_count > 0) step = leave_room(g, step, &past_prop);
    g->fall_speed += GRAVITY * TICK;
    step.y = -g->fall_speed * TICK;
    check(rpb_character_move(g->world, &g->hero, step, &past_prop));
    if (g->hero.is_grounded) g->fall_speed = 0;
    rpb_transform place = rpb_character_transform(&g->hero);
    check(rpb_world_move(g->world, HERO, 0, &place));

    rpb_holder holder = {HERO, g->hero.position, g->hero.up, RADIUS, HEIGHT};
    check(rpb_boom_place(g->boom, g->world, &holder, forward, &past_prop, &g->camera));
    rpb_grab_view view = {.eye = g->camera.pivot, .forward = g->camera.forward, .holder = &holder};
    if (presses_key) check(rpb_grab_press(g->grab, &view, RPB_GRAB_KEY));
    check(rpb_grab_tick(g->grab, &view, TICK));

    g->crate_position = along(g->crate_position, g->crate_velocity, TICK);
    place = rpb_translation(g->crate_position.x, g->crate_position.y, g->crate_position.z);
    check(rpb_world_move(g->world, CRATE, 0, &place));
}

int main(void)
{
    game g = {0};
    set_up(&g);
    const rpb_vec3 east = {1, 0, 0}, west = {-1, 0, 0};
    tick(&g, east, 0, true);
    for (int i = 0; i < 240; i++) {
        tick(&g, east, SPEED, false);
        require(g.hero.is_grounded, "the hero keeps to the stairs");
    }
    float room = g.crate_position.x - g.camera.pivot.x;
    printf("at x = %.2f, %.2f up, with the crate %.2f ahead\n", g.hero.position.x,
           g.hero.position.y - 0.9f, room);
    require(rpb_grab_held(g.grab, NULL), "the crate is still held");
    require(g.hero.ground.id == FIRST_STEP + STEP_COUNT - 1, "the hero is on the top step");
    require(fabsf(room - CLEARANCE) < SPEED * TICK, "the hero stops short of the crate");

    tick(&g, west, 0, false);
    printf("turned round, the camera is %.2f behind\n", g.camera.distance);
    require(g.camera.eye.x < 10, "the camera keeps out of the wall");

    rpb_boom_destroy(g.boom);
    rpb_grab_destroy(g.grab);
    rpb_world_destroy(g.world);
    rpb_shape_release(g.body);
    return 0;
}
