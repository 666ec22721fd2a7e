// What a Decentraland scene is made of.
#pragma once

#include "core/base/memory.h"
#include "decentraland/scene/entity.h"
#include "decentraland/scene/host_state.h"

typedef struct rpb_buffer {
    uint8_t *data;
    size_t size, capacity;
} rpb_buffer;

typedef struct rpb_message_batch {
    struct rpb_message_batch *next;
    size_t size;
    uint8_t data[];
} rpb_message_batch;

// The entities that share one number.
typedef struct rpb_versions {
    rpb_entity *live;
    uint32_t first_unretired;
} rpb_versions;

// What the pointer is on, or what the player is near.
typedef struct rpb_pointing {
    rpb_interaction interaction;
    const rpb_entity *entity; // NULL unless it is one of this scene's that has PointerEvents.
    rpb_ray ray;
    rpb_hit hit;
    double player_distance, camera_distance; // To the hit.
} rpb_pointing;

// What the pointer was last on, or the player near, and the buttons of its entries in reach.
typedef struct rpb_focus {
    uint32_t entering, leaving;
    rpb_ray ray;
    rpb_hit hit;
} rpb_focus;

// The virtual camera that is in use, and the transition towards it.
typedef struct rpb_camera_shot {
    uint32_t entity; // 0 while the embedder's camera is in use.
    bool is_new;     // Its transition has yet to start.
    bool is_due;     // The camera has yet to follow it in this tick.
    float field_of_view;
    rpb_trs from;
    double start_time, seconds;
} rpb_camera_shot;

// What says when to optimise a scene's world.
typedef struct rpb_settling {
    uint64_t triangle_count; // That rays can hit.
    uint64_t rested_count;   // Triangles that have come to rest since it was last optimised.
    size_t added_count;      // Colliders added since then.
    uint32_t rest;           // The ticks for which an entity must be still. It doubles each time.
} rpb_settling;

typedef struct rpb_asset rpb_asset;

struct rpb_dcl_scene {
    rpb_dcl_host *host;
    const rpb_allocator *allocator;
    rpb_dcl_scene_options options; // With its defaults filled in, and its own copy of the parcels.
    uint64_t serial;
    double distance; // From the player, squared.

    // The tick in progress is that of the first batch.
    rpb_message_batch *batches, *last_batch;
    size_t batch_count, batch_offset;
    uint64_t waiting_bytes;
    uint32_t tick, stage, facing_rounds;
    bool stage_has_begun;
    uint64_t first_frame;
    double first_time, last_time, tick_seconds;
    uint64_t allowance, work, clock_start; // Of this frame.
    rpb_buffer reply, scratch;

    rpb_versions *numbers;
    size_t number_capacity;
    uint32_t entity_count;
    uint64_t state_bytes, parent_serial;
    rpb_entity_list lists[RPB_LIST_COUNT];

    rpb_world *world;
    size_t collider_count, avatar_count;
    rpb_settling settling;
    rpb_asset *assets;
    uint32_t asset_count;
    rpb_hit *hits;
    size_t hit_capacity;
    rpb_move *moves;
    size_t move_capacity;

    rpb_camera_shot shot;
    uint64_t entry_serial;       // Counts the player's entries into CameraModeAreas.
    const rpb_entity *mode_area; // The one entered last, of those seen so far in this tick.
    bool was_on_screen;          // The pointer, in the last tick, at these pixels.
    float screen_x, screen_y;

    // Only for TriggerAreas.
    rpb_occupants guests;  // Other people's avatars, in the order of their capsules.
    rpb_occupants sighted; // In the area that is being looked at.
    uint32_t trigger_timestamp;

    uint64_t next_press;
    uint32_t pointer_timestamp; // Of the last event sent.
    rpb_focus hovered, approached;
    rpb_pointing nearby; // The best proximity target so far in this tick, with its priority.
    int64_t nearby_priority;
};

// Colliders take their entity's id. A MeshCollider is part 0, and node n of a model part n + 1.
// The player's capsule has this id, and other avatars' follow it.
#define RPB_PLAYER_COLLIDER ((uint64_t)1 << 32)

static inline void rpb_enlist(rpb_dcl_scene *scene, rpb_list_kind kind, rpb_entity *entity)
{
    rpb_list_add(&scene->lists[kind], kind, entity);
}

static inline void rpb_unlist(rpb_dcl_scene *scene, rpb_list_kind kind, rpb_entity *entity)
{
    rpb_list_remove(&scene->lists[kind], kind, entity);
}

// From the world's coordinates to a scene's.
static inline rpb_dvec rpb_into_scene(const rpb_dcl_scene *scene, double x, double y, double z)
{
    return (rpb_dvec){x - 16.0 * scene->options.base.x, y, z - 16.0 * scene->options.base.y};
}

static inline rpb_trs rpb_pose_in_scene(const rpb_dcl_scene *scene, const rpb_dcl_pose *pose)
{
    return (rpb_trs){
        rpb_narrow(rpb_into_scene(scene, pose->x, pose->y, pose->z)), pose->rotation, {1, 1, 1}};
}

// Until the embedder has set one, it is at the scene's origin.
static inline rpb_trs rpb_embedders_camera(const rpb_dcl_scene *scene)
{
    const rpb_dcl_host *host = scene->host;
    return host->has_camera ? rpb_pose_in_scene(scene, &host->camera.pose)
                            : rpb_no_transform().local;
}

static inline rpb_cast_options rpb_dcl_cast_options(const rpb_dcl_scene *scene)
{
    return (rpb_cast_options){.cull_back_faces = !scene->host->options.hit_back_faces};
}

// Makes room for `size` more bytes, and returns where they go; or NULL.
static inline uint8_t *rpb_buffer_reserve(const rpb_dcl_scene *scene, rpb_buffer *buffer,
                                          size_t size)
{
    uint8_t *data =
        rpb_grow(scene->allocator, buffer->data, &buffer->capacity, buffer->size + size, 1);
    if (!data) return NULL;
    buffer->data = data;
    return data + buffer->size;
}

// Makes room for `count` in all.
static inline bool rpb_occupants_reserve(const rpb_dcl_scene *scene, rpb_occupants *list,
                                         size_t count)
{
    if (count <= list->capacity) return true;
    rpb_occupant *items =
        rpb_grow(scene->allocator, list->items, &list->capacity, count, sizeof *items);
    if (items) list->items = items;
    return items != NULL;
}

static inline void rpb_occupants_free(const rpb_dcl_scene *scene, rpb_occupants *list)
{
    rpb_release(scene->allocator, list->items, list->capacity, sizeof *list->items);
    *list = (rpb_occupants){0};
}

// The quota that a scene has used in this frame.
static inline uint64_t rpb_quota_spent(const rpb_dcl_scene *scene)
{
    const rpb_dcl_host_options *options = &scene->host->options;
    return options->clock ? options->clock(options->context) - scene->clock_start : scene->work;
}

// A scene always gets one step, however coarse the clock.
static inline bool rpb_quota_is_left(const rpb_dcl_scene *scene)
{
    return scene->work == 0 || rpb_quota_spent(scene) < scene->allowance;
}

// Reports "tick T: entity E: subject: cause".
void rpb_dcl_warn(const rpb_dcl_scene *scene, const uint32_t *entity, const char *subject,
                  const char *cause);
