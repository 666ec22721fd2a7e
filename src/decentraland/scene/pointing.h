// Which entries of PointerEvents hear the pointer, or the player who is near.
#pragma once

#include "decentraland/scene/scene.h"

// The entity's entries, for rpb_next_pointer_entry. It may be NULL, or have none.
rpb_proto_fields rpb_pointer_entries(const rpb_entity *entity, const char **fault);

// A bit for each button that has an entry of its interaction for an event, within reach.
uint32_t rpb_buttons_in_reach(const rpb_pointing *at, rpb_pointer_event event);

enum { RPB_NOT_HEARD = -1 };

// The highest priority of the entries in reach that take a press, or RPB_NOT_HEARD.
int64_t rpb_press_priority(const rpb_pointing *at, rpb_pointer_event event, uint32_t button);

// The same, of the entries for any event.
int64_t rpb_highest_priority(const rpb_pointing *at);

// From the player's feet or the camera, as `entity` says.
double rpb_distance_from(const rpb_dcl_scene *scene, uint32_t entity, rpb_vec3 point);

// The pointer's ray, in a scene's coordinates.
rpb_ray rpb_pointer_ray(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer, float reach);

// Whether the ray hits another scene short of `distance`.
bool rpb_is_hidden_by_a_neighbour(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer,
                                  float distance);
