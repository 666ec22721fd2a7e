// Generates, joins and measures meshes.
#include "mesh.h"

#include <float.h>
#include <stdlib.h>

// Embree reads 16 bytes at a time, so a spare vertex follows the last.
enum { SPARE_VERTICES = 1 };

static mesh mesh_with_room(size_t vertex_count, size_t triangle_count)
{
    return (mesh){.vertices = allocate(vertex_count + SPARE_VERTICES, sizeof(rpb_vec3)),
                  .indices = allocate(3 * triangle_count, sizeof(uint32_t))};
}

static void add_quad(mesh *triangles, const uint32_t corners[4])
{
    static const int order[6] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < 6; i++)
        triangles->indices[3 * triangles->triangle_count + i] = corners[order[i]];
    triangles->triangle_count += 2;
}

// The vertex at a point of a cube's lattice. `numbers` holds, from 1, those made so far.
static uint32_t lattice_vertex(mesh *cube, uint32_t *numbers, uint32_t cells, const uint32_t at[3])
{
    uint32_t *number = &numbers[(at[0] * (cells + 1) + at[1]) * (cells + 1) + at[2]];
    if (*number == 0) {
        rpb_vec3 point = {(float)at[0], (float)at[1], (float)at[2]};
        cube->vertices[cube->vertex_count++] =
            along((rpb_vec3){-1, -1, -1}, point, 2 / (float)cells);
        *number = (uint32_t)cube->vertex_count;
    }
    return *number - 1;
}

mesh mesh_cube(uint32_t cells)
{
    size_t squares = (size_t)cells * cells, side = cells + 1;
    mesh cube = mesh_with_room(6 * squares + 2, 12 * squares);
    uint32_t *numbers = allocate(side * side * side, sizeof *numbers);
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t axis = face / 2, high = face % 2;
        for (uint32_t square = 0; square < squares; square++) {
            uint32_t corners[4];
            for (uint32_t i = 0; i < 4; i++) {
                uint32_t at[3] = {0};
                at[axis] = high * cells;
                at[(axis + 2 - high) % 3] = square / cells + (i == 1 || i == 2);
                at[(axis + 1 + high) % 3] = square % cells + (i >= 2);
                corners[i] = lattice_vertex(&cube, numbers, cells, at);
            }
            add_quad(&cube, corners);
        }
    }
    free(numbers);
    return cube;
}

mesh mesh_rock(uint32_t cells, float bumps)
{
    mesh rock = mesh_cube(cells);
    for (size_t i = 0; i < rock.vertex_count; i++) {
        rpb_vec3 v = normalize(rock.vertices[i]);
        float dent = 0.5f + 0.5f * sinf(5 * v.x + 1) * sinf(4 * v.y + 2) * sinf(6 * v.z);
        rock.vertices[i] = scale(v, 1 - bumps * dent);
    }
    return rock;
}

mesh mesh_ground(uint32_t cells)
{
    uint32_t side = cells + 1;
    mesh ground = mesh_with_room((size_t)side * side, (size_t)2 * cells * cells);
    for (uint32_t i = 0; i < side; i++) {
        for (uint32_t j = 0; j < side; j++) {
            float x = 2 * (float)i / (float)cells - 1, z = 2 * (float)j / (float)cells - 1;
            ground.vertices[ground.vertex_count++] = (rpb_vec3){x, sinf(9 * x) * cosf(7 * z), z};
            uint32_t at = i * side + j;
            if (i < cells && j < cells)
                add_quad(&ground, (const uint32_t[]){at, at + 1, at + side + 1, at + side});
        }
    }
    return ground;
}

static void *resize(void *block, size_t count, size_t size)
{
    void *resized = realloc(block, count * size);
    if (!resized) fail("joining meshes", "out of memory");
    return resized;
}

void mesh_append(mesh *whole, const rpb_model_mesh *part, const rpb_transform *place)
{
    if (part->triangle_count == 0) return;
    size_t first_vertex = whole->vertex_count, first_index = 3 * whole->triangle_count;
    whole->vertex_count += part->vertex_count;
    whole->triangle_count += part->triangle_count;
    if (whole->vertex_count > UINT32_MAX || whole->triangle_count > RPB_MAX_TRIANGLES)
        require(RPB_ERROR_LIMIT, "joining meshes");
    whole->vertices =
        resize(whole->vertices, whole->vertex_count + SPARE_VERTICES, sizeof(rpb_vec3));
    whole->indices = resize(whole->indices, 3 * whole->triangle_count, sizeof(uint32_t));
    for (size_t i = 0; i < part->vertex_count; i++)
        whole->vertices[first_vertex + i] = rpb_transform_point(place, part->vertices[i]);
    for (size_t i = 0; i < 3 * part->triangle_count; i++)
        whole->indices[first_index + i] = (uint32_t)first_vertex + part->indices[i];
}

void mesh_free(mesh *triangles)
{
    free(triangles->vertices);
    free(triangles->indices);
}

float mesh_diagonal(const mesh *triangles)
{
    rpb_vec3 low = mesh_corner(triangles, 0, 0), high = low;
    for (size_t i = 0; i < 3 * triangles->triangle_count; i++) {
        rpb_vec3 v = triangles->vertices[triangles->indices[i]];
        low = (rpb_vec3){fminf(low.x, v.x), fminf(low.y, v.y), fminf(low.z, v.z)};
        high = (rpb_vec3){fmaxf(high.x, v.x), fmaxf(high.y, v.y), fmaxf(high.z, v.z)};
    }
    return length(subtract(high, low));
}

bool mesh_normal(const mesh *triangles, size_t triangle, rpb_vec3 *normal)
{
    rpb_vec3 a = mesh_corner(triangles, triangle, 0);
    rpb_vec3 front = cross(normalize(subtract(mesh_corner(triangles, triangle, 1), a)),
                           normalize(subtract(mesh_corner(triangles, triangle, 2), a)));
    *normal = normalize(front);
    return length(front) > 8 * FLT_EPSILON;
}

mesh mesh_sized(const mesh *triangles, float diagonal)
{
    mesh sized = *triangles;
    float factor = diagonal / mesh_diagonal(triangles);
    sized.vertices = allocate(sized.vertex_count, sizeof *sized.vertices);
    for (size_t i = 0; i < sized.vertex_count; i++)
        sized.vertices[i] = scale(triangles->vertices[i], factor);
    return sized;
}
