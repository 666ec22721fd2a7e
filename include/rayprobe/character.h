// A character controller: moves a convex shape through a world as a person walks.
//
// A character is plain data, which may be copied, rewound and replayed. A move only reads the
// world, never allocates, and gives the same bits on every processor. The defaults are in metres.
#ifndef RAYPROBE_CHARACTER_H
#define RAYPROBE_CHARACTER_H

#include "sweep.h"

/// In `rpb_character.id`, for one that has no collider of its own.
#define RPB_NO_CHARACTER_ID UINT64_MAX

#define RPB_MAX_TOUCHES 8

/// A surface that a character stood on, ran into or was pushed by.
typedef struct rpb_touch {
    uint64_t id;
    uint32_t part;
    uint32_t triangle; ///< Or RPB_NO_TRIANGLE.
    rpb_vec3 position; ///< On the surface.
    rpb_vec3 normal;   ///< Unit, towards the character.
    float push;        ///< How much of the move, against the normal, it stopped.
    float depth;       ///< How far it pushed the character out.
} rpb_touch;

/// What one move leaves for the next. Copy it with the rest, and leave it as it is.
typedef struct rpb_character_memory {
    rpb_dvec anchor;                ///< Where it stands, in the ground's own space.
    rpb_transform ground_transform; ///< As that was.
    rpb_vec3 position;              ///< Where the move ended.
    rpb_vec3 slip, slip_heading;    ///< Where it last slid back from, and which way it was going.
    rpb_vec3 remainder;             ///< Of its walk, which rounding its position has left over.
    float footing;                  ///< The height of its ground above its lowest point.
    uint16_t flags;
    uint16_t joint; ///< If its ground is a skin, one more than the joint whose space that is.
} rpb_character_memory;

/// Start from rpb_character_from(). Any field above `is_grounded` may be changed between moves.
typedef struct rpb_character {
    const rpb_shape *shape;  ///< Any solid. It is not retained.
    uint64_t id;             ///< It passes through every part of this.
    rpb_vec3 position;       ///< Of the shape's origin, which is a capsule's centre.
    rpb_vec3 up;             ///< +Y. Any non-zero length; the shape's Y axis stands along it.
    rpb_quat rotation;       ///< None. A further turn, in world space, as for a box's heading.
    uint32_t mask;           ///< Every layer. What it collides with.
    float step_height;       ///< 0.35. The highest step that it climbs.
    float snap_distance;     ///< 0.35. The highest step that it goes down and stays on the ground.
    float max_slope_degrees; ///< 45. The steepest ground, from 0 to 90.
    float gap; ///< 0.002. The room that it keeps around itself; more where floats are coarser.

    bool is_grounded;   ///< Never after a move with any upward part.
    bool is_at_ceiling; ///< A ceiling stopped it rising.
    bool is_crushed;    ///< Something has moved into it, and left it no way out.
    uint8_t touch_count;
    rpb_touch ground; ///< All zeros unless it is grounded.
    /// What else it met, each surface once, in order. Later ones are left out if it is full.
    rpb_touch touches[RPB_MAX_TOUCHES];
    rpb_vec3 ride;      ///< How far its ground carried it, as for a jump that keeps that speed,
    rpb_quat ride_turn; ///< and how that turned about `up`, for its heading and its camera.
    uint32_t reserved;
    rpb_character_memory memory;
} rpb_character;

/// A character with the defaults above, which has yet to find the ground.
RPB_API rpb_character rpb_character_from(const rpb_shape *shape, rpb_vec3 position);

/// Carries a character along with its ground, frees it of whatever it is sunk in, and moves it.
/// Call it once a tick, after moving the world's colliders, even to stand still.
/// @param displacement with gravity. On the ground its level part is walked, and its downward part
/// only keeps the character there. Any upward part is a jump.
/// @param options what else to pass through, such as a held prop; may be NULL. Only their
/// `ignored_ids` and `predicate` apply.
RPB_API rpb_status rpb_character_move(const rpb_world *world, rpb_character *character,
                                      rpb_vec3 displacement, const rpb_cast_options *options);

/// Whether a character has room to take another shape, with its feet where they are.
/// @return false also for invalid arguments.
RPB_API bool rpb_character_has_room(const rpb_world *world, const rpb_character *character,
                                    const rpb_shape *shape, const rpb_cast_options *options);

/// Gives it that shape if it has room, and moves its `position` to match, as for crouching.
/// @return whether it had room. If not, it is unchanged.
RPB_API bool rpb_character_set_shape(const rpb_world *world, rpb_character *character,
                                     const rpb_shape *shape, const rpb_cast_options *options);

/// Where its shape is: the transform for its own collider, or its model. NULL gives the identity.
RPB_API rpb_transform rpb_character_transform(const rpb_character *character);

#endif
