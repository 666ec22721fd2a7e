// Picks up a crate in ODE, presses it against a thin wall, turns away and throws it.
//
// A body has the same id in both worlds. ODE moves it, and its collider follows after each step.
#include <rayprobe/grab.h>

#include <math.h>
#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLAYER, CRATE, FLOOR, WALL, BODY_COUNT };
enum { LEVEL_LAYER = 1, PROP_LAYER = 2 };

static const float STEP = 1.0f / 60, GRAVITY = -9.82f;

typedef struct game {
    dWorldID physics;
    dSpaceID space;
    dJointGroupID contacts;
    dGeomID geoms[BODY_COUNT];
    rpb_world *world;
    rpb_shape *shapes[BODY_COUNT];
    rpb_grab *grab;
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

static rpb_vec3 vec3_of(const dReal *v)
{
    return (rpb_vec3){(float)v[0], (float)v[1], (float)v[2]};
}

static rpb_quat rotation_of(dBodyID body)
{
    const dReal *q = dBodyGetQuaternion(body);
    return (rpb_quat){(float)q[1], (float)q[2], (float)q[3], (float)q[0]};
}

static bool get_prop(void *context, uint64_t id, rpb_prop *prop)
{
    const game *g = context;
    dBodyID body = dGeomGetBody(g->geoms[id]);
    if (!body) return false;
    prop->position = vec3_of(dBodyGetPosition(body));
    prop->velocity = vec3_of(dBodyGetLinearVel(body));
    prop->angular_velocity = vec3_of(dBodyGetAngularVel(body));
    prop->gravity = (rpb_vec3){0, 0, GRAVITY};
    prop->shape = g->shapes[id];
    prop->rotation = rotation_of(body);
    prop->wall_layers = LEVEL_LAYER;
    return true;
}

static void set_velocity(void *context, uint64_t id, const rpb_vec3 *linear,
                         const rpb_vec3 *angular)
{
    const game *g = context;
    dBodyID body = dGeomGetBody(g->geoms[id]);
    dBodyEnable(body);
    dBodySetLinearVel(body, linear->x, linear->y, linear->z);
    dBodySetAngularVel(body, angular->x, angular->y, angular->z);
}

static uint64_t id_of(const game *g, dGeomID geom)
{
    return (uint64_t)((const dGeomID *)dGeomGetData(geom) - g->geoms);
}

static void collide(void *context, dGeomID a, dGeomID b)
{
    const game *g = context;
    if (dGeomGetBody(a) == dGeomGetBody(b)) return;
    if (rpb_grab_ignores(g->grab, id_of(g, a), id_of(g, b))) return;
    dContactGeom points[4];
    int count = dCollide(a, b, 4, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = 0.5}, .geom = points[i]};
        dJointID joint = dJointCreateContact(g->physics, g->contacts, &contact);
        dJointAttach(joint, dGeomGetBody(a), dGeomGetBody(b));
    }
}

static void add_geom(game *g, uint64_t id, dGeomID geom, rpb_vec3 center)
{
    g->geoms[id] = geom;
    dGeomSetData(geom, &g->geoms[id]);
    dGeomSetPosition(geom, center.x, center.y, center.z);
}

// A box with no mass is part of the level.
static void add_box(game *g, uint64_t id, rpb_vec3 center, rpb_vec3 size, float mass)
{
    dGeomID geom = dCreateBox(g->space, size.x, size.y, size.z);
    if (mass > 0) {
        dMass inertia;
        dMassSetBoxTotal(&inertia, mass, size.x, size.y, size.z);
        dGeomSetBody(geom, dBodyCreate(g->physics));
        dBodySetMass(dGeomGetBody(geom), &inertia);
    }
    add_geom(g, id, geom, center);

    check(rpb_shape_box(&(rpb_box_desc){.size = size}, &g->shapes[id]));
    rpb_collider_desc collider = rpb_collider(id, g->shapes[id]);
    collider.layers = mass > 0 ? PROP_LAYER : LEVEL_LAYER;
    collider.transform = rpb_translation(center.x, center.y, center.z);
    check(rpb_world_add(g->world, &collider));
}

