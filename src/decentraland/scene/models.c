// Gives an entity the model that its GltfContainer names, and reports how that stands.
#include "decentraland/scene/assets.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"

// What one placement counts against the limit on colliders. An animator keeps every node.
static size_t weight_of(const rpb_asset *asset)
{
    return asset->is_animated ? asset->model->node_count : asset->part_count;
}

void rpb_drop_model(rpb_dcl_scene *scene, rpb_entity *entity)
{
    if (entity->asset) entity->asset->users--;
    if (entity->asset && entity->shows_asset) scene->collider_count -= weight_of(entity->asset);
    if (entity->animator) rpb_animator_destroy(entity->animator);
    entity->asset = NULL;
    entity->animator = NULL;
    entity->shows_asset = false;
}

static void hide_asset(rpb_dcl_scene *scene, rpb_entity *entity)
{
    if (entity->shows_asset) rpb_enlist(scene, RPB_LIST_RESHAPED, entity);
    rpb_unlist(scene, RPB_LIST_ANIMATED, entity);
    rpb_drop_model(scene, entity);
}

// Returns RPB_ERROR_LIMIT if its colliders would be too many.
static rpb_status show_asset(rpb_dcl_scene *scene, rpb_entity *entity)
{
    const rpb_asset *asset = entity->asset;
    if (!entity->shows_asset) {
        if (scene->collider_count + weight_of(asset) > scene->options.max_colliders)
            return RPB_ERROR_LIMIT;
        if (asset->is_animated) {
            entity->animator = rpb_animator_create(asset->model, scene->allocator);
            if (!entity->animator) return RPB_ERROR_OUT_OF_MEMORY;
            entity->animator_is_new = true;
            entity->animator_has_run = false;
            rpb_enlist(scene, RPB_LIST_ANIMATED, entity);
        }
        scene->collider_count += weight_of(asset);
        entity->shows_asset = true;
    }
    rpb_enlist(scene, RPB_LIST_RESHAPED, entity);
    return RPB_OK;
}

// Sets `*refusal` if it is the host, and not the loader, that turns the model down.
static rpb_status find_model(rpb_dcl_scene *scene, rpb_entity *entity, rpb_dcl_loading *state,
                             const char **refusal)
{
    rpb_slice path =
        rpb_read_gltf_container(rpb_bytes_of(entity, RPB_GLTF_CONTAINER), RPB_CHECKED).path;
    if (!entity->asset || !rpb_asset_is_at(entity->asset, path)) {
        hide_asset(scene, entity);
        rpb_status status = rpb_asset_claim(scene, path, &entity->asset, state, refusal);
        if (!entity->asset) return status;
    }
    rpb_status status = rpb_asset_poll(scene, entity->asset);
    *refusal = NULL;
    *state = entity->asset->state;
    if (*state == RPB_DCL_LOADED) status = show_asset(scene, entity);
    if (status != RPB_ERROR_LIMIT) return status;
    *state = RPB_DCL_FAILED;
    *refusal = "the scene has too many colliders";
    return RPB_OK;
}

rpb_status rpb_load_model(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_dcl_loading state = RPB_DCL_NOT_FOUND;
    const char *refusal = NULL;
    rpb_status status;
    scene->work++;
    if (rpb_has(entity, RPB_GLTF_CONTAINER)) {
        // Tick 0 waits for its models, so it has nothing to say until they have come.
        status = find_model(scene, entity, &state, &refusal);
        if (status != RPB_OK || (state == RPB_DCL_LOADING && scene->tick == 0)) return status;
        uint8_t bytes[RPB_MOST_SCALAR_BYTES];
        status = rpb_state_update(scene, entity, RPB_LOADING_STATE, bytes,
                                  rpb_put_integer(bytes, 1, state));
    } else {
        hide_asset(scene, entity);
        status = rpb_state_delete(scene, entity, RPB_LOADING_STATE);
    }
    if (status != RPB_OK) return status;
    if (refusal) rpb_dcl_warn(scene, &entity->id, "GltfContainer", refusal);
    if (state != RPB_DCL_LOADING) rpb_unlist(scene, RPB_LIST_LOADING, entity);
    return RPB_OK;
}
