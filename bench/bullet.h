// The peer of the sweep rows: Bullet's collision world, behind calls that C can make.
#ifndef BENCH_BULLET_H
#define BENCH_BULLET_H

#include "rayprobe/rayprobe.h"

#ifdef __cplusplus
extern "C" {
#endif

// A world owns every shape that is made for it.
typedef struct bullet_world bullet_world;
typedef struct btCollisionShape bullet_shape;

typedef struct bullet_hit {
    float fraction; // Of the way from start to end.
    uint32_t id;
    uint32_t triangle; // 0 on a solid.
    rpb_vec3 position, normal;
} bullet_hit;

bullet_world *bullet_create(void);
void bullet_free(bullet_world *world);

// No margin adds to these sizes, or rounds a box's edges. A capsule's axis is y.
bullet_shape *bullet_box(bullet_world *world, rpb_vec3 half);
bullet_shape *bullet_sphere(bullet_world *world, float radius);
bullet_shape *bullet_capsule(bullet_world *world, float radius, float axis_length);

// A mesh with a tree and vertices of its own. It shares `indices`, which must outlive the world.
bullet_shape *bullet_mesh(bullet_world *world, const rpb_vec3 *vertices, size_t vertex_count,
                          uint32_t *indices, size_t triangle_count, rpb_vec3 scaling);

// Another size of a bullet_mesh(), which shares its tree.
bullet_shape *bullet_scaled_mesh(bullet_world *world, bullet_shape *original, rpb_vec3 scaling);

void bullet_add(bullet_world *world, uint32_t id, bullet_shape *shape, rpb_vec3 position,
                rpb_quat rotation);

// Rebuilds the broad phase from the top down, once everything has been added.
void bullet_optimize(bullet_world *world);

// convexSweepTest of an unturned solid, for the closest hit; false on a miss.
bool bullet_sweep(const bullet_world *world, const bullet_shape *solid, rpb_vec3 start,
                  rpb_vec3 end, bullet_hit *hit);

// contactTest of an unturned solid.
bool bullet_overlaps(bullet_world *world, bullet_shape *solid, rpb_vec3 position);

#ifdef __cplusplus
}
#endif

#endif
