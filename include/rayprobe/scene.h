// Reads a scene file, or a bare model, into named colliders. These functions are in librayprobe-io.
//
//     rpb_scene *scene;
//     rpb_error error;
//     if (rpb_scene_read("level.glb", NULL, &scene, &error) != RPB_OK) puts(error.message);
//     else rpb_scene_add_to_world(scene, world);
//
// A scene never changes once it is read, so any number of threads may use it.
#ifndef RAYPROBE_SCENE_H
#define RAYPROBE_SCENE_H

#include "io.h"
#include "trace.h"
#include "world.h"

typedef struct rpb_scene rpb_scene;

/// Reads a scene file with the models that it names, or a model, whose parts then have id 1.
/// A mesh becomes one shape however often it is placed.
///
/// A scene file may name models in any folder. The limits on bytes and triangles are for the scene
/// and its models together, and `max_nodes` also limits the scene's colliders.
/// @param options NULL for the defaults.
/// @param scene Gets the scene, for rpb_scene_destroy; or NULL on failure.
/// @param error May be NULL.
RPB_API rpb_status rpb_scene_read(const char *path, const rpb_read_options *options,
                                  rpb_scene **scene, rpb_error *error);

/// Frees a scene. Worlds keep the colliders that they were given. NULL is allowed.
RPB_API void rpb_scene_destroy(rpb_scene *scene);

/// Adds every collider of the scene to a world, or on failure none.
RPB_API rpb_status rpb_scene_add_to_world(const rpb_scene *scene, rpb_world *world);

/// How many colliders the scene has, counting each part of a model.
RPB_API size_t rpb_scene_count(const rpb_scene *scene);

/// Reads one collider into `collider`, whose `struct_size` the caller has set or zeroed. They come
/// in order of id, then part. The shape is lent: retain it to keep it beyond the scene's life.
/// @return RPB_ERROR_NOT_FOUND past the last one.
RPB_API rpb_status rpb_scene_get(const rpb_scene *scene, size_t index, rpb_collider_desc *collider);

/// A collider's name, in UTF-8, for the scene's life. A part of a model has its name from the model
/// or, failing that, from the scene file. It may hold control characters.
/// @return an empty string if it has no name, or NULL if the scene has no such collider.
RPB_API const char *rpb_scene_name(const rpb_scene *scene, uint64_t id, uint32_t part);

/// Makes a tracer of the scene's colliders and materials, or sets `*tracer` to NULL. Its occluders
/// are in the file's order, with a model's parts by number. It may outlive the scene.
/// @param options NULL for the defaults.
RPB_API rpb_status rpb_scene_create_tracer(const rpb_scene *scene,
                                           const rpb_tracer_options *options, rpb_tracer **tracer);

/// A picture's size, and what to change in a scene's camera. NULL and 0 change nothing.
typedef struct rpb_shot {
    uint32_t struct_size;
    uint32_t width, height;
    float fov_degrees; ///< Vertical.
    const rpb_vec3 *eye, *target, *up;
} rpb_shot;

/// Makes a frame with no lighting yet. What neither the shot nor the scene's camera gives is chosen
/// to show all of the tracer. rpb_frame_check tells whether the result is a possible camera.
/// @param scene NULL for one with no camera.
RPB_API rpb_status rpb_scene_frame(const rpb_scene *scene, const rpb_tracer *tracer,
                                   const rpb_shot *shot, rpb_frame *frame);

#define RPB_SPARE_LIGHTS 4

/// The scene's ambient and lights, which last as long as it does. If it has no list of lights, some
/// that suit the frame are put in `spare`. Give the result to the frame, and then to rpb_frame_fit.
/// @param scene NULL for one with no ambient or lights.
RPB_API rpb_status rpb_scene_lighting(const rpb_scene *scene, const rpb_frame *frame,
                                      rpb_light spare[RPB_SPARE_LIGHTS], rpb_lighting *lighting);

#endif
