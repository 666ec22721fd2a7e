// Grabbing, carrying and throwing props in your own physics engine, and a third-person camera.
//
// The defaults are in metres and seconds, and any axis may be up. Only creating allocates.
#ifndef RAYPROBE_GRAB_H
#define RAYPROBE_GRAB_H

#include "cast.h"

/// A character, as a capsule. It is read on every call, so it may move and crouch.
typedef struct rpb_holder {
    uint64_t id; ///< Rays and sweeps pass through every part of it.
    rpb_vec3 center;
    rpb_vec3 up; ///< Any non-zero length.
    float radius;
    float height; ///< Between the centres of the caps.
} rpb_holder;

/// How far a ray runs before it leaves the holder: where to start it in an engine that cannot
/// exclude a body. It is 0 from outside, and at most 0.9 of `reach`, which may be INFINITY.
RPB_API rpb_status rpb_holder_exit(const rpb_holder *holder, rpb_vec3 origin, rpb_vec3 direction,
                                   float reach, float *distance);

typedef struct rpb_grab rpb_grab;

/// Where the player looks from.
typedef struct rpb_grab_view {
    rpb_vec3 eye;
    rpb_vec3 forward;         ///< Any non-zero length.
    rpb_vec3 right;           ///< Where a prop goes when looking along the holder's axis; may be 0.
    float min_distance;       ///< What is nearer the eye is not seen, as on a portal's near side.
    const rpb_holder *holder; ///< NULL for a free camera.
} rpb_grab_view;

/// A rigid body, and how it is carried. It comes to `get_prop` holding the defaults given here, or
/// else zeros. Every value is literal, and the limits may be INFINITY.
typedef struct rpb_prop {
    rpb_vec3 position;
    rpb_vec3 velocity;
    rpb_vec3 angular_velocity;
    rpb_vec3 gravity;        ///< The acceleration that the engine will give it.
    uint32_t groups;         ///< The engine's mask of what it collides with.
    uint32_t ignored_groups; ///< Taken out of `groups` while it is held.
    bool can_grab;           ///< true. Read only on picking up; clear it while another holds it.
    float follow_strength;   ///< 12. The distance left shrinks as exp(-strength * time).
    float max_speed;         ///< 20.
    float max_acceleration;  ///< 60. Applies only while something blocks it.
    float angular_damping;   ///< 1. The share of its spin that it loses in 1/60 s.
    float max_hold_distance; ///< 8. Farther than this from the hold point, it is let go at once.
    float stuck_distance;    ///< 2. Blocked farther than this from the hold point, it is stuck.
    float stuck_time;        ///< 1. Stuck or out of sight for longer, it is let go.
    /// Each step is swept through the world, so that it cannot jump a wall. NULL sweeps the prop's
    /// own colliders, a mesh by its hull, and passes other props. Or give a convex shape about
    /// `position`, which everything on `wall_layers` stops. Where `find_target` and `hold_point`
    /// are both replaced, as for portals, only a shape given here is swept.
    const rpb_shape *shape;
    rpb_quat rotation;    ///< Of `shape`; none by default.
    uint32_t wall_layers; ///< 1. What it slides along; 0 turns the sweep off.
} rpb_prop;

/// Where a prop is carried.
typedef struct rpb_hold {
    rpb_vec3 point;
    rpb_vec3 seen_from;       ///< The prop must stay in sight of this.
    rpb_vec3 throw_direction; ///< Any non-zero length.
} rpb_hold;

/// Start from rpb_grab_defaults(), since the numbers are literal. A callback may call only those
/// functions that take a const controller.
typedef struct rpb_grab_desc {
    const rpb_allocator *allocator; ///< NULL for the C library's.
    const rpb_world *world;         ///< Must outlive the controller. May be NULL with `cast`.
    uint32_t mask;                  ///< Every layer. What can be grabbed or be in the way.
    float reach;                    ///< 3, from the eye.
    float hold_distance;            ///< 1.5, from the eye.
    float throw_speed;              ///< 12.
    float holder_margin;            ///< 0.3, between the hold point and the holder.
    void *context;                  ///< For every callback.

    /// Required. Fills in a body, or returns false if `id` is not a prop or is one no longer. It is
    /// also asked about what a held prop comes near.
    bool (*get_prop)(void *context, uint64_t id, rpb_prop *prop);
    /// Required.
    void (*set_velocity)(void *context, uint64_t id, const rpb_vec3 *linear,
                         const rpb_vec3 *angular);
    /// Optional. Called only for a prop with `ignored_groups`.
    void (*set_groups)(void *context, uint64_t id, uint32_t groups);
    /// Optional. A pair stops or starts colliding again. Each true is followed by one false, even
    /// if the prop has been destroyed.
    void (*set_ignored)(void *context, uint64_t holder, uint64_t prop, bool is_ignored);
    /// Optional, in place of `world`. Gives the id of the first thing on a ray, whose direction is
    /// a unit vector and whose `ignore_id` is the holder's, if there is one. If it gives the holder
    /// all the same, by any id, it is called again from beyond the capsule.
    bool (*cast)(void *context, const rpb_ray *ray, uint64_t *id);

    /// Optional, in place of rpb_grab_find_target, which it may call.
    bool (*find_target)(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                        uint64_t *id);
    /// Optional, in place of rpb_grab_hold_point, which it may call. `hold` comes with that answer.
    void (*hold_point)(void *context, const rpb_grab *grab, const rpb_grab_view *view,
                       rpb_hold *hold);
} rpb_grab_desc;

