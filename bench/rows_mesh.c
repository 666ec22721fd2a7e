// The rows that cast at a level: bounces, lines of sight and a camera's view.
#include "ours.h"
#include "race.h"
#include "rows.h"

#include <stdlib.h>

enum { VIEW_SIDE = 512, TILE_SIDE = 4, RAY_COUNT = VIEW_SIDE * VIEW_SIDE };

// Lengths are shares of the mesh's diagonal, so that its units do not matter. On a level that is
// 180 m across they come to 1 cm, 97 cm, 10 cm, 50 m and 1 cm.
#define BOUNCE_OFFSET 5.55e-5f
#define SIGHT_OFFSET 5.41e-3f
#define SIGHT_SHORTEST 5.55e-4f
#define SIGHT_LONGEST 0.278f
#define TOLERANCE 5.55e-5f

// What a workload is made from.
typedef struct stage {
    const mesh *triangles;
    const peer *embree;
    float diagonal;
    rng random;
} stage;

typedef void workload(stage *set, plain_ray *rays);

// A point in front of a random triangle, by `offset` diagonals.
static rpb_vec3 point_off_surface(stage *set, float offset, rpb_vec3 *normal)
{
    size_t triangle;
    do
        triangle = rng_below(&set->random, set->triangles->triangle_count);
    while (!mesh_normal(set->triangles, triangle, normal));

    float u = rng_float(&set->random, 0, 1);
    float v = rng_float(&set->random, 0, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    rpb_vec3 a = mesh_corner(set->triangles, triangle, 0);
    rpb_vec3 point = along(a, subtract(mesh_corner(set->triangles, triangle, 1), a), u);
    point = along(point, subtract(mesh_corner(set->triangles, triangle, 2), a), v);
    return along(point, *normal, offset * set->diagonal);
}

static void make_bounces(stage *set, plain_ray *rays)
{
    for (size_t i = 0; i < RAY_COUNT; i++) {
        rpb_vec3 normal, origin = point_off_surface(set, BOUNCE_OFFSET, &normal);
        // A point on the sphere that touches the surface has a cosine distribution.
        rpb_vec3 direction = normalize(along(rng_direction(&set->random), normal, 1.001f));
        rays[i] = (plain_ray){.origin = origin, .direction = direction, .reach = set->diagonal};
    }
}

static void make_lines_of_sight(stage *set, plain_ray *rays)
{
    enum { MAX_ATTEMPTS = 200 * RAY_COUNT };
    for (size_t i = 0, attempts = 0; i < RAY_COUNT; attempts++) {
        if (attempts == MAX_ATTEMPTS) fail("occlusion", "the mesh has too few lines of sight");
        rpb_vec3 normal, from = point_off_surface(set, SIGHT_OFFSET, &normal);
        rpb_vec3 line = subtract(point_off_surface(set, SIGHT_OFFSET, &normal), from);
        float reach = length(line);
        if (reach < SIGHT_SHORTEST * set->diagonal || reach > SIGHT_LONGEST * set->diagonal)
            continue;
        rays[i++] = (plain_ray){.origin = from, .direction = normalize(line), .reach = reach};
    }
}

typedef struct view {
    rpb_vec3 eye, forward;
} view;

// The rays of a square picture with a field of 90 degrees, tile by tile.
static void make_picture(const stage *set, view camera, size_t side, plain_ray *rays)
{
    rpb_vec3 right = normalize(cross(camera.forward, (rpb_vec3){0, 1, 0}));
    rpb_vec3 down = cross(camera.forward, right);
    for (size_t i = 0; i < side * side; i++) {
        size_t tile = i / TILE_SIDE / TILE_SIDE, tiles_across = side / TILE_SIDE;
        size_t column = tile % tiles_across * TILE_SIDE + i % TILE_SIDE;
        size_t line = tile / tiles_across * TILE_SIDE + i / TILE_SIDE % TILE_SIDE;
        rpb_vec3 direction =
            along(camera.forward, right, (float)(2 * column + 1) / (float)side - 1);
        direction = along(direction, down, (float)(2 * line + 1) / (float)side - 1);
        rays[i] = (plain_ray){
            .origin = camera.eye, .direction = normalize(direction), .reach = 2 * set->diagonal};
    }
}

// From somewhere in front of a surface, looking roughly level.
static view random_view(stage *set)
{
    rpb_vec3 normal, eye = point_off_surface(set, exp2f(rng_float(&set->random, -7, -2)), &normal);
    float heading = rng_float(&set->random, 0, 6.2831853f);
    float pitch = rng_float(&set->random, -0.5f, 0.1f);
    return (view){eye, normalize((rpb_vec3){cosf(heading), pitch, sinf(heading)})};
}

// Views that the mesh fills come first, and among them those that show the most triangles' fronts.
static size_t score_view(const stage *set, view camera)
{
    enum { SIDE = 32, COUNT = SIDE * SIDE, FULL = COUNT * 95 / 100 };
    plain_ray rays[COUNT];
    answer answers[COUNT];
    make_picture(set, camera, SIDE, rays);
    peer_cast(set->embree, rays, COUNT, answers);
    size_t covered = 0, fronts = 0;
    for (size_t i = 1; i < COUNT; i++) {
        if (answers[i].distance < 0) continue;
        covered++;
        fronts +=
            answers[i].id != answers[i - 1].id && dot(answers[i].normal, rays[i].direction) < 0;
    }
    return covered < FULL ? covered : FULL + fronts;
}

static void make_camera_rays(stage *set, plain_ray *rays)
{
    enum { CANDIDATES = 500 };
    view best = random_view(set);
    size_t best_score = score_view(set, best);
    for (int i = 1; i < CANDIDATES; i++) {
        view candidate = random_view(set);
        size_t score = score_view(set, candidate);
        if (score <= best_score) continue;
        best = candidate;
        best_score = score;
    }
    make_picture(set, best, VIEW_SIDE, rays);
}

static result race_on_mesh(const settings *chosen, workload *make_rays, cast_style style)
{
    rpb_world *world = our_loaded_world(&chosen->level, chosen->isa, NULL);
    peer *embree = peer_create();
    peer_set_level(embree, &chosen->level);
    stage set = {&chosen->level.whole, embree, mesh_diagonal(&chosen->level.whole), {1}};
    plain_ray *rays = allocate(RAY_COUNT, sizeof *rays);
    make_rays(&set, rays);

    race setup = {.world = world,
                  .embree = embree,
                  .rays = rays,
                  .count = RAY_COUNT,
                  .style = style,
                  .coherent = make_rays == make_camera_rays,
                  .of_triangles = true,
                  .tolerance = TOLERANCE * set.diagonal};
    result figures = race_run(&setup, chosen->rounds);
    free(rays);
    peer_free(embree);
    rpb_world_destroy(world);
    return figures;
}

static result run_incoherent(const settings *chosen, int style)
{
    return race_on_mesh(chosen, make_bounces, (cast_style)style);
}

static result run_occlusion(const settings *chosen, int style)
{
    return race_on_mesh(chosen, make_lines_of_sight, (cast_style)style);
}

static result run_camera(const settings *chosen, int style)
{
    return race_on_mesh(chosen, make_camera_rays, (cast_style)style);
}

const row mesh_rows[] = {
    {"incoherent_single", "Mrays/s", run_incoherent, CLOSEST_SINGLE},
    {"incoherent_batch", "Mrays/s", run_incoherent, CLOSEST_BATCH},
    {"occlusion_single", "Mrays/s", run_occlusion, ANY_SINGLE},
    {"occlusion_batch", "Mrays/s", run_occlusion, ANY_BATCH},
    {"camera", "Mrays/s", run_camera, CLOSEST_BATCH},
    {0},
};
