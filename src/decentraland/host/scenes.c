// Makes and frees a scene, and queues its batches.
#include "decentraland/host/scenes.h"

#include "decentraland/scene/assets.h"
#include "decentraland/scene/entities.h"

// Batches are allocated in units of their header, which aligns them.
static size_t batch_units(size_t size)
{
    return 2 + size / sizeof(rpb_message_batch);
}

void rpb_message_batch_free(const rpb_dcl_scene *scene, rpb_message_batch *batch)
{
    rpb_release(scene->allocator, batch, batch_units(batch->size), sizeof *batch);
}

static rpb_status queue_batch(rpb_dcl_scene *scene, const void *bytes, size_t size)
{
    if (!bytes && size > 0) return RPB_ERROR_NULL;
    if (size > scene->options.max_batch_bytes - scene->waiting_bytes) return RPB_ERROR_LIMIT;
    rpb_message_batch *batch = rpb_allocate(scene->allocator, batch_units(size), sizeof *batch);
    if (!batch) return RPB_ERROR_OUT_OF_MEMORY;
    *batch = (rpb_message_batch){.size = size};
    if (size > 0) memcpy(batch->data, bytes, size);
    *(scene->batches ? &scene->last_batch->next : &scene->batches) = batch;
    scene->last_batch = batch;
    scene->batch_count++;
    return RPB_OK;
}

rpb_status rpb_dcl_scene_receive(rpb_dcl_scene *scene, const void *batch, size_t size)
{
    rpb_status status = scene ? queue_batch(scene, batch, size) : RPB_ERROR_NULL;
    if (status == RPB_OK) scene->waiting_bytes += size;
    return status;
}

size_t rpb_dcl_scene_pending(const rpb_dcl_scene *scene)
{
    return scene ? scene->batch_count : 0;
}

const rpb_world *rpb_dcl_scene_world(const rpb_dcl_scene *scene)
{
    return scene ? scene->world : NULL;
}

static rpb_dcl_scene_options with_defaults(rpb_dcl_scene_options options)
{
    if (options.quota == 0) options.quota = 10000;
    if (options.max_entities == 0) options.max_entities = 1 << 18;
    if (options.max_models == 0) options.max_models = 4096;
    if (options.max_colliders == 0) options.max_colliders = 1 << 20;
    if (options.max_colliders > RPB_MAX_COLLIDERS / 2)
        options.max_colliders = RPB_MAX_COLLIDERS / 2;
    if (options.max_batch_bytes == 0) options.max_batch_bytes = 64 << 20;
    if (options.max_state_bytes == 0) options.max_state_bytes = 256 << 20;
    options.parcels = NULL;
    options.parcel_count = options.parcel_count ? options.parcel_count : 1;
    return options;
}

static rpb_status set_up(rpb_dcl_scene *scene, const rpb_dcl_scene_options *given)
{
    size_t count = scene->options.parcel_count;
    rpb_dcl_parcel *parcels = rpb_allocate(scene->allocator, count, sizeof *parcels);
    if (!parcels) return RPB_ERROR_OUT_OF_MEMORY;
    scene->options.parcels = memcpy(parcels, given->parcel_count ? given->parcels : &given->base,
                                    count * sizeof *parcels);

    rpb_world_options world_options = {.allocator = scene->allocator,
                                       .isa = scene->host->options.isa};
    rpb_status status = rpb_world_create(&world_options, &scene->world);
    rpb_entity *entity;
    for (uint32_t id = RPB_ROOT; id <= RPB_CAMERA && status == RPB_OK; id++)
        status = rpb_entity_claim(scene, id, &entity);
    if (status != RPB_OK) return status;
    return queue_batch(scene, given->initial_state, given->initial_state_size);
}

rpb_status rpb_dcl_scene_create(rpb_dcl_host *host, const rpb_dcl_scene_options *options,
                                rpb_dcl_scene **scene)
{
    const rpb_dcl_scene_options defaults = {0};
    if (!scene) return RPB_ERROR_NULL;
    *scene = NULL;
    if (!options) options = &defaults;
    if (!host || (!options->parcels && options->parcel_count > 0)) return RPB_ERROR_NULL;

    rpb_dcl_scene **scenes = rpb_grow(&host->allocator, host->scenes, &host->scene_capacity,
                                      host->scene_count + 1, sizeof(rpb_dcl_scene *));
    if (!scenes) return RPB_ERROR_OUT_OF_MEMORY;
    host->scenes = scenes;
    rpb_dcl_scene *made = rpb_allocate(&host->allocator, 1, sizeof *made);
    if (!made) return RPB_ERROR_OUT_OF_MEMORY;
    *made = (rpb_dcl_scene){.host = host,
                            .allocator = &host->allocator,
                            .options = with_defaults(*options),
                            .serial = host->scenes_made++,
                            .first_frame = host->frame + 1,
                            .next_press = host->press_count};
    host->scenes[host->scene_count++] = made;
    rpb_status status = set_up(made, options);
    if (status == RPB_OK) *scene = made;
    if (status != RPB_OK) rpb_dcl_scene_destroy(made);
    return status;
}

void rpb_dcl_scene_destroy(rpb_dcl_scene *scene)
{
    if (!scene) return;
    rpb_dcl_host *host = scene->host;
    for (size_t i = 0; i < host->scene_count; i++)
        if (host->scenes[i] == scene) host->scenes[i] = host->scenes[--host->scene_count];

    for (rpb_message_batch *batch = scene->batches, *next; batch; batch = next) {
        next = batch->next;
        rpb_message_batch_free(scene, batch);
    }
    rpb_entities_free(scene);
    rpb_assets_free(scene);
    rpb_world_destroy(scene->world);
    rpb_occupants_free(scene, &scene->guests);
    rpb_occupants_free(scene, &scene->sighted);
    const rpb_allocator *allocator = scene->allocator;
    rpb_release(allocator, scene->reply.data, scene->reply.capacity, 1);
    rpb_release(allocator, scene->scratch.data, scene->scratch.capacity, 1);
    rpb_release(allocator, scene->hits, scene->hit_capacity, sizeof *scene->hits);
    rpb_release(allocator, scene->moves, scene->move_capacity, sizeof *scene->moves);
    rpb_release(allocator, scene->options.parcels, scene->options.parcel_count,
                sizeof(rpb_dcl_parcel));
    rpb_release(allocator, scene, 1, sizeof *scene);
}
