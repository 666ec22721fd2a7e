// Seeded grids of heights, as height fields and as meshes by the rule of heightfield.h.
#ifndef TESTS_TERRAIN_H
#define TESTS_TERRAIN_H

#include "support/fixtures.h"

typedef struct terrain {
    rpb_heightfield_grid grid;
    float *heights;    // NaN for a hole.
    uint16_t *samples; // What a 16-bit field is first made from.
} terrain;

// Flat, stepped, rough or spiked; of either type of sample; with no holes, some or many.
terrain terrain_random(uint32_t columns, uint32_t rows, rng *random);
void terrain_free(terrain *land);

rpb_vec3 terrain_vertex(const terrain *land, uint32_t column, uint32_t row);

// Some vertex, at a height of 0 if it is a hole.
rpb_vec3 terrain_point(const terrain *land, rng *random);

// False if a hole has removed it.
bool terrain_triangle(const terrain *land, size_t index, rpb_vec3 corners[3]);

rpb_shape *terrain_field(const terrain *land, const rpb_allocator *allocator);

// A removed triangle keeps its index, with no area.
rpb_shape *terrain_mesh(const terrain *land);

#endif
