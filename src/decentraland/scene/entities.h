// A scene's entities: finding them by id, making them and retiring them.
#pragma once

#include "decentraland/scene/scene.h"

// NULL if it has never been named, or is retired.
rpb_entity *rpb_entity_find(const rpb_dcl_scene *scene, uint32_t id);

// Finds an entity or makes it. Gives NULL and RPB_OK if it is retired.
rpb_status rpb_entity_claim(rpb_dcl_scene *scene, uint32_t id, rpb_entity **entity);

// Deletes an entity and its older versions, for good. A reserved one is reported, and refused.
rpb_status rpb_entity_retire(rpb_dcl_scene *scene, uint32_t id);

// Frees them all, as a scene ends.
void rpb_entities_free(rpb_dcl_scene *scene);

// `parent` may be NULL.
void rpb_entity_set_parent(rpb_dcl_scene *scene, rpb_entity *entity, rpb_entity *parent);
