// Levels in their parts, real and generated, against Embree. Where the two differ, doubles must
// show that our hit is a true one and that Embree's is either further, having leaked, or on a
// triangle that the ray only grazes.
#include "support/reference_math.h"

#include "rayprobe/io.h"

#include <stdlib.h>

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

enum { RAY_COUNT = 150000, MOST_PARTS = 256 };

// Embree works in floats, so it places things only to this share of the mesh's diagonal.
#define EMBREE_BLUR (8 * FLT_EPSILON)

typedef struct soup {
    rpb_vec3 *corners;
    size_t triangle_count;
    size_t part_count, part_starts[MOST_PARTS + 1]; // The last is the triangle count.
} soup;

// OBJ files have no transforms.
static soup read_soup(const char *path)
{
    rpb_model *model;
    assert_ok(rpb_model_read(path, NULL, &model, NULL));
    assert_in_range(model->mesh_count, 1, MOST_PARTS);
    soup all = {.part_count = model->mesh_count};
    for (size_t i = 0; i < model->mesh_count; i++)
        all.part_starts[i + 1] = all.triangle_count += model->meshes[i].triangle_count;
    // With a spare corner, since Embree reads 16 bytes at a time.
    rpb_vec3 *corner = all.corners = allocate(3 * all.triangle_count + 1, sizeof *corner);
    for (const rpb_model_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count;
         mesh++)
        for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
            *corner++ = mesh->vertices[mesh->indices[i]];
    rpb_model_destroy(model);
    return all;
}

// A cave full of rocks, walls and thin beams, with a part for each of its materials.
static soup generate_soup(void)
{
    enum { PARTS = 48, THINGS = 20, CELLS = 2, THING_CORNERS = 3 * 12 * CELLS * CELLS };
    static const rpb_vec3 sizes[] = {{3, 3, 3}, {6, 4, 0.3f}, {12, 0.05f, 0.05f}};
    rpb_vec3 ball[THING_CORNERS];
    write_ball(CELLS, ball);
    soup all = {.corners = allocate((size_t)PARTS * THINGS * THING_CORNERS + 1, sizeof(rpb_vec3)),
                .part_count = PARTS};
    rng random = {2};
    for (size_t i = 0; i < (size_t)PARTS * THINGS; i++) {
        rpb_transform place =
            i == 0 ? placed(V(0, 0, 0), 0, V(-70, 70, 70))
                   : placed(rng_vec3(&random, -35, 35), i % 4 ? i : 0, sizes[i / THINGS % 3]);
        for (size_t k = 0; k < THING_CORNERS; k++)
            all.corners[i * THING_CORNERS + k] = rpb_transform_point(&place, ball[k]);
        all.part_starts[i / THINGS + 1] = all.triangle_count += THING_CORNERS / 3;
    }
    return all;
}

static rpb_world *world_of_parts(const soup *mesh)
{
    rpb_collider_desc parts[MOST_PARTS];
    for (size_t i = 0; i < mesh->part_count; i++) {
        size_t first = mesh->part_starts[i];
        parts[i] =
            rpb_collider(i, make_mesh(mesh->corners + 3 * first, mesh->part_starts[i + 1] - first));
    }
    rpb_world *world = make_world();
    assert_ok(rpb_world_add_batch(world, parts, mesh->part_count));
    for (size_t i = 0; i < mesh->part_count; i++)
        rpb_shape_release(parts[i].shape);
    return world;
}

static RTCScene embree_scene(RTCDevice device, const soup *mesh)
{
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->corners, 0, sizeof(rpb_vec3), 3 * mesh->triangle_count);
    uint32_t *indices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                3 * sizeof *indices, mesh->triangle_count);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        indices[i] = i;
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

