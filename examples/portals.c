// Grabs a ball through a pair of portals, pulls it out, carries it back in and throws it.
//
// The controller knows nothing of portals. Both replaced steps move the view through a portal and
// then call the default. The ball floats, so that a few lines can stand in for a physics engine.
#include <rayprobe/grab.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BALL = 1, WALL = 2 };

static const float STEP = 1.0f / 60, PORTAL_RADIUS = 1;

// A disc just in front of a wall. What goes in comes out of the other one, moved by `through`.
typedef struct portal {
    rpb_vec3 center, normal;
    rpb_transform through;
} portal;

// Y is up. The first portal is ahead of the player, and the second is far off, facing -X.
static const portal PORTALS[2] = {
    {{0, 0, -1}, {0, 0, 1}, {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {21, 0, 0}}},
    {{20, 0, 0}, {-1, 0, 0}, {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {0, 0, -21}}},
};

typedef struct game {
    rpb_world *world;
    rpb_grab *grab;
    rpb_vec3 position, velocity; // Of the ball.
    const portal *between;       // The portal that lies between the player and the ball, or NULL.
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

static float dot(rpb_vec3 a, rpb_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static rpb_vec3 turn(const portal *p, rpb_vec3 direction)
{
    rpb_transform rotation = p->through;
    rotation.position = (rpb_vec3){0, 0, 0};
    return rpb_transform_point(&rotation, direction);
}

// The t at which `from + t * way` goes into a portal, or INFINITY.
static float entry(const portal *p, rpb_vec3 from, rpb_vec3 way)
{
    rpb_vec3 offset = along(from, p->center, -1);
    float height = dot(offset, p->normal), descent = -dot(way, p->normal);
    if (height < 0 || descent <= 0) return INFINITY;
    rpb_vec3 on_plane = along(offset, way, height / descent);
    return dot(on_plane, on_plane) <= PORTAL_RADIUS * PORTAL_RADIUS ? height / descent : INFINITY;
}

// The view as it comes out on the far side. Its eye is then behind the other portal's wall, so it
// sees only from the portal on. The holder stays behind.
static rpb_grab_view view_through(const portal *p, const rpb_grab_view *view, float distance)
{
    return (rpb_grab_view){.eye = rpb_transform_point(&p->through, view->eye),
                           .forward = turn(p, view->forward),
                           .min_distance = distance};
}

static bool find_target(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                        uint64_t *id)
{
    game *g = context;
    g->between = NULL;
    if (rpb_grab_find_target(grab, view, id)) return true;
    for (int i = 0; i < 2; i++) {
        rpb_ray approach = rpb_ray_from(view->eye, view->forward);
        approach.max_distance = entry(&PORTALS[i], view->eye, view->forward);
        if (isinf(approach.max_distance) || rpb_cast_any(g->world, &approach, NULL)) continue;
        rpb_grab_view beyond = view_through(&PORTALS[i], view, approach.max_distance);
        g->between = &PORTALS[i];
        return rpb_grab_find_target(grab, &beyond, id);
    }
    return false;
}

static void hold_point(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                       rpb_hold *hold)
{
    const game *g = context;
    if (!g->between) return;
    rpb_grab_view beyond = view_through(g->between, view, 0);
    check(rpb_grab_hold_point(grab, &beyond, hold));
    hold->seen_from = rpb_transform_point(&g->between->through, g->between->center);
}

static bool get_prop(void *context, uint64_t id, rpb_prop *prop)
{
    const game *g = context;
    prop->position = g->position;
    prop->velocity = g->velocity;
    return id == BALL;
}

static void set_velocity(void *context, uint64_t id, const rpb_vec3 *linear,
                         const rpb_vec3 *angular)
{
    (void)id, (void)angular;
    ((game *)context)->velocity = *linear;
}

static void move_ball(game *g)
{
    const portal *crossed = NULL;
    for (int i = 0; i < 2; i++)
        if (entry(&PORTALS[i], g->position, g->velocity) < STEP) crossed = &PORTALS[i];
    g->position = along(g->position, g->velocity, STEP);
    if (crossed) {
        g->position = rpb_transform_point(&crossed->through, g->position);
        g->velocity = turn(crossed, g->velocity);
        g->between = g->between ? NULL : crossed;
    }
    rpb_transform place = rpb_translation(g->position.x, g->position.y, g->position.z);
    check(rpb_world_move(g->world, BALL, 0, &place));
}

static void add(game *g, uint64_t id, uint32_t part, rpb_shape *shape, rpb_vec3 at)
{
    rpb_collider_desc collider = rpb_collider(id, shape);
    collider.part = part;
    collider.transform = rpb_translation(at.x, at.y, at.z);
    check(rpb_world_add(g->world, &collider));
    rpb_shape_release(shape);
}

static void start(game *g)
{
    *g = (game){.position = {18.5f, 0, 0}};
    rpb_shape *shape;
    check(rpb_world_create(NULL, &g->world));
    check(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 0.2f}, &shape));
    add(g, BALL, 0, shape, g->position);
    for (uint32_t i = 0; i < 2; i++) {
        check(rpb_shape_box(&(rpb_box_desc){.size = {4, 4, 4}}, &shape));
        add(g, WALL, i, shape, along(PORTALS[i].center, PORTALS[i].normal, -2.01f));
    }

    rpb_grab_desc desc = rpb_grab_defaults();
    desc.world = g->world;
    desc.context = g;
    desc.get_prop = get_prop;
    desc.set_velocity = set_velocity;
    desc.find_target = find_target;
    desc.hold_point = hold_point;
    check(rpb_grab_create(&desc, &g->grab));
}

// Runs the game for two seconds, after which the ball should be held at `expected`.
static void play(game *g, const rpb_grab_view *view, const char *label, rpb_vec3 expected)
{
    for (int i = 0; i < 120; i++) {
        check(rpb_grab_tick(g->grab, view, STEP));
        move_ball(g);
    }
    printf("%-20s %6.2f %6.2f %6.2f\n", label, g->position.x, g->position.y, g->position.z);
    rpb_vec3 error = along(g->position, expected, -1);
    require(rpb_grab_held(g->grab, NULL) && dot(error, error) < 1e-6f, label);
}

int main(void)
{
    game g;
    start(&g);
    rpb_grab_view view = {.forward = {0, 0, -1}}; // A unit vector, so that entry() is a distance.
    check(rpb_grab_press(g.grab, &view, RPB_GRAB_KEY));
    play(&g, &view, "held on the far side", (rpb_vec3){19.5f, 0, 0});

    view.eye.z = 1.5f;
    play(&g, &view, "pulled through", (rpb_vec3){0, 0, 0});

    view.eye = (rpb_vec3){0.25f, 0, -0.5f};
    play(&g, &view, "carried back in", (rpb_vec3){19, 0, -0.25f});

    check(rpb_grab_press(g.grab, &view, RPB_GRAB_THROW));
    require(g.velocity.x == -12, "it is thrown away from the far portal");
    rpb_grab_destroy(g.grab);
    rpb_world_destroy(g.world);
    return 0;
}
