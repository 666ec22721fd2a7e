// Flattens a model's node tree into colliders, with one shape for each mesh.
#include "io/scene_model.h"

#include "base/memory.h"
#include "io/model_read.h"
#include "io/scene_shape.h"

typedef struct flattener {
    const rpb_reader *reader;
    const rpb_model *model;
    rpb_scene *scene;
    rpb_shape **shapes;        // For each mesh; NULL until a node needs it.
    rpb_transform *transforms; // For each node, to the model's space.
    size_t *first_surfaces;    // For each mesh, among the scene's.
} flattener;

static rpb_status keep_surfaces(const flattener *state, size_t mesh_index)
{
    const rpb_model_mesh *mesh = &state->model->meshes[mesh_index];
    rpb_scene *scene = state->scene;
    state->first_surfaces[mesh_index] = scene->surface_count;
    if (mesh->surface_count == 0) return RPB_OK;
    rpb_model_surface *surfaces =
        rpb_grow(&scene->allocator, scene->surfaces, &scene->surface_capacity,
                 scene->surface_count + mesh->surface_count, sizeof *surfaces);
    if (!surfaces) return rpb_fail_memory(state->reader);
    memcpy(surfaces + scene->surface_count, mesh->surfaces, mesh->surface_count * sizeof *surfaces);
    scene->surfaces = surfaces;
    scene->surface_count += mesh->surface_count;
    return RPB_OK;
}

static rpb_status make_part(const flattener *state, size_t node_index, rpb_scene_entry *part)
{
    const rpb_model_node *node = &state->model->nodes[node_index];
    const rpb_model_mesh *mesh = &state->model->meshes[node->mesh];
    rpb_shape **shape = &state->shapes[node->mesh];
    if (!*shape) {
        rpb_mesh_desc desc = {.allocator = &state->reader->allocator,
                              .vertices = mesh->vertices,
                              .vertex_count = mesh->triangle_count ? mesh->vertex_count : 0,
                              .indices = mesh->indices,
                              .triangle_count = mesh->triangle_count};
        RPB_TRY(rpb_scene_relay(state->reader, rpb_shape_mesh(&desc, shape)));
        RPB_TRY(keep_surfaces(state, node->mesh));
    }
    *part = (rpb_scene_entry){.collider = rpb_collider(1, *shape),
                              .material = rpb_material_from((rpb_vec3){1, 1, 1}),
                              .first_surface = state->first_surfaces[node->mesh],
                              .surface_count = mesh->surface_count};
    part->collider.part = node->part;
    part->collider.transform = state->transforms[node_index];
    const char *name = *node->name ? node->name : mesh->name;
    return rpb_scene_keep_name(state->reader, state->scene, name, &part->name);
}

static rpb_status flatten(const flattener *state, rpb_scene_entries *parts)
{
    for (size_t i = 0; i < state->model->node_count; i++) {
        const rpb_model_node *node = &state->model->nodes[i];
        state->transforms[i] =
            node->parent == RPB_MODEL_NONE
                ? node->transform
                : rpb_transform_multiply(&state->transforms[node->parent], &node->transform);
        if (node->mesh == RPB_MODEL_NONE) continue;
        rpb_scene_entry part;
        RPB_TRY(make_part(state, i, &part));
        RPB_TRY(rpb_scene_entries_add(state->reader, parts, &part));
        parts->triangles += state->model->meshes[node->mesh].triangle_count;
    }
    return RPB_OK;
}

rpb_status rpb_scene_read_parts(rpb_reader *reader, rpb_bytes file, rpb_scene *scene,
                                rpb_scene_entries *parts)
{
    rpb_model *model;
    RPB_TRY(rpb_model_parse(reader, file.data, file.size, &model));
    reader->place = (rpb_place){0};
    for (size_t i = 0; i < model->mesh_count; i++)
        reader->earlier_triangles += model->meshes[i].triangle_count;

    const rpb_allocator *allocator = &reader->allocator;
    flattener state = {reader,
                       model,
                       scene,
                       rpb_allocate(allocator, model->mesh_count, sizeof(rpb_shape *)),
                       rpb_allocate(allocator, model->node_count, sizeof(rpb_transform)),
                       rpb_allocate(allocator, model->mesh_count, sizeof(size_t))};
    rpb_status status;
    if (state.shapes && state.transforms && state.first_surfaces) {
        for (size_t i = 0; i < model->mesh_count; i++)
            state.shapes[i] = NULL;
        status = flatten(&state, parts);
        for (size_t i = 0; i < model->mesh_count; i++)
            rpb_shape_release(state.shapes[i]);
    } else {
        status = rpb_fail_memory(reader);
    }
    rpb_release(allocator, state.shapes, model->mesh_count, sizeof(rpb_shape *));
    rpb_release(allocator, state.transforms, model->node_count, sizeof(rpb_transform));
    rpb_release(allocator, state.first_surfaces, model->mesh_count, sizeof(size_t));
    rpb_model_destroy(model);
    return status;
}

rpb_status rpb_scene_place_parts(const rpb_reader *reader, rpb_scene *scene,
                                 const rpb_scene_entries *parts, const rpb_scene_entry *placement)
{
    const rpb_collider_desc *whole = &placement->collider;
    for (size_t i = 0; i < parts->count; i++) {
        rpb_scene_entry part = parts->items[i];
        part.collider.id = whole->id;
        part.collider.layers = whole->layers;
        part.collider.transform =
            rpb_transform_multiply(&whole->transform, &part.collider.transform);
        if (!part.name) part.name = placement->name;
        part.place = placement->place;
        part.material = placement->material;
        if (placement->has_material) part.surface_count = 0;
        RPB_TRY(rpb_scene_entries_add(reader, &scene->entries, &part));
    }
    return RPB_OK;
}
