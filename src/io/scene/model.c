// Flattens a model's node tree into colliders, with one shape for each mesh.
#include "io/scene/model.h"

#include "io/model/common/builder.h"
#include "io/model/common/origin.h"
#include "io/model/read.h"
#include "io/scene/clip.h"
#include "io/scene/shape_types.h"
#include "io/scene/skin.h"

typedef struct kept_mesh {
    rpb_shape *shape;     // NULL until a node needs it.
    rpb_dvec origin;      // That its vertices are stored about.
    size_t first_surface; // Among the scene's.
} kept_mesh;

typedef struct flattener {
    rpb_reader *reader;
    const rpb_model *model;
    rpb_scene *scene;
    const rpb_model_clip *clip; // That poses it; or NULL.
    RPB_LIST(const rpb_model_channel *)
    morphs; // With one, for each node: the channel of its weights.
    RPB_LIST(rpb_vec3) morphed;
    RPB_LIST(kept_mesh) meshes;
    RPB_LIST(rpb_transform) transforms; // For each node, to the model's space;
    RPB_LIST(rpb_dtransform) places;    // and the same in doubles.
    RPB_LIST(rpb_vec3) moved;           // Room for one mesh's vertices.
} flattener;

static rpb_status keep_meshes(flattener *state)
{
    rpb_scene *scene = state->scene;
    RPB_RESERVE(state->reader, state->meshes, state->model->mesh_count);
    for (size_t i = 0; i < state->model->mesh_count; i++) {
        const rpb_model_mesh *mesh = &state->model->meshes[i];
        RPB_APPEND(state->reader, state->meshes,
                   ((kept_mesh){.first_surface = scene->surfaces.count}));
        for (size_t s = 0; s < mesh->surface_count; s++)
            RPB_APPEND(state->reader, scene->surfaces, mesh->surfaces[s]);
        if (!mesh->original && !mesh->influences)
            state->reader->earlier_triangles += mesh->triangle_count;
    }
    return RPB_OK;
}

static const rpb_model_channel *morph_of(const flattener *state, size_t node)
{
    return state->clip ? state->morphs.items[node] : NULL;
}

// Each node that bends its mesh gets a shape of its own, so it counts against the limits before any
// is made.
static rpb_status count_bent(const flattener *state, const rpb_model_node *node)
{
    const rpb_model_mesh *mesh = &state->model->meshes[node->mesh];
    RPB_TRY(rpb_reader_check_triangles(state->reader, mesh->triangle_count));
    state->reader->earlier_triangles += mesh->triangle_count;
    uint64_t joints = node->skin ? node->skin->joint_count : 0;
    uint64_t kept = state->clip ? mesh->influences_per_vertex * sizeof(rpb_model_influence) +
                                      mesh->morph_count * sizeof(rpb_vec3)
                                : 0;
    return rpb_reader_count_cost(state->reader,
                                 joints * sizeof(rpb_transform) + kept * mesh->vertex_count);
}

// The model is this reader's own, so its nodes may be changed.
static rpb_status play_clip(flattener *state)
{
    RPB_TRY(rpb_scene_take_clips(state->reader, state->model, state->scene, &state->clip));
    if (!state->clip) return RPB_OK;
    rpb_clip_pose_nodes(state->reader, state->clip, (rpb_model_node *)state->model->nodes);
    for (size_t i = 0; i < state->model->node_count; i++)
        RPB_APPEND(state->reader, state->morphs, NULL);
    for (size_t i = 0; i < state->clip->morph_channel_count; i++)
        state->morphs.items[state->clip->morph_channels[i].node] = &state->clip->morph_channels[i];
    return RPB_OK;
}

