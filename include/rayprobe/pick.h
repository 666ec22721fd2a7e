// Picking: cameras, what lies under a pointer or within a rectangle or a lasso, and dragging.
//
// Screen points are in the units of the viewport, with Y down. A depth is measured from the eye
// along the view axis, in world units. Nothing here allocates, and outputs are untouched on
// failure.
#ifndef RAYPROBE_PICK_H
#define RAYPROBE_PICK_H

#include "sweep.h"

typedef struct rpb_vec2 {
    float x, y;
} rpb_vec2;

/// Where the right and bottom edges of the view lie in a viewport of W by H.
typedef enum rpb_pixel_rule {
    RPB_PIXELS_CONTINUOUS = 0, ///< At W and H. The middle of the first pixel is (0.5, 0.5).
    RPB_PIXELS_INDEXED = 1,    ///< At W - 1 and H - 1, the last pixel. W and H must be above 1.
} rpb_pixel_rule;

/// The rectangle of the screen that a camera draws to.
typedef struct rpb_viewport {
    float x, y; ///< Its top-left corner.
    float width, height;
    float inset; ///< Taken off the height, for a GUI bar. It does not move the top edge.
    rpb_pixel_rule rule;
} rpb_viewport;

/// A camera with its viewport. It owns nothing: copy it freely, and make a new one when it moves.
typedef struct rpb_camera {
    double opaque[48];
} rpb_camera;

/// A camera in right-handed axes. Give either `fov_degrees` or `view_height`.
typedef struct rpb_camera_desc {
    rpb_viewport viewport;
    rpb_vec3 eye, target;
    rpb_vec3 up;       ///< Zero for +Y; or, looking straight down or up, for -Z or +Z.
    float fov_degrees; ///< For a perspective view: vertical, below 180.
    float view_height; ///< For an orthographic view: from bottom to top, in world units.
    float near_depth;  ///< May be negative in an orthographic view.
    float far_depth;   ///< 0 for INFINITY.
} rpb_camera_desc;

/// What a projection matrix makes of the near and the far plane, in that order.
typedef enum rpb_depth_range {
    RPB_DEPTH_MINUS_ONE_TO_ONE = 0, ///< OpenGL.
    RPB_DEPTH_ZERO_TO_ONE = 1,      ///< Direct3D, Metal, Vulkan and WebGPU.
    RPB_DEPTH_ONE_TO_ZERO = 2,      ///< Reversed.
    RPB_DEPTH_ONE_TO_MINUS_ONE = 3,
} rpb_depth_range;

/// A camera as a renderer has it, of either handedness. The projection may be perspective or
/// orthographic, off-centre, infinite or obliquely clipped. Translations are in elements 12 to 14.
typedef struct rpb_matrix_camera_desc {
    rpb_viewport viewport;
    float view[16];       ///< From the world to the camera's space. Affine.
    float projection[16]; ///< From there to clip space.
    rpb_depth_range depth_range;
    bool y_down; ///< Clip space has +Y at the bottom of the screen, as in Vulkan.
} rpb_matrix_camera_desc;

/// @return RPB_ERROR_ZERO_DIRECTION if the target is at the eye, or `up` lies along the view;
/// RPB_ERROR_RANGE for bad depths; RPB_ERROR_ARGUMENT for an empty viewport or a bad lens.
RPB_API rpb_status rpb_camera_look_at(const rpb_camera_desc *desc, rpb_camera *camera);

/// @return RPB_ERROR_ARGUMENT for a singular matrix; RPB_ERROR_RANGE if a perspective's near plane
/// is behind the eye, as when `depth_range` is the wrong way round.
RPB_API rpb_status rpb_camera_from_matrices(const rpb_matrix_camera_desc *desc, rpb_camera *camera);

/// The ray through any screen point, with a unit direction, that sees every layer from the near
/// plane to the far one. It starts at depth 0, or at the near plane if that is behind.
/// @return RPB_ERROR_RANGE if an oblique plane clips all of it away.
RPB_API rpb_status rpb_camera_ray(const rpb_camera *camera, rpb_vec2 point, rpb_ray *ray);

