// The rows that make a level ready for rays: how fast, and in how much memory.
#include "duel.h"
#include "ours.h"
#include "peer.h"
#include "rows.h"

#include <stdlib.h>

static double time_our_build(const settings *chosen)
{
    double start = seconds_now();
    rpb_world *world = our_level_world(&chosen->level, chosen->isa, NULL);
    double seconds = seconds_now() - start;
    rpb_world_destroy(world);
    return seconds;
}

// Starting the device is not counted.
static double time_peer_build(const settings *chosen)
{
    peer *embree = peer_create();
    double start = seconds_now();
    peer_set_level(embree, &chosen->level);
    double seconds = seconds_now() - start;
    peer_free(embree);
    return seconds;
}

static result run_build(const settings *chosen, int variant)
{
    (void)variant;
    peer *idle = peer_create(); // Keeps Embree's scheduler running from one round to the next.
    samples seconds = {.count = chosen->rounds};
    for (int round = 0; round < seconds.count; round++) {
        seconds.ours[round] = time_our_build(chosen);
        seconds.peer[round] = time_peer_build(chosen);
    }
    peer_free(idle);
    return result_of_speeds(&seconds, chosen->level.whole.triangle_count);
}

// Ours is every byte that the shapes and their world hold.
static result run_memory(const settings *chosen, int variant)
{
    (void)variant;
    size_t our_bytes = 0;
    rpb_allocator counter = our_counting_allocator(&our_bytes);
    rpb_world *world = our_loaded_world(&chosen->level, chosen->isa, &counter);
    peer *embree = peer_create();
    peer_set_level(embree, &chosen->level);

    double triangles = (double)chosen->level.whole.triangle_count;
    samples bytes = {.ours = {(double)our_bytes / triangles},
                     .peer = {(double)peer_bytes(embree) / triangles},
                     .count = 1};
    peer_free(embree);
    rpb_world_destroy(world);
    return result_of_costs(&bytes);
}

// The same triangles, twisted by half a radian from one end of the diagonal to the other.
static mesh twisted(const mesh *rest)
{
    mesh pose = *rest;
    pose.vertices = allocate(rest->vertex_count, sizeof(rpb_vec3));
    rpb_vec3 pivot = mesh_corner(rest, 0, 0);
    float rate = 0.5f / mesh_diagonal(rest);
    for (size_t i = 0; i < rest->vertex_count; i++) {
        rpb_vec3 v = subtract(rest->vertices[i], pivot);
        float c = cosf(rate * v.y), s = sinf(rate * v.y);
        pose.vertices[i] = add(pivot, (rpb_vec3){c * v.x + s * v.z, v.y, c * v.z - s * v.x});
    }
    return pose;
}

// Replaces `*pose` by a refit of `rest`, or by a build if that is NULL. Only the second of two is
// timed: an animation reuses the memory of its last frame, where the first may get new pages.
static double time_pose(const rpb_shape *rest, const rpb_mesh_desc *desc, rpb_shape **pose)
{
    double start = 0;
    for (int frame = 0; frame < 2; frame++) {
        rpb_shape_release(*pose);
        start = seconds_now();
        require(rest ? rpb_shape_refit(rest, desc, pose) : rpb_shape_mesh(desc, pose),
                "posing a mesh");
    }
    return seconds_now() - start;
}

// `ray_ratio` is the speed of rays on the refitted shape against that on the built one.
static result run_refit(const settings *chosen, int variant)
{
    (void)variant;
    mesh pose = twisted(&chosen->level.whole);
    rpb_mesh_desc desc = our_mesh_desc(&pose, NULL);
    rpb_shape *rest = our_mesh_shape(&chosen->level.whole, NULL), *refitted = NULL, *built = NULL;
    samples seconds = {.count = chosen->rounds};
    for (int round = 0; round < seconds.count; round++) {
        seconds.ours[round] = time_pose(rest, &desc, &refitted);
        seconds.peer[round] = time_pose(NULL, &desc, &built);
    }
    result figures = result_of_speeds(&seconds, pose.triangle_count);
    figures.peer_name = "build";

    rpb_world *ours = our_shape_world(refitted, chosen->isa, NULL);
    rpb_world *fresh = our_shape_world(built, chosen->isa, NULL);
    rpb_ray *rays = duel_rays_at_mesh(&pose);
    result casting = duel_run(ours, fresh, rays, chosen->rounds);
    figures.disagreements = casting.disagreements;
    result_add_detail(&figures, "ray_ratio", casting.ratio);
    free(rays);
    rpb_world_destroy(ours);
    rpb_world_destroy(fresh);
    rpb_shape_release(rest);
    free(pose.vertices);
    return figures;
}

const row build_rows[] = {
    {"build", "Mtriangles/s", run_build, 0},
    {"memory", "bytes/triangle", run_memory, 0},
    {"refit", "Mtriangles/s", run_refit, 0},
    {0},
};