static rpb_status place_nodes(flattener *state)
{
    RPB_RESERVE(state->reader, state->transforms, state->model->node_count);
    RPB_RESERVE(state->reader, state->places, state->model->node_count);
    rpb_transform *transforms = state->transforms.items;
    rpb_dtransform *places = state->places.items;
    for (size_t i = 0; i < state->model->node_count; i++) {
        const rpb_model_node *node = &state->model->nodes[i];
        bool is_root = node->parent == RPB_MODEL_NONE;
        transforms[i] = is_root
                            ? node->transform
                            : rpb_transform_multiply(&transforms[node->parent], &node->transform);
        places[i] = is_root ? node->precise
                            : rpb_dtransform_multiply(&places[node->parent], &node->precise);
        if (node->skin || morph_of(state, i)) RPB_TRY(count_bent(state, node));
    }
    return RPB_OK;
}

static rpb_status make_shape(const rpb_reader *reader, const rpb_model_mesh *mesh,
                             const rpb_vec3 *vertices, rpb_shape **shape)
{
    rpb_mesh_desc desc = {.allocator = &reader->allocator,
                          .vertices = vertices,
                          .vertex_count = mesh->triangle_count ? mesh->vertex_count : 0,
                          .indices = mesh->indices,
                          .triangle_count = mesh->triangle_count};
    return rpb_scene_relay(reader, rpb_shape_mesh(&desc, shape));
}