// The triangle that Embree hits, or RPB_NO_TRIANGLE.
static uint32_t embree_cast(RTCScene scene, const rpb_ray *ray)
{
    struct RTCRayHit query = {.ray = {.org_x = ray->origin.x,
                                      .org_y = ray->origin.y,
                                      .org_z = ray->origin.z,
                                      .dir_x = ray->direction.x,
                                      .dir_y = ray->direction.y,
                                      .dir_z = ray->direction.z,
                                      .tfar = INFINITY,
                                      .mask = UINT32_MAX},
                              .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if EMBREE_MAJOR == 3
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
#else
    rtcIntersect1(scene, &query, NULL);
#endif
    return query.hit.geomID == RTC_INVALID_GEOMETRY_ID ? RPB_NO_TRIANGLE : query.hit.primID;
}

// How a ray meets a triangle's plane.
typedef struct meeting {
    double distance;
    double slope;     // The cosine between the ray and the normal.
    double clearance; // How far inside the nearest edge the ray passes; negative if outside.
} meeting;

static meeting meet(const soup *mesh, uint32_t triangle, const rpb_ray *ray)
{
    if (triangle == RPB_NO_TRIANGLE) return (meeting){INFINITY, 1, INFINITY};
    vector direction = unit(widen(ray->direction)), corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = minus(widen(mesh->corners[3 * (size_t)triangle + i]), widen(ray->origin));
    vector normal = unit(cross(minus(corners[1], corners[0]), minus(corners[2], corners[0])));
    double slope = dot(normal, direction);
    meeting found = {dot(normal, corners[0]) / slope, fabs(slope), INFINITY};
    for (size_t i = 0; i < 3; i++) {
        vector outward = unit(cross(minus(corners[(i + 1) % 3], corners[i]), direction));
        found.clearance = fmin(found.clearance, copysign(1, slope) * dot(outward, corners[i]));
    }
    return found;
}

// Returns whether Embree found the same distance. If not, the difference must be excusable.
static bool compare(const soup *mesh, const rpb_ray *ray, const rpb_hit *hit, uint32_t theirs,
                    double blur)
{
    meeting ours = meet(mesh, hit->triangle, ray), other = meet(mesh, theirs, ray);
    if (!is_miss(*hit)) {
        assert_true(ours.clearance >= -1e-6 * blur);
        assert_near(hit->distance, ours.distance,
                    FLT_EPSILON * ours.distance + 1e-6 * blur / ours.slope);
    }
    if (hit->triangle == theirs || (float)other.distance == hit->distance) return true;

    // Embree's triangle is nearer only if the ray does not really cross it.
    if (other.distance < ours.distance * (1 - FLT_EPSILON) && other.distance > 0 &&
        other.clearance > 1e-6 * blur) {
        print_ray(ray);
        print_hit("found", hit);
        fail_msg("triangle %u at %.9g is nearer", theirs, other.distance);
    }
    return fabs(other.distance - ours.distance) * ours.slope <= blur;
}

// From anywhere in the bounds, or from just off a triangle.
static rpb_ray random_ray(const soup *mesh, rpb_bounds bounds, double diagonal, rng *random)
{
    rpb_vec3 share = rng_vec3(random, 0, 1), size = vec3_along(bounds.max, bounds.min, -1);
    rpb_vec3 origin =
        vec3_along(bounds.min, V(size.x * share.x, size.y * share.y, size.z * share.z), 1);
    if (rng_below(random, 2)) {
        rpb_vec3 corner = mesh->corners[rng_below(random, 3 * (uint32_t)mesh->triangle_count)];
        origin = vec3_along(corner, rng_direction(random), (float)(1e-3 * diagonal));
    }
    return rpb_ray_from(origin, rng_direction(random));
}

// As one mesh, and as its parts.
static void assert_agrees_with_embree(soup mesh)
{
    rpb_shape *shape = make_mesh(mesh.corners, mesh.triangle_count);
    rpb_shape_info info = {0};
    assert_ok(rpb_shape_get_info(shape, &info));
    assert_true(info.memory <= 70 * mesh.triangle_count);
    double diagonal = length(minus(widen(info.bounds.max), widen(info.bounds.min)));
    rpb_world *world = world_of(shape, rpb_identity()), *parts = world_of_parts(&mesh);
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = embree_scene(device, &mesh);

    rng random = {1};
    size_t hit_count = 0, differences = 0;
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_ray ray = random_ray(&mesh, info.bounds, diagonal, &random);
        rpb_hit hit = cast_with(parts, ray, NULL);
        if (!is_miss(hit)) hit.triangle += (uint32_t)mesh.part_starts[hit.id];
        rpb_hit whole = cast_with(world, ray, NULL);
        hit.id = whole.id;
        assert_same_hit(&ray, hit, whole);
        hit_count += !is_miss(hit);
        differences +=
            !compare(&mesh, &ray, &hit, embree_cast(scene, &ray), EMBREE_BLUR * diagonal);
    }
    assert_true(hit_count > RAY_COUNT / 3);
    assert_in_range(differences, 0, RAY_COUNT / 10000);

    rtcReleaseScene(scene);
    rtcReleaseDevice(device);
    rpb_world_destroy(world);
    rpb_world_destroy(parts);
    free(mesh.corners);
}

static void assert_file_agrees_with_embree(const char *name)
{
    char path[1024];
    if (!find_data(name, path, sizeof path)) skip();
    assert_agrees_with_embree(read_soup(path));
}

static void generated_level_agrees_with_embree(void **state)
{
    (void)state;
    assert_agrees_with_embree(generate_soup());
}

static void organic_mesh_agrees_with_embree(void **state)
{
    (void)state;
    assert_file_agrees_with_embree("meshes/skull.obj");
}

static void level_of_thin_triangles_agrees_with_embree(void **state)
{
    (void)state;
    assert_file_agrees_with_embree("meshes/pandora.obj");
}

static void arena_level_agrees_with_embree(void **state)
{
    (void)state;
    assert_file_agrees_with_embree("meshes/zdm2.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_level_agrees_with_embree),
        cmocka_unit_test(organic_mesh_agrees_with_embree),
        cmocka_unit_test(level_of_thin_triangles_agrees_with_embree),
        cmocka_unit_test(arena_level_agrees_with_embree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