/// The world position that shows at a screen point and lies at a depth.
RPB_API rpb_status rpb_camera_to_world(const rpb_camera *camera, rpb_vec2 point, float depth,
                                       rpb_vec3 *position);

/// Where a world position shows, which may be outside the viewport. `depth` may be NULL.
/// @return RPB_ERROR_RANGE if it is not in front of a perspective camera.
RPB_API rpb_status rpb_camera_to_screen(const rpb_camera *camera, rpb_vec3 position,
                                        rpb_vec2 *point, float *depth);

/// rpb_cast along the ray of a screen point. A point outside the viewport misses.
RPB_API bool rpb_pick(const rpb_world *world, const rpb_camera *camera, rpb_vec2 point,
                      uint32_t mask, const rpb_cast_options *options, rpb_hit *hit);

/// The same for rpb_cast_all.
RPB_API size_t rpb_pick_all(const rpb_world *world, const rpb_camera *camera, rpb_vec2 point,
                            uint32_t mask, const rpb_cast_options *options, rpb_hit *hits,
                            size_t capacity);

/// A rectangle of the screen to select with.
typedef struct rpb_marquee {
    rpb_vec2 from, to;  ///< Any two opposite corners. What lies outside the viewport is cut off.
    bool wholly_inside; ///< Leave out the colliders that it only touches.
} rpb_marquee;

/// Finds the colliders within a rectangle and between the near and far planes, hidden ones too, by
/// their true shapes and in order of id and part. Of the options it uses the ids and the predicate.
/// @param count gets how many there are, which may be more than `capacity`.
RPB_API rpb_status rpb_pick_marquee(const rpb_world *world, const rpb_camera *camera,
                                    const rpb_marquee *marquee, uint32_t mask,
                                    const rpb_cast_options *options, rpb_key *keys, size_t capacity,
                                    size_t *count);

/// Which triangles a lasso takes.
typedef enum rpb_lasso_rule {
    RPB_LASSO_TOUCHING = 0,      ///< Those of which any part is in it or on its outline.
    RPB_LASSO_WHOLLY_INSIDE = 1, ///< Those that are all in it, clear of its outline and unclipped.
    RPB_LASSO_CENTROID = 2,      ///< Those whose centroid is in it or on its outline.
} rpb_lasso_rule;

/// A polygon of the screen to select with, closed from its last point to its first. It may be
/// concave or cross itself: inside is by the even-odd rule. What lies outside the viewport is cut
/// off.
typedef struct rpb_lasso {
    const rpb_vec2 *points;
    size_t point_count;
    rpb_lasso_rule rule;
} rpb_lasso;

/// Finds the triangles of surfaces within a lasso and between the near and far planes, hidden ones
/// too, in order of id, part and triangle. If `keys` is too short it holds the first ones. Of the
/// options it uses the ids, the predicate and `cull_back_faces`.
/// @param count gets how many there are, which may be more than `capacity`.
RPB_API rpb_status rpb_pick_triangles(const rpb_world *world, const rpb_camera *camera,
                                      const rpb_lasso *lasso, uint32_t mask,
                                      const rpb_cast_options *options, rpb_triangle_key *keys,
                                      size_t capacity, size_t *count);

/// Where a pointer drags a point to, on the plane through it. Pass the same `anchor`, the point
/// that was grabbed, for the whole drag. The result is continuous: it stops at 64 times the
/// anchor's depth instead of running to the horizon, and ceases to move in depth as the plane turns
/// edge-on.
/// @return RPB_ERROR_RANGE if the anchor is not in front of a perspective camera.
RPB_API rpb_status rpb_drag_on_plane(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor,
                                     rpb_vec3 normal, rpb_vec3 *position);

/// The same along the line through `anchor`, to the place that shows nearest the pointer. It comes
/// to rest as the axis turns end-on.
RPB_API rpb_status rpb_drag_along_axis(const rpb_camera *camera, rpb_vec2 point, rpb_vec3 anchor,
                                       rpb_vec3 axis, rpb_vec3 *position);

#endif
