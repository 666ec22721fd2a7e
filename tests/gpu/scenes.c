// The scenes of scenes.h.
#include "gpu/scenes.h"

#include <math.h>

static rpb_vec3 scaled(float unit, float x, float y, float z)
{
    return (rpb_vec3){unit * x, unit * y, unit * z};
}

static rpb_material material_of(rpb_material_kind kind, rpb_vec3 albedo, float specular)
{
    rpb_material material = rpb_material_from(albedo);
    material.kind = kind;
    material.specular = specular;
    return material;
}

static rpb_occluder tilted(rpb_shape *shape, rpb_vec3 position, float unit, rpb_material material)
{
    rpb_collider_desc collider = rpb_collider(0, shape);
    collider.transform =
        rpb_transform_from(position, (rpb_quat){0.2f, 0.1f, 0.3f, 0.9f}, scaled(unit, 1, 1, 1));
    return rpb_occluder_collider(&collider, material);
}

test_scene mixed_scene(float unit)
{
    const rpb_material floor =
                           material_of(RPB_MATERIAL_LAMBERT, (rpb_vec3){0.6f, 0.6f, 0.55f}, 0.15f),
                       red = material_of(RPB_MATERIAL_PHONG, (rpb_vec3){0.8f, 0.1f, 0.1f}, 0.3f),
                       gold = material_of(RPB_MATERIAL_PBR, (rpb_vec3){5, 3.5f, 1}, 0.1f),
                       mirror = material_of(RPB_MATERIAL_LAMBERT, (rpb_vec3){0.02f, 0.02f, 0.02f},
                                            0.85f),
                       green = material_of(RPB_MATERIAL_LAMBERT, (rpb_vec3){0.2f, 0.7f, 0.3f}, 0),
                       blue = material_of(RPB_MATERIAL_LAMBERT, (rpb_vec3){0.2f, 0.3f, 0.8f}, 0);
    rpb_material lamp = green;
    lamp.emissive = (rpb_vec3){0.7f, 0.1f, 0.5f};

    rpb_shape *capsule, *cone;
    assert_ok(rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.35f, .height = 1}, &capsule));
    assert_ok(rpb_shape_cone(&(rpb_cone_desc){.radius = 0.6f, .height = 1.4f}, &cone));
    const rpb_occluder occluders[] = {
        rpb_occluder_box(scaled(unit, -5, -0.5f, -5), scaled(unit, 5, 0, 5), floor),
        rpb_occluder_box(scaled(unit, 3.9f, 1.6f, -1), scaled(unit, 2.7f, 0.1f, 0.5f), blue),
        rpb_occluder_box(scaled(unit, -4, 0.2f, -4.2f), scaled(unit, 1, 3.5f, -4), mirror),
        rpb_occluder_sphere(scaled(unit, -2.4f, 1, 0.5f), unit, red),
        rpb_occluder_sphere(scaled(unit, 0.3f, 1.2f, -1), 1.2f * unit, mirror),
        rpb_occluder_sphere(scaled(unit, 1.4f, 0.7f, 2), 0.7f * unit, gold),
        rpb_occluder_sphere(scaled(unit, -1, 2.8f, 0), 0.3f * unit, lamp),
        rpb_occluder_triangle(scaled(unit, 1.5f, 0.1f, -4), scaled(unit, 4.8f, 0.1f, -2),
                              scaled(unit, 3, 3.6f, -3.4f), red),
        rpb_occluder_triangle(scaled(unit, -4.8f, 0.1f, 1), scaled(unit, -4.2f, 2.8f, -1),
                              scaled(unit, -4, 0.1f, -3), green),
        tilted(capsule, scaled(unit, -0.8f, 0.9f, 2.6f), unit, green),
        tilted(cone, scaled(unit, 3.3f, 1.1f, 2.2f), unit, blue),
    };
    test_scene scene = scene_of(occluders, COUNT_OF(occluders));
    rpb_shape_release(capsule);
    rpb_shape_release(cone);
    return scene;
}

void mixed_lights(float unit, rpb_light lights[3])
{
    lights[0] = rpb_light_directional((rpb_vec3){-1, 2, 1.5f}, (rpb_vec3){0.4f, 0.4f, 0.35f});
    lights[1] = rpb_light_point(scaled(unit, 3, 4, 3), (rpb_vec3){1, 0.8f, 0.6f}, 9);
    lights[2] = rpb_light_spot(scaled(unit, -3, 5, 4), (rpb_vec3){0.2f, -2, -0.8f},
                               (rpb_vec3){0.5f, 0.7f, 1}, 14, 20);
    lights[1].falloff = lights[2].falloff = 1 / (unit * unit);
}

