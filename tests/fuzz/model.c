// Checks what a model reader gives against what model.h promises, and casts at it.
#include "model.h"

#include "rayprobe/animation.h"

#include <math.h>
#include <string.h>

const rpb_read_options small_files = {
    .warn = check_message, .max_bytes = 1 << 20, .max_triangles = 4000, .max_nodes = 400};

void check_outcome(rpb_status status, const rpb_error *error, const char *file)
{
    if (status == RPB_OK) {
        REQUIRE(!*error->message);
        return;
    }
    REQUIRE(status != RPB_ERROR_OUT_OF_MEMORY && status != RPB_ERROR_NULL);
    check_message(NULL, error->message);
    REQUIRE(strstr(error->message, file));
}

static void check_name(const char *name)
{
    REQUIRE(name && is_text(name, strlen(name), NULL));
}

static void check_mesh(const rpb_model_mesh *mesh)
{
    check_name(mesh->name);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        REQUIRE(mesh->indices[i] < mesh->vertex_count);
        REQUIRE(is_finite_vec3(mesh->vertices[mesh->indices[i]]));
    }
    size_t covered = 0;
    for (size_t i = 0; i < mesh->surface_count; i++) {
        const rpb_model_surface *surface = &mesh->surfaces[i];
        REQUIRE(surface->first_triangle == covered);
        check_name(surface->material);
        covered += surface->triangle_count;
        for (size_t channel = 0; channel < 4; channel++)
            REQUIRE(isfinite(surface->color[channel]));
    }
    REQUIRE(covered == mesh->triangle_count);
}

static void check_skin(const rpb_model *model, const rpb_model_node *node)
{
    const rpb_model_skin *skin = node->skin;
    const rpb_model_mesh *mesh = &model->meshes[node->mesh];
    REQUIRE(skin >= model->skins && skin < model->skins + model->skin_count && mesh->influences);
    check_name(skin->name);
    for (size_t i = 0; i < skin->joint_count; i++)
        REQUIRE(skin->joints[i].node < model->node_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const rpb_model_influence *influences = mesh->influences + i * mesh->influences_per_vertex;
        double sum = 0;
        for (size_t k = 0; k < mesh->influences_per_vertex; k++) {
            REQUIRE(influences[k].weight == 0 ||
                    (influences[k].weight > 0 && influences[k].joint < skin->joint_count));
            sum += influences[k].weight;
        }
        REQUIRE(sum == 0 || fabs(sum - 1) < 1e-5);
    }
}

static void check_channel(const rpb_model_channel *channel, float duration)
{
    REQUIRE(channel->key_count > 0);
    REQUIRE(isfinite(channel->times[0]));
    for (size_t i = 1; i < channel->key_count; i++)
        REQUIRE(channel->times[i] >= channel->times[i - 1]);
    REQUIRE(channel->times[channel->key_count - 1] <= duration);
    size_t width = channel->property == RPB_MODEL_ROTATION ? 4 : 3;
    if (channel->interpolation == RPB_MODEL_CUBIC_SPLINE) width *= 3;
    for (size_t i = 0; i < width * channel->key_count; i++)
        REQUIRE(isfinite(channel->values[i]));
}

static void check_clip(const rpb_model_clip *clip, size_t node_count)
{
    check_name(clip->name);
    REQUIRE(isfinite(clip->duration) && clip->duration >= 0);
    for (size_t i = 0; i < clip->channel_count; i++) {
        REQUIRE(clip->channels[i].node < node_count);
        check_channel(&clip->channels[i], clip->duration);
    }
}

static void check_model(const rpb_model *model)
{
    size_t triangles = 0;
    for (size_t i = 0; i < model->mesh_count; i++) {
        check_mesh(&model->meshes[i]);
        if (!model->meshes[i].original) triangles += model->meshes[i].triangle_count;
    }
    REQUIRE(triangles <= small_files.max_triangles && model->node_count <= small_files.max_nodes);
    for (size_t i = 0; i < model->node_count; i++) {
        const rpb_model_node *node = &model->nodes[i];
        check_name(node->name);
        REQUIRE(node->parent == RPB_MODEL_NONE || node->parent < i);
        REQUIRE(node->mesh == RPB_MODEL_NONE || node->mesh < model->mesh_count);
        if (node->skin) check_skin(model, node);
    }
    for (size_t i = 0; i < model->clip_count; i++)
        check_clip(&model->clips[i], model->node_count);
}

static void add_part(rpb_world *world, const rpb_model_node *node, const rpb_model_mesh *mesh)
{
    rpb_mesh_desc desc = {.vertices = mesh->vertices,
                          .vertex_count = mesh->triangle_count ? mesh->vertex_count : 0,
                          .indices = mesh->indices,
                          .triangle_count = mesh->triangle_count};
    rpb_collider_desc collider = rpb_collider(1, NULL);
    REQUIRE(rpb_shape_mesh(&desc, &collider.shape) == RPB_OK);
    collider.part = node->part;
    collider.transform = node->transform;
    rpb_status status = rpb_world_add(world, &collider);
    REQUIRE(status == RPB_OK || status == RPB_ERROR_ZERO_TRANSFORM);
    rpb_shape_release(collider.shape);
}

static void cast_at_first_parts(const rpb_model *model)
{
    rpb_world *world;
    REQUIRE(rpb_world_create(NULL, &world) == RPB_OK);
    for (size_t i = 0; i < model->node_count && i < 4; i++) {
        const rpb_model_node *node = &model->nodes[i];
        if (node->mesh != RPB_MODEL_NONE) add_part(world, node, &model->meshes[node->mesh]);
    }
    check_world(world);
    rpb_world_destroy(world);
}

// Only numbers that overflow keep a model that was read from playing.
static void play_first_clip(const rpb_model *model)
{
    rpb_rig *rig;
    rpb_world *world;
    if (model->clip_count == 0) return;
    rpb_status status = rpb_rig_create(model, NULL, &rig);
    REQUIRE(status == RPB_OK || status == RPB_ERROR_NOT_FINITE || status == RPB_ERROR_LIMIT);
    if (!rig) return;
    REQUIRE(rpb_world_create(NULL, &world) == RPB_OK);
    rpb_playback halfway = rpb_playback_from(0, model->clips->duration / 2);
    if (rpb_rig_add(rig, world, &(rpb_figure){1, 1, 1, rpb_identity()}) == RPB_OK)
        (void)rpb_rig_animate(rig, world, 1, &halfway, 1, NULL, 0);
    check_world(world);
    rpb_world_destroy(world);
    rpb_rig_destroy(rig);
}

void try_model(const uint8_t *data, size_t size, const char *name)
{
    if (rpb_format_detect(data, size, name) != rpb_format_detect(NULL, 0, name)) return;
    rpb_model *model;
    rpb_error error;
    rpb_status status = rpb_model_read_memory(data, size, name, &small_files, &model, &error);
    check_outcome(status, &error, name);
    REQUIRE((status == RPB_OK) == (model != NULL));
    if (!model) return;
    check_model(model);
    cast_at_first_parts(model);
    play_first_clip(model);
    rpb_model_destroy(model);
}
