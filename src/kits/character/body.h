// A character for the length of one move: its limits in doubles, and the sweep that advances it.
#pragma once

#include "rayprobe/character.h"

#include "core/base/vector.h"

// In `rpb_character_memory.flags`.
enum {
    RPB_HAS_MOVED = 1,     // The rest of the memory is set.
    RPB_IS_SCRAMBLING = 2, // As in rpb_stance.
};

typedef struct rpb_body {
    const rpb_world *world;
    rpb_cast_options options;
    rpb_probe bare, probe; // Its shape, and that with its gap.
    float gap;             // As much as it has room for.
    rpb_vec3 box_half;     // Zero unless it is a box.
    rpb_ray ray;           // For its filters.
    rpb_dvec up;           // Unit.
    double foot;           // From its position down to its lowest point.
    double girth;          // The least of its half widths,
    double size;           // and its greatest width.
    double step_height, snap_distance;
    double least_cosine, most_gradient; // Of the slope of its ground.
    bool has_swept;
    bool is_sunk; // At the start of its first sweep, by more than rounding.
    uint32_t touch_count;
    rpb_touch touches[RPB_MAX_TOUCHES];
} rpb_body;

// What a move changes. A step is tried on a copy.
typedef struct rpb_stance {
    rpb_dvec at;
    bool is_grounded;
    bool is_scrambling; // On the steep side of a low step, whose top it has seen.
    rpb_hit ground;     // With the normal of the plane that it walks along.
    double base;        // The height that a step is measured from: its ground's, or its feet's.
    // Where it last lost the ground, and its unit heading, which it has kept since; or zero.
    rpb_dvec slip, slip_heading;
} rpb_stance;

// Checks a character and its options, and makes its body with this shape.
rpb_status rpb_body_make(const rpb_world *world, const rpb_character *character,
                         const rpb_shape *shape, const rpb_cast_options *options, rpb_body *body);

void rpb_body_set_gap(rpb_body *body, float gap);

static inline double rpb_height(const rpb_body *body, rpb_dvec point)
{
    return rpb_dot(point, body->up);
}

// The height of the floor that it would rest on there.
static inline double rpb_feet(const rpb_body *body, rpb_dvec at)
{
    return rpb_height(body, at) - body->foot - body->gap;
}

static inline rpb_dvec rpb_level_part(const rpb_body *body, rpb_dvec v)
{
    return rpb_along(v, body->up, -rpb_height(body, v));
}

static inline bool rpb_is_walkable(const rpb_body *body, rpb_vec3 normal)
{
    return rpb_height(body, rpb_widen(normal)) >= body->least_cosine;
}

// How far short of a surface it stops: more than rounding its position to floats can move it.
static inline double rpb_slop(const rpb_body *body, rpb_dvec at)
{
    return 0x1p-15 * body->size + 0x1p-23 * rpb_largest(at);
}

// A ray with the body's filters.
rpb_ray rpb_body_ray(const rpb_body *body, rpb_dvec origin, rpb_dvec direction, double length);

// Casts a ray that passes out of the solids that it starts in.
bool rpb_body_cast(const rpb_body *body, rpb_dvec origin, rpb_dvec direction, double length,
                   rpb_hit *hit);

// Whether the body would be sunk there, with its gap; if so, `hit` has its way out.
bool rpb_body_is_sunk(const rpb_body *body, rpb_dvec at, rpb_hit *hit);

// Moves a position until something stops it, and returns whether anything did. `*left` gets the
// share of the move that remains. Within twice the slop of a surface it does not close in, so a
// body that is pressed against one keeps every bit of its position.
bool rpb_body_sweep(rpb_body *body, rpb_dvec *at, rpb_dvec move, rpb_hit *hit, double *left);

rpb_touch rpb_touch_of(const rpb_hit *hit);

// Notes a surface that stopped some of a move, or that pushed the body out.
void rpb_body_touch(rpb_body *body, const rpb_hit *hit, rpb_dvec stopped);
