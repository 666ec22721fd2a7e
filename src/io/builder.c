// Builds and destroys models.
#include "io/builder.h"

#include "io/encoding.h"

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

rpb_status rpb_builder_end_surface(rpb_builder *builder, const float color[4])
{
    rpb_model_mesh *mesh = &builder->mesh;
    size_t triangles = (builder->storage.indices.count - builder->first_index) / 3;
    if (triangles == mesh->triangle_count) return RPB_OK;
    rpb_model_surface surface = {(uint32_t)mesh->triangle_count,
                                 (uint32_t)(triangles - mesh->triangle_count),
                                 {color[0], color[1], color[2], color[3]},
                                 {0}};
    RPB_APPEND(builder->reader, builder->storage.surfaces, surface);
    mesh->triangle_count = triangles;
    mesh->surface_count++;
    return RPB_OK;
}

// Writes a name as UTF-8 up to any NUL, with a terminator, and returns the size of that.
// With a NULL `out`, it only measures.
static size_t put_name(rpb_span name, char *out)
{
    const char *nul = memchr(name.at, '\0', rpb_span_size(name));
    if (nul) name.end = nul;
    size_t size = rpb_utf8_repair(name.at, rpb_span_size(name), out);
    if (out) out[size] = '\0';
    return size + 1;
}

rpb_status rpb_builder_end_mesh(rpb_builder *builder, rpb_span name)
{
    rpb_model_storage *storage = &builder->storage;
    RPB_TRY(rpb_builder_end_surface(builder, (const float[]){1, 1, 1, 1}));
    RPB_RESERVE(builder->reader, storage->mesh_names, put_name(name, NULL));
    storage->mesh_names.count +=
        put_name(name, storage->mesh_names.items + storage->mesh_names.count);

    builder->mesh.vertex_count = storage->vertices.count - builder->first_vertex;
    RPB_APPEND(builder->reader, storage->meshes, builder->mesh);
    builder->mesh = (rpb_model_mesh){0};
    builder->first_vertex = storage->vertices.count;
    builder->first_index = storage->indices.count;
    return RPB_OK;
}

rpb_model_node rpb_builder_plain_node(void)
{
    return (rpb_model_node){.parent = RPB_MODEL_NONE,
                            .mesh = RPB_MODEL_NONE,
                            .part = RPB_MODEL_NONE,
                            .transform = rpb_identity(),
                            .rotation = {0, 0, 0, 1},
                            .scale = {1, 1, 1}};
}

rpb_status rpb_builder_add_node(rpb_builder *builder, rpb_model_node node, rpb_span name)
{
    rpb_model_storage *storage = &builder->storage;
    RPB_TRY(rpb_builder_check_nodes(builder, 1));
    // The names may still move, so until the end this only says whether the node has its own.
    node.name = name.at ? "" : NULL;
    if (name.at) {
        RPB_RESERVE(builder->reader, storage->node_names, put_name(name, NULL));
        storage->node_names.count +=
            put_name(name, storage->node_names.items + storage->node_names.count);
    }
    RPB_APPEND(builder->reader, storage->nodes, node);
    return RPB_OK;
}

rpb_status rpb_builder_end_part(rpb_builder *builder, rpb_span name)
{
    rpb_model_node node = rpb_builder_plain_node();
    node.mesh = node.part = (uint32_t)builder->storage.meshes.count;
    uint64_t placed = 0;
    RPB_TRY(rpb_reader_place_triangles(builder->reader, builder->storage.indices.count / 3, 1,
                                       &placed));
    RPB_TRY(rpb_builder_end_mesh(builder, name));
    return rpb_builder_add_node(builder, node, name);
}

size_t rpb_builder_value_count(const rpb_model_channel *channel)
{
    return channel->key_count * (channel->property == RPB_MODEL_ROTATION ? 4 : 3) *
           (channel->interpolation == RPB_MODEL_CUBIC_SPLINE ? 3 : 1);
}

