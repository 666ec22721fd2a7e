// A figure is the parts of one id: skins, of which the lowest carries the pose, and colliders that
// are attached to its joints. These find them in a world that has an id map.
#pragma once

#include "core/shape/skin_view.h"
#include "core/world/world.h"

// NULL if there is none.
static inline const rpb_record *rpb_world_find(const rpb_world *world, rpb_key key)
{
    rpb_ref ref = rpb_id_map_find(&world->ids, key);
    return ref ? rpb_store_read(&world->store, ref) : NULL;
}

// Goes through an id's parts in no set order.
typedef struct rpb_parts {
    const rpb_world *world;
    rpb_key next;
    bool has_more;
    const rpb_record *record; // The present one.
} rpb_parts;

static inline rpb_parts rpb_parts_of(const rpb_world *world, uint64_t id)
{
    return (rpb_parts){world, {id, 0}, rpb_id_map_find_any(&world->ids, id) != RPB_NO_REF, NULL};
}

static inline bool rpb_next_part(rpb_parts *parts)
{
    for (parts->record = NULL; parts->has_more && !parts->record;) {
        parts->record = rpb_world_find(parts->world, parts->next);
        parts->next.part = rpb_id_map_next_part(&parts->world->ids, parts->next);
        parts->has_more = parts->next.part != 0;
    }
    return parts->record != NULL;
}

// The skin with the lowest part, or NULL. `count` gets how many parts there are of any kind.
static inline const rpb_record *rpb_first_skin(const rpb_world *world, uint64_t id, size_t *count)
{
    const rpb_record *first = NULL;
    *count = 0;
    for (rpb_parts parts = rpb_parts_of(world, id); rpb_next_part(&parts); ++*count)
        if (rpb_shape_is_skin(parts.record->shape) && (!first || parts.record->part < first->part))
            first = parts.record;
    return first;
}

// Where an attached shape belongs on a skin as it is posed; false if that has no such joint.
static inline bool rpb_place_on_joint(const rpb_record *skin, const rpb_shape *attached,
                                      rpb_transform *place)
{
    const rpb_attachment *attachment = rpb_attachment_of(attached);
    rpb_transform joint;
    if (rpb_pose_get_joint(rpb_skin_of(skin->shape)->pose, attachment->joint, &joint) != RPB_OK)
        return false;
    *place = rpb_attachment_place(attachment, &skin->transform, &joint);
    return true;
}
