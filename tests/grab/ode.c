// Carrying in a real engine, ODE, at tick rates from 10 to 240 Hz.
#include "stage.h"

#include <ode/ode.h>

static const int RATES[] = {10, 20, 30, 50, 60, 120, 240};

// The stage's prop as a body of 3 kg, among static boxes.
typedef struct simulation {
    stage stage;
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dBodyID body;
    rpb_shape *shape;
    int rate, substeps;
    double friction;
} simulation;

static rpb_vec3 vec3_of(const dReal *v)
{
    return V((float)v[0], (float)v[1], (float)v[2]);
}

static void start(simulation *sim, int rate, rpb_vec3 position, rpb_vec3 up)
{
    *sim = (simulation){.world = dWorldCreate(),
                        .space = dSimpleSpaceCreate(NULL),
                        .contacts = dJointGroupCreate(0),
                        .shape = make_box(PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z),
                        .rate = rate,
                        .substeps = 1};
    stage_init(&sim->stage);
    stage_hold(&sim->stage, position);
    rpb_vec3 gravity = sim->stage.prop.gravity = vec3_scale(up, -9.82f);
    sim->stage.holder.up = up;
    dWorldSetGravity(sim->world, gravity.x, gravity.y, gravity.z);
    dWorldSetContactSurfaceLayer(sim->world, 0.001);

    dMass mass;
    dMassSetBoxTotal(&mass, 3, PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z);
    sim->body = dBodyCreate(sim->world);
    dBodySetMass(sim->body, &mass);
    dBodySetPosition(sim->body, position.x, position.y, position.z);
    dGeomSetBody(dCreateBox(sim->space, PROP_SIZE.x, PROP_SIZE.y, PROP_SIZE.z), sim->body);
}

static void finish(simulation *sim)
{
    stage_free(&sim->stage);
    rpb_shape_release(sim->shape);
    dJointGroupDestroy(sim->contacts);
    dSpaceDestroy(sim->space);
    dWorldDestroy(sim->world);
}

static void add_wall(simulation *sim, rpb_vec3 center, rpb_vec3 size)
{
    stage_add_wall(&sim->stage, center, size);
    dGeomSetPosition(dCreateBox(sim->space, size.x, size.y, size.z), center.x, center.y, center.z);
}

static void collide(void *context, dGeomID a, dGeomID b)
{
    const simulation *sim = context;
    if (dGeomGetBody(a) == dGeomGetBody(b)) return;
    dContactGeom points[4];
    int count = dCollide(a, b, 4, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.surface = {.mode = dContactApprox1, .mu = sim->friction},
                            .geom = points[i]};
        dJointAttach(dJointCreateContact(sim->world, sim->contacts, &contact), dGeomGetBody(a),
                     dGeomGetBody(b));
    }
}

// One tick of the controller and of ODE. Returns whether the prop is still held.
static bool step(simulation *sim)
{
    rpb_prop *prop = &sim->stage.prop;
    bool is_held = tick(&sim->stage, 1 / (float)sim->rate);
    rpb_vec3 spin = prop->angular_velocity;
    dBodySetLinearVel(sim->body, prop->velocity.x, prop->velocity.y, prop->velocity.z);
    dBodySetAngularVel(sim->body, spin.x, spin.y, spin.z);
    for (int i = 0; i < sim->substeps; i++) {
        dSpaceCollide(sim->space, sim, collide);
        dWorldStep(sim->world, (dReal)1 / (sim->rate * sim->substeps));
        dJointGroupEmpty(sim->contacts);
    }
    const dReal *q = dBodyGetQuaternion(sim->body);
    prop->rotation = (rpb_quat){(float)q[1], (float)q[2], (float)q[3], (float)q[0]};
    prop->velocity = vec3_of(dBodyGetLinearVel(sim->body));
    prop->angular_velocity = vec3_of(dBodyGetAngularVel(sim->body));
    stage_move_prop(&sim->stage, vec3_of(dBodyGetPosition(sim->body)));
    return is_held;
}

// Steps for some seconds, and returns the greatest y that the prop reached.
static double carry(simulation *sim, int seconds)
{
    double farthest = -INFINITY;
    for (int i = 0; i < seconds * sim->rate; i++) {
        assert_true(step(sim));
        farthest = fmax(farthest, sim->stage.prop.position.y);
    }
    return farthest;
}

static void assert_stays_put(simulation *sim, double tolerance)
{
    rpb_vec3 rest = sim->stage.prop.position;
    for (int i = 0; i < 5 * sim->rate; i++) {
        assert_true(step(sim));
        assert_near(distance_between(sim->stage.prop.position, rest), 0, tolerance);
    }
}

static void one_metre_step_is_alike_at_every_rate_and_never_overshoots(void **state)
{
    (void)state;
    const rpb_vec3 ups[] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}, {0.6f, 0, -0.8f}};
    for (size_t r = 0; r < COUNT_OF(RATES); r++)
        for (size_t u = 0; u < COUNT_OF(ups); u++) {
            simulation sim;
            start(&sim, RATES[r], V(-1, 1.5f, 0), ups[u]);
            sim.stage.holder.height = 0;
            for (int i = 1; i <= 2 * sim.rate; i++) {
                assert_true(step(&sim));
                assert_vec3_near(sim.stage.prop.position, -exp(-12.0 * i / sim.rate), 1.5, 0, 1e-6);
            }
            finish(&sim);
        }
}

