// Builds and destroys models.
#include "io/model/common/builder.h"

#include "io/model/common/precise.h"

#include <inttypes.h>

typedef struct owned_model {
    rpb_model model;
    rpb_allocator allocator;
    rpb_model_storage storage;
} owned_model;

rpb_status rpb_builder_check_triangles(const rpb_builder *builder, uint64_t count)
{
    uint64_t total = builder->storage.indices.count / 3 + count;
    RPB_TRY(rpb_reader_check_triangles(builder->reader, total));
    return count > SIZE_MAX / 16 ? rpb_fail_memory(builder->reader) : RPB_OK;
}

rpb_status rpb_builder_reserve_triangles(rpb_builder *builder, uint64_t count)
{
    RPB_TRY(rpb_builder_check_triangles(builder, count));
    RPB_RESERVE(builder->reader, builder->storage.indices, (size_t)count * 3);
    return RPB_OK;
}

rpb_status rpb_builder_reserve_vertices(rpb_builder *builder, uint64_t count)
{
    if (count > INT32_MAX - builder->storage.vertices.count)
        return rpb_fail(builder->reader, RPB_ERROR_LIMIT, "more than 2^31 vertices");
    RPB_RESERVE(builder->reader, builder->storage.vertices, (size_t)count);
    return RPB_OK;
}

rpb_status rpb_builder_check_nodes(const rpb_builder *builder, uint64_t count)
{
    uint32_t limit = builder->reader->options.max_nodes;
    if (count <= limit - builder->storage.nodes.count) return RPB_OK;
    return rpb_fail(builder->reader, RPB_ERROR_LIMIT, "more nodes than the limit of %" PRIu32,
                    limit);
}

rpb_status rpb_builder_keep_name(rpb_builder *builder, rpb_span name, const char **kept)
{
    return rpb_names_keep(builder->reader, &builder->storage.names, name, kept);
}

rpb_model_surface rpb_builder_plain_surface(void)
{
    return (rpb_model_surface){.color = {1, 1, 1, 1}, .material = ""};
}

rpb_status rpb_builder_end_surface(rpb_builder *builder, rpb_model_surface look)
{
    rpb_model_mesh *mesh = &builder->mesh;
    size_t triangles = (builder->storage.indices.count - builder->first_index) / 3;
    if (triangles == mesh->triangle_count) return RPB_OK;
    look.first_triangle = (uint32_t)mesh->triangle_count;
    look.triangle_count = (uint32_t)(triangles - mesh->triangle_count);
    RPB_APPEND(builder->reader, builder->storage.surfaces, look);
    mesh->triangle_count = triangles;
    mesh->surface_count++;
    return RPB_OK;
}

static rpb_status add_mesh(rpb_builder *builder, rpb_model_mesh mesh, uint32_t original,
                           rpb_span name)
{
    RPB_TRY(rpb_builder_keep_name(builder, name, &mesh.name));
    RPB_APPEND(builder->reader, builder->originals, original);
    RPB_APPEND(builder->reader, builder->storage.meshes, mesh);
    return RPB_OK;
}

rpb_status rpb_builder_end_mesh(rpb_builder *builder, rpb_span name)
{
    const rpb_model_storage *storage = &builder->storage;
    RPB_TRY(rpb_builder_end_surface(builder, rpb_builder_plain_surface()));
    builder->mesh.vertex_count = storage->vertices.count - builder->first_vertex;
    RPB_TRY(add_mesh(builder, builder->mesh, RPB_MODEL_NONE, name));
    builder->mesh = (rpb_model_mesh){0};
    builder->first_vertex = storage->vertices.count;
    builder->first_index = storage->indices.count;
    return RPB_OK;
}

rpb_status rpb_builder_share_mesh(rpb_builder *builder, uint32_t original, rpb_span name)
{
    return add_mesh(builder, builder->storage.meshes.items[original], original, name);
}

rpb_model_node rpb_builder_plain_node(void)
{
    return (rpb_model_node){.name = "",
                            .parent = RPB_MODEL_NONE,
                            .mesh = RPB_MODEL_NONE,
                            .part = RPB_MODEL_NONE,
                            .transform = rpb_identity(),
                            .rotation = {0, 0, 0, 1},
                            .scale = {1, 1, 1},
                            .precise = rpb_dtranslation((rpb_dvec){0, 0, 0})};
}

