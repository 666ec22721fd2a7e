// The helpers of fixtures.h.
#include "support/fixtures.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block) abort();
    return block;
}

rpb_vec3 vec3_along(rpb_vec3 start, rpb_vec3 step, float steps)
{
    return V(start.x + step.x * steps, start.y + step.y * steps, start.z + step.z * steps);
}

rpb_vec3 vec3_scale(rpb_vec3 v, float factor)
{
    return V(v.x * factor, v.y * factor, v.z * factor);
}

rpb_transform placed(rpb_vec3 position, uint64_t rotation_seed, rpb_vec3 scale)
{
    rpb_quat rotation = rotation_seed ? rng_rotation(&(rng){rotation_seed}) : NO_TURN;
    return rpb_transform_from(position, rotation, scale);
}

rpb_shape *make_box(float x, float y, float z)
{
    rpb_shape *shape;
    assert_ok(rpb_shape_box(&(rpb_box_desc){.size = {x, y, z}}, &shape));
    return shape;
}

rpb_shape *make_sphere(float radius)
{
    rpb_shape *shape;
    assert_ok(rpb_shape_sphere(&(rpb_sphere_desc){.radius = radius}, &shape));
    return shape;
}

rpb_shape *make_capsule(float radius, float height)
{
    rpb_capsule_desc desc = {.radius = radius, .height = height};
    rpb_shape *shape;
    assert_ok(rpb_shape_capsule(&desc, &shape));
    return shape;
}

rpb_shape *make_cylinder(float radius_top, float radius_bottom, float height)
{
    rpb_cylinder_desc desc = {
        .radius_top = radius_top, .radius_bottom = radius_bottom, .height = height};
    rpb_shape *shape;
    assert_ok(rpb_shape_cylinder(&desc, &shape));
    return shape;
}

rpb_shape *make_cone(float radius, float height)
{
    rpb_cone_desc desc = {.radius = radius, .height = height};
    rpb_shape *shape;
    assert_ok(rpb_shape_cone(&desc, &shape));
    return shape;
}

rpb_shape *make_hull(const rpb_vec3 *points, size_t count)
{
    rpb_hull_desc desc = {.points = points, .point_count = count};
    rpb_shape *shape;
    assert_ok(rpb_shape_hull(&desc, &shape));
    return shape;
}

rpb_shape *make_mesh(const rpb_vec3 *corners, size_t triangle_count)
{
    rpb_mesh_desc desc = {.vertices = corners, .vertex_count = 3 * triangle_count};
    rpb_shape *shape;
    assert_ok(rpb_shape_mesh(&desc, &shape));
    return shape;
}

rpb_shape *make_square(void)
{
    static const rpb_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0},
                                       {-1, -1, 0}, {1, 1, 0},  {-1, 1, 0}};
    return make_mesh(corners, 2);
}

// Depends on the lattice point alone, so that neighbouring triangles share the same bits.
static rpb_vec3 ball_vertex(uint32_t cells, const uint32_t at[3])
{
    rpb_vec3 v = V((float)(2 * at[0]) - (float)cells, (float)(2 * at[1]) - (float)cells,
                   (float)(2 * at[2]) - (float)cells);
    v = vec3_scale(v, 1 / sqrtf(v.x * v.x + v.y * v.y + v.z * v.z));
    return vec3_scale(v, 0.925f + 0.35f * v.x * v.y * v.z);
}

void write_ball(uint32_t cells, rpb_vec3 *corners)
{
    static const uint32_t steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2, high = face % 2;
        for (uint32_t i = 0; i < 6 * cells * cells; i++) {
            uint32_t square = i / 6, at[3] = {0};
            at[axis] = high * cells;
            at[(axis + 2 - high) % 3] = square / cells + steps[i % 6][0];
            at[(axis + 1 + high) % 3] = square % cells + steps[i % 6][1];
            *corners++ = ball_vertex(cells, at);
        }
    }
}

rpb_world *make_world(void)
{
    rpb_world *world;
    assert_ok(rpb_world_create(NULL, &world));
    return world;
}

void give_shape(rpb_world *world, uint64_t id, uint32_t part, rpb_shape *shape, rpb_transform place)
{
    rpb_collider_desc collider = rpb_collider(id, shape);
    collider.part = part;
    collider.transform = place;
    assert_ok(rpb_world_add(world, &collider));
    rpb_shape_release(shape);
}

rpb_world *world_of(rpb_shape *shape, rpb_transform place)
{
    rpb_world *world = make_world();
    give_shape(world, 1, 0, shape, place);
    return world;
}

