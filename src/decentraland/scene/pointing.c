// Judges the reach of PointerEvents' entries, and what stands in the way.
#include "decentraland/scene/pointing.h"

#include "decentraland/scene/entities.h"

rpb_proto_fields rpb_pointer_entries(const rpb_entity *entity, const char **fault)
{
    bool has_any = entity && rpb_has(entity, RPB_POINTER_EVENTS);
    return rpb_proto_fields_of(has_any ? rpb_bytes_of(entity, RPB_POINTER_EVENTS) : (rpb_slice){0},
                               fault);
}

static bool next_in_reach(rpb_proto_fields *entries, const rpb_pointing *at,
                          rpb_pointer_entry *entry)
{
    while (rpb_next_pointer_entry(entries, entry))
        if (entry->interaction == at->interaction && entry->button < 32 &&
            (at->player_distance <= entry->player_reach ||
             at->camera_distance <= entry->camera_reach))
            return true;
    return false;
}

uint32_t rpb_buttons_in_reach(const rpb_pointing *at, rpb_pointer_event event)
{
    uint32_t buttons = 0;
    rpb_proto_fields entries = rpb_pointer_entries(at->entity, RPB_CHECKED);
    for (rpb_pointer_entry entry; next_in_reach(&entries, at, &entry);)
        if (entry.event == event) buttons |= 1u << entry.button;
    return buttons;
}

int64_t rpb_press_priority(const rpb_pointing *at, rpb_pointer_event event, uint32_t button)
{
    int64_t highest = RPB_NOT_HEARD;
    rpb_proto_fields entries = rpb_pointer_entries(at->entity, RPB_CHECKED);
    for (rpb_pointer_entry entry; next_in_reach(&entries, at, &entry);) {
        bool takes_it =
            entry.event == event && (entry.button == button || entry.button == RPB_ANY_BUTTON);
        if (takes_it && entry.priority > highest) highest = entry.priority;
    }
    return highest;
}

int64_t rpb_highest_priority(const rpb_pointing *at)
{
    int64_t highest = RPB_NOT_HEARD;
    rpb_proto_fields entries = rpb_pointer_entries(at->entity, RPB_CHECKED);
    for (rpb_pointer_entry entry; next_in_reach(&entries, at, &entry);)
        if (entry.priority > highest) highest = entry.priority;
    return highest;
}

rpb_ray rpb_pointer_ray(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer, float reach)
{
    return (rpb_ray){.origin =
                         rpb_narrow(rpb_into_scene(scene, pointer->x, pointer->y, pointer->z)),
                     .direction = pointer->direction,
                     .max_distance = reach,
                     .mask = RPB_LAYER_POINTER};
}

bool rpb_is_hidden_by_a_neighbour(const rpb_dcl_scene *scene, const rpb_dcl_pointer *pointer,
                                  float distance)
{
    const rpb_cast_options options = rpb_dcl_cast_options(scene);
    for (size_t i = 0; i < scene->host->scene_count && distance > 0; i++) {
        const rpb_dcl_scene *other = scene->host->scenes[i];
        rpb_ray ray = rpb_pointer_ray(other, pointer, nextafterf(distance, 0));
        if (other != scene && rpb_cast_any(other->world, &ray, &options)) return true;
    }
    return false;
}

double rpb_distance_from(const rpb_dcl_scene *scene, uint32_t entity, rpb_vec3 point)
{
    return rpb_length(rpb_sub(rpb_widen(point), rpb_entity_find(scene, entity)->world.position));
}
