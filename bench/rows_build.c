// The rows that make a mesh ready for rays: how fast, and in how much memory.
#include "ours.h"
#include "peer.h"
#include "rows.h"

#include <stdlib.h>

static double time_our_build(const settings *chosen)
{
    double start = seconds_now();
    rpb_world *world = our_mesh_world(&chosen->mesh, chosen->isa, NULL);
    double seconds = seconds_now() - start;
    rpb_world_destroy(world);
    return seconds;
}

// Starting the device is not counted.
static double time_peer_build(const settings *chosen)
{
    peer *embree = peer_create();
    double start = seconds_now();
    peer_set_mesh(embree, &chosen->mesh, false);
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
    return result_of_speeds(&seconds, chosen->mesh.triangle_count);
}

static void *counted_allocate(void *context, size_t size, size_t alignment)
{
    (void)alignment;
    *(size_t *)context += size;
    return allocate(1, size);
}

static void counted_release(void *context, void *block, size_t size)
{
    *(size_t *)context -= size;
    free(block);
}

// Ours is every byte that the shape and its world hold.
static result run_memory(const settings *chosen, int variant)
{
    (void)variant;
    size_t our_bytes = 0;
    rpb_allocator counter = {counted_allocate, counted_release, &our_bytes};
    rpb_world *world = our_mesh_world(&chosen->mesh, chosen->isa, &counter);
    peer *embree = peer_create();
    peer_set_mesh(embree, &chosen->mesh, false);

    double triangles = (double)chosen->mesh.triangle_count;
    samples bytes = {.ours = {(double)our_bytes / triangles},
                     .peer = {(double)peer_bytes(embree) / triangles},
                     .count = 1};
    peer_free(embree);
    rpb_world_destroy(world);
    return result_of_costs(&bytes);
}

const row build_rows[] = {
    {"build", "Mtriangles/s", run_build, 0},
    {"memory", "bytes/triangle", run_memory, 0},
    {0},
};