RPB_API rpb_grab_desc rpb_grab_defaults(void);

/// Makes an active, empty-handed controller, or sets `*grab` to NULL and returns the cause.
RPB_API rpb_status rpb_grab_create(const rpb_grab_desc *desc, rpb_grab **grab);

/// Drops what it holds, and frees it. NULL is allowed.
RPB_API void rpb_grab_destroy(rpb_grab *grab);

typedef enum rpb_grab_button {
    RPB_GRAB_KEY = 0,   ///< Usually E. Picks up when empty-handed, and otherwise drops.
    RPB_GRAB_THROW = 1, ///< Usually the left mouse button.
    RPB_GRAB_DROP = 2,  ///< Usually the right one. The prop keeps its velocity.
} rpb_grab_button;

/// Acts on one press. Having nothing to grab, throw or drop is no error.
RPB_API rpb_status rpb_grab_press(rpb_grab *grab, const rpb_grab_view *view,
                                  rpb_grab_button button);

/// Sets the held prop's velocity for a physics step of `seconds`, which should come next. Lets go
/// of a prop that is gone, too far away or stuck.
RPB_API rpb_status rpb_grab_tick(rpb_grab *grab, const rpb_grab_view *view, float seconds);

/// An inactive controller ignores presses and ticks, and keeps what it holds.
RPB_API rpb_status rpb_grab_set_active(rpb_grab *grab, bool is_active);

/// Ends any hold now, active or not, as when the prop leaves the game. NULL is allowed.
RPB_API void rpb_grab_drop(rpb_grab *grab);

/// Whether a prop is held, and which. `id` may be NULL.
RPB_API bool rpb_grab_held(const rpb_grab *grab, uint64_t *id);

/// Whether two bodies, in either order, are the holder and its prop, and so should not collide.
RPB_API bool rpb_grab_ignores(const rpb_grab *grab, uint64_t a, uint64_t b);

/// The default step: the first thing in reach other than the holder, if it can be grabbed.
/// @return false if there is none or the view is invalid, leaving `id` untouched.
RPB_API bool rpb_grab_find_target(const rpb_grab *grab, const rpb_grab_view *view, uint64_t *id);

/// The default step: `hold_distance` ahead of the eye, pushed sideways out of the holder.
RPB_API rpb_status rpb_grab_hold_point(const rpb_grab *grab, const rpb_grab_view *view,
                                       rpb_hold *hold);

typedef struct rpb_boom rpb_boom;

/// Start from rpb_boom_defaults(), since the numbers are literal.
typedef struct rpb_boom_desc {
    const rpb_allocator *allocator;
    uint32_t mask;           ///< Every layer. 0 turns collision off.
    float pivot_height;      ///< 0.6, above the holder's centre.
    float distance;          ///< 4, behind the pivot.
    float radius;            ///< 0.2. It should reach the corners of the camera's near plane.
    float max_pitch_degrees; ///< 88.2, up or down.
} rpb_boom_desc;

typedef struct rpb_boom_pose {
    rpb_vec3 eye;
    rpb_vec3 forward; ///< A unit vector, within the pitch limit.
    rpb_vec3 pivot;   ///< Lower than asked for under a low ceiling.
    float distance;   ///< From the pivot to the eye.
    bool
        is_inside_holder; ///< There was no room outside, or the boom is that short. Hide the model.
} rpb_boom_pose;

RPB_API rpb_boom_desc rpb_boom_defaults(void);

/// Makes a camera boom, or sets `*boom` to NULL and returns the cause. NULL means the defaults.
RPB_API rpb_status rpb_boom_create(const rpb_boom_desc *desc, rpb_boom **boom);

/// NULL is allowed.
RPB_API void rpb_boom_destroy(rpb_boom *boom);

/// Puts the camera as far behind the holder as a sphere can go. If that is in the holder, it slides
/// out along the ground or rises over the head. Safe on any number of threads.
/// @param options what else to pass through, such as a held prop; may be NULL.
RPB_API rpb_status rpb_boom_place(const rpb_boom *boom, const rpb_world *world,
                                  const rpb_holder *holder, rpb_vec3 forward,
                                  const rpb_cast_options *options, rpb_boom_pose *pose);

#endif