rpb_status rpb_builder_end_clip(rpb_builder *builder, rpb_span name, float duration)
{
    rpb_model_storage *storage = &builder->storage;
    RPB_RESERVE(builder->reader, storage->channels, 0);
    RPB_RESERVE(builder->reader, storage->clip_names, put_name(name, NULL));
    storage->clip_names.count +=
        put_name(name, storage->clip_names.items + storage->clip_names.count);

    rpb_model_clip clip = {.duration = duration,
                           .channel_count = storage->channels.count - builder->first_channel};
    RPB_APPEND(builder->reader, storage->clips, clip);
    builder->first_channel = storage->channels.count;
    return RPB_OK;
}

static void point_clips_into_storage(rpb_model_storage *storage)
{
    rpb_model_clip next = {.name = storage->clip_names.items, .channels = storage->channels.items};
    for (size_t i = 0; i < storage->clips.count; i++) {
        rpb_model_clip *clip = &storage->clips.items[i];
        clip->name = next.name;
        clip->channels = next.channels;
        next.name += strlen(next.name) + 1;
        next.channels += clip->channel_count;
    }

    const float *keys = storage->keys.items;
    for (size_t i = 0; i < storage->channels.count; i++) {
        rpb_model_channel *channel = &storage->channels.items[i];
        channel->times = keys;
        channel->values = keys + channel->key_count;
        keys = channel->values + rpb_builder_value_count(channel);
    }
}

static void point_into_storage(rpb_model_storage *storage)
{
    rpb_model_mesh next = {.name = storage->mesh_names.items,
                           .vertices = storage->vertices.items,
                           .indices = storage->indices.items,
                           .surfaces = storage->surfaces.items};
    for (size_t i = 0; i < storage->meshes.count; i++) {
        rpb_model_mesh *mesh = &storage->meshes.items[i];
        mesh->name = next.name;
        mesh->vertices = next.vertices;
        mesh->indices = next.indices;
        mesh->surfaces = next.surfaces;
        next.name += strlen(next.name) + 1;
        next.vertices += mesh->vertex_count;
        next.indices += mesh->triangle_count * 3;
        next.surfaces += mesh->surface_count;
    }

    const char *name = "", *next_name = storage->node_names.items;
    for (size_t i = 0; i < storage->nodes.count; i++) {
        if (storage->nodes.items[i].name) {
            name = next_name;
            next_name += strlen(name) + 1;
        }
        storage->nodes.items[i].name = name;
    }
}

rpb_status rpb_builder_finish(rpb_builder *builder, rpb_model **model)
{
    rpb_reader *reader = builder->reader;
    rpb_model_storage *storage = &builder->storage;
    // Even a mesh with no triangles gets pointers that are not NULL.
    RPB_RESERVE(reader, storage->vertices, 0);
    RPB_RESERVE(reader, storage->indices, 0);
    RPB_RESERVE(reader, storage->surfaces, 0);
    owned_model *owned = rpb_allocate(&reader->allocator, 1, sizeof *owned);
    if (!owned) return rpb_fail_memory(reader);

    point_into_storage(storage);
    point_clips_into_storage(storage);
    *owned = (owned_model){.model = {.struct_size = sizeof owned->model,
                                     .meshes = storage->meshes.items,
                                     .mesh_count = storage->meshes.count,
                                     .nodes = storage->nodes.items,
                                     .node_count = storage->nodes.count,
                                     .clips = storage->clips.items,
                                     .clip_count = storage->clips.count},
                           .allocator = reader->allocator,
                           .storage = *storage};
    *builder = (rpb_builder){.reader = reader};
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
    RPB_RELEASE(allocator, storage->mesh_names);
    RPB_RELEASE(allocator, storage->node_names);
    RPB_RELEASE(allocator, storage->clips);
    RPB_RELEASE(allocator, storage->channels);
    RPB_RELEASE(allocator, storage->keys);
    RPB_RELEASE(allocator, storage->clip_names);
}

void rpb_builder_release(rpb_builder *builder)
{
    release_storage(&builder->reader->allocator, &builder->storage);
}

void rpb_model_destroy(rpb_model *model)
{
    if (!model) return;
    owned_model *owned = (owned_model *)model;
    rpb_allocator allocator = owned->allocator;
    release_storage(&allocator, &owned->storage);
    rpb_release(&allocator, owned, 1, sizeof *owned);
}
