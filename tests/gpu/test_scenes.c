// Whole scenes: the shaders' rays and pictures against the CPU's.
#include "gpu/scenes.h"
#include "rayprobe/io.h"

static void empty_scene_in_either_form_shows_the_ambient_colour(void **state)
{
    (void)state;
    test_scene scene = scene_of(NULL, 0);
    rpb_lighting lighting = rpb_lighting_from(NULL, 0, (rpb_vec3){0, 0, 5});
    lighting.ambient = (rpb_vec3){0.2f, 0.4f, 0.6f};
    const rpb_frame frame =
        rpb_frame_from(lighting.eye, (rpb_vec3){0, 0, 0}, PICTURE_WIDTH, PICTURE_HEIGHT, &lighting);
    for (size_t slots = 1; slots <= 2; slots++) {
        test_scene form = scene;
        form.packed.float_count = 4 * slots;
        assert_pictures_agree(slots == 1 ? "empty-one-slot" : "empty", &form, &frame);
        shader_answer answer;
        cast_rays(&form.packed, &(shader_ray){{0, 0, 5}, 0, {0, 0, -1}, 10}, 1, &answer);
        assert_true(answer.index == -1 && answer.is_occluded == 0);
    }
    scene_release(&scene);
}

static rpb_frame mixed_frame(float unit, rpb_light lights[3], rpb_lighting *lighting)
{
    mixed_lights(unit, lights);
    *lighting = rpb_lighting_from(lights, 3, (rpb_vec3){unit, 4 * unit, 8 * unit});
    lighting->ambient = (rpb_vec3){0.03f, 0.04f, 0.06f};
    return rpb_frame_from(lighting->eye, (rpb_vec3){0, 0.5f * unit, 0}, PICTURE_WIDTH,
                          PICTURE_HEIGHT, lighting);
}

static void mixed_scene_agrees_with_the_cpu(void **state)
{
    (void)state;
    test_scene scene = mixed_scene(1);
    rpb_light lights[3];
    rpb_lighting lighting;
    rpb_frame frame = mixed_frame(1, lights, &lighting);
    assert_rays_agree("mixed", &scene);
    assert_pictures_agree("mixed", &scene, &frame);

    frame.samples_per_axis = 2;
    frame.max_bounces = 1;
    frame.near_distance = 7;
    frame.far_distance = 12;
    lighting.eye.x = -6;
    assert_pictures_agree("mixed-clipped", &scene, &frame);
    scene_release(&scene);
}

// A fitted bias is too small to show where shadow and mirror rays start.
static void coarse_bias_and_short_reach_agree_with_the_cpu(void **state)
{
    (void)state;
    test_scene scene = mixed_scene(1);
    rpb_light lights[3];
    rpb_lighting lighting;
    const rpb_frame frame = mixed_frame(1, lights, &lighting);
    lighting.bias = 0.05f;
    lighting.reach = 3;
    assert_pictures_agree("mixed-coarse-bias", &scene, &frame);
    scene_release(&scene);
}

static void passes_add_up_to_the_picture(void **state)
{
    (void)state;
    test_scene scene = mixed_scene(1);
    rpb_light lights[9];
    rpb_lighting lighting;
    rpb_frame frame = mixed_frame(1, lights, &lighting);
    for (size_t i = 3; i < COUNT_OF(lights); i++)
        lights[i] = rpb_light_point((rpb_vec3){(float)i - 6, 5, 2}, (rpb_vec3){1, 1, 1}, 1);
    lighting.light_count = COUNT_OF(lights);
    frame.max_bounces = 16;
    frame.samples_per_axis = packs_instanced ? 2 : 1;
    assert_true(rpb_frame_pass_count(&frame) >= 2);
    assert_passes_agree("mixed-passes", &scene, &frame);
    scene_release(&scene);
}

// Every type of shape, turned, stretched, sheared and mirrored. One mesh has colours of its own.
static void crowd_of_instances_agrees_with_the_cpu(void **state)
{
    (void)state;
    test_scene scene = crowd_scene();
    const rpb_light sun = rpb_light_directional((rpb_vec3){-1, 2, 2}, (rpb_vec3){0.9f, 0.9f, 0.9f});
    rpb_lighting lighting = rpb_lighting_from(&sun, 1, (rpb_vec3){3, 5, 17});
    rpb_frame frame =
        rpb_frame_from(lighting.eye, (rpb_vec3){0, 0, 0}, PICTURE_WIDTH, PICTURE_HEIGHT, &lighting);
    assert_rays_agree("crowd", &scene);
    assert_pictures_agree("crowd", &scene, &frame);
    scene_release(&scene);
}