static void start(game *g, const rpb_holder *player)
{
    *g = (game){.physics = dWorldCreate(),
                .space = dSimpleSpaceCreate(NULL),
                .contacts = dJointGroupCreate(0)};
    dWorldSetGravity(g->physics, 0, 0, GRAVITY);
    check(rpb_world_create(NULL, &g->world));
    add_geom(g, PLAYER, dCreateCapsule(g->space, player->radius, player->height), player->center);
    add_box(g, CRATE, (rpb_vec3){0, 1.5f, 0.2f}, (rpb_vec3){0.4f, 0.4f, 0.4f}, 3);
    add_box(g, FLOOR, (rpb_vec3){0, 0, -0.5f}, (rpb_vec3){60, 60, 1}, 0);
    add_box(g, WALL, (rpb_vec3){1.01f, 0, 1.5f}, (rpb_vec3){0.02f, 8, 3}, 0);

    rpb_grab_desc desc = rpb_grab_defaults();
    desc.world = g->world;
    desc.context = g;
    desc.get_prop = get_prop;
    desc.set_velocity = set_velocity;
    check(rpb_grab_create(&desc, &g->grab));
}

static void finish(game *g)
{
    rpb_grab_destroy(g->grab);
    rpb_world_destroy(g->world);
    for (int i = 0; i < BODY_COUNT; i++)
        rpb_shape_release(g->shapes[i]);
    dJointGroupDestroy(g->contacts);
    dSpaceDestroy(g->space);
    dWorldDestroy(g->physics);
}

// Runs the game for a second, and returns where the crate is then.
static rpb_vec3 play(game *g, const rpb_grab_view *view, const char *label)
{
    dBodyID crate = dGeomGetBody(g->geoms[CRATE]);
    for (int i = 0; i < 60; i++) {
        check(rpb_grab_tick(g->grab, view, STEP));
        dSpaceCollide(g->space, g, collide);
        dWorldQuickStep(g->physics, STEP);
        dJointGroupEmpty(g->contacts);
        rpb_transform place = rpb_transform_from(vec3_of(dBodyGetPosition(crate)),
                                                 rotation_of(crate), (rpb_vec3){1, 1, 1});
        check(rpb_world_move(g->world, CRATE, 0, &place));
    }
    rpb_vec3 at = vec3_of(dBodyGetPosition(crate));
    printf("%-12s %6.2f %6.2f %6.2f\n", label, at.x, at.y, at.z);
    return at;
}

int main(void)
{
    rpb_holder player = {
        .id = PLAYER, .center = {0, 0, 0.9f}, .up = {0, 0, 1}, .radius = 0.4f, .height = 1};
    rpb_grab_view view = {.eye = {0, 0, 1.6f}, .forward = {0, 1.5f, -1.4f}, .holder = &player};
    game g;
    dInitODE();
    start(&g, &player);

    check(rpb_grab_press(g.grab, &view, RPB_GRAB_KEY));
    view.forward = (rpb_vec3){0, 1, 0};
    require(fabsf(play(&g, &view, "lifted").z - 1.6f) < 0.01f, "the crate is at eye level");

    view.forward = (rpb_vec3){1, 0, 0};
    require(fabsf(play(&g, &view, "at the wall").x - 0.8f) < 0.01f, "the wall stops it");

    view.forward = (rpb_vec3){-1, 0, 0};
    require(fabsf(play(&g, &view, "turned about").x + 1.5f) < 0.01f, "the player does not");

    check(rpb_grab_press(g.grab, &view, RPB_GRAB_THROW));
    require(play(&g, &view, "thrown").x < -8, "it flies");

    finish(&g);
    dCloseODE();
    return 0;
}