// Floats that lie far out are stored about an origin too, so that a node that turns or moves them
// loses nothing more. Quantised ones only seem far until their node has scaled them.
static rpb_status keep_shape(flattener *state, const rpb_model_mesh *mesh,
                             const rpb_dtransform *place, kept_mesh *kept)
{
    rpb_samples samples = {0};
    size_t corners = 3 * mesh->triangle_count;
    for (size_t i = 0; i < corners; i += rpb_sample_step(corners))
        rpb_samples_add(&samples, rpb_widen(mesh->vertices[mesh->indices[i]]));
    rpb_dvec origin = rpb_samples_origin(&samples);
    rpb_dmat linear = rpb_dtransform_linear(place);
    if (!rpb_is_far(rpb_apply(&linear, origin)))
        return make_shape(state->reader, mesh, mesh->vertices, &kept->shape);

    kept->origin = origin;
    RPB_RESERVE(state->reader, state->moved, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        state->moved.items[i] = rpb_narrow(rpb_sub(rpb_widen(mesh->vertices[i]), origin));
    return make_shape(state->reader, mesh, state->moved.items, &kept->shape);
}

// Writes a node's vertices, before any skin has bent them.
static rpb_status morph_vertices(flattener *state, size_t node)
{
    const rpb_model_mesh *mesh = &state->model->meshes[state->model->nodes[node].mesh];
    RPB_RESERVE(state->reader, state->morphed, mesh->vertex_count);
    if (morph_of(state, node))
        return rpb_clip_morph(state->reader, state->clip, morph_of(state, node), mesh,
                              state->morphed.items);
    memcpy(state->morphed.items, mesh->vertices, mesh->vertex_count * sizeof(rpb_vec3));
    return RPB_OK;
}

// Each of these two gives `part` its transform, and a reference to its shape.
static rpb_status shape_rigid_part(flattener *state, size_t node, rpb_scene_entry *part)
{
    const rpb_model_mesh *meshes = state->model->meshes;
    rpb_model_mesh mesh = meshes[state->model->nodes[node].mesh];
    size_t original =
        mesh.original ? (size_t)(mesh.original - meshes) : state->model->nodes[node].mesh;
    kept_mesh own = {0}, *kept = morph_of(state, node) ? &own : &state->meshes.items[original];
    if (kept == &own) {
        RPB_TRY(morph_vertices(state, node));
        mesh.vertices = state->morphed.items;
    }
    if (!kept->shape) RPB_TRY(keep_shape(state, &mesh, &state->places.items[node], kept));
    part->collider.shape = kept == &own ? own.shape : rpb_shape_retain(kept->shape);
    part->collider.transform = state->transforms.items[node];
    part->precise = state->places.items[node];
    rpb_scene_entry_offset(part, kept->origin);
    return RPB_OK;
}

static rpb_status shape_skinned_part(flattener *state, size_t node, rpb_scene_entry *part)
{
    const rpb_model_mesh *mesh = &state->model->meshes[state->model->nodes[node].mesh];
    RPB_TRY(morph_vertices(state, node));
    RPB_TRY(rpb_pose_skin(state->reader, state->model, node, state->places.items,
                          state->morphed.items, &part->precise));
    if (state->clip)
        RPB_TRY(rpb_scene_keep_skin(state->reader, state->model, node, state->scene, &part->skin));
    part->collider.transform = rpb_dtransform_narrow(&part->precise);
    return make_shape(state->reader, mesh, state->morphed.items, &part->collider.shape);
}

static rpb_status add_part(flattener *state, size_t index, rpb_scene_entries *parts)
{
    const rpb_model_node *node = &state->model->nodes[index];
    const rpb_model_mesh *mesh = &state->model->meshes[node->mesh];
    rpb_scene_entry part = {.collider = rpb_collider(1, NULL),
                            .name = *node->name ? node->name : mesh->name,
                            .material = rpb_material_from((rpb_vec3){1, 1, 1}),
                            .is_hidden = node->is_hidden,
                            .first_surface = state->meshes.items[node->mesh].first_surface,
                            .surface_count = mesh->surface_count};
    part.collider.part = node->part;
    RPB_TRY(node->skin ? shape_skinned_part(state, index, &part)
                       : shape_rigid_part(state, index, &part));
    rpb_status status = rpb_scene_entries_add(state->reader, parts, &part);
    rpb_shape_release(part.collider.shape);
    parts->triangles += mesh->triangle_count;
    return status;
}

static rpb_status flatten(flattener *state, rpb_scene_entries *parts)
{
    RPB_TRY(keep_meshes(state));
    RPB_TRY(play_clip(state));
    RPB_TRY(place_nodes(state));
    for (size_t i = 0; i < state->model->node_count; i++)
        if (state->model->nodes[i].mesh != RPB_MODEL_NONE) RPB_TRY(add_part(state, i, parts));
    return RPB_OK;
}

rpb_status rpb_scene_read_parts(rpb_reader *reader, rpb_bytes file, rpb_format format,
                                rpb_scene *scene, rpb_scene_entries *parts)
{
    rpb_model *model;
    reader->skips_morph_channels = !reader->options.clip;
    RPB_TRY(rpb_model_parse(reader, file, format, &model));
    rpb_model_give_names(model, &scene->names);
    flattener state = {.reader = reader, .model = model, .scene = scene};
    rpb_status status = flatten(&state, parts);
    for (size_t i = 0; i < state.meshes.count; i++)
        rpb_shape_release(state.meshes.items[i].shape);
    RPB_RELEASE(&reader->allocator, state.meshes);
    RPB_RELEASE(&reader->allocator, state.transforms);
    RPB_RELEASE(&reader->allocator, state.places);
    RPB_RELEASE(&reader->allocator, state.moved);
    RPB_RELEASE(&reader->allocator, state.morphs);
    RPB_RELEASE(&reader->allocator, state.morphed);
    rpb_model_destroy(model);
    return status;
}

rpb_status rpb_scene_place_parts(const rpb_reader *reader, rpb_scene *scene,
                                 const rpb_scene_entries *parts, const rpb_scene_entry *placement)
{
    for (size_t i = 0; i < parts->count; i++) {
        const rpb_scene_entry *part = &parts->items[i];
        rpb_scene_entry placed = *placement;
        rpb_scene_entry_prepend(&placed, &part->collider.transform, &part->precise);
        placed.collider.part = part->collider.part;
        placed.collider.shape = part->collider.shape;
        if (*part->name) placed.name = part->name;
        placed.is_hidden = part->is_hidden;
        placed.skin = part->skin;
        placed.first_surface = part->first_surface;
        placed.surface_count = part->surface_count;
        RPB_TRY(rpb_scene_entries_add(reader, &scene->entries, &placed));
    }
    return RPB_OK;
}
