// Generates a level, or reads one from a model file.
#include "level.h"

#include "rayprobe/io.h"

#include <stdlib.h>

static void append_mesh(mesh *whole, const mesh *more, rpb_transform transform)
{
    rpb_model_mesh view = {.vertices = more->vertices,
                           .vertex_count = more->vertex_count,
                           .indices = more->indices,
                           .triangle_count = more->triangle_count};
    mesh_append(whole, &view, &transform);
}

static void add_part(level *made, size_t source, uint32_t number, rpb_transform transform)
{
    if (made->meshes[source].triangle_count == 0) return;
    level_part *part = &made->parts[made->part_count++];
    *part = (level_part){source, number, transform, {0}};
    append_mesh(&part->baked, &made->meshes[source], transform);
    append_mesh(&made->whole, &made->meshes[source], transform);
}

typedef struct scattering {
    int count, materials;
    rpb_vec3 size; // The greatest half size.
    float height;  // Of the highest centre.
} scattering;

// Upright copies at random, dealt out among some new meshes.
static void scatter(level *made, const mesh *thing, scattering how)
{
    rng random = {made->mesh_count};
    for (int i = 0; i < how.count; i++) {
        rpb_vec3 at = rng_point(&random, (rpb_vec3){-45, 0, -45}, (rpb_vec3){45, how.height, 45});
        rpb_quat turn = {0, rng_float(&random, -2, 2), 0, 1};
        rpb_vec3 size = rng_point(&random, scale(how.size, 0.3f), how.size);
        append_mesh(&made->meshes[made->mesh_count + (size_t)(i % how.materials)], thing,
                    rpb_transform_from(at, turn, size));
    }
    made->mesh_count += (size_t)how.materials;
}

level level_generate(void)
{
    enum { ROCKS = 8, WALLS = 16, BEAMS = 16, MATERIALS = 2 + ROCKS + WALLS + BEAMS };
    const rpb_vec3 centre = {0, 0, 0};
    const rpb_quat upright = {0, 0, 0, 1};
    level made = {.meshes = allocate(MATERIALS, sizeof(mesh)),
                  .parts = allocate(MATERIALS, sizeof(level_part)),
                  .mesh_count = 2};
    mesh ground = mesh_ground(100), cave = mesh_rock(30, 0.15f);
    mesh rock = mesh_rock(5, 0.3f), block = mesh_cube(1);
    append_mesh(&made.meshes[0], &ground,
                rpb_transform_from(centre, upright, (rpb_vec3){65, 2, 65}));
    // Mirrored, so that the cave faces in.
    append_mesh(&made.meshes[1], &cave,
                rpb_transform_from(centre, upright, (rpb_vec3){-75, 30, 75}));
    scatter(&made, &rock, (scattering){150, ROCKS, {3, 3, 3}, 2});
    scatter(&made, &block, (scattering){300, WALLS, {4, 4, 0.4f}, 6});
    scatter(&made, &block, (scattering){900, BEAMS, {6, 0.15f, 0.15f}, 15});
    for (uint32_t i = 0; i < MATERIALS; i++)
        add_part(&made, i, i, rpb_identity());
    mesh_free(&ground);
    mesh_free(&cave);
    mesh_free(&rock);
    mesh_free(&block);
    return made;
}

static bool has_area(const mesh *triangles)
{
    rpb_vec3 normal;
    for (size_t i = 0; i < triangles->triangle_count; i++)
        if (mesh_normal(triangles, i, &normal)) return true;
    return false;
}

level level_read(const char *path)
{
    rpb_model *model;
    rpb_error error;
    if (rpb_model_read(path, NULL, &model, &error) != RPB_OK) fail("--mesh", error.message);

    const rpb_transform identity = rpb_identity();
    level made = {.path = path,
                  .meshes = allocate(model->mesh_count, sizeof(mesh)),
                  .parts = allocate(model->node_count, sizeof(level_part)),
                  .mesh_count = model->mesh_count};
    for (size_t i = 0; i < model->mesh_count; i++)
        mesh_append(&made.meshes[i], &model->meshes[i], &identity);
    rpb_transform *places = allocate(model->node_count, sizeof *places);
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        places[i] = node->parent == RPB_MODEL_NONE
                        ? node->transform
                        : rpb_transform_multiply(&places[node->parent], &node->transform);
        if (node->mesh != RPB_MODEL_NONE) add_part(&made, node->mesh, node->part, places[i]);
    }
    free(places);
    rpb_model_destroy(model);
    if (!has_area(&made.whole)) fail(path, "it has no triangle with any area");
    return made;
}

void level_free(level *loaded)
{
    for (size_t i = 0; i < loaded->mesh_count; i++)
        mesh_free(&loaded->meshes[i]);
    for (size_t i = 0; i < loaded->part_count; i++)
        mesh_free(&loaded->parts[i].baked);
    free(loaded->meshes);
    free(loaded->parts);
    mesh_free(&loaded->whole);
}
