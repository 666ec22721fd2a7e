// The last-write-wins state that a scene and the host share (ADR-117), and the host's writes to it.
// After a failure, nothing has changed and nothing has been sent.
#pragma once

#include "decentraland/scene/scene.h"

// How many more bytes the state would take with a write.
size_t rpb_state_growth(const rpb_crdt_value *kept, rpb_crdt_write write);

rpb_status rpb_state_keep(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                          rpb_crdt_write write);

// Tells the scene what is kept, after its write lost. Once a tick is enough.
rpb_status rpb_state_correct(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component);

// Writes a component one timestamp on, and tells the scene.
rpb_status rpb_state_put(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                         rpb_slice bytes);

// The same, but only if that changes it; and a deletion, only if it is present.
rpb_status rpb_state_update(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component,
                            const uint8_t *start, const uint8_t *end);
rpb_status rpb_state_delete(rpb_dcl_scene *scene, rpb_entity *entity, rpb_component component);

// rpb_state_update, for a Transform. It tells the scene, and moves nothing.
rpb_status rpb_state_update_transform(rpb_dcl_scene *scene, rpb_entity *entity,
                                      rpb_transform_component transform);

// Puts the player or the camera somewhere, and tells the scene. This also undoes whatever the scene
// wrote there.
rpb_status rpb_state_place(rpb_dcl_scene *scene, rpb_entity *entity, rpb_trs pose);

// Adds to a set of the scene's, which the host does not keep.
rpb_status rpb_state_append(rpb_dcl_scene *scene, uint32_t entity, uint32_t component_id,
                            rpb_slice bytes);

// Frees all of an entity's values.
void rpb_state_drop(rpb_dcl_scene *scene, rpb_entity *entity);