bool next_isa(rpb_isa *isa)
{
    while (rpb_isa_name(++*isa)) {
#if defined(RPB_SANITIZED) && (defined(__x86_64__) || defined(__aarch64__))
        // It is the same traversal, and ten times as slow here. same_bits.c still runs it.
        if (*isa == RPB_ISA_SCALAR) continue;
#endif
        rpb_world *world;
        rpb_status status = rpb_world_create(&(rpb_world_options){.isa = *isa}, &world);
        rpb_world_destroy(world);
        if (status == RPB_OK) return true;
        assert_status(status, RPB_ERROR_UNSUPPORTED);
    }
    return false;
}

rpb_ray ray_within(rpb_vec3 origin, rpb_vec3 direction, float min_distance, float max_distance)
{
    rpb_ray ray = rpb_ray_from(origin, direction);
    ray.min_distance = min_distance;
    ray.max_distance = max_distance;
    return ray;
}

rpb_ray ray_towards(rpb_vec3 origin, rpb_vec3 target)
{
    return rpb_ray_from(origin, vec3_along(target, origin, -1));
}

rpb_hit missed_hit(void)
{
    return (rpb_hit){.flags = RPB_HIT_MISS,
                     .distance = INFINITY,
                     .triangle = RPB_NO_TRIANGLE,
                     .joint = RPB_NO_JOINT};
}

rpb_hit cast_with(const rpb_world *world, rpb_ray ray, const rpb_cast_options *options)
{
    rpb_hit hit;
    return rpb_cast(world, &ray, options, &hit) ? hit : missed_hit();
}

rpb_hit cast(const rpb_world *world, rpb_vec3 origin, rpb_vec3 direction)
{
    return cast_with(world, rpb_ray_from(origin, direction), NULL);
}

static void print_vec3(const char *label, rpb_vec3 v)
{
    print_error("%s {%.9g, %.9g, %.9g}", label, v.x, v.y, v.z);
}

void print_ray(const rpb_ray *ray)
{
    print_vec3("ray: from", ray->origin);
    print_vec3(" along", ray->direction);
    print_error(" within [%.9g, %.9g], mask %#" PRIx32 "\n", ray->min_distance, ray->max_distance,
                ray->mask);
}

void print_hit(const char *label, const rpb_hit *hit)
{
    print_error("%s: id %" PRIu64 ", part %" PRIu32 ", flags %" PRIu32 ", distance %.9g,", label,
                hit->id, hit->part, hit->flags, hit->distance);
    print_vec3(" position", hit->position);
    print_vec3(", normal", hit->normal);
    print_error(", triangle %" PRIu32 " at (%.9g, %.9g)\n", hit->triangle, hit->u, hit->v);
}

void print_transform(const rpb_transform *transform)
{
    print_vec3("transform: x", transform->x);
    print_vec3(", y", transform->y);
    print_vec3(", z", transform->z);
    print_vec3(", position", transform->position);
    print_error("\n");
}

void check_same_hit(const rpb_ray *ray, rpb_hit hit, rpb_hit expected, const char *file, int line)
{
    if (memcmp(&hit, &expected, sizeof hit) == 0) return;
    print_ray(ray);
    print_hit("found", &hit);
    print_hit("expected", &expected);
    _fail(file, line);
}

// FNV-1a.
static void mix(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)data)[i]) * 0x100000001B3u;
}

static void mix_colliders(uint64_t *hash, const rpb_world *world)
{
    size_t count = rpb_world_list(world, NULL, 0);
    rpb_key *keys = allocate(count, sizeof *keys);
    assert_int_equal(rpb_world_list(world, keys, count), count);
    for (size_t i = 0; i < count; i++) {
        rpb_collider_desc collider = {0};
        assert_ok(rpb_world_get(world, keys[i].id, keys[i].part, &collider));
        mix(hash, &collider.id, sizeof collider.id);
        mix(hash, &collider.part, sizeof collider.part);
        mix(hash, &collider.layers, sizeof collider.layers);
        mix(hash, &collider.transform, sizeof collider.transform);
    }
    free(keys);
}

uint64_t world_fingerprint(const rpb_world *world, const rpb_ray *rays, size_t count)
{
    uint64_t hash = 0xCBF29CE484222325u;
    mix_colliders(&hash, world);
    rpb_hit *closest = allocate(count, sizeof *closest);
    rpb_cast_batch(world, rays, count, NULL, closest);
    mix(&hash, closest, count * sizeof *closest);
    free(closest);
    for (size_t i = 0; i < count; i++) {
        rpb_hit nearest[4] = {0};
        size_t totals[] = {rpb_cast_all(world, &rays[i], NULL, nearest, COUNT_OF(nearest)),
                           rpb_cast_any(world, &rays[i], NULL)};
        mix(&hash, nearest, sizeof nearest);
        mix(&hash, totals, sizeof totals);
    }
    return hash;
}
