// The components that the host knows, and how those that scenes write are read.
#pragma once

#include "decentraland/protocol/camera_fields.h"
#include "decentraland/protocol/tween_fields.h"

typedef enum rpb_component {
    // Written by scenes.
    RPB_TRANSFORM,
    RPB_MESH_COLLIDER,
    RPB_GLTF_CONTAINER,
    RPB_RAYCAST,
    RPB_BILLBOARD,
    RPB_AVATAR_ATTACH,
    RPB_ANIMATOR,
    RPB_TWEEN,
    RPB_POINTER_EVENTS,
    RPB_TRIGGER_AREA,
    RPB_CAMERA_MODE_AREA,
    RPB_MAIN_CAMERA,
    RPB_VIRTUAL_CAMERA,
    // Written by the host. A scene may write or delete them too, which moves their timestamps on.
    RPB_RAYCAST_RESULT,
    RPB_LOADING_STATE,
    RPB_TWEEN_STATE,
    RPB_ENGINE_INFO,
    RPB_CANVAS_INFO,
    RPB_CAMERA_MODE,
    RPB_POINTER_LOCK,
    RPB_POINTER_INFO,
    RPB_REALM_INFO,
    RPB_WINDOW_IDLE, // Its id is the embedder's choice.
    RPB_COMPONENT_COUNT,
} rpb_component;

// These are sets that only grow, and so have no state to keep.
enum { RPB_TRIGGER_RESULT_ID = 1061, RPB_POINTER_RESULT_ID = 1063 };

enum {
    RPB_LAYER_POINTER = 1,
    RPB_LAYER_PHYSICS = 2,
    RPB_LAYER_PLAYER = 4,
    RPB_LAYER_MAIN_PLAYER = 8
};
enum { RPB_DEFAULT_LAYERS = RPB_LAYER_POINTER | RPB_LAYER_PHYSICS };

// `idle_id` is WindowIdle's, or 0. An id that is not known gives RPB_COMPONENT_COUNT.
rpb_component rpb_component_of(uint32_t id, uint32_t idle_id);
uint32_t rpb_component_id(rpb_component component, uint32_t idle_id);
const char *rpb_component_name(rpb_component component);

// NULL, or what is wrong with a component's bytes. Only bytes that pass are ever kept, so the
// readers below can then be given RPB_CHECKED for `fault`.
const char *rpb_component_check(rpb_component component, rpb_slice bytes);

#define RPB_CHECKED (&(const char *){NULL})

enum { RPB_TRANSFORM_BYTES = 44 };

typedef struct rpb_transform_component {
    rpb_trs local;
    uint32_t parent;
} rpb_transform_component;

rpb_transform_component rpb_read_transform(const uint8_t bytes[RPB_TRANSFORM_BYTES]);
void rpb_write_transform(uint8_t bytes[RPB_TRANSFORM_BYTES], rpb_transform_component transform);

// These enums have the numbers of their fields or values.
typedef enum rpb_mesh_collider_type {
    RPB_PRIMITIVE_BOX = 2,
    RPB_PRIMITIVE_SPHERE = 3,
    RPB_PRIMITIVE_CYLINDER = 4,
    RPB_PRIMITIVE_PLANE = 5,
} rpb_mesh_collider_type;

typedef struct rpb_mesh_collider {
    rpb_mesh_collider_type primitive;
    uint32_t layers;
    float radius_top, radius_bottom;
} rpb_mesh_collider;

rpb_mesh_collider rpb_read_mesh_collider(rpb_slice bytes, const char **fault);

typedef struct rpb_gltf_container {
    rpb_slice path;
    uint32_t visible_layers, invisible_layers;
} rpb_gltf_container;

rpb_gltf_container rpb_read_gltf_container(rpb_slice bytes, const char **fault);

typedef enum rpb_aim {
    RPB_AIM_GLOBAL_DIRECTION = 3,
    RPB_AIM_LOCAL_DIRECTION = 6,
    RPB_AIM_GLOBAL_TARGET = 7,
    RPB_AIM_TARGET_ENTITY = 10,
} rpb_aim;

enum { RPB_HIT_FIRST = 0, RPB_QUERY_ALL = 1, RPB_QUERY_NONE = 2 };

typedef struct rpb_raycast {
    bool has_timestamp, has_mask, is_continuous;
    uint32_t timestamp, mask, query;
    float max_distance;
    rpb_vec3 origin_offset;
    rpb_aim aim;
    rpb_vec3 vector;
    uint32_t target;
} rpb_raycast;

rpb_raycast rpb_read_raycast(rpb_slice bytes, const char **fault);

typedef struct rpb_billboard {
    uint32_t mode, target;
} rpb_billboard;

rpb_billboard rpb_read_billboard(rpb_slice bytes, const char **fault);

typedef struct rpb_avatar_attach {
    rpb_slice avatar; // Empty for the player.
    uint32_t anchor;
} rpb_avatar_attach;

rpb_avatar_attach rpb_read_avatar_attach(rpb_slice bytes, const char **fault);

typedef struct rpb_trigger_area {
    rpb_mesh_collider_type primitive; // A box or a sphere.
    uint32_t mask;
} rpb_trigger_area;

rpb_trigger_area rpb_read_trigger_area(rpb_slice bytes, const char **fault);

// One of an Animator's states.
typedef struct rpb_animator_state {
    rpb_slice clip;
    bool is_playing, loops, should_reset;
    float weight, speed;
} rpb_animator_state;

rpb_animator_state rpb_read_animator_state(const rpb_proto_fields *state);

typedef enum rpb_pointer_event {
    RPB_POINTER_UP = 0,
    RPB_POINTER_DOWN = 1,
    RPB_HOVER_ENTER = 2,
    RPB_HOVER_LEAVE = 3,
    RPB_PROXIMITY_ENTER = 4,
    RPB_PROXIMITY_LEAVE = 5,
} rpb_pointer_event;

typedef enum rpb_interaction { RPB_BY_CURSOR = 0, RPB_BY_PROXIMITY = 1 } rpb_interaction;

enum { RPB_ANY_BUTTON = 3 };

// One entry of PointerEvents. It is in reach if either distance is; one not given is negative.
typedef struct rpb_pointer_entry {
    uint32_t event, button, interaction, priority;
    float player_reach, camera_reach;
} rpb_pointer_entry;

// Moves on to the next entry of a component; false after the last.
bool rpb_next_pointer_entry(rpb_proto_fields *entries, rpb_pointer_entry *entry);
