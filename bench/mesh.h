// The triangle meshes that workloads use.
#ifndef BENCH_MESH_H
#define BENCH_MESH_H

#include "common.h"

typedef struct mesh {
    rpb_vec3 *vertices;
    size_t vertex_count;
    uint32_t *indices;
    size_t triangle_count;
} mesh;

// The cube from -1 to 1, with each face cut into cells * cells squares.
mesh mesh_cube(uint32_t cells);

// A closed, lumpy ball of 12 * cells * cells triangles that face out. Its radius runs from
// 1 - bumps to 1, and its centre sees all of it.
mesh mesh_rock(uint32_t cells, float bumps);

// A square of hills from -1 to 1 on every axis, of 2 * cells * cells triangles.
mesh mesh_ground(uint32_t cells);

// Adds a placed copy of some triangles. `whole` may start as all zeros.
void mesh_append(mesh *whole, const rpb_model_mesh *part, const rpb_transform *place);

void mesh_free(mesh *triangles);

// The length of the diagonal of the box around the triangles.
float mesh_diagonal(const mesh *triangles);

// The same triangles, scaled to a diagonal. It shares their indices; its vertices are for free().
mesh mesh_sized(const mesh *triangles, float diagonal);

// The unit normal of a triangle's front; false if it is too small to have one.
bool mesh_normal(const mesh *triangles, size_t triangle, rpb_vec3 *normal);

static inline rpb_vec3 mesh_corner(const mesh *triangles, size_t triangle, uint32_t corner)
{
    return triangles->vertices[triangles->indices[3 * triangle + corner]];
}

#endif
