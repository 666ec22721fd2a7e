// Writes CameraMode: that of a virtual camera, or of a CameraModeArea, or else the embedder's.
#include "decentraland/scene/entities.h"
#include "decentraland/scene/stages.h"
#include "decentraland/scene/state.h"
#include "decentraland/scene/volume.h"

static rpb_camera_mode_area area_of(const rpb_entity *entity)
{
    return rpb_read_camera_mode_area(rpb_bytes_of(entity, RPB_CAMERA_MODE_AREA), RPB_CHECKED);
}

static bool is_the_player(void *context, size_t ray_index, uint64_t id, uint32_t part)
{
    (void)context;
    (void)ray_index;
    (void)part;
    return id == RPB_PLAYER_COLLIDER;
}

// The box takes its entity's position and rotation, but no scale.
static bool holds_the_player(const rpb_dcl_scene *scene, const rpb_entity *entity, rpb_vec3 size)
{
    const rpb_cast_options options = {.predicate = is_the_player};
    rpb_dmat linear = rpb_rotation_matrix(entity->world.rotation, rpb_widen(size));
    rpb_probe probe;
    rpb_hit hit;
    return rpb_area_probe(scene, RPB_PRIMITIVE_BOX, &linear, entity->world.position, &probe) &&
           rpb_overlap(scene->world, &probe, RPB_LAYER_MAIN_PLAYER, &options, &hit, 1) > 0 &&
           (hit.flags & RPB_HIT_OVERLAP) != 0;
}

rpb_status rpb_watch_mode_area(rpb_dcl_scene *scene, rpb_entity *entity)
{
    rpb_camera_mode_area area = area_of(entity);
    scene->work++;
    if (area.mode > RPB_DCL_CINEMATIC || !holds_the_player(scene, entity, area.size)) {
        entity->entry_serial = 0;
        return RPB_OK;
    }
    if (entity->entry_serial == 0) entity->entry_serial = ++scene->entry_serial;
    if (!scene->mode_area || entity->entry_serial > scene->mode_area->entry_serial)
        scene->mode_area = entity;
    return RPB_OK;
}

rpb_status rpb_update_camera_mode(rpb_dcl_scene *scene)
{
    uint32_t mode = scene->mode_area ? area_of(scene->mode_area).mode : scene->host->camera.mode;
    if (scene->shot.entity != 0) mode = RPB_DCL_CINEMATIC;
    uint8_t bytes[RPB_MOST_SCALAR_BYTES];
    rpb_status status = rpb_state_update(scene, rpb_entity_find(scene, RPB_CAMERA), RPB_CAMERA_MODE,
                                         bytes, rpb_put_integer(bytes, 1, mode));
    if (status == RPB_OK) scene->mode_area = NULL;
    return status;
}
