// Sums octaves of value noise.
#include "terrain.h"

#include <stdlib.h>

static float lattice(uint32_t column, uint32_t row, uint32_t width)
{
    rng random = {(uint64_t)column << 40 | (uint64_t)row << 16 | width};
    return rng_float(&random, -1, 1);
}

static float blend(float from, float to, uint32_t at, uint32_t width)
{
    float share = (float)(at % width) / (float)width;
    return from + (to - from) * share * share * (3 - 2 * share);
}

static float noise(uint32_t column, uint32_t row, uint32_t width)
{
    float edges[2];
    for (uint32_t i = 0; i < 2; i++)
        edges[i] = blend(lattice(column / width, row / width + i, width),
                         lattice(column / width + 1, row / width + i, width), column, width);
    return blend(edges[0], edges[1], row, width);
}

terrain terrain_generate(uint32_t side)
{
    terrain made = {side, allocate((size_t)side * side, sizeof(float))};
    for (uint32_t i = 0; i < side * side; i++)
        for (uint32_t width = 256; width >= 2; width /= 2)
            made.heights[i] += noise(i % side, i / side, width) * (float)width / 10;
    return made;
}

rpb_shape *terrain_field(const terrain *land)
{
    rpb_shape *shape;
    rpb_heightfield_desc desc = {.grid = {land->side, land->side, .spacing = {1, 1}},
                                 .samples = land->heights};
    require(rpb_shape_heightfield(&desc, &shape), "making a height field");
    return shape;
}

rpb_shape *terrain_mesh(const rpb_shape *surface)
{
    size_t count = rpb_shape_get_triangles(surface, NULL, 0);
    rpb_vec3 *corners = allocate(3 * count, sizeof *corners);
    rpb_shape_get_triangles(surface, corners, count);
    rpb_shape *shape;
    require(
        rpb_shape_mesh(&(rpb_mesh_desc){.vertices = corners, .vertex_count = 3 * count}, &shape),
        "making a mesh");
    free(corners);
    return shape;
}
