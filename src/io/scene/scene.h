// How a scene holds its colliders, and how the readers fill it.
#pragma once

#include "rayprobe/scene.h"

#include "io/text/list.h"
#include "io/text/names.h"

// What it takes to name the joint at a point of a posed mesh.
typedef struct rpb_scene_skin {
    size_t first_index, first_influence, first_name; // Among the scene's.
    size_t triangle_count, influences_per_vertex;
} rpb_scene_skin;

typedef struct rpb_scene_entry {
    rpb_collider_desc collider;
    rpb_dtransform precise; // The collider's transform, worked out in doubles.
    const char *name;       // Among the scene's names.
    size_t place;           // Of its collider in a scene file's list.
    rpb_material material;
    bool has_material; // From the scene file, so that a model's colours give way.
    bool is_hidden;
    size_t first_surface, surface_count; // Among the scene's surfaces.
    size_t skin;                         // Among the scene's skins, from 1; or 0.
} rpb_scene_entry;

// A growing list. Each entry holds a reference to its shape.
typedef struct rpb_scene_entries {
    rpb_scene_entry *items;
    size_t count, capacity;
    uint64_t triangles; // Of a model's parts, counted at each.
} rpb_scene_entries;

// A scene file's camera, any part of which may be left out.
typedef struct rpb_scene_camera {
    rpb_dvec eye, target;
    rpb_vec3 up;
    bool has_eye, has_target, has_up;
    float fov_degrees; // Or 0.
} rpb_scene_camera;

struct rpb_scene {
    rpb_allocator allocator;
    rpb_scene_entries entries; // In order of id and part, once sorted.
    rpb_dvec origin;
    rpb_names names;
    RPB_LIST(rpb_model_surface) surfaces; // Of the models' meshes.
    RPB_LIST(rpb_scene_clip) clips;
    bool is_posed;
    RPB_LIST(rpb_scene_skin) skins;
    RPB_LIST(uint32_t) skin_indices;
    RPB_LIST(rpb_model_influence) influences;
    RPB_LIST(const char *) joint_names;
    rpb_light *lights; // NULL if the file has no list, which is not the same as an empty one.
    rpb_dvec *light_positions;
    size_t light_count;
    rpb_vec3 ambient;
    bool has_ambient;
    rpb_scene_camera camera;
};

// NULL if there is none.
const rpb_scene_entry *rpb_scene_find(const rpb_scene *scene, uint64_t id, uint32_t part);

// Refuses a scene of that many colliders past max_nodes.
rpb_status rpb_scene_check_count(const rpb_reader *reader, uint64_t count);

// Takes a reference of its own to the shape. Refuses a transform that has overflowed.
rpb_status rpb_scene_entries_add(const rpb_reader *reader, rpb_scene_entries *list,
                                 const rpb_scene_entry *entry);

void rpb_scene_entries_release(const rpb_allocator *allocator, rpb_scene_entries *list);

// Applies `child` to an entry's shape before the entry's own transform.
void rpb_scene_entry_prepend(rpb_scene_entry *entry, const rpb_transform *child,
                             const rpb_dtransform *precise);

// Likewise for a shape whose vertices are stored about `origin`.
void rpb_scene_entry_offset(rpb_scene_entry *entry, rpb_dvec origin);

// Once every entry is in: sorts them, settles their transforms and finds the origin.
void rpb_scene_finish(rpb_scene *scene);