rpb_status rpb_builder_add_node(rpb_builder *builder, const rpb_model_node *node)
{
    RPB_TRY(rpb_builder_check_nodes(builder, 1));
    RPB_APPEND(builder->reader, builder->storage.nodes, *node);
    return RPB_OK;
}

rpb_status rpb_builder_end_part(rpb_builder *builder, rpb_span name, rpb_dvec origin)
{
    rpb_model_node node = rpb_builder_plain_node();
    node.mesh = node.part = (uint32_t)builder->storage.meshes.count;
    node.transform.position = node.position = rpb_narrow(origin);
    node.precise.position = origin;
    uint64_t placed = 0;
    RPB_TRY(rpb_reader_place_triangles(builder->reader, builder->storage.indices.count / 3, 1,
                                       &placed));
    RPB_TRY(rpb_builder_end_mesh(builder, name));
    node.name = builder->storage.meshes.items[node.mesh].name;
    return rpb_builder_add_node(builder, &node);
}

size_t rpb_builder_value_width(const rpb_model_storage *storage, const rpb_model_channel *channel)
{
    if (channel->property != RPB_MODEL_WEIGHTS)
        return channel->property == RPB_MODEL_ROTATION ? 4 : 3;
    uint32_t mesh = storage->nodes.items[channel->node].mesh;
    return mesh == RPB_MODEL_NONE ? 0 : storage->meshes.items[mesh].morph_count;
}

size_t rpb_builder_value_count(const rpb_model_storage *storage, const rpb_model_channel *channel)
{
    return channel->key_count * rpb_builder_value_width(storage, channel) *
           (channel->interpolation == RPB_MODEL_CUBIC_SPLINE ? 3 : 1);
}

rpb_status rpb_builder_end_clip(rpb_builder *builder, rpb_span name, float duration)
{
    rpb_model_storage *storage = &builder->storage;
    RPB_RESERVE(builder->reader, storage->channels, 0);
    rpb_model_clip clip = {.duration = duration};
    for (size_t i = builder->first_channel; i < storage->channels.count; i++) {
        bool of_weights = storage->channels.items[i].property == RPB_MODEL_WEIGHTS;
        clip.morph_channel_count += of_weights;
        clip.channel_count += !of_weights;
    }
    RPB_TRY(rpb_builder_keep_name(builder, name, &clip.name));
    RPB_APPEND(builder->reader, storage->clips, clip);
    builder->first_channel = storage->channels.count;
    return RPB_OK;
}

static void point_clips_into_storage(rpb_model_storage *storage)
{
    const rpb_model_channel *channels = storage->channels.items;
    for (size_t i = 0; i < storage->clips.count; i++) {
        rpb_model_clip *clip = &storage->clips.items[i];
        clip->channels = channels;
        clip->morph_channels = channels + clip->channel_count;
        channels = clip->morph_channels + clip->morph_channel_count;
    }

    const float *keys = storage->keys.items;
    for (size_t i = 0; i < storage->channels.count; i++) {
        rpb_model_channel *channel = &storage->channels.items[i];
        channel->times = keys;
        channel->values = keys + channel->key_count;
        keys = channel->values + rpb_builder_value_count(storage, channel);
    }
}

static void point_meshes_into_storage(rpb_model_storage *storage, const uint32_t *originals)
{
    rpb_model_mesh next = {.vertices = storage->vertices.items,
                           .indices = storage->indices.items,
                           .surfaces = storage->surfaces.items,
                           .influences = storage->influences.items,
                           .morph_offsets = storage->morph_offsets.items,
                           .morph_weights = storage->morph_weights.items};
    for (size_t i = 0; i < storage->meshes.count; i++) {
        rpb_model_mesh *mesh = &storage->meshes.items[i];
        if (originals[i] != RPB_MODEL_NONE) mesh->original = &storage->meshes.items[originals[i]];
        const rpb_model_mesh *source = mesh->original ? mesh->original : &next;
        mesh->vertices = source->vertices;
        mesh->indices = source->indices;
        mesh->influences = mesh->influences_per_vertex ? source->influences : NULL;
        mesh->morph_offsets = mesh->morph_count ? source->morph_offsets : NULL;
        mesh->morph_weights = mesh->morph_count ? source->morph_weights : NULL;
        mesh->surfaces = next.surfaces;
        next.surfaces += mesh->surface_count;
        if (mesh->original) continue;
        next.vertices += mesh->vertex_count;
        next.indices += mesh->triangle_count * 3;
        next.influences += mesh->vertex_count * mesh->influences_per_vertex;
        next.morph_offsets += mesh->vertex_count * mesh->morph_count;
        next.morph_weights += mesh->morph_count;
    }
}