// A pane 0.02 thick, which one step at 10 Hz would clear many times over.
static void assert_stops_at_a_pane(int rate, int substeps, double tilt)
{
    simulation sim;
    start(&sim, rate, V(0, -1, 0), V(0, 0, 1));
    sim.substeps = substeps;
    sim.friction = 0.5;
    sim.stage.prop.shape = sim.shape;
    sim.stage.prop.rotation = (rpb_quat){0, 0, (float)sin(tilt / 2), (float)cos(tilt / 2)};
    dBodySetQuaternion(sim.body, (dQuaternion){(dReal)cos(tilt / 2), 0, 0, (dReal)sin(tilt / 2)});
    add_wall(&sim, V(0, 0.61f, 0), V(20, 0.02f, 20));
    double half_depth = (PROP_SIZE.y * cos(tilt) + PROP_SIZE.x * sin(tilt)) / 2;
    assert_near(carry(&sim, 2), 0.6 - half_depth, 1e-4);
    assert_stays_put(&sim, 1e-4);
    finish(&sim);
}

static void swept_prop_stops_dead_at_a_thin_wall(void **state)
{
    (void)state;
    for (size_t r = 0; r < COUNT_OF(RATES); r++)
        for (int tilt = 0; tilt < 2; tilt++) {
            assert_stops_at_a_pane(RATES[r], 1, tilt / 2.0);
            assert_stops_at_a_pane(RATES[r], 240 / RATES[r], tilt / 2.0);
        }
}

static void swept_prop_slides_along_a_wall_and_a_floor_at_the_free_rate(void **state)
{
    (void)state;
    for (size_t r = 0; r < COUNT_OF(RATES); r++) {
        simulation sim;
        start(&sim, RATES[r], V(-1, 0.6f, 0.4f), V(0, 0, 1));
        sim.stage.prop.shape = sim.shape;
        sim.stage.view.eye.z = 0.4f;
        sim.stage.view.forward = V(0, 0.96f, -0.28f);
        add_wall(&sim, V(0, 0.81f, 0), V(20, 0.02f, 20));
        add_wall(&sim, V(0, 0, 0.4f - PROP_SIZE.z / 2 - 0.4995f), V(20, 20, 1));
        for (int i = 1; i <= sim.rate; i++) {
            assert_true(step(&sim));
            assert_near(sim.stage.prop.position.x, -exp(-12.0 * i / sim.rate), 1e-3);
        }
        assert_vec3_near(sim.stage.prop.position, 0, 0.8 - PROP_SIZE.y / 2, 0.4, 1e-3);
        assert_stays_put(&sim, 1e-3);
        finish(&sim);
    }
}

// With no sweep, only the engine's contacts stop the prop. They allow it to sink by 0.001, and need
// a wall thicker than one step.
static void assert_settles_on_a_wall(int rate, float thickness, double friction)
{
    simulation sim;
    start(&sim, rate, V(-0.3f, 0.5f, 0), V(0, 0, 1));
    sim.friction = friction;
    sim.stage.prop.wall_layers = 0;
    add_wall(&sim, V(0, 0.8f + thickness / 2, 0), V(20, thickness, 20));
    carry(&sim, 5);
    assert_near(sim.stage.prop.position.y, 0.8 - PROP_SIZE.y / 2, 2e-3);
    assert_stays_put(&sim, 1e-3);
    finish(&sim);
}

static void unswept_prop_neither_jitters_nor_creeps(void **state)
{
    (void)state;
    for (size_t r = 0; r < COUNT_OF(RATES); r++)
        for (int friction = 0; friction < 2; friction++)
            assert_settles_on_a_wall(RATES[r], RATES[r] < 50 ? 2 : 0.1f, friction / 2.0);
}

static void prop_left_behind_a_wall_is_let_go_after_a_second(void **state)
{
    (void)state;
    for (size_t r = 0; r < COUNT_OF(RATES); r++) {
        simulation sim;
        start(&sim, RATES[r], V(0, 2.5f, 0), V(0, 0, 1));
        sim.stage.prop.shape = sim.shape;
        add_wall(&sim, V(0, 2, 0), V(20, 0.1f, 20));
        int ticks = 0;
        while (ticks < 2 * sim.rate && step(&sim))
            ticks++;
        assert_in_range(ticks, sim.rate, sim.rate + 1);
        assert_true(sim.stage.prop.position.y > 2.05 && !sim.stage.is_ignored);
        finish(&sim);
    }
}

static void thrown_prop_flies_free(void **state)
{
    (void)state;
    simulation sim;
    start(&sim, 60, V(0, 1.5f, 0), V(0, 0, 1));
    carry(&sim, 1);
    press(&sim.stage, RPB_GRAB_THROW);
    for (int i = 0; i < 60; i++)
        assert_false(step(&sim));
    assert_vec3_near(sim.stage.prop.velocity, 0, 12, -9.82, 1e-4);
    finish(&sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_metre_step_is_alike_at_every_rate_and_never_overshoots),
        cmocka_unit_test(swept_prop_stops_dead_at_a_thin_wall),
        cmocka_unit_test(swept_prop_slides_along_a_wall_and_a_floor_at_the_free_rate),
        cmocka_unit_test(unswept_prop_neither_jitters_nor_creeps),
        cmocka_unit_test(prop_left_behind_a_wall_is_let_go_after_a_second),
        cmocka_unit_test(thrown_prop_flies_free),
    };
    dInitODE();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    dCloseODE();
    return failed;
}
