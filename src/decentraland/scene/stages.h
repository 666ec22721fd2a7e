// The stages of a tick, in the order of ADR-148. host/tick.c runs them.
//
// Each does one small step, adds its cost to the scene's `work`, and can be taken again if it runs
// out of memory. That is what lets a tick stop anywhere and go on in a later frame.
#pragma once

#include "decentraland/scene/scene.h"

// Applies the message at the batch's offset, and moves past it.
rpb_status rpb_apply_message(rpb_dcl_scene *scene);

// Brings the root, the player, the embedder's camera and the avatars' capsules up to date.
rpb_status rpb_update_reserved(rpb_dcl_scene *scene);

// Takes the camera to the virtual camera that MainCamera names, if any. That is chosen before
// anything moves, and followed once the world matrices are known.
rpb_status rpb_choose_camera(rpb_dcl_scene *scene);
rpb_status rpb_follow_virtual_camera(rpb_dcl_scene *scene);

rpb_status rpb_update_camera_mode(rpb_dcl_scene *scene);
rpb_status rpb_update_pointer_info(rpb_dcl_scene *scene);

// Each of these takes one entity of a list.
rpb_status rpb_load_model(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_step_tween(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_follow_avatar(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_watch_target(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_spread_staleness(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_update_matrix(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_step_animator(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_remake_colliders(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_watch_trigger_area(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_watch_mode_area(rpb_dcl_scene *scene, rpb_entity *entity);
rpb_status rpb_weigh_nearness(rpb_dcl_scene *scene, rpb_entity *entity);

// These two take many entities at a time from their lists' cursors, for the core's batches.
rpb_status rpb_move_colliders(rpb_dcl_scene *scene);
rpb_status rpb_cast_rays(rpb_dcl_scene *scene);

// Turns presses, hovering and the proximity target into results.
rpb_status rpb_update_pointer(rpb_dcl_scene *scene);
