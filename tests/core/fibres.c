// Every query fits on a fibre of 64 KiB, with room to spare for its caller. Each runs on a painted
// stack, on input that takes it down its deepest paths.
#include "support/fixtures.h"

#include "rayprobe/pick.h"
#include "rayprobe/trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 1 << 20, PAINT = 0xA5, MOST_BYTES = 56 << 10 };

// Sizes in geometric progression make the tallest trees.
enum { TERMS = 100, FIELD_SIDE = 1026, RAY_COUNT = 40, ROOM = 8 };

typedef struct stage {
    rpb_shape *mesh, *probe, *field, *skin;
    rpb_world *world;
    rpb_history *history;
    rpb_tracer *tracer;
    rpb_ray rays[RAY_COUNT];
    rpb_hit hits[RAY_COUNT];
    size_t found;
} stage;

// Triangles across the X axis. It passes through a corner of each, which takes exact arithmetic.
static void make_progressions(stage *s)
{
    rpb_vec3 corners[3 * TERMS];
    for (size_t i = 0; i < TERMS; i++) {
        float x = powf(1.5f, (float)i - 50);
        corners[3 * i] = V(x, 0, 0);
        corners[3 * i + 1] = V(x, x, -x);
        corners[3 * i + 2] = V(x, x, x);
    }
    s->mesh = make_mesh(corners, TERMS);
    rpb_skin_desc skin = {.mesh = {.vertices = corners, .vertex_count = COUNT_OF(corners)}};
    assert_ok(rpb_shape_skin(&skin, &s->skin));
}

static void pose_skins(const stage *s, float shift)
{
    rpb_pose *pose;
    rpb_transform joint = rpb_translation(shift, 0, 0);
    assert_ok(
        rpb_pose_create(&(rpb_pose_desc){NULL, 1, &(uint32_t){RPB_NO_JOINT}, NULL, &joint}, &pose));
    for (size_t i = 2; i < TERMS; i += 48)
        assert_ok(rpb_world_pose(s->world, i, pose, NULL, 0));
    rpb_pose_release(pose);
}

static stage *stage_create(rpb_isa isa)
{
    stage *s = allocate(1, sizeof *s);
    make_progressions(s);
    s->probe = make_cone(1, 2);
    float heights[2 * FIELD_SIDE];
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = i % FIELD_SIDE < 3 ? (float)(i % FIELD_SIDE) - 1 : NAN;
    rpb_heightfield_desc ridge = {.grid = {FIELD_SIDE, 2, .spacing = {1, 1}}, .samples = heights};
    assert_ok(rpb_shape_heightfield(&ridge, &s->field));
    assert_ok(rpb_world_create(&(rpb_world_options){.isa = isa}, &s->world));
    rpb_collider_desc colliders[TERMS];
    rpb_occluder occluders[TERMS];
    rpb_material mirror = rpb_material_from(V(1, 1, 1));
    mirror.specular = 1;
    for (size_t i = 0; i < TERMS; i++) {
        float size = powf(1.4f, (float)i - 50);
        colliders[i] = rpb_collider(i, i % 48 == 1   ? s->field
                                       : i % 48 == 2 ? s->skin
                                       : i % 4       ? s->mesh
                                                     : s->probe);
        colliders[i].transform = placed(V(size, 0, 0), 0, V(size, size, size));
        occluders[i] = rpb_occluder_collider(&colliders[i], mirror);
    }
    assert_ok(rpb_world_add_batch(s->world, colliders, TERMS));
    assert_ok(rpb_tracer_create(occluders, TERMS, &(rpb_tracer_options){.isa = isa}, &s->tracer));
    assert_ok(rpb_history_create(NULL, &s->history));
    pose_skins(s, 0);
    assert_ok(rpb_history_record(s->history, s->world, 0));
    pose_skins(s, 1e-9f);
    for (size_t i = 1; i < TERMS; i += 2)
        assert_ok(rpb_world_move(s->world, i, 0, &colliders[i - 1].transform));
    assert_ok(rpb_history_record(s->history, s->world, 1));
    for (size_t i = 0; i < RAY_COUNT; i++) {
        s->rays[i] = rpb_ray_from(V(i < 32 ? 0 : (float)i, 0, 0), V(1, 0, 0));
        s->rays[i].time = 0.5;
    }
    return s;
}

static void stage_destroy(stage *s)
{
    rpb_tracer_destroy(s->tracer);
    rpb_history_destroy(s->history);
    rpb_world_destroy(s->world);
    rpb_shape_release(s->mesh);
    rpb_shape_release(s->field);
    rpb_shape_release(s->skin);
    rpb_shape_release(s->probe);
    free(s);
}

// The bytes that a thread writes of its stack.
static size_t stack_taken(void *(*work)(void *), stage *s)
{
    void *stack;
    assert_int_equal(posix_memalign(&stack, 1 << 16, STACK_SIZE), 0);
    const unsigned char *bytes = memset(stack, PAINT, STACK_SIZE);
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, work, s), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (bytes[untouched] == PAINT)
        untouched++;
    free(stack);
    return STACK_SIZE - untouched;
}

static void *do_nothing(void *context)
{
    return context;
}

