// Flattens a model file into one mesh.
#include "mesh.h"

#include "rayprobe/io.h"

#include <stdlib.h>

static bool has_area(const mesh *triangles)
{
    rpb_vec3 normal;
    for (size_t i = 0; i < triangles->triangle_count; i++)
        if (mesh_normal(triangles, i, &normal)) return true;
    return false;
}

mesh mesh_read(const char *path)
{
    rpb_model *model;
    rpb_error error;
    if (rpb_model_read(path, NULL, &model, &error) != RPB_OK) fail("--mesh", error.message);

    mesh whole = {0};
    rpb_transform *places = allocate(model->node_count, sizeof *places);
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        places[i] = node->parent == RPB_MODEL_NONE
                        ? node->transform
                        : rpb_transform_multiply(&places[node->parent], &node->transform);
        if (node->mesh != RPB_MODEL_NONE)
            mesh_append(&whole, &model->meshes[node->mesh], &places[i]);
    }
    free(places);
    rpb_model_destroy(model);
    if (!has_area(&whole)) fail(path, "it has no triangle with any area");
    return whole;
}
