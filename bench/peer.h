// The other side of the race: Embree, in the fastest set-up that we found for each workload.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "level.h"
#include "scene.h"

typedef struct peer peer;

const char *peer_version(void);

// An Embree device with one thread and nothing in it yet.
peer *peer_create(void);
void peer_free(peer *embree);

// Builds a mesh at medium quality. Embree shares its arrays, so they must outlive the peer.
void peer_set_mesh(peer *embree, const mesh *triangles, bool robust);

// The same for a level: a geometry for each part, with its transform baked in, all in one scene.
void peer_set_level(peer *embree, const level *loaded);

// What Embree has allocated. Shared arrays are left out, in its favour.
size_t peer_bytes(const peer *embree);

// One ray a call.
void peer_cast(const peer *embree, const plain_ray *rays, size_t count, answer *answers);
void peer_cast_any(const peer *embree, const plain_ray *rays, size_t count, bool *blocked);

// The distance from each point to the mesh that was set, which is given again as `triangles`.
void peer_find_closest(const peer *embree, const mesh *triangles, const rpb_vec3 *points,
                       size_t count, float *distances);

// Rays laid out as Embree's packets of 8 or 16, for free(). `count` is a multiple of `width`.
typedef struct peer_packets peer_packets;
peer_packets *peer_packets_from(const plain_ray *rays, size_t count, unsigned width);

// Casts the first `count` rays at a mesh, as coherent packets.
void peer_cast_packets(const peer *embree, const peer_packets *packets, size_t count,
                       answer *answers);

// A peer that follows a scene, with its things as the primitives of user geometry.
typedef struct peer_world peer_world;

// The scene may have movers or replacements, but not both, and must outlive the world.
peer_world *peer_world_create(const scene *state);
void peer_world_free(peer_world *world);

// Applies the scene's latest tick.
void peer_world_update(peer_world *world, const scene *state);

// What to cast at.
const peer *peer_world_view(const peer_world *world);

#endif
