// An entity, and the lists by which a tick visits only those that need it.
#pragma once

#include "core/base/rotation.h"
#include "decentraland/protocol/components.h"
#include "decentraland/protocol/crdt.h"
#include "decentraland/scene/animator.h"
#include "decentraland/scene/tween.h"

enum { RPB_ROOT = 0, RPB_PLAYER = 1, RPB_CAMERA = 2, RPB_RESERVED_ENTITIES = 512 };

typedef enum rpb_list_kind {
    RPB_LIST_LOADING,    // Its model has changed, or is awaited.
    RPB_LIST_TWEENING,   // It has a Tween that is running or new.
    RPB_LIST_ATTACHED,   // It has an AvatarAttach, or has just lost one.
    RPB_LIST_BILLBOARDS, // It has a Billboard.
    RPB_LIST_STALE,      // Its world matrix is out of date.
    RPB_LIST_ANIMATED,   // Its model has clips that move colliders.
    RPB_LIST_RESHAPED,   // Its colliders must be made afresh.
    RPB_LIST_MOVED,      // Its colliders must follow it.
    RPB_LIST_UNSETTLED,  // Its model has lately been added or moved.
    RPB_LIST_TRIGGERS,   // It has a TriggerArea, or has just lost one.
    RPB_LIST_MODE_AREAS, // It has a CameraModeArea.
    RPB_LIST_PROXIMITY,  // Its PointerEvents may have an entry for proximity.
    RPB_LIST_CASTING,    // It has a Raycast that is continuous or new.
    RPB_LIST_COUNT,
    RPB_LIST_SIBLINGS = RPB_LIST_COUNT, // Kept by their parent, and not by the scene.
} rpb_list_kind;

typedef struct rpb_entity rpb_entity;

typedef struct rpb_entity_list {
    rpb_entity *first, *last;
    rpb_entity *cursor; // Where a visit has got to. It moves on if that entity leaves the list.
} rpb_entity_list;

// Where an entity is in its scene.
typedef struct rpb_world_matrix {
    rpb_dmat linear;
    rpb_dvec position;
    rpb_dquat rotation; // Unit; of the rotations alone, for where the scales leave no direction.
} rpb_world_matrix;

// An entity or an avatar that is in a TriggerArea, as it was last seen.
typedef struct rpb_occupant {
    uint32_t entity, layers;
    rpb_trs local;
} rpb_occupant;

typedef struct rpb_occupants {
    rpb_occupant *items;
    size_t count, capacity;
} rpb_occupants;

// The most bytes of a TriggerAreaResult. Each occupant of an area counts as that much state, since
// each brings one in every reply.
enum { RPB_OCCUPANT_BYTES = 160 };

typedef enum rpb_facing {
    RPB_FACING_NOTHING, // It has its Transform's rotation.
    RPB_FACING_TARGET,
    RPB_FACING_HELD, // Its target has gone, and it keeps the turn that it had.
} rpb_facing;

struct rpb_entity {
    uint32_t id;
    uint32_t lists; // A bit for each that it is in.
    struct {
        rpb_entity *previous, *next;
    } links[RPB_LIST_COUNT + 1];
    rpb_entity *other_version; // The next with the same number.
    rpb_crdt_value *values[RPB_COMPONENT_COUNT];

    rpb_transform_component transform;
    rpb_entity *parent; // NULL for the root, and for a parent that was deleted.
    rpb_entity_list children;
    uint64_t parent_serial;   // When it took that parent.
    rpb_entity *climbed_from; // Only while matrices are worked out.
    rpb_world_matrix world;

    bool is_attached; // To an avatar, at `anchor`.
    rpb_trs anchor;
    rpb_facing facing;
    rpb_dvec faced_position;  // What its Billboard faces.
    rpb_dquat faced_rotation; // The target's; or once that is held, its own in its parent's axes.
    rpb_quat held_over;       // Its Transform's rotation when it last had a target.
    bool tween_is_new;
    rpb_tween_progress tween;

    bool has_primitive;   // In the world.
    bool matrix_changed;  // Since its colliders were last placed.
    bool animator_is_new; // The component, since the animator last saw it.
    bool animator_has_run;
    struct rpb_asset *asset;
    bool shows_asset; // It is loaded, and counted against the limit on colliders.
    rpb_animator *animator;
    uint64_t triangle_count; // Of its colliders that are on some layer.
    uint32_t unsettled_in;   // The tick in which they were last added or moved.

    rpb_occupants occupants; // Of its TriggerArea, in order of entity.
    uint64_t entry_serial;   // When the player entered its CameraModeArea; 0 while outside.
};

static inline bool rpb_is_listed(const rpb_entity *entity, rpb_list_kind kind)
{
    return entity->lists >> kind & 1;
}

// Appends an entity, unless it is there already.
static inline void rpb_list_add(rpb_entity_list *list, rpb_list_kind kind, rpb_entity *entity)
{
    if (rpb_is_listed(entity, kind)) return;
    entity->lists |= 1u << kind;
    entity->links[kind].previous = list->last;
    entity->links[kind].next = NULL;
    *(list->last ? &list->last->links[kind].next : &list->first) = entity;
    list->last = entity;
}

// Removes an entity, if it is there.
static inline void rpb_list_remove(rpb_entity_list *list, rpb_list_kind kind, rpb_entity *entity)
{
    if (!rpb_is_listed(entity, kind)) return;
    rpb_entity *previous = entity->links[kind].previous, *next = entity->links[kind].next;
    entity->lists &= ~(1u << kind);
    *(previous ? &previous->links[kind].next : &list->first) = next;
    *(next ? &next->links[kind].previous : &list->last) = previous;
    if (list->cursor == entity) list->cursor = next;
}

// For structs of numbers with no padding, where a change of any bit counts as a move.
#define RPB_SAME_BITS(a, b) rpb_same_bytes(&(a), &(b), sizeof(a))

static inline bool rpb_same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

static inline bool rpb_has(const rpb_entity *entity, rpb_component component)
{
    return entity->values[component] && entity->values[component]->is_present;
}

// Whether the scene has made it, and has not just named it as a parent.
static inline bool rpb_exists(const rpb_entity *entity)
{
    for (rpb_component component = 0; entity && component < RPB_COMPONENT_COUNT; component++)
        if (rpb_has(entity, component)) return true;
    return false;
}

// An entity on an avatar has no use for its parent.
static inline rpb_entity *rpb_parent_in_force(const rpb_entity *entity)
{
    return entity->is_attached ? NULL : entity->parent;
}

// The component must be present.
static inline rpb_slice rpb_bytes_of(const rpb_entity *entity, rpb_component component)
{
    return (rpb_slice){entity->values[component]->data, entity->values[component]->size};
}

static inline rpb_transform_component rpb_no_transform(void)
{
    return (rpb_transform_component){{{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, RPB_ROOT};
}