static void point_skins_into_storage(rpb_model_storage *storage)
{
    const rpb_model_joint *joints = storage->joints.items;
    for (size_t i = 0; i < storage->skins.count; i++) {
        storage->skins.items[i].joints = joints;
        joints += storage->skins.items[i].joint_count;
    }
}

rpb_status rpb_builder_finish(rpb_builder *builder, rpb_model **model)
{
    rpb_reader *reader = builder->reader;
    rpb_model_storage *storage = &builder->storage;
    // Even a mesh with no triangles, or a skin with no joints, gets pointers that are not NULL.
    RPB_RESERVE(reader, storage->joints, 0);
    RPB_RESERVE(reader, storage->vertices, 0);
    RPB_RESERVE(reader, storage->indices, 0);
    RPB_RESERVE(reader, storage->influences, 0);
    RPB_RESERVE(reader, storage->morph_offsets, 0);
    RPB_RESERVE(reader, storage->morph_weights, 0);
    RPB_RESERVE(reader, storage->surfaces, 0);
    owned_model *owned = rpb_allocate(&reader->allocator, 1, sizeof *owned);
    if (!owned) return rpb_fail_memory(reader);

    point_meshes_into_storage(storage, builder->originals.items);
    point_skins_into_storage(storage);
    point_clips_into_storage(storage);
    *owned = (owned_model){.model = {.meshes = storage->meshes.items,
                                     .mesh_count = storage->meshes.count,
                                     .nodes = storage->nodes.items,
                                     .node_count = storage->nodes.count,
                                     .clips = storage->clips.items,
                                     .clip_count = storage->clips.count,
                                     .skins = storage->skins.items,
                                     .skin_count = storage->skins.count},
                           .allocator = reader->allocator,
                           .storage = *storage};
    *storage = (rpb_model_storage){0};
    *model = &owned->model;
    return RPB_OK;
}

static void release_storage(const rpb_allocator *allocator, const rpb_model_storage *storage)
{
    RPB_RELEASE(allocator, storage->vertices);
    RPB_RELEASE(allocator, storage->indices);
    RPB_RELEASE(allocator, storage->surfaces);
    RPB_RELEASE(allocator, storage->meshes);
    RPB_RELEASE(allocator, storage->nodes);
    RPB_RELEASE(allocator, storage->influences);
    RPB_RELEASE(allocator, storage->morph_offsets);
    RPB_RELEASE(allocator, storage->morph_weights);
    RPB_RELEASE(allocator, storage->skins);
    RPB_RELEASE(allocator, storage->joints);
    RPB_RELEASE(allocator, storage->clips);
    RPB_RELEASE(allocator, storage->channels);
    RPB_RELEASE(allocator, storage->keys);
    rpb_names_release(allocator, &storage->names);
}

void rpb_builder_release(rpb_builder *builder)
{
    release_storage(&builder->reader->allocator, &builder->storage);
    RPB_RELEASE(&builder->reader->allocator, builder->originals);
}

void rpb_model_give_names(rpb_model *model, rpb_names *names)
{
    rpb_names_adopt(names, &((owned_model *)model)->storage.names);
}

void rpb_model_destroy(rpb_model *model)
{
    if (!model) return;
    owned_model *owned = (owned_model *)model;
    rpb_allocator allocator = owned->allocator;
    release_storage(&allocator, &owned->storage);
    rpb_release(&allocator, owned, 1, sizeof *owned);
}
