// The rows that make a very large world or mesh ready for rays, against one a tenth of its size.
//
// Time and memory are for each item. Growth as n log n gives a ratio of about 0.85.
#include "duel.h"
#include "ours.h"
#include "rows.h"

#include <stdlib.h>

enum { MOST_ROUNDS = 3, RAY_ROUNDS = 3 };

typedef struct cost {
    double nanoseconds, bytes; // For each item.
    double ray_speed;
} cost;

// Makes one of about `count` items, and frees it.
typedef cost trial(size_t count, rpb_isa isa);

static cost try_world(size_t count, rpb_isa isa)
{
    scene state = scene_create((scene_plan){.count = count});
    size_t bytes = 0;
    rpb_allocator counter = our_counting_allocator(&bytes);
    our_world ours = our_world_start(&state, isa, &counter);
    double start = seconds_now();
    our_world_load(&ours, &state);
    double seconds = seconds_now() - start;

    rpb_ray *rays = duel_rays_in_scene(&state);
    cost paid = {1e9 * seconds / (double)count, (double)bytes / (double)count,
                 duel_speed_alone(ours.world, rays, RAY_ROUNDS)};
    free(rays);
    our_world_free(&ours);
    scene_free(&state);
    return paid;
}

static cost try_mesh(size_t count, rpb_isa isa)
{
    mesh ground = mesh_ground((uint32_t)ceil(sqrt((double)count / 2)));
    size_t bytes = 0;
    rpb_allocator counter = our_counting_allocator(&bytes);
    double start = seconds_now();
    rpb_world *world = our_mesh_world(&ground, isa, &counter);
    double seconds = seconds_now() - start;

    rpb_ray *rays = duel_rays_at_mesh(&ground);
    double triangles = (double)ground.triangle_count;
    cost paid = {1e9 * seconds / triangles, (double)bytes / triangles,
                 duel_speed_alone(world, rays, RAY_ROUNDS)};
    free(rays);
    rpb_world_destroy(world);
    mesh_free(&ground);
    return paid;
}

static result race_a_tenth(const settings *chosen, trial *run, size_t count)
{
    samples time = {.count = chosen->rounds < MOST_ROUNDS ? chosen->rounds : MOST_ROUNDS};
    samples speed = time;
    cost whole = {0}, tenth = {0};
    for (int round = 0; round < time.count; round++) {
        whole = run(count, chosen->isa);
        tenth = run(count / 10, chosen->isa);
        time.ours[round] = whole.nanoseconds;
        time.peer[round] = tenth.nanoseconds;
        speed.ours[round] = whole.ray_speed;
        speed.peer[round] = tenth.ray_speed;
    }
    result figures = result_of_costs(&time);
    figures.peer_name = "a tenth";
    result_add_detail(&figures, "ours_bytes", whole.bytes);
    result_add_detail(&figures, "peer_bytes", tenth.bytes);
    result_add_detail(&figures, "ours_mrays", quantile(speed.ours, speed.count, 0.5));
    result_add_detail(&figures, "peer_mrays", quantile(speed.peer, speed.count, 0.5));
    return figures;
}

static result run_world(const settings *chosen, int count)
{
    return race_a_tenth(chosen, try_world, (size_t)count);
}

static result run_mesh(const settings *chosen, int count)
{
    return race_a_tenth(chosen, try_mesh, (size_t)count);
}

const row scale_rows[] = {
    {"scale_world", "ns/collider", run_world, 1000000},
    {"scale_mesh", "ns/triangle", run_mesh, 10000000},
    {0},
};
