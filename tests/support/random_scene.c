// Makes the shapes, transforms and rays of random scenes.
#include "support/random_scene.h"

#include <stdlib.h>

enum { SHAPE_TYPES = RPB_SHAPE_MESH + 1 };

static void write_random_triangles(specimen *made, rng *random, float unit)
{
    if (rng_below(random, 2)) {
        made->point_count = SPECIMEN_POINTS;
        write_ball(2, made->points);
    } else {
        made->point_count = 3 * (1 + (size_t)rng_below(random, SPECIMEN_POINTS / 3));
        for (size_t i = 0; i < made->point_count; i++)
            made->points[i] = rng_vec3(random, -1, 1);
    }
    for (size_t i = 0; i < made->point_count; i++)
        made->points[i] = vec3_scale(made->points[i], unit);
}

static rpb_shape *make_specimen_shape(specimen *made, rng *random, float unit)
{
    switch (made->type) {
    case RPB_SHAPE_BOX:
        return make_box(made->size.x, made->size.y, made->size.z);
    case RPB_SHAPE_SPHERE:
        made->height = 0;
        return make_sphere(made->radius_bottom);
    case RPB_SHAPE_CAPSULE:
        return make_capsule(made->radius_bottom, made->height);
    case RPB_SHAPE_CYLINDER:
        if (rng_below(random, 2)) made->radius_top = made->radius_bottom;
        return make_cylinder(made->radius_top, made->radius_bottom, made->height);
    case RPB_SHAPE_CONE:
        made->radius_top = 0;
        return make_cone(made->radius_bottom, made->height);
    case RPB_SHAPE_HULL:
        made->point_count = 4 + rng_below(random, SPECIMEN_HULL_POINTS - 3);
        for (size_t i = 0; i < made->point_count; i++)
            made->points[i] = rng_vec3(random, -unit, unit);
        return make_hull(made->points, made->point_count);
    default:
        write_random_triangles(made, random, unit);
        return make_mesh(made->points, made->point_count / 3);
    }
}

// The first specimen of each type has whole sizes, so that on a grid it touches its neighbours.
static void make_specimen(specimen *made, size_t number, rng *random, float unit)
{
    rpb_vec3 size = number < SHAPE_TYPES ? V(2, 2, 2) : rng_vec3(random, 0.4f, 2);
    size = vec3_scale(size, unit);
    *made = (specimen){.type = (rpb_shape_type)(number % SHAPE_TYPES),
                       .size = size,
                       .radius_top = size.x / 2,
                       .radius_bottom = size.z / 2,
                       .height = size.y,
                       .reach = 2.1f * unit};
    made->shape = make_specimen_shape(made, random, unit);
}

random_scene *scene_create(scene_plan plan)
{
    if (plan.shape_unit == 0) plan.shape_unit = 1;
    if (plan.scale_unit == 0) plan.scale_unit = 1;
    random_scene *scene = allocate(1, sizeof *scene);
    scene->plan = plan;
    scene->random = (rng){plan.seed};
    scene->unit = plan.shape_unit * plan.scale_unit;
    for (size_t i = 0; i < SCENE_SPECIMENS; i++)
        make_specimen(&scene->specimens[i], i, &scene->random, plan.shape_unit);
    for (size_t i = 0; i < plan.count; i++)
        scene_add_random(scene);
    return scene;
}

void scene_destroy(random_scene *scene)
{
    while (scene->count)
        scene_remove(scene, 0);
    for (size_t i = 0; i < SCENE_SPECIMENS; i++)
        rpb_shape_release(scene->specimens[i].shape);
    free(scene->members);
    free(scene);
}

scene_member *scene_add(random_scene *scene, rpb_collider_desc collider)
{
    if (scene->count == scene->capacity) {
        scene->capacity = 2 * scene->capacity + 16;
        scene_member *members = realloc(scene->members, scene->capacity * sizeof *members);
        if (!members) abort();
        scene->members = members;
    }
    rpb_shape_retain(collider.shape);
    scene->members[scene->count] = (scene_member){.collider = collider};
    return &scene->members[scene->count++];
}

scene_member *scene_add_random(random_scene *scene)
{
    static const uint32_t parts[] = {7, 0, UINT32_MAX};
    static const uint32_t layers[] = {1, 1, 1, 2, 3, 0x80000000u, 0x00FF0004u, RPB_ALL_LAYERS, 0};
    uint32_t serial = scene->serial++;
    const specimen *source = &scene->specimens[rng_below(&scene->random, SCENE_SPECIMENS)];
    rpb_collider_desc collider = rpb_collider(serial / 3 * 0x9E3779B97F4A7C15u, source->shape);
    collider.part = parts[serial % 3];
    collider.layers = layers[rng_below(&scene->random, COUNT_OF(layers))];
    collider.transform = scene_transform(scene);
    scene_member *member = scene_add(scene, collider);
    member->source = source;
    return member;
}

void scene_remove(random_scene *scene, size_t index)
{
    rpb_world_destroy(scene->members[index].alone);
    rpb_shape_release(scene->members[index].collider.shape);
    scene->members[index] = scene->members[--scene->count];
}

void member_move(scene_member *member, rpb_transform transform)
{
    member->collider.transform = transform;
    rpb_world_destroy(member->alone);
    member->alone = NULL;
}

const rpb_world *member_alone(scene_member *member)
{
    if (!member->alone) {
        rpb_collider_desc collider = member->collider;
        collider.layers = RPB_ALL_LAYERS;
        member->alone = make_world();
        assert_ok(rpb_world_add(member->alone, &collider));
    }
    return member->alone;
}