static void assert_fits(void *(*work)(void *))
{
    for (rpb_isa isa = RPB_ISA_BEST; next_isa(&isa);) {
        stage *s = stage_create(isa);
        size_t taken = stack_taken(work, s) - stack_taken(do_nothing, s);
        assert_true(s->found > 0);
        assert_in_range(taken, 1, MOST_BYTES);
        stage_destroy(s);
    }
}

static void *cast_rays(void *context)
{
    stage *s = context;
    bool blocked[RAY_COUNT];
    s->found += rpb_cast_batch(s->world, s->rays, RAY_COUNT, NULL, s->hits);
    s->found += rpb_cast_any_batch(s->world, s->rays, RAY_COUNT, NULL, blocked);
    s->found += rpb_cast(s->world, s->rays, NULL, s->hits);
    s->found += rpb_cast_all(s->world, s->rays, NULL, s->hits, ROOM);
    return NULL;
}

static void *cast_into_the_past(void *context)
{
    stage *s = context;
    bool blocked[RAY_COUNT];
    rpb_probe probe = rpb_probe_from(s->probe);
    s->found =
        rpb_history_cast_batch(s->history, s->rays, RAY_COUNT, NULL, s->hits) == RPB_OK &&
        rpb_history_cast_any_batch(s->history, s->rays, RAY_COUNT, NULL, blocked) == RPB_OK &&
        rpb_history_sweep(s->history, &probe, s->rays, NULL, s->hits) == RPB_OK;
    return NULL;
}

static void *cast_through(void *context)
{
    stage *s = context;
    s->found = rpb_cast_through(s->world, s->rays, NULL, s->hits, ROOM);
    return NULL;
}

static void *query_volumes(void *context)
{
    stage *s = context;
    rpb_probe probe = rpb_probe_from(s->probe);
    s->found += rpb_sweep(s->world, &probe, s->rays, NULL, s->hits);
    s->found += rpb_sweep_all(s->world, &probe, s->rays, NULL, s->hits, ROOM);
    s->found += rpb_overlap(s->world, &probe, 1, NULL, s->hits, ROOM);
    s->found += rpb_overlap_triangles(s->world, &probe, 1, NULL, NULL, 0);
    s->found += rpb_find_contacts(s->world, &probe, 1, 1, NULL, s->hits, ROOM);
    s->found += rpb_sweep_all(s->world, &probe, s->rays, &(rpb_cast_options){.skip_overlaps = true},
                              s->hits, ROOM);
    s->found += rpb_find_closest(s->world, V(0, 0, 0), INFINITY, 1, NULL, s->hits);
    s->found += rpb_find_containing(s->world, V(1, 0, 0), 1, NULL, NULL, 0);
    s->found += rpb_signed_distance(s->world, V(1, 0, 0), 1, NULL) < 0;
    return NULL;
}

static void *pick_marquee(void *context)
{
    stage *s = context;
    rpb_camera camera;
    rpb_camera_desc desc = {
        .viewport = {.width = 80, .height = 60}, .target = {1, 0, 0}, .fov_degrees = 60};
    rpb_marquee marquee = {.from = {10, 10}, .to = {40, 30}};
    if (rpb_camera_look_at(&desc, &camera) == RPB_OK)
        rpb_pick_marquee(s->world, &camera, &marquee, 1, NULL, NULL, 0, &s->found);
    return NULL;
}

static void *pick_triangles(void *context)
{
    stage *s = context;
    rpb_camera camera;
    rpb_camera_desc desc = {
        .viewport = {.width = 80, .height = 60}, .target = {1, 0, 0}, .fov_degrees = 60};
    const rpb_vec2 points[] = {{10, 10}, {70, 10}, {40, 50}};
    rpb_lasso lasso = {.points = points, .point_count = COUNT_OF(points)};
    if (rpb_camera_look_at(&desc, &camera) == RPB_OK)
        rpb_pick_triangles(s->world, &camera, &lasso, 1, NULL, NULL, 0, &s->found);
    return NULL;
}

// The middle pixel's ray runs along the X axis, and so do its shadow rays.
static void *render(void *context)
{
    enum { SIDE = 5 };
    stage *s = context;
    rpb_light light = rpb_light_directional(V(-1, 0, 0), V(1, 1, 1));
    rpb_lighting lighting = rpb_lighting_from(&light, 1, V(0, 0, 0));
    rpb_frame frame = rpb_frame_from(V(0, 0, 0), V(1, 0, 0), SIDE, SIDE, &lighting);
    uint8_t rgb[3 * SIDE * SIDE];
    rpb_tile tile = {0, 0, SIDE, SIDE};
    s->found = rpb_render(s->tracer, &frame, tile, rgb, (size_t)3 * SIDE) == RPB_OK;
    frame.view = RPB_VIEW_IDS;
    s->found &= rpb_render(s->tracer, &frame, tile, rgb, (size_t)3 * SIDE) == RPB_OK;
    return NULL;
}

static void casts_fit(void **state)
{
    (void)state;
    assert_fits(cast_rays);
    assert_fits(cast_into_the_past);
    assert_fits(cast_through);
}

static void queries_with_a_volume_fit(void **state)
{
    (void)state;
    assert_fits(query_volumes);
    assert_fits(pick_marquee);
    assert_fits(pick_triangles);
}

static void render_fits(void **state)
{
    (void)state;
    assert_fits(render);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_fit),
        cmocka_unit_test(queries_with_a_volume_fit),
        cmocka_unit_test(render_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