static void assert_fitted_scene_agrees(const char *name, float across)
{
    test_scene scene = mixed_scene(across / 10);
    rpb_light lights[3];
    rpb_lighting lighting;
    rpb_frame frame = mixed_frame(across / 10, lights, &lighting);
    assert_ok(rpb_frame_fit(&frame, &lighting, scene.tracer));
    assert_rays_agree(name, &scene);
    assert_pictures_agree(name, &scene, &frame);
    scene_release(&scene);
}

static void scene_1_cm_across_agrees_with_the_cpu(void **state)
{
    (void)state;
    assert_fitted_scene_agrees("mixed-1-cm", 0.01f);
}

static void scene_10_km_across_agrees_with_the_cpu(void **state)
{
    (void)state;
    assert_fitted_scene_agrees("mixed-10-km", 10000);
}

// llvmpipe ends all loops after 65,535 rounds in all, which a heavy draw must stay within.
static void assert_mesh_agrees(const char *name, const test_scene *scene, bool is_heavy)
{
    rpb_bounds box = rpb_tracer_bounds(scene->tracer);
    rpb_vec3 middle = {(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                       (box.min.z + box.max.z) / 2};
    float depth = box.max.z - box.min.z;
    rpb_vec3 eye = {middle.x + 0.4f * depth, middle.y + 0.2f * depth, middle.z + 1.1f * depth};
    const rpb_vec3 bright = {0.9f, 0.9f, 0.9f}, dim = {0.2f, 0.2f, 0.2f};
    const rpb_light suns[] = {rpb_light_directional((rpb_vec3){-1, 2, 2}, bright),
                              rpb_light_directional((rpb_vec3){2, 1, 1}, dim),
                              rpb_light_directional((rpb_vec3){0, -1, 1}, dim),
                              rpb_light_directional((rpb_vec3){1, 3, -1}, dim)};
    rpb_lighting lighting = rpb_lighting_from(suns, is_heavy ? 4 : 1, eye);
    rpb_frame frame = rpb_frame_from(eye, middle, PICTURE_WIDTH, PICTURE_HEIGHT, &lighting);
    frame.samples_per_axis = is_heavy ? 4 : 1;
    assert_ok(rpb_frame_fit(&frame, &lighting, scene->tracer));
    assert_rays_agree(name, scene);
    assert_pictures_agree(name, scene, &frame);
}

static void generated_mesh_agrees_with_the_cpu(void **state)
{
    (void)state;
    test_scene scene = ball_scene(1);
    assert_mesh_agrees("generated-mesh", &scene, false);
    scene_release(&scene);
}

static void real_mesh_agrees_with_the_cpu(void **state)
{
    rpb_model *model;
    assert_ok(rpb_model_read(*state, NULL, &model, NULL));
    assert_int_equal(model->mesh_count, 1);
    const rpb_model_mesh *mesh = model->meshes;
    test_scene scene = mesh_scene(&(rpb_mesh_desc){.vertices = mesh->vertices,
                                                   .vertex_count = mesh->vertex_count,
                                                   .indices = mesh->indices,
                                                   .triangle_count = mesh->triangle_count});
    rpb_model_destroy(model);
    assert_mesh_agrees("real-mesh", &scene, false);
    if (shaders.limits_loops) assert_mesh_agrees("real-mesh-heavy", &scene, true);
    scene_release(&scene);
}

int run_scene_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_scene_in_either_form_shows_the_ambient_colour),
        cmocka_unit_test(mixed_scene_agrees_with_the_cpu),
        cmocka_unit_test(coarse_bias_and_short_reach_agree_with_the_cpu),
        cmocka_unit_test(passes_add_up_to_the_picture),
        cmocka_unit_test(scene_1_cm_across_agrees_with_the_cpu),
        cmocka_unit_test(scene_10_km_across_agrees_with_the_cpu),
        cmocka_unit_test(generated_mesh_agrees_with_the_cpu),
    };
    const struct CMUnitTest exact[] = {cmocka_unit_test(crowd_of_instances_agrees_with_the_cpu)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (packs_instanced ? cmocka_run_group_tests(exact, NULL, NULL) : 0);
}

int run_real_mesh_test(const char *path)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(real_mesh_agrees_with_the_cpu, (void *)path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
