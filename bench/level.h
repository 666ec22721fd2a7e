// The level that the mesh rows race on, in the parts that its file gives it.
#ifndef BENCH_LEVEL_H
#define BENCH_LEVEL_H

#include "mesh.h"

typedef struct level_part {
    size_t source;   // Its index among the level's meshes.
    uint32_t number; // As a hit gives it.
    rpb_transform transform;
    mesh baked; // In the world's space.
} level_part;

typedef struct level {
    const char *path; // NULL if it was generated.
    mesh *meshes;
    level_part *parts;
    size_t mesh_count, part_count;
    mesh whole; // Every part in place, to aim rays at.
} level;

// About 90,000 triangles: a cave with rolling ground, rocks, walls and thin beams. It has a part
// for each of 42 materials, so that nearly all of them overlap.
level level_generate(void);

// A part for each of a model's groups or nodes. Fails if no triangle has any area.
level level_read(const char *path);

void level_free(level *loaded);

#endif