test_scene crowd_scene(void)
{
    const rpb_vec3 corners[] = {{-1, 0, 0}, {1, 0, 0}, {0, 1, 1},
                                {0, 0, -1}, {1, 1, 0}, {-1, -1, 1}};
    const rpb_model_surface painted = {
        .first_triangle = 1, .triangle_count = 1, .color = {1, 0, 1, 1}};
    const rpb_box_desc box = {.size = {1, 0.7f, 1.3f}};
    rpb_shape *shapes[9];
    assert_ok(rpb_shape_mesh(&(rpb_mesh_desc){.vertices = corners, .vertex_count = 6}, &shapes[0]));
    assert_ok(rpb_shape_hull(&(rpb_hull_desc){.points = corners, .point_count = 6}, &shapes[1]));
    assert_ok(rpb_shape_box(&box, &shapes[2]));
    assert_ok(rpb_shape_wedge(&box, &shapes[3]));
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = 0.7f}, &shapes[4]));
    assert_ok(rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.4f, .height = 1}, &shapes[5]));
    assert_ok(rpb_shape_cone(&(rpb_cone_desc){.radius = 0.7f, .height = 1.4f}, &shapes[6]));
    assert_ok(rpb_shape_cylinder(&(rpb_cylinder_desc){NULL, 0.5f, 0.5f, 1}, &shapes[7]));
    assert_ok(rpb_shape_cylinder(&(rpb_cylinder_desc){NULL, 0.8f, 0.3f, 0.6f}, &shapes[8]));

    static rpb_occluder occluders[200];
    rng random = {8};
    for (size_t i = 0; i < COUNT_OF(occluders); i++) {
        rpb_collider_desc collider = rpb_collider(i, shapes[i % COUNT_OF(shapes)]);
        collider.transform.x = rng_vec3(&random, -1, 1);
        collider.transform.y = rng_vec3(&random, -1, 1);
        collider.transform.z = rng_vec3(&random, -1, 1);
        collider.transform.position = rng_vec3(&random, -6, 6);
        occluders[i] =
            rpb_occluder_collider(&collider, rpb_material_from(rng_vec3(&random, 0.1f, 0.9f)));
        occluders[i].surfaces = &painted;
        occluders[i].surface_count = i % (2 * COUNT_OF(shapes)) == 0;
    }
    test_scene scene = scene_of(occluders, COUNT_OF(occluders));
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        rpb_shape_release(shapes[i]);
    return scene;
}

rpb_vec3 ball_vertex(float size, int ring, int sector)
{
    if (ring % BALL_RINGS == 0) return (rpb_vec3){0, ring == 0 ? size : -size, 0};
    const float pi = 3.14159265f;
    float down = pi * (float)ring / BALL_RINGS;
    float around = 2 * pi * (float)(sector % BALL_SECTORS) / BALL_SECTORS;
    return scaled(size * (1 + 0.15f * sinf(6 * down) * sinf(5 * around)), sinf(down) * cosf(around),
                  cosf(down), sinf(down) * sinf(around));
}

test_scene ball_scene(float size)
{
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    static rpb_vec3 corners[6 * BALL_RINGS * BALL_SECTORS];
    size_t count = 0;
    for (int ring = 0; ring < BALL_RINGS; ring++)
        for (int sector = 0; sector < BALL_SECTORS; sector++)
            for (int i = 0; i < 6; i++)
                corners[count++] = ball_vertex(size, ring + steps[i][0], sector + steps[i][1]);
    return mesh_scene(&(rpb_mesh_desc){.vertices = corners, .vertex_count = count});
}

test_scene mesh_scene(const rpb_mesh_desc *mesh)
{
    rpb_shape *shape;
    assert_ok(rpb_shape_mesh(mesh, &shape));
    const rpb_collider_desc collider = rpb_collider(0, shape);
    const rpb_occluder occluder = rpb_occluder_collider(
        &collider, material_of(RPB_MATERIAL_PHONG, (rpb_vec3){0.8f, 0.7f, 0.6f}, 0.2f));
    test_scene scene = scene_of(&occluder, 1);
    rpb_shape_release(shape);
    return scene;
}
