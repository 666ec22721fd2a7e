// The rows that race a height field against our own mesh of the same triangles.
#include "duel.h"
#include "ours.h"
#include "rows.h"
#include "terrain.h"

#include <stdlib.h>

enum {
    SIDE = 1025,
    SMALL_SIDE = 257,
    RAYS = DUEL_RAYS,
    SWEEPS = RAYS / 4,
    DIG_SIDE = 16,
    DIGS = 256
};

typedef enum workload { SINGLE, BATCH, ANY, DOWN, CAMERA, STEP, THROW } workload;

// The field, and then the mesh.
typedef struct pair {
    terrain land;
    rpb_shape *shapes[2];
    rpb_world *worlds[2];
} pair;

static pair pair_create(rpb_isa isa, uint32_t side)
{
    pair made = {.land = terrain_generate(side)};
    made.shapes[0] = terrain_field(&made.land);
    made.shapes[1] = terrain_mesh(made.shapes[0]);
    for (size_t i = 0; i < 2; i++) {
        rpb_collider_desc ground = rpb_collider(1, made.shapes[i]);
        require(rpb_world_create(&(rpb_world_options){.isa = isa}, &made.worlds[i]), "a world");
        require(rpb_world_add(made.worlds[i], &ground), "adding terrain");
    }
    return made;
}

static void pair_free(pair *both)
{
    for (size_t i = 0; i < 2; i++) {
        rpb_world_destroy(both->worlds[i]);
        rpb_shape_release(both->shapes[i]);
    }
    free(both->land.heights);
}

static rpb_vec3 point_above(const terrain *land, rng *random, float low, float high)
{
    float last = (float)land->side - 1;
    rpb_vec3 point = rng_point(random, (rpb_vec3){0, low, 0}, (rpb_vec3){last, high, last});
    point.y += land->heights[(size_t)(point.z + 0.5f) * land->side + (size_t)(point.x + 0.5f)];
    return point;
}

// From each of several eyes, 64 by 32 pixels of a view that is 1024 wide, in tiles of 8 by 4.
static rpb_ray camera_ray(const terrain *land, size_t index)
{
    rng random = {index / 2048 + 1};
    rpb_vec3 eye = point_above(land, &random, 5, 40), target = point_above(land, &random, 0, 0);
    rpb_vec3 ahead = normalize(subtract(target, eye));
    rpb_vec3 right = normalize(cross(ahead, (rpb_vec3){0, 1, 0})), up = cross(right, ahead);
    size_t tile = index % 2048 / 32, x = tile % 8 * 8 + index % 8, y = tile / 8 * 4 + index / 8 % 4;
    return rpb_ray_from(eye, along(along(ahead, right, (float)x / 1024), up, -(float)y / 1024));
}

static rpb_ray make_ray(const terrain *land, workload kind, size_t index, rng *random)
{
    if (kind == CAMERA) return camera_ray(land, index);
    rpb_vec3 from = point_above(land, random, kind == STEP ? 1.3f : 2, kind == STEP ? 1.6f : 10);
    rpb_ray ray = rpb_ray_from(from, rng_direction(random));
    if (kind == DOWN) ray.direction = (rpb_vec3){0, -1, 0};
    if (kind == STEP || kind == THROW) ray.max_distance = kind == STEP ? 1 : 30;
    if (kind <= ANY) ray = rpb_ray_between(from, point_above(land, random, -1, 2));
    return ray;
}

static double time_queries(const rpb_world *world, workload kind, const rpb_probe *probe,
                           const rpb_ray *rays, size_t count, rpb_hit *hits)
{
    double start = seconds_now();
    if (kind == STEP || kind == THROW) rpb_sweep_batch(world, probe, rays, count, NULL, hits);
    if (kind == BATCH || kind == DOWN || kind == CAMERA)
        rpb_cast_batch(world, rays, count, NULL, hits);
    for (size_t i = 0; kind == SINGLE && i < count; i++)
        rpb_cast(world, &rays[i], NULL, &hits[i]);
    for (size_t i = 0; kind == ANY && i < count; i++)
        hits[i].flags = rpb_cast_any(world, &rays[i], NULL);
    return seconds_now() - start;
}