// Scenes of any count are about equally crowded.
static rpb_vec3 scene_point(random_scene *scene, bool on_grid)
{
    float spread = 2;
    while (spread * spread * spread < 2 * (float)scene->plan.count)
        spread++;
    rpb_vec3 point = rng_vec3(&scene->random, -spread, spread);
    if (on_grid) point = V(roundf(point.x), roundf(point.y), roundf(point.z));
    return vec3_along(scene->plan.centre, point, scene->unit);
}

static rpb_vec3 random_scale(rng *random)
{
    float scale[3];
    for (size_t i = 0; i < 3; i++) {
        scale[i] = rng_float(random, 0.3f, 2);
        if (rng_below(random, 4) == 0) scale[i] = -scale[i];
    }
    uint32_t kind = rng_below(random, 12), axis = rng_below(random, 3);
    if (kind < 2) return V(1, 1, 1);
    if (kind < 4) return V(scale[0], scale[0], scale[0]);
    if (kind == 4) scale[axis] *= 1e-3f;
    if (kind == 5) scale[axis] *= 1e-6f;
    if (kind == 6) scale[axis] = 0;
    return V(scale[0], scale[1], scale[2]);
}

rpb_transform scene_transform(random_scene *scene)
{
    rng *random = &scene->random;
    float unit = scene->plan.scale_unit;
    if (rng_below(random, 4) == 0) return placed(scene_point(scene, true), 0, V(unit, unit, unit));

    rpb_transform shear = rpb_identity();
    if (rng_below(random, 3) == 0) {
        rpb_vec3 slant = rng_vec3(random, -1, 1);
        shear.y.x = slant.x;
        shear.z.x = slant.y;
        shear.z.y = slant.z;
    }
    rpb_quat rotation = rng_below(random, 5) ? rng_rotation(random) : NO_TURN;
    rpb_transform inner =
        rpb_transform_from(V(0, 0, 0), rotation, vec3_scale(random_scale(random), unit));
    shear.position = scene_point(scene, false);
    return rpb_transform_multiply(&shear, &inner);
}

static rpb_ray grid_ray(random_scene *scene)
{
    static const rpb_vec3 directions[] = {{1, 0, 0},  {-1, -0.0f, 0}, {0, 1, -0.0f}, {0, -1, 0},
                                          {0, 0, 1},  {-0.0f, 0, -1}, {1, 1, 0},     {0, -1, 1},
                                          {-1, 0, 2}, {1, -1, -1}};
    rpb_vec3 origin = scene_point(scene, true);
    return rpb_ray_from(origin, directions[rng_below(&scene->random, COUNT_OF(directions))]);
}

static rpb_ray aimed_ray(random_scene *scene, const rpb_collider_desc *aim)
{
    rng *random = &scene->random;
    rpb_vec3 target = vec3_along(aim->transform.position, rng_vec3(random, -1, 1), scene->unit);
    static const float ranges[] = {0.7f, 3, 3, 10, 10, 30, 1e3f, 1e5f};
    float range = ranges[rng_below(random, COUNT_OF(ranges))] * scene->unit;
    rpb_vec3 direction = rng_direction(random);
    rpb_ray ray = rpb_ray_from(vec3_along(target, direction, -range), direction);
    if (rng_below(random, 4) == 0) ray.min_distance = rng_float(random, 0, 1.1f * range);
    if (rng_below(random, 3) == 0)
        ray.max_distance = ray.min_distance + rng_float(random, 0, 2 * range);
    if (rng_below(random, 4) == 0)
        ray.direction = vec3_scale(direction, ldexpf(1.3f, (int)rng_below(random, 161) - 80));
    if (rng_below(random, 4) == 0) ray.mask = (uint32_t)rng_bits(random);
    if (rng_below(random, 8) == 0) ray.flags = RPB_RAY_IGNORE_ID;
    ray.ignore_id = aim->id;
    return ray;
}

rpb_ray *scene_rays(random_scene *scene, size_t count)
{
    rpb_ray *rays = allocate(count, sizeof *rays);
    for (size_t i = 0; i < count; i++) {
        if (scene->count == 0 || rng_below(&scene->random, 6) == 0) {
            rays[i] = grid_ray(scene);
        } else {
            size_t aim = rng_below(&scene->random, (uint32_t)scene->count);
            rays[i] = aimed_ray(scene, &scene->members[aim].collider);
        }
    }
    return rays;
}

rpb_collider_desc *scene_colliders(const random_scene *scene)
{
    rpb_collider_desc *colliders = allocate(scene->count, sizeof *colliders);
    for (size_t i = 0; i < scene->count; i++)
        colliders[i] = scene->members[i].collider;
    return colliders;
}

rpb_world *scene_world(const random_scene *scene, const rpb_world_options *options)
{
    rpb_world *world;
    assert_ok(rpb_world_create(options, &world));
    rpb_collider_desc *colliders = scene_colliders(scene);
    assert_ok(rpb_world_add_batch(world, colliders, scene->count));
    free(colliders);
    return world;
}

rpb_cast_options cast_variant(size_t number)
{
    return (rpb_cast_options){.inside = (rpb_inside_rule)(number % 3),
                              .cull_back_faces = number / 3 % 2 == 1};
}

bool accept_some(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)ray_index;
    return (id >> 20 ^ part) % 3 != 0;
}
