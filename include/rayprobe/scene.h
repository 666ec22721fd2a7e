// Reads a scene file, or a bare model, into named colliders. These functions are in librayprobe-io.
//
//     rpb_scene *scene;
//     rpb_error error;
//     if (rpb_scene_read("level.glb", NULL, &scene, &error) != RPB_OK) puts(error.message);
//     else rpb_scene_add_to_world(scene, world);
//
// Only rpb_scene_recenter changes a scene. Otherwise any number of threads may use it.
#ifndef RAYPROBE_SCENE_H
#define RAYPROBE_SCENE_H

#include "io.h"
#include "sweep.h"
#include "text.h"
#include "trace.h"

typedef struct rpb_scene rpb_scene;

/// Reads a scene file with the models that it names, or a model, whose parts then have id 1.
/// A mesh becomes one shape however often it is placed. A skinned one becomes a plain mesh,
/// at rest or as the options pose it; animation.h is for figures that go on moving.
///
/// A scene file's models must lie within its folder, unless the options allow more. The limits on
/// bytes and triangles are for the scene and its models together, and `max_nodes` also limits the
/// scene's colliders.
/// @param options NULL for the defaults.
/// @param scene Gets the scene, for rpb_scene_destroy; or NULL on failure.
/// @param error May be NULL.
RPB_API rpb_status rpb_scene_read(const char *path, const rpb_read_options *options,
                                  rpb_scene **scene, rpb_error *error);

/// Frees a scene. Worlds keep the colliders that they were given. NULL is allowed.
RPB_API void rpb_scene_destroy(rpb_scene *scene);

/// Adds every collider of the scene to a world, or on failure none. They keep the file's
/// coordinates, even where floats are coarse: see rpb_scene_origin for finer ones.
RPB_API rpb_status rpb_scene_add_to_world(const rpb_scene *scene, rpb_world *world);

/// Zero, unless the scene lies far out, as one on a map does. Then it is a point near its middle.
RPB_API rpb_dvec rpb_scene_origin(const rpb_scene *scene);

/// As rpb_scene_add_to_world, with `origin`, in the file's coordinates, at the world's zero.
/// Subtract it from the origins of rays, and add it to the positions of hits.
RPB_API rpb_status rpb_scene_add_about(const rpb_scene *scene, rpb_world *world, rpb_dvec origin);

/// How a scene goes into a world as one thing.
typedef struct rpb_scene_placement {
    uint64_t id;
    uint32_t layers;         ///< For every part; 0 puts them on none.
    bool keeps_layers;       ///< Or else each part has its own from the scene.
    rpb_dvec origin;         ///< The point of the scene that goes to the transform's position.
    rpb_transform transform; ///< Required: rpb_identity() for none.
} rpb_scene_placement;

/// Adds every collider of the scene under one id, or on failure none. A collider's part is its
/// index for rpb_scene_get, which for a bare model is the model's own part. Any number of
/// placements share the shapes, and rpb_world_remove_id takes one out.
RPB_API rpb_status rpb_scene_add_placed(const rpb_scene *scene, rpb_world *world,
                                        const rpb_scene_placement *placement);

/// Moves a scene, with its lights and camera, so that `origin` is at zero from now on. Do this
/// before making the tracer of a scene that lies far out. It is refused, and changes nothing, if a
/// position would not be a finite float.
RPB_API rpb_status rpb_scene_recenter(rpb_scene *scene, rpb_dvec origin);

/// How many colliders the scene has, counting each part of a model.
RPB_API size_t rpb_scene_count(const rpb_scene *scene);

/// Reads one collider. They come in order of id, then part. The shape is lent: retain it to keep it
/// beyond the scene's life.
/// @return RPB_ERROR_NOT_FOUND past the last one.
RPB_API rpb_status rpb_scene_get(const rpb_scene *scene, size_t index, rpb_collider_desc *collider);

/// The same collider's transform, before it is rounded to floats.
RPB_API rpb_status rpb_scene_get_transform(const rpb_scene *scene, size_t index,
                                           rpb_dtransform *transform);

/// A collider's name, in UTF-8, for the scene's life. A part of a model has its name from the model
/// or, failing that, from the scene file. It may hold control characters.
/// @return an empty string if it has no name, or NULL if the scene has no such collider.
RPB_API const char *rpb_scene_name(const rpb_scene *scene, uint64_t id, uint32_t part);

/// The name of the material at a hit's triangle: OBJ's `usemtl`, or the glTF material's. It is
/// UTF-8, lasts for the scene's life, and may hold control characters.
/// @return an empty string if there is none, or NULL if the scene has no such collider.
RPB_API const char *rpb_scene_material(const rpb_scene *scene, uint64_t id, uint32_t part,
                                       uint32_t triangle);

/// In a scene that a clip has posed, the name of the joint that weighs most at a hit on a skinned
/// mesh. It lasts as a material's does.
/// @return NULL for any other hit.
RPB_API const char *rpb_scene_joint(const rpb_scene *scene, const rpb_hit *hit);

typedef struct rpb_scene_clip {
    const char *name; ///< As a material's; empty if it has none.
    uint32_t number;  ///< Among its model's.
    float duration;   ///< In seconds.
} rpb_scene_clip;

/// Lends the clips of the scene's models, in file order, and returns how many there are.
RPB_API size_t rpb_scene_clips(const rpb_scene *scene, const rpb_scene_clip **clips);

/// What a scene file calls a type of shape, such as "corner_wedge"; NULL if it cannot hold one.
RPB_API const char *rpb_shape_type_name(rpb_shape_type type);

/// Hears of a key that a shape has and its type has not, with the read options' `context`.
typedef void rpb_key_visitor(void *context, const char *key);

/// Makes a probe from a solid that is written as a scene file's collider is, such as
/// `{"type": "box", "size": [1, 2, 1], "position": [0, 1, 0]}`.
/// @param json UTF-8. On success the object is taken off its start, and what follows is left.
/// @param probe The caller releases its shape, which is NULL on failure.
/// @param unknown_key, error May be NULL.
RPB_API rpb_status rpb_probe_parse(rpb_span *json, const rpb_read_options *options,
                                   rpb_key_visitor *unknown_key, rpb_probe *probe,
                                   rpb_error *error);

/// Makes a tracer of the scene's colliders and materials, or sets `*tracer` to NULL. Its occluders
/// are in the file's order, with a model's parts by number, but for those that are hidden. It may
/// outlive the scene.
/// @param options NULL for the defaults.
RPB_API rpb_status rpb_scene_create_tracer(const rpb_scene *scene,
                                           const rpb_tracer_options *options, rpb_tracer **tracer);

/// A picture's size, and what to change in a scene's camera. NULL and 0 change nothing.
typedef struct rpb_shot {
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
