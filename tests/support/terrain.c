// Makes terrain, and cuts it into triangles.
#include "support/terrain.h"

#include <stdlib.h>

static uint16_t random_sample(uint32_t style, uint32_t column, uint32_t row, rng *random)
{
    if (style == 0) return 1000;
    if (style == 1) return (uint16_t)(1000 + 250 * ((column / 3 + row / 5) % 9));
    if (style == 2) return rng_below(random, 50) ? (uint16_t)rng_below(random, 2) : UINT16_MAX;
    return (uint16_t)(9000 + 8000 * sin(column * 0.05) * cos(row * 0.07) + rng_below(random, 900));
}

terrain terrain_random(uint32_t columns, uint32_t rows, rng *random)
{
    static const double spacings[] = {1, 0.3, 2, 0.7};
    static const uint32_t holes_in_100[] = {0, 0, 3, 30};
    size_t count = (size_t)columns * rows;
    terrain land = {{columns, rows, .height_step = 0.001, .height_offset = -1},
                    allocate(count, sizeof(float)),
                    allocate(count, sizeof(uint16_t))};
    land.grid.spacing[0] = spacings[rng_below(random, 4)];
    land.grid.spacing[1] = spacings[rng_below(random, 4)];
    land.grid.first_column = rng_below(random, 2) ? 0 : -(int32_t)rng_below(random, 3000);
    land.grid.first_row = rng_below(random, 2) ? 0 : (int32_t)rng_below(random, 3000);
    land.grid.sample_type = rng_below(random, 2) ? RPB_SAMPLE_16 : RPB_SAMPLE_FLOAT;
    uint32_t style = rng_below(random, 5), holes = holes_in_100[rng_below(random, 4)];
    for (uint32_t i = 0; i < count; i++) {
        land.samples[i] = random_sample(style, i % columns, i / columns, random);
        land.heights[i] = (float)(land.samples[i] * 0.001 - 1);
        if (rng_below(random, 100) < holes || (holes > 9 && i % columns / 20 % 9 == 1))
            land.heights[i] = NAN;
    }
    return land;
}

void terrain_free(terrain *land)
{
    free(land->heights);
    free(land->samples);
}

rpb_vec3 terrain_vertex(const terrain *land, uint32_t column, uint32_t row)
{
    const rpb_heightfield_grid *grid = &land->grid;
    return V((float)(((double)grid->first_column + column) * grid->spacing[0]),
             land->heights[(size_t)row * grid->columns + column],
             (float)(((double)grid->first_row + row) * grid->spacing[1]));
}

rpb_vec3 terrain_point(const terrain *land, rng *random)
{
    uint32_t column = rng_below(random, land->grid.columns);
    rpb_vec3 point = terrain_vertex(land, column, rng_below(random, land->grid.rows));
    return V(point.x, isnan(point.y) ? 0 : point.y, point.z);
}

bool terrain_triangle(const terrain *land, size_t index, rpb_vec3 corners[3])
{
    uint32_t cells = land->grid.columns - 1, second = index % 2;
    uint32_t column = (uint32_t)(index / 2 % cells), row = (uint32_t)(index / 2 / cells);
    corners[0] = terrain_vertex(land, column, row + second);
    corners[1] = terrain_vertex(land, column + second, row + 1);
    corners[2] = terrain_vertex(land, column + 1, row);
    return !isnan(corners[0].y + corners[1].y + corners[2].y);
}

rpb_shape *terrain_field(const terrain *land, const rpb_allocator *allocator)
{
    size_t count = (size_t)land->grid.columns * land->grid.rows;
    uint8_t *holes = allocate(count, 1);
    for (size_t i = 0; i < count; i++)
        holes[i] = isnan(land->heights[i]) ? 2 : 0;
    rpb_heightfield_desc desc = {allocator, land->grid, land->heights, 0, NULL};
    if (land->grid.sample_type == RPB_SAMPLE_16) desc.samples = land->samples, desc.holes = holes;
    rpb_shape *field;
    assert_ok(rpb_shape_heightfield(&desc, &field));
    free(holes);
    return field;
}

rpb_shape *terrain_mesh(const terrain *land)
{
    size_t count = 2 * (size_t)(land->grid.columns - 1) * (land->grid.rows - 1);
    rpb_vec3 *corners = allocate(3 * count, sizeof *corners), point = {0, 0, 0};
    for (size_t i = 0; i < count; i++)
        if (terrain_triangle(land, i, corners + 3 * i)) point = corners[3 * i];
    for (size_t i = 0; i < count; i++)
        if (!terrain_triangle(land, i, corners + 3 * i))
            corners[3 * i] = corners[3 * i + 1] = corners[3 * i + 2] = point;
    rpb_shape *mesh = make_mesh(corners, count);
    free(corners);
    return mesh;
}
