// Lights, materials, shadows and mirror bounces, against the formulas worked out in doubles.
#include "trace/occluders.h"

#include <stdlib.h>

#define ORIGIN V(0, 0, 0)
#define UP V(0, 0, 1)

typedef struct stage {
    rpb_occluder *occluders;
    size_t count;
    rpb_lighting lighting;
} stage;

static vector reflected(const rpb_material *material, vector normal, vector light, vector eye)
{
    double facing = dot(normal, light);
    vector lambert = scaled(widen(material->albedo), facing);
    if (material->kind == RPB_MATERIAL_LAMBERT) return lambert;
    if (material->kind == RPB_MATERIAL_PHONG) {
        double aligned = fmax(0, dot(minus(scaled(normal, 2 * facing), light), eye));
        return along(lambert, widen(WHITE), material->specular * pow(aligned, material->shininess));
    }
    double fresnel = 0.04 + 0.96 * pow(1 - fabs(dot(normal, unit(along(light, eye, 1)))), 5);
    return scaled(lambert, 0.04 + 0.96 * fresnel);
}

static vector shaded(const stage *scene, vector at, vector normal, const rpb_material *material)
{
    vector sum = along(widen(scene->lighting.ambient), widen(material->emissive), 1);
    for (size_t i = 0; i < scene->lighting.light_count; i++) {
        const rpb_light *light = &scene->lighting.lights[i];
        bool distant = light->type == RPB_LIGHT_DIRECTIONAL;
        vector way = distant ? widen(light->direction) : minus(widen(light->position), at);
        double d = length(way), power = light->intensity;
        way = unit(way);
        if (!distant) power /= 1 + light->falloff * pow(fmax(d, 0.001), 2);
        if (power <= 0 || dot(normal, way) <= 0) continue;
        if (light->type == RPB_LIGHT_SPOT &&
            dot(way, unit(widen(light->direction))) > -light->spot_cosine)
            continue;
        rpb_trace_ray shadow = rpb_trace_ray_from(narrow(along(at, normal, 0.001)), narrow(way));
        if (!distant) shadow.t_max = (float)(d - 0.001);
        if (exact_closest(scene->occluders, scene->count, &shadow).t < INFINITY) continue;
        vector term = reflected(material, normal, way, unit(minus(widen(scene->lighting.eye), at)));
        rpb_vec3 tint = light->color;
        sum = along(sum, (vector){term.x * tint.x, term.y * tint.y, term.z * tint.z}, power);
    }
    return sum;
}

static vector traced(const stage *scene, rpb_trace_ray ray, uint32_t limit)
{
    exact_hit hit = exact_closest(scene->occluders, scene->count, &ray);
    if (hit.t == INFINITY) return widen(scene->lighting.ambient);
    const rpb_material *material = &scene->occluders[hit.index].material;
    vector step = widen(ray.direction), at = along(widen(ray.origin), step, hit.t);
    vector color = shaded(scene, at, hit.normal, material);
    if (ray.depth >= limit || material->specular <= 1e-6) return color;
    step = along(step, hit.normal, -2 * dot(step, hit.normal));
    rpb_trace_ray mirrored = rpb_trace_ray_from(narrow(at), narrow(step));
    mirrored.depth = ray.depth + 1;
    return along(color, traced(scene, mirrored, limit), material->specular);
}

static rpb_lighting without_ambient(const rpb_light *lights, size_t count, rpb_vec3 eye)
{
    rpb_lighting lighting = rpb_lighting_from(lights, count, eye);
    lighting.ambient = ORIGIN;
    return lighting;
}

// Of the origin, facing +Z.
static float brightness(rpb_light light, rpb_material material, rpb_vec3 eye)
{
    rpb_lighting lighting = without_ambient(&light, 1, eye);
    return rpb_shade(&lighting, ORIGIN, UP, &material, NULL, 0).x;
}

