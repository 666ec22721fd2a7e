// The row that counts rays slipping out of a closed room, between its triangles.
//
// The room is always a generated one, since a model from a file need not be closed.
#include "ours.h"
#include "peer.h"
#include "rows.h"

#include <stdlib.h>

// A million in all: in a room at the origin, and in one 10 km out on two axes.
enum { RAYS_PER_ROOM = 500000 };
static const rpb_vec3 room_centres[] = {{0, 0, 0}, {10000, 0, 10000}};

#define ROOM_METRES 5.0f
#define TOLERANCE_METRES 0.01f

typedef struct tally {
    size_t our_leaks, peer_leaks, disagreements;
} tally;

// From near the centre to a point `share` of the way along a random edge. In floats the aim would
// be too coarse to come near the edge of a far room.
static plain_ray ray_at_edge(const mesh *room, rpb_vec3 centre, double share, rng *random)
{
    uint32_t triangle = rng_below(random, room->triangle_count), corner = rng_below(random, 3);
    rpb_vec3 a = mesh_corner(room, triangle, corner);
    rpb_vec3 b = mesh_corner(room, triangle, (corner + 1) % 3);
    rpb_vec3 origin = add(centre, rng_point(random, (rpb_vec3){-1, -1, -1}, (rpb_vec3){1, 1, 1}));
    double x = a.x + share * ((double)b.x - a.x) - origin.x;
    double y = a.y + share * ((double)b.y - a.y) - origin.y;
    double z = a.z + share * ((double)b.z - a.z) - origin.z;
    double size = sqrt(x * x + y * y + z * z);
    rpb_vec3 direction = {(float)(x / size), (float)(y / size), (float)(z / size)};
    return (plain_ray){.origin = origin, .direction = direction, .reach = 4 * ROOM_METRES};
}

static void cast_in_room(const mesh *room, rpb_vec3 centre, rpb_isa isa, tally *counts)
{
    rpb_world *world = our_mesh_world(room, isa, NULL);
    peer *embree = peer_create();
    peer_set_mesh(embree, room, true);
    rng random = {1};
    for (int i = 0; i < RAYS_PER_ROOM; i++) {
        bool at_vertex = i % 2 == 0;
        plain_ray plain =
            ray_at_edge(room, centre, at_vertex ? 0 : rng_float(&random, 0, 1), &random);
        rpb_ray ray;
        rpb_hit hit = {.flags = RPB_HIT_MISS};
        answer ours, theirs;
        our_rays_from(&plain, 1, &ray);
        counts->our_leaks += !rpb_cast(world, &ray, NULL, &hit);
        our_answers_from(&hit, 1, true, &ours);
        peer_cast(embree, &plain, 1, &theirs);
        counts->peer_leaks += theirs.distance < 0;
        counts->disagreements += count_disagreements(&ours, &theirs, 1, TOLERANCE_METRES);
    }
    peer_free(embree);
    rpb_world_destroy(world);
}

static result run_leaks(const settings *chosen, int variant)
{
    (void)variant;
    tally counts = {0};
    for (size_t i = 0; i < COUNT_OF(room_centres); i++) {
        mesh room = mesh_rock(40, 0.1f);
        for (size_t j = 0; j < room.vertex_count; j++)
            room.vertices[j] = along(room_centres[i], room.vertices[j], ROOM_METRES);
        cast_in_room(&room, room_centres[i], chosen->isa, &counts);
        mesh_free(&room);
    }
    // One leak is added to each side, so that none at all still gives a ratio.
    double ratio = (double)(counts.peer_leaks + 1) / (double)(counts.our_leaks + 1);
    return (result){.ours = (double)counts.our_leaks,
                    .peer = (double)counts.peer_leaks,
                    .ratio = ratio,
                    .quartiles = {ratio, ratio},
                    .disagreements = counts.disagreements};
}

const row leak_rows[] = {
    {"leaks", "per million", run_leaks, 0},
    {0},
};
