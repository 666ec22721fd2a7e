// Seeded hills, as a height field and as a mesh.
#ifndef BENCH_TERRAIN_H
#define BENCH_TERRAIN_H

#include "common.h"

// A square of samples a metre apart.
typedef struct terrain {
    uint32_t side;
    float *heights; // For free().
} terrain;

// Noise in octaves from 256 m wide to 2 m, each with slopes of up to about 1 in 4.
terrain terrain_generate(uint32_t side);

rpb_shape *terrain_field(const terrain *land);

// A mesh of any surface's triangles.
rpb_shape *terrain_mesh(const rpb_shape *surface);

#endif