static void lights_and_materials_give_the_worked_numbers(void **state)
{
    (void)state;
    rpb_material white = rpb_material_from(WHITE), grey = MATTE;
    assert_near(brightness(rpb_light_point(V(0, 0, 1e-4f), WHITE, 1), white, UP), 1, 2e-6);
    assert_near(brightness(rpb_light_point(UP, WHITE, 1), white, UP), 0.5, 1e-6);
    assert_near(brightness(rpb_light_point(V(0, 0, 2), WHITE, 1), white, UP), 0.2, 1e-6);
    assert_near(brightness(rpb_light_point(ORIGIN, WHITE, 1), white, UP), 0, 0);
    assert_near(brightness(rpb_light_point(UP, WHITE, -1), white, UP), 0, 0);
    assert_near(brightness(rpb_light_spot(UP, V(1, 0, -1), WHITE, 1, 46), white, UP), 0.5, 1e-6);
    assert_near(brightness(rpb_light_spot(UP, V(1, 0, -1), WHITE, 1, 44), white, UP), 0, 0);
    white.kind = RPB_MATERIAL_PBR;
    assert_near(brightness(rpb_light_directional(UP, WHITE), white, UP), 0.0784, 1e-6);
    rpb_light sun = rpb_light_directional(V(0.6f, 0, 0.8f), WHITE);
    grey.specular = 1;
    assert_near(brightness(sun, grey, V(-6, 0, 8)), 0.5 * 0.8, 1e-6);
    grey.kind = RPB_MATERIAL_PHONG;
    assert_near(brightness(sun, grey, V(-6, 0, 8)), 0.5 * 0.8 + 1, 1e-5);
}

static void every_material_under_every_light_follows_the_formulas(void **state)
{
    (void)state;
    rng random = {2};
    for (int i = 0; i < 5000; i++) {
        rpb_light lights[3];
        random_lights(&random, lights);
        stage scene = {.lighting = rpb_lighting_from(lights, 3, rng_vec3(&random, -6, 6))};
        rpb_material material = random_material(&random);
        rpb_vec3 at = rng_vec3(&random, -3, 3), normal = rng_direction(&random);
        vector expected = shaded(&scene, widen(at), widen(normal), &material);
        assert_vector_near(rpb_shade(&scene.lighting, at, normal, &material, NULL, 0), expected,
                           2e-5 * (1 + length(expected)));
    }
}

// Curved mirrors magnify rounding at each bounce, and a ray may graze the edge of a shadow.
static void shadows_and_bounces_follow_the_formulas(void **state)
{
    (void)state;
    rng random = {3};
    rpb_light lights[3];
    random_lights(&random, lights);
    stage scene = {random_occluders(&random, 60, 4), 60, rpb_lighting_from(lights, 3, V(1, 7, 2))};
    rpb_tracer *tracer = tracer_of(scene.occluders, scene.count);
    size_t strays = 0, bounced = 0;
    for (uint32_t i = 0; i < 5000; i++) {
        rpb_vec3 origin = rng_vec3(&random, -4, 4);
        rpb_trace_ray ray = rpb_trace_ray_from(origin, rng_direction(&random));
        ray.depth = rng_below(&random, 2);
        vector expected = traced(&scene, ray, i % 4);
        rpb_vec3 color = rpb_trace_with_bounces(tracer, &ray, &scene.lighting, i % 4);
        strays += !(length(minus(widen(color), expected)) < 1.0 / 255);
        bounced += length(minus(traced(&scene, ray, 0), expected)) > 0.02;
    }
    assert_in_range(strays, 0, 5);
    assert_true(bounced > 500);
    rpb_tracer_destroy(tracer);
    free(scene.occluders);
}

static void a_black_mirror_shows_only_what_is_behind_the_eye(void **state)
{
    (void)state;
    rpb_occluder balls[] = {rpb_occluder_sphere(ORIGIN, 1, rpb_material_from(ORIGIN)),
                            rpb_occluder_sphere(V(0, 0, 15), 1, rpb_material_from(ORIGIN))};
    balls[0].material.emissive = V(1, 0, 0);
    balls[1].material.emissive = V(0, 1, 0);
    rpb_lighting lighting = without_ambient(NULL, 0, UP);
    rpb_trace_ray ray = rpb_trace_ray_from(V(0, 0, 5), V(0, 0, -1));
    rpb_tracer *tracer = tracer_of(balls, 2);
    assert_vec3_near(rpb_trace(tracer, &ray, &lighting), 1, 0, 0, 0);
    rpb_tracer_destroy(tracer);

    balls[0].material.emissive = ORIGIN;
    balls[0].material.specular = 1;
    ray.origin.z = 10;
    tracer = tracer_of(balls, 2);
    assert_vec3_near(rpb_trace(tracer, &ray, &lighting), 0, 1, 0, 0);
    lighting.reach = 12;
    assert_vec3_near(rpb_trace(tracer, &ray, &lighting), 0, 0, 0, 0);
    rpb_tracer_destroy(tracer);
}