static result race(const settings *chosen, workload kind, uint32_t samples_across)
{
    pair both = pair_create(chosen->isa, samples_across);
    size_t count = kind == STEP || kind == THROW ? SWEEPS : RAYS;
    rpb_ray *rays = allocate(count, sizeof *rays);
    rpb_hit *hits[2] = {allocate(count, sizeof(rpb_hit)), allocate(count, sizeof(rpb_hit))};
    rng random = {1};
    for (size_t i = 0; i < count; i++)
        rays[i] = make_ray(&both.land, kind, i, &random);
    rpb_shape *body;
    require(rpb_shape_capsule(&(rpb_capsule_desc){.radius = 0.3f, .height = 1.2f}, &body),
            "a body");
    rpb_probe probe = rpb_probe_from(body);

    samples seconds = {.count = chosen->rounds};
    for (int round = 0; round < chosen->rounds; round++) {
        for (size_t side = 0; side < 2; side++) {
            // The other side has just had the caches.
            time_queries(both.worlds[side], kind, &probe, rays, count, hits[side]);
            (side ? seconds.peer : seconds.ours)[round] =
                time_queries(both.worlds[side], kind, &probe, rays, count, hits[side]);
        }
    }
    result figures = result_of_speeds(&seconds, count);
    figures.peer_name = "as a mesh";
    figures.disagreements = count_unlike_hits(hits[0], hits[1], count);
    rpb_shape_release(body);
    free(rays);
    free(hits[0]);
    free(hits[1]);
    pair_free(&both);
    return figures;
}

static result run_queries(const settings *chosen, int kind)
{
    return race(chosen, (workload)kind, SIDE);
}

// Here the mesh also fits in the processor's caches.
static result run_small(const settings *chosen, int kind)
{
    return race(chosen, (workload)kind, SMALL_SIDE);
}

static result run_memory(const settings *chosen, int variant)
{
    (void)variant;
    pair both = pair_create(chosen->isa, SIDE);
    samples bytes = {.count = 1};
    for (size_t side = 0; side < 2; side++) {
        rpb_shape_info info;
        require(rpb_shape_get_info(both.shapes[side], &info), "measuring terrain");
        (side ? bytes.peer : bytes.ours)[0] = (double)info.memory / both.land.side / both.land.side;
    }
    result figures = result_of_costs(&bytes);
    figures.peer_name = "as a mesh";
    pair_free(&both);
    return figures;
}

static void dig(rpb_shape **field, uint32_t side, rng *random)
{
    rpb_heightfield_region pit = {rng_below(random, side - DIG_SIDE),
                                  rng_below(random, side - DIG_SIDE), DIG_SIDE, DIG_SIDE};
    float heights[DIG_SIDE * DIG_SIDE];
    rpb_shape *dug;
    require(rpb_heightfield_read(*field, &pit, heights), "reading heights");
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] -= 0.1f;
    require(rpb_heightfield_edit(*field, &pit, heights, &dug), "digging");
    rpb_shape_release(*field);
    *field = dug;
}

static result run_dig(const settings *chosen, int variant)
{
    (void)variant;
    terrain land = terrain_generate(SIDE);
    rng random = {1};
    samples costs = {.count = chosen->rounds};
    for (int round = 0; round < chosen->rounds; round++) {
        double start = seconds_now();
        rpb_shape *field = terrain_field(&land);
        double built = seconds_now();
        for (int i = 0; i < DIGS; i++)
            dig(&field, land.side, &random);
        costs.ours[round] = 1e6 * (seconds_now() - built) / DIGS;
        costs.peer[round] = 1e6 * (built - start);
        rpb_shape_release(field);
    }
    result figures = result_of_costs(&costs);
    figures.peer_name = "a new field";
    free(land.heights);
    return figures;
}

const row terrain_rows[] = {{"terrain_single", "Mrays/s", run_queries, SINGLE},
                            {"terrain_batch", "Mrays/s", run_queries, BATCH},
                            {"terrain_any", "Mrays/s", run_queries, ANY},
                            {"terrain_down", "Mrays/s", run_queries, DOWN},
                            {"terrain_camera", "Mrays/s", run_queries, CAMERA},
                            {"terrain_step", "Msweeps/s", run_queries, STEP},
                            {"terrain_throw", "Msweeps/s", run_queries, THROW},
                            {"terrain_small", "Mrays/s", run_small, BATCH},
                            {"terrain_memory", "bytes/sample", run_memory, 0},
                            {"terrain_dig", "us", run_dig, 0},
                            {0}};
