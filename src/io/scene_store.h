// How a scene holds its colliders, and how the readers fill it.
#ifndef RPB_IO_SCENE_STORE_H
#define RPB_IO_SCENE_STORE_H

#include "io/reader.h"
#include "rayprobe/scene.h"

typedef struct rpb_scene_entry {
    rpb_collider_desc collider;
    size_t name; // An offset into the scene's names; 0 for none.
} rpb_scene_entry;

// A growing list. Each entry holds a reference to its shape.
typedef struct rpb_scene_entries {
    rpb_scene_entry *items;
    size_t count, capacity;
} rpb_scene_entries;

struct rpb_scene {
    rpb_allocator allocator;
    rpb_scene_entries entries; // In order of id and part, once sorted.
    char *names;               // Each ends in a zero byte.
    size_t names_size, names_capacity;
};

// Takes a reference of its own to the shape. Refuses a transform that has overflowed.
rpb_status rpb_scene_entries_add(const rpb_reader *reader, rpb_scene_entries *list,
                                 const rpb_scene_entry *entry);

void rpb_scene_entries_release(const rpb_allocator *allocator, rpb_scene_entries *list);

// Copies a name into the scene, and gives its offset.
rpb_status rpb_scene_keep_name(const rpb_reader *reader, rpb_scene *scene, const char *name,
                               size_t *offset);

void rpb_scene_sort(rpb_scene *scene);

#endif