static void throughput_halves_at_each_bounce_until_the_depth_runs_out(void **state)
{
    (void)state;
    rpb_occluder room = rpb_occluder_box(V(-1, -1, -1), WHITE, MATTE);
    room.material.emissive = V(1, 0, 0);
    room.material.specular = 0.5f;
    rpb_tracer *tracer = tracer_of(&room, 1);
    rpb_lighting lighting = without_ambient(NULL, 0, ORIGIN);
    rpb_trace_ray ray = rpb_trace_ray_from(ORIGIN, UP);
    for (uint32_t limit = 0; limit < 20; limit++)
        assert_near(rpb_trace_with_bounces(tracer, &ray, &lighting, limit).x, 2 - pow(0.5, limit),
                    1e-6);
    for (ray.depth = 0; ray.depth < 7; ray.depth++)
        assert_near(rpb_trace(tracer, &ray, &lighting).x, 2 - pow(0.5, fmax(0, 4.0 - ray.depth)),
                    1e-6);
    lighting.light_count = 1;
    assert_vec3_near(rpb_trace(tracer, &ray, &lighting), 0, 0, 0, 0);
    rpb_tracer_destroy(tracer);
}

static void a_sphere_shadows_only_where_its_surface_is_crossed(void **state)
{
    (void)state;
    const float cases[][3] = {{0.5f, 1, 0}, {5, 1, 0}, {-1, 1, 1}, {11, 1, 1}, {5, 20, 1}};
    rpb_light lights[] = {rpb_light_point(V(0, 0, 10), WHITE, 101),
                          rpb_light_directional(UP, WHITE)};
    rpb_lighting lighting = without_ambient(lights, 2, UP);
    rpb_material white = rpb_material_from(WHITE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rpb_shadow_sphere sphere = {V(0, 0, cases[i][0]), cases[i][1]};
        assert_near(rpb_soft_shadow_factor(ORIGIN, V(0, 0, 10), &sphere, 1), cases[i][2], 0);
        assert_near(rpb_soft_shadow_factor(ORIGIN, ORIGIN, &sphere, 1), 1, 0);
        assert_near(rpb_shade(&lighting, ORIGIN, UP, &white, &sphere, 1).x, 1 + cases[i][2], 1e-6);
    }
}

static void shadow_spheres_pass_through_box_corners_and_shadow_in_their_mode(void **state)
{
    (void)state;
    const rpb_occluder occluders[] = {
        rpb_occluder_triangle(ORIGIN, V(1, 0, 0), UP, rpb_material_from(WHITE)),
        rpb_occluder_sphere(V(0.25f, 5, 0.25f), 1, MATTE)};
    rpb_tracer *tracer = tracer_of(occluders, 2);
    size_t count;
    const rpb_shadow_sphere *spheres = rpb_tracer_shadow_spheres(tracer, &count);
    assert_int_equal(count, 2);
    assert_vec3_near(spheres[0].center, 0.5, 0, 0.5, 1e-6);
    assert_near(spheres[0].radius, sqrt(0.5), 1e-6);
    assert_near(spheres[1].radius, sqrt(3), 1e-6);

    const struct {
        rpb_light light;
        bool lit[2];
    } cases[] = {{rpb_light_point(V(0.25f, 10, 0.25f), WHITE, 50), {false, false}},
                 {rpb_light_point(V(3, 10, 0.25f), WHITE, 50), {true, false}},
                 {rpb_light_point(V(9, 10, 0.25f), WHITE, 50), {true, true}},
                 {rpb_light_directional(V(0, 1, 0), WHITE), {false, true}}};
    rpb_trace_ray ray = rpb_trace_ray_from(V(0.25f, 1, 0.25f), V(0, -1, 0));
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        rpb_lighting lighting = without_ambient(&cases[i / 2].light, 1, ray.origin);
        lighting.shadows = i % 2 ? RPB_SHADOWS_SPHERES : RPB_SHADOWS_EXACT;
        assert_int_equal(rpb_trace(tracer, &ray, &lighting).x > 0, cases[i / 2].lit[i % 2]);
    }
    rpb_tracer_destroy(tracer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lights_and_materials_give_the_worked_numbers),
        cmocka_unit_test(every_material_under_every_light_follows_the_formulas),
        cmocka_unit_test(shadows_and_bounces_follow_the_formulas),
        cmocka_unit_test(a_black_mirror_shows_only_what_is_behind_the_eye),
        cmocka_unit_test(throughput_halves_at_each_bounce_until_the_depth_runs_out),
        cmocka_unit_test(a_sphere_shadows_only_where_its_surface_is_crossed),
        cmocka_unit_test(shadow_spheres_pass_through_box_corners_and_shadow_in_their_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
