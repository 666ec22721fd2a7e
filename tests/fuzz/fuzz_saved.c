// Fuzzes the loading of saved shapes: as they come, and then with a checksum that passes.
#include "fuzz.h"
#include "seal.h"

#include <stdlib.h>

enum { AIMED = 8 };

static rpb_shape *load(const void *bytes, size_t size)
{
    rpb_shape *shape;
    rpb_status status = rpb_shape_load(&(rpb_saved_desc){NULL, bytes, size}, &shape);
    REQUIRE(status == RPB_OK || status == RPB_ERROR_FORMAT || status == RPB_ERROR_UNSUPPORTED);
    REQUIRE((status == RPB_OK) == (shape != NULL));
    return shape;
}

static void *save(const rpb_shape *shape, size_t *size)
{
    REQUIRE(rpb_shape_save(shape, NULL, 0, size) == RPB_OK);
    void *bytes = malloc(*size);
    REQUIRE(bytes && rpb_shape_save(shape, bytes, *size, size) == RPB_OK);
    return bytes;
}

static void check_saving_again(const rpb_shape *shape)
{
    size_t size, next_size;
    void *bytes = save(shape, &size);
    rpb_shape *next = load(bytes, size);
    REQUIRE(next);
    void *next_bytes = save(next, &next_size);
    REQUIRE(size == next_size);
    free(next_bytes);
    free(bytes);
    rpb_shape_release(next);
}

static rpb_world *world_of(rpb_shape *shape)
{
    rpb_world *world;
    rpb_collider_desc collider = rpb_collider(1, shape);
    REQUIRE(rpb_world_create(NULL, &world) == RPB_OK && rpb_world_add(world, &collider) == RPB_OK);
    return world;
}

// A surface must miss nothing that a fresh mesh of its triangles hits.
static void check_against_a_build(const rpb_world *world, const rpb_shape *surface, size_t count)
{
    rpb_vec3 *corners = calloc(3 * count, sizeof *corners);
    REQUIRE(corners && rpb_shape_get_triangles(surface, corners, count) == count);
    bool must_agree = true;
    for (const rpb_vec3 *c = corners; c < corners + 3 * count; c++)
        must_agree &=
            is_in_promised_range(c->x) && is_in_promised_range(c->y) && is_in_promised_range(c->z);
    rpb_shape *mesh;
    rpb_mesh_desc desc = {.vertices = corners, .vertex_count = 3 * count};
    REQUIRE(rpb_shape_mesh(&desc, &mesh) == RPB_OK);
    rpb_world *fresh = world_of(mesh);
    for (size_t i = 0; i < AIMED; i++) {
        rpb_vec3 at = corners[i * 3 * count / AIMED];
        rpb_ray ray = rpb_ray_from((rpb_vec3){at.x, at.y + 4, at.z}, (rpb_vec3){0, -1, 0});
        rpb_hit hit, expected;
        rpb_cast_batch(world, &ray, 1, NULL, &hit);
        rpb_cast_batch(fresh, &ray, 1, NULL, &expected);
        REQUIRE(!must_agree || (hit.triangle == expected.triangle &&
                                is_same_bits(&hit.distance, &expected.distance, sizeof(float))));
    }
    rpb_world_destroy(fresh);
    rpb_shape_release(mesh);
    rpb_shape_refit(surface, &desc, &mesh);
    rpb_shape_release(mesh);
    free(corners);
}

static void check_shape(rpb_shape *shape)
{
    rpb_shape_info info;
    REQUIRE(rpb_shape_get_info(shape, &info) == RPB_OK);
    check_saving_again(shape);
    rpb_world *world = world_of(shape);
    check_world(world);
    rpb_hit hit;
    if (rpb_find_closest(world, (rpb_vec3){1, 2, 3}, 1e6f, 1, NULL, &hit)) check_hit(&hit);
    if (info.family == RPB_FAMILY_SURFACE && info.triangle_count > 0)
        check_against_a_build(world, shape, info.triangle_count);
    rpb_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rpb_shape_release(load(data, size));
    size -= size % SAVED_WORD;
    if (size <= SAVED_HEADER_SIZE) return 0;
    void *sealed = malloc(size);
    REQUIRE(sealed);
    seal(memcpy(sealed, data, size), size);
    rpb_shape *shape = load(sealed, size);
    free(sealed);
    if (shape) check_shape(shape);
    rpb_shape_release(shape);
    return 0;
}
